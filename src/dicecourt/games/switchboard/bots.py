"""Switchboard's built-in bots, as the catalog offers them. players.py has how they choose."""

from dicecourt.core.bot import CompiledBot
from dicecourt.core.engine.player import Player
from dicecourt.games.switchboard.evaluation import EXPERT_WEIGHTS, read_weights
from dicecourt.games.switchboard.judge import ChampionPlayer, SwitchboardJudge
from dicecourt.games.switchboard.players import ExpertPlayer, GreedyPlayer, MasterPlayer


class Greedy(CompiledBot):
    """Builds towards FINISH and cuts opponents off. The fixed baseline."""

    games = ("switchboard",)

    def player(self) -> Player:
        return GreedyPlayer()


class Expert(CompiledBot):
    """Expectimax over the next roll, with a trained evaluation."""

    games = ("switchboard",)

    def player(self) -> Player:
        return ExpertPlayer(read_weights(EXPERT_WEIGHTS), width=5)


class Master(CompiledBot):
    """Expectimax over the next turn, with a trained evaluation choosing both sides' actions."""

    games = ("switchboard",)

    def player(self) -> Player:
        return MasterPlayer(read_weights(EXPERT_WEIGHTS), width=4, hops=2, margin=0.05, favoured=True)


class Champion(CompiledBot):
    """Plans whole turns with the judge, and averages the best of them over the next turn."""

    games = ("switchboard",)

    def player(self) -> Player:
        return ChampionPlayer(SwitchboardJudge(), width=400, shortlist=8)

    @staticmethod
    def judge_version() -> str:
        return SwitchboardJudge().version
