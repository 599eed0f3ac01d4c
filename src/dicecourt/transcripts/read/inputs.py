"""The games in the files and folders that a user names."""

import itertools
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dicecourt.support.errors import DicecourtWarning
from dicecourt.transcripts.limits import MAX_LINE_BYTES
from dicecourt.transcripts.model import with_unicode_line_ends_as
from dicecourt.transcripts.read.files import STDIN, NoGame, OnRead, UnreadableFile, files_in, read_text
from dicecourt.transcripts.read.passages import Passage, json_passages, text_passages, whole_lines
from dicecourt.transcripts.read.spreadsheet import looks_like_sheet, rows_as_lines
from dicecourt.transcripts.rulebook import Rulebook

_SPREADSHEET = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
# Not just any JSON file.
_JSON_START = re.compile(r'\s*\{ ?".*"(?:players|turns)" ?:|\s*\{ ?"(?:players|turns)"', re.DOTALL)


def passages_in(
    paths: Sequence[str], rulebook: Rulebook, on_read: OnRead = None, in_blocks: bool = False
) -> Iterator[Passage | str]:
    """Every game, and a message in the place of what cannot be read."""
    for path in paths:
        is_folder = path != STDIN and os.path.isdir(path)
        unlisted: list[OSError] = []
        found = False
        for file in files_in(Path(path), unlisted.append) if is_folder else [path]:
            games = 0
            try:
                for passage in read_passages(file, rulebook, on_read, in_blocks):
                    found, games = True, games + 1
                    yield passage
            except UnreadableFile as error:
                if is_folder and not games and isinstance(error, NoGame):
                    warnings.warn(f"{file} is skipped: {error}", DicecourtWarning, stacklevel=2)
                else:
                    yield f"{file}: {error}"
        yield from (f"{error.filename}: {error.strerror}" for error in unlisted)
        if is_folder and not found:
            yield f"{path}: no file in this folder holds a game"


def read_passages(path: str, rulebook: Rulebook, on_read: OnRead = None, in_blocks: bool = False) -> Iterator[Passage]:
    """Raises `UnreadableFile` after the games that could be read."""
    pieces = read_text(path, on_read)
    head = next(pieces)
    text: Iterable[str] = itertools.chain([head], pieces)
    if _JSON_START.match(head) or path.lower().removesuffix(".gz").endswith(".jsonl"):
        passages = json_passages(path, text)
    else:
        text = (with_unicode_line_ends_as("\n", piece) for piece in text)
        if _SPREADSHEET.search(path) or looks_like_sheet(head):
            text = rows_as_lines(whole_lines(text, MAX_LINE_BYTES), rulebook)
        passages = text_passages(path, text, in_blocks)
    first = next(passages, None)
    if first is None:
        raise NoGame("it holds no game: there is no 'game:' or 'players:' line")
    yield first
    yield from passages
