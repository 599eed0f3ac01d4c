"""Writes one hand-in's files as the folder that will play."""

import errno
import hashlib
import json
import os
import re
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from dicecourt.entrants.entries.copying import Allowance, Member, checked, folder_members, hashes_in, wrapping, write
from dicecourt.entrants.entries.entry import digest_of
from dicecourt.entrants.entries.finding import ARCHIVE, PROBLEM_FILE, find_main, find_project, holds_bot, top_file
from dicecourt.entrants.entries.unpacking import Copy, innermost
from dicecourt.entrants.intake import notebooks
from dicecourt.entrants.intake.download import Item
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing, quoted

NO_FILE = "no file was handed in"
# These are faults of the machine. Taken for a hand-in's, they would replace good files with a note.
_MACHINE_ERRORS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.EMFILE, errno.ENFILE
_COMMANDS = {
    ".js": {"run": "node {}"},
    ".java": {"run": "java {}"},
    ".c": {"build": "cc -O2 -o bot {} -lm", "run": "./bot"},
}
_CANVAS_ADDITION = re.compile(r"(?<=.)-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.[A-Za-z0-9]+)*$)")
_CODE = re.compile(r"(?i)\.(py|ipynb|toml|c|h|cc|cpp|java|js|ts|rs|go|sh)$")


class Draft(NamedTuple):
    folder: Path
    digest: str  # of the files with their names. It says whether a hand-in has changed
    content: str = ""  # of the files alone, since a platform may rename them. Empty if there are none to go by
    caveat: str = ""  # how it may play otherwise than its author meant


def draft_of(files: Sequence[tuple[str, Item]], work: Path, is_canvas: bool = False) -> Draft:
    """Write the files below `work`. If that cannot be done, the draft has a note in their place that says why."""
    try:
        if not files:
            raise DicecourtError(NO_FILE)
        return _written(files, work, is_canvas)
    except Exception as error:  # whatever is wrong with one hand-in must not stop the rest
        if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno in _MACHINE_ERRORS):
            raise
        first_error = error.__cause__ or error  # a stored digest covers its words, so they must not change
        problem = str(getattr(first_error, "strerror", None) or first_error)
    folder = work / "problem"
    folder.mkdir(parents=True)
    note = f"the hand-in could not be taken: {problem}\n" if files else "the newest hand-in has no file\n"
    (folder / PROBLEM_FILE).write_text(note, "utf-8", "backslashreplace")
    return Draft(folder, hashlib.sha256(ascii(problem).encode()).hexdigest())


def _written(files: Sequence[tuple[str, Item]], work: Path, is_canvas: bool) -> Draft:
    folder = work / "files"
    write(checked(_members(files), Allowance()), folder)
    content = sorted(hashes_in(folder).values())
    if is_canvas:
        _restore_names(folder)
    inner = _innermost(folder, work)
    has_bot = holds_bot(inner.root)
    found = sorted(path for path in inner.root.rglob("*.ipynb") if path.is_file())
    caveats = _passed_over(found, inner.root) if has_bot else []
    if found and not has_bot:  # otherwise an archive stays packed, and plays just as it would by itself
        for notebook in found:
            if lost := notebooks.convert(notebook):
                caveats.append(f"in {quoted(notebook.name)}, {listing(lost, 'and', 4)}")
        # The folders that wrap the files are kept, since a stored digest covers their names.
        folder = work / "unpacked"
        (folder / inner.wrapping).parent.mkdir(parents=True, exist_ok=True)
        inner.root.rename(folder / inner.wrapping)
    digest = digest_of(hashes_in(folder))
    if not holds_bot(folder):
        _say_how_to_run(folder)
    return Draft(folder, digest, digest_of(content) if content else "", "; ".join(caveats))


def _members(files: Sequence[tuple[str, Item]]) -> Iterator[Member]:
    for name, item in files:
        for member in item.members():
            yield replace(member, name=os.path.join(name, member.name) if item.is_folder else name or "file")


def _innermost(folder: Path, work: Path) -> Copy:
    """Return the folder itself, or else the archive that holds its bot, unpacked below `work`."""
    return innermost(Copy(folder, "", Allowance(), {}), "", lambda: Path(tempfile.mkdtemp(dir=work)))


def _restore_names(folder: Path) -> None:
    """Canvas calls a student's second `bot.py` `bot-1.py`, and after `bot-7.py` it adds a UUID.

    But `weights-2.npy` may be the student's own name, so data is renamed only if the code asks for the shorter one.
    """
    files = {path: _CANVAS_ADDITION.sub("", path.name) for path in sorted(folder.iterdir()) if path.is_file()}
    code = b"".join(path.read_bytes() for path in files if path.stat().st_size < 1 << 20)
    uses = Counter(files.values())
    for path, name in files.items():
        is_code = _CODE.search(name) or ARCHIVE.search(name)
        if uses[name] == 1 and (os.fsencode(name) in code or (is_code and os.fsencode(path.name) not in code)):
            path.rename(path.with_name(name))


def _passed_over(found: Sequence[Path], root: Path) -> list[str]:
    """Name each notebook with a bot that was not saved as Python, since the Python may be only the starter's code."""
    has_chosen = any(root.rglob("bot.toml"))
    return [
        f"{quoted(notebook.name)} defines a bot, but a Python file plays; hand in only one of them"
        for notebook in found
        if not (has_chosen or notebook.with_suffix(".py").exists())
        and re.search(rb'"class \w+\([\w.]*Bot\)', notebook.read_bytes())
        and b"%%writefile" not in notebook.read_bytes()
    ]


def _say_how_to_run(folder: Path) -> None:
    """Give a lone program in another language the `bot.toml` that it needs."""
    programs = [path for path in folder.iterdir() if path.suffix in _COMMANDS or ARCHIVE.search(path.name)]
    if len(programs) == 1 and (commands := _COMMANDS.get(programs[0].suffix)):
        file = shlex.quote(f"./{programs[0].name}")
        lines = [f"{key} = {json.dumps(text.format(file), ensure_ascii=False)}\n" for key, text in commands.items()]
        (folder / "bot.toml").write_text("".join(lines), "utf-8", "replace")


def problem_in(folder: Path) -> str:
    """Say why a folder will not play, if that can be seen without running it."""
    try:
        with tempfile.TemporaryDirectory() as work:
            folder = _innermost(folder, Path(work)).root
            project, toml = find_project(folder / wrapping(checked(folder_members(folder), Allowance())), "")
            if not (toml.run or toml.main or toml.build or top_file(project)):
                find_main(project, "")
    except (DicecourtError, OSError) as error:
        return str(error)
    return ""
