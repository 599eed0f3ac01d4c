"""Turns a spreadsheet's rows into a transcript's lines, one for one, so that line numbers stay right."""

import csv
import itertools
import re
from collections.abc import Iterator

from dicecourt.core.game import Game
from dicecourt.referee.transcripts.heading import read_names, without_full_stop
from dicecourt.referee.transcripts.lookalikes import LINE_OF_A_GAME, header_in, holds_event
from dicecourt.referee.transcripts.model import MAX_VALUE_CHARACTERS
from dicecourt.referee.transcripts.passages import UnreadableFile
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.typed_lines import KNOWN_HEADERS, forfeit_reason, header_key, starts_with_verb
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.tables import separator_of
from dicecourt.support.words import fold

_KNOWN_CELL = re.compile(r"(?i)(?:game|players) ?:?|game ?:[\w .-]+|roll .*|sep=")
_COLUMN_TITLE = re.compile(
    r"(?:remark|comment|note|player|name|who|header|key|field|column|turn|event|action|value|move"
    r"|roll|dice|throw|shift|bump|draw|card|block|lift|round|no)s?\.?"
    r"(?: ?[/_]? ?\w+){0,3}"
)
_REMARKS = re.compile(r"(?:remark|comment|note)s?:?")
_TURN_CELL = re.compile(r"(?:turn ?)?#?[0-9]+(?:[.,]0+|[.):])?")
_TABBED_EVENTS = re.compile(r"(?im)^\t*\w+\troll [0-9 ]+\t+[a-z]")


def looks_like_sheet(head: str) -> bool:
    """Say whether a file that is not named `.csv` or `.tsv` starts like a spreadsheet."""
    head = head[:8192]
    if re.search(r"(?im)^[^\S\n]*game[^\S\n]*:", head):
        return bool(_TABBED_EVENTS.search(head)) and ";" not in head
    return all(re.search(rf'(?im)^[,;\t"]*{key}(?:"?[,;\t]|:)', head) for key in ("game", "players"))


def rows_as_lines(pieces: Iterator[str], rulebook: Rulebook, separator: str = "") -> Iterator[str]:
    head = next(pieces, "")
    spanned: list[str] = []  # the lines of the current row, since a quoted cell may take several

    def lines() -> Iterator[str]:
        for piece in itertools.chain([head], pieces):
            for line in piece.split("\n")[:-1]:
                spanned.append(line)
                yield line + "\n"

    separator = separator or separator_of(head, _KNOWN_CELL)
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    sheet = _Sheet(rulebook)
    done = 0
    converted: list[str] = []
    caption = None  # where in `converted` the last row is, if it would be a title above the columns' titles
    try:
        for row in reader:
            rows = [row, *[[]] * (len(spanned) - 1)]
            if len(spanned) > 1:
                alone = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in spanned]
                if any(map(sheet.is_row_of_game, alone[1:])):  # a quote was left open
                    rows = alone
            converted.append("".join([sheet.line(each) + "\n" for each in rows]))
            if sheet.has_read_titles and caption is not None:
                converted[caption] = "\n" * converted[caption].count("\n")
            if converted[-1].strip() or sheet.has_read_titles:
                caption = len(converted) - 1 if len(rows) == 1 and sheet.is_caption(row) else None
            done = reader.line_num
            spanned.clear()
            if len(converted) == 500 or len(converted[-1]) > 1000:
                yield "".join(converted)
                converted, caption = [], None
    except (csv.Error, UnreadableFile) as error:
        yield "".join(converted)
        raise UnreadableFile(f"line {done + 1}: {error}") from None
    yield "".join(converted)


class _Sheet:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.game: Game | None = None
        self.players: tuple[str, ...] = ()
        self.in_events = False
        self.has_read_titles = False  # the last row was that of the columns' titles
        self.remarks: int | None = None  # the column whose title is Remarks or the like

    def is_row_of_game(self, row: list[str]) -> bool:
        cells = [fold(cell) for cell in row if cell.strip()]
        text = " ".join(cells)
        if len(cells) > 1 and (header_key(cells[0]) in KNOWN_HEADERS or cells[0] in self.players):
            return True
        return bool(header_in(text, self.game) or LINE_OF_A_GAME.match(text)) or any(
            map(self._holds_event, [text, *cells])
        )

    def is_caption(self, row: list[str]) -> bool:
        cells = [cell for cell in row if cell.strip()]
        return len(cells) == 1 and not (self.in_events or ":" in cells[0] or self.is_row_of_game(row))

    def _holds_event(self, text: str) -> bool:
        return self.game is not None and holds_event(fold(text), self.game, self.players)

    def _without_remarks(self, row: list[str]) -> list[str]:
        filled = [at for at, cell in enumerate(row) if cell]
        titled = [at for at in filled if _REMARKS.fullmatch(fold(row[at]))]
        if len(filled) > 1 and titled:
            first = fold(row[filled[0]])
            is_titles = all(row[at] == "#" or _COLUMN_TITLE.fullmatch(fold(row[at])) for at in filled)
            if is_titles and first not in (*self.players, "players") and (titled[-1] != filled[0] or len(filled) > 2):
                self.remarks = titled[-1]
                self.has_read_titles = True
                return []
            if first.partition(":")[0].strip() == "game" and titled[-1] == filled[-1]:
                self.remarks = titled[-1]
        at = self.remarks
        if at is None or at not in filled or self._is_event(fold(row[at])):
            return row
        if at == filled[0]:  # the first column also holds the headers
            is_header = header_key(row[at].partition(":")[0].strip()) in KNOWN_HEADERS or fold(row[at]) == "winner"
            return row if is_header or self.is_row_of_game(row[at : at + 1]) or at > 0 else row[1:]
        # A header's values may run on into the column of remarks.
        key = header_key(row[filled[0]].removesuffix(":"))
        runs_on = (key == "players" and row[at - 1] and " " not in row[at]) or (key == "options" and "=" in row[at])
        return row if runs_on or (key in KNOWN_HEADERS and at == filled[1]) else row[:at] + row[at + 1 :]

    def _cells(self, row: list[str]) -> list[str]:
        """Return a row's cells, without empty ones, remarks, comments and the turn's number."""
        cells = [cell for cell in self._without_remarks([" ".join(cell.split()) for cell in row]) if cell]
        if len(cells) > 1 and _TURN_CELL.fullmatch(fold(cells[0])) and fold(cells[0]) not in self.players:
            is_bare = len(cells) > 2 and cells[0][0].isdigit()
            if is_bare or fold(cells[1]).partition(" ")[0].removesuffix(":") in self.players:
                del cells[0]
        comment = next((at for at, cell in enumerate(cells) if "#" in cell[:1]), len(cells))
        after = [cell for cell in cells[comment + 1 :] if comment and self._is_event(fold(cell))]
        return cells[:comment] + after

    def line(self, row: list[str]) -> str:
        self.has_read_titles = False
        cells = self._cells(row)
        if not cells:
            return ""
        first = cells[0].removesuffix(":").strip()
        rest = cells[1:]
        key, colon, value = first.partition(":")
        if colon and header_key(key.strip()) in KNOWN_HEADERS:
            first = key.strip()
            rest = [value.strip(), *rest]
        is_event = bool(rest) and not self.in_events and self._is_event(fold(rest[0]))
        if (
            rest
            and all(len(cell) < 40 and _COLUMN_TITLE.fullmatch(fold(cell)) for cell in cells)
            and self._is_column_titles(first, rest)
        ):
            self.has_read_titles = True
            return ""
        if header_key(first) in KNOWN_HEADERS and not (fold(first) in self.players and self._starts_with_verb(rest)):
            return self._header(header_key(first), ", ".join(rest))
        if not rest:
            return first
        if fold(first) == "winner" and "winner" not in self.players:
            return f"{first}: {', '.join(rest)}"
        if self.in_events or is_event or re.sub(r"^[0-9]+[.)] ?", "", fold(first)).split(" ")[0] in self.players:
            self.in_events = True
            has_event = " " in first.lstrip("0123456789.) ")  # the player's cell holds the first event too
            return first + ("; " if has_event else " ") + "; ".join(rest)
        return f"{first}: {', '.join(rest)}"

    def _starts_with_verb(self, cells: list[str]) -> bool:
        return bool(cells) and self.game is not None and starts_with_verb(fold(cells[0]), self.game)

    def _is_event(self, text: str) -> bool:
        """Say whether a cell is an event, whoever's it is. A header's value such as `drawn by lot` is not."""
        if self.game is None or not starts_with_verb(text, self.game):
            return False
        try:
            self.game.read(text.partition(";")[0].removesuffix("."), self.players)
        except RuleError as error:
            return error.rule != "G1" or forfeit_reason(text, self.game) is not None
        return True

    def _is_column_titles(self, first: str, rest: list[str]) -> bool:
        """Tell a row of titles from one such as `player1, move F7` or `players, player1, player2`."""
        if any(map(self._holds_event, rest)) or _REMARKS.fullmatch(fold(first)):
            return False
        return fold(first) not in self.players and (fold(first) != "players" or not fold(rest[0]).startswith("player"))

    def _header(self, key: str, value: str) -> str:
        if key == "game":
            self.players = ()
            self.in_events = False
            try:
                self.game = self.rulebook.default_game(
                    self.rulebook.game_class(without_full_stop(value.partition("#")[0].strip()))
                )
            except DicecourtError:  # the referee reports it
                self.game = None
        elif key == "players":
            try:
                self.players = read_names(value[:MAX_VALUE_CHARACTERS])[1]
            except DicecourtError:  # the referee reports it
                self.players = ()
        return f"{key}: {value}"
