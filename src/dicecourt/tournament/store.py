"""A run's folder: one SQLite file, to which batches are added in order."""

import contextlib
import fcntl
import itertools
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.outcomes import OUTCOME, Incident, Thinking
from dicecourt.scheduling.tally import Tally
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.manifest import Manifest

STORE_VERSION = 1
FILE_NAME = "run.sqlite"
_COMMIT_SECONDS = 0.5
_SCHEMA = f"""
BEGIN;
CREATE TABLE manifest (json TEXT NOT NULL);
CREATE TABLE batches (
    position INTEGER PRIMARY KEY,  -- of the batch's first deal, among this shard's
    deals INTEGER NOT NULL,
    outcomes BLOB NOT NULL,        -- three little-endian 32-bit numbers a game: ending, turns, decisions
    notes TEXT NOT NULL,           -- JSON: seconds, thinking times, incidents
    checksum INTEGER NOT NULL,     -- CRC-32 of the outcomes
    log_form TEXT NOT NULL,
    log BLOB NOT NULL              -- zlib
);
PRAGMA user_version = {STORE_VERSION};
COMMIT;
"""
_notes = msgspec.json.Decoder(tuple[float, dict[int, Thinking], list[Incident]])


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database
        self._committed_at = 0.0
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > STORE_VERSION:
            raise DicecourtError(f"{folder}: the run is stored in format {version}; this release reads {STORE_VERSION}")
        row = database.execute("SELECT json FROM manifest").fetchone() if version else None
        self.is_blank = version == 0
        self.manifest = msgspec.json.decode(row[0], type=Manifest) if row else None

    @classmethod
    @contextlib.contextmanager
    def for_reading(cls, folder: str | Path) -> Iterator["Store"]:
        if not Path(folder, FILE_NAME).is_file():
            raise DicecourtError(f"{folder}: no run is stored here")
        with cls._opened(Path(folder)) as store:
            yield store

    @classmethod
    @contextlib.contextmanager
    def for_writing(cls, folder: str | Path) -> Iterator["Store"]:
        Path(folder).mkdir(parents=True, exist_ok=True)
        with Path(folder, "lock").open("a") as lock:
            try:
                # A record lock, which workers do not inherit and which ends with this process, however that ends.
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise DicecourtError(f"{folder}: another run is using this folder") from None
            with cls._opened(Path(folder)) as store:
                if store.is_blank:
                    store._database.executescript(_SCHEMA)
                try:
                    yield store
                except BaseException:
                    with contextlib.suppress(sqlite3.Error):
                        store._database.commit()
                    raise
                store._database.commit()

    @classmethod
    @contextlib.contextmanager
    def _opened(cls, folder: Path) -> Iterator["Store"]:
        try:
            with contextlib.closing(sqlite3.connect(folder / FILE_NAME, timeout=60)) as database:
                database.execute("PRAGMA cache_size = -256")  # rows are written and read once, in order
                yield cls(folder, database)
        except sqlite3.OperationalError as error:
            raise DicecourtError(f"{folder}: {error}; what is stored is safe, and the same command resumes") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError, zlib.error) as error:
            raise DicecourtError(f"{folder}: the stored run is damaged: {error}") from None

    def agree(self, manifest: Manifest) -> None:
        """Record what is being run, unless the folder holds something else."""
        stored = self.manifest or manifest
        differences = stored.differences(manifest)
        if manifest.shard != stored.shard:
            differences.append("--shard is {}/{}, not {}/{}".format(*manifest.shard, *stored.shard))
        if not differences and len(manifest.deals) < self.count_deals():
            differences.append(f"--games {manifest.games} is fewer than it has played, of {stored.games}")
        if differences:
            raise DicecourtError(f"{self.folder} holds another run: {'; '.join(differences)}")
        self._database.execute("DELETE FROM manifest")
        self._database.execute("INSERT INTO manifest VALUES (?)", [json.dumps(msgspec.to_builtins(manifest))])
        self._database.commit()
        self.manifest = manifest

    def count_deals(self, log_form: str = "") -> int:
        """Those stored or, with a form, those up to the first that lacks such a log."""
        query = "SELECT min(position) FROM batches WHERE log_form != ?1 AND ?1 != ''"
        lacking = self._database.execute(query, [log_form]).fetchone()[0]
        last = self._database.execute("SELECT position + deals FROM batches ORDER BY position DESC LIMIT 1").fetchone()
        return int(lacking if lacking is not None else last[0] if last else 0)

    def add(self, batch: Batch, log_form: str) -> None:
        assert self.manifest is not None
        notes = json.dumps([batch.seconds, batch.thinking, batch.incidents])
        position, checksum = self.manifest.deals.index(batch.deals.start), zlib.crc32(batch.outcomes)
        row = position, len(batch.deals), batch.outcomes, notes, checksum, log_form, zlib.compress(batch.log, 1)
        self._database.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self._database.commit()
            self._committed_at = time.monotonic()

    def batches(self, deals: int, with_logs: bool = False) -> Iterator[Batch]:
        """The first so many deals."""
        assert self.manifest is not None
        schedule, all_deals, position = self.manifest.schedule, self.manifest.deals, 0
        seatings = schedule.seatings(all_deals)
        # A query for each batch, so that a slow report does not keep a live run from committing.
        log = "log" if with_logs else "NULL"
        query = f"SELECT deals, outcomes, notes, checksum, {log} FROM batches WHERE position = ?"
        while position < min(deals, len(all_deals)):
            row = self._database.execute(query, [position]).fetchone()
            if not row or zlib.crc32(row[1]) != row[3] or not 0 < len(row[1]) == row[0] * schedule.seats * OUTCOME.size:
                raise sqlite3.DatabaseError(f"the batch at deal {position + 1} is missing or altered")
            part, (seconds, thinking, incidents) = all_deals[position : position + row[0]], _notes.decode(row[2])
            tally = Tally.of(schedule.seats, part, itertools.islice(seatings, len(part)), row[1])
            yield Batch(part, row[1], thinking, incidents, zlib.decompress(row[4]) if row[4] else b"", tally, seconds)
            position += len(part)
