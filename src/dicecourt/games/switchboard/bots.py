"""Switchboard's built-in bots."""

from dicecourt.core.bot import CompiledBot
from dicecourt.core.player import Player
from dicecourt.games.switchboard.greedy import GreedyPlayer


class Greedy(CompiledBot):
    """Builds towards FINISH and cuts opponents off. The fixed baseline."""

    games = ("switchboard",)

    def player(self) -> Player:
        return GreedyPlayer()
