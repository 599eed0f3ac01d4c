"""From paths to text: folders, gzip and line ends."""

import contextlib
import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from dicecourt.support.documents import decode
from dicecourt.support.errors import DicecourtError

OnRead = Callable[[int], object] | None  # told of each so many bytes, for a progress bar
STDIN = "-"
CHUNK_BYTES = 1 << 18


class UnreadableFile(DicecourtError):
    """A file that cannot be opened, or that breaks off."""


class NoGame(UnreadableFile):
    """A file that is no transcript."""


def files_in(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[str]:
    """Every file below a folder, in order of name. Hidden folders such as `.git` are left alone."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        real = os.path.realpath(parent)
        folders[:] = [] if real in seen else sorted(name for name in folders if not name.startswith("."))
        if real not in seen:
            paths = [os.path.join(parent, name) for name in sorted(files)]
            yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))
        seen.add(real)


class _Counted(io.RawIOBase):
    """A stream whose first bytes can be looked at, and which reports how much of it has been read."""

    def __init__(self, stream: IO[bytes], on_read: OnRead) -> None:
        self.stream, self.on_read = stream, on_read
        self.head = stream.read(2)

    def read(self, size: int = -1) -> bytes:
        data, self.head = self.head[:size], self.head[size:]
        data += self.stream.read(size - len(data))
        if self.on_read:
            self.on_read(len(data))
        return data


def read_text(path: str, on_read: OnRead = None) -> Iterator[str]:
    """The file in pieces, with `\\n` for `\\r` and `\\r\\n`."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in decode(_read_bytes(path, on_read)):
        yield line_ends.decode(piece).replace("\ufeff", "")
    yield line_ends.decode("", final=True)


def _read_bytes(path: str, on_read: OnRead) -> Iterator[bytes]:
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as file:
            stream = _Counted(file, on_read)
            read = gzip.GzipFile(fileobj=stream).read1 if stream.head == b"\x1f\x8b" else stream.read
            while piece := read(CHUNK_BYTES):
                yield piece
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UnreadableFile("the gzip data breaks off or is damaged") from None
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error)) from None
