"""The pieces of work that go to workers, and their putting back in order."""

import itertools
import time
from collections.abc import Callable, Iterator
from typing import Protocol

import msgspec

from dicecourt.core.bot import CompiledBot
from dicecourt.schedule.tables import Schedule, Table
from dicecourt.schedule.tally import Batch, Tally
from dicecourt.workers.recovery import Recovery

_MAX_LOG_BYTES = 1 << 20
_MAX_DEALS = 2048


class Plan(msgspec.Struct, frozen=True):
    """With the lineup, all that decides what each game is."""

    schedule: Schedule
    labels: tuple[str, ...]
    entrants: tuple[int, ...]  # for each label, its entry in the lineup
    max_turns: int
    log_form: str = ""  # `text`, `jsonl`, or nothing for no log
    stand_in: type[CompiledBot] | None = None  # finishes a forfeiter's seat; with None a forfeit ends the game
    log_is_optional: bool = False  # a game too long for a transcript is then left out, and is no error
    meters_cpu: bool = False  # fills `Batch.cpu`, at a cost
    judge: str = ""  # the version of the one that fills `Batch.luck`


class Job(msgspec.Struct, frozen=True):
    deals: range
    games: range  # those to play, counted from the first game of `deals`
    tables: list[Table] | None = None  # only where they are drawn
    recovery: Recovery | None = None
    needs_fresh_worker: bool = False

    @classmethod
    def for_game(cls, schedule: Schedule, game: int) -> "Job":
        deal, rotation = divmod(game, schedule.seats)
        deals = range(deal, deal + 1)
        return cls(deals, range(rotation, rotation + 1), list(schedule.seatings(deals)))

    def seatings(self, schedule: Schedule) -> list[Table]:
        return self.tables or list(schedule.seatings(self.deals))

    def tally(self, schedule: Schedule, batch: Batch) -> Tally:
        return Tally.of(schedule.seats, self.deals, self.seatings(schedule), batch.outcomes, batch.luck)


class Executor(Protocol):
    job_seconds: float  # how long a job should take

    @property
    def size(self) -> int: ...

    def submit(self, plan: Plan, job: Job) -> None: ...

    def collect(self) -> list[Batch]:
        """Wait a moment, and return the jobs that have finished."""


def play_job(executor: Executor, plan: Plan, job: Job) -> Batch:
    started = time.monotonic()
    executor.submit(plan, job)
    while not (batches := executor.collect()):
        pass
    batches[0].seconds = time.monotonic() - started
    return batches[0]


def play_deals(
    executor: Executor, plan: Plan, deals: range, on_wait: Callable[[], None] = lambda: None
) -> Iterator[Batch]:
    """Batches in order. Jobs start at one deal and grow to fit, since a game may take microseconds or minutes."""
    schedule = plan.schedule
    drawn = schedule.seatings(deals) if schedule.is_drawn else None
    started: dict[int, float] = {}  # by first deal
    finished: dict[int, Batch] = {}
    submitted = delivered = 0
    size, waiting_since = 1, time.monotonic()

    def keep_busy() -> None:
        nonlocal submitted
        # One slow game must not let the finished ones behind it pile up without end.
        while submitted < len(deals) and len(started) < executor.size and len(finished) < 16 * executor.size:
            part = deals[submitted:][: max(1, min(size, (len(deals) - submitted) // executor.size))]
            tables = list(itertools.islice(drawn, len(part))) if drawn else None
            executor.submit(plan, Job(part, range(len(part) * schedule.seats), tables))
            started[part.start] = time.monotonic()
            submitted += len(part)

    while delivered < len(deals):
        keep_busy()
        on_wait()
        for batch in executor.collect():
            finished[batch.deals.start] = batch
            size = _next_size(executor, batch, time.monotonic() - started.pop(batch.deals.start))
        keep_busy()
        while delivered < len(deals) and deals[delivered] in finished:
            batch = finished.pop(deals[delivered])
            delivered += len(batch.deals)
            batch.seconds, waiting_since = time.monotonic() - waiting_since, time.monotonic()
            yield batch


def play_stretches(
    executor: Executor, plan: Plan, stretches: list[range], on_wait: Callable[[], None]
) -> Iterator[Batch]:
    """Batches as they finish, each from within one stretch. Jobs grow afresh in each, since its bots are others."""
    waiting = stretches[::-1]
    sizes: dict[int, int] = {}  # by the stretch's last deal
    started: dict[int, tuple[float, int]] = {}  # by first deal: when, and its stretch's last deal
    waiting_since = time.monotonic()
    while waiting or started:
        while waiting and len(started) < executor.size:
            stretch = waiting.pop()
            size = sizes.get(stretch[-1], 1)
            part = stretch[:size]
            waiting += [stretch[size:]] if stretch[size:] else []
            executor.submit(plan, Job(part, range(len(part) * plan.schedule.seats)))
            started[part.start] = time.monotonic(), stretch[-1]
        on_wait()
        for batch in executor.collect():
            since, last = started.pop(batch.deals.start)
            sizes[last] = _next_size(executor, batch, time.monotonic() - since)
            batch.seconds, waiting_since = time.monotonic() - waiting_since, time.monotonic()
            yield batch


def _next_size(executor: Executor, batch: Batch, took: float) -> int:
    growth = min(4, executor.job_seconds / max(took, 1e-6), _MAX_LOG_BYTES / max(len(batch.log), 1))
    return max(1, min(_MAX_DEALS, round(len(batch.deals) * growth)))
