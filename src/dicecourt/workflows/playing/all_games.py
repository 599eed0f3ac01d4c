"""Plays all the games of a run, or those that its store lacks."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec

from dicecourt.results.standings import Results
from dicecourt.schedule.tally import Batch
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.settings import DEFAULT_GAMES
from dicecourt.tournament.setup import Tournament
from dicecourt.workers.jobs import Executor, Plan, play_deals
from dicecourt.workflows.playing.steps import gather, plan_of, run_info_of

if TYPE_CHECKING:
    from dicecourt.store.run_folder import Store

Until = Callable[[Tournament, Plan, Iterable[Batch]], Iterable[Batch]]  # passes batches on, and may end the run early


def play_all(tournament: Tournament, expect: str | None, until: Until | None) -> Results:
    settings = tournament.settings
    with contextlib.ExitStack() as stack:
        store = None
        if settings.out:
            from dicecourt.store.run_folder import Store

            store = stack.enter_context(Store.for_writing(settings.out))
        executor: Executor = stack.enter_context(tournament.worker_pool())
        stored = store.manifest if store else None
        plan = plan_of(tournament, stored, expect)
        wanted = settings.games or (stored.games if stored else DEFAULT_GAMES)
        deals = range(plan.schedule.deals_for(wanted))
        games = len(deals) * plan.schedule.seats
        if games != wanted:
            unit = "deals" if plan.schedule.is_drawn else "rounds"
            tournament.listener.notice(f"--games {wanted} is rounded up to {games}, for whole {unit}")
        run_info = run_info_of(tournament, plan, games=games)
        if store:
            from dicecourt.store.manifest import Manifest
            from dicecourt.tournament.newer_data import warn_of_newer_data

            if stored:
                warn_of_newer_data(tournament, stored)
            store.agree(Manifest.of(tournament, plan, run_info, games, stored), tournament.listener.notice)
        if settings.scheduler:
            from dicecourt.workers.cluster import Cluster

            executor = stack.enter_context(Cluster(tournament.lineup, settings.scheduler, tournament.listener.notice))
        if settings.shard:
            deals = deals[settings.shard[0] - 1 :: settings.shard[1]]
            if settings.shard[1] > 1:  # the stored command is the whole run's, since a report joins the shards
                shard = "{}/{}".format(*settings.shard)
                run_info = msgspec.structs.replace(run_info, command=tournament.command(plan, games=games, shard=shard))
        tournament.listener.begin(len(deals) * plan.schedule.seats, plan.schedule.seed)
        if store:
            storing, stored_deals = tournament.storing(plan), store.count_deals()
            batches: Iterable[Batch] = _resume(executor, plan, storing, deals, store)
        else:
            batches = play_deals(executor, plan, deals)
        if until:
            batches = until(tournament, plan, batches)
        if store:
            batches = _stored(batches, deals[stored_deals:], storing, store)
        results = gather(tournament, plan, run_info, batches, games)
        if not until:
            return results
        if store:  # a run that was ended early is whole
            games = max(results.games, stored_deals * plan.schedule.seats)
            run_info = run_info_of(tournament, plan, games=games)
            store.agree(Manifest.of(tournament, plan, run_info, games, store.manifest), tournament.listener.notice)
        return replace(results, command=tournament.command(plan, games=results.games))


def _resume(executor: Executor, plan: Plan, storing: Plan, deals: range, store: "Store") -> Iterator[Batch]:
    """The batches that are stored, then the rest as they are played."""
    stored, logged = store.count_deals(), store.count_deals(plan.log_form)
    yield from store.batches(logged, with_logs=bool(plan.log_form))
    if logged < stored:  # played with no such log: play them again for it, and hold them to what is stored
        old = (batch.outcomes for batch in store.batches(stored) if batch.deals.start >= deals[logged])
        expected = b""
        for batch in play_deals(executor, plan, deals[logged:stored]):
            while len(expected) < len(batch.outcomes):
                expected += next(old)
            if not expected.startswith(batch.outcomes):
                raise DicecourtError(f"{store.folder}: its games were stored without this --log, and do not repeat")
            expected = expected[len(batch.outcomes) :]
            yield batch
    yield from play_deals(executor, storing, deals[stored:], store.commit_if_due)


def _stored(batches: Iterable[Batch], lacking: range, storing: Plan, store: "Store") -> Iterator[Batch]:
    for batch in batches:
        if batch.deals.start in lacking:
            games = len(batch.deals) * storing.schedule.seats
            has_gaps = storing.log_is_optional and batch.log.count(b"\nresult: ") < games
            store.add(batch, "" if has_gaps else storing.log_form)
        yield batch
