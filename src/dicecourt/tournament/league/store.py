"""A league's folder: a cache of deals by table and round, and a record of each call."""

import contextlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from dicecourt.scheduling.outcomes import Incident, Thinking
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import STORE_FILE
from dicecourt.tournament.database import LEAGUE_ID, connected, locked
from dicecourt.tournament.manifest import Manifest
from dicecourt.tournament.results.league import LeagueCall
from dicecourt.tournament.store_format import Damage, checksum_of, decode

LEAGUE_VERSION = 1
_COMMIT_SECONDS = 0.5
_TABLES = (
    """CREATE TABLE calls (
    number INTEGER PRIMARY KEY,
    json TEXT NOT NULL,         -- its field and settings and, once it has finished, its standings
    checksum INTEGER NOT NULL
)""",
    """CREATE TABLE deals (
    key TEXT NOT NULL,          -- a hash of the table's labels and entries
    round INTEGER NOT NULL,
    outcomes BLOB NOT NULL,
    notes TEXT NOT NULL,        -- JSON
    checksum INTEGER NOT NULL,  -- of all the above
    log BLOB NOT NULL,          -- the text form, in zlib
    PRIMARY KEY (key, round)
)""",
    f"PRAGMA application_id = {LEAGUE_ID}",
    f"PRAGMA user_version = {LEAGUE_VERSION}",
)


class Call(msgspec.Struct, frozen=True):
    manifest: Manifest
    anchor: str | None = None
    summary: LeagueCall | None = None  # None until it has finished


class Notes(msgspec.Struct, omit_defaults=True):
    """An entrant is its place among the table's labels, and an incident's game is its rotation.

    The times and prints of deals that were played together are kept with the first.
    """

    seconds: float = 0.0
    thinking: dict[int, Thinking] = {}
    incidents: list[Incident] = []
    prints: dict[int, bytes] = {}
    luck: list[int] = []


class Deal(NamedTuple):
    key: str
    round: int
    outcomes: bytes
    notes: Notes


class LeagueStore:
    def __init__(self, folder: str | Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database
        self._pending: list[tuple[str, int, bytes, str, int, bytes]] = []
        self._committed_at = 0.0
        self.is_league: bool = database.execute("PRAGMA application_id").fetchone()[0] == LEAGUE_ID
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if self.is_league and version != LEAGUE_VERSION:
            raise DicecourtError(f"{folder}: the league is in format {version}; this release reads {LEAGUE_VERSION}")

    @classmethod
    @contextlib.contextmanager
    def for_reading(cls, folder: str | Path) -> Iterator["LeagueStore"]:
        if not Path(folder, STORE_FILE).is_file():
            raise DicecourtError(f"{folder}: no league is stored here")
        with connected(Path(folder)) as database:
            yield cls(folder, database)

    @classmethod
    @contextlib.contextmanager
    def for_writing(cls, folder: str | Path) -> Iterator["LeagueStore"]:
        with locked(folder), connected(Path(folder)) as database:
            store = cls(folder, database)
            if not store.is_league and database.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise DicecourtError(f"{folder} holds a run, not a league; choose another --out")
            try:
                yield store
            except BaseException:
                with contextlib.suppress(sqlite3.Error):
                    store.commit()
                raise

    def calls(self) -> list[Call]:
        """Oldest first."""
        rows = self._database.execute("SELECT * FROM calls ORDER BY number").fetchall() if self.is_league else []
        if any(row[::2] != (number, checksum_of(number, row[1])) for number, row in enumerate(rows, 1)):
            raise Damage("the record of its calls is altered")
        return [decode(text, Call) for _, text, _ in rows]

    def record(self, number: int, call: Call) -> None:
        text = json.dumps(msgspec.to_builtins(call))
        with self._database:
            self._database.execute("BEGIN")
            for statement in () if self.is_league else _TABLES:
                self._database.execute(statement)
            self._database.execute("REPLACE INTO calls VALUES (?, ?, ?)", [number, text, checksum_of(number, text)])
        self.is_league = True

    def rounds_of(self, key: str) -> set[int]:
        return {row[0] for row in self._database.execute("SELECT round FROM deals WHERE key = ?", [key])}

    def add(self, deal: Deal, log: bytes) -> None:
        values = deal.key, deal.round, deal.outcomes, json.dumps(msgspec.to_builtins(deal.notes))
        self._pending.append((*values, checksum_of(*values), zlib.compress(log, 1)))

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        if self._pending:
            with self._database:
                self._database.execute("BEGIN")
                self._database.executemany("REPLACE INTO deals VALUES (?, ?, ?, ?, ?, ?)", self._pending)
            self._pending, self._committed_at = [], time.monotonic()

    def deal(self, key: str, round_number: int) -> Deal:
        query = "SELECT outcomes, notes, checksum FROM deals WHERE key = ? AND round = ?"
        row = self._database.execute(query, [key, round_number]).fetchone()
        if not row or row[2] != checksum_of(key, round_number, *row[:2]):
            raise Damage(f"a table of round {round_number + 1} is missing or altered")
        return Deal(key, round_number, row[0], Notes() if row[1] == "{}" else decode(row[1], Notes))

    def log(self, key: str, round_number: int) -> bytes:
        try:
            query = "SELECT log FROM deals WHERE key = ? AND round = ?"
            return zlib.decompress(self._database.execute(query, [key, round_number]).fetchone()[0])
        except (zlib.error, TypeError, sqlite3.DatabaseError):
            raise DicecourtError(f"{self.folder}: a transcript of round {round_number + 1} is damaged") from None
