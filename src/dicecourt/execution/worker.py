"""What runs in a worker process, and in the keeper above it.

The keeper runs no bot, so it is always able to act. When its worker dies, the supervisor tells it to stop, or the
supervisor itself is killed, it ends every process below it, orphans included.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, NamedTuple

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.bundles.bundle import EntryChanged
from dicecourt.entrants.hosting.entry_scope import CannotShare
from dicecourt.entrants.roster import Roster
from dicecourt.execution import heartbeat as slot
from dicecourt.execution.game_runner import GameRunner
from dicecourt.support import native
from dicecourt.support.errors import cause
from dicecourt.support.processes import descendants, kill

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36


class Failure(NamedTuple):
    """The game itself, not a bot, raised an exception."""

    cause: str


def run_keeper(
    roster: Roster, heartbeat_memory: "WriteableBuffer", orders: Connection, output: Connection, supervisor: int
) -> None:
    os.setsid()  # Ctrl-C goes to the supervisor alone
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.set_wakeup_fd(-1)
    multiprocessing.current_process().daemon = False  # a bot may start processes of its own
    _prctl(_SET_CHILD_SUBREAPER, 1)
    _redirect_streams(output)
    heartbeat = native.integers(heartbeat_memory)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    worker = os.fork()
    if worker == 0:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        try:
            os.setpgid(0, 0)
            _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            _serve(GameRunner(roster, heartbeat_memory), orders)
        finally:
            os._exit(0)
    heartbeat[slot.WORKER_PID] = worker
    orders.close()

    def on_signal(number: int, _: object) -> None:
        if number == signal.SIGTERM or os.getppid() != supervisor:
            kill([worker])

    signal.signal(signal.SIGTERM, on_signal)
    signal.signal(signal.SIGALRM, on_signal)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    while (ended := os.wait())[0] != worker:
        pass
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    heartbeat[slot.EXIT_STATUS] = os.waitstatus_to_exitcode(ended[1])
    _end_descendants()
    os._exit(0)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, int(value), 0, 0, 0)


def _redirect_streams(output: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output.fileno(), 1)
    os.dup2(output.fileno(), 2)
    sys.stdout = open(1, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115


def _end_descendants() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                kill(descendants(os.getpid()))


def _serve(runner: GameRunner, orders: Connection) -> None:
    """An order is an entry's number to load, a plan and a job to play, or None to stop."""
    streams, plan = (sys.stdout, sys.stderr), None
    while (order := orders.recv()) is not None:
        reply: object
        try:
            if isinstance(order, int):
                reply = runner.load(order)
            else:
                plan = order[0] or plan
                assert plan is not None
                reply = runner.play(plan, order[1])
        except Forfeit as forfeit:
            reply = forfeit
        except (EntryChanged, CannotShare) as error:
            reply = error
        except Exception as error:
            reply = Failure(cause(error))
        for stream in streams:
            with contextlib.suppress(OSError, ValueError):
                stream.flush()
        orders.send(reply)
    runner.close()
