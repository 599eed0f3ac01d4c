"""The transcripts that a store does without: compiled bots play the same games again from the seed."""

import re
import tempfile
from dataclasses import replace

from dicecourt.catalog import BUILT_IN, Catalog
from dicecourt.entrants.hosting.loading import is_compiled
from dicecourt.execution.game_runner import GameRunner
from dicecourt.execution.jobs import Job, Plan
from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.schedule import Schedule, Table
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.listener import WarningListener
from dicecourt.tournament.manifest import Identity
from dicecourt.tournament.results.standings import RunInfo
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.setup import Tournament


class Rematch:
    """Runs nothing but built-in bots, whatever the store names."""

    def __init__(self, identity: Identity, run_info: RunInfo, schedule: Schedule) -> None:
        self._runner: GameRunner | None = None
        if tournament := _tournament(identity, run_info):
            entrants = tuple(range(len(run_info.labels)))
            self._plan = Plan(schedule, tuple(run_info.labels), entrants, identity.max_turns, "text", None, True)
            self._runner = GameRunner(replace(tournament.roster, limits=None))

    def log_of(self, batch: Batch, seatings: list[Table]) -> bytes:
        """Nothing, if its games cannot be played again."""
        if self._runner is None or batch.incidents:  # a timeout would not come again
            return b""
        games = range(len(batch.deals) * self._plan.schedule.seats)
        again = self._runner.play(self._plan, Job(batch.deals, games, seatings))
        if again.outcomes != batch.outcomes:
            raise DicecourtError(f"the stored games from deal {batch.deals.start + 1} do not repeat in this release")
        return again.log


def _tournament(identity: Identity, run_info: RunInfo) -> Tournament | None:
    catalog = Catalog(())
    names = {bot.name for bot, origin in catalog.bots if origin == BUILT_IN and is_compiled(bot)}
    if not all(
        re.split(r"[^\w-]", source)[0] in names and not re.search("[/.]", source) for source in run_info.sources
    ):
        return None
    options = dict(re.findall(r"([^ ,=]+)=([^,]*)", identity.options))
    with tempfile.TemporaryDirectory() as empty:  # where no file can pass for a bot's name
        try:
            settings = Settings(identity.game, run_info.sources, options=options, folder=empty)
            tournament = Tournament(settings, WarningListener(), catalog)
        except DicecourtError:  # a plugin's game
            return None
    is_built_in = not tournament.broken and all(is_compiled(entry.bot) for entry in tournament.roster.entries)
    return tournament if is_built_in and tournament.game.board_hash == identity.board_hash else None
