"""The judge and the luck meter of any game."""

from dicecourt.analysis.luck import LuckMeter
from dicecourt.core.engine.evaluation import Judge
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game


def judge_of(game: Game) -> Judge:
    return engine_of(game).judge()


def luck_meter(game: Game, judge: Judge | None = None) -> LuckMeter:
    return LuckMeter(judge or judge_of(game), engine_of(game).roll_groups())
