"""The one way to read what `--out` stored."""

from dicecourt.support.files import Paths, as_list
from dicecourt.tournament.stored.interface import StoredGame, StoredRun
from dicecourt.tournament.stored.league import StoredLeague, holds_league
from dicecourt.tournament.stored.shards import StoredShards

__all__ = ["StoredGame", "StoredRun", "open_stored"]


def open_stored(folders: Paths) -> StoredRun:
    """Give every shard of a sharded run."""
    names = as_list(folders)
    return StoredLeague(names[0]) if len(names) == 1 and holds_league(names[0]) else StoredShards(names)
