"""The supervisor: starts workers, watches their heartbeats, and replaces any that stalls, swells or dies."""

import contextlib
import dataclasses
import os
import signal
import threading
from collections import deque
from multiprocessing.connection import wait
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from dicecourt.core.engine.player import Forfeit
from dicecourt.hosting.limits import ask_for_stack, out_of_memory
from dicecourt.hosting.lineup import Lineup
from dicecourt.hosting.prints import CAUGHT_UP
from dicecourt.schedule.tally import Batch
from dicecourt.support import clock, hash_seed, native
from dicecourt.support.errors import DicecourtError, HostError
from dicecourt.support.processes import describe_exit, peak_memory, shortage_as_host_error, start_context
from dicecourt.workers import heartbeat as slot
from dicecourt.workers.bot_output import BotOutput, UnclaimedPrints
from dicecourt.workers.game_runner import NotSelfContained
from dicecourt.workers.jobs import Job, Plan
from dicecourt.workers.match import timeout_of
from dicecourt.workers.recovery import recovery_from
from dicecourt.workers.worker import Failure, run_keeper

_WATCH_SECONDS = 0.05
_GRACE_NANOSECONDS = 100_000_000  # a bot that is only just late is left to its worker, which then lives on
_CATCH_UP_SECONDS = 2
_MAX_UNEXPLAINED_DEATHS = 20
_starting = threading.RLock()  # the environment is changed for a moment, and a Dask worker has many threads


class Death(NamedTuple):
    forfeit: Forfeit
    is_certain: bool  # that the bot being called was the cause


Reply = str | Forfeit | Batch | Death | NotSelfContained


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
        self.is_busy = False
        self.heard: list[tuple[int, bytes]] = []  # since its last reply; held so that workers' lines do not mingle
        self._is_marked = lineup.can_print
        self._marks_owed = 0

    def send(self, order: object) -> None:
        self.is_busy = order is not None
        with contextlib.suppress(OSError):  # a dead worker is noticed when its reply is due
            self.orders.send(order)

    def start(self, plan: Plan, job: Job) -> None:
        self.heartbeat[slot.GAME] = -1
        self.send((None if plan is self.plan else plan, job))
        self.plan = plan
        self.job = job

    def reply(self, is_readable: bool) -> Reply | None:
        """The answer to the last order, a `Death`, or None while it is at work."""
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
            if isinstance(reply, NotSelfContained):
                self.stop()
                self.heard.clear()
            return reply
        if self.prints.closed:  # the keeper has gone, and without it the clock stands still
            return self._diagnose_death(False)
        now = clock.time_on(self._memory)
        heartbeat = self.heartbeat
        if 0 < heartbeat[slot.DEADLINE] < now - _GRACE_NANOSECONDS:
            return self._diagnose_death(True)
        if 0 < heartbeat[slot.MEMORY_ALLOWED] < peak_memory(heartbeat[slot.WORKER_PID]):
            heartbeat[slot.OVER_MEMORY] = 1
            return self._diagnose_death(False)
        return None

    def _catch_up(self) -> None:
        """Prints come by way of the keeper, so a reply may overtake them."""
        self._marks_owed += 1
        while self._is_marked and self._marks_owed > 0 and not self.prints.closed:
            self._is_marked = self.prints.poll(_CATCH_UP_SECONDS)
            self.pass_on_prints()

    def _diagnose_death(self, timed_out: bool) -> Death:
        heartbeat = self.heartbeat
        now = clock.time_on(self._memory)
        stack = ask_for_stack([heartbeat[slot.WORKER_PID]], self._stacks.fileno()) if timed_out else ""
        self.stop()
        limits = self.lineup.limits
        if not heartbeat[slot.WORKER_PID]:
            raise HostError("a worker ended as it began")
        status = heartbeat[slot.EXIT_STATUS]
        was_called = heartbeat[slot.DEADLINE] > 0
        if limits and timed_out:
            return Death(timeout_of(heartbeat, limits, now, stack), 0 < heartbeat[slot.DEADLINE] < now)
        if limits and heartbeat[slot.OVER_MEMORY]:
            return Death(out_of_memory(limits.memory), False)
        # SIGKILL usually comes from outside: an operator, or the system short of memory.
        return Death(Forfeit("crash", f"its process {describe_exit(status)}"), was_called and status != -signal.SIGKILL)

    def pass_on_prints(self, patience: float | None = 0) -> None:
        """With a patience of None, until the keeper has ended."""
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
    """An `Executor` on this machine."""

    job_seconds = 0.15

    def __init__(self, lineup: Lineup, size: int, start_method: str | None = None) -> None:
        self._afresh = not hash_seed.is_fixed() and lineup.needs_hash_seed()  # a fork would inherit our seed
        self.lineup = lineup
        self.size = size
        self._context = start_context("spawn" if self._afresh else start_method)
        self.output = BotOutput(lineup.entries)
        self._unclaimed = UnclaimedPrints()
        with shortage_as_host_error():
            self._start_times = self._context.RawArray("q", len(lineup.entries))
        self._workers: list[Worker] = []
        self._queue: deque[tuple[Plan, Job]] = deque()
        self._games_owed: dict[range, int] = {}  # by a job's deals
        self._pieces: dict[range, dict[int, Batch]] = {}  # likewise, and then by first game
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
        """What a bot calls itself. Raises `Forfeit` if it cannot be loaded."""
        worker = self._idle_worker(False)
        assert worker is not None
        worker.send(entry)
        while not (replies := self._watch()):
            pass
        reply = replies[0][1]
        if isinstance(reply, Death | Forfeit):
            raise reply.forfeit if isinstance(reply, Death) else reply
        return reply if isinstance(reply, str) else self.load(entry)  # it has been moved out of the worker

    def submit(self, plan: Plan, job: Job) -> None:
        self.output.use_labels(plan)
        self._queue.append((plan, job))
        self._games_owed[job.deals], self._pieces[job.deals] = len(job.games), {}
        self._hand_out()

    def collect(self) -> list[Batch]:
        batches = []
        for worker, reply in self._watch():
            assert worker.plan is not None and worker.job is not None and not isinstance(reply, str | Forfeit)
            if isinstance(reply, NotSelfContained):
                self._queue.appendleft((worker.plan, worker.job))
            elif isinstance(reply, Death):
                self._queue.extendleft((worker.plan, job) for job in self._split(worker, worker.job, reply))
            elif batch := self._assemble(worker.plan, worker.job, reply):
                batches.append(batch)
        self._hand_out()
        return batches

    def _hand_out(self) -> None:
        while self._queue and (worker := self._idle_worker(self._queue[0][1].needs_fresh_worker)):
            worker.start(*self._queue.popleft())

    def _idle_worker(self, fresh: bool) -> Worker | None:
        idle = next((worker for worker in self._workers if not worker.is_busy), None)
        if idle and not fresh:
            return idle
        if idle:
            idle.stop()
            self._workers.remove(idle)
        if len(self._workers) == self.size:
            return None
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
            if isinstance(reply, NotSelfContained):
                self.lineup = dataclasses.replace(self.lineup, moved_out=self.lineup.moved_out | {*reply.entries})
            for entry, data in worker.heard:
                self._unclaimed.take(entry, data)
            worker.heard.clear()
        return answered

    def _split(self, worker: Worker, job: Job, death: Death) -> list[Job]:
        """The jobs that make up for one whose worker died. Its current game is recovered, or tried again alone."""
        heartbeat = worker.heartbeat
        game = heartbeat[slot.GAME]
        has_suspect = game >= 0 and heartbeat[slot.SEAT] >= 0
        if not has_suspect:
            self._unexplained_deaths += 1
            if self._unexplained_deaths > _MAX_UNEXPLAINED_DEATHS:
                raise DicecourtError(f"workers keep dying, and no bot is to blame: {death.forfeit.detail}")
            return [job]
        alone = replace(job, games=range(game, game + 1), needs_fresh_worker=True)
        if heartbeat[slot.ENDED] or death.is_certain or job.needs_fresh_worker:
            recovery = recovery_from(heartbeat, death.forfeit, job.recovery)
            alone = replace(alone, recovery=recovery, needs_fresh_worker=False)
        others = range(game + 1, job.games.stop), range(job.games.start, game)
        return [*[replace(job, games=games) for games in others if games], alone]

    def _assemble(self, plan: Plan, job: Job, batch: Batch) -> Batch | None:
        """The whole batch, once every piece of it is in."""
        self._unexplained_deaths = 0
        self._pieces[job.deals][job.games.start] = batch
        self._games_owed[job.deals] -= len(job.games)
        if self._games_owed[job.deals]:
            return None
        del self._games_owed[job.deals]
        whole, *rest = [piece for _, piece in sorted(self._pieces.pop(job.deals).items())]
        for piece in rest:
            whole.extend(piece)
        if rest:
            whole.tally = job.tally(plan.schedule, whole)
        whole.prints = self._unclaimed.claim(plan, job)
        return whole
