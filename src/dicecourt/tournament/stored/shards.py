"""A stored run, or its shards together."""

import contextlib
import heapq
import itertools
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from dicecourt.scheduling.batch import MOST_PRINTED, Batch
from dicecourt.scheduling.outcomes import Incident
from dicecourt.scheduling.schedule import Table
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.words import listing
from dicecourt.tournament.manifest import Manifest
from dicecourt.tournament.results.standings import Results, Totals
from dicecourt.tournament.store import Store
from dicecourt.tournament.stored.interface import StoredGame, games_in
from dicecourt.tournament.stored.replayed import Rematch


class StoredShards:
    """A `StoredRun`. Of a run that is still going, it reads the games that were stored when it was opened."""

    def __init__(self, folders: list[str]) -> None:
        manifests = [_manifest_in(folder) for folder in folders]
        _check_shards(folders, manifests)
        self.manifest = max(manifests, key=lambda manifest: manifest.games)
        self._deals: dict[str, int] = {}
        for folder, manifest in zip(folders, manifests, strict=True):
            with Store.for_reading(folder) as store:
                self._deals[folder] = min(store.count_deals(), len(manifest.deals))

    def _batches(self) -> Iterator[Batch]:
        for folder, deals in self._deals.items():
            with Store.for_reading(folder) as store:
                yield from store.batches(deals)

    def results(self, anchor: str | None = None) -> Results:
        manifest = self.manifest
        totals = Totals.for_schedule(manifest.schedule, anchor)
        for batch in self._batches():
            totals.add(batch)
        self.warn_if_incomplete(totals.tally.games)
        return totals.results(manifest.run_info, manifest.engine, manifest.setup)

    def warn_if_incomplete(self, games: int) -> None:
        if games < self.manifest.games:
            message = f"the run is not complete: {games:,} of its {self.manifest.games:,} games are stored"
            warnings.warn(message, DicecourtWarning, stacklevel=4)

    def games(self) -> Iterator[StoredGame]:
        with contextlib.ExitStack() as stack:
            shards = [
                self._games_of(stack.enter_context(Store.for_reading(folder)), deals)
                for folder, deals in self._deals.items()
            ]
            yield from heapq.merge(*shards, key=lambda game: game.number)

    def _games_of(self, store: Store, deals: int) -> Iterator[StoredGame]:
        assert store.manifest is not None
        seatings = store.manifest.schedule.seatings(store.manifest.deals)
        for batch in store.batches(deals):
            tables = list(itertools.islice(seatings, len(batch.deals)))
            log = partial(self._log_of, store, batch, tables)
            yield from games_in(batch, tables, self.manifest.run_info.labels, log)

    def _log_of(self, store: Store, batch: Batch, tables: list[Table]) -> bytes:
        return store.log_of(batch) or self._rematch.log_of(batch, tables)

    @cached_property
    def _rematch(self) -> Rematch:
        return Rematch(self.manifest.identity, self.manifest.run_info, self.manifest.schedule)

    def prints(self, label: str) -> bytes | None:
        parts = []
        for folder in self._deals:
            with Store.for_reading(folder) as store:
                parts.append(store.prints(self.manifest.run_info.labels.index(label)))
        kept = [part for part in parts if part is not None]
        return b"".join(kept)[: MOST_PRINTED + 1] if kept else None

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
    with Store.for_reading(folder) as store:
        if store.manifest is None:
            raise DicecourtError(f"{folder}: no run is stored here")
        return store.manifest


def _check_shards(folders: Sequence[str], manifests: Sequence[Manifest]) -> None:
    if not folders:
        raise DicecourtError("name the folder of a run")
    first, problems = manifests[0], []
    newest = next((manifest for manifest in manifests if manifest.code), first)
    count = first.shard[1]
    holders: dict[int, list[str]] = {}
    for folder, manifest in zip(folders, manifests, strict=True):
        differences = first.differences(manifest)
        if not differences and newest.code and manifest.code:  # version 1 cannot tell all that differs between these
            differences = newest.differences(manifest)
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
