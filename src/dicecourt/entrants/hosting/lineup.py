"""The entries of a run, and where each is hosted."""

import pickle
import sys
from dataclasses import dataclass, field
from pathlib import Path

from dicecourt.core.engine.player import Player
from dicecourt.core.game import Game
from dicecourt.core.modules import SCRIPT
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.isolated import ForkedPlayer, IsolatedPlayer
from dicecourt.entrants.hosting.limits import HostSettings, Limits
from dicecourt.entrants.hosting.loading import Home, is_compiled, load_here
from dicecourt.entrants.hosting.program import ProgramPlayer
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.hash_seed import variables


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
    is_debugged: bool = False  # every Python bot then runs in the user's own process
    judge_files: tuple[Path, ...] = ()  # of an author's judge, with its main file first
    luck_depth: int = 0
    moved_out: frozenset[int] = frozenset()  # entries whose games in a worker would be in doubt
    is_quiet: bool = False  # what bots print comes with their batches, but is not shown
    # It travels with the lineup, since Dask gives its workers a seed of its own.
    hash_seed: dict[str, str] = field(default_factory=variables)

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
        """Say whether any entrant is other than a compiled bot of ours."""
        return not all(is_compiled(entry.bot) for entry in self.entries)

    def has_own_process(self, entrant: int) -> bool:
        entry = self.entries[entrant]
        if entry.command or entrant in self.moved_out:
            return True
        if is_compiled(entry.bot):
            return False
        return self.isolate or not (self.is_debugged or entry.is_self_contained)

    def shares_process(self, entrant: int) -> bool:
        """Say whether this entrant's own code runs in the process that plays the games."""
        return not (self.has_own_process(entrant) or is_compiled(self.entries[entrant].bot))

    def needs_hash_seed(self) -> bool:
        """Say whether Python bots run in the workers, and a new interpreter could load them all just as they are."""
        has_class = any(entry.is_class and not is_compiled(entry.bot) for entry in self.entries)
        return any(map(self.shares_process, range(len(self.entries)))) and not has_class

    def load(self, entrant: int) -> tuple[Player, str]:
        """Return the player, and what the bot calls itself. Raises `Forfeit` if it cannot be loaded."""
        entry = self.entries[entrant]
        if not self.has_own_process(entrant):
            return load_here(entry, self.game, Home.CALLER if self.is_debugged else Home.WORKER)
        player: ProgramPlayer | IsolatedPlayer
        if entry.command:
            player = ProgramPlayer(self.host_settings, entry)
        elif entry.is_class and not self.isolate:
            player = ForkedPlayer(self.host_settings, entry)
        else:
            player = IsolatedPlayer(self.host_settings, entry)
        return player, player.load()


def _unpickle(plugins: tuple[Path, ...], pickled: bytes) -> Lineup:
    if plugins:
        Catalog(plugins, quiet=True)  # imports the modules in which the pickled classes live
    return Lineup(**pickle.loads(pickled))
