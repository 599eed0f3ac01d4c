"""Times the first entrant of a plan against the others, in games of their own."""

from typing import NamedTuple

from msgspec.structs import replace

from dicecourt.hosting.limits import SECOND
from dicecourt.statistics.slowdown import AMPLE_DEALS, SlowdownTest
from dicecourt.tournament.setup import Tournament
from dicecourt.workers.jobs import Job, Plan, play_job
from dicecourt.workers.pool import WorkerPool


class Timing(NamedTuple):
    passed: bool | None
    times: tuple[float, float] | None  # the new and the old bot's CPU seconds a decision
    new_forfeited: bool = False


def time_bots(tournament: Tournament, plan: Plan, limit: float, most_deals: int) -> Timing:
    """On one worker, where the bots take turns, so whatever else the machine does falls on both."""
    plan, test, passed = replace(plan, log_form="", meters_cpu=True), SlowdownTest(limit), None
    with WorkerPool(tournament.lineup, 1) as pool:
        is_warm = False  # the deal after a start or a forfeit pays for imports and caches
        for deal in range(min(most_deals + 1, 3 * AMPLE_DEALS)):
            deals = range(deal, deal + 1)
            batch = play_job(pool, plan, Job(deals, range(plan.schedule.seats), list(plan.schedule.seatings(deals))))
            tournament.show(batch.incidents, plan)
            if any(incident.entrant == 0 for incident in batch.incidents):
                return Timing(False, test.times, new_forfeited=True)
            if is_warm and not batch.incidents:
                new, old = [[each for each in batch.cpu if (each[0] == 0) == is_new] for is_new in (True, False)]
                if (passed := test.add(_usage(new), _usage(old))) is not None:
                    break
            is_warm = not batch.incidents
    return Timing(passed, test.times)


def _usage(seats: list[tuple[int, int, int]]) -> tuple[float, int]:
    return sum(used for _, used, _ in seats) / SECOND, sum(decisions for _, _, decisions in seats)
