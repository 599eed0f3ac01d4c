"""The one way to read what `--out` stored."""

from dicecourt.support.files import Paths, as_list
from dicecourt.tournament.stored.interface import StoredGame, StoredRun
from dicecourt.tournament.stored.shards import StoredShards

__all__ = ["StoredGame", "StoredRun", "open_stored"]


def open_stored(folders: Paths) -> StoredRun:
    """Give every shard of a sharded run."""
    return StoredShards(as_list(folders))
