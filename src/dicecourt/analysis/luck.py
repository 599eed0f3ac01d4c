"""How lucky each roll and card was.

Luck is the judge's value after the event and a quick reply, less the mean of that value over all that could have come.
Whatever the judge says, luck has a mean of zero, so it can be taken from a score without bias.
"""

from dicecourt.core.engine.evaluation import Judge
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.player import Recorder
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState, weighted_outcomes
from dicecourt.core.game import Game
from dicecourt.support.errors import DicecourtError

_MAX_REPLIES = 8
_SAMPLED_DEALS = 32
_MAX_DEAL_EVENTS = 100_000


class LuckMeter(Recorder):
    """Adds up the luck of one game at a time. A deal has too many outcomes to list, so it is compared with samples."""

    def __init__(self, judge: Judge, roll_groups: dict[int, int]) -> None:
        """`roll_groups` maps the code of each roll to the one that stands for all that play alike."""
        self.judge = judge
        self.roll_groups = roll_groups
        self.roll_odds: list[tuple[int, int]] = []

    def begin(self, state: EngineState, seed: int, follower: Recorder | None = None) -> None:
        """Start on a game. `seed` samples the deals, and must be unrelated to the real one. `follower` is told of each
        event too.
        """
        self.scratch = state.clone()
        self.source = QuickSource(seed)
        self.follower = follower
        self.total = [0.0] * state.players
        self.usual_deal: list[float] | None = None

    def note(self, state: EngineState, code: int) -> None:
        if self.follower is not None:
            self.follower.note(state, code)
        if state.chance:
            luck = self.measure(state, code)
            for seat in range(state.players):
                self.total[seat] += luck[seat]

    def measure(self, state: EngineState, code: int) -> list[float]:
        """Each seat's luck in the roll or card about to be played. The luck of a deal all comes with its last event."""
        if state.setting_up:
            return self._measure_deal(state, code)
        came = self.roll_groups.get(code, code)
        mean = [0.0] * state.players
        whole = 0.0
        actual = None
        for outcome, weight in self._odds(state, code):
            self._play(state, outcome)
            values = self._value()
            whole += weight
            for seat in range(state.players):
                mean[seat] += weight * values[seat]
            if outcome == came:
                actual = values
        if actual is None:
            raise DicecourtError("luck cannot be measured: a roll or card came that the game's draw does not list")
        return [actual[seat] - mean[seat] / whole for seat in range(state.players)]

    def _odds(self, state: EngineState, code: int) -> list[tuple[int, int]]:
        if code not in self.roll_groups:
            try:
                return weighted_outcomes(state)
            except ValueError as error:
                raise DicecourtError(f"luck cannot be measured: {error}") from None
        if not self.roll_odds:
            weights: dict[int, int] = {}
            for roll, weight in weighted_outcomes(state):
                weights[self.roll_groups[roll]] = weights.get(self.roll_groups[roll], 0) + weight
            self.roll_odds = sorted(weights.items())
        return self.roll_odds

    def _measure_deal(self, state: EngineState, code: int) -> list[float]:
        if self.usual_deal is None:
            self.usual_deal = self._sample_deals(state)
        self._play(state, code)
        if self._is_dealing():
            return [0.0] * state.players
        values = self._value()
        usual = self.usual_deal
        self.usual_deal = None
        return [values[seat] - usual[seat] for seat in range(state.players)]

    def _sample_deals(self, state: EngineState) -> list[float]:
        mean = [0.0] * state.players
        for _ in range(_SAMPLED_DEALS):
            self.scratch.copy_from(state)
            events = 0
            while self._is_dealing():
                self.scratch.push(self.scratch.draw(self.source))
                events += 1
                if events == _MAX_DEAL_EVENTS:
                    raise DicecourtError("luck cannot be measured: this game's setting up does not end")
            values = self._value()
            for seat in range(state.players):
                mean[seat] += values[seat] / _SAMPLED_DEALS
        return mean

    def _is_dealing(self) -> bool:
        return self.scratch.setting_up and self.scratch.chance and not self.scratch.over

    def _play(self, state: EngineState, code: int) -> None:
        self.scratch.copy_from(state)
        self.scratch.push(code)

    def _value(self) -> list[float]:
        """Each seat's value in the scratch state, once the judge has played on to the next roll or card."""
        scratch = self.scratch
        turns = self.scratch.turns
        for _ in range(_MAX_REPLIES):
            if scratch.over or scratch.chance or scratch.turns != turns:
                break
            scratch.push(scratch.nth_legal(0) if scratch.count_legal() == 1 else self.judge.reply(scratch))
        if scratch.over:
            return list(scratch.scores())
        self.judge.weigh(scratch)
        return [self.judge.chance[seat] for seat in range(scratch.players)]


def judge_of(game: Game) -> Judge:
    """A new judge. It raises `DicecourtError` for a plugin that has no `estimate`."""
    return engine_of(game).judge()


def luck_meter(game: Game, judge: Judge | None = None) -> LuckMeter:
    return LuckMeter(judge or judge_of(game), engine_of(game).roll_groups())
