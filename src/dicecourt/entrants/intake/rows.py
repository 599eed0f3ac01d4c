"""The roster's rows, with the student whose each is. The organiser may have edited any cell."""

from collections import defaultdict
from collections.abc import Callable

from dicecourt.entrants.entries.roster import Roster
from dicecourt.entrants.intake.labels import folder_in
from dicecourt.entrants.intake.record import Record, Student
from dicecourt.support.words import as_spreadsheet_text, fold


class Rows:
    """A row is known by its index."""

    def __init__(self, roster: Roster, record: Record) -> None:
        self.roster = roster
        self.of: dict[Student, int] = {}
        self.owners: dict[int, Student] = {}
        students = record.students
        self._claim("id", _plain_id, {each: _plain_id(key) for key, each in students.items()})
        self._claim("id", _plain_id, {each: _plain_id(each.row_id) for each in students.values()})
        # A spreadsheet may have rounded a long id, so a row is also known by its folder, its label or its name.
        self._claim("entry", folder_in, {each: each.folder for each in students.values()})
        self._claim("label", str, {each: each.folder for each in students.values()})
        self._claim("name", str, {each: as_spreadsheet_text(each.name) for each in students.values()})
        self._by_id = {_plain_id(self.cell(row, "id")): row for row in reversed(range(len(roster.rows)))}

    def _claim(self, column: str, read: Callable[[str], str], values: dict[Student, str]) -> None:
        free = defaultdict(list)
        for row in range(len(self.roster.rows)):
            if row not in self.owners:
                free[read(self.cell(row, column))].append(row)
        for student, value in values.items():
            if value and student not in self.of and free[value]:
                self.give(free[value].pop(0), student)

    def give(self, row: int, student: Student) -> None:
        self.of[student] = row
        self.owners[row] = student

    def with_id(self, key: str) -> int | None:
        return self._by_id.get(_plain_id(key))

    def cell(self, row: int | None, column: str) -> str:
        return "" if row is None else self.roster.cell(self.roster.rows[row], column)

    def set(self, row: int, column: str, text: str) -> None:
        self.roster.set_cell(self.roster.rows[row], column, as_spreadsheet_text(text))

    def update(self, student: Student, column: str, old: str, new: str) -> None:
        """Follow the platform's change to a cell, unless the organiser has written something else there."""
        row = self.of.get(student)
        if row is not None and old != new and self.cell(row, column) == as_spreadsheet_text(old).strip():
            self.set(row, column, new)

    def add(self, key: str, student: Student, label: str) -> int:
        self.roster.rows.append([""] * len(self.roster.headers))
        row = len(self.roster.rows) - 1
        for column, text in (("label", label), ("name", student.name), ("id", key)):
            self.set(row, column, text)
        self.give(row, student)
        return row

    def label_of(self, student: Student) -> str:
        return self.cell(self.of.get(student), "label") or student.folder

    def by_label(self) -> dict[str, list[int]]:
        teams = defaultdict(list)
        for row in range(len(self.roster.rows)):
            teams[fold(self.cell(row, "label"))].append(row)
        return teams

    def describe(self, student: Student) -> str:
        """Name a student's row for a message."""
        details = [student.name, f"id {key}" if (key := self.cell(self.of.get(student), "id")) else ""]
        return f"{self.label_of(student)} ({', '.join(filter(None, details))})"


def _plain_id(text: str) -> str:
    """Return an id without what a spreadsheet adds to its start, or drops from it."""
    return text.strip().removeprefix("'").lstrip("0") or text
