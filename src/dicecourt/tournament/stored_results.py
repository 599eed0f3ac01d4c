"""The results of a stored run, or of its shards together."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dicecourt.support.files import STORE_FILE, STORE_LOCK, Paths
from dicecourt.tournament.results.standings import LeagueCall, Results
from dicecourt.tournament.store.reading import StoredLeague, StoredRun, open_stored


def are_transcripts(paths: Sequence[str]) -> bool:
    """Some are there to be read, and none is a run's folder or its store."""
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
    """A league's calls. The last sets the scale of the ratings, so it takes these results' standings and anchor."""
    if not isinstance(stored, StoredLeague):
        return []
    return [*stored.history[:-1], replace(stored.history[-1], standings=results.standings)]


def league_history(folder: str | Path) -> list[LeagueCall]:
    """Return the standings after each finished call of the league in this folder, oldest first."""
    return StoredLeague(str(folder)).history
