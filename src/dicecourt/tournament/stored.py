"""Reads what `--out` stored: a run, all the shards of one, or a league."""

import contextlib
import heapq
import itertools
import os
import warnings
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from dicecourt.core.engine.constants import NOBODY
from dicecourt.referee.transcripts.model import Transcript
from dicecourt.referee.transcripts.writing import games_in_log
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import STORE_FILE, STORE_LOCK, Paths, as_list
from dicecourt.support.words import listing
from dicecourt.tournament.rematch import Rematch
from dicecourt.tournament.results.places import among
from dicecourt.tournament.results.standings import LeagueCall, LeagueResults, Results, RunInfo
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.outcomes import OUTCOME, Incident
from dicecourt.tournament.schedule.prints import PrintCap
from dicecourt.tournament.schedule.tables import Schedule, Table, rotated
from dicecourt.tournament.schedule.tally import Batch, first_of_each_kind
from dicecourt.tournament.store.database import holds_league
from dicecourt.tournament.store.league_folder import LeagueStore, Tables
from dicecourt.tournament.store.manifest import LEVELS, Manifest
from dicecourt.tournament.store.run_folder import RunStore


class StoredGame(NamedTuple):
    number: int  # from 1
    labels: tuple[str, ...]  # by seat
    ending: int  # see `schedule.outcomes`
    turns: int
    decisions: int
    transcript: Callable[[], str | None]  # as text, or None if it is lost. Call it while the games are being read
    luck: Sequence[int] = ()  # by seat, in the units of a tally, under --adjust-luck

    def results_by_seat(self) -> list[str]:
        seats = len(self.labels)
        winner = outcomes.winner_in(self.ending)
        forfeits = outcomes.forfeits_in(self.ending)
        if winner != NOBODY:
            results = ["win" if seat == winner else "loss" for seat in range(seats)]
        elif outcomes.is_draw(self.ending, seats):
            results = ["draw"] * seats
        else:
            results = ["rival forfeited"] * seats
        return ["forfeit" if seat in forfeits else result for seat, result in enumerate(results)]


class StoredRun:
    """A run, all the shards of one, or a league's last finished call."""

    manifest: Manifest
    anchor: str | None  # the label that it rates 0

    def results(self, anchor: str | None = None, references: Collection[str] = ()) -> Results:
        """Return the results. Beside its own reference bots, those of these labels take no place."""
        raise NotImplementedError

    def games(self) -> Generator[StoredGame, None, None]:
        """Yield them in the order of their numbers."""
        raise NotImplementedError

    def prints(self, label: str) -> bytes | None:
        """Return one byte over `MAX_PRINTED` if they were cut, and None if the store is too old to hold any."""
        raise NotImplementedError

    def incidents(self, label: str) -> list[Incident]:
        """Return the first of each kind."""
        entrant = self.manifest.run_info.labels.index(label)
        return [incident for incident in self._notes.incidents if incident.entrant == entrant]

    def _batches(self) -> Iterator[Batch]:
        raise NotImplementedError

    def _public_info(self, references: Collection[str]) -> RunInfo:
        run_info = self.manifest.public_info
        return msgspec.structs.replace(run_info, references=among(run_info.labels, [*run_info.references, *references]))

    def _totals(self, schedule: Schedule, anchor: str | None) -> Totals:
        totals = Totals.for_schedule(schedule, self.anchor if anchor is None else anchor)
        for batch in self._batches():
            totals.add(batch)
        return totals

    @cached_property
    def _notes(self) -> Batch:
        """Return the first incident of each kind, and the prints that came with the batches."""
        notes = Batch(range(0))
        cap = PrintCap()
        for batch in self._batches():
            notes.incidents += batch.incidents
            for entrant, printed in batch.prints.items():
                notes.prints[entrant] = notes.prints.get(entrant, b"") + cap.take(entrant, printed)
        notes.incidents = first_of_each_kind(notes.incidents)
        return notes


def games_in(
    batch: Batch, seatings: Iterable[Table], labels: Sequence[str], log: Callable[[], bytes]
) -> Iterator[StoredGame]:
    """Yield a batch's games. `log` gives its log in either form, and is called only if a transcript is wanted."""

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
            luck = batch.luck[index * len(seating) : (index + 1) * len(seating)]
            yield StoredGame(number, names, ending, turns, decisions, partial(transcript, index, number), luck)


class StoredShards(StoredRun):
    """Of a run that is still going, it reads the games that were stored when it was opened."""

    def __init__(self, folders: list[str]) -> None:
        manifests = [_manifest_in(folder) for folder in folders]
        _check_shards(folders, manifests)
        self.manifest = max(manifests, key=lambda manifest: manifest.games).with_judges_of(*manifests)
        self.anchor = self.manifest.anchor
        self._deals: dict[str, int] = {}
        for folder, manifest in zip(folders, manifests, strict=True):
            with RunStore.for_reading(folder) as store:
                self._deals[folder] = min(store.count_deals(), len(manifest.deals))

    def _batches(self) -> Iterator[Batch]:
        for folder, deals in self._deals.items():
            with RunStore.for_reading(folder) as store:
                yield from store.batches(deals)

    def results(self, anchor: str | None = None, references: Collection[str] = ()) -> Results:
        manifest = self.manifest
        totals = self._totals(manifest.schedule, anchor)
        self.warn_if_incomplete(totals.tally.games)
        return totals.results(self._public_info(references), manifest.engine, manifest.setup)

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
    def _rematch(self) -> Rematch:
        return Rematch(self.manifest)

    def prints(self, label: str) -> bytes | None:
        parts = []
        for folder in self._deals:
            with RunStore.for_reading(folder) as store:
                parts.append(store.prints(self.manifest.run_info.labels.index(label)))
        kept = [part for part in parts if part is not None]
        return PrintCap().take(0, b"".join(kept)) if kept else None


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
    for at, held in holders.items():
        if len(held) > 1:
            problems.append(f"shard {at}/{count} is repeated: {listing(held, 'and')}")
    if missing := [f"{at}/{count}" for at in range(1, count + 1) if at not in holders]:
        problems.append(
            f"shard {missing[0]} is missing"
            if len(missing) == 1
            else f"shards {listing(missing, 'and', 20)} are missing"
        )
    if problems:
        raise DicecourtError("\n".join(problems))


class StoredLeague(StoredRun):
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
        self.anchor = self._call.anchor
        self._finished = finished

    @property
    def history(self) -> list[LeagueCall]:
        calls = []
        for call, summary in self._finished:  # release 1.2 stored every entry's path with its row
            sources = call.manifest.public_info.sources_by_label()
            calls.append(
                replace(summary, standings=[replace(row, source=sources[row.name]) for row in summary.standings])
            )
        return calls

    def results(self, anchor: str | None = None, references: Collection[str] = ()) -> LeagueResults:
        totals = self._totals(self.manifest.league_schedule, anchor)
        with LeagueStore.for_reading(self._folder) as store:
            return store.results_of(self._call, self._public_info(references), totals, self._summary.played)

    def _batches(self) -> Iterator[Batch]:
        with LeagueStore.for_reading(self._folder) as store:
            yield from Tables(store, self.manifest).batches()

    def games(self) -> Generator[StoredGame, None, None]:
        with LeagueStore.for_reading(self._folder) as store:
            tables = Tables(store, self.manifest)
            for batch in tables.batches(with_tally=False):
                seatings = tables.schedule.seatings(batch.deals)
                log = partial(tables.log_of, batch.deals)
                yield from games_in(batch, seatings, tables.schedule.labels, log)

    def prints(self, label: str) -> bytes:
        return self._notes.prints.get(self.manifest.run_info.labels.index(label), b"")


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


def are_transcripts(paths: Sequence[str]) -> bool:
    """Say whether there are paths to read, none of which is a run's folder or its store."""
    if any(
        Path(path).name == STORE_FILE or os.path.exists(Path(path, name))
        for path in paths
        for name in (STORE_FILE, STORE_LOCK)
    ):
        return False
    return any(os.listdir(path) if os.path.isdir(path) else path == "-" or os.path.exists(path) for path in paths)


def load_results(folders: Paths, *, anchor: str | None = None) -> Results:
    """The results stored by `out`. Give every shard of a sharded run."""
    return open_stored(folders).results(anchor)


def history_of(stored: StoredRun, results: Results) -> list[LeagueCall]:
    """Return a league's calls. The last sets the scale of the ratings, so it takes these results' standings."""
    if not isinstance(stored, StoredLeague):
        return []
    return [*stored.history[:-1], replace(stored.history[-1], standings=results.standings)]


def league_history(folder: str | Path) -> list[LeagueCall]:
    """Return the standings after each finished call of the league in this folder, oldest first."""
    return StoredLeague(str(folder)).history
