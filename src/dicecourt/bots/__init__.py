"""The built-in bots that play any game, as a plugin."""

from dicecourt.core.bot import Bot, CompiledBot
from dicecourt.core.engine.player import Player, RandomPlayer
from dicecourt.core.hooks import hookimpl


class Random(CompiledBot):
    """Uniform over the legal actions."""

    def player(self) -> Player:
        return RandomPlayer()


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    from dicecourt.bots.search import Search

    return [Random, Search]
