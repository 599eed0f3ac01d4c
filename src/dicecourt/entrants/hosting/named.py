"""A bot that a Python caller names as on the command line, loaded into the caller's own process."""

import contextlib
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dicecourt.core.bot import Bot
from dicecourt.core.engine.player import Forfeit
from dicecourt.core.game import Game
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.entrants.hosting.loading import load_here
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


def named_bot(name: str, game: Game, catalog: Catalog, parameters: Mapping[str, Any]) -> NamedBot:
    """Load a bot by its name. These parameters are added to those in the name."""
    resolver = Resolver(game.name, catalog, Path(os.getcwd()), _warn)
    entry = resolver.resolve(name)
    if entry.command:
        raise DicecourtError(f"{name} is a program, which only a tournament can run; here a bot must be in Python")
    entry = replace(entry, parameters={**entry.parameters, **parameters})
    if entry.bot:
        return NamedBot(entry.bot, dict(entry.parameters))
    try:
        player, _ = load_here(entry, game)
    except Forfeit as problem:
        raise DicecourtError(f"{name} cannot be loaded: {problem.detail}") from None
    if not isinstance(player, PythonPlayer):
        raise DicecourtError(f"{name} only imports a built-in bot; give that bot's name")
    needs_visit = entry.has_own_folder or bool(entry.packages)
    return NamedBot(player.bot, player.parameters, player.visit if needs_visit else None, resolver)


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=2)
