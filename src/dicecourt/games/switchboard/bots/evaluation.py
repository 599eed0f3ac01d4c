"""Each player's chance of winning, from a small network that scripts/tune_switchboard.py trains."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dicecourt.core import state as states
from dicecourt.core.engine import evaluation
from dicecourt.core.state import State
from dicecourt.games.switchboard.bots.features import Features
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.support import native

WEIGHTS_FILE = "weights.json"


@cache
def trained_weights() -> list[float]:
    weights: list[float] = json.loads(Path(__file__).with_name(WEIGHTS_FILE).read_text())
    return weights


class Evaluation:
    """One hidden layer gives each token a strength, and chances go as its exponential. The weights are a row of
    HIDDEN for each feature, then the biases, then the outputs. Only + * / are used, so every machine agrees.
    """

    def __init__(self, weights: Sequence[float]) -> None:
        self.features, self.judged = Features(), 0
        if not native.COMPILED:
            self.weights = native.zero_floats((codes.FEATURES + 2) * codes.HIDDEN)
            self.units = native.zero_floats(codes.HIDDEN)
            self.chance = native.zero_floats(codes.MAX_PLAYERS)
        self.weights[:] = list(weights)

    def estimate(self, state: State) -> tuple[float, ...]:
        return self.chances(states.unwrapped(state, SwitchboardState))

    def chances(self, state: SwitchboardState) -> tuple[float, ...]:
        self.judge(state)
        chances = native.new_tuple(state.players)
        for seat in range(state.players):
            chances = native.filled(chances, seat, self.chance[seat])
        return chances

    def judge(self, state: SwitchboardState) -> None:
        self.features.measure(state)
        if self.judged == self.features.changes:
            return
        self.judged = self.features.changes
        total = 0.0
        for seat in range(state.players):
            self.chance[seat] = evaluation.exponential(self._strength(seat))
            total += self.chance[seat]
        for seat in range(state.players):
            self.chance[seat] /= total

    def _strength(self, seat: int) -> float:
        for unit in range(codes.HIDDEN):
            self.units[unit] = self.weights[codes.FEATURES * codes.HIDDEN + unit]
        for feature in range(codes.FEATURES):
            value = self.features.values[seat * codes.FEATURES + feature]
            if value:
                for unit in range(codes.HIDDEN):
                    self.units[unit] += value * self.weights[feature * codes.HIDDEN + unit]
        strength = 0.0
        for unit in range(codes.HIDDEN):
            strength += max(self.units[unit], 0.0) * self.weights[(codes.FEATURES + 1) * codes.HIDDEN + unit]
        return strength
