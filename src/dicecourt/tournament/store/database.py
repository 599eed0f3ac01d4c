"""What the folders of a run and of a league share: the lock, the SQLite file, checksums and buffered writes."""

import contextlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Self, TypeVar

import msgspec

from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import STORE_FILE, STORE_LOCK, take_lock
from dicecourt.tournament.store.manifest import Manifest

LEAGUE_ID = int.from_bytes(b"dclg")  # SQLite's `application_id`. A run's is 0
_ACCESS_ERRORS = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_MACHINE_ERRORS = (*_ACCESS_ERRORS, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_COMMIT_SECONDS = 0.5
_MAX_PENDING_BYTES = 4 << 20
Decoded = TypeVar("Decoded")
Statement = tuple[str, Sequence[object]]


class Damage(sqlite3.DatabaseError):
    """What is stored is not what was written."""


class Store:
    """Writes wait in memory and go in short transactions, so that readers are not locked out while a bot thinks."""

    holds: ClassVar[str]  # "run" or "league"

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.manifest: Manifest | None = None  # None until something is stored
        self._database = database
        self._pending: list[Statement] = []
        self._pending_bytes = 0
        self._committed_at = 0.0
        try:
            with self._transaction():  # so that a run that is still going is read as it was at one moment
                self.is_league: bool = database.execute("PRAGMA application_id").fetchone()[0] == LEAGUE_ID
                self._version: int = database.execute("PRAGMA user_version").fetchone()[0]
                self._is_empty = not database.execute("SELECT 1 FROM sqlite_master").fetchone()
                self._read_heading()
        except (UnicodeDecodeError, MemoryError):  # SQLite quotes a damaged table's name, and trusts a damaged length
            raise Damage("its tables cannot be read") from None

    def _read_heading(self) -> None:
        """Check the format, and read the manifest."""

    @classmethod
    @contextlib.contextmanager
    def for_reading(cls, folder: str | Path) -> Iterator[Self]:
        if not Path(folder, STORE_FILE).is_file():
            raise DicecourtError(f"{folder}: no {cls.holds} is stored here")
        with _connected(Path(folder)) as database:
            yield cls(Path(folder), database)

    @classmethod
    @contextlib.contextmanager
    def for_writing(cls, folder: str | Path) -> Iterator[Self]:
        with _locked(folder), _connected(Path(folder)) as database:
            store = cls(Path(folder), database)
            try:
                yield store
            except BaseException:
                with contextlib.suppress(sqlite3.Error):
                    store.commit()
                raise
            store.commit()

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN")
            yield

    def _write(self, statements: list[Statement], size: int) -> None:
        """Queue statements to be committed together. Each must bear repeating, since Ctrl-C may follow a commit."""
        self._pending += statements
        self._pending_bytes += size
        self.commit_if_due()

    def commit_if_due(self) -> None:
        """Call this while waiting too, or a long game keeps those before it from being stored."""
        if self._pending_bytes > _MAX_PENDING_BYTES or time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        if self._pending:
            with self._transaction():
                for statement, values in self._pending:
                    self._database.execute(statement, values)
            self._pending = []
            self._pending_bytes = 0
            self._committed_at = time.monotonic()


def holds_league(folder: str | Path) -> bool:
    if not Path(folder, STORE_FILE).is_file():
        return False
    with Store.for_reading(folder) as store:
        return store.is_league


@contextlib.contextmanager
def _locked(folder: str | Path) -> Iterator[None]:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        lock = Path(folder, STORE_LOCK).open("a")  # noqa: SIM115
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise DicecourtError(f"{folder}: a run cannot be stored here: {cause}") from None
    with lock:
        if not take_lock(lock.fileno()):
            raise DicecourtError(f"{folder}: another run is using this folder")
        yield


@contextlib.contextmanager
def _connected(folder: Path) -> Iterator[sqlite3.Connection]:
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
    if not path.parent.exists() or getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED":
        return "it has gone: it was moved or removed during the run. What it held is safe wherever it went"
    if path.exists() and not os.access(path, os.R_OK):
        return f"there is no permission to read {STORE_FILE}"
    if code != sqlite3.SQLITE_BUSY and not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)):
        if os.path.exists(f"{path}-journal"):
            return "the run was killed as it wrote, and cannot be mended while read-only; use a writable copy of it"
        return "it is read-only; use a writable copy of it"
    return f"{error}; what is stored is safe, and the same command resumes"


def checksum_of(*values: object) -> int:
    return zlib.crc32(ascii(values).encode())


def decode(text: str, kind: type[Decoded]) -> Decoded:
    """Decode through `json`, which keeps a file name that is not UTF-8."""
    try:
        return msgspec.convert(json.loads(text), kind, str_keys=True)
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise Damage(str(error)) from None
