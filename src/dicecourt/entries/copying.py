"""The files of a folder, an archive or a revision, checked before any is written, and then copied."""

import contextlib
import io
import os
import posixpath
import re
import shutil
import signal
import stat
import tempfile
import threading
import unicodedata
import weakref
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

import msgspec

from dicecourt.support.errors import DicecourtError, cause
from dicecourt.support.words import quoted

MAX_FILES = 10_000
MAX_BYTES = 1 << 30
MAX_LINK_BYTES = 4096
_MAX_DEPTH = 50
_JUNK = {".git", ".hg", ".svn", "__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".venv", ".idea"}
_JUNK |= {".vscode", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints"}


class Member(msgspec.Struct, frozen=True):
    name: str  # with forward slashes
    size: int
    open: Callable[[], contextlib.AbstractContextManager[IO[bytes]]]
    executable: bool = False
    link: str = ""  # where it leads, from its own folder


def is_junk(name: str) -> bool:
    return any(part in _JUNK or part.startswith("._") for part in name.split("/"))


def wanted(names: Iterable[str]) -> set[str]:
    """Those that are neither junk nor in a virtual environment."""
    kept = {name for name in names if not is_junk(name)}
    environments = tuple(name.removesuffix("pyvenv.cfg") for name in kept if name.endswith("/pyvenv.cfg"))
    return {name for name in kept if not name.startswith(environments)}


def checked(members: Iterable[Member]) -> dict[str, Member]:
    """By their plain names, with each link replaced by what it leads to."""
    found: dict[str, Member] = {}
    size = 0

    def add(name: str, member: Member) -> None:
        nonlocal size
        if name in found:
            raise DicecourtError(f"it holds {quoted(name)} twice")
        if name.count("/") > _MAX_DEPTH:
            raise DicecourtError(f"{quoted(name)} is over the limit of {_MAX_DEPTH} folders deep")
        found[name], size = msgspec.structs.replace(member, name=name), size + member.size
        if len(found) > MAX_FILES:
            raise DicecourtError(f"it holds more than the limit of {MAX_FILES:,} files")
        if size > MAX_BYTES:
            raise DicecourtError(f"its files come to more than the limit of {MAX_BYTES >> 20:,} MiB")

    for member in members:
        if re.match(r"/|[A-Za-z]:/", member.name) or ".." in member.name.split("/"):
            raise DicecourtError(f"the path {quoted(member.name)} leads outside it")
        add(_plain(member.name), member)
    links = {name: found.pop(name) for name, member in list(found.items()) if member.link}
    for _ in range(8):  # a link may lead to another
        for name, link in list(links.items()):
            target = _plain(posixpath.join(posixpath.dirname(name), link.link))
            if target.startswith("/") or target.split("/")[0] == "..":
                raise DicecourtError(f"the link {quoted(name)} leads outside it, to {quoted(link.link)}")
            if any(f"{other}/".startswith(f"{target}/") for other in links):
                continue
            if not (below := [other for other in found if f"{other}/".startswith(f"{target}/")]):
                raise DicecourtError(f"the link {quoted(name)} leads to none of its files")
            for other in below:
                add(name + other.removeprefix(target), found[other])
            del links[name]
    if links:
        raise DicecourtError(f"the link {quoted(min(links))} leads in a circle")
    return found


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(name))


def wrapping(names: Iterable[str]) -> str:
    """The folders that hold everything, as GitHub's archives have one: `top/`, or nothing."""
    common = posixpath.commonpath([posixpath.dirname(name) for name in names] or [""])
    return f"{common}/" if common else ""


def write(members: dict[str, Member], root: Path, without: str = "") -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name, member in members.items():
        path = root / name.removeprefix(without)
        left = member.size
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with member.open() as source, path.open("xb") as copy:
                while left and (piece := source.read(min(left, 1 << 20))):
                    left -= copy.write(piece)
                if left or source.read(1):
                    raise DicecourtError(f"{quoted(name)} is not of the size that was stated for it")
        except (FileExistsError, NotADirectoryError):
            raise DicecourtError(f"{quoted(name)} clashes with another of its files or folders") from None
        path.chmod(0o755 if member.executable else 0o644)


def folder_members(folder: Path, outputs: Collection[Path] = (), with_junk: bool = False) -> Iterator[Member]:
    root = folder.resolve()
    skipped = {path.resolve() for path in outputs}
    skipped |= {path / f"run.sqlite{end}" for path in skipped for end in ("", "-journal", "-wal", "-shm")}
    folders = [root]
    for parent in folders:
        if len(folders) > MAX_FILES:
            raise DicecourtError(f"it holds more than the limit of {MAX_FILES:,} folders")
        for path in parent.iterdir():
            name = path.relative_to(root).as_posix()
            status = path.lstat()
            if not with_junk and (is_junk(name) or os.path.isfile(path / "pyvenv.cfg")):
                continue
            if stat.S_ISDIR(status.st_mode):
                if path not in skipped or any(path.rglob("*.py")):  # a store that is kept among the code hides none
                    folders.append(path)
            elif stat.S_ISLNK(status.st_mode):
                yield Member(name, 0, partial(io.FileIO, path), link=os.path.relpath(os.path.realpath(path), parent))
            elif not stat.S_ISREG(status.st_mode):
                raise DicecourtError(f"{quoted(name)} is a pipe, a socket or a device, not a file")
            elif path not in skipped:
                yield Member(name, status.st_size, partial(io.FileIO, path), bool(status.st_mode & stat.S_IXUSR))


_ENCRYPTED, _UTF8 = 0x1, 0x800
_MAX_LISTING_BYTES = 16 << 20


class _BoundedFile(io.FileIO):
    """zipfile reads the whole list of members at once, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_LISTING_BYTES:
            raise DicecourtError(f"its list of files is over the limit of {_MAX_LISTING_BYTES >> 20} MiB")
        return super().read(size)


def unpack(path: Path, root: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise DicecourtError(f"it is over the limit of {MAX_BYTES >> 20:,} MiB")
    try:
        with _BoundedFile(path) as file, zipfile.ZipFile(file) as archive:
            files = [(name, info) for info in archive.infolist() if not (name := _name_of(info)).endswith("/")]
            names = wanted(name for name, _ in files)
            members = checked(_member(archive, name, info) for name, info in files if name in names)
            write(members, root, wrapping(members))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise DicecourtError(f"it is not a sound zip archive: {cause(error)}") from None


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8:
        with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so; Windows does mean cp437
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _member(archive: zipfile.ZipFile, name: str, info: zipfile.ZipInfo) -> Member:
    mode = info.external_attr >> 16
    link = ""
    if info.flag_bits & _ENCRYPTED:
        raise DicecourtError(f"{quoted(name)} is encrypted")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile unpacks others with no bound
        raise DicecourtError(f"{quoted(name)} is packed by an unusual method; use deflate")
    if stat.S_ISLNK(mode):
        with archive.open(info) as file:
            link = file.read(MAX_LINK_BYTES).decode(errors="replace")
    elif stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        raise DicecourtError(f"{quoted(name)} is a pipe, a socket or a device, not a file")
    return Member(name, info.file_size, partial(archive.open, info), bool(mode & stat.S_IXUSR), link)


class Scratch:
    """Made when first needed, and removed when this object or the process ends."""

    def __init__(self) -> None:
        self._root: Path | None = None

    def new_folder(self) -> Path:
        if self._root is None:
            self._root = Path(tempfile.mkdtemp(prefix="dicecourt-entries-")).resolve()
            weakref.finalize(self, _remove, self._root, os.getpid())
            _in_use[self._root] = os.getpid()
            _swap_handler(signal.SIG_DFL, _on_terminate)
        return Path(tempfile.mkdtemp(dir=self._root))


_in_use: dict[Path, int] = {}  # with the process that made each: a forked worker must leave them alone


def _remove(root: Path, owner: int) -> None:
    if owner == os.getpid():
        shutil.rmtree(root, ignore_errors=True)
        del _in_use[root]
        if not _in_use:
            _swap_handler(_on_terminate, signal.SIG_DFL)


def _swap_handler(old: "signal._HANDLER", new: "signal._HANDLER") -> None:
    if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == old:
        signal.signal(signal.SIGTERM, new)


def _on_terminate(number: int, _: object) -> None:
    if os.getpid() in _in_use.values():
        raise SystemExit(128 + number)  # unwinds, so that a build is killed and the copies are removed
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
