"""`intake`: from a download of hand-ins to a folder for each student, and a roster."""

import contextlib
import errno
import hashlib
import io
import itertools
import os
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from dicecourt.entrants.entries.archives import archive_members
from dicecourt.entrants.entries.copying import (
    Allowance,
    Member,
    checked,
    folder_members,
    hashes_in,
    is_junk,
    wrapping,
    write,
)
from dicecourt.entrants.entries.entry import digest_of
from dicecourt.entrants.entries.finding import (
    ARCHIVE,
    PROBLEM_FILE,
    find_main,
    find_project,
    holds_bot,
    top_file,
)
from dicecourt.entrants.entries.notebooks import modules_of
from dicecourt.entrants.entries.platforms import HandedInFile, before_renaming, divide
from dicecourt.entrants.entries.roster import Roster, read_roster
from dicecourt.entrants.entries.unpacking import Copy, innermost
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Janitor, locked_folder, replacing
from dicecourt.support.words import as_spreadsheet_text, fold, listing, quoted

_RECORD = ".dicecourt-intake"
_VERSION = 1
_EARLIER = ".earlier"
_ADJECTIVES = (
    "amber azure bold brave breezy bright brisk calm clever coral cosmic crisp daring dusky eager early fleet frosty "
    "gentle glad golden grand hardy icy indigo jaunty jolly keen kind leafy lively lucky lunar mellow merry mighty "
    "misty nimble noble plucky polar proud quick quiet rapid rustic silver sleek snowy solar spry steady sunny swift"
)
_ANIMALS = (
    "badger beaver bison condor crane curlew dingo dolphin eagle egret falcon ferret finch gannet gecko hare heron "
    "ibex ibis jackal kestrel koala lemur linnet llama lynx magpie marmot marten moose newt ocelot orca osprey otter "
    "owl panda petrel plover puffin quail raven salmon seal stoat stork swan tapir tern tiger trout walrus wombat wren"
)


@dataclass(frozen=True)
class Taken:
    """What became of one hand-in. The fields are the keys of `--format json`."""

    label: str
    status: str  # new, changed or unchanged
    problem: str  # why it will not play as it is, if that can be seen without running it


class _Student(msgspec.Struct):
    """What the last intake saw, so that the next can tell the platform's changes from the organiser's."""

    name: str
    label: str  # as first given. It names the folder, whatever the roster calls the student now
    digest: str = ""  # of the hand-in; empty while there is none
    late: bool | None = None
    row_id: str = ""  # the id in the roster, if the platform has since given another


class _Record(msgspec.Struct):
    version: int = _VERSION
    students: dict[str, _Student] = {}


@dataclass
class _HandIn:
    piece: HandedInFile
    platform: str
    parts: list[Callable[[], Iterable[Member]]] = field(default_factory=list)


def intake(source: Path, out: Path, notice: Callable[[str], None]) -> list[Taken]:
    if not source.exists():
        raise DicecourtError(f"{source}: no such file or folder")
    if source.resolve().is_relative_to(out.resolve()) and source.is_dir():
        raise DicecourtError(
            f"{source}: it lies in --out, where the hand-ins are to go; choose another folder for that"
        )
    with _hand_ins(source, out, notice) as hand_ins, locked_folder(out):
        record = _read_record(out / _RECORD)
        roster = Roster(out / "roster.csv", ["label", "entry", "name", "id"])
        if roster.path.exists():
            roster = read_roster(roster.path)
        else:  # if it was lost, everyone gets a row again, with the label that they had
            for key, student in record.students.items():
                _add_row(roster, key, student)
        _follow_new_ids(record, hand_ins, notice)
        taken = [_take(hand_in, record, roster, out, notice) for hand_in in hand_ins]
        present = {hand_in.piece.id for hand_in in hand_ins}
        if absent := [student.label for key, student in record.students.items() if key not in present]:
            notice(f"not in this download, and left as they were: {listing(absent, 'and', 10)}")
        if not roster.path.exists() or read_roster(roster.path) != roster:
            with replacing(roster.path) as write_file:
                write_file(roster.encoded())
        with replacing(out / _RECORD) as write_file:
            write_file(msgspec.json.encode(record))
    return sorted(taken, key=lambda each: each.label)


def _read_record(path: Path) -> _Record:
    try:
        record = msgspec.json.decode(path.read_bytes(), type=_Record) if path.exists() else _Record()
    except msgspec.DecodeError as error:
        raise DicecourtError(f"{path}: it is damaged: {error}") from None
    if record.version != _VERSION:
        raise DicecourtError(f"{path}: it is of version {record.version}; this release reads {_VERSION}")
    return record


# Reading the download.

_Top = tuple[str, bool, Callable[[], Iterable[Member]]]  # a name, whether it is a folder, and what it holds


@contextlib.contextmanager
def _hand_ins(source: Path, out: Path, notice: Callable[[str], None]) -> Iterator[list[_HandIn]]:
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            tops = [
                _top_on_disk(path)
                for path in sorted(source.iterdir())
                if not out.resolve().is_relative_to(path.resolve())
            ]
        elif ARCHIVE.search(source.name):
            try:
                tops = _tops_in(list(stack.enter_context(archive_members(source, is_one_entry=False))))
            except DicecourtError as error:
                raise DicecourtError(f"{source}: {error}") from None
        else:
            raise DicecourtError(f"{source}: give the .zip of all submissions, or a folder of hand-ins")
        tops = [top for top in tops if not (top[0].startswith(".") or is_junk(top[0]))]
        platform, pieces = divide([top[:2] for top in tops])
        found: dict[str, _HandIn] = {}
        for piece, (_, is_folder, members) in zip(pieces, tops, strict=True):
            if piece:
                piece = piece._replace(name=_as_text(piece.name), id=_as_text(piece.id))
                hand_in = found.setdefault(piece.id, _HandIn(piece, platform))
                if fold(hand_in.piece.name) != fold(piece.name):
                    raise DicecourtError(f"{source}: {hand_in.piece.name} and {piece.name} both have the id {piece.id}")
                if piece.file is not None:
                    hand_in.parts.append(partial(_renamed, members, piece.file, is_folder))
        if not found:
            raise DicecourtError(f"{source}: it holds no hand-ins")
        if strays := [quoted(top[0]) for piece, top in zip(pieces, tops, strict=True) if not piece]:
            notice(f"left out, as nobody's hand-in: {listing(strays, 'and', 5)}")
        yield list(found.values())


def _as_text(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _top_on_disk(path: Path) -> _Top:
    if path.is_dir():
        return path.name, True, partial(folder_members, path)
    return path.name, False, partial(_file_as_members, path)


def _file_as_members(path: Path) -> list[Member]:
    return [Member("", path.stat().st_size, partial(io.FileIO, path))] if path.is_file() else []


def _tops_in(members: list[Member]) -> list[_Top]:
    by_name = {member.name.removeprefix("./"): member for member in members}
    wrapper = wrapping({name: member for name, member in by_name.items() if not name.startswith("/")})
    if "_assignsubmission_" in wrapper:  # the download is of one student
        wrapper = wrapper[: wrapper.rfind("/", 0, wrapper.index("_assignsubmission_")) + 1]
    groups: dict[tuple[str, bool], list[Member]] = {}
    for name, member in by_name.items():
        top, slash, rest = name.removeprefix(wrapper).partition("/")
        if top and name.startswith(wrapper):
            groups.setdefault((top, bool(slash) or member.is_folder), []).append(replace(member, name=rest))
    return [(*top, partial(list, group)) for top, group in sorted(groups.items())]


def _renamed(members: Callable[[], Iterable[Member]], file: str, is_folder: bool) -> Iterator[Member]:
    for member in members():
        yield replace(member, name=os.path.join(file, member.name) if is_folder else file or "file")


# One student's files.


def _fill(hand_in: _HandIn, work: Path) -> Path:
    """Write the files below `work` under their own names, and return their folder."""
    folder = work / "files"
    write(checked(itertools.chain.from_iterable(part() for part in hand_in.parts), Allowance()), folder)
    if hand_in.platform == "Canvas":
        _restore_names(folder)
    inner = _innermost(folder, work)
    notebooks = [] if holds_bot(inner.root) else sorted(path for path in inner.root.rglob("*.ipynb") if path.is_file())
    if not notebooks:
        return folder  # an archive stays packed, and plays just as it would by itself
    for notebook in notebooks:
        for name, code in modules_of(notebook).items():
            if not os.path.lexists(notebook.with_name(name)):
                notebook.with_name(name).write_text(code, "utf-8", "backslashreplace")
    # The folders that wrap the files are kept, since the record's digest of the hand-in covers their names.
    unpacked = work / "unpacked"
    (unpacked / inner.wrapping).parent.mkdir(parents=True, exist_ok=True)
    inner.root.rename(unpacked / inner.wrapping)
    return unpacked


def _innermost(folder: Path, work: Path) -> Copy:
    """Return the folder itself, or else the archive that holds its bot, unpacked below `work`."""
    return innermost(Copy(folder, "", Allowance(), {}), "", lambda: Path(tempfile.mkdtemp(dir=work)))


def _restore_names(folder: Path) -> None:
    """A name such as `weights-2.npy` is the student's own if their code uses it."""
    files = [path for path in sorted(folder.iterdir()) if path.is_file()]
    code = b"".join(path.read_bytes() for path in files if path.stat().st_size < 1 << 20)
    wanted = Counter(before_renaming(path.name) for path in files)
    for path in files:
        name = before_renaming(path.name)
        if wanted[name] == 1 and (os.fsencode(path.name) not in code or os.fsencode(name) in code):
            path.rename(path.with_name(name))


def _problem_in(folder: Path) -> str:
    try:
        with tempfile.TemporaryDirectory() as work:
            folder = _innermost(folder, Path(work)).root
            project, toml = find_project(folder / wrapping(checked(folder_members(folder), Allowance())), "")
            if not (toml.run or toml.main or toml.build or top_file(project)):
                find_main(project, "")
    except (DicecourtError, OSError) as error:
        return str(error)
    return ""


def _take(hand_in: _HandIn, record: _Record, roster: Roster, out: Path, notice: Callable[[str], None]) -> Taken:
    piece = hand_in.piece
    student = record.students.get(piece.id)
    row = _row_of(roster, piece.id, student)
    is_new = student is None
    if student is None:
        labels = {fold(roster.cell(each, "label")) for each in roster.rows} | set(map(fold, os.listdir(out)))
        alias = _alias(piece.name, labels | {each.label for each in record.students.values()})
        student = record.students[piece.id] = _Student(piece.name, alias)
        row = row or _add_row(roster, piece.id, student)
        roster.set_cell(row, "label", roster.cell(row, "label") or alias)
    elif fold(student.name) != fold(piece.name):
        notice(f"warning: the id {piece.id} was {student.name}'s, and is now {piece.name}'s; it keeps its label")
        student.name = piece.name

    had_files = bool(student.digest)
    has_changed = bool(hand_in.parts) and _update_folder(hand_in, student, out)
    if row is not None:  # otherwise the organiser has taken the student off the roster
        if student.digest and not had_files and not roster.cell(row, "entry"):
            roster.set_cell(row, "entry", student.label)
        if piece.late is not None and piece.late != student.late:
            roster.set_cell(row, "late", "yes" if piece.late else "no")
    student.late = piece.late
    label = roster.cell(row, "label") if row else student.label
    problem = _problem_in(out / student.label) if student.digest else "no file was handed in"
    return Taken(label, "new" if is_new else "changed" if has_changed else "unchanged", problem)


def _update_folder(hand_in: _HandIn, student: _Student, out: Path) -> bool:
    """Say whether the hand-in has changed. If not, its folder is left with any edits that the organiser made."""
    work = out / ".dicecourt-draft"
    shutil.rmtree(work, ignore_errors=True)
    janitor = Janitor(work)
    try:
        try:
            draft = _fill(hand_in, work)
            digest = digest_of(hashes_in(draft))
        except Exception as error:  # whatever is wrong with one hand-in must not stop the rest
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise
            first_error = error.__cause__ or error  # the record's digest covers its words, so they must not change
            problem = str(getattr(first_error, "strerror", None) or first_error)
            draft = work / "problem"
            draft.mkdir(parents=True)
            (draft / PROBLEM_FILE).write_text(
                f"the hand-in could not be taken: {problem}\n", "utf-8", "backslashreplace"
            )
            digest = hashlib.sha256(ascii(problem).encode()).hexdigest()
        folder = out / student.label
        if digest == student.digest and folder.exists():
            return False
        if folder.exists():
            earlier = out / _EARLIER / student.label
            earlier.mkdir(parents=True, exist_ok=True)
            folder.rename(next(path for number in itertools.count(1) if not (path := earlier / str(number)).exists()))
        draft.rename(folder)
        student.digest = digest
        return True
    finally:
        janitor.remove()


# Who is who.


def _row_of(roster: Roster, key: str, student: _Student | None) -> list[str] | None:
    """A spreadsheet may have rounded a long id, so a row is also known by its folder or its label."""
    clues = [("id", as_spreadsheet_text(student.row_id or key if student else key))]
    clues += [("entry", student.label), ("label", student.label)] if student else []
    return next((row for name, value in clues for row in roster.rows if roster.cell(row, name) == value), None)


def _add_row(roster: Roster, key: str, student: _Student) -> list[str]:
    roster.rows.append(row := [""] * len(roster.headers))
    entry = student.label if student.digest else ""
    cells = {"label": student.label, "entry": entry, "name": student.name, "id": key}
    for name, value in cells.items():
        roster.set_cell(row, name, as_spreadsheet_text(value))
    return row


def _follow_new_ids(record: _Record, hand_ins: list[_HandIn], notice: Callable[[str], None]) -> None:
    """Moodle numbers its students afresh for each assignment. Then, and only then, a unique name says who is who."""
    if not record.students or any(hand_in.piece.id in record.students for hand_in in hand_ins):
        return
    before = Counter(fold(student.name) for student in record.students.values())
    now = Counter(fold(hand_in.piece.name) for hand_in in hand_ins)
    keys = {fold(student.name): key for key, student in record.students.items()}
    matched = 0
    for piece in [hand_in.piece for hand_in in hand_ins if hand_in.platform == "Moodle"]:
        if before[name := fold(piece.name)] == now[name] == 1:
            student = record.students[piece.id] = record.students.pop(keys[name])
            student.row_id = student.row_id or keys[name]
            matched += 1
        elif before[name]:
            notice(f"warning: several are called {piece.name}, so id {piece.id} gets a new row; set its label by hand")
    if matched:
        notice(f"warning: every id is new, as in another assignment, so {matched:,} were matched by their names")


def _alias(name: str, taken: set[str]) -> str:
    """Draw a label at random, so that nobody can work it out from a name or a number."""
    chance = random.SystemRandom()
    words = [
        [word for word in text.split() if word not in fold(name)] or text.split() for text in (_ADJECTIVES, _ANIMALS)
    ]
    for tries in itertools.count():
        alias = "-".join([*chance.sample(words[0], 2 if tries > 50 else 1), chance.choice(words[1])])
        if alias not in taken:
            break
    return alias
