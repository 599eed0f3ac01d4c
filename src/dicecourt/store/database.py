"""The lock and the SQLite file of a folder that holds a run or a league."""

import contextlib
import fcntl
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import STORE_FILE, STORE_LOCK

LEAGUE_ID = int.from_bytes(b"dclg")  # SQLite's `application_id`. A run's is 0
_ACCESS_ERRORS = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_MACHINE_ERRORS = (*_ACCESS_ERRORS, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


@contextlib.contextmanager
def locked(folder: str | Path) -> Iterator[None]:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        lock = Path(folder, STORE_LOCK).open("a")  # noqa: SIM115
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise DicecourtError(f"{folder}: a run cannot be stored here: {cause}") from None
    with lock:
        try:
            # A record lock, which workers do not inherit and which ends with this process, however that ends.
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise DicecourtError(f"{folder}: another run is using this folder") from None
        yield


@contextlib.contextmanager
def connected(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder.absolute() / STORE_FILE  # SQLite may take a name that starts with `file:` as a URI
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        raise DicecourtError(f"{folder}: {cause_of(error, path)}") from None


def cause_of(error: sqlite3.DatabaseError, path: Path) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code not in _MACHINE_ERRORS:
        return f"the stored run is damaged: {error}"
    if path.exists() and not os.access(path, os.R_OK):
        return f"there is no permission to read {STORE_FILE}"
    if code != sqlite3.SQLITE_BUSY and not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)):
        if os.path.exists(f"{path}-journal"):
            return "the run was killed as it wrote, and cannot be mended while read-only; use a writable copy of it"
        return "it is read-only; use a writable copy of it"
    return f"{error}; what is stored is safe, and the same command resumes"
