"""Where bots' prints leave the process that hosts them, each marked with its entry. A `Relay` is the other end."""

import contextlib
import io
import os
import socket
import struct
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

HEADER = struct.Struct("<ii")  # an entry, and how many of its bytes follow; with none, a pipe of its own is attached
CAUGHT_UP = -2  # for an entry: all that was printed before this has been passed on
_PIECE = 2048  # sent whole, so that threads and forked helpers cannot tear a message


class Outlet:
    current: ClassVar["Outlet | None"] = None  # this process's

    def __init__(self, line: socket.socket, speaker: Callable[[], int]) -> None:
        self.line = line
        self.speaker = speaker

    def send(self, data: bytes) -> None:
        for start in range(0, len(data), _PIECE):
            piece = data[start : start + _PIECE]
            self.line.sendall(HEADER.pack(self.speaker(), len(piece)) + piece)

    def mark(self) -> None:
        with contextlib.suppress(OSError):  # a bot may have closed the line
            self.line.sendall(HEADER.pack(CAUGHT_UP, 0))


@contextlib.contextmanager
def own_pipe(is_sealed: bool) -> Iterator[int | None]:
    """Give the standard error for a process of the bot that is being started."""
    if Outlet.current is None:
        yield None
        return
    # Through /proc, a bot could open a pipe's other end. It cannot a socket's.
    source, sink = [end.detach() for end in socket.socketpair()] if is_sealed else os.pipe()
    try:
        socket.send_fds(Outlet.current.line, [HEADER.pack(Outlet.current.speaker(), 0)], [source])
        yield sink
    finally:
        os.close(source)
        os.close(sink)


class _Diverted(io.RawIOBase):
    def __init__(self, descriptor: int, send: Callable[[bytes], None]) -> None:
        self.name = descriptor
        self._send = send

    def fileno(self) -> int:
        return self.name

    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer") -> int:
        self._send(copy := bytes(data))
        return len(copy)


def text_stream(descriptor: int, send: Callable[[bytes], None]) -> io.TextIOWrapper:
    """Return a `sys.stdout` or `sys.stderr` that holds nothing back, since the next print may be another bot's."""
    return io.TextIOWrapper(_Diverted(descriptor, send), "utf-8", "backslashreplace", write_through=True)
