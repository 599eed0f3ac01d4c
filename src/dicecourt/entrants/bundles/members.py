"""The files of a folder, an archive or a revision, checked before any is written, and then copied."""

import contextlib
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

import msgspec

from dicecourt.support.errors import DicecourtError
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
        path, left = root / name.removeprefix(without), member.size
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
