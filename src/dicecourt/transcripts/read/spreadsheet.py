"""From a spreadsheet's rows to a transcript's lines, one for one."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator

from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold
from dicecourt.transcripts.read.files import UnreadableFile
from dicecourt.transcripts.read.heading import MOST_VALUE_CHARACTERS, read_names
from dicecourt.transcripts.read.typed import KNOWN_HEADERS, header_key

_HEADER_ROW = re.compile(r'(?im)^[,;|\t "]*(?:game|players) *+:? *+"? *+([,;|\t])')
_COLUMN_TITLE = re.compile(
    r"(?:player|name|who|header|key|field|column|turn|event|action|value|move)s?(?: ?[/_]? ?\w+){0,3}"
)
_EVENT = re.compile(r"(?:roll|towns?|ports?|pass|forfeit|move|block|enter)\w*(?: |$)")


def rows_as_lines(pieces: Iterator[str]) -> Iterator[str]:
    head = next(pieces, "")
    lines = (line + "\n" for piece in itertools.chain([head], pieces) for line in piece.split("\n")[:-1])
    reader = csv.reader(lines, delimiter=_separator(head), skipinitialspace=True)
    sheet, done = _Sheet(), 0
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
    def __init__(self) -> None:
        self.players: Iterable[str] = ()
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
        is_event = bool(rest) and bool(_EVENT.match(fold(rest[0])))
        if (
            rest
            and all(len(cell) < 40 and _COLUMN_TITLE.fullmatch(fold(cell)) for cell in cells)
            and self._is_column_titles(first, rest)
        ):
            return ""
        if header_key(first) in KNOWN_HEADERS and not (fold(first) in self.players and is_event):
            return self._header(header_key(first), ", ".join(rest))
        if not rest:
            return first
        if self.in_events or is_event or re.sub(r"^[0-9]+[.)] ?", "", fold(first)).split(" ")[0] in self.players:
            self.in_events = True
            return f"{first}{';' if ' ' in first.lstrip('0123456789.) ') else ''} {'; '.join(rest)}"
        return f"{first}: {', '.join(rest)}"

    def _is_column_titles(self, first: str, rest: list[str]) -> bool:
        """And not a row such as `player1, move F7` or `players, player1, player2`."""
        return fold(first) not in self.players and (fold(first) != "players" or not fold(rest[0]).startswith("player"))

    def _header(self, key: str, value: str) -> str:
        if key == "game":
            self.players, self.in_events = (), False
        elif key == "players":
            try:
                self.players = read_names(value[:MOST_VALUE_CHARACTERS])[1]
            except DicecourtError:  # the referee will say so
                self.players = ()
        return f"{key}: {value}"
