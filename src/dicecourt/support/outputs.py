"""The guard that keeps an output from replacing anything but an earlier output of its kind."""

import contextlib
import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import is_stream

STORE_FILE = "run.sqlite"
STORE_LOCK = "lock"
_STORE_FILES = (STORE_FILE, f"{STORE_FILE}-journal", f"{STORE_FILE}-wal", f"{STORE_FILE}-shm", STORE_LOCK)
_SOURCE_SUFFIXES = (".py", ".pyi", ".toml", ".yml", ".yaml", ".ini", ".cfg", ".js", ".java", ".c", ".h", ".sh")
_HEAD_BYTES = 1 << 16


class Kind(NamedTuple):
    name: str
    start: bytes  # a pattern for how such a file begins


LOG = Kind("log", rb'game: .*\n(.+\n)*?transcript-version: |\{"version":\d+,"game":.*"transcript-version"')
TRANSCRIPTS = Kind("file of transcripts", rb'(?i)(.*\n)*?(\xef\xbb\xbf)?[ \t"]*game[ \t]*:|\{.*"game" *:.*"players"')
PAGE = Kind("page", rb'<!doctype html>\n(.*\n){1,20}<meta name="generator" content="dicecourt ')
BASELINE = Kind("baseline", rb'(?s)(\xef\xbb\xbf)?\s*\{(?=.*"engine")(?=.*"scaled")')


def check_outputs(
    outputs: Iterable[tuple[str | Path | None, Kind]],
    inputs: Iterable[str | Path | None] = (),
    store: str | Path | None = None,
) -> None:
    """Call this before the work is done, with all that a command writes.

    An input is a file, or a folder all of which is read. `store` is a run's folder, which will be made if need be.
    """
    files = [(path, kind) for path, kind in outputs if path and not is_stream(path)]
    if not files and not store:
        return
    read = {_identity(path): path for path in inputs if path and os.path.exists(path)}
    if store:
        for name in _STORE_FILES:
            _check_not_input(Path(store, name), read)
    written: set[object] = set()
    for path, kind in files:
        _check_not_input(path, read)
        _check_not_store(path, store)
        if _identity(path) in written:
            raise DicecourtError(f"{path}: is named for two outputs, and one would replace the other")
        written.add(_identity(path))
        _check_place(path, store)
        if os.path.exists(path):
            _check_replaceable(path, kind)


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def _identity(path: str | Path) -> object:
    """Equal for all names of one file, whether or not it exists yet."""
    real = _real(path)
    try:
        status = real.stat()
    except OSError:
        return _identity(real.parent), real.name
    return status.st_dev, status.st_ino


def _check_not_input(path: str | Path, read: dict[object, str | Path]) -> None:
    if _identity(path) in read:
        raise DicecourtError(f"{path}: is also an input, and would be overwritten")
    for folder in _real(path).parents:
        if holder := read.get(_identity(folder)):
            raise DicecourtError(f"{path}: would change {holder}, which is an input; write it outside that folder")


def _check_not_store(path: str | Path, store: str | Path | None) -> None:
    real = _real(path)
    is_in_store = os.path.exists(real.parent / STORE_FILE) or (store and _identity(store) == _identity(real.parent))
    if is_in_store and real.name.lower() in _STORE_FILES:
        raise DicecourtError(f"{path}: is part of a stored run, and would be overwritten")
    if os.path.isdir(real) or (store and _real(store).is_relative_to(real)):
        raise DicecourtError(f"{path}: cannot be written: it is a folder")


def _check_place(path: str | Path, store: str | Path | None) -> None:
    folder = _real(path).parent
    if not os.path.isdir(folder):
        if not (store and _real(store).is_relative_to(folder)):
            raise DicecourtError(f"{path}: cannot be written: there is no folder {folder}")
    elif not os.access(folder, os.W_OK):
        raise DicecourtError(f"{path}: cannot be written: the folder {folder} is read-only")


def _check_replaceable(path: str | Path, kind: Kind) -> None:
    with contextlib.suppress(OSError):
        if os.path.samestat(os.stat(path), os.fstat(1)):
            raise DicecourtError(f"{path}: is also standard output, and one would replace the other")
    is_source = _real(path).suffix.lower() in _SOURCE_SUFFIXES
    head = _head_of(path)
    if head is None or not (re.match(kind.start, head) if head else not is_source):
        raise DicecourtError(f"{path}: exists and is no earlier {kind.name}; remove it, or choose another name")
    if not os.access(path, os.W_OK):
        raise DicecourtError(f"{path}: cannot be written: it is read-only")


def _head_of(path: str | Path) -> bytes | None:
    """None if it cannot be read. A killed run leaves a compressed file with no end, which `gzip` would not read."""
    try:
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
        return zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES) if head[:2] == b"\x1f\x8b" else head
    except (OSError, zlib.error):
        return None
