"""Takes in all that one worker's bots print, so that no bot ever waits for a reader."""

import os
import queue
import selectors
import socket
import threading
from collections import Counter
from collections.abc import Callable

from dicecourt.entrants.hosting.prints import CAUGHT_UP, HEADER
from dicecourt.execution.bot_output import MOST_BYTES, UNKNOWN

_MOST_LAST_ROUNDS = 10_000  # a process that has escaped may print for ever


class Relay:
    """Calls `deliver` with an entry and its bytes, until just past each entry's cap. `deliver` may block."""

    def __init__(self, line: socket.socket, deliver: Callable[[int, bytes], None]) -> None:
        self._line, self._deliver = line, deliver
        self._sources = selectors.PollSelector()
        self._sources.register(line, selectors.EVENT_READ)
        self._wake, self._waker = os.pipe()
        self._sources.register(self._wake, selectors.EVENT_READ)
        self._taken: Counter[int] = Counter()
        self._waiting: queue.SimpleQueue[tuple[int, bytes] | None] = queue.SimpleQueue()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._listen, self._hand_on)]

    def add(self, pipe: int, entry: int = UNKNOWN) -> None:
        os.set_blocking(pipe, False)
        self._sources.register(pipe, selectors.EVENT_READ, entry)

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def finish(self) -> None:
        """Deliver what has been printed so far, and stop."""
        os.write(self._waker, b".")
        for thread in self._threads:
            thread.join()
        for key in self._sources.get_map().values():
            if key.data is not None:
                os.close(key.fd)
        os.close(self._wake)
        os.close(self._waker)
        self._line.close()

    def _listen(self) -> None:
        rounds = 0
        try:
            while rounds < _MOST_LAST_ROUNDS:
                ready = [key for key, _ in self._sources.select()]
                others = [key for key in ready if key.fd != self._wake]
                if not others:
                    break
                rounds += len(ready) - len(others)
                for key in others:
                    if key.data is None:
                        self._read_line()
                    elif key.fd in self._sources.get_map():  # catching up may have closed it
                        self._read_pipe(key.fd, key.data)
        finally:
            self._waiting.put(None)

    def _read_line(self) -> None:
        header, pipes, _, _ = socket.recv_fds(self._line, HEADER.size, 1)
        if len(header) < HEADER.size:
            self._sources.unregister(self._line)
            return
        entry, length = HEADER.unpack(header)
        for pipe in pipes:
            self.add(pipe, entry)
        if entry == CAUGHT_UP:
            for key, _ in self._sources.select(0):
                if key.data is not None:
                    self._read_pipe(key.fd, key.data)
            self._waiting.put((CAUGHT_UP, b""))
        elif length:
            self._take(entry, self._line.recv(length, socket.MSG_WAITALL))

    def _read_pipe(self, pipe: int, entry: int) -> None:
        try:
            data = os.read(pipe, MOST_BYTES + 1)
        except BlockingIOError:
            return
        except ConnectionError:
            data = b""
        if data:
            self._take(entry, data)
        else:
            self._sources.unregister(pipe)
            os.close(pipe)

    def _take(self, entry: int, data: bytes) -> None:
        if data := data[: MOST_BYTES + 1 - self._taken[entry]]:
            self._taken[entry] += len(data)
            self._waiting.put((entry, data))

    def _hand_on(self) -> None:
        while (printed := self._waiting.get()) is not None:
            self._deliver(*printed)
