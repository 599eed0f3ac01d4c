"""Switchboard's built-in bots."""

from dicecourt.core.bot import CompiledBot
from dicecourt.core.engine.player import Player


class Greedy(CompiledBot):
    """Builds towards FINISH and cuts opponents off. The fixed baseline."""

    games = ("switchboard",)

    def player(self) -> Player:
        from dicecourt.games.switchboard.bots.greedy import GreedyPlayer

        return GreedyPlayer()


class Expert(CompiledBot):
    """Expectimax over the next roll, with a trained evaluation."""

    games = ("switchboard",)

    def player(self) -> Player:
        from dicecourt.games.switchboard.bots.evaluation import trained_weights
        from dicecourt.games.switchboard.bots.expert import ExpertPlayer

        return ExpertPlayer(trained_weights(), width=5)


class Master(CompiledBot):
    """Expectimax over the next turn, with a trained evaluation choosing both sides' actions."""

    games = ("switchboard",)

    def player(self) -> Player:
        from dicecourt.games.switchboard.bots.evaluation import trained_weights
        from dicecourt.games.switchboard.bots.master import MasterPlayer

        return MasterPlayer(trained_weights(), width=4, hops=2, margin=0.05, favoured=True)
