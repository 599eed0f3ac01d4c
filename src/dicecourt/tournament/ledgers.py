"""Where a contest's games come from: its store where that has them, and otherwise the workers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import msgspec

from dicecourt.referee.transcripts.writing import form_of, log_as_json
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing
from dicecourt.tournament.appeals import hear_appeals, now, with_appeal
from dicecourt.tournament.prepare import FREE_UNDER_ONLY, Run
from dicecourt.tournament.results.standings import LeagueCall, Results
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.schedule.tables import rotated
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.settings import COMPARE
from dicecourt.tournament.store.league_folder import Call, LeagueStore, Tables
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.store.run_folder import RunStore
from dicecourt.tournament.workers.game_runner import MAX_LIVE
from dicecourt.tournament.workers.jobs import Executor, Job, Plan, play_deals, play_job


def ledger_for(run: Run) -> "Ledger":
    """Raise `DicecourtError` if the store holds something else. Otherwise the run is now on record there."""
    if run.settings.only:
        return _OneGame(run, run.settings.only)
    if isinstance(run.store, LeagueStore):
        return _LeagueLedger(run, run.store)
    if isinstance(run.store, RunStore):
        return _RunLedger(run, run.store)
    return Ledger(run)


class Ledger:
    """This one stores nothing, so it plays every game."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.games_to_play = len(run.manifest.deals) * run.plan.schedule.seats
        self._manifest = run.manifest  # as the results describe the run
        if run.manifest.shard[1] > 1:  # the stored command stays the whole run's, since a report joins the shards
            command = run.repeat(games=run.manifest.games, shard="{}/{}".format(*run.manifest.shard))
            run_info = msgspec.structs.replace(run.manifest.run_info, command=command)
            self._manifest = msgspec.structs.replace(run.manifest, run_info=run_info)

    def batches(self, executor: Executor, tally: Tally) -> Iterator[Batch]:
        """Yield the deals in order, until the format or the clock ends them. The caller adds each to the tally."""
        for stretch in self._stretches(self.run.manifest.deals, tally):
            yield from self._play(executor, self.run.plan, [stretch])

    def _stretches(self, deals: range, tally: Tally) -> Iterator[range]:
        """Yield the format's stretches of these deals. Under `--stop-after`, cut them into portions of whole rounds."""
        run = self.run
        size = run.plan.schedule.deals_a_round
        for stretch in run.format.stretches(run.plan.schedule, deals, tally):
            if not run.settings.stop_after:
                yield stretch
                continue
            for rounds in run.pace.portions(range(stretch.start // size, stretch.stop // size)):
                yield range(max(stretch.start, rounds.start * size), rounds.stop * size)
            if run.pace.is_over:
                return

    def keep(self, batch: Batch) -> None:
        """Take note of as much of the last batch as counts."""

    def end_at(self, games: int) -> None:
        """Take note that the contest is complete after so many games."""
        self._manifest = self.run.ending_at(games)

    def results(self, totals: Totals) -> Results:
        manifest = self._manifest
        return totals.results(manifest.public_info, manifest.engine, replace(manifest.setup, shard=manifest.shard))

    def _play(
        self, executor: Executor, plan: Plan, stretches: Sequence[range], in_order: bool = True
    ) -> Iterator[Batch]:
        store = self.run.store
        for batch in play_deals(executor, plan, stretches, store.commit_if_due if store else None, in_order):
            self.run.listener.advance(len(batch.deals) * plan.schedule.seats)
            yield batch


class _OneGame(Ledger):
    """For `--only`, which leaves the store as it is."""

    def __init__(self, run: Run, number: int) -> None:
        super().__init__(run)
        self._number = number
        self.games_to_play = 1
        if run.store and (stored := run.store.manifest):
            differences = stored.differences(run.manifest, ignoring=FREE_UNDER_ONLY)
            if number > stored.games:
                differences.append(f"it has only {stored.games:,} games")
            if differences:
                raise DicecourtError(f"game {number} would not be that of {run.settings.out}: {'; '.join(differences)}")
        schedule = run.plan.schedule
        if schedule.settling and number > schedule.settling.deals * schedule.seats:
            raise DicecourtError(
                f"under --settle, who plays game {number} is known only to the --out folder that holds it"
            )

    def batches(self, executor: Executor, tally: Tally) -> Iterator[Batch]:
        schedule = self.run.plan.schedule
        job = Job.for_game(schedule, self._number - 1)
        batch = play_job(executor, self.run.plan, job)
        batch.tally = Tally.of_one(
            self._number - 1, rotated(job.seatings(schedule)[0], job.games.start), batch.outcomes
        )
        yield batch

    def results(self, totals: Totals) -> Results:
        manifest = self.run.manifest
        return totals.results(manifest.public_info, manifest.engine, replace(manifest.setup, only=self._number))


class _RunLedger(Ledger):
    """A run's folder holds its first so many deals."""

    def __init__(self, run: Run, store: RunStore) -> None:
        deals = len(run.manifest.deals)
        if store.manifest and not store.manifest.differences(run.manifest):
            run = _with_stored_judge(run, store.manifest, store.count_deals(run.plan.log_form) < deals)
        store.agree(run.manifest, run.listener.notice)
        super().__init__(run)
        self._store = store
        self._stored = store.count_deals()
        self._logged = store.count_deals(run.plan.log_form)
        self.games_to_play = (deals - self._logged) * run.plan.schedule.seats
        self._plan = run.plan
        is_usual_game = not (run.manifest.setup.game_files or run.settings.board)
        may_change = run.lineup.can_print or any(entry.judge_version for entry in run.lineup.entries)
        if not run.plan.log_form and (may_change or not is_usual_game):
            # These transcripts could not be made again from the seed, so they are kept even with no --log.
            self._plan = msgspec.structs.replace(run.plan, log_form="text", log_is_optional=True)

    def batches(self, executor: Executor, tally: Tally) -> Iterator[Batch]:
        yield from self._store.batches(self._logged, with_logs=bool(self.run.plan.log_form))
        if self._logged < self._stored:
            yield from self._played_again(executor)
        for stretch in self._stretches(self.run.manifest.deals[self._stored :], tally):
            if self._plan.schedule.settling:  # a stage is on record before any of its games
                self._store.agree(self.run.manifest, self.run.listener.notice)
            yield from self._play(executor, self._plan, [stretch])

    def _played_again(self, executor: Executor) -> Iterator[Batch]:
        """Yield the deals that were stored without the log that is now asked for. They must come out the same."""
        deals = self.run.manifest.deals[self._logged : self._stored]
        stored = (batch.outcomes for batch in self._store.batches(self._stored) if batch.deals.start >= deals.start)
        expected = b""
        for batch in self._play(executor, self.run.plan, [deals]):
            while len(expected) < len(batch.outcomes):
                expected += next(stored)
            if not expected.startswith(batch.outcomes):
                raise DicecourtError(
                    f"{self._store.folder}: its games were stored without this --log, and do not repeat"
                )
            expected = expected[len(batch.outcomes) :]
            yield batch

    def keep(self, batch: Batch) -> None:
        if batch.deals.start in self.run.manifest.deals[self._stored :]:
            games = len(batch.deals) * self._plan.schedule.seats
            has_gaps = self._plan.log_is_optional and batch.log.count(b"\nresult: ") < games
            self._store.add(batch, "" if has_gaps else self._plan.log_form)

    def end_at(self, games: int) -> None:
        super().end_at(games)
        stored = max(games, self._store.count_deals() * self._plan.schedule.seats)
        ended = self.run.ending_at(stored)
        if self.run.settings.command == COMPARE:  # its folder is a run that ends at the furthest verdict
            verdicts = tuple(sorted({*ended.verdicts, games}))
            ended = msgspec.structs.replace(ended, verdicts=verdicts, request=self.run.manifest.request)
        self._store.agree(ended, self.run.listener.notice)


class _LeagueLedger(Ledger):
    """A league's folder holds any of its tables. Those that it lacks are played first, in the quickest order."""

    def __init__(self, run: Run, store: LeagueStore) -> None:
        settings = run.settings
        self._store = store
        self._tables = Tables(store, run.manifest)
        # Compiled bots have nothing to start, so any tables can share a job, which spares a message for each.
        by_table = partial(self._tables.lacking_by_table, max_live=MAX_LIVE)
        self._lacking = lru_cache(1)(by_table if run.lineup.can_print else self._tables.lacking_in_order)
        rounds = range(self._tables.rounds)
        # With a limit on the time, most of the rounds may never be reached, so they are not looked up.
        deals_to_play = len(run.manifest.deals) if settings.stop_after else self._count_lacking(rounds)
        if last := store.manifest:
            if differences := last.differences(run.manifest, any_field=True):
                raise DicecourtError(f"{settings.out} holds another league: {'; '.join(differences)}")
            if gone := [label for label in last.run_info.labels if label not in run.plan.labels]:
                run.listener.notice(f"not in today's field, so left out of the standings: {listing(gone, 'and', 10)}")
            run = _with_stored_judge(run, last, bool(settings.again or deals_to_play))
        super().__init__(run)
        self.games_to_play = deals_to_play * run.plan.schedule.seats
        self._played = 0
        call = Call(run.manifest, settings.anchor)
        if settings.again:
            call = with_appeal(call, self._tables, settings.again, settings.reason or "")
        store.record(len(store.calls) + 1, call)  # no game changes without its ruling

    def _count_lacking(self, rounds: range) -> int:
        return sum(map(len, self._lacking(rounds)))

    def batches(self, executor: Executor, tally: Tally) -> Iterator[Batch]:
        run = self.run
        self._played = hear_appeals(run, self._tables)
        for rounds in run.pace.portions(range(self._tables.rounds), self._count_lacking):
            for batch in self._play(executor, run.plan, self._lacking(rounds), in_order=False):
                self._tables.keep(batch)
                self._played += len(batch.deals) * run.plan.schedule.seats
                run.show_forfeits(batch)
            self._tables.rounds = rounds.stop
        self._store.commit()
        for batch in self._tables.batches():
            if not run.settings.strict:  # each call has shown its own
                batch.incidents = []
            if run.settings.log:
                text = self._tables.log_of(batch.deals)
                batch.log = text if form_of(run.settings.log) == "text" else log_as_json(text)
            yield batch

    def results(self, totals: Totals) -> Results:
        call = msgspec.structs.replace(self._store.calls[-1], manifest=self._manifest)
        results = self._store.results_of(call, call.manifest.public_info, totals, self._played)
        summary = LeagueCall(now(), self._tables.rounds, self._played, results.digest, results.standings)
        self._store.record(len(self._store.calls), msgspec.structs.replace(call, summary=summary))
        return results


def _with_stored_judge(run: Run, stored: Manifest, plays_more: bool) -> Run:
    """Return the run with the judge of its stored games on record, which may be an earlier release's."""
    manifest = run.manifest.with_judges_of(stored, run.manifest) if plays_more else run.manifest.with_judges_of(stored)
    if manifest.setup.judge != stored.setup.judge:
        run.listener.notice(
            f"the stored games keep the luck that {stored.setup.judge} found, and new ones get {run.plan.judge}'s; "
            "the adjusted figures stay fair, but verify cannot recompute them"
        )
    return replace(run, manifest=manifest)
