"""Discovering Ireland's built-in bots."""

from dicecourt.core.bot import CompiledBot
from dicecourt.core.player import Player
from dicecourt.games.ireland.greedy import GreedyPlayer


class Greedy(CompiledBot):
    """Follows the shortest tour, allowing for blocks, and puts blocks off its own way. The fixed baseline."""

    games = ("ireland",)

    def player(self) -> Player:
        return GreedyPlayer()
