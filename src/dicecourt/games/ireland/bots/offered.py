"""Discovering Ireland's built-in bots."""

from dicecourt.core.bot import CompiledBot
from dicecourt.core.engine.player import Player


class Greedy(CompiledBot):
    """Follows the shortest tour, allowing for blocks, and puts blocks off its own way. The fixed baseline."""

    games = ("ireland",)

    def player(self) -> Player:
        from dicecourt.games.ireland.bots.greedy import GreedyPlayer

        return GreedyPlayer()


class Expert(CompiledBot):
    """Minimises its expected turns, and puts blocks where it reckons that opponents will go."""

    games = ("ireland",)

    def player(self) -> Player:
        from dicecourt.games.ireland.bots.expert import ExpertPlayer

        return ExpertPlayer()
