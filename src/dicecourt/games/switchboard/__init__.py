"""Switchboard (Carlton B. Wilder, 1966), as a plugin."""

from dicecourt.core.bot import Bot
from dicecourt.core.game import Game
from dicecourt.core.hooks import hookimpl


@hookimpl
def dicecourt_games() -> list[type[Game]]:
    from dicecourt.games.switchboard.game import Switchboard

    return [Switchboard]


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    from dicecourt.games.switchboard.bots import Champion, Expert, Greedy, Master

    return [Greedy, Expert, Master, Champion]
