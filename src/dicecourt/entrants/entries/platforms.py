"""How a download of all submissions, or a folder of hand-ins, divides among the students."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dicecourt.entrants.entries.finding import ARCHIVE


class HandedInFile(NamedTuple):
    """What one name at the top of a download says."""

    name: str  # the student's
    id: str
    file: str | None  # its own name. Empty if it is the student's folder, and None if it is no file of theirs
    late: bool | None = None  # None where the platform does not say


def _moodle(top: str, is_folder: bool) -> HandedInFile | None:
    """Read `Name_ID_assignsubmission_file`, a folder or the start of a file's name. See Moodle's downloader.php."""
    if found := re.fullmatch(r"(?s)(.+?)(?:_(\d+))?_assignsubmission_([a-z0-9]+)_?(.*)", top):
        return HandedInFile(found[1], found[2] or found[1], found[4] if found[3] == "file" else None)
    return None


def _canvas(top: str, is_folder: bool) -> HandedInFile | None:
    """Read `name_LATE_ID_FILEID_file`, with `anon_ID` under anonymous marking. See Canvas's content_zipper.rb."""
    pattern = r"(?s)(\w*?)_?(LATE_)?(?<![^_])(anon_\w{5}|\d+)_(?:\d+_(.+)|(?:text|link)\.html)"
    if not is_folder and (found := re.fullmatch(pattern, top)):
        return HandedInFile(found[1], found[3], found[4], bool(found[2]))
    return None


def _plain(top: str, is_folder: bool) -> HandedInFile | None:
    """Read a folder, an archive or a file that is named after its student."""
    name = top if is_folder else re.sub(r"(?i)\.(py|ipynb|rar|7z)$", "", ARCHIVE.sub("", top))
    return HandedInFile(name, name, "" if is_folder else top) if is_folder or name != top else None


def divide(tops: Sequence[tuple[str, bool]]) -> tuple[str, list[HandedInFile | None]]:
    """Return the platform, and what each name at the top says. Each name comes with whether it is a folder."""
    for platform, read in (("Moodle", _moodle), ("Canvas", _canvas)):
        pieces = [read(*top) for top in tops]
        if 2 * sum(piece is not None for piece in pieces) > len(pieces):
            return platform, pieces
    return "", [_plain(*top) for top in tops]


def before_renaming(file: str) -> str:
    """Canvas calls a student's second `bot.py` `bot-1.py`, and from the eighth on it adds a UUID."""
    return re.sub(r"(?<=.)-(\d{1,3}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})((\.[A-Za-z0-9]+)*)$", r"\3", file)
