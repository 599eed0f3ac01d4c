"""What runs in a worker process, and in the keeper above it.

The keeper runs no bot, so it is always able to act. When its worker dies, the supervisor tells it to stop, or the
supervisor itself is killed, it ends every process below it, orphans included. It also takes in what the bots
print, and is the ticker of their clock, so that neither depends on the supervisor.
"""

import contextlib
import multiprocessing
import os
import signal
import socket
import sys
from collections.abc import MutableSequence
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, NamedTuple

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.entries.entry import EntryChanged
from dicecourt.entrants.hosting.limits import tell_stack_to
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.prints import Outlet, text_stream
from dicecourt.support import clock, native
from dicecourt.support.errors import HostError, JudgeError, cause
from dicecourt.support.processes import descendants, kill
from dicecourt.tournament.workers import heartbeat as slot
from dicecourt.tournament.workers.bot_output import Relay
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.sharing import InDoubt

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_KEEPERS_SIGNALS = signal.SIGTERM, signal.SIGALRM


class Failure(NamedTuple):
    """The game itself, not a bot, raised an exception."""

    cause: str


def run_keeper(
    lineup: Lineup,
    heartbeat_memory: "WriteableBuffer",
    start_times: MutableSequence[int],
    orders: Connection,
    output: Connection,
    stacks: Connection,
    supervisor: int,
) -> None:
    os.setsid()  # Ctrl-C goes to the supervisor alone
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.set_wakeup_fd(-1)
    multiprocessing.current_process().daemon = False  # a bot may start processes of its own
    _prctl(_SET_CHILD_SUBREAPER, 1)
    heartbeat = native.integers(heartbeat_memory)
    signal.pthread_sigmask(signal.SIG_BLOCK, _KEEPERS_SIGNALS)  # for good, in the threads

    def deliver(entry: int, data: bytes) -> None:
        with contextlib.suppress(OSError):
            output.send((entry, data))

    try:
        unmarked = _redirect_descriptors()
        keepers_line, workers_line = socket.socketpair()
        worker = os.fork()
    except OSError:
        os._exit(1)
    if worker == 0:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _KEEPERS_SIGNALS)
        try:
            os.setpgid(0, 0)
            _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            os.close(unmarked)
            keepers_line.close()
            output.close()
            tell_stack_to(stacks.fileno())
            clock.follow(heartbeat_memory)
            runner = GameRunner(lineup, heartbeat_memory, start_times)
            Outlet.current = Outlet(workers_line, runner.speaker)
            sys.stdout = text_stream(1, Outlet.current.send)
            sys.stderr = text_stream(2, Outlet.current.send)
            _serve(runner, orders)
        finally:
            os._exit(0)
    orders.close()
    workers_line.close()
    try:
        relay = Relay(keepers_line, deliver)
        relay.add(unmarked)
        relay.start()
        if lineup.limits:
            clock.Ticker(heartbeat_memory, lineup.limits.move_time).start()
    except (OSError, RuntimeError):
        _end_descendants()
        os._exit(1)
    heartbeat[slot.WORKER_PID] = worker

    def on_signal(number: int, _: object) -> None:
        if number == signal.SIGTERM or os.getppid() != supervisor:
            kill([worker])

    signal.signal(signal.SIGTERM, on_signal)
    signal.signal(signal.SIGALRM, on_signal)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _KEEPERS_SIGNALS)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    while (ended := os.wait())[0] != worker:
        pass
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    heartbeat[slot.EXIT_STATUS] = os.waitstatus_to_exitcode(ended[1])
    _end_descendants()
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == supervisor or os._exit(0))
    relay.finish()
    os._exit(0)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, int(value), 0, 0, 0)


def _redirect_descriptors() -> int:
    """Return where to read what is written to standard output and error without going through `sys`."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    source, sink = os.pipe()
    os.dup2(sink, 1)
    os.dup2(sink, 2)
    os.close(sink)
    return source


def _end_descendants() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                kill(descendants(os.getpid()))


def _serve(runner: GameRunner, orders: Connection) -> None:
    """Answer orders: an entry's number to load, a plan and a job to play, or None to stop."""
    plan = None
    while (order := orders.recv()) is not None:
        reply: object
        try:
            if isinstance(order, int):
                reply = runner.admit(order)
            else:
                plan = order[0] or plan
                assert plan is not None
                reply = runner.play(plan, order[1])
        except InDoubt as doubt:
            reply = InDoubt(doubt.entries or runner.hosted)
        except (Forfeit, HostError, JudgeError, EntryChanged) as error:
            reply = error
        except Exception as error:
            reply = Failure(cause(error))
        if Outlet.current and runner.lineup.can_print:
            Outlet.current.mark()
        orders.send(reply)
    runner.close()
