"""The results of a stored run, or of its shards together."""

from dicecourt.support.files import Paths
from dicecourt.tournament.results.standings import Results
from dicecourt.tournament.stored import open_stored


def load_results(folders: Paths, *, anchor: str | None = None) -> Results:
    """The results stored by `out`. Give every shard of a sharded run."""
    return open_stored(folders).results(anchor)
