"""The limits on a bot, and what hosting one needs to know of its run."""

from pathlib import Path

import msgspec

from dicecourt.core.game import Game
from dicecourt.entrants.entry import Entry

DEFAULT_LOAD_SECONDS = 60.0
SECOND = 1_000_000_000


class Limits(msgspec.Struct, frozen=True):
    move_time: float
    game_time: float
    memory: int  # bytes
    load_time: float = DEFAULT_LOAD_SECONDS


class HostSettings(msgspec.Struct, frozen=True):
    game: Game
    limits: Limits | None = None
    sandbox: bool = False
    plugins: tuple[Path, ...] = ()
    entries: tuple[Entry, ...] = ()  # a sandbox hides the files of all but its own
    private: tuple[Path, ...] = ()  # and these
