"""The clock of bots' limits. It stands still while the machine does: suspended, frozen or asleep.

A ticker that runs no bot keeps raising a ceiling a little ahead of the time. Nobody reads past that ceiling, so it
does not matter who wakes first after a pause; the ticker then writes off the time that it missed.
A clock is the first two 64-bit integers of some shared memory: the time written off, and the ceiling (0 for none).
"""

import threading
from typing import Any

from dicecourt.support import native

_followed = bytearray(16)
_shared = native.integers(_followed)


def _read(shared: Any) -> int:
    ceiling = shared[1]
    time: int = native.nanoseconds() - shared[0]
    return min(time, ceiling) if ceiling else time


def now() -> int:
    """Return the nanoseconds on the clock that this process follows."""
    return _read(_shared)


def time_on(memory: Any) -> int:
    return _read(native.integers(memory))


def follow(memory: Any) -> None:
    global _followed, _shared
    _followed = memory
    _shared = native.integers(memory)


class Ticker(threading.Thread):
    def __init__(self, memory: Any, move_time: float) -> None:
        super().__init__(daemon=True)
        self._memory = memory
        self._stopped = threading.Event()
        self._lead = min(0.1, max(0.02, move_time / 5))  # seconds: the most that one pause can cost a bot

    def run(self) -> None:
        shared = memoryview(self._memory).cast("B").cast("q")
        while not self._stopped.is_set():
            time = native.nanoseconds() - shared[0]
            if 0 < shared[1] < time:
                shared[0] += time - shared[1]
                time = shared[1]
            shared[1] = time + int(self._lead * 1e9)
            self._stopped.wait(self._lead / 3)
        shared[1] = 0

    def stop(self) -> None:
        self._stopped.set()
        self.join()
