"""From a spreadsheet's rows to a transcript's lines, one for one."""

import csv
import itertools
import re
from collections.abc import Iterator

from dicecourt.core.game import Game
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import fold
from dicecourt.transcripts.limits import MAX_VALUE_CHARACTERS
from dicecourt.transcripts.read.files import UnreadableFile
from dicecourt.transcripts.read.heading import read_names, without_full_stop
from dicecourt.transcripts.read.typed import KNOWN_HEADERS, forfeit_reason, header_key, starts_with_verb
from dicecourt.transcripts.rulebook import Rulebook

_HEADER_ROW = re.compile(r'(?im)^[,;|\t "]*(?:game|players) *+:? *+"? *+([,;|\t])')
_COLUMN_TITLE = re.compile(
    r"(?:player|name|who|header|key|field|column|turn|event|action|value|move)s?(?: ?[/_]? ?\w+){0,3}"
)


def rows_as_lines(pieces: Iterator[str], rulebook: Rulebook) -> Iterator[str]:
    head = next(pieces, "")
    lines = (line + "\n" for piece in itertools.chain([head], pieces) for line in piece.split("\n")[:-1])
    reader = csv.reader(lines, delimiter=_separator(head), skipinitialspace=True)
    sheet, done = _Sheet(rulebook), 0
    converted: list[str] = []
    try:
        for row in reader:
            converted.append(sheet.line(row) + "\n" * (reader.line_num - done))  # a quoted cell may span lines
            done = reader.line_num
            if len(converted) == 500 or len(converted[-1]) > 1000:
                yield "".join(converted)
                converted = []
    except (csv.Error, UnreadableFile) as error:
        yield "".join(converted)
        raise UnreadableFile(f"line {done + 1}: {error}") from None
    yield "".join(converted)


def _separator(head: str) -> str:
    if row := _HEADER_ROW.search(head):
        return row[1]
    if declared := re.match(r"sep=([,;|\t])\n", head):
        return declared[1]
    # The headers are each in one cell. A comma or a semicolon is then a separator only if rows end with it.
    return next((mark for mark in ",;|" if re.search(rf"(?im)^\"?game *:.*[{mark}]$", head)), "\t")


class _Sheet:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.game: Game | None = None
        self.players: tuple[str, ...] = ()
        self.in_events = False

    def line(self, row: list[str]) -> str:
        cells = [cell for cell in (" ".join(cell.split()) for cell in row) if cell]
        cells = list(itertools.takewhile(lambda cell: not cell.startswith("#"), cells))
        if len(cells) > 2 and re.fullmatch(r"[0-9]+[.)]?", cells[0]) and fold(cells[0]) not in self.players:
            del cells[0]  # a column of turn numbers
        if not cells:
            return ""
        first, rest = cells[0].removesuffix(":").strip(), cells[1:]
        key, colon, value = first.partition(":")
        if colon and header_key(key.strip()) in KNOWN_HEADERS:
            first, rest = key.strip(), [value.strip(), *rest]
        is_event = bool(rest) and not self.in_events and self._is_event(fold(rest[0]))
        if (
            rest
            and all(len(cell) < 40 and _COLUMN_TITLE.fullmatch(fold(cell)) for cell in cells)
            and self._is_column_titles(first, rest)
        ):
            return ""
        if header_key(first) in KNOWN_HEADERS and not (fold(first) in self.players and self._starts_with_verb(rest)):
            return self._header(header_key(first), ", ".join(rest))
        if not rest:
            return first
        if self.in_events or is_event or re.sub(r"^[0-9]+[.)] ?", "", fold(first)).split(" ")[0] in self.players:
            self.in_events = True
            return f"{first}{';' if ' ' in first.lstrip('0123456789.) ') else ''} {'; '.join(rest)}"
        return f"{first}: {', '.join(rest)}"

    def _starts_with_verb(self, cells: list[str]) -> bool:
        return bool(cells) and self.game is not None and starts_with_verb(fold(cells[0]), self.game)

    def _is_event(self, text: str) -> bool:
        """Even a stranger's, but not a header's value such as `drawn by lot`."""
        if self.game is None or not starts_with_verb(text, self.game):
            return False
        try:
            self.game.read(text.partition(";")[0].removesuffix("."), self.players)
        except RuleError as error:
            return error.rule != "G1" or forfeit_reason(text, self.game) is not None
        return True

    def _is_column_titles(self, first: str, rest: list[str]) -> bool:
        """And not a row such as `player1, move F7` or `players, player1, player2`."""
        return fold(first) not in self.players and (fold(first) != "players" or not fold(rest[0]).startswith("player"))

    def _header(self, key: str, value: str) -> str:
        if key == "game":
            self.players, self.in_events = (), False
            try:
                self.game = self.rulebook.default_game(
                    self.rulebook.game_class(without_full_stop(value.partition("#")[0].strip()))
                )
            except DicecourtError:  # the referee will say so
                self.game = None
        elif key == "players":
            try:
                self.players = read_names(value[:MAX_VALUE_CHARACTERS])[1]
            except DicecourtError:  # the referee will say so
                self.players = ()
        return f"{key}: {value}"
