"""Reads what `--out` stored: a run, all the shards of one, or a league."""

import contextlib
import heapq
import itertools
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from dicecourt.entrants.entries.entry import Entry, read_parameters
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import is_compiled
from dicecourt.games.catalog import Catalog
from dicecourt.referee.transcripts.model import Transcript
from dicecourt.referee.transcripts.writing import games_in_log
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import STORE_FILE, Paths, as_list
from dicecourt.support.words import listing
from dicecourt.tournament.results.standings import LeagueCall, LeagueResults, Results, Totals
from dicecourt.tournament.schedule.outcomes import OUTCOME, Incident
from dicecourt.tournament.schedule.tables import Table, rotated
from dicecourt.tournament.schedule.tally import MAX_PRINTED, Batch
from dicecourt.tournament.store.database import holds_league
from dicecourt.tournament.store.league_folder import Call, LeagueStore, Tables
from dicecourt.tournament.store.manifest import LEVELS, Manifest
from dicecourt.tournament.store.run_folder import RunStore
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.jobs import Job, Plan


class StoredGame(NamedTuple):
    number: int  # from 1
    labels: tuple[str, ...]  # by seat
    ending: int  # see `schedule.outcomes`
    turns: int
    decisions: int
    transcript: Callable[[], str | None]  # as text, or None if it is lost. Call it while the games are being read


class StoredRun(Protocol):
    manifest: Manifest

    def results(self, anchor: str | None = None) -> Results: ...

    def games(self) -> Generator[StoredGame, None, None]:
        """In the order of their numbers."""

    def prints(self, label: str) -> bytes | None:
        """One byte over `MAX_PRINTED` if they were cut. None if the store is too old to hold any."""

    def incidents(self, label: str) -> list[Incident]:
        """The first of each kind, at least."""


def games_in(
    batch: Batch, seatings: Iterable[Table], labels: Sequence[str], log: Callable[[], bytes]
) -> Iterator[StoredGame]:
    """`log` gives the batch's log in either form, or nothing. It is called only if a transcript is wanted."""

    @cache
    def texts() -> list[str]:
        return [game.decode() for game in games_in_log(log())]

    def transcript(index: int, number: int) -> str | None:
        if len(texts()) * OUTCOME.size != len(batch.outcomes):  # a game too long for a transcript is left out
            return next((text for text in texts() if f"\nnumber: {number}\n" in text), None)
        text = texts()[index]
        return msgspec.json.decode(text, type=Transcript).text() if text.startswith("{") else text

    outcomes = enumerate(OUTCOME.iter_unpack(batch.outcomes))
    for deal, seating in zip(batch.deals, seatings, strict=True):
        for rotation in range(len(seating)):
            index, (ending, turns, decisions) = next(outcomes)
            names = tuple(labels[entrant] for entrant in rotated(seating, rotation))
            number = deal * len(seating) + rotation + 1
            yield StoredGame(number, names, ending, turns, decisions, partial(transcript, index, number))


class StoredShards:
    """A `StoredRun`. Of a run that is still going, it reads the games that were stored when it was opened."""

    def __init__(self, folders: list[str]) -> None:
        manifests = [_manifest_in(folder) for folder in folders]
        _check_shards(folders, manifests)
        self.manifest = max(manifests, key=lambda manifest: manifest.games).with_judges_of(*manifests)
        self._deals: dict[str, int] = {}
        for folder, manifest in zip(folders, manifests, strict=True):
            with RunStore.for_reading(folder) as store:
                self._deals[folder] = min(store.count_deals(), len(manifest.deals))

    def _batches(self) -> Iterator[Batch]:
        for folder, deals in self._deals.items():
            with RunStore.for_reading(folder) as store:
                yield from store.batches(deals)

    def results(self, anchor: str | None = None) -> Results:
        manifest = self.manifest
        totals = Totals.for_schedule(manifest.schedule, manifest.anchor if anchor is None else anchor)
        for batch in self._batches():
            totals.add(batch)
        self.warn_if_incomplete(totals.tally.games)
        return totals.results(manifest.public_info, manifest.engine, manifest.setup)

    def warn_if_incomplete(self, games: int) -> None:
        if games < self.manifest.games:
            message = f"the run is not complete: {games:,} of its {self.manifest.games:,} games are stored"
            warnings.warn(message, DicecourtWarning, stacklevel=4)

    def games(self) -> Generator[StoredGame, None, None]:
        with contextlib.ExitStack() as stack:
            shards = [
                self._games_of(stack.enter_context(RunStore.for_reading(folder)), deals)
                for folder, deals in self._deals.items()
            ]
            yield from heapq.merge(*shards, key=lambda game: game.number)

    def _games_of(self, store: RunStore, deals: int) -> Iterator[StoredGame]:
        assert store.manifest is not None
        seatings = store.manifest.schedule.seatings(store.manifest.deals)
        for batch in store.batches(deals):
            tables = list(itertools.islice(seatings, len(batch.deals)))
            log = partial(self._log_of, store, batch, tables)
            yield from games_in(batch, tables, self.manifest.run_info.labels, log)

    def _log_of(self, store: RunStore, batch: Batch, tables: list[Table]) -> bytes:
        return store.log_of(batch) or self._rematch.log_of(batch, tables)

    @cached_property
    def _rematch(self) -> "Rematch":
        return Rematch(self.manifest)

    def prints(self, label: str) -> bytes | None:
        parts = []
        for folder in self._deals:
            with RunStore.for_reading(folder) as store:
                parts.append(store.prints(self.manifest.run_info.labels.index(label)))
        kept = [part for part in parts if part is not None]
        return b"".join(kept)[: MAX_PRINTED + 1] if kept else None

    def incidents(self, label: str) -> list[Incident]:
        return sorted(self._incidents.get(self.manifest.run_info.labels.index(label), {}).values())

    @cached_property
    def _incidents(self) -> dict[int, dict[object, Incident]]:
        found: dict[int, dict[object, Incident]] = {}  # by entrant and kind
        for batch in self._batches():
            for incident in batch.incidents:
                kinds = found.setdefault(incident.entrant, {})
                kinds[incident.kind] = min(incident, kinds.get(incident.kind, incident))
        return found


def _manifest_in(folder: str) -> Manifest:
    with RunStore.for_reading(folder) as store:
        if store.manifest is None:
            raise DicecourtError(f"{folder}: no run is stored here")
        return store.manifest


def _check_shards(folders: Sequence[str], manifests: Sequence[Manifest]) -> None:
    if not folders:
        raise DicecourtError("name the folder of a run")
    first = manifests[0]
    problems = []
    newest = next((manifest for manifest in manifests if manifest.code), first)
    count = first.shard[1]
    holders: dict[int, list[str]] = {}
    for folder, manifest in zip(folders, manifests, strict=True):
        differences = first.differences(manifest, LEVELS)
        if not differences and newest.code and manifest.code:  # version 1 cannot tell all that differs between these
            differences = newest.differences(manifest, LEVELS)
        if manifest.shard[1] != count:
            differences.append(f"it is one of {manifest.shard[1]} shards, not of {count}")
        if differences:
            problems.append(f"{folder} is of another run than {folders[0]}: {'; '.join(differences)}")
        else:
            holders.setdefault(manifest.shard[0], []).append(folder)
    problems += [f"shard {at}/{count} is repeated: {listing(held, 'and')}" for at, held in holders.items() if held[1:]]
    if missing := [f"{at}/{count}" for at in range(1, count + 1) if at not in holders]:
        problems.append(
            f"shard {missing[0]} is missing"
            if len(missing) == 1
            else f"shards {listing(missing, 'and', 20)} are missing"
        )
    if problems:
        raise DicecourtError("\n".join(problems))


class Rematch:
    """Plays stored games again for their transcripts. It runs nothing but built-in bots, whatever the store names."""

    def __init__(self, manifest: Manifest) -> None:
        setup = manifest.setup
        entrants = tuple(range(len(setup.labels)))
        self._plan = Plan(manifest.schedule, tuple(setup.labels), entrants, setup.max_turns, "text", None, True)
        self._runner: GameRunner | None = None
        catalog = Catalog()
        entries = []
        with contextlib.suppress(DicecourtError):  # the run may name a plugin's game, or any bot
            game = catalog.load_game(manifest.run_info.game, None, setup.options)
            for source in manifest.run_info.sources:
                name, _, parameters = source.partition(":")
                entries.append(Entry(source, bot=catalog.bot(name, game.name), parameters=read_parameters(parameters)))
            if game.board_hash == setup.board_hash and all(is_compiled(entry.bot) for entry in entries):
                self._runner = GameRunner(Lineup(game, tuple(entries)))

    def log_of(self, batch: Batch, seatings: list[Table]) -> bytes:
        """Nothing, if its games cannot be played again."""
        if self._runner is None or batch.incidents:  # a timeout would not come again
            return b""
        games = range(len(batch.deals) * self._plan.schedule.seats)
        again = self._runner.play(self._plan, Job(batch.deals, games, seatings))
        if again.outcomes != batch.outcomes:
            raise DicecourtError(f"the stored games from deal {batch.deals.start + 1} do not repeat in this release")
        return again.log


def results_of(store: LeagueStore, call: Call, anchor: str | None, played: int) -> LeagueResults:
    manifest = call.manifest
    tables = Tables(store, call.manifest)
    totals = Totals.for_schedule(tables.schedule, anchor)
    for batch in tables.batches():
        totals.add(batch)
    results = totals.results(manifest.public_info, manifest.engine, replace(manifest.setup, kind="league"))
    results = replace(results, rulings=[each.ruling for each in store.calls if each.ruling])
    return LeagueResults(**vars(results), played=played)


class StoredLeague:
    """A `StoredRun`."""

    def __init__(self, folder: str) -> None:
        with LeagueStore.for_reading(folder) as store:
            calls = store.calls
        finished = [(call, call.summary) for call in calls if call.summary]
        if not finished:
            raise DicecourtError(f"{folder}: no call of this league has finished; the same command resumes it")
        if not calls[-1].summary:
            message = f"{folder}: the league's last call has not finished, so this is of the call before it"
            warnings.warn(message, DicecourtWarning, stacklevel=3)
        self._folder = folder
        (self._call, self._summary) = finished[-1]
        self.manifest = self._call.manifest
        self._finished = finished

    @property
    def history(self) -> list[LeagueCall]:
        calls = []
        for call, summary in self._finished:  # release 1.2 stored every entry's path with its row
            sources = dict(zip(call.manifest.run_info.labels, call.manifest.public_info.sources, strict=True))
            calls.append(
                replace(summary, standings=[replace(row, source=sources[row.name]) for row in summary.standings])
            )
        return calls

    def results(self, anchor: str | None = None) -> LeagueResults:
        with LeagueStore.for_reading(self._folder) as store:
            return results_of(store, self._call, self._call.anchor if anchor is None else anchor, self._summary.played)

    def games(self) -> Generator[StoredGame, None, None]:
        with LeagueStore.for_reading(self._folder) as store:
            tables = Tables(store, self.manifest)
            for batch in tables.batches():
                seatings = tables.schedule.seatings(batch.deals)
                log = partial(tables.log_of, batch.deals)
                yield from games_in(batch, seatings, tables.schedule.labels, log)

    def prints(self, label: str) -> bytes:
        return self._notes.prints.get(self.manifest.run_info.labels.index(label), b"")

    def incidents(self, label: str) -> list[Incident]:
        return [each for each in self._notes.incidents if self.manifest.run_info.labels[each.entrant] == label]

    @cached_property
    def _notes(self) -> Batch:
        """Everyone's prints, and the first incident of each kind."""
        prints: dict[int, bytes] = {}
        kinds: dict[object, Incident] = {}
        with LeagueStore.for_reading(self._folder) as store:
            for batch in Tables(store, self.manifest).batches():
                for entrant, printed in batch.prints.items():
                    prints[entrant] = (prints.get(entrant, b"") + printed)[: MAX_PRINTED + 1]
                for incident in batch.incidents:
                    kinds.setdefault(incident.kind, incident)
        return Batch(range(0), incidents=list(kinds.values()), prints=prints)


def open_stored(folders: Paths) -> StoredRun:
    """Give every shard of a sharded run."""
    names = as_list(folders)
    return StoredLeague(names[0]) if len(names) == 1 and holds_league(names[0]) else StoredShards(names)


def stored_manifest(folder: str | Path, is_league: bool | None = None) -> Manifest | None:
    """Return that of the last command which played in this folder, if any did. `is_league` says what it must hold."""
    if not Path(folder, STORE_FILE).is_file():
        return None
    kind = LeagueStore if (holds_league(folder) if is_league is None else is_league) else RunStore
    with kind.for_reading(folder) as store:
        return store.manifest


def stored_transcript(folder: str, number: int) -> str | None:
    """Return one game's. A league's games are numbered for its last call, even if that was stopped."""
    if not holds_league(folder):
        with contextlib.closing(StoredShards([folder]).games()) as games:
            return next((game.transcript() for game in games if game.number == number), None)
    with LeagueStore.for_reading(folder) as store:
        if store.manifest is None or number > store.manifest.games:
            return None
        deal, rotation = divmod(number - 1, store.manifest.schedule.seats)
        tables = Tables(store, store.manifest)
        return games_in_log(tables.log_of(range(deal, deal + 1)))[rotation].decode() if tables.has(deal) else None
