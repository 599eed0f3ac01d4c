"""Today's field of a league, in an order that owes nothing to how it was listed."""

import shlex
from dataclasses import replace

import msgspec

from dicecourt.schedule.outcomes import Incident
from dicecourt.schedule.tables import MAX_GAMES_A_ROUND, LeagueSchedule
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.setup import Tournament
from dicecourt.workers.jobs import Plan


class LeagueField(Tournament):
    def __init__(self, settings: Settings, listener: Listener) -> None:
        # Sorted, because of two bots that want one label the first gets it.
        super().__init__(replace(settings, bots=sorted(settings.bots, key=str)), listener)

    def league_plan(self, seed: int, stored_seats: int | None) -> Plan:
        """Call this once the entrants are loaded. The seats never depend on the size of the field."""
        self.settings = replace(self.settings, players=self.settings.players or stored_seats or self.game.seats[0])
        order = sorted(zip(self.labels, self.entrants, strict=True))
        self.labels, self.entrants = [label for label, _ in order], [entrant for _, entrant in order]
        plan = self.plan(seed, "text")
        usual = plan.schedule
        if usual.is_drawn:
            raise DicecourtError(
                f"{usual.entrants:,} entrants make {usual.table_count:,} tables of {usual.seats}, and a league plays "
                f"at most {MAX_GAMES_A_ROUND // usual.seats:,} a round; use fewer --players, or run, which draws them"
            )
        schedule = LeagueSchedule(usual.entrants, usual.seats, seed, False, usual.pairing, usual.mirror, plan.labels)
        return msgspec.structs.replace(plan, schedule=schedule)

    def command(self, plan: Plan, **extent: int | str) -> str:
        extent |= {"out": str(self.settings.out), "on_forfeit": self.settings.on_forfeit}
        return super().command(plan, **extent).replace("dicecourt run", "dicecourt league", 1)

    def command_for(self, incident: Incident, plan: Plan) -> str:
        bot = f"{plan.labels[incident.entrant]}={self.entries[incident.entrant].source}"
        log = str(self.settings.log or "LOG")
        return shlex.join(["dicecourt", "replay", log, "--game", str(incident.game), "--bot", bot])
