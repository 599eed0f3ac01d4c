"""The strongest built-in bot: a trained evaluation, and expectimax over the next player's 21 rolls."""

from collections.abc import Sequence

from dicecourt.core.engine import dice
from dicecourt.core.engine.player import Strategy
from dicecourt.games.switchboard.bots.evaluation import Evaluation
from dicecourt.games.switchboard.bots.greedy import GreedyPlayer
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.state import SwitchboardState


class ExpertPlayer(Strategy):
    """The evaluation ranks every action, and the best `width` of them get a deeper look."""

    def __init__(self, weights: Sequence[float], width: int) -> None:
        Strategy.__init__(self)
        self.evaluation, self.width = Evaluation(weights), width
        self.shifter = GreedyPlayer()  # stands in for the next player's shift, at a fiftieth of the cost
        self.seat = 0

    def decide(self, masked: SwitchboardState) -> int:
        state = masked
        self.seat = self.evaluation.features.favourite = state.seat
        self.trial = state.clone()
        ranked = sorted([(-self._first_look(state, code), code) for code in state.legal_codes()])
        if self.width == 1 or ranked[0][0] == -1 or state.step != codes.SHIFT:
            return ranked[0][1]
        self.reply = state.clone()
        best, best_chance, looked, last = codes.PASS, -1.0, 0, 1.0
        for minus_chance, code in ranked:
            if minus_chance != last and looked < self.width:  # actions that score alike are alike
                looked, last = looked + 1, minus_chance
                chance = self._second_look(state, code) - minus_chance
                if chance > best_chance:
                    best, best_chance = code, chance
        return best

    def _chance(self, state: SwitchboardState, seat: int) -> float:
        if state.winner != codes.NOBODY:
            return state.winner == seat
        self.evaluation.judge(state)
        return self.evaluation.chance[seat]

    def _first_look(self, state: SwitchboardState, code: int) -> float:
        trial = self.trial
        trial.copy_from(state)
        trial.push(code)
        if state.step == codes.MOVE and trial.step == codes.SHIFT and not trial.over and self.width > 1:
            return self._best_chance(trial)
        if trial.step == codes.TURN or (trial.step == codes.BUMP and not trial.over):
            return self._best_chance(trial)
        return self._chance(trial, self.seat)

    def _best_chance(self, state: SwitchboardState) -> float:
        """After the best of the pending decision's actions."""
        after = state.clone()
        best = 0.0
        for code in state.legal_codes():
            after.copy_from(state)
            after.push(code)
            best = max(best, self._chance(after, self.seat))
        return best

    def _second_look(self, state: SwitchboardState, code: int) -> float:
        trial, reply, weighted = self.trial, self.reply, 0.0
        trial.copy_from(state)
        trial.push(code)
        if trial.over:
            return self._chance(trial, self.seat)
        for low in range(1, 7):
            for high in range(low, 7):
                reply.copy_from(trial)
                reply.push(codes.ROLL + dice.throw_of(low, high))
                while reply.step != codes.ROLL and not reply.over:
                    reply.push(reply.nth_legal(0) if reply.count_legal() == 1 else self.shifter.decide(reply))
                weighted += self._chance(reply, self.seat) * (1 if low == high else 2)
        return weighted / 36
