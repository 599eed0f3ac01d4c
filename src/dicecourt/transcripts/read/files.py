"""From paths to text: folders, gzip, encodings and line ends."""

import codecs
import contextlib
import gzip
import io
import itertools
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from dicecourt.support.errors import DicecourtError

OnRead = Callable[[int], object] | None  # told of each so many bytes, for a progress bar
STDIN = "-"
CHUNK_BYTES = 1 << 18
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS_1252 = [bytes([byte]).decode("cp1252", "replace") for byte in range(256)]


class UnreadableFile(DicecourtError):
    """A file that cannot be opened, or that breaks off."""


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return "".join([_WINDOWS_1252[byte] for byte in error.object[error.start : error.end]]), error.end


codecs.register_error("dicecourt-windows-1252", _as_windows_1252)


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
        data, self.head = (self.head[:size], self.head[size:]) if self.head else (self.stream.read(size), b"")
        if self.on_read:
            self.on_read(len(data))
        return data


def read_text(path: str, on_read: OnRead = None) -> Iterator[str]:
    """The file in pieces, with `\\n` for every kind of line end."""
    pieces = _read_bytes(path, on_read)
    head = b""
    while len(head) < 64 and (piece := next(pieces, b"")):
        head += piece
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None) or _unmarked_encoding(head[:64])
    errors = "dicecourt-windows-1252" if encoding == "utf-8-sig" else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)
    for piece in itertools.chain([head], pieces, [b""]):
        text = decoder.decode(piece, final=not piece)
        if not text.isascii():
            text = text.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n").replace("\ufeff", "")
        yield text


def _unmarked_encoding(head: bytes) -> str:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) // 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8-sig"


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


def form_of(path: str | Path) -> str:
    return "jsonl" if str(path).lower().removesuffix(".gz").endswith(".jsonl") else "text"
