"""The formats of a contest. Each says which games are played and when to stop, and `playing.py` plays them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from dicecourt.core.game import Game
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.schedule.stages import next_stage
from dicecourt.tournament.schedule.tables import Schedule, Settling, needs_ring
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.settings import DEFAULT_GAMES, MOST_GAMES_TO_SETTLE, Settings
from dicecourt.tournament.store.manifest import Manifest


class Format:
    """A run: the same entrants play whole rounds, up to a number of games. Other formats override what differs."""

    has_open_field = False  # entrants come and go, so they are known by their labels and stored by their tables
    needs_transcripts = False

    def hosting(self, lineup: Lineup) -> Lineup:
        """Return where the entries run."""
        return lineup

    def for_field(
        self, settings: Settings, game: Game, entrants: int, stored: Manifest | None, listener: Listener
    ) -> Settings:
        """Return the settings with whatever depends on the size of the field."""
        return settings

    def schedule(
        self, plain: Schedule, settings: Settings, labels: Sequence[str], hashes: Sequence[str], stored: Manifest | None
    ) -> Schedule:
        """Return who sits where, and with which seeds."""
        return plain

    def games(self, settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener) -> int:
        """Return how many games there are to play at most, in all shards together."""
        wanted = settings.games or (stored.games if stored else DEFAULT_GAMES)
        games = schedule.deals_for(wanted) * schedule.seats
        if games != wanted:
            unit = "deals" if schedule.is_drawn else "rounds"
            listener.notice(f"--games {wanted} is rounded up to {games}, for whole {unit}")
        return games

    def asking_for(self, games: int, schedule: Schedule) -> dict[str, object]:
        """Return the setting that asks for so many games."""
        return {"games": games}

    def stretches(self, schedule: Schedule, deals: range, tally: Tally) -> Iterator[range]:
        """Yield those of these deals that come next. Each stretch is in the tally before the next is asked for."""
        yield deals

    def last_deal(self, batch: Batch) -> int | None:
        """Return the deal of this batch that ends the contest early, if one does. Batches come in order."""
        return None


class Settle(Format):
    """A run in stages, each among those whose order in the first places is still open."""

    def schedule(
        self, plain: Schedule, settings: Settings, labels: Sequence[str], hashes: Sequence[str], stored: Manifest | None
    ) -> Schedule:
        assert settings.settle
        references = tuple(at for at, label in enumerate(labels) if label in settings.reference)
        stages = stored.schedule.settling.stages if stored and stored.schedule.settling else []
        return msgspec.structs.replace(
            plain, settling=Settling(settings.settle, float(settings.margin), references, list(stages))
        )

    def games(self, settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener) -> int:
        most = settings.games or (stored.games if stored else MOST_GAMES_TO_SETTLE)
        if most < schedule.seats:
            raise DicecourtError(f"--games {most} is less than one deal, which is {schedule.seats} games")
        return most - most % schedule.seats

    def stretches(self, schedule: Schedule, deals: range, tally: Tally) -> Iterator[range]:
        assert schedule.settling
        while deals:
            if deals.start >= schedule.settling.deals:
                if (stage := next_stage(schedule, tally)) is None:
                    return
                schedule.settling.stages.append(stage)
            stretch = deals[: schedule.settling.deals - deals.start]
            yield stretch
            deals = deals[len(stretch) :]


class League(Format):
    """Every table of today's field, for a number of rounds."""

    has_open_field = True
    needs_transcripts = True

    def for_field(
        self, settings: Settings, game: Game, entrants: int, stored: Manifest | None, listener: Listener
    ) -> Settings:
        """Keep a league's seats, and keep it on a ring once there, so that one departure cannot multiply its games."""
        seats = settings.players or (stored.schedule.seats if stored else game.seats[0])
        ring = settings.ring or bool(stored and stored.setup.ring)
        if not ring and needs_ring(entrants, seats):
            ring = True
            listener.notice(
                f"{entrants:,} entrants make too many tables of {seats} to play them all, so from now on each entrant "
                f"plays {seats} tables a round; more --rounds make up for that"
            )
        return replace(settings, players=seats, ring=ring)

    def schedule(
        self, plain: Schedule, settings: Settings, labels: Sequence[str], hashes: Sequence[str], stored: Manifest | None
    ) -> Schedule:
        return plain.as_league(labels, settings.ring, hashes)

    def games(self, settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener) -> int:
        if not settings.rounds:
            raise DicecourtError("a new league needs --rounds N")
        return settings.rounds * schedule.table_count * schedule.seats

    def asking_for(self, games: int, schedule: Schedule) -> dict[str, object]:
        return {"rounds": games // (schedule.table_count * schedule.seats)}
