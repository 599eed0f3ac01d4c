"""The one loop that plays every format: it takes batches in order, logs and counts them, and stops when told."""

import contextlib

import msgspec

from dicecourt.referee.transcripts.writing import games_in_log
from dicecourt.support.files import writing
from dicecourt.tournament.ledgers import Ledger, ledger_for
from dicecourt.tournament.prepare import Run
from dicecourt.tournament.results.standings import Results
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.schedule.outcomes import OUTCOME
from dicecourt.tournament.schedule.tables import Schedule
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.workers.jobs import Executor


def play(run: Run) -> Results:
    """Play the games that the store lacks, and add up all of them."""
    ledger = ledger_for(run)
    settings = run.settings
    totals = Totals.for_schedule(run.plan.schedule, settings.anchor)
    with _executor(ledger) as executor, contextlib.ExitStack() as log:
        write = log.enter_context(writing(settings.log)) if settings.log else None
        is_open_ended = settings.settle or settings.stop_after
        run.listener.begin(None if is_open_ended else ledger.games_to_play, run.plan.schedule.seed)
        last_deal = None
        for batch in ledger.batches(executor, totals.tally):
            last_deal = run.format.last_deal(batch)
            if last_deal is not None:
                batch = _up_to(last_deal, batch, run.plan.schedule)
            ledger.keep(batch)
            if write:
                write(batch.log)
            if settings.strict and batch.incidents:
                log.close()  # the forfeit is a verdict, not a failure, so its log is kept
            run.show_forfeits(batch)
            totals.add(batch)
            if last_deal is not None:
                break
        if last_deal is not None or totals.tally.games < len(run.manifest.deals) * run.plan.schedule.seats:
            ledger.end_at(totals.tally.games)
    return ledger.results(totals)


def _executor(ledger: Ledger) -> contextlib.AbstractContextManager[Executor]:
    run = ledger.run
    if run.settings.scheduler and ledger.games_to_play and not run.settings.only:
        from dicecourt.tournament.workers.cluster import Cluster

        return Cluster(run.lineup, run.settings.scheduler, run.listener.notice)
    return contextlib.nullcontext(run.executor)


def _up_to(last_deal: int, batch: Batch, schedule: Schedule) -> Batch:
    deals = range(batch.deals.start, last_deal + 1)
    seats = schedule.seats
    games = len(deals) * seats
    outcomes = batch.outcomes[: games * OUTCOME.size]
    luck = batch.luck[: games * seats]
    return msgspec.structs.replace(
        batch,
        deals=deals,
        outcomes=outcomes,
        log=b"".join(games_in_log(batch.log)[:games]),
        incidents=[each for each in batch.incidents if each.game <= deals.stop * seats],
        tally=Tally.of(seats, deals, schedule.seatings(deals), outcomes, luck),
        luck=luck,
    )
