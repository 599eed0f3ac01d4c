"""The supervisor: starts workers, watches their heartbeats, and replaces any that stalls, swells or dies."""

import contextlib
import dataclasses
import math
import os
import signal
import threading
from collections.abc import Iterable
from multiprocessing.connection import wait
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.hosting.limits import ask_for_stack
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.prints import CAUGHT_UP
from dicecourt.support import clock, hash_seed, native
from dicecourt.support.errors import DicecourtError, HostError
from dicecourt.support.processes import describe_exit, peak_memory, shortage_as_host_error, start_context
from dicecourt.tournament.schedule.tables import Lane, rotated
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.workers import heartbeat as slot
from dicecourt.tournament.workers.bot_output import BotOutput, UnclaimedPrints
from dicecourt.tournament.workers.jobs import Job, Plan
from dicecourt.tournament.workers.match import timeout_of
from dicecourt.tournament.workers.sharing import InDoubt
from dicecourt.tournament.workers.worker import Failure, run_keeper

_WATCH_SECONDS = 0.05
_GRACE_NANOSECONDS = 100_000_000  # a bot that is only just late is left to its worker, which then lives on
_CATCH_UP_SECONDS = 2
_MAX_UNEXPLAINED_DEATHS = 20
_starting = threading.RLock()  # the environment is changed for a moment, and a Dask worker has many threads


class Death(NamedTuple):
    forfeit: Forfeit
    is_certain: bool  # that the bot being called was the cause


Reply = str | Forfeit | Batch | Death | InDoubt


class Worker:
    def __init__(self, lineup: Lineup, output: BotOutput, start_times: Any, context: Any) -> None:
        self.lineup = lineup
        self.output = output
        memory = context.RawArray("q", slot.LENGTH)
        self._memory = memory
        self.heartbeat = native.integers(memory)
        self.orders, theirs = context.Pipe()
        self.prints, sink = context.Pipe(duplex=False)
        self._stacks, stack_sink = context.Pipe(duplex=False)
        arguments = lineup, memory, start_times, theirs, sink, stack_sink, os.getpid()
        self.keeper = context.Process(target=run_keeper, args=arguments)
        self.keeper.daemon = True  # so that, whatever happens, our exit stops it and does not wait for it
        self.keeper.start()
        theirs.close()
        sink.close()
        stack_sink.close()
        self.plan: Plan | None = None
        self.job: Job | None = None
        self.loading: int | None = None  # the entry that it was last asked to load, until it is given a job
        self.lane: Lane | None = None  # that of all the games that it has played
        self.is_busy = False
        self.heard: list[tuple[int, bytes]] = []  # since its last reply; held so that workers' lines do not mingle
        self._is_marked = lineup.can_print
        self._marks_owed = 0

    def send(self, order: object) -> None:
        self.is_busy = order is not None
        with contextlib.suppress(OSError):  # a dead worker is noticed when its reply is due
            self.orders.send(order)

    def load(self, entry: int) -> None:
        self.loading = entry
        self.send(entry)

    def start(self, plan: Plan, job: Job, lane: Lane) -> None:
        self.lane = lane
        self.loading = None
        self.heartbeat[slot.GAME] = -1
        self.send((None if plan is self.plan else plan, job))
        self.plan = plan
        self.job = job

    def reply(self, is_readable: bool) -> Reply | None:
        """Return the answer to the last order, a `Death`, or None while the worker is at work."""
        if is_readable:
            try:
                reply: Reply | Failure | DicecourtError = self.orders.recv()
            except (EOFError, OSError):
                return self._diagnose_death(False)
            if isinstance(reply, DicecourtError):
                raise reply
            if isinstance(reply, Failure):
                raise DicecourtError(f"the game {self.lineup.game.name} failed: {reply.cause}")
            self.is_busy = False
            self._catch_up()
            if isinstance(reply, InDoubt):
                self.stop()
            return reply
        if self.prints.closed:  # the keeper has gone, and without it the clock stands still
            return self._diagnose_death(False)
        now = clock.time_on(self._memory)
        heartbeat = self.heartbeat
        if 0 < heartbeat[slot.DEADLINE] < now - _GRACE_NANOSECONDS:
            return self._diagnose_death(True)
        if 0 < heartbeat[slot.MEMORY_ALLOWED] < peak_memory(heartbeat[slot.WORKER_PID]):
            self.stop()
            return InDoubt(self.at_work() or list(filter(self.lineup.shares_process, range(len(self.lineup.entries)))))
        return None

    def _catch_up(self) -> None:
        """Wait for the worker's prints. They come by way of the keeper, so a reply may overtake them."""
        self._marks_owed += 1
        while self._is_marked and self._marks_owed > 0 and not self.prints.closed:
            self._is_marked = self.prints.poll(_CATCH_UP_SECONDS)
            self.pass_on_prints()

    def at_work(self) -> list[int]:
        """Return the entries that may have been running in the worker's own process when it was stopped."""
        lineup = self.lineup
        if self.loading is not None:
            return [] if lineup.has_own_process(self.loading) else [self.loading]
        assert self.plan is not None and self.job is not None
        if self.heartbeat[slot.GAME] < 0:
            return []
        deal, rotation = divmod(self.heartbeat[slot.GAME], self.plan.schedule.seats)
        table = [self.plan.entrants[each] for each in rotated(self.job.seatings(self.plan.schedule)[deal], rotation)]
        called = table[self.heartbeat[slot.SEAT]] if self.heartbeat[slot.DEADLINE] else None
        return [
            each
            for each in table
            if lineup.shares_process(each) or (each == called and not lineup.has_own_process(each))
        ]

    def _diagnose_death(self, timed_out: bool) -> Death | InDoubt:
        heartbeat = self.heartbeat
        now = clock.time_on(self._memory)
        stack = ask_for_stack([heartbeat[slot.WORKER_PID]], self._stacks.fileno()) if timed_out else ""
        self.stop()
        limits = self.lineup.limits
        if not heartbeat[slot.WORKER_PID]:
            raise HostError("a worker ended as it began")
        if suspects := self.at_work():
            return InDoubt(suspects)
        status = heartbeat[slot.EXIT_STATUS]
        was_called = heartbeat[slot.DEADLINE] > 0
        if limits and timed_out:
            return Death(timeout_of(heartbeat, limits, now, stack), 0 < heartbeat[slot.DEADLINE] < now)
        # SIGKILL usually comes from outside: an operator, or the system short of memory.
        return Death(Forfeit("crash", f"its process {describe_exit(status)}"), was_called and status != -signal.SIGKILL)

    def pass_on_prints(self, patience: float | None = 0) -> None:
        """Pass on what the bots have printed. With a patience of None, go on until the keeper has ended."""
        while not self.prints.closed and self.prints.poll(patience):
            try:
                entry, data = self.prints.recv()
            except (EOFError, OSError):
                self.prints.close()
                self.output.end_lines(self)
            else:
                if entry == CAUGHT_UP:
                    self._marks_owed -= 1
                else:
                    self.output.take(entry, data, self)
                    self.heard.append((entry, data))

    def stop(self) -> None:
        self.is_busy = False
        self.keeper.terminate()
        self.pass_on_prints(None)
        self.keeper.join()
        self.orders.close()
        self._stacks.close()


class WorkerPool:
    """An `Executor` on this machine.

    A worker plays the games of one lane only, so neither it nor any bot that it starts is shown the same dice twice.
    Each lane has workers of its own, and `size` of them all are at work at a time.
    """

    job_seconds = 0.15

    def __init__(self, lineup: Lineup, size: int, start_method: str | None = None) -> None:
        self._afresh = not hash_seed.is_fixed() and lineup.needs_hash_seed()  # a fork would inherit our seed
        self.lineup = lineup
        self.size = size
        self._context = start_context("spawn" if self._afresh else start_method)
        self.output = BotOutput(lineup)
        self._unclaimed = UnclaimedPrints()
        with shortage_as_host_error():
            self._start_times = self._context.RawArray("q", len(lineup.entries))
        self._workers: list[Worker] = []
        self._queue: list[tuple[Plan, Job]] = []
        self._unfinished: dict[range, tuple[Job, list[tuple[range, Batch]]]] = {}  # by its deals: a job, and its pieces
        self._unexplained_deaths = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        idle = [worker for worker in self._workers if not worker.is_busy and error is None]
        try:
            for worker in idle:
                worker.send(None)
            for worker in idle:  # time for programs to read their last message and leave
                worker.pass_on_prints(1)
        finally:
            for worker in self._workers:
                worker.keeper.terminate()
            for worker in self._workers:
                worker.stop()

    def load(self, entry: int) -> str:
        """Load a bot, and return what it calls itself. Raise `Forfeit` if it cannot be loaded."""
        worker = self._workers[0] if self._workers else self._new_worker()
        worker.load(entry)
        while not (replies := self._watch()):
            pass
        reply = replies[0][1]
        if isinstance(reply, Death | Forfeit):
            raise reply.forfeit if isinstance(reply, Death) else reply
        return reply if isinstance(reply, str) else self.load(entry)  # it has been moved out of the worker

    def submit(self, plan: Plan, job: Job) -> None:
        self.output.use_labels(plan)
        self._unfinished[job.deals] = job, []
        lanes = self._count_lanes(plan)
        self._queue += [(plan, replace(job, games=job.games[at::lanes])) for at in range(min(lanes, len(job.games)))]
        self._hand_out()

    def collect(self) -> list[Batch]:
        batches = []
        for worker, reply in self._watch():
            assert worker.plan is not None and worker.job is not None and not isinstance(reply, str | Forfeit)
            if isinstance(reply, InDoubt):
                self._queue_first(worker.plan, [worker.job])
            elif isinstance(reply, Death):
                self._queue_first(worker.plan, self._split(worker, worker.job, reply))
            elif batch := self._assemble(worker.plan, worker.job, reply):
                batches.append(batch)
        self._hand_out()
        return batches

    def _count_lanes(self, plan: Plan) -> int:
        """Return how many lanes a job's games lie in. Compiled bots keep nothing, so they need only one."""
        return plan.schedule.seats if plan.schedule.pairing and self.lineup.can_print else 1

    def _queue_first(self, plan: Plan, jobs: Iterable[Job]) -> None:
        self._queue[:0] = [(plan, job) for job in jobs]

    def _hand_out(self) -> None:
        free = self.size - sum(worker.is_busy for worker in self._workers)
        waiting = []
        for plan, job in self._queue:
            lanes = self._count_lanes(plan)
            lane = plan.schedule.lane_of(job.deals.start, job.games.start % lanes) if lanes > 1 else (0, 0)
            if free and (worker := self._idle_worker(lane, lanes)):
                worker.start(plan, job, lane)
                free -= 1
            else:
                waiting.append((plan, job))
        self._queue = waiting

    def _idle_worker(self, lane: Lane, lanes: int) -> Worker | None:
        idle = [worker for worker in self._workers if not worker.is_busy]
        if ready := [worker for worker in idle if worker.lane in (lane, None)]:
            return ready[0]
        same_rotation = [worker for worker in self._workers if worker.lane and worker.lane[0] == lane[0]]
        if len(same_rotation) >= math.ceil(self.size / lanes):
            if not (spent := [worker for worker in same_rotation if worker in idle]):
                return None
            spent[0].stop()
            self._workers.remove(spent[0])
        return self._new_worker()

    def _new_worker(self) -> Worker:
        # A Ctrl-C now would reach the keeper before it has left our session, and leave it off the list.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with _starting, shortage_as_host_error(), hash_seed.fixed_in_children(self.lineup.hash_seed, self._afresh):
                self._workers.append(Worker(self.lineup, self.output, self._start_times, self._context))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return self._workers[-1]

    def _watch(self) -> list[tuple[Worker, Reply]]:
        busy = [worker for worker in self._workers if worker.is_busy]
        prints = [worker.prints for worker in self._workers if not worker.prints.closed]
        ready = wait([*prints, *[worker.orders for worker in busy]], _WATCH_SECONDS)
        for worker in self._workers:
            if worker.prints in ready:
                worker.pass_on_prints()
        replies = [(worker, worker.reply(worker.orders in ready)) for worker in busy]
        self._workers = [worker for worker in self._workers if not worker.orders.closed]
        answered = [(worker, reply) for worker, reply in replies if reply is not None]
        for worker, reply in answered:
            if isinstance(reply, InDoubt):  # the job will be played again, and will print again
                self.lineup = dataclasses.replace(self.lineup, moved_out=self.lineup.moved_out.union(reply.entries))
            else:
                for entry, data in worker.heard:
                    self._unclaimed.take(entry, data)
            worker.heard.clear()
        return answered

    def _split(self, worker: Worker, job: Job, death: Death) -> list[Job]:
        """Return the jobs that make up for one whose worker died, though no bot was running in its process.

        A bot in a process of its own may have killed or stopped it. The game is tried again alone, and if the worker
        dies again, the bot that was being called forfeits.
        """
        game = worker.heartbeat[slot.GAME]
        seat = worker.heartbeat[slot.SEAT]
        if game < 0 or not worker.heartbeat[slot.DEADLINE] or seat in job.blamed:
            self._unexplained_deaths += 1
            if self._unexplained_deaths > _MAX_UNEXPLAINED_DEATHS:
                raise DicecourtError(f"workers keep dying, and no bot is to blame: {death.forfeit.detail}")
            return [job]
        at = job.games.index(game)
        blamed = job.blamed | {seat: death.forfeit} if death.is_certain or job.is_retry else {}
        alone = replace(job, games=job.games[at : at + 1], is_retry=True, blamed=blamed)
        return [alone, *[replace(job, games=games) for games in (job.games[:at], job.games[at + 1 :]) if games]]

    def _assemble(self, plan: Plan, piece: Job, batch: Batch) -> Batch | None:
        """Return the whole job's batch, once every piece of it is in."""
        self._unexplained_deaths = 0
        job, pieces = self._unfinished[piece.deals]
        pieces.append((piece.games, batch))
        if sum(len(games) for games, _ in pieces) < len(job.games):
            return None
        del self._unfinished[job.deals]
        whole = job.joined(plan.schedule, pieces)
        whole.prints = self._unclaimed.claim(plan, job)
        return whole
