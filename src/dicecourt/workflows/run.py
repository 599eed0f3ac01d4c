"""Runs a tournament from its settings to its results."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dicecourt.core.bot import Bot
from dicecourt.core.state import ENGINE
from dicecourt.execution.in_process import InProcess
from dicecourt.execution.jobs import Job, Plan, Workforce, play_deals, play_job
from dicecourt.scheduling.outcomes import Batch
from dicecourt.scheduling.schedule import rotated
from dicecourt.scheduling.seeds import given_or_random
from dicecourt.scheduling.tally import Tally
from dicecourt.support.errors import DicecourtError, ForfeitError
from dicecourt.support.files import check_writable, writing
from dicecourt.tournament.repeat_command import repeat_command
from dicecourt.tournament.results import Results, RunInfo, Skipped, Totals
from dicecourt.tournament.settings import DEFAULT_GAMES, Settings
from dicecourt.tournament.setup import Listener, Tournament, Warner
from dicecourt.transcripts.read.files import form_of

if TYPE_CHECKING:
    from dicecourt.tournament.store import Store


def run_tournament(game: str, bots: Sequence[str | type[Bot]], **settings: Any) -> Results:
    """Play a tournament. The keywords are the long options of `dicecourt run`; docs/python.md lists them."""
    return run(Settings(game, bots, **settings), Warner())


def run(settings: Settings, listener: Listener) -> Results:
    tournament = Tournament(settings, listener)
    inputs = [file for entry in tournament.roster.entries for file in entry.files()] + [settings.board]
    for path in filter(None, (settings.log, settings.html)):
        check_writable(path, filter(None, inputs), settings.out)
    try:
        results = _play_one(tournament, settings.only - 1) if settings.only else _play_all(tournament)
    finally:
        tournament.wind_up()
    if settings.html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html)
    return results


def _play_all(tournament: Tournament) -> Results:
    settings = tournament.settings
    with contextlib.ExitStack() as stack:
        store = None
        if settings.out:
            from dicecourt.tournament.store import Store

            store = stack.enter_context(Store.for_writing(settings.out))
        workforce: Workforce = stack.enter_context(tournament.crew())
        stored = store.manifest if store else None
        plan = _plan(tournament, stored.billing.seed if stored else None)
        wanted = settings.games or (stored.games if stored else DEFAULT_GAMES)
        deals = range(plan.schedule.deals_for(wanted))
        games = len(deals) * plan.schedule.seats
        if games != wanted:
            unit = "deals" if plan.schedule.is_drawn else "rounds"
            tournament.listener.notice(f"--games {wanted} is rounded up to {games}, for whole {unit}")
        billing = _billing(tournament, plan, games=games)
        if store:
            from dicecourt.tournament.manifest import Manifest

            store.agree(Manifest.of(tournament, plan, billing, games))
        if settings.scheduler:
            from dicecourt.execution.cluster import Cluster

            workforce = stack.enter_context(Cluster(tournament, settings.scheduler))
        if settings.shard:
            deals = deals[settings.shard[0] - 1 :: settings.shard[1]]
        tournament.listener.begin(len(deals) * plan.schedule.seats, plan.schedule.seed)
        batches = _resume(workforce, plan, deals, store) if store else play_deals(workforce, plan, deals)
        return _gather(tournament, plan, billing, batches)


def _resume(workforce: Workforce, plan: Plan, deals: range, store: "Store") -> Iterator[Batch]:
    """The batches that are stored, then the rest as they are played."""
    stored, logged = store.count_deals(), store.count_deals(plan.log_form)
    yield from store.batches(logged, with_logs=bool(plan.log_form))
    if logged < stored:  # played with no such log: play them again for it, and hold them to what is stored
        old = (batch.outcomes for batch in store.batches(stored) if batch.deals.start >= deals[logged])
        expected = b""
        for batch in play_deals(workforce, plan, deals[logged:stored]):
            while len(expected) < len(batch.outcomes):
                expected += next(old)
            if not expected.startswith(batch.outcomes):
                raise DicecourtError(f"{store.folder}: its games were stored without this --log, and do not repeat")
            expected = expected[len(batch.outcomes) :]
            yield batch
    for batch in play_deals(workforce, plan, deals[stored:]):
        store.add(batch, plan.log_form)
        yield batch


def _plan(tournament: Tournament, stored_seed: int | None = None) -> Plan:
    settings = tournament.settings
    seed = given_or_random(stored_seed if settings.seed is None else settings.seed)
    return tournament.plan(seed, form_of(settings.log) if settings.log else "")


def _billing(tournament: Tournament, plan: Plan, **extent: int) -> RunInfo:
    return RunInfo(
        game=tournament.game.name,
        seed=plan.schedule.seed,
        labels=list(plan.labels),
        sources=[entry.source for entry in tournament.entries],
        skipped=[Skipped(*broken) for _, broken in sorted(tournament.broken.items())],
        command=repeat_command(tournament.settings, seed=plan.schedule.seed, **extent),
    )


def _gather(tournament: Tournament, plan: Plan, billing: RunInfo, batches: Iterable[Batch]) -> Results:
    settings, totals = tournament.settings, Totals(plan.schedule.seats)
    with writing(settings.log) if settings.log else contextlib.nullcontext(id) as write:
        for batch in batches:
            assert batch.tally is not None
            write(batch.log)
            tournament.show(batch.incidents[:1] if settings.strict else batch.incidents, plan)
            if settings.strict and batch.incidents:
                raise ForfeitError(f"--strict ends the run at the forfeit in game {batch.incidents[0].game}")
            totals.add(batch)
            tournament.listener.advance(batch.tally.games)
    return totals.results(billing, ENGINE)


def _play_one(tournament: Tournament, game: int) -> Results:
    settings = tournament.settings
    if settings.seed is None and not settings.out:
        raise DicecourtError("--only repeats a game of a run, so it needs that run's --seed or --out")
    stored_seed = None
    if settings.seed is None and settings.out:
        from dicecourt.tournament.store import Store

        with Store.for_reading(settings.out) as store:
            stored_seed = store.manifest.billing.seed if store.manifest else None
    can_be_debugged = any(map(tournament.roster.shares_process, range(len(tournament.roster.entries))))
    with InProcess(tournament) if can_be_debugged else tournament.crew() as workforce:
        plan = _plan(tournament, stored_seed)
        job = Job.for_game(plan.schedule, game)
        batch = play_job(workforce, plan, job)
    batch.tally = Tally.of_one(game, rotated(job.seatings(plan.schedule)[0], job.games.start), batch.outcomes)
    return _gather(tournament, plan, _billing(tournament, plan, only=game + 1), [batch])
