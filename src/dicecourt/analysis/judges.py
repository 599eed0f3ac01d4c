"""The judge and the luck meter of any game."""

import re

from dicecourt.analysis.estimate_judge import EstimateJudge
from dicecourt.analysis.luck import LuckMeter
from dicecourt.core.engine.evaluation import Judge
from dicecourt.core.engine.game_engine import GameEngine, engine_of
from dicecourt.core.game import Game
from dicecourt.support.errors import DicecourtError


def judge_of(game: Game) -> Judge:
    engine = engine_of(game)
    if type(engine) is not GameEngine:
        return engine.judge()
    if type(game).estimate is Game.estimate:
        raise DicecourtError(f"{game.name} defines no estimate(), so its luck cannot be told from skill")
    return EstimateJudge(game)


def luck_meter(game: Game, judge: Judge | None = None) -> LuckMeter:
    return LuckMeter(judge or judge_of(game), _roll_groups(engine_of(game)))


def _roll_groups(engine: GameEngine) -> dict[int, int]:
    if type(engine) is GameEngine:  # a plugin's odds may change from roll to roll
        return {}
    first: dict[object, int] = {}
    groups, game = {}, engine.lexicon.game
    throws = [game.read(f"roll {one} {other}", ())[0] for one in range(1, 7) for other in range(1, 7)]
    for code in [*throws, *engine.rolls(None)]:
        dice = sorted(map(int, re.findall("[0-9]+", game.spell(code, ()))))
        groups[code] = first.setdefault(tuple(dice) if engine.total_is_a_gap else sum(dice), code)
    return groups
