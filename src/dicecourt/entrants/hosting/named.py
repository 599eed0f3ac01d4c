"""A bot that a Python caller gives, by name or as a class, loaded into the caller's own process."""

import contextlib
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dicecourt.core.bot import Bot, CompiledBot
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.game import Game
from dicecourt.entrants.entries.classes import entry_of_class
from dicecourt.entrants.entries.resolving import Entrant, Resolver, without_path_object
from dicecourt.entrants.hosting.loading import check_class, load_here
from dicecourt.entrants.hosting.python_bot import PythonPlayer
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError, DicecourtWarning


@dataclass(frozen=True)
class NamedBot:
    cls: type[Bot]
    parameters: dict[str, Any]
    # For an entry with a folder or packages of its own: a context for each call, and the owner of any copy.
    visit: Callable[[], contextlib.AbstractContextManager[None]] | None = None
    resolver: Resolver | None = None

    def new_player(self, game: Game) -> Player:
        """Return it as the engine drives it, with no clock."""
        if issubclass(self.cls, CompiledBot) and self.cls.choose is CompiledBot.choose:
            return self.cls(**self.parameters).player()
        return PythonPlayer(game, self.cls, self.parameters, self.visit, reword=str)


def named_bot(given: Entrant, game: Game, catalog: Catalog, parameters: Mapping[str, Any]) -> NamedBot:
    """Load a bot. These parameters are added to those that it is given with."""
    given = without_path_object(given)
    resolver = Resolver(game.name, catalog, Path(os.getcwd()), _warn)
    entry = resolver.resolve(given) if isinstance(given, str) else entry_of_class(given)
    if entry.command:
        raise DicecourtError(f"{given} is a program, which only a tournament can run; here a bot must be in Python")
    entry = replace(entry, parameters={**entry.parameters, **parameters})
    if entry.bot:
        try:
            check_class(entry.bot, game, entry.parameters)
        except DicecourtError as error:
            raise DicecourtError(f"{entry.bot.name} cannot be loaded: {error}") from None
        return NamedBot(entry.bot, dict(entry.parameters))
    try:
        player, _ = load_here(entry, game)
    except Forfeit as problem:
        raise DicecourtError(f"{given} cannot be loaded: {problem.detail}") from None
    if not isinstance(player, PythonPlayer):
        raise DicecourtError(f"{given} only imports a built-in bot; give that bot's name")
    needs_visit = entry.has_own_folder or bool(entry.packages)
    return NamedBot(player.bot, player.parameters, player.visit if needs_visit else None, resolver)


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=2)
