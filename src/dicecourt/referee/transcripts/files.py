"""Finds the games in the files and folders that a user names, whatever their form, encoding or compression."""

import contextlib
import gzip
import io
import itertools
import os
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from dicecourt.referee.transcripts.model import MAX_LINE_BYTES, with_unicode_line_ends_as
from dicecourt.referee.transcripts.passages import (
    AsBlock,
    Block,
    NoGame,
    Passage,
    UnreadableFile,
    json_passages,
    text_passages,
    whole_lines,
)
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.spreadsheet import looks_like_sheet, rows_as_lines
from dicecourt.referee.transcripts.writing import form_of
from dicecourt.support.documents import decode, read_up_to
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.tables import sheets_in

OnRead = Callable[[int], object] | None  # is told how many more bytes were read, for a progress bar
STDIN = "-"
CHUNK_BYTES = 1 << 18
_SPREADSHEET = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
_WORKBOOK = re.compile(r"\.(xls[xmb]?|ods)$", re.IGNORECASE)
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.\w+|7z|rar)$", re.IGNORECASE)
_IS_ARCHIVE = "it is an archive; unpack it, and give the folder"
MAX_WORKBOOK_BYTES = 64 << 20
# This asks for one of a transcript's keys, so that other JSON files in a folder are skipped.
_JSON_START = re.compile(r'\s*\{ ?".*"(?:players|turns)" ?:|\s*\{ ?"(?:players|turns)"', re.DOTALL)


def passages_in(paths: Sequence[str], rulebook: Rulebook, on_read: OnRead = None) -> Iterator[Passage]:
    """Yield every game, and raise `UnreadableFile` at the first input that cannot be read."""
    for found in passages_and_errors_in(paths, rulebook, on_read):
        if isinstance(found, UnreadableFile):
            raise found
        assert isinstance(found, Passage)
        yield found


def passages_and_errors_in(
    paths: Sequence[str], rulebook: Rulebook, on_read: OnRead = None, as_block: AsBlock = None
) -> Iterator[Passage | Block | UnreadableFile]:
    """Yield every game, with an error in the place of each input that cannot be read."""
    for path in paths:
        is_folder = path != STDIN and os.path.isdir(path)
        unlisted: list[OSError] = []
        found = False
        files = _files_in(Path(path), unlisted.append) if is_folder else [path]
        for file in files:
            has_game = False
            try:
                for passage in _file_passages(file, rulebook, on_read, as_block):
                    found = has_game = True
                    yield passage
            except UnreadableFile as error:
                if is_folder and not has_game and isinstance(error, NoGame):
                    warnings.warn(f"{file} is skipped: {error}", DicecourtWarning, stacklevel=2)
                else:
                    yield UnreadableFile(f"{file}: {error}")
        yield from (UnreadableFile(f"{error.filename}: {error.strerror}") for error in unlisted)
        if is_folder and not found:
            yield UnreadableFile(f"{path}: no file in this folder holds a game")


def _file_passages(
    path: str, rulebook: Rulebook, on_read: OnRead = None, as_block: AsBlock = None
) -> Iterator[Passage | Block]:
    """Yield the games that can be read, and then raise `UnreadableFile` if the file has more that cannot."""
    if _WORKBOOK.search(path):
        passages: Iterator[Passage | Block] = _workbook_passages(path, rulebook, on_read)
    else:
        passages = _passages_of_text(path, rulebook, on_read, as_block)
    first = next(passages, None)
    if first is None:
        raise NoGame("it holds no game: there is no 'game:' or 'players:' line")
    yield first
    yield from passages


def _workbook_passages(path: str, rulebook: Rulebook, on_read: OnRead) -> Iterator[Passage]:
    """Read each sheet as its CSV would be. If several have text, a place is named as `club.xlsx[Monday]:7`."""
    if os.path.basename(path).startswith("~$"):
        raise NoGame("it is a lock, which shows that a workbook is open")
    try:
        data = read_up_to(path, MAX_WORKBOOK_BYTES)
        sheets = {name: text for name, text in sheets_in(data).items() if text}
    except DicecourtError as error:
        raise UnreadableFile(str(error).removeprefix(f"{path}: ")) from None
    if on_read:
        on_read(len(data))
    games = 0
    for name, text in sheets.items():
        place = f"{path}[{name}]" if len(sheets) > 1 else path
        before = games
        lines = rows_as_lines(whole_lines([with_unicode_line_ends_as("\n", text)], MAX_LINE_BYTES), rulebook, ",")
        for passage in text_passages(place, lines):
            assert isinstance(passage, Passage)
            games += 1
            yield passage._replace(number=games)
        if games == before and len(sheets) > 1:
            warnings.warn(f"{place} is skipped: it holds no game", DicecourtWarning, stacklevel=2)


def _passages_of_text(path: str, rulebook: Rulebook, on_read: OnRead, as_block: AsBlock) -> Iterator[Passage | Block]:
    if _ARCHIVE.search(path) and os.path.exists(path):
        raise UnreadableFile(_IS_ARCHIVE)
    pieces = _read_text(path, on_read)
    head = next(pieces)
    text: Iterable[str] = itertools.chain([head], pieces)
    if _JSON_START.match(head) or form_of(path) == "jsonl":
        return json_passages(path, text, as_block)
    text = (with_unicode_line_ends_as("\n", piece) for piece in text)
    if _SPREADSHEET.search(path) or looks_like_sheet(head):
        text = rows_as_lines(whole_lines(text, MAX_LINE_BYTES), rulebook)
    return text_passages(path, text, as_block)


def _files_in(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[str]:
    """Yield every file below a folder, in order of name. Hidden folders such as `.git` are skipped."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:  # a link has led back to it
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = [os.path.join(parent, name) for name in sorted(files)]
        yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))


class _CountingStream(io.RawIOBase):
    """A stream whose first bytes can be looked at, and which reports how much of it has been read."""

    def __init__(self, stream: IO[bytes], on_read: OnRead) -> None:
        self.stream = stream
        self.on_read = on_read
        self.head = stream.read(2)

    def read(self, size: int = -1) -> bytes:
        data = self.head[:size]
        self.head = self.head[size:]
        data += self.stream.read(size - len(data))
        if self.on_read:
            self.on_read(len(data))
        return data


def _read_text(path: str, on_read: OnRead = None) -> Iterator[str]:
    """Yield the file's text in pieces, with every kind of line end as a newline."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in decode(_read_bytes(path, on_read)):
        yield line_ends.decode(piece).replace("\ufeff", "")
    yield line_ends.decode("", final=True)


def _read_bytes(path: str, on_read: OnRead) -> Iterator[bytes]:
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as file:
            stream = _CountingStream(file, on_read)
            read = gzip.GzipFile(fileobj=stream).read1 if stream.head == b"\x1f\x8b" else stream.read
            piece = read(CHUNK_BYTES)
            if piece[257:263] in (b"ustar\0", b"ustar "):
                raise UnreadableFile(_IS_ARCHIVE)
            if piece.startswith(b"PK\3\4"):
                raise NoGame("it is an archive or a document; a workbook's name must end in .xlsx or .ods")
            while piece:
                yield piece
                piece = read(CHUNK_BYTES)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UnreadableFile("the gzip data breaks off or is damaged") from None
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error)) from None
