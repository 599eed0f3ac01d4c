"""A roster: the organiser's table that says who each entrant is."""

import csv
import io
import os
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dicecourt.entrants.entries.entry import REVISION, split_command, split_flag
from dicecourt.entrants.entries.labels import label_fault
from dicecourt.entrants.entries.resolving import splits
from dicecourt.support.documents import encoding_of, read_up_to
from dicecourt.support.errors import DicecourtError
from dicecourt.support.tables import WORKBOOK_STARTS, separator_of, sheets_in
from dicecourt.support.words import fold, listing, quoted, suggestion

MAX_BYTES = 16 << 20
_KNOWN_COLUMN = re.compile(r"(?i)label|entry|role|name|id")
_ROLES = "entrant", "reference"


class Team(NamedTuple):
    """All the rows that have one label."""

    label: str
    entry: str  # as it is written. Empty if nothing was handed in
    is_reference: bool
    line: int


@dataclass
class Roster:
    path: Path
    headers: list[str]
    rows: list[list[str]] = field(default_factory=list)  # each at least as long as the headers
    lines: list[int] = field(default_factory=list)  # of the rows that were read
    separator: str = ","
    encoding: str = "utf_8"  # it is written back in this, so that a wrong guess at it changes no name
    title: str = ""  # the lines above the names of the columns

    def column(self, name: str) -> int | None:
        return next((at for at, header in enumerate(self.headers) if fold(header) == name), None)

    def cell(self, row: Sequence[str], name: str) -> str:
        at = self.column(name)
        return "" if at is None else row[at].strip()

    def set_cell(self, row: list[str], name: str, value: str) -> None:
        """Set a cell, and add its column if need be."""
        if (at := self.column(name)) is None:
            at = len(self.headers)
            self.headers.append(name)
            for each in self.rows:
                each.append("")
        row[at] = value

    def encoded(self) -> bytes:
        text = io.StringIO()
        text.write(self.title.replace("\n", "\r\n"))
        csv.writer(text, delimiter=self.separator).writerows([self.headers, *self.rows])
        try:
            return text.getvalue().encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            letters = quoted(error.object[error.start : error.end])
            raise DicecourtError(
                f"{self.path}: its encoding, {self.encoding}, has no {letters}; save it as CSV UTF-8, and try again"
            ) from None

    def teams(self) -> list[Team]:
        teams: dict[str, Team] = {}
        for row, line in zip(self.rows, self.lines, strict=True):
            label, entry, role = (self.cell(row, name) for name in ("label", "entry", "role"))
            if not (label or entry):
                continue
            if fault := label_fault(label):
                found = f", not {quoted(label)}" if label else ""
                raise DicecourtError(f"{self.path}:{line}: {fault}{found}")
            if fold(role) not in ("", *_ROLES):
                raise DicecourtError(f"{self.path}:{line}: a role is {listing(_ROLES)}, not {quoted(role)}")
            team = Team(label, entry, fold(role) == "reference", line)
            first = teams.setdefault(fold(label), team)
            if (_plain(first.entry), first.is_reference) != (_plain(entry), team.is_reference):
                both = " and ".join(quoted(each.entry, 200) if each.entry else "nothing" for each in (first, team))
                differ = f"different entries, {both}" if _plain(first.entry) != _plain(entry) else "different roles"
                raise DicecourtError(
                    f"{self.path}: lines {first.line} and {line} have the label {label} with {differ}; "
                    "give them a label each, or make a team's rows agree"
                )
        return list(teams.values())

    def source_of(self, team: Team, folder: str | Path, offered: Collection[str]) -> str:
        """Return the team's entry, with its paths made to start from `folder`. `offered` are the bots with names."""
        home = self.path.parent
        way = os.path.relpath(home, folder) if not home.is_absolute() else str(home)

        def moved(path: str) -> str:
            return path if path.startswith("~") else os.path.join(way, path)

        entry = team.entry
        if entry.startswith("exec:"):
            try:
                words = map(split_flag, split_command(entry.removeprefix("exec:")))
            except DicecourtError:
                return entry  # it is reported when it is loaded
            return "exec:" + shlex.join(flag + (moved(x) if os.path.isfile(home / x) else x) for flag, x in words)
        if revision := REVISION.fullmatch(entry):
            return f"git:{revision[1]}:{moved(revision[2])}"
        name, colon, parameters = entry.partition(":")
        if name in offered:
            return entry
        if not any(os.path.exists(home / path) for path, _, _ in splits(entry)):
            if fold(name) in offered:  # a spreadsheet gives a word a capital
                return fold(name) + colon + parameters
            entry = entry.replace("\\", "/")  # as it was typed on Windows
        return moved(entry)


def _plain(entry: str) -> str:
    return entry and os.path.normpath(entry)


def read_roster(path: str | Path | Roster) -> Roster:
    """Read a roster. One that is read already is handed back, since a pipe can be read only once."""
    if isinstance(path, Roster):
        return path
    text, encoding = _text_of(path)
    separator = separator_of(text, _KNOWN_COLUMN)
    lines = list(io.StringIO(text))
    start = _heading_in(lines, separator, path)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    roster = Roster(Path(path), [], separator=separator, encoding=encoding, title="".join(lines[:start]))
    line = start + 1
    try:
        for row in reader:
            if not roster.headers:
                roster.headers = row
            elif any(map(str.strip, row)):
                roster.rows.append(row)
                roster.lines.append(line)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise DicecourtError(f"{path}:{line}: not CSV: {error}; a quotation mark may be out of place") from None
    for row, line in zip(roster.rows, roster.lines, strict=True):
        if any(map(str.strip, row[len(roster.headers) :])):  # its label and entry may then be in the wrong columns
            raise DicecourtError(
                f"{path}:{line}: it has more cells than there are columns; quote any that holds a comma"
            )
        row[:] = (row + [""] * len(roster.headers))[: len(roster.headers)]
    for name in ("label", "entry", "role"):
        if list(map(fold, roster.headers)).count(name) > 1:
            raise DicecourtError(f"{path}: it has two columns called {name}")
    return roster


def _text_of(path: str | Path) -> tuple[str, str]:
    """Return the roster as text, with the encoding in which to write it."""
    data = read_up_to(path, MAX_BYTES)
    if not data.startswith(WORKBOOK_STARTS):
        encoding = encoding_of(data)
        text = data.decode(encoding, "replace" if encoding.startswith(("utf_16", "utf_32")) else "surrogateescape")
        return re.sub(r"\r+\n?", "\n", text), encoding
    try:
        sheets = sheets_in(data)
    except DicecourtError as error:
        raise DicecourtError(f"{path}: {error}") from None
    rosters = [name for name, text in sheets.items() if any(map(_is_heading, _first_rows(text.split("\n"), ",")))]
    if len(rosters) > 1:
        names = listing(map(quoted, rosters), "and")
        raise DicecourtError(f"{path}: the sheets {names} are each a roster; keep only one")
    text = sheets[rosters[0]] if rosters else next(iter(sheets.values()), "")
    return text, "utf_8_sig"  # Excel misreads UTF-8 that has no mark


def _first_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    return [[fold(cell).strip('" ') for cell in line.split(separator)] for line in lines[:20]]


def _is_heading(names: Sequence[str]) -> bool:
    return "label" in names and "entry" in names


def _heading_in(lines: Sequence[str], separator: str, path: str | Path) -> int:
    """Return the line that names the columns, since a title may come first."""
    rows = _first_rows(lines, separator)
    for at, names in enumerate(rows):
        if _is_heading(names):
            return at
    seen = max(rows, key=len, default=[])
    lacking = next(name for name in ("label", "entry") if name not in seen)
    close = suggestion(lacking, seen).replace("did you mean", "is it meant by")
    raise DicecourtError(f"{path}: a roster's first row names its columns, and it has no column {lacking}{close}")
