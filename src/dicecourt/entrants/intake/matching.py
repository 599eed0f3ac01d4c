"""Whose each hand-in is. It is a known student's if the evidence is clear, and otherwise new or in doubt."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from dicecourt.entrants.intake.drafts import Draft
from dicecourt.entrants.intake.layouts import ANONYMOUS, MOODLE, PLAIN, HandIn
from dicecourt.entrants.intake.record import Record, Student
from dicecourt.entrants.intake.rows import Rows
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, listing

NEW = ""  # the organiser's answer that a hand-in is nobody's who is known


@dataclass(eq=False)
class Arrival:
    """A hand-in, with what has been decided about it."""

    hand_in: HandIn
    draft: Draft
    answer: str | None  # the organiser's, for if it is in doubt: a label, or `NEW`
    student: Student | None = None  # None if it is from someone new
    row: int | None = None
    doubt: str = ""

    def __str__(self) -> str:
        return f"id {self.hand_in.id} ({self.hand_in.name})" if self.hand_in.name else f"id {self.hand_in.id}"

    @property
    def is_fresh(self) -> bool:
        """Say whether it has files that were not there at the last call."""
        if not self.hand_in.files or not self.student:
            return bool(self.hand_in.files)
        return self.draft.digest != self.student.digest and not _has_same_files(self, self.student)


def _name(text: str) -> str:
    return "" if text == ANONYMOUS else fold(text)


def _has_same_files(arrival: Arrival, student: Student) -> bool:
    return bool(student.content) and arrival.draft.content == student.content


class Matcher:
    def __init__(self, arrivals: Sequence[Arrival], platform: str, record: Record, rows: Rows) -> None:
        self._arrivals = arrivals
        self._platform = platform
        self._record = record
        self._rows = rows
        self.absent = dict.fromkeys(record.students.values())  # a set that keeps its order
        self.recognised: list[Arrival] = []  # by their names or their files, under new ids
        known = [record.students[each.hand_in.id] for each in arrivals if each.hand_in.id in record.students]
        self._last_numbering = max((each.numbering for each in known or self.absent), default=0)
        self.numbering = self._last_numbering if known else self._last_numbering + 1

    def match(self) -> None:
        contents = {each.draft.digest: each.draft.content for each in self._arrivals}
        for student in self.absent:  # version 1 of the record did not have this
            student.content = student.content or contents.get(student.digest, "")
        for arrival in self._arrivals:
            self._by_id(arrival)
        for arrival in self._unknown():
            self._by_row(arrival)
        self._pair(lambda name, content: name and content and (name, content), lambda *_: True)
        self._pair(lambda name, content: content, self._is_one_anonymous)
        self._pair(lambda name, content: name, self._is_renumbered)
        if not self._suspect() and not self.recognised:
            self.numbering = self._last_numbering  # nothing shows that this is another assignment
        for arrival in self._arrivals:
            self._answer(arrival)
            if arrival.student:
                arrival.row = self._rows.of.get(arrival.student)
                self._check_is_newer(arrival, arrival.student)

    def _unknown(self) -> list[Arrival]:
        return [each for each in self._arrivals if not (each.student or each.doubt) and each.row is None]

    def _give(self, arrival: Arrival, student: Student) -> None:
        arrival.student = student
        del self.absent[student]

    def _by_id(self, arrival: Arrival) -> None:
        student = self._record.students.get(arrival.hand_in.id)
        if arrival.hand_in.clash:
            arrival.doubt = f"{arrival.hand_in.clash}; rename one of them, or take it out of the download"
            arrival.answer = None
            if student:
                del self.absent[student]
        elif student:
            names = {_name(arrival.hand_in.name), _name(student.name)} - {""}
            if len(names) < 2 or _has_same_files(arrival, student):
                self._give(arrival, student)
            else:
                self._doubt(arrival, "the id", [student])

    def _by_row(self, arrival: Arrival) -> None:
        """A row that already has the id says whose it is. The organiser may have written it."""
        row = self._rows.with_id(arrival.hand_in.id)
        owner = None if row is None else self._rows.owners.get(row)
        if owner is None:
            arrival.row = row
        elif owner in self.absent and arrival.hand_in.id not in owner.former_ids:
            self._give(arrival, owner)

    def _pair(self, clue: Callable[[str, str], Hashable], is_clear: Callable[[Arrival, Student], bool]) -> None:
        """Match each unknown hand-in and absent student who share a clue with each other and nobody else."""
        arrivals, students = defaultdict(list), defaultdict(list)
        for arrival in self._unknown():
            arrivals[clue(_name(arrival.hand_in.name), arrival.draft.content)].append(arrival)
        for student in self.absent:
            students[clue(_name(student.name), student.content)].append(student)
        for shared, alike in arrivals.items():
            if shared and len(alike) == len(students[shared]) == 1 and is_clear(alike[0], students[shared][0]):
                self._give(alike[0], students[shared][0])
                self.recognised.append(alike[0])

    def _is_one_anonymous(self, arrival: Arrival, student: Student) -> bool:
        return not (_name(arrival.hand_in.name) and _name(student.name))

    def _is_renumbered(self, arrival: Arrival, student: Student) -> bool:
        """Say whether a name is enough: in Moodle's next assignment, or where the name is the id."""
        if self._platform == MOODLE:
            return student.numbering != self.numbering and arrival.hand_in.id not in student.former_ids
        return self._platform == PLAIN

    def _suspect(self) -> bool:
        """Put in doubt each unknown hand-in that may be an absent student's. Say whether there is any."""
        holders = Counter(student.content for student in self._record.students.values())
        entered = [student for student in self.absent if student in self._rows.of]  # nobody else can enter twice
        by_clue = defaultdict(list)
        for student in entered:
            by_clue["the name", _name(student.name)].append(student)
            for key in student.former_ids:
                by_clue["an earlier id", key].append(student)
            if holders[student.content] == 1:  # the starter's code is no clue
                by_clue["the files", student.content].append(student)
        renumbered = [student for student in entered if student.numbering != self.numbering]
        unnamed = [student for student in renumbered if not _name(student.name)]

        unknown = self._unknown()
        for arrival in unknown:
            name = _name(arrival.hand_in.name)
            clues = ("an earlier id", arrival.hand_in.id), ("the name", name), ("the files", arrival.draft.content)
            if clue := next((clue for clue in clues if clue[1] and clue in by_clue), None):
                self._doubt(arrival, clue[0], by_clue[clue])
            elif hidden := unnamed if name else renumbered:
                self._doubt(arrival, "", hidden)
        return any(arrival.doubt for arrival in unknown)

    def _doubt(self, arrival: Arrival, clue: str, students: Sequence[Student]) -> None:
        rows = listing([self._rows.describe(student) for student in students[:3]])
        if len(students) > 3:
            rows += f", among {len(students):,}"
        cause = f"has {clue} of {rows}" if clue else f"may be {rows}, since marking hid the names"
        key = arrival.hand_in.id
        label = self._rows.label_of(students[0]) if len(students) == 1 else "LABEL"
        arrival.doubt = (
            f"{arrival} {cause}; add {flag('--match', f'{key}={label}')} if it is theirs and their newest, "
            f"or {flag('--new', key)} if it is someone else's"
        )

    def _answer(self, arrival: Arrival) -> None:
        if not arrival.doubt or arrival.answer is None:
            return
        arrival.doubt = ""
        if arrival.answer != NEW:
            team = [each for each in self.absent if fold(self._rows.label_of(each)) == fold(arrival.answer)]
            if not team:
                raise DicecourtError(
                    f"--match {arrival.hand_in.id}={arrival.answer}: that is not the label of anyone who is "
                    "missing from this download"
                )
            namesakes = [each for each in team if _name(each.name) == _name(arrival.hand_in.name)]
            self._give(arrival, (namesakes or team)[0])

    def _check_is_newer(self, arrival: Arrival, student: Student) -> None:
        if arrival.hand_in.time and arrival.hand_in.time < student.time and not arrival.answer:
            match = flag("--match", f"{arrival.hand_in.id}={self._rows.label_of(student)}")
            arrival.doubt = (
                f"{arrival} is older than the hand-in that {self._rows.describe(student)} has; "
                f"use a later download, or add {match} if it should play"
            )


def flag(name: str, value: str) -> str:
    """Return an option as it can be pasted into a shell."""
    return f"{name} {shlex.quote(value)}"
