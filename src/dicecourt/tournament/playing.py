"""Plays a prepared run: all its games, one of them, or those that a league lacks."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import msgspec

from dicecourt.referee.transcripts.writing import form_of, games_in_log, log_as_json
from dicecourt.support.errors import DicecourtError, ForfeitError
from dicecourt.support.files import writing
from dicecourt.support.words import listing
from dicecourt.tournament.appeals import hear_appeals, now, with_appeal
from dicecourt.tournament.prepare import FREE_UNDER_ONLY, Run
from dicecourt.tournament.results.standings import LeagueCall, LeagueResults, Results, RunInfo, Totals
from dicecourt.tournament.schedule.outcomes import OUTCOME
from dicecourt.tournament.schedule.tables import rotated
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.store.league_folder import Call, LeagueStore, Tables
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.store.reading import results_of
from dicecourt.tournament.store.run_folder import RunStore
from dicecourt.tournament.workers.cluster import Cluster
from dicecourt.tournament.workers.game_runner import MAX_LIVE
from dicecourt.tournament.workers.jobs import Executor, Job, Plan, play_deals, play_job

LastDeal = Callable[[Batch], int | None]  # is shown each batch in order, and may name the deal that ends the run


def play_run(run: Run, last_deal: LastDeal | None = None) -> Results:
    """Play the games of this shard that the store lacks, and add up all of them."""
    store = run.store
    seats = run.plan.schedule.seats
    assert store is None or isinstance(store, RunStore)
    if store and store.manifest and not store.manifest.differences(run.manifest):
        run = _after(run, store.manifest, store.count_deals(run.plan.log_form) < len(run.manifest.deals))
    manifest = run.manifest
    if store:
        store.agree(manifest, run.listener.notice)
    run_info = manifest.public_info
    if manifest.shard[1] > 1:  # the stored command stays the whole run's, since a report joins the shards
        run_info = _repeating(run, games=manifest.games, shard="{}/{}".format(*manifest.shard)).public_info

    with _executor(run) as executor:
        run.listener.begin(len(manifest.deals) * seats, run_info.seed)
        batches = _resumed(run, executor, store) if store else play_deals(executor, run.plan, [manifest.deals])
        if last_deal:
            batches = _ended_early(batches, last_deal, run.plan)
        if store:
            batches = _stored(batches, store, _plan_for_storing(run))
        results = _add_up(run, run_info, batches)

    if last_deal is None:
        return results
    if store:  # a run that was ended early is complete
        games = max(results.games, store.count_deals() * seats)
        verdicts = tuple(sorted({*manifest.verdicts, results.games}))
        ended = msgspec.structs.replace(_repeating(run, games=games), games=games, verdicts=verdicts)
        store.agree(ended, run.listener.notice)
    setup = results.setup and replace(results.setup, games=results.games)
    return replace(results, command=_repeating(run, games=results.games).public_info.command, setup=setup)


def _repeating(run: Run, **extent: object) -> Manifest:
    """Return the run's manifest, with a command that repeats this much of it."""
    run_info = msgspec.structs.replace(run.manifest.run_info, command=run.repeat(**extent))
    return msgspec.structs.replace(run.manifest, run_info=run_info)


def play_one(run: Run, number: int) -> Results:
    """Play one game by itself, for `--only`."""
    if run.store and (stored := run.store.manifest):
        differences = stored.differences(run.manifest, ignoring=FREE_UNDER_ONLY)
        if number > stored.games:
            differences.append(f"it has only {stored.games:,} games")
        if differences:
            raise DicecourtError(f"game {number} would not be that of {run.settings.out}: {'; '.join(differences)}")
    job = Job.for_game(run.plan.schedule, number - 1)
    batch = play_job(run.executor, run.plan, job)
    batch.tally = Tally.of_one(number - 1, rotated(job.seatings(run.plan.schedule)[0], job.games.start), batch.outcomes)
    return _add_up(run, run.manifest.public_info, [batch])


def play_league(run: Run) -> LeagueResults:
    """Record one more call of a league, play what its store lacks, and add up today's field."""
    settings = run.settings
    store = run.store
    schedule = run.plan.schedule
    assert isinstance(store, LeagueStore)
    if last := store.manifest:
        if differences := last.differences(run.manifest, any_field=True):
            raise DicecourtError(f"{settings.out} holds another league: {'; '.join(differences)}")
        if gone := [label for label in last.run_info.labels if label not in run.plan.labels]:
            run.listener.notice(f"not in today's field, so left out of the standings: {listing(gone, 'and', 10)}")
    tables = Tables(store, run.manifest)
    if last and last.setup.judge != run.manifest.setup.judge:
        run = _after(run, last, bool(settings.again or tables.lacking(MAX_LIVE)))
    call = Call(run.manifest, settings.anchor)
    if settings.again:
        call = with_appeal(call, tables, settings.again, settings.reason or "")
    number = len(store.calls) + 1
    store.record(number, call)  # no game changes without its ruling
    replayed = hear_appeals(run, tables)
    call = store.calls[-1]

    lacking = tables.lacking(MAX_LIVE)
    played = sum(map(len, lacking)) * schedule.seats
    with _executor(run) if lacking else contextlib.nullcontext(run.executor) as executor:
        run.listener.begin(played, schedule.seed)
        for batch in play_deals(executor, run.plan, lacking, store.commit_if_due, in_order=False):
            tables.keep(batch)
            _show_forfeits(run, batch)
            run.listener.advance(len(batch.deals) * schedule.seats)
    store.commit()
    if settings.strict:  # an earlier call may have stored a forfeit
        for batch in tables.batches():
            _show_forfeits(run, batch)

    played += replayed
    results = results_of(store, call, settings.anchor, played)
    summary = LeagueCall(now(), tables.rounds, played, results.digest, results.standings)
    store.record(number, msgspec.structs.replace(call, summary=summary))
    if settings.log:
        with writing(settings.log) as write:
            for batch in tables.batches():
                log = tables.log_of(batch.deals)
                write(log if form_of(settings.log) == "text" else log_as_json(log))
    return results


def _after(run: Run, stored: Manifest, plays_more: bool) -> Run:
    """The run with the judge of its stored games on record, which may be an earlier release's."""
    manifest = run.manifest.with_judges_of(stored, *[run.manifest] * plays_more)
    if manifest.setup.judge != stored.setup.judge:
        run.listener.notice(
            f"the stored games keep the luck that {stored.setup.judge} found, and new ones get {run.plan.judge}'s; "
            "the adjusted figures stay fair, but verify cannot recompute them"
        )
    return replace(run, manifest=manifest)


def _executor(run: Run) -> contextlib.AbstractContextManager[Executor]:
    if run.settings.scheduler:
        return Cluster(run.lineup, run.settings.scheduler, run.listener.notice)
    return contextlib.nullcontext(run.executor)


def _show_forfeits(run: Run, batch: Batch) -> None:
    run.show(batch.incidents[:1] if run.settings.strict else batch.incidents)
    if run.settings.strict and batch.incidents:
        raise ForfeitError(f"--strict ends the {run.settings.command} at the forfeit in game {batch.incidents[0].game}")


def _add_up(run: Run, run_info: RunInfo, batches: Iterable[Batch]) -> Results:
    settings = run.settings
    manifest = run.manifest
    totals = Totals.for_schedule(run.plan.schedule, settings.anchor)
    with contextlib.ExitStack() as stack:
        write = stack.enter_context(writing(settings.log)) if settings.log else None
        for batch in batches:
            assert batch.tally is not None
            if write:
                write(batch.log)
            if settings.strict and batch.incidents:
                stack.close()  # the forfeit is a verdict, not a failure, so its log is kept
            _show_forfeits(run, batch)
            totals.add(batch)
            run.listener.advance(batch.tally.games)
    setup = replace(manifest.setup, only=settings.only, shard=(1, 1) if settings.only else manifest.shard)
    return totals.results(run_info, manifest.engine, setup)


def _plan_for_storing(run: Run) -> Plan:
    """Even with no `--log`, a store keeps the transcripts that could not be made again from the seed."""
    is_usual_game = not (run.manifest.setup.game_files or run.settings.board)
    if run.plan.log_form or (is_usual_game and not run.lineup.can_print):
        return run.plan
    return msgspec.structs.replace(run.plan, log_form="text", log_is_optional=True)


def _resumed(run: Run, executor: Executor, store: RunStore) -> Iterator[Batch]:
    """The batches that are stored, and then the rest as they are played."""
    plan = run.plan
    deals = run.manifest.deals
    stored = store.count_deals()
    logged = store.count_deals(plan.log_form)
    yield from store.batches(logged, with_logs=bool(plan.log_form))
    if logged < stored:  # these were played with no such log, so they are played again and must come out the same
        old = (batch.outcomes for batch in store.batches(stored) if batch.deals.start >= deals[logged])
        expected = b""
        for batch in play_deals(executor, plan, [deals[logged:stored]]):
            while len(expected) < len(batch.outcomes):
                expected += next(old)
            if not expected.startswith(batch.outcomes):
                raise DicecourtError(f"{store.folder}: its games were stored without this --log, and do not repeat")
            expected = expected[len(batch.outcomes) :]
            yield batch
    yield from play_deals(executor, _plan_for_storing(run), [deals[stored:]], store.commit_if_due)


def _stored(batches: Iterable[Batch], store: RunStore, plan: Plan) -> Iterator[Batch]:
    assert store.manifest is not None
    lacking = store.manifest.deals[store.count_deals() :]
    for batch in batches:
        if batch.deals.start in lacking:
            games = len(batch.deals) * plan.schedule.seats
            has_gaps = plan.log_is_optional and batch.log.count(b"\nresult: ") < games
            store.add(batch, "" if has_gaps else plan.log_form)
        yield batch


def _ended_early(batches: Iterable[Batch], last_deal: LastDeal, plan: Plan) -> Iterator[Batch]:
    for batch in batches:
        if (last := last_deal(batch)) is None:
            yield batch
            continue
        deals = range(batch.deals.start, last + 1)
        seats = plan.schedule.seats
        packed = batch.outcomes[: len(deals) * seats * OUTCOME.size]
        luck = batch.luck[: len(deals) * seats**2]
        yield msgspec.structs.replace(
            batch,
            deals=deals,
            outcomes=packed,
            log=b"".join(games_in_log(batch.log)[: len(deals) * seats]),
            incidents=[each for each in batch.incidents if each.game <= deals.stop * seats],
            tally=Tally.of(seats, deals, plan.schedule.seatings(deals), packed, luck),
            luck=luck,
        )
        return
