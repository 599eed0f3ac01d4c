"""A run's folder: batches of deals, added in order. An older version is read as it is, and upgraded when resumed."""

import contextlib
import itertools
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import STORE_FILE
from dicecourt.tournament.schedule.outcomes import OUTCOME, Incident, Thinking
from dicecourt.tournament.schedule.prints import PrintCap
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.store.database import Damage, Statement, Store, cause_of, checksum_of, decode
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.store.migrations import UNCHECKED_IN_VERSION_1

# Version 2 added checksums, 3 the CPU times in a batch's notes, and 4 the manifest's request and data.
STORE_VERSION = 4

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


class BatchNotes(NamedTuple):
    seconds: float
    thinking: dict[int, Thinking]
    incidents: list[Incident]
    luck: tuple[int, ...] = ()


class BatchRow(NamedTuple):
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
    def of(cls, position: int, batch: Batch, log_form: str, log: bytes) -> "BatchRow":
        notes = json.dumps([batch.seconds, batch.thinking, batch.incidents, *([batch.luck] if batch.luck else [])])
        return cls(position, len(batch.deals), batch.outcomes, notes, zlib.crc32(batch.outcomes), log_form).sealed(log)

    def read_notes(self) -> BatchNotes:
        return decode(self.notes, BatchNotes)

    def sealed(self, log: bytes) -> "BatchRow":
        row = self._replace(log_checksum=zlib.crc32(log))
        return row._replace(row_checksum=row._own_checksum())

    def _own_checksum(self) -> int:
        return checksum_of(self.position, self.deals, self.notes, self.checksum, self.log_form, self.log_checksum)

    def is_intact(self, version: int) -> bool:
        return (
            all(type(value) is kind for value, kind in zip(self, BatchRow.__annotations__.values(), strict=True))
            and zlib.crc32(self.outcomes) == self.checksum
            and (version == 1 or self.row_checksum == self._own_checksum())
        )


def row_columns(version: int) -> str:
    return ", ".join(BatchRow._fields[:-2] if version == 1 else BatchRow._fields)


def create_tables(database: sqlite3.Connection) -> None:
    for statement in _TABLES:
        database.execute(statement)


def upgrade_tables(database: sqlite3.Connection) -> None:
    """Bring the tables up from version 1, within the caller's transaction.

    Columns are only added, so a report under way is not upset.
    """
    for table, column in (("manifest", "checksum"), ("batches", "log_checksum"), ("batches", "row_checksum")):
        database.execute(f"ALTER TABLE {table} ADD COLUMN {column} INTEGER NOT NULL DEFAULT 0")
    database.execute(_EXTENT)
    for (position,) in database.execute("SELECT position FROM batches").fetchall():
        query = f"SELECT {row_columns(1)}, log FROM batches WHERE position = ?"
        *values, log = database.execute(query, [position]).fetchone()
        row = BatchRow(*values).sealed(log)
        update = "UPDATE batches SET log_checksum = ?, row_checksum = ? WHERE position = ?"
        database.execute(update, [row.log_checksum, row.row_checksum, position])


class RunStore(Store):
    holds = "run"

    def _read_heading(self) -> None:
        execute = self._database.execute
        version = self._version
        self._print_cap = PrintCap()
        self._deals = 0
        execute("PRAGMA cache_size = -256")  # rows are written and read once, in order
        if self.is_league:
            raise DicecourtError(f"{self.folder} holds a league, not a run")
        if version > STORE_VERSION:
            formats = f"format {version}; this release reads up to {STORE_VERSION}"
            raise DicecourtError(f"{self.folder}: the run is stored in {formats}")
        if version < 1:
            if version or not self._is_empty:
                raise Damage(f"{STORE_FILE} holds tables of no known format")
            return
        row = execute("SELECT * FROM manifest").fetchone()
        last = execute("SELECT position + deals FROM batches ORDER BY position DESC LIMIT 1").fetchone()
        if version == 1 and not row and not last:  # stopped before it began
            return
        if not row or row[1:] != (() if version == 1 else (checksum_of(row[0]),)):
            raise Damage("its settings are missing or altered")
        self.manifest = decode(row[0], Manifest)
        self._deals = last[0] if last else 0
        extent = [(self._deals, checksum_of(self._deals))]
        if not (isinstance(self._deals, int) and 0 <= self._deals <= len(self.manifest.deals)) or (
            version > 1 and execute("SELECT deals, checksum FROM extent").fetchall() != extent
        ):
            raise Damage("its last batch is missing or altered")

    def agree(self, manifest: Manifest, notice: Callable[[str], None]) -> None:
        """Record what is being run, unless the folder holds something else. An older version is upgraded."""
        self.commit()
        stored = self.manifest or manifest
        differences = stored.differences(manifest)
        if manifest.shard != stored.shard:
            differences.append("--shard is {}/{}, not {}/{}".format(*manifest.shard, *stored.shard))
        if not differences and len(manifest.deals) < self._deals:
            differences.append(f"--games {manifest.games} is fewer than it has played, of {stored.games}")
        if differences:
            raise DicecourtError(f"{self.folder} holds another run: {'; '.join(differences)}")
        is_upgrade = self._version == 1 and self.manifest is not None
        if is_upgrade:
            for _ in self.batches(self._deals, with_logs=True):  # damage must not be given a checksum
                pass
        text = json.dumps(msgspec.to_builtins(manifest))
        with self._transaction():
            if self._version == 0:
                create_tables(self._database)
            elif self._version == 1:
                upgrade_tables(self._database)
            self._database.execute(f"PRAGMA user_version = {STORE_VERSION}")
            self._database.execute(PRINTS)
            printed = self._database.execute("SELECT entrant, sum(length(data)) FROM prints GROUP BY 1")
            self._print_cap = PrintCap(dict(printed))
            self._database.execute("DELETE FROM manifest")
            self._database.execute("INSERT INTO manifest VALUES (?, ?)", [text, checksum_of(text)])
            self._database.execute("DELETE FROM extent")
            self._database.execute("INSERT INTO extent VALUES (?, ?)", [self._deals, checksum_of(self._deals)])
        self.manifest = manifest
        self._version = STORE_VERSION
        if is_upgrade:
            notice(f"{self.folder} is now stored in format {STORE_VERSION}. {UNCHECKED_IN_VERSION_1}")

    def count_deals(self, log_form: str = "") -> int:
        """Count the deals that are stored or, given a form, those up to the first that lacks such a log."""
        query = "SELECT min(position) FROM batches WHERE log_form != ?"
        lacking = self._database.execute(query, [log_form]).fetchone()[0] if log_form else None
        return self._deals if lacking is None else self._row_at(lacking).position

    def add(self, batch: Batch, log_form: str) -> None:
        assert self.manifest is not None
        log = zlib.compress(batch.log, 1)
        position = self.manifest.deals.index(batch.deals.start)
        row = BatchRow.of(position, batch, log_form, log)
        insert = f"REPLACE INTO batches ({row_columns(STORE_VERSION)}, log) VALUES ({'?, ' * len(row)}?)"
        statements: list[Statement] = [(insert, (*row, log))]
        for entrant, printed in batch.prints.items():
            if data := self._print_cap.take(entrant, printed):
                values = entrant, position, data, checksum_of(entrant, position, data)
                statements.append(("REPLACE INTO prints VALUES (?, ?, ?, ?)", values))
        self._deals = position + row.deals
        extent = "UPDATE extent SET deals = ?, checksum = ?", (self._deals, checksum_of(self._deals))
        self._write([*statements, extent], len(log))

    def batches(self, deals: int, with_logs: bool = False) -> Iterator[Batch]:
        """Yield the batches of the first so many deals."""
        assert self.manifest is not None
        schedule = self.manifest.schedule
        all_deals = self.manifest.deals
        position = 0
        seatings = schedule.seatings(all_deals)
        while position < min(deals, len(all_deals)):
            row = self._row_at(position)
            part = all_deals[position : position + row.deals]
            if not 0 < len(row.outcomes) == len(part) * schedule.seats * OUTCOME.size or len(part) != row.deals:
                raise _altered(position)
            seconds, thinking, incidents, luck = row.read_notes()
            luck_expected = len(part) * schedule.seats**2 if self.manifest.setup.judge else 0
            if len(luck) != luck_expected:
                raise _altered(position)
            tally = Tally.of(schedule.seats, part, itertools.islice(seatings, len(part)), row.outcomes, luck)
            yield Batch(
                part,
                row.outcomes,
                thinking,
                incidents,
                self._log_of(row) if with_logs else b"",
                tally,
                seconds,
                luck=list(luck),
            )
            position += len(part)

    def log_of(self, batch: Batch) -> bytes:
        """Return the log of one of `batches`, in whichever form it was stored."""
        assert self.manifest is not None
        try:
            return self._log_of(self._row_at(self.manifest.deals.index(batch.deals.start)))
        except sqlite3.DatabaseError as error:  # the caller may be outside `for_reading`
            raise DicecourtError(f"{self.folder}: {cause_of(error, self.folder / STORE_FILE)}") from None

    def prints(self, entrant: int) -> bytes | None:
        """Return what an entrant printed, or None if this store has never kept any prints."""
        if not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'prints'").fetchone():
            return None
        rows = self._database.execute("SELECT * FROM prints WHERE entrant = ? ORDER BY position", [entrant]).fetchall()
        if any(row[3:] != (checksum_of(*row[:3]),) for row in rows):
            raise Damage("a bot's prints are altered")
        return b"".join(row[2] for row in rows)

    def _row_at(self, position: int) -> BatchRow:
        # A query for each batch, so that a slow report does not keep a live run from committing.
        query = f"SELECT {row_columns(self._version)} FROM batches WHERE position = ?"
        values = self._database.execute(query, [position]).fetchone()
        if not values or values[0] != position or not BatchRow(*values).is_intact(self._version):
            raise _altered(position)
        return BatchRow(*values)

    def _log_of(self, row: BatchRow) -> bytes:
        (log,) = self._database.execute("SELECT log FROM batches WHERE position = ?", [row.position]).fetchone()
        if isinstance(log, bytes) and (self._version == 1 or zlib.crc32(log) == row.log_checksum):
            with contextlib.suppress(zlib.error):
                return zlib.decompress(log)
        raise _altered(row.position)


def _altered(position: int) -> Damage:
    return Damage(f"the batch at deal {position + 1} is missing or altered")
