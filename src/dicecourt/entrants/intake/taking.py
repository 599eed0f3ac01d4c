"""Takes a download in: drafts each hand-in, decides whose it is, and changes the class's folder in one step."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dicecourt.entrants.entries.copying import hashes_in
from dicecourt.entrants.entries.entry import digest_of
from dicecourt.entrants.entries.roster import Roster, read_roster
from dicecourt.entrants.intake import teams
from dicecourt.entrants.intake.changes import ROSTER_FILE, Changes
from dicecourt.entrants.intake.download import items_in
from dicecourt.entrants.intake.drafts import NO_FILE, draft_of, problem_in
from dicecourt.entrants.intake.labels import entry_for, folder_in, new_label
from dicecourt.entrants.intake.layouts import CANVAS, MOODLE, Download, LeftOut, divide
from dicecourt.entrants.intake.matching import Arrival, Matcher
from dicecourt.entrants.intake.record import Student, read_record
from dicecourt.entrants.intake.rows import Rows
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import locked_folder
from dicecourt.support.words import fold, listing, quoted


@dataclass(frozen=True)
class Taken:
    """What became of one hand-in."""

    label: str
    status: str  # new, changed or unchanged
    problem: str  # why it will not play as it was meant to, if that can be seen without running it


@dataclass(frozen=True)
class Doubt:
    """A hand-in for which nothing was changed."""

    id: str
    message: str


@dataclass(frozen=True)
class Intake:
    """The fields, and those of their items, are the keys of `--format json`."""

    roster: str
    hand_ins: list[Taken]
    doubts: list[Doubt]
    left_out: list[LeftOut]
    absent: list[str]  # the labels of those who are not in this download


def intake(
    source: Path, out: Path, notice: Callable[[str], None], labels: str | None = None, answers: Mapping[str, str] = {}
) -> Intake:
    """`answers` are for hand-ins that are in doubt. Each gives an id a label, or `NEW`."""
    with items_in(source, out) as items:
        download = divide(items)
        if not download.hand_ins:
            found = f", only {listing([quoted(item.name) for item in items], 'and', 5)}" if items else ""
            raise DicecourtError(f"{source}: it holds no hand-ins{found}")
        if unknown := answers.keys() - {hand_in.id for hand_in in download.hand_ins}:
            raise DicecourtError(f"{source}: no hand-in has the id {listing(map(quoted, sorted(unknown)))}")
        with locked_folder(out):
            changes = Changes(out)
            changes.settle()
            try:
                course = _Course(out, changes, labels, notice)
                course.take(download, answers)
            finally:
                changes.settle()
            return course.report(download)


class _Course:
    """The class's folder during one call."""

    def __init__(self, out: Path, changes: Changes, labels: str | None, notice: Callable[[str], None]) -> None:
        self._out = out
        self._changes = changes
        self._notice = notice
        self._record = read_record(out)
        self._record.labels = labels or self._record.labels
        path = out / ROSTER_FILE
        self._roster = read_roster(path) if path.exists() else Roster(path, ["label", "entry", "name", "id"])
        self._rows = Rows(self._roster, self._record)
        if not path.exists():
            self._restore_rows()
        self._by_folder = {student.folder: student for student in self._record.students.values()}
        self._taken = {*map(fold, [*os.listdir(out), *self._by_folder, ROSTER_FILE]), *self._rows.by_label()}
        self._arrivals: list[Arrival] = []
        self._statuses: dict[Arrival, str] = {}
        self._absent: list[str] = []

    def _restore_rows(self) -> None:
        """If the roster was lost, everyone gets a row again, with the label that they first had."""
        for key, student in self._record.students.items():
            row = self._rows.add(key, student, student.folder)
            self._rows.set(row, "entry", entry_for(student.folder) if student.digest else "")
            student.mates = []
            student.late = None

    def take(self, download: Download, answers: Mapping[str, str]) -> None:
        self._changes.work.mkdir()
        for hand_in in download.hand_ins:
            work = Path(tempfile.mkdtemp(dir=self._changes.work))
            draft = draft_of(hand_in.files, work, download.platform == CANVAS)
            self._arrivals.append(Arrival(hand_in, draft, answers.get(hand_in.id)))

        rows = self._rows
        matcher = Matcher(self._arrivals, download.platform, self._record, rows)
        matcher.match()
        self._absent = sorted({rows.label_of(student) for student in matcher.absent})
        groups = teams.platform_groups(self._arrivals, rows)
        teams.hold_together(groups)
        newest = teams.newest_of_each(groups, rows)
        teams.hold_together(groups)

        had_files = {fold(rows.label_of(each)) for each in self._record.students.values() if each.digest}
        self._follow_ids([each for each in self._arrivals if not each.doubt])
        for group in groups:
            if not group[0].doubt:
                self._take_group(group, matcher.numbering, download.platform)
        by_label = rows.by_label()
        for arrival in newest:
            label = rows.cell(arrival.row, "label")
            if label and not arrival.doubt:
                is_first = fold(label) not in had_files
                if teams.enter(arrival, by_label[fold(label)], rows, self._by_folder, is_first):
                    self._notice(f"{label} now plays the hand-in of {arrival}")
        if recognised := [each for each in matcher.recognised if not each.doubt]:
            self._notice(f"known by their names or their files, under new ids: {listing(recognised, 'and', 10)}")

        is_edited = not self._roster.path.exists() or read_roster(self._roster.path) != self._roster
        self._changes.commit(self._record, self._roster.encoded() if is_edited else None)

    def _follow_ids(self, arrivals: Sequence[Arrival]) -> None:
        """File the known students under the ids that they have now. Whoever held one of those makes way."""
        new_ids = {each.student: each.hand_in.id for each in arrivals if each.student}
        in_use = {each.hand_in.id for each in arrivals}
        students: dict[str, Student] = {}
        for old, student in self._record.students.items():
            new = new_ids.get(student, f"{old} ({student.folder})" if old in in_use else old)
            students[new] = student
            if new != old:
                self._rows.update(student, "id", student.row_id or old, new)
                student.row_id = ""
                student.former_ids = [key for key in (*student.former_ids, old) if key != new]
        self._record.students = students

    def _take_group(self, group: Sequence[Arrival], numbering: int, platform: str) -> None:
        """Take the hand-in of one student, or of each member of a team that the platform knows of."""
        if platform == MOODLE and len(group) > 1 and not all(each.student for each in group):
            self._notice(f"taken as one team, by their names and their files: {listing(group, 'and')}")
        students = []
        for arrival in group:
            self._statuses[arrival] = "unchanged" if arrival.student else "new"
            arrival.student = arrival.student or self._enrol(arrival, teams.label_within(arrival, group, self._rows))
            self._update(arrival, arrival.student)
            students.append(arrival.student)
        for student in students:
            student.numbering = numbering
            if group[0].hand_in.files:
                student.mates = [each.folder for each in students if each is not student]

    def _enrol(self, arrival: Arrival, label: str) -> Student:
        hand_in = arrival.hand_in
        # If the record was lost, the row still says which folder is theirs.
        folder = folder_in(self._rows.cell(arrival.row, "entry"))
        if folder[:1] not in ("", ".") and folder not in self._by_folder and os.path.isdir(self._out / folder):
            student = Student(hand_in.name, folder, digest_of(hashes_in(self._out / folder)))
        else:
            student = Student(hand_in.name, new_label(hand_in.name, self._record.labels == "names", self._taken))
        self._by_folder[student.folder] = student
        self._taken.add(fold(student.folder))
        self._record.students[hand_in.id] = student
        if arrival.row is None:
            arrival.row = self._rows.add(hand_in.id, student, label or student.folder)
        else:
            self._rows.give(arrival.row, student)
            self._rows.update(student, "label", "", label or student.folder)
        return student

    def _update(self, arrival: Arrival, student: Student) -> None:
        hand_in, draft = arrival.hand_in, arrival.draft
        # A folder whose hand-in is as it was keeps any edits that the organiser made.
        is_same = draft.digest == student.digest and (self._out / student.folder).exists()
        if not is_same and (hand_in.files or student.digest):
            self._changes.replace_folder(student.folder, draft.folder)
            student.digest = draft.digest
            if self._statuses[arrival] != "new":
                self._statuses[arrival] = "changed"
        if hand_in.name:
            self._rows.update(student, "name", student.name, hand_in.name)
            student.name = hand_in.name
        if arrival.row is not None and hand_in.late not in (None, student.late):
            self._rows.set(arrival.row, "late", "yes" if hand_in.late else "no")
        student.content, student.late, student.time = draft.content, hand_in.late, hand_in.time

    def report(self, download: Download) -> Intake:
        by_label = self._rows.by_label()
        taken = []
        for arrival, status in self._statuses.items():
            assert arrival.student
            label = self._rows.label_of(arrival.student)
            problem = self._problem_of(arrival, arrival.student, by_label[fold(label)])
            taken.append(Taken(label, status, problem))
        doubts = [Doubt(each.hand_in.id, each.doubt) for each in self._arrivals if each.doubt]
        taken.sort(key=lambda each: each.label)
        return Intake(str(self._roster.path), taken, doubts, download.left_out, self._absent)

    def _problem_of(self, arrival: Arrival, student: Student, team: Sequence[int]) -> str:
        if not student.digest:
            return NO_FILE
        if arrival.row is None:
            return "it does not play, since its row was taken off the roster"
        entry = self._rows.cell(arrival.row, "entry")
        if folder_in(entry) not in [self._rows.owners[row].folder for row in team if row in self._rows.owners]:
            return f"it does not play, since its row's entry is {quoted(entry)}, and not {entry_for(student.folder)}"
        return "; ".join(filter(None, [problem_in(self._out / student.folder), arrival.draft.caveat]))
