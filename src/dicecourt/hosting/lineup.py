"""The entrants of a run, and how each is to be hosted."""

import pickle
import sys
from dataclasses import dataclass, field
from pathlib import Path

from dicecourt.catalog import Catalog
from dicecourt.core.engine.player import Player
from dicecourt.core.game import Game
from dicecourt.core.modules import SCRIPT
from dicecourt.entries.entry import Entry
from dicecourt.entries.python_files import needs_own_process
from dicecourt.hosting.limits import HostSettings, Limits
from dicecourt.hosting.loading import is_compiled, load_here, plugin_scope
from dicecourt.support.errors import DicecourtError


@dataclass(frozen=True)
class Lineup:
    """All that a worker needs to load any entrant."""

    game: Game
    entries: tuple[Entry, ...]
    limits: Limits | None = None
    isolate: bool = False
    sandbox: bool = False
    plugins: tuple[Path, ...] = ()
    private: tuple[Path, ...] = ()  # the run's own files, which a sandbox must not show
    clocks: tuple[float, float] | None = None  # the move and game times that bots are told where no limits hold
    _can_share: dict[int, bool] = field(default_factory=dict, compare=False, repr=False)  # as far as it was asked

    def __post_init__(self) -> None:
        if SCRIPT in sys.modules:
            raise DicecourtError('its script starts a run when imported; put that under if __name__ == "__main__":')

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.plugins, pickle.dumps(vars(self)))

    @property
    def host_settings(self) -> HostSettings:
        return HostSettings(self.game, self.limits, self.sandbox, self.plugins, self.entries, self.private)

    @property
    def can_print(self) -> bool:
        """Is any entrant other than a compiled bot of ours?"""
        return not all(is_compiled(entry.bot) for entry in self.entries)

    def shares_process(self, entrant: int) -> bool:
        """Does code that is not ours run in the worker for this entrant?"""
        entry = self.entries[entrant]
        if self.isolate or entry.command or is_compiled(entry.bot):
            return False
        if entrant not in self._can_share:
            self._can_share[entrant] = not (needs_own_process(entry) or self._shares_helpers(entry))
        return self._can_share[entrant]

    def _shares_helpers(self, entry: Entry) -> bool:
        """A plugin's file is loaded once, however many entrants come from it."""
        scope = plugin_scope(entry.bot) if entry.bot else None
        if scope is None or not scope.names:
            return False
        return sum(other.bot is not None and plugin_scope(other.bot) is scope for other in self.entries) > 1

    def needs_hash_seed(self) -> bool:
        """Do Python bots run in the workers, all of which a new interpreter could load just as they are?"""
        given_as_class = (
            entry.bot
            and not is_compiled(entry.bot)
            and entry.source.partition(":")[0] == f"{entry.bot.__module__}.{entry.bot.__qualname__}"
            for entry in self.entries
        )
        return any(map(self.shares_process, range(len(self.entries)))) and not any(given_as_class)

    def load(self, entrant: int) -> tuple[Player, str]:
        """The player, and what the bot calls itself. Raises `Forfeit` if it cannot be loaded."""
        entry = self.entries[entrant]
        if self.shares_process(entrant) or is_compiled(entry.bot):
            return load_here(entry, self.game)
        from dicecourt.hosting.isolated import IsolatedPlayer
        from dicecourt.hosting.program import ProgramPlayer

        player = (ProgramPlayer if entry.command else IsolatedPlayer)(self.host_settings, entry)
        return player, player.load()


def _unpickle(plugins: tuple[Path, ...], pickled: bytes) -> Lineup:
    if plugins:
        Catalog(plugins, quiet=True)  # imports the modules in which the pickled classes live
    return Lineup(**pickle.loads(pickled))
