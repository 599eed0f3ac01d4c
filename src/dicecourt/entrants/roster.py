"""The entrants of a run, and how each is to be hosted."""

import pickle
from dataclasses import dataclass
from pathlib import Path

from dicecourt.catalog import Catalog
from dicecourt.core.engine.player import Player
from dicecourt.core.game import Game
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting.loading import is_compiled, load_here
from dicecourt.entrants.hosting.settings import HostSettings, Limits


@dataclass(frozen=True)
class Roster:
    game: Game
    entries: tuple[Entry, ...]
    limits: Limits | None = None
    isolate: bool = False
    sandbox: bool = False
    plugins: tuple[Path, ...] = ()
    private: tuple[Path, ...] = ()  # the run's own files, which a sandbox must not show

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.plugins, pickle.dumps(vars(self)))

    @property
    def host_settings(self) -> HostSettings:
        return HostSettings(self.game, self.limits, self.sandbox, self.plugins, self.entries, self.private)

    def shares_process(self, entrant: int) -> bool:
        """Does code that is not ours run in the worker for this entrant?"""
        entry = self.entries[entrant]
        return not (self.isolate or entry.command or is_compiled(entry.bot))

    def load(self, entrant: int) -> tuple[Player, str]:
        """The player, and what the bot calls itself. Raises `Forfeit` if it cannot be loaded."""
        entry = self.entries[entrant]
        if self.shares_process(entrant) or is_compiled(entry.bot):
            return load_here(entry, self.game)
        from dicecourt.entrants.hosting.isolated import IsolatedPlayer
        from dicecourt.entrants.hosting.program import ProgramPlayer

        player = (ProgramPlayer if entry.command else IsolatedPlayer)(self.host_settings, entry)
        return player, player.load()


def _unpickle(plugins: tuple[Path, ...], fields: bytes) -> Roster:
    if plugins:
        Catalog(plugins, quiet=True)  # imports the modules in which the pickled classes live
    return Roster(**pickle.loads(fields))
