"""Switchboard's judge: a small network between turns, with `greedy` to finish a turn that has begun."""

import json
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dicecourt.core.engine.evaluation import Judge
from dicecourt.core.engine.state import EngineState
from dicecourt.games.switchboard.bots.evaluation import Evaluation
from dicecourt.games.switchboard.bots.greedy import GreedyPlayer
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.state import SwitchboardState

WEIGHTS_FILE = "weights.json"
METHOD = 1  # goes up when this code would answer otherwise with the same weights


@cache
def judge_weights() -> list[float]:
    """From scripts/train_switchboard_judge.py."""
    weights: list[float] = json.loads(Path(__file__).with_name(WEIGHTS_FILE).read_text())
    return weights


class SwitchboardJudge(Judge):
    def __init__(self, weights: Sequence[float]) -> None:
        Judge.__init__(self, f"switchboard-{METHOD}-{zlib.crc32(json.dumps(list(weights)).encode()):08x}")
        self.evaluation, self.greedy = Evaluation(weights), GreedyPlayer()
        self.trial: SwitchboardState | None = None

    def weigh(self, state: SwitchboardState) -> None:
        position = state
        if position.step != codes.ROLL:
            if self.trial is None:
                self.trial = position.clone()
            self.trial.copy_from(position)
            position = self.trial
            while position.step != codes.ROLL and not position.over:
                position.push(self.reply(position))
        if position.over:
            for seat, points in enumerate(position.scores()):
                self.chance[seat] = points
            return
        self.evaluation.judge(position)
        for seat in range(position.players):
            self.chance[seat] = self.evaluation.chance[seat]

    def reply(self, state: EngineState) -> int:
        return state.nth_legal(0) if state.count_legal() == 1 else self.greedy.pick(state)
