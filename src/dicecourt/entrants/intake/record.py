"""What `intake` last saw of each student, so that it can tell the platform's changes from the organiser's."""

from pathlib import Path

import msgspec

from dicecourt.support.errors import DicecourtError

RECORD_FILE = ".dicecourt-intake"
_VERSION = 2


class Student(msgspec.Struct, eq=False):
    name: str
    folder: str = msgspec.field(name="label")  # the label as first given, whatever the roster calls them now
    digest: str = ""  # these two are their last draft's. They are empty until they hand in a file
    content: str = ""
    late: bool | None = None
    time: str = ""
    row_id: str = ""  # the id that their row was first given, if they now have another
    former_ids: list[str] = []
    numbering: int = 0  # Moodle numbers students afresh for each assignment. This counts those that have been seen
    mates: list[str] = []  # the folders of those with whom the platform says that they are a team


class Record(msgspec.Struct):
    version: int = _VERSION
    labels: str = "aliases"
    students: dict[str, Student] = {}  # by id


def read_record(out: Path) -> Record:
    path = out / RECORD_FILE
    try:
        record = msgspec.json.decode(path.read_bytes(), type=Record) if path.exists() else Record()
    except msgspec.DecodeError as error:
        raise DicecourtError(f"{path}: it is damaged: {error}; remove it, and the roster will say who is who") from None
    if record.version > _VERSION:
        raise DicecourtError(f"{path}: it is of version {record.version}; this release reads up to {_VERSION}")
    if record.version == 1:
        for student in record.students.values():
            student.numbering = 1 if student.row_id else 0
            student.former_ids = [student.row_id] if student.row_id else []
    record.version = _VERSION
    return record
