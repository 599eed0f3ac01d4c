"""The limits on a bot, and what hosting one needs to know of its run."""

from dataclasses import dataclass
from pathlib import Path

from dicecourt.core.game import Game
from dicecourt.entrants.entry import Entry

DEFAULT_LOAD_SECONDS = 60.0
SECOND = 1_000_000_000


@dataclass(frozen=True)
class Limits:
    move_time: float
    game_time: float
    memory: int  # bytes
    load_time: float = DEFAULT_LOAD_SECONDS


@dataclass(frozen=True)
class HostSettings:
    game: Game
    limits: Limits | None = None
    sandbox: bool = False
    plugins: tuple[Path, ...] = ()
    entries: tuple[Entry, ...] = ()  # a sandbox hides the files of all but its own
    private: tuple[Path, ...] = ()  # and these
