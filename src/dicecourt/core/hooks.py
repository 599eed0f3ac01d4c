"""The pluggy hooks through which all games and bots are offered, including the built-in ones."""

from collections.abc import Iterable

import pluggy

from dicecourt.core.bot import Bot
from dicecourt.core.game import Game

PROJECT = "dicecourt"
hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


@hookspec
def dicecourt_bots() -> Iterable[type[Bot]]:  # type: ignore[empty-body]
    """Return the bot classes that this plugin adds."""


@hookspec
def dicecourt_games() -> Iterable[type[Game]]:  # type: ignore[empty-body]
    """Return the game classes that this plugin adds."""
