"""The pieces of work that go to workers, and their putting back in order."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import msgspec

from dicecourt.core.bot import CompiledBot
from dicecourt.core.engine.player import Forfeit
from dicecourt.tournament.schedule.outcomes import OUTCOME, add_thinking
from dicecourt.tournament.schedule.tables import Schedule, Table
from dicecourt.tournament.schedule.tally import Batch, Tally, first_of_each_kind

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
    is_retry: bool = False  # it is one game, and a worker has died in it
    blamed: dict[int, Forfeit] = {}  # the seats that then forfeit as it starts, since their bots end the worker

    @classmethod
    def for_game(cls, schedule: Schedule, game: int) -> "Job":
        deal, rotation = divmod(game, schedule.seats)
        deals = range(deal, deal + 1)
        return cls(deals, range(rotation, rotation + 1), list(schedule.seatings(deals)))

    def seatings(self, schedule: Schedule) -> list[Table]:
        return self.tables or list(schedule.seatings(self.deals))

    def joined(self, schedule: Schedule, pieces: Sequence[tuple[range, Batch]]) -> Batch:
        """Return this job's batch. Each piece has some of its games, and the batch of those."""
        if len(pieces) == 1:
            return pieces[0][1]
        seats = schedule.seats
        whole = Batch(self.deals)
        outcomes = [b""] * len(self.games)
        logs = [b""] * len(self.games)
        lucks: list[list[int]] = [[]] * len(self.games)
        for games, piece in pieces:
            places = slice(games.start, games.stop, games.step)
            outcomes[places] = [
                piece.outcomes[at : at + OUTCOME.size] for at in range(0, len(piece.outcomes), OUTCOME.size)
            ]
            if piece.log:
                logs[places] = [piece.log[start:end] for start, end in itertools.pairwise([0, *piece.log_ends])]
            if piece.luck:
                lucks[places] = [piece.luck[at : at + seats] for at in range(0, len(piece.luck), seats)]
            whole.cpu += piece.cpu
            whole.incidents += piece.incidents
            add_thinking(whole.thinking, piece.thinking)
        whole.outcomes = b"".join(outcomes)
        whole.log = b"".join(logs)
        whole.luck = list(itertools.chain.from_iterable(lucks))
        whole.incidents = first_of_each_kind(whole.incidents)
        whole.tally = Tally.of(seats, self.deals, self.seatings(schedule), whole.outcomes, whole.luck)
        return whole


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
    executor: Executor,
    plan: Plan,
    stretches: Sequence[range],
    on_wait: Callable[[], None] | None = None,
    in_order: bool = True,
) -> Iterator[Batch]:
    """Play these stretches of deals, and yield batches that each lie within one stretch.

    A game may take microseconds or minutes, so the jobs of each stretch start at one deal and grow to fit.
    """
    schedule = plan.schedule
    waiting = deque(stretch for stretch in stretches if stretch)
    drawn = itertools.chain.from_iterable(map(schedule.seatings, stretches)) if schedule.is_drawn else None
    sizes: dict[int, int] = {}  # of each stretch's next job, by the stretch's last deal
    started: dict[int, tuple[float, int]] = {}  # by each job's first deal: its time and its stretch's last deal
    due: deque[int] = deque()  # first deals, in the order in which to yield their batches
    finished: dict[int, Batch] = {}
    waiting_since = time.monotonic()

    def keep_busy() -> None:
        # One slow game must not let the finished ones behind it pile up without end.
        while waiting and len(started) < executor.size and len(finished) < 16 * executor.size:
            stretch = waiting.popleft()
            fair_share = len(stretch) if waiting else len(stretch) // executor.size
            part = stretch[: max(1, min(sizes.get(stretch[-1], 1), fair_share))]
            if rest := stretch[len(part) :]:
                waiting.appendleft(rest)
            tables = list(itertools.islice(drawn, len(part))) if drawn else None
            executor.submit(plan, Job(part, range(len(part) * schedule.seats), tables))
            started[part.start] = time.monotonic(), stretch[-1]
            if in_order:
                due.append(part.start)

    while waiting or started:
        keep_busy()
        if on_wait:
            on_wait()
        for batch in executor.collect():
            since, last = started.pop(batch.deals.start)
            sizes[last] = _next_size(executor, batch, time.monotonic() - since)
            finished[batch.deals.start] = batch
            if not in_order:
                due.append(batch.deals.start)
        keep_busy()
        while due and due[0] in finished:
            batch = finished.pop(due.popleft())
            batch.seconds = time.monotonic() - waiting_since
            waiting_since += batch.seconds
            yield batch


def _next_size(executor: Executor, batch: Batch, took: float) -> int:
    growth = min(4, executor.job_seconds / max(took, 1e-6), _MAX_LOG_BYTES / max(len(batch.log), 1))
    return max(1, min(_MAX_DEALS, round(len(batch.deals) * growth)))
