"""How lucky each roll and card was.

Luck is the judge's value after the event and a quick reply, less the mean of that value over all that could have come.
Whatever the judge says, luck has a mean of zero, so it can be taken from a score without bias.

A roll is only as good as what the players make of it. So a player who has played more like `greedy` than like the judge
so far in this game is *plain*: that player's reply is `greedy`'s, and the judge expects such play to go on. This is
decided before the event is looked at, so it leaves the mean at zero.
"""

import hashlib

from dicecourt.core.engine import constants
from dicecourt.core.engine.evaluation import EngineJudge
from dicecourt.core.engine.player import Player, Recorder
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState, weighted_outcomes
from dicecourt.core.game import Game
from dicecourt.support.errors import DicecourtError

_SAMPLED_DEALS = 32
_MISTAKE = 0.002  # the least loss that counts as one, in chances
_MAX_DEAL_EVENTS = 100_000


class LuckMeter(Recorder):
    """Adds up the luck of one game at a time. A deal has too many outcomes to list, so it is compared with samples."""

    def __init__(self, judge: EngineJudge, roll_groups: dict[int, int], plain: Player | None, depth: int) -> None:
        """`roll_groups` maps each roll's code to the one that stands for all that play alike.

        At `depth` 1, a judge that can search the rest of a turn does so, in place of its quick reply.
        """
        self.searches = depth > 0 and judge.finishes_turns
        self.judge = judge
        self.roll_groups = roll_groups
        self.plain = plain
        self.roll_odds: list[tuple[int, int]] = []
        self.expected: list[float] = []  # each seat's mean value, over the last roll or card that was measured

    def begin(self, state: EngineState, game_seed: int, follower: Recorder | None = None) -> None:
        """Start on a game. `follower` is told of each event too."""
        self.scratch = state.clone()
        # The sampled deals must be unrelated to the real one.
        self.source = QuickSource(int.from_bytes(hashlib.sha256(b"luck/%d" % game_seed).digest()[:8]))
        self.follower = follower
        self.total = [0.0] * state.players
        self.usual_deal: list[float] | None = None
        self.plainness = [0.0] * state.players  # the evidence that each seat plays as `greedy` does
        self.replier = constants.NOBODY  # the seat that had the last roll or card
        self.by_judge = self.by_plain = 0.0  # what each kind of reply made of that

    def note(self, state: EngineState, code: int) -> None:
        if self.follower is not None:
            self.follower.note(state, code)
        if state.chance:
            luck = self.measure(state, code)
            for seat in range(state.players):
                self.total[seat] += luck[seat]

    def measure(self, state: EngineState, code: int) -> list[float]:
        """Return each seat's luck in the roll or card about to be played.

        The luck of a deal all comes with its last event.
        """
        if state.setting_up:
            return self._measure_deal(state, code)
        try:
            return self._measure_play(state, code)
        finally:
            self.judge.plain_seats = 0  # the analyser weighs decisions with the same judge

    def _expect_styles(self) -> None:
        self.judge.plain_seats = 0
        for seat in range(len(self.plainness)):
            self.judge.plain_seats |= (self.plainness[seat] > 0) << seat

    def _measure_play(self, state: EngineState, code: int) -> list[float]:
        self._compare_replies(state)
        self._expect_styles()
        is_plain = self.plainness[state.seat] > 0
        came = self.roll_groups.get(code, code)
        mean = [0.0] * state.players
        whole = 0.0
        actual = None
        for outcome, weight in self._odds(state, code):
            values = self._value_after(state, outcome, is_plain)
            whole += weight
            for seat in range(state.players):
                mean[seat] += weight * values[seat]
            if outcome == came:
                actual = values
        if actual is None:
            raise DicecourtError("luck cannot be measured: a roll or card came that the game's draw does not list")
        if self.plain is not None:
            self.replier = seat = state.seat
            other = self._value_after(state, came, not is_plain)[seat]
            self.by_judge = other if is_plain else actual[seat]
            self.by_plain = actual[seat] if is_plain else other
        self.expected = [mean[seat] / whole for seat in range(state.players)]
        return [actual[seat] - self.expected[seat] for seat in range(state.players)]

    def _compare_replies(self, state: EngineState) -> None:
        """Weigh what the last player made of a roll or card against what each kind of reply would have made of it."""
        if self.replier == constants.NOBODY or (self.by_judge == self.by_plain and not self.judge.finishes_turns):
            return
        self._expect_styles()
        self.scratch.copy_from(state)
        real = self._value()[self.replier]
        if not self.judge.finishes_turns:  # its values are coarse, and often tie by chance
            evidence = (self.by_plain - self.by_judge) * (2 * real - self.by_plain - self.by_judge)
        elif real > self.by_plain:
            evidence = -2
        else:  # a strong player also differs from the judge, but seldom makes exactly the plain mistake
            evidence = 1 if real == self.by_plain and self.by_judge > self.by_plain + _MISTAKE else 0
        self.plainness[self.replier] += evidence

    def _value_after(self, state: EngineState, outcome: int, is_plain: bool) -> list[float]:
        scratch = self.scratch
        self._play(state, outcome)
        if is_plain and self.plain is not None:
            self.plain.begin(scratch, state.seat, 0)
            while not (scratch.over or scratch.chance or scratch.turns != state.turns):
                scratch.push(scratch.nth_legal(0) if scratch.count_legal() == 1 else self.plain.pick(scratch))
        return self._value()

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
        """Return each seat's value in the scratch state, once the judge has played on to the next roll or card."""
        if self.searches:
            self.judge.weigh_any(self.scratch)
        else:
            self.judge.glance(self.scratch)
        return [self.judge.chance[seat] for seat in range(self.scratch.players)]


def luck_meter(game: Game, judge: EngineJudge, depth: int = 0) -> LuckMeter:
    greedy = game._policies.get("greedy")
    return LuckMeter(judge, game.roll_groups(), greedy() if greedy else None, depth)
