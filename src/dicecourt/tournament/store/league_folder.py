"""A league's folder: a cache of deals by table and round, and a record of each call."""

import hashlib
import itertools
import json
import re
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import msgspec

from dicecourt.referee.transcripts.writing import games_in_log
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.results.standings import LeagueCall, LeagueResults, Ruling, RunInfo
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.schedule.outcomes import OUTCOME, Incident, Thinking, add_thinking, forfeits_in
from dicecourt.tournament.schedule.prints import PrintCap
from dicecourt.tournament.schedule.tables import Table
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.store.database import LEAGUE_ID, Damage, Store, checksum_of, decode
from dicecourt.tournament.store.manifest import Manifest

# Version 2 added rings, rulings and reference bots, and 3 each table's own deals and an appeal's open games.
LEAGUE_VERSION = 3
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
)


GameKey = tuple[str, int, int]  # a table's key, a round and a rotation


class Call(msgspec.Struct, frozen=True):
    manifest: Manifest
    anchor: str | None = None
    summary: LeagueCall | None = None  # None until it has finished
    ruling: Ruling | None = None
    open_games: list[GameKey] | None = None  # of its appeal, those still to be played again. Not in version 2
    forfeits_again: int = 0  # among its appeal's other games


class DealNotes(msgspec.Struct, omit_defaults=True):
    """An entrant is its place among the table's labels, and an incident's game is its rotation.

    Of deals that were played together, an entrant's times and prints are kept with its first.
    """

    seconds: float = 0.0
    thinking: dict[int, Thinking] = {}
    incidents: list[Incident] = []
    prints: dict[int, bytes] = {}
    luck: list[int] = []


class StoredDeal(NamedTuple):
    key: str
    round: int
    outcomes: bytes
    notes: DealNotes


_ADD_DEAL = "REPLACE INTO deals VALUES (?, ?, ?, ?, ?, ?)"


def _row_of(deal: StoredDeal, log: bytes) -> tuple[str, int, bytes, str, int, bytes]:
    values = deal.key, deal.round, deal.outcomes, json.dumps(msgspec.to_builtins(deal.notes))
    packer = zlib.compressobj(1, wbits=13, memLevel=5)  # the usual tables take longer to clear than a deal does to pack
    return *values, checksum_of(*values), packer.compress(log) + packer.flush()


class LeagueStore(Store):
    holds = "league"

    def _read_heading(self) -> None:
        if not self.is_league and not self._is_empty:
            raise DicecourtError(f"{self.folder} holds a run, not a league")
        if self.is_league and not 1 <= self._version <= LEAGUE_VERSION:
            formats = f"format {self._version}; this release reads up to {LEAGUE_VERSION}"
            raise DicecourtError(f"{self.folder}: the league is in {formats}")
        rows = self._database.execute("SELECT * FROM calls ORDER BY number").fetchall() if self.is_league else []
        if any(row[::2] != (number, checksum_of(number, row[1])) for number, row in enumerate(rows, 1)):
            raise Damage("the record of its calls is altered")
        self.calls = [decode(text, Call) for _, text, _ in rows]  # oldest first
        self.manifest = self.calls[-1].manifest if self.calls else None

    def record(self, number: int, call: Call, *changed: tuple[StoredDeal, bytes]) -> None:
        """Store a call, and with it or not at all, these deals and their logs."""
        text = json.dumps(msgspec.to_builtins(call))
        with self._transaction():
            for statement in () if self.is_league else _TABLES:
                self._database.execute(statement)
            self._database.execute(f"PRAGMA user_version = {LEAGUE_VERSION}")
            self._database.execute("REPLACE INTO calls VALUES (?, ?, ?)", [number, text, checksum_of(number, text)])
            for deal, log in changed:
                self._database.execute(_ADD_DEAL, _row_of(deal, log))
        self.is_league = True
        self.calls[number - 1 : number] = [call]

    def results_of(self, call: Call, run_info: RunInfo, totals: Totals, played: int) -> LeagueResults:
        manifest = call.manifest
        results = totals.results(run_info, manifest.engine, replace(manifest.setup, kind="league"))
        results = replace(results, rulings=[each.ruling for each in self.calls if each.ruling])
        return LeagueResults(**vars(results), played=played)

    def rounds_of(self, key: str) -> set[int]:
        if not self.is_league:  # its first call makes the tables
            return set()
        return {row[0] for row in self._database.execute("SELECT round FROM deals WHERE key = ?", [key])}

    def add(self, deal: StoredDeal, log: bytes) -> None:
        row = _row_of(deal, log)
        self._write([(_ADD_DEAL, row)], len(row[-1]))

    def deal(self, key: str, round_number: int) -> StoredDeal:
        query = "SELECT outcomes, notes, checksum FROM deals WHERE key = ? AND round = ?"
        row = self._database.execute(query, [key, round_number]).fetchone()
        if not row or row[2] != checksum_of(key, round_number, *row[:2]):
            raise Damage(f"a table of round {round_number + 1} is missing or altered")
        return StoredDeal(key, round_number, row[0], DealNotes() if row[1] == "{}" else decode(row[1], DealNotes))

    def log(self, key: str, round_number: int) -> bytes:
        try:
            query = "SELECT log FROM deals WHERE key = ? AND round = ?"
            return zlib.decompress(self._database.execute(query, [key, round_number]).fetchone()[0])
        except (zlib.error, TypeError, sqlite3.DatabaseError):
            raise DicecourtError(f"{self.folder}: a transcript of round {round_number + 1} is damaged") from None


_DEALS_A_BATCH = 256
_NUMBER = re.compile(rb"\nnumber: [0-9]+")


class Tables:
    """Translates between the store, which knows tables, and the batches of one call, which know its field."""

    def __init__(self, store: LeagueStore, manifest: Manifest) -> None:
        assert manifest.code is not None
        self.store = store
        self.schedule = manifest.league_schedule
        self._count = self.schedule.table_count
        self.rounds = len(manifest.deals) // self._count
        self._entries = [(label, manifest.code.digests[label]) for label in manifest.run_info.labels]
        self._keys: dict[Table, str] = {}
        self._print_cap = PrintCap()

    def _place_of(self, deal: int) -> tuple[str, int]:
        """Return the key and the round under which a deal is stored."""
        members = self.schedule.members(deal)
        if members not in self._keys:
            entries = json.dumps([self._entries[member] for member in members])
            self._keys[members] = hashlib.sha256(entries.encode()).hexdigest()[:32]
        return self._keys[members], deal // self._count

    def has(self, deal: int) -> bool:
        key, round_number = self._place_of(deal)
        return round_number in self.store.rounds_of(key)

    def lacking_in_order(self, rounds: range) -> list[range]:
        """Return the deals of these rounds that are still to play, in stretches that are as long as can be."""
        stored = cache(self.store.rounds_of)
        stretches = []
        start = rounds.start * self._count
        for deal in range(start, end := rounds.stop * self._count):
            key, round_number = self._place_of(deal)
            if round_number in stored(key):
                stretches += [range(start, deal)] if start < deal else []
                start = deal + 1
        return [*stretches, range(start, end)] if start < end else stretches

    def lacking_by_table(self, rounds: range, max_live: int) -> list[range]:
        """Return the deals of these rounds that are still to play, as stretches of one table's rounds.

        A worker keeps only `max_live` bots running. So the tables come in blocks, in which all but the last member stay
        among that many, and each bot is started a few times and not for every table.
        """
        count = self._count
        if self.schedule.is_ring:  # its tables come in the order of their neighbours already
            deals = [deal for deal in range(rounds.start * count, rounds.stop * count) if not self.has(deal)]
            deals.sort(key=lambda deal: self.schedule.lane_of(deal, 0))  # each change of lane starts the bots afresh
            return [range(deal, deal + 1) for deal in deals]
        block = max(1, (max_live - 2) // (self.schedule.seats - 1))

        def order(table: int) -> list[int]:
            *first, last = self.schedule.members(table)
            return [*[member // block for member in first], last]

        stretches = []
        for table in sorted(range(count), key=order):
            stored = self.store.rounds_of(self._place_of(table)[0])
            start = rounds.start
            for stop in sorted({*[held for held in stored if held in rounds], rounds.stop}):
                if start < stop:
                    stretches.append(range(start * count + table, stop * count, count))
                start = stop + 1
        return stretches

    def forfeited_by(self, label: str) -> dict[GameKey, int]:
        """Return the stored games in which this entrant forfeited, each with its number from 0."""
        seats = self.schedule.seats
        games = {}
        for deal in range(self.rounds * self._count):
            names = [self.schedule.labels[entrant] for entrant in self.schedule.seating(deal)]
            if label in names and self.has(deal):
                key, round_number = self._place_of(deal)
                played = OUTCOME.iter_unpack(self.store.deal(key, round_number).outcomes)
                for rotation, (ending, _, _) in enumerate(played):
                    if (names.index(label) - rotation) % seats in forfeits_in(ending):
                        games[key, round_number, rotation] = deal * seats + rotation
        return games

    def with_game(self, game: int, batch: Batch) -> tuple[StoredDeal, bytes]:
        """Return a stored deal and its log, with one game replaced by this playing of it."""
        seats = self.schedule.seats
        deal, rotation = divmod(game, seats)
        members = self.schedule.members(deal)
        stored = self.store.deal(*self._place_of(deal))
        logs = games_in_log(self.store.log(*self._place_of(deal)))
        logs[rotation] = batch.log
        outcomes = bytearray(stored.outcomes)
        outcomes[rotation * OUTCOME.size : (rotation + 1) * OUTCOME.size] = batch.outcomes
        notes = stored.notes
        notes.luck[rotation * seats : (rotation + 1) * seats] = batch.luck
        notes.incidents = [incident for incident in notes.incidents if incident.game != rotation]
        notes.incidents += [
            each._replace(game=rotation, entrant=members.index(each.entrant)) for each in batch.incidents
        ]
        return stored._replace(outcomes=bytes(outcomes)), b"".join(logs)

    def keep(self, batch: Batch) -> None:
        seats = self.schedule.seats
        games = games_in_log(batch.log)
        size = seats * OUTCOME.size
        assert len(games) == len(batch.deals) * seats
        thinking, prints = dict(batch.thinking), dict(batch.prints)
        for at, deal in enumerate(batch.deals):
            members = self.schedule.members(deal)
            notes = DealNotes(0.0 if at else batch.seconds, luck=batch.luck[at * seats**2 : (at + 1) * seats**2])
            for place, entrant in enumerate(members):
                if entrant in thinking:
                    notes.thinking[place] = thinking.pop(entrant)
                if entrant in prints and (printed := self._print_cap.take(entrant, prints.pop(entrant))):
                    notes.prints[place] = printed
            notes.incidents = [
                incident._replace(game=(incident.game - 1) % seats, entrant=members.index(incident.entrant))
                for incident in batch.incidents
                if (incident.game - 1) // seats == deal
            ]
            outcomes = batch.outcomes[at * size : (at + 1) * size]
            log = b"".join(games[at * seats : (at + 1) * seats])
            self.store.add(StoredDeal(*self._place_of(deal), outcomes, notes), log)

    def batches(self, with_tally: bool = True) -> Iterator[Batch]:
        """Yield every deal of the call in order, with no logs."""
        seats = self.schedule.seats
        count = self._count
        for start in range(0, self.rounds * count, _DEALS_A_BATCH):
            batch = Batch(range(start, min(start + _DEALS_A_BATCH, self.rounds * count)))
            for deal in batch.deals:
                _, _, outcomes, notes = self.store.deal(*self._place_of(deal))
                members = self.schedule.members(deal)
                batch.outcomes += outcomes
                batch.luck += notes.luck
                batch.seconds += notes.seconds
                add_thinking(batch.thinking, {members[place]: each for place, each in notes.thinking.items()})
                batch.incidents += [
                    incident._replace(game=deal * seats + incident.game + 1, entrant=members[incident.entrant])
                    for incident in notes.incidents
                ]
                for place, printed in notes.prints.items():
                    batch.prints[members[place]] = batch.prints.get(members[place], b"") + printed
            if with_tally:
                seatings = self.schedule.seatings(batch.deals)
                batch.tally = Tally.of(seats, batch.deals, seatings, batch.outcomes, batch.luck)
            yield batch

    def log_of(self, deals: range) -> bytes:
        """Return the log of these deals, with the games numbered for this call's field."""
        numbers = itertools.count(deals.start * self.schedule.seats + 1)
        log = b"".join(self.store.log(*self._place_of(deal)) for deal in deals)
        return _NUMBER.sub(lambda _: b"\nnumber: %d" % next(numbers), log)
