"""How a download divides among the students. Each platform has a layout, which reads the names at its top."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from typing import NamedTuple

from dicecourt.entrants.entries.copying import is_junk
from dicecourt.entrants.entries.finding import ARCHIVE
from dicecourt.entrants.intake.download import Item
from dicecourt.support.errors import DicecourtError, cause
from dicecourt.support.words import fold

MOODLE, CANVAS, PLAIN = "Moodle", "Canvas", "plain"
ANONYMOUS = "Participant"  # Moodle's name for everyone while marking is blind


class Piece(NamedTuple):
    """What a layout says of one item. An item that a team handed in is a piece for each member."""

    item: Item
    name: str  # the student's
    id: str
    file: str | None  # its own name. Empty if it is the student's folder, and None if it is no file of theirs
    late: bool | None = None  # None where the platform does not say
    time: str = ""  # in digits from the year to the second, if the platform says
    group: str = ""  # those who have this and their files in common are a team


@dataclass(eq=False)
class HandIn:
    id: str
    name: str  # empty while marking is anonymous
    late: bool | None
    time: str
    group: str
    files: list[tuple[str, Item]]  # each item, after its own name
    clash: str = ""  # why the download does not show which hand-in this id has


@dataclass(frozen=True)
class LeftOut:
    """An item that is part of no hand-in. The fields are the keys of `--format json`."""

    name: str
    reason: str


@dataclass
class Download:
    platform: str
    hand_ins: list[HandIn] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def divide(items: Sequence[Item]) -> Download:
    """Give each item to a hand-in, or say why it is left out."""
    platform, pieces = _read([item for item in items if not (is_junk(item.name) or item.holds_out)])
    by_id = defaultdict(list)
    for piece in pieces:
        by_id[fold(piece.id) if platform == PLAIN else piece.id].append(piece)
    is_anonymous = len(by_id) > 2 and len({piece.name for piece in pieces}) == 1  # Participant, in any language
    download = Download(platform)
    used = set()
    for own in by_id.values():
        time = max(piece.time for piece in own)
        newest = [piece for piece in own if piece.time == time]
        used |= {piece.item for piece in newest}
        first = newest[0]
        name = "" if is_anonymous or first.name == ANONYMOUS else _as_text(first.name)
        files = [(piece.file, piece.item) for piece in newest if piece.file is not None]
        hand_in = HandIn(_as_text(first.id), name, first.late, first.time, first.group, files)
        for other in newest[1:]:
            if platform == PLAIN or fold(other.name) != fold(first.name):
                hand_in.clash = _as_text(f"{first.item.name} and {other.item.name} both have the id {first.id}")
        download.hand_ins.append(hand_in)

    read = {piece.item for piece in pieces}
    for item in items:
        if item not in used:
            reason = "a later attempt replaces it" if item in read else _why_not_read(item, platform)
            download.left_out.append(LeftOut(_as_text(item.name), reason))
    return download


def _why_not_read(item: Item, platform: str) -> str:
    if item.holds_out:
        return "--out is there"
    if is_junk(item.name):
        return "a system or a tool made it"
    if platform != PLAIN:
        return f"it is not a hand-in as {platform} names them"
    return "it is hidden" if item.name.startswith(".") else "it is not a folder, an archive, a notebook or a program"


def _as_text(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _read(items: Sequence[Item]) -> tuple[str, list[Piece]]:
    for platform, layout in ((MOODLE, _moodle), ("Blackboard", _blackboard), ("Gradescope", _gradescope)):
        if pieces := list(layout(items)):
            return platform, pieces
    # Canvas's names hold no word of its own, so that anyone's file may look like one.
    canvas, plain = list(_canvas(items)), list(_plain(items))
    if 2 * len(canvas) > len({piece.item for piece in canvas + plain}):
        return CANVAS, canvas
    return PLAIN, plain


def _moodle(items: Sequence[Item]) -> Iterator[Piece]:
    """Read `Name_ID_assignsubmission_file`, a folder or the start of a file's name. See Moodle's downloader.php.

    Moodle 3 ends that with `_`, and writes a team's files for each member, as `Team-Full Name`.
    """
    for item in items:
        if found := re.fullmatch(r"(?s)(.+?)(?:_(\d+))?_assignsubmission_([a-z0-9]+)(_?)(.*)", item.name):
            name, number, plugin, is_moodle_3, file = found.groups()
            team = re.match(r"(.+?)-(?:.*\S \S|Participant$)", name) if is_moodle_3 else None
            yield Piece(item, name, number or name, file if plugin == "file" else None, group=team[1] if team else "")


_CANVAS_NAME = r"(?:[0-9A-Za-z_]|[^\0-\x7f])*?"  # `\w` lacks the combining marks, which Canvas keeps
_CANVAS_REST = r"_?(LATE_)?(?<![^_])(anon_\w{5}|\d+)_(?:\d+_(.+)|(?:text|link)\.html)"
_CANVAS = re.compile(rf"(?s)({_CANVAS_NAME}){_CANVAS_REST}")
_CANVAS_NUMBERED = re.compile(rf"(?s)({_CANVAS_NAME}_\d+){_CANVAS_REST}")


def _canvas(items: Sequence[Item]) -> Iterator[Piece]:
    """Read `name_LATE_ID_FILEID_file`, with `anon_ID` under anonymous marking. See Canvas's content_zipper.rb.

    `team_1_40_900_bot.py` may be from `team_1`, or be `900_bot.py` from `team`. It is the first if that gives several
    files of such teams, and no team two ids.
    """
    readings = {item: _CANVAS.fullmatch(item.name) for item in items if not item.is_folder}
    numbered: defaultdict[str, dict[Item, re.Match[str]]] = defaultdict(dict)
    for item in readings:
        if found := _CANVAS_NUMBERED.fullmatch(item.name):
            numbered[found[1].rpartition("_")[0]][item] = found
    for alike in numbered.values():
        teams = {(found[1], found[3]) for found in alike.values()}
        if len(alike) > 1 and len(teams) == len(dict(teams)):
            readings |= alike
    for item, found in readings.items():
        if found:
            yield Piece(item, found[1], found[3], found[4], late=bool(found[2]))


def _blackboard(items: Sequence[Item]) -> Iterator[Piece]:
    """Read `Title_user_attempt_TIME_file`. Each attempt has a receipt, `Title_user_attempt_TIME.txt`, with the name."""
    pattern = re.compile(r"(?s)(.+?_.+?)_[^\W_]+_(\d{4}-\d\d(?:-\d\d){4})(?:\.txt|_(.+))")
    readings = {item: found for item in items if not item.is_folder and (found := pattern.fullmatch(item.name))}
    receipts = {found[1]: item for item, found in readings.items() if not found[3]}
    first_line = re.compile(r"(?m).*?: *(.*?)(?: \((\S+)\))?\s*$")  # Name: Ann Lee (alee)
    students = {start: first_line.match(item.text()[:1000]) for start, item in receipts.items()}
    for item, found in readings.items() if receipts else ():
        name, user = student.groups() if (student := students.get(found[1])) else (found[1], "")
        time = found[2].replace("-", "")
        yield Piece(item, name, user or found[1].rpartition("_")[2], found[3], time=time)


def _gradescope(items: Sequence[Item]) -> Iterator[Piece]:
    """Read the folders `submission_N`. The file `submission_metadata.yml` says who handed in each, and when."""
    by_name = {item.name: item for item in items}
    if not (metadata := by_name.get("submission_metadata.yml")):
        return
    import yaml

    try:
        # This loader leaves every value as text, so that an id keeps the zeros at its start.
        submissions = yaml.load(metadata.text(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for folder, submission in submissions.items():
            created = yaml.safe_load(submission.get(":created_at", ""))
            time = f"{created.astimezone(UTC):%Y%m%d%H%M%S}" if created else ""
            for student in submission[":submitters"]:
                who = str(student[":name"]), str(student.get(":sid") or student[":email"])
                yield Piece(metadata, *who, None, time=time, group=folder)
                if folder in by_name:
                    yield Piece(by_name[folder], *who, "" if by_name[folder].is_folder else folder, None, time, folder)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise DicecourtError(f"{metadata.name} is not as Gradescope writes it: {cause(error)}") from None


def _plain(items: Sequence[Item]) -> Iterator[Piece]:
    """Read a folder, an archive or a file that is named after its student."""
    for item in items:
        stem = re.sub(r"(?i)\.(py|ipynb|rar|7z|c|cc|cpp|java|js|ts|rs|go)$", "", ARCHIVE.sub("", item.name))
        if item.name.startswith("."):
            continue
        if item.is_folder:
            yield Piece(item, item.name, item.name, "")
        elif stem != item.name:
            yield Piece(item, stem, stem, item.name)
