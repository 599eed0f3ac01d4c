"""The tables of a stored run, their checksums, and the step from version 1 to version 2."""

import json
import sqlite3
import zlib
from typing import NamedTuple, TypeVar

import msgspec

from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.outcomes import Incident, Thinking

STORE_VERSION = 2
Decoded = TypeVar("Decoded")

_EXTENT = "CREATE TABLE extent (deals INTEGER NOT NULL, checksum INTEGER NOT NULL)"  # shows a lost last batch
# Added when a run is started or resumed. No result depends on it, so a store may lack it.
PRINTS = """CREATE TABLE IF NOT EXISTS prints (
    entrant INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- of the batch that they came with
    data BLOB NOT NULL,
    checksum INTEGER NOT NULL,  -- of all the above
    PRIMARY KEY (entrant, position)
)"""
_TABLES = (
    "CREATE TABLE manifest (json TEXT NOT NULL, checksum INTEGER NOT NULL)",
    """CREATE TABLE batches (
    position INTEGER PRIMARY KEY,  -- of the batch's first deal, among this shard's
    deals INTEGER NOT NULL,
    outcomes BLOB NOT NULL,        -- three little-endian 32-bit numbers a game: ending, turns, decisions
    notes TEXT NOT NULL,           -- JSON: seconds, thinking times, incidents and perhaps luck
    checksum INTEGER NOT NULL,     -- CRC-32 of the outcomes
    log_form TEXT NOT NULL,
    log_checksum INTEGER NOT NULL,
    row_checksum INTEGER NOT NULL, -- of all the above
    log BLOB NOT NULL              -- zlib
)""",
    _EXTENT,
)


class Damage(sqlite3.DatabaseError):
    """What is stored is not what was written."""


class Notes(NamedTuple):
    seconds: float
    thinking: dict[int, Thinking]
    incidents: list[Incident]
    luck: tuple[int, ...] = ()


class Row(NamedTuple):
    """A batch without its log, which a report does not read. Version 1 lacks the last two."""

    position: int
    deals: int
    outcomes: bytes
    notes: str
    checksum: int
    log_form: str
    log_checksum: int = 0
    row_checksum: int = 0

    @classmethod
    def of(cls, position: int, batch: Batch, log_form: str, log: bytes) -> "Row":
        notes = json.dumps([batch.seconds, batch.thinking, batch.incidents, *([batch.luck] if batch.luck else [])])
        return cls(position, len(batch.deals), batch.outcomes, notes, zlib.crc32(batch.outcomes), log_form).sealed(log)

    def read_notes(self) -> Notes:
        return decode(self.notes, Notes)

    def sealed(self, log: bytes) -> "Row":
        row = self._replace(log_checksum=zlib.crc32(log))
        return row._replace(row_checksum=row._own_checksum())

    def _own_checksum(self) -> int:
        return checksum_of(self.position, self.deals, self.notes, self.checksum, self.log_form, self.log_checksum)

    def is_intact(self, version: int) -> bool:
        return (
            all(type(value) is kind for value, kind in zip(self, Row.__annotations__.values(), strict=True))
            and zlib.crc32(self.outcomes) == self.checksum
            and (version == 1 or self.row_checksum == self._own_checksum())
        )


def row_columns(version: int) -> str:
    return ", ".join(Row._fields[:-2] if version == 1 else Row._fields)


def checksum_of(*values: object) -> int:
    return zlib.crc32(ascii(values).encode())


def decode(text: str, kind: type[Decoded]) -> Decoded:
    """Through `json`, which keeps a file name that is not UTF-8."""
    try:
        return msgspec.convert(json.loads(text), kind, str_keys=True)
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise Damage(str(error)) from None


def create_tables(database: sqlite3.Connection) -> None:
    for statement in (*_TABLES, f"PRAGMA user_version = {STORE_VERSION}"):
        database.execute(statement)


def upgrade_tables(database: sqlite3.Connection) -> None:
    """From version 1, within the caller's transaction. Columns are only added, so a report under way is not upset."""
    for table, column in (("manifest", "checksum"), ("batches", "log_checksum"), ("batches", "row_checksum")):
        database.execute(f"ALTER TABLE {table} ADD COLUMN {column} INTEGER NOT NULL DEFAULT 0")
    database.execute(_EXTENT)
    for (position,) in database.execute("SELECT position FROM batches").fetchall():
        query = f"SELECT {row_columns(1)}, log FROM batches WHERE position = ?"
        *values, log = database.execute(query, [position]).fetchone()
        row = Row(*values).sealed(log)
        update = "UPDATE batches SET log_checksum = ?, row_checksum = ? WHERE position = ?"
        database.execute(update, [row.log_checksum, row.row_checksum, position])
    database.execute(f"PRAGMA user_version = {STORE_VERSION}")
