"""Discovering Ireland (Gosling Games), as a plugin."""

from dicecourt.core.bot import Bot
from dicecourt.core.game import Game
from dicecourt.core.hooks import hookimpl


@hookimpl
def dicecourt_games() -> list[type[Game]]:
    from dicecourt.games.ireland.game import Ireland

    return [Ireland]


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    from dicecourt.games.ireland.game import Champion, Expert, Greedy, Master

    return [Greedy, Expert, Master, Champion]
