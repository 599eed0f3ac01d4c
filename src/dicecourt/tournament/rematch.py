"""Plays stored games of built-in bots again, since a store keeps no transcripts of those."""

import contextlib
from pathlib import Path

from dicecourt.entrants.entries.entry import Entry, read_parameters, with_hash
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import is_compiled
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.schedule.tables import Table
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.jobs import Job, Plan


class Rematch:
    """It runs nothing but built-in bots, whatever the store names."""

    def __init__(self, manifest: Manifest) -> None:
        setup = manifest.setup
        entrants = tuple(range(len(setup.labels)))
        self._plan = Plan(manifest.schedule, tuple(setup.labels), entrants, setup.max_turns, "text", None, True)
        self._runner: GameRunner | None = None
        catalog = Catalog()
        entries = []
        with contextlib.suppress(DicecourtError):  # the run may name a plugin's game, or any bot
            game = catalog.load_game(manifest.run_info.game, None, setup.options)
            for source in manifest.run_info.sources:
                name, _, parameters = source.partition(":")
                entries.append(Entry(source, bot=catalog.bot(name, game.name), parameters=read_parameters(parameters)))
            judged = {with_hash(entry, game.name, Path()).digest for entry in entries if entry.judge_version}
            is_unchanged = game.board_hash == setup.board_hash and judged <= set(manifest.run_info.entry_hashes)
            if is_unchanged and all(is_compiled(entry.bot) for entry in entries):
                self._runner = GameRunner(Lineup(game, tuple(entries)))

    def log_of(self, batch: Batch, seatings: list[Table]) -> bytes:
        """Return the batch's log, or nothing if its games cannot be played again."""
        if self._runner is None or batch.incidents:  # a timeout would not come again
            return b""
        games = range(len(batch.deals) * self._plan.schedule.seats)
        again = self._runner.play(self._plan, Job(batch.deals, games, seatings))
        if again.outcomes != batch.outcomes:
            raise DicecourtError(f"the stored games from deal {batch.deals.start + 1} do not repeat in this release")
        return again.log
