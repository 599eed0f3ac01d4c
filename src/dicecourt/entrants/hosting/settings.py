"""The limits on a bot, and what hosting one needs to know of its run."""

from pathlib import Path

import msgspec

from dicecourt.core.game import Game
from dicecourt.entrants.entry import Entry
from dicecourt.support.processes import MEGABYTE

DEFAULT_LOAD_SECONDS = 60.0
SECOND = 1_000_000_000


class Limits(msgspec.Struct, frozen=True):
    move_time: float
    game_time: float
    memory: int  # bytes
    load_time: float = DEFAULT_LOAD_SECONDS

    @classmethod
    def of_flags(cls, move_time: float, game_time: float, megabytes: int, load_time: float) -> "Limits":
        """A long --move-time also covers a slow import, unless --load-time says otherwise."""
        to_load = max(load_time, move_time) if load_time == DEFAULT_LOAD_SECONDS else load_time
        return cls(move_time, game_time, megabytes * MEGABYTE, to_load)


class HostSettings(msgspec.Struct, frozen=True):
    game: Game
    limits: Limits | None = None
    sandbox: bool = False
    plugins: tuple[Path, ...] = ()
    entries: tuple[Entry, ...] = ()  # a sandbox hides the files of all but its own
    private: tuple[Path, ...] = ()  # and these
