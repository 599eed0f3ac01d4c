"""A stored league, as its last finished call left it."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from dicecourt.scheduling.batch import MOST_PRINTED, Batch
from dicecourt.scheduling.outcomes import Incident
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import STORE_FILE
from dicecourt.tournament.league.store import Call, LeagueStore
from dicecourt.tournament.league.tables import Tables
from dicecourt.tournament.results.league import LeagueResults
from dicecourt.tournament.results.standings import Totals
from dicecourt.tournament.stored.interface import StoredGame, games_in


def holds_league(folder: str | Path) -> bool:
    if not Path(folder, STORE_FILE).is_file():
        return False
    with LeagueStore.for_reading(folder) as store:
        return store.is_league


def results_of(store: LeagueStore, call: Call, anchor: str | None, played: int) -> LeagueResults:
    manifest, tables = call.manifest, Tables(store, call.manifest)
    totals = Totals.for_schedule(tables.schedule, anchor)
    for batch in tables.batches():
        totals.add(batch)
    results = totals.results(manifest.run_info, manifest.engine, replace(manifest.setup, kind="league"))
    return LeagueResults(**vars(results), played=played)


class StoredLeague:
    """A `StoredRun`."""

    def __init__(self, folder: str) -> None:
        with LeagueStore.for_reading(folder) as store:
            calls = store.calls()
        finished = [(call, call.summary) for call in calls if call.summary]
        if not finished:
            raise DicecourtError(f"{folder}: no call of this league has finished; the same command resumes it")
        if not calls[-1].summary:
            message = f"{folder}: the league's last call has not finished, so this is of the call before it"
            warnings.warn(message, DicecourtWarning, stacklevel=3)
        self._folder, (self._call, self._summary) = folder, finished[-1]
        self.manifest, self.history = self._call.manifest, [summary for _, summary in finished]

    def results(self, anchor: str | None = None) -> LeagueResults:
        with LeagueStore.for_reading(self._folder) as store:
            return results_of(store, self._call, self._call.anchor if anchor is None else anchor, self._summary.played)

    def games(self) -> Iterator[StoredGame]:
        with LeagueStore.for_reading(self._folder) as store:
            tables = Tables(store, self.manifest)
            for batch in tables.batches():
                seatings, log = tables.schedule.seatings(batch.deals), partial(tables.log_of, batch.deals)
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
                    prints[entrant] = (prints.get(entrant, b"") + printed)[: MOST_PRINTED + 1]
                for incident in batch.incidents:
                    kinds.setdefault(incident.kind, incident)
        return Batch(range(0), incidents=list(kinds.values()), prints=prints)
