"""Ireland's judge, which searches the rest of a turn with its network."""

from pathlib import Path

from dicecourt.core.engine.network import NetworkJudge, read_weights, version_of
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.measures import Measures
from dicecourt.games.ireland.players import GreedyPlayer
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.support import native

WEIGHTS = Path(__file__).with_name("judge.weights")

# How much time, in thousandths of a turn, a move may lose against the quickest and still be weighed at a glance.
_DETOUR, _DETOUR_FOR_GAIN = 500, 1700
_CARD_DEPTH = 4  # from here on in a search, a card's choices are not all tried
_TOWNS_TRIED = 4

_NAME = "ireland-4"  # the number goes up with any change to the search or the measures, or to `champion`


def judge_version() -> str:
    return version_of(_NAME, read_weights(WEIGHTS))


class IrelandJudge(NetworkJudge):
    """Tries each move and each rival to send, and lets the network weigh all other positions.

    It sees every hand, and a player who places a block does not. So it never chooses a square for a block, and its
    network has learnt what placing one is worth to a player who has to guess.
    """

    def __init__(self, atlas: Atlas, weights: bytes = b"") -> None:
        NetworkJudge.__init__(self, _NAME, weights or read_weights(WEIGHTS))
        self.atlas = atlas
        self.measurer = Measures(atlas)
        self.greedy = GreedyPlayer()
        self.trials: list[IrelandState] = []  # one for each depth of the search
        self.is_careful = False
        self.best_code = codes.PASS
        if not native.COMPILED:
            self.found = native.zero_floats(codes.SEARCH_DEPTH * codes.MAX_PLAYERS)

    def describe(self, state: IrelandState) -> bool:
        position = state
        if (position.setting_up and position.chance) or position.turn_step() == codes.MOVING:
            return False
        if codes.is_card_step(position.step):
            return False
        self.measurer.describe(position, self)
        return True

    def key_of(self, state: IrelandState) -> int:
        position = state
        return self.measurer.key_of(position)

    def weigh(self, state: IrelandState) -> None:
        """Try every move, and every card that may be drawn."""
        self.is_careful = True
        self._search(state, 0)

    def glance(self, state: IrelandState) -> None:
        self.is_careful = False
        self._search(state, 0)

    def reply(self, state: IrelandState) -> int:
        position = state
        if position.count_legal() == 1:
            return position.choices[0]
        if position.step == codes.MOVING or codes.is_card_step(position.step):
            self.glance(position)
            return self.best_code
        self.greedy.begin(position, position.seat, 0)  # so that no earlier plan bears on the answer
        return self.greedy.decide(position)

    def _search(self, state: IrelandState, depth: int) -> None:
        if state.over:
            self.weigh_any(state)
        elif state.setting_up and state.chance:
            for seat in range(state.players):
                self.chance[seat] = 1.0 / state.players
        elif state.step == codes.DRAWING and self.is_careful:
            self._average_cards(state, depth)
        elif state.is_obeying() and (depth >= _CARD_DEPTH or state.step == codes.PUTTING_BLOCK):
            self._finish_card(self._trial(state, depth))
        elif state.step == codes.DRAWING_TOWN:
            self._average_towns(state, depth)
        elif state.step == codes.PUTTING_BLOCK and state.resume == codes.MOVING:
            self._move_with_block_in_hand(self._trial(state, depth), depth + 1)
        elif not self.run_network(state):
            self._choose(state, depth, True)

    def _trial(self, state: IrelandState, depth: int) -> IrelandState:
        while len(self.trials) <= depth:
            self.trials.append(state.clone())
        trial = self.trials[depth]
        trial.copy_from(state)
        trial.is_only_refereed = True  # no view is taken of it
        return trial

    def _average_cards(self, state: IrelandState, depth: int) -> None:
        at = depth * codes.MAX_PLAYERS
        for seat in range(state.players):
            self.found[at + seat] = 0
        for kind in range(self.atlas.kinds):
            if state.could_be_top(kind):
                trial = self._trial(state, depth)
                trial.push(codes.DRAW + kind)
                self._search(trial, depth + 1)
                for seat in range(state.players):
                    self.found[at + seat] += self.chance[seat] * max(state.unseen[kind], 1)
        for seat in range(state.players):
            self.chance[seat] = self.found[at + seat] / max(state.unseen_count, 1)

    def _average_towns(self, state: IrelandState, depth: int) -> None:
        """Average over a few of the Town cards that may come, evenly spaced among them."""
        at = depth * codes.MAX_PLAYERS
        count = min(state.count_legal(), _TOWNS_TRIED if self.is_careful else 1)
        for seat in range(state.players):
            self.found[at + seat] = 0
        for index in range(count):
            trial = self._trial(state, depth)
            trial.push(state.choices[(2 * index + 1) * state.count_legal() // (2 * count)])
            self._search(trial, depth + 1)
            for seat in range(state.players):
                self.found[at + seat] += self.chance[seat]
        for seat in range(state.players):
            self.chance[seat] = self.found[at + seat] / count

    def _finish_card(self, trial: IrelandState) -> None:
        """Let `greedy` play the rest of a card, so that one with many choices takes no long search."""
        while trial.is_obeying() and not trial.over:
            self.greedy.begin(trial, trial.seat, 0)
            trial.push(trial.nth_legal(0) if trial.chance else self.greedy.decide(trial))
        if trial.over:
            self.weigh_any(trial)
        else:
            self.run_network(trial)

    def _choose(self, state: IrelandState, depth: int, may_clear: bool) -> None:
        """Fill `chance` for the best action, and put that in `best_code`."""
        at = depth * codes.MAX_PLAYERS
        best, best_chance = codes.PASS, -1.0
        for code in self._worth_trying(state, may_clear):
            trial = self._trial(state, depth)
            trial.push(code)
            if codes.verb_of(code) == codes.CLEAR and state.step == codes.MOVING:
                self._move_with_block_in_hand(trial, depth + 1)
            else:
                self._search(trial, depth + 1)
            if self.chance[state.seat] > best_chance:
                best, best_chance = code, self.chance[state.seat]
                for seat in range(state.players):
                    self.found[at + seat] = self.chance[seat]
        for seat in range(state.players):
            self.chance[seat] = self.found[at + seat]
        self.best_code = best

    def _move_with_block_in_hand(self, trial: IrelandState, depth: int) -> None:
        """Put off placing a cleared block until after the move, where the network knows what that is worth."""
        trial.set_turn(codes.MOVING, trial.dice_thrown, codes.NOBODY)
        self.measurer.placer = trial.seat
        try:
            self._choose(trial, depth, False)
        finally:
            self.measurer.placer = codes.NOBODY

    def _worth_trying(self, state: IrelandState, may_clear: bool) -> list[int]:
        if not codes.is_move(state.step):
            return state.legal_codes()
        legal = [code for code in state.legal_codes() if codes.verb_of(code) != codes.CLEAR]
        if may_clear:
            legal += clears_for_throw(state)
        if self.is_careful or len(legal) == 1:
            return legal
        journey = self.measurer.journeys[state.seat]
        here = state.token[state.seat]
        self.measurer.forecast.see_blocks(state)
        journey.plan(state.hand[state.seat], here, state.exit[state.seat])
        quickest = 1 << 30
        for code in legal:
            if codes.verb_of(code) == codes.MOVE:
                quickest = min(quickest, journey.forecast.cost_from(codes.argument_of(code)))
        worthy = []
        for code in legal:
            end = codes.argument_of(code)
            may_gain = state.step == codes.MOVING and (state.passes_blocks() or self.atlas.colour[end] == codes.BLUE)
            allowed = quickest + (_DETOUR_FOR_GAIN if may_gain else _DETOUR)
            if codes.verb_of(code) != codes.MOVE or journey.forecast.cost_from(end) <= allowed:
                worthy.append(code)
        return worthy


def clears_for_throw(state: IrelandState) -> list[int]:
    """Return the ways to play a kept card on a block that may bar the pending throw.

    Any other can wait for the turn's end.
    """
    if state.step != codes.MOVING or not state.keeping[state.seat] or state.passes_blocks():
        return []
    here = state.token[state.seat]
    clears = []
    for square in state.blocked_squares():
        if 0 < state.atlas.distance(here, square) <= state.total:
            clears.append(codes.CLEAR + square)
    return clears
