"""The files of a folder, an archive or a revision: checked before any is written, then copied and hashed."""

import contextlib
import io
import os
import posixpath
import re
import stat
import tempfile
import unicodedata
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import IO

import msgspec

from dicecourt.entrants.entries.entry import hash_of
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import STORE_FILE, Janitor
from dicecourt.support.words import quoted

MAX_FILES = 10_000
MAX_BYTES = 1 << 30
MAX_DEPTH = 50
_DEPTH_OF_AN_ARCHIVE = 10  # it counts as this many folders, which ends an archive that holds itself
# What is left out is not hashed, so a name added here would change the hashes of stored entries.
_JUNK = {".git", ".hg", ".svn", "__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".venv", ".idea"}
_JUNK |= {".vscode", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints"}


class Member(msgspec.Struct, frozen=True):
    """A file, a link or a folder. Modes and times are not kept, since the hash does not cover them."""

    name: str  # with forward slashes
    size: int = 0
    open: Callable[[], contextlib.AbstractContextManager[IO[bytes]]] = io.BytesIO
    link: str = ""  # where it leads, from its own folder
    is_folder: bool = False
    other_name: str = ""  # what release 1.1 called it on Python 3.11, if that differs


@dataclass
class Allowance:
    """What one entry has used of its limits, in all of its nested archives."""

    files: int = 0
    folders: int = 0
    size: int = 0
    depth: int = 0  # of the archive that is being unpacked

    def go_into(self, archive: str) -> None:
        self.depth += archive.count("/") + _DEPTH_OF_AN_ARCHIVE

    def spend(self, member: Member) -> None:
        if member.is_folder:
            self.folders += 1
        else:
            self.files += 1
        self.size += member.size
        if self.depth + member.name.count("/") > MAX_DEPTH:
            raise DicecourtError(f"{quoted(member.name)} is over the limit of {MAX_DEPTH} folders deep")
        if self.files > MAX_FILES:
            raise DicecourtError(f"it holds more than the limit of {MAX_FILES:,} files")
        if self.folders > MAX_FILES:
            raise DicecourtError(f"it holds more than the limit of {MAX_FILES:,} folders")
        if self.size > MAX_BYTES:
            raise DicecourtError(f"its files come to more than the limit of {MAX_BYTES >> 20:,} MiB")


def is_junk(name: str) -> bool:
    return any(part in _JUNK or part.startswith("._") for part in name.split("/"))


def wanted(names: Iterable[str]) -> set[str]:
    """Return the names that are neither junk nor in a virtual environment."""
    kept = {name for name in names if not is_junk(name)}
    environments = {posixpath.dirname(name) for name in kept if name.endswith("/pyvenv.cfg")}
    return {name for name in kept if not environments or environments.isdisjoint(_with_parents(name))}


def _with_parents(name: str) -> list[str]:
    parts = name.split("/", MAX_DEPTH + 1)
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]


def not_a_file(name: str) -> DicecourtError:
    return DicecourtError(f"{quoted(name)} is a pipe, a socket or a device, not a file")


def checked(members: Iterable[Member], allowance: Allowance) -> dict[str, Member]:
    """Return the members by their plain names. Raise if one leads outside, is repeated or passes a limit."""
    found: dict[str, Member] = {}
    for member in members:
        if re.match(r"/|[A-Za-z]:/", member.name) or ".." in member.name.split("/"):
            if member.is_folder:  # some programs list the root as `/`
                continue
            raise DicecourtError(f"the path {quoted(member.name)} leads outside it")
        name = plain_name(member.name)
        if name in found and not member.is_folder:
            if not found[name].is_folder:
                raise DicecourtError(f"it holds {quoted(name)} twice")
        elif name in found:
            continue
        found[name] = msgspec.structs.replace(member, name=name)
        allowance.spend(found[name])
    return found


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(name))


def wrapping(members: Mapping[str, Member]) -> str:
    """Return the folders that hold every file, as GitHub's archives have one: `top/`, or nothing."""
    folders = [posixpath.dirname(name) for name, member in members.items() if not member.is_folder]
    common = posixpath.commonpath(folders or [""])
    return f"{common}/" if common else ""


def link_target(member: Member, within: str = "") -> str | None:
    """Return the name that a link leads to, or None if that is outside the folder `within`."""
    target = plain_name(posixpath.join(posixpath.dirname(member.name), member.link))
    is_inside = f"{target}/".startswith(within) and not f"{target}/".startswith(("/", "../"))
    return target if is_inside else None


def write(members: Mapping[str, Member], root: Path, without: str = "") -> None:
    root.mkdir(parents=True, exist_ok=True)
    # Every folder is made before any link, so that nothing can be written through a link.
    paths = {name: root / name.removeprefix(without) for name in members if name.startswith(without)}
    try:
        for name, path in paths.items():
            (path if members[name].is_folder else path.parent).mkdir(parents=True, exist_ok=True)
        for name, path in paths.items():
            member = members[name]
            if not member.link:
                if not member.is_folder:
                    _write_file(member, path)
            elif target := link_target(member, without):
                path.symlink_to(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(name)}"))
            else:
                cure = "put a copy in its place"
                raise DicecourtError(f"the link {quoted(name)} leads outside it, to {quoted(member.link)}; {cure}")
    except (FileExistsError, NotADirectoryError):
        raise DicecourtError(f"{quoted(name)} clashes with another of its files or folders") from None


def _write_file(member: Member, path: Path) -> None:
    left = member.size
    with member.open() as source, path.open("xb") as copy:
        while left and (piece := source.read(min(left, 1 << 20))):
            left -= copy.write(piece)
        if left or source.read(1):
            raise DicecourtError(f"{quoted(member.name)} is not of the size that was stated for it")
    path.chmod(0o755)  # an archive from Windows cannot say which files are programs


def folder_members(folder: Path, outputs: Collection[Path] = ()) -> Iterator[Member]:
    root = folder.resolve()
    skipped = {path.resolve() for path in outputs}
    skipped |= {path / f"{STORE_FILE}{end}" for path in skipped for end in ("", "-journal", "-wal", "-shm")}
    folders = [root]
    for parent in folders:
        for path in parent.iterdir():
            name = path.relative_to(root).as_posix()
            status = path.lstat()
            if is_junk(name) or os.path.isfile(path / "pyvenv.cfg"):
                continue
            if stat.S_ISDIR(status.st_mode):
                if path not in skipped or any(path.rglob("*.py")):  # a store that is kept among the code hides none
                    folders.append(path)
                    yield Member(name, is_folder=True)
            elif stat.S_ISLNK(status.st_mode):
                yield Member(name, link=os.path.relpath(os.path.realpath(path), parent))
            elif not stat.S_ISREG(status.st_mode):
                raise not_a_file(name)
            elif path not in skipped:
                yield Member(name, status.st_size, partial(io.FileIO, path))


def hashes_in(root: Path) -> dict[str, str]:
    """Return the hash of each file of a copy. A link counts as what it leads to, or else as its own text."""
    found = {}
    allowance = Allowance()  # links to folders can multiply the names without end
    hash_once = cache(hash_of)
    waiting: list[tuple[str, tuple[Path, ...]]] = [("", (root,))]
    for prefix, above in waiting:
        for path in above[-1].iterdir():
            name = prefix + path.name
            real = Path(os.path.realpath(path)) if path.is_symlink() else path
            is_folder = os.path.isdir(real) and not any(folder.is_relative_to(real) for folder in above)
            allowance.spend(Member(name, is_folder=is_folder))
            if is_folder:
                waiting.append((f"{name}/", (*above, real)))
            else:
                found[name] = hash_once(real) if os.path.isfile(real) else f"link to {os.readlink(path)}"
    return dict(sorted(found.items(), key=lambda item: item[0].split("/")))


_BINARY_TIME, _TEXT_TIME = 1_000_000_000, 1_000_086_400  # two days in 2001
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def make_ready(root: Path) -> None:
    """Prepare a hashed copy to be built and run. All that is done here follows from the files' bytes.

    A binary is made older than every source, so that a build does not take a left-over one for up to date.
    A script gets the line ends without which it would not start.
    """
    for path in root.rglob("*"):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                head = file.read(8192).removeprefix(_BYTE_ORDER_MARK)
            is_binary = b"\0" in head
            if not is_binary and (head.startswith(b"#!") or path.suffix == ".sh"):
                script = path.read_bytes()
                if b"\0" not in script:  # an installer or a zipped program may follow a script's first lines
                    path.write_bytes(script.removeprefix(_BYTE_ORDER_MARK).replace(b"\r\n", b"\n"))
            os.utime(path, (_BINARY_TIME if is_binary else _TEXT_TIME,) * 2)


class Scratch:
    """A temporary folder that is made when first needed, and removed when this object or the process ends."""

    def __init__(self) -> None:
        self._root: Path | None = None

    def new_folder(self) -> Path:
        if self._root is None:
            self._root = Path(tempfile.mkdtemp(prefix="dicecourt-entries-")).resolve()
            weakref.finalize(self, Janitor(self._root).remove)
        return Path(tempfile.mkdtemp(dir=self._root))
