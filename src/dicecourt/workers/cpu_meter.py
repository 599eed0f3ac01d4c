"""The CPU time that each seat of a game uses, with that of the processes that it starts."""

import contextlib
import os
import resource
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from dicecourt.core.engine.player import Player
from dicecourt.core.engine.state import EngineState
from dicecourt.hosting.limits import SECOND
from dicecourt.support.processes import cpu_time, descendants

if TYPE_CHECKING:
    from dicecourt.hosting.remote import RemotePlayer


def _cpu_of(pids: Iterable[int]) -> int:
    """Nanoseconds used by these processes, and on Linux by the children that they have waited for."""
    import psutil

    total = 0
    for pid in pids:
        with contextlib.suppress(psutil.Error, OSError):
            times = psutil.Process(pid).cpu_times()
            total += cpu_time(pid) + round((times.children_user + times.children_system) * SECOND)
    return total


def _processes_of(player: Player) -> list[int]:
    pid = cast("RemotePlayer", player).channel.process.pid
    return [pid, *descendants(pid)]


class _MeteredPlayer(Player):
    """A player in this process. It is charged for all that the process and its helpers use during its calls."""

    def __init__(self, player: Player, others: set[int]) -> None:
        Player.__init__(self)
        self.player = player
        self.others = others
        self.used = 0
        self._find_helpers()

    def _find_helpers(self) -> None:
        self.helpers = set(descendants(os.getpid())) - self.others

    def _children(self) -> int:
        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
        return round((ended.ru_utime + ended.ru_stime) * SECOND) + (_cpu_of(self.helpers) if self.helpers else 0)

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        children = self._children()
        start = time.process_time_ns()
        self.player.begin(state, seat, seed)
        self.used += time.process_time_ns() - start
        self.recorder = self.player.recorder
        self.is_first = True
        self._find_helpers()
        self.used += max(0, self._children() - children)

    def pick(self, state: EngineState) -> int:
        children = self._children()
        start = time.process_time_ns()
        code = self.player.pick(state)
        self.used += time.process_time_ns() - start
        if self.is_first:  # a search for processes is too slow for every call
            self.is_first = False
            self._find_helpers()
        self.used += max(0, self._children() - children)
        return code

    def wants_end(self) -> bool:
        return self.player.wants_end()

    def show_end(self, masked: EngineState, scores: tuple[float, ...]) -> None:
        self.player.show_end(masked, scores)


class CpuMeter:
    """For one game. It puts a meter around those of `players` that run in this process."""

    def __init__(self, players: list[Player]) -> None:
        remote = {seat: _processes_of(player) for seat, player in enumerate(players) if player.remote}
        others = {pid for pids in remote.values() for pid in pids}
        players[:] = [player if player.remote else _MeteredPlayer(player, others) for player in players]
        self._players = list(players)
        self._before = {seat: _cpu_of(pids) for seat, pids in remote.items()}

    def used(self, seat: int) -> int:
        """Nanoseconds so far. A process of its own is also charged for what it does in the others' turns."""
        player = self._players[seat]
        if isinstance(player, _MeteredPlayer):
            return player.used
        return max(0, _cpu_of(_processes_of(player)) - self._before[seat])
