"""The CPU time that each seat of a game uses, with that of the threads and processes that it starts."""

import contextlib
from collections.abc import Sequence

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.hosting.limits import SECOND
from dicecourt.entrants.hosting.remote import RemotePlayer
from dicecourt.support.processes import cpu_time


class CpuMeter:
    """For one game, at which every bot has a process of its own."""

    def __init__(self, players: Sequence[RemotePlayer]) -> None:
        self._players = list(players)
        self._before = [_cpu_of(player) for player in players]

    def used(self, seat: int) -> int:
        """Return the nanoseconds so far, with whatever the bot did in the others' turns."""
        return max(0, _cpu_of(self._players[seat]) - self._before[seat])


def _cpu_of(player: RemotePlayer) -> int:
    """Return the nanoseconds used by its processes, and on Linux by the children that they have waited for."""
    import psutil

    total = 0
    with contextlib.suppress(Forfeit):  # its process has gone, and the next game starts another
        total -= player.protocol_cpu()
    for pid in player.channel.list_processes():
        with contextlib.suppress(psutil.Error, OSError):
            times = psutil.Process(pid).cpu_times()
            total += cpu_time(pid) + round((times.children_user + times.children_system) * SECOND)
    return total
