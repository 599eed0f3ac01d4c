"""Splits a file's text into passages. A passage is the stretch of a file that one game takes."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from dicecourt.referee.transcripts.lookalikes import LINE_OF_A_GAME
from dicecourt.referee.transcripts.model import MAX_EVENTS, MAX_GAME_CHARACTERS, MAX_LINE_BYTES, MAX_SKIPPED_CHARACTERS
from dicecourt.support.errors import DicecourtError

# This avoids IGNORECASE, with which the search could not skip quickly from one newline to the next.
_GAME_LINE = re.compile(r"\n[^\S\n]*+[Gg][Aa][Mm][Ee][^\S\n]*:")
PLAYERS_LINE = re.compile(r"^[^\S\n]*players[^\S\n]*:", re.IGNORECASE | re.MULTILINE)
_TITLE_LINE = re.compile(r"^[^\S\n]*+[^\s#]", re.MULTILINE)


class UnreadableFile(DicecourtError):
    """A file that cannot be opened, or that breaks off."""


class NoGame(UnreadableFile):
    """A file that is not a transcript at all."""


class Passage(NamedTuple):
    file: str
    number: int  # the game's place in its file, from 1
    line: int  # the line on which `text` starts
    text: str
    is_json: bool = False
    followed: bool = False  # another game follows, whose title may be this one's last line
    too_long: bool = False  # the game is over the limit, and `text` is only its start
    cut: bool = False  # the file broke off here


class Block(NamedTuple):
    """Many whole games in UTF-8, which are told apart only as the scanner reads them."""

    file: str
    number: int  # of the first game
    line: int
    data: bytes
    is_json: bool
    lines: int
    games: int


# It is given a file, a game's number and line, the text from there in parts, and whether that is JSON.
AsBlock = Callable[[str, int, int, list[str], bool], Block | None] | None
MAX_BLOCK_CHARACTERS = 2_000_000  # too few for a game to pass any limit


def whole_lines(pieces: Iterable[str], limit: int) -> Iterator[str]:
    """Yield the same text in pieces that end at a newline. A line over the limit is cut soon after the limit."""
    tail: list[str] = []
    length = 0
    for piece in pieces:
        end = piece.rfind("\n") + 1
        if end:
            yield "".join(tail) + piece[:end]
            tail = []
            length = 0
        if length <= limit:
            tail.append(piece[end:])
        length += len(piece) - end
        if length > max(limit, MAX_SKIPPED_CHARACTERS):
            raise UnreadableFile(f"a line is far over the limit of {limit:,} bytes; the rest is not read")
    if length:
        yield "".join(tail) + "\n"


class _PassageBuffer:
    """Collects the passage being read, up to the limit for a game."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.parts: list[str] = []
        self.lines = self.characters = self.skipped = 0

    def add(self, text: str) -> None:
        if self.characters > MAX_GAME_CHARACTERS or self.lines > 3 * MAX_EVENTS:
            self.skipped += len(text)
        else:
            self.parts.append(text)
        self.lines += text.count("\n")
        self.characters += len(text)
        if self.skipped > MAX_SKIPPED_CHARACTERS:
            raise UnreadableFile(
                f"the text from line {self.line} is far over the limit for a game; the rest is not read"
            )


def _check_title_size(text: str, is_followed: bool, is_too_long: bool) -> None:
    """Refuse too large a text before the first `game:` line. If no game follows it, the file is not a transcript."""
    if long_line := re.search(rf"(?m)^.{{{MAX_LINE_BYTES + 1}}}", text):
        line = text.count("\n", 0, long_line.start()) + 1
        message = f"line {line} is over the limit of 64 KiB"
        raise UnreadableFile(message) if is_followed else NoGame(message)
    if is_followed and is_too_long:
        raise UnreadableFile("the text above the first game is over the limit for a game")


def text_passages(file: str, pieces: Iterable[str], as_block: AsBlock = None) -> Iterator[Passage | Block]:
    """Yield a passage for each game. With `as_block`, all but the first and last may come in blocks."""
    current = _PassageBuffer(1)
    number = 0
    is_title = True
    title = ""  # kept with the first game, because only that game's verbs show whether it hides an event

    def finish(followed: bool = False, cut: bool = False) -> Iterator[Passage]:
        """Yield the text collected so far as a passage, unless it is only a title."""
        nonlocal number, title
        text = "".join(current.parts)
        current.parts = []
        if is_title and not PLAYERS_LINE.search(text):
            _check_title_size(text, followed, current.skipped > 0)
            if followed:
                title = text if _TITLE_LINE.search(text) else ""
                return
            if not LINE_OF_A_GAME.search(text):
                return
        number += 1
        line = 1 if title else current.line
        yield Passage(file, number, line, title + text, followed=followed, too_long=current.skipped > 0, cut=cut)
        title = ""

    lines = whole_lines(pieces, MAX_LINE_BYTES)
    while True:  # until the lines run out; they are fetched inside the `try` because the file may break off
        try:
            piece = next(lines, None)
            if piece is None:
                break
            # The first game goes by itself, since a title above it has to be checked with it.
            if as_block and number and (last := piece.rfind("\ngame: ") + 1):
                is_small = current.characters + last < MAX_BLOCK_CHARACTERS
                if is_small and (
                    block := as_block(file, number + 1, current.line, [*current.parts, piece[:last]], False)
                ):
                    yield block
                    number += block.games
                    current = _PassageBuffer(block.line + block.lines)
                    piece = piece[last:]
                    first_line = piece.index("\n") + 1
                    current.add(piece[:first_line])
                    piece = piece[first_line:]
            starts = [match.start() for match in _GAME_LINE.finditer("\n" + piece)]
            current.add(piece[: starts[0]] if starts else piece)
        except UnreadableFile:
            yield from finish(cut=True)
            raise
        for start, end in itertools.pairwise([*starts, len(piece)]):
            yield from finish(followed=True)
            current = _PassageBuffer(current.line + current.lines)
            is_title = False
            current.add(piece[start:end])
    yield from finish()


def json_passages(file: str, pieces: Iterable[str], as_block: AsBlock = None) -> Iterator[Passage | Block]:
    number = first_line = 1
    for piece in whole_lines(pieces, MAX_GAME_CHARACTERS):
        if (
            as_block
            and len(piece) < MAX_BLOCK_CHARACTERS
            and (block := as_block(file, number, first_line, [piece], True))
        ):
            yield block
            number += block.games
            first_line += block.lines
            continue
        counted = 0
        for match in re.finditer(r"\S.*", piece):
            first_line += piece.count("\n", counted, match.start())
            counted = match.start()
            yield Passage(file, number, first_line, match[0], is_json=True)
            number += 1
        first_line += piece.count("\n", counted)
