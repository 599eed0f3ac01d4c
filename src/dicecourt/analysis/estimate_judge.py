"""The judge of a plugin's game, made from its `estimate`."""

import math
from typing import cast

from dicecourt.core.authoring.state_rules import PluginState
from dicecourt.core.engine.evaluation import Judge
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import State
from dicecourt.support.errors import DicecourtError

_MOST_TRIED = 64  # of a decision's actions


class EstimateJudge(Judge):
    def __init__(self, game: Game) -> None:
        super().__init__("estimate")
        self.game = game

    def weigh(self, state: EngineState) -> None:
        found = self.game.estimate(cast(State, cast(PluginState, state).rules))
        if found is None or len(found) != state.players or not all(map(math.isfinite, found)):
            raise DicecourtError(f"{self.game.name}: estimate() must give a number for each seat, not {found}")
        for seat in range(state.players):
            self.chance[seat] = min(1.0, max(0.0, found[seat]))

    def reply(self, state: EngineState) -> int:
        best, best_code, codes = -1.0, 0, state.legal_codes()
        for code in codes[:: 1 + len(codes) // _MOST_TRIED]:
            after = state.clone()
            after.push(code)
            value = self.chances(after)[state.seat]
            if value > best:
                best, best_code = value, code
        return best_code
