"""Each player's chance of winning, by the steps left in each tour. A lead counts for more as the end nears."""

import math

from dicecourt.core import state as states
from dicecourt.core.state import State
from dicecourt.games.ireland import tours
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.tours import Tour
from dicecourt.support import bitsets, native

_TOURED = 6  # the nearest towns of a hand; each other counts as ten steps


class _Solved:
    """One hand's tour, which stays the same as the token moves."""

    def __init__(self, atlas: Atlas, towns: int, exit: int) -> None:
        self.atlas, self.towns, self.exit = atlas, towns, exit
        self.tour = Tour(_TOURED)
        self.tour.choose(atlas, towns, _TOURED, exit, exit)
        self.tour.solve_in_steps(atlas)


class Estimator:
    def __init__(self) -> None:
        self.solved: list[_Solved | None] = [None] * codes.MAX_PLAYERS  # each seat's last

    def estimate(self, state: State) -> tuple[float, ...]:
        position: IrelandState = states.unwrapped(state, IrelandState)
        if position.is_masked or position.is_dealing():
            raise ValueError("an estimate needs everyone's cards; take a state from view.sample(rng)")
        odds = [self._odds(position, seat) for seat in range(position.players)]
        total, chances = math.fsum(odds), native.new_tuple(position.players)
        for seat in range(position.players):
            each = odds[seat]
            chances = native.filled(chances, seat, each / total)
        return chances

    def _odds(self, state: IrelandState, seat: int) -> float:
        atlas, hand, exit = state.atlas, state.cards.hand[seat], state.cards.exit[seat]
        start = state.cards.entry[seat] if state.token[seat] == codes.NOWHERE else state.token[seat]
        towns, solved = tours.nearest(atlas, hand, _TOURED, start), self.solved[seat]
        if solved is None or solved.towns != towns or solved.exit != exit or solved.atlas is not atlas:
            solved = self.solved[seat] = _Solved(atlas, towns, exit)
        steps = solved.tour.steps_from(atlas, start, solved.tour.everything())
        steps += 10 * bitsets.size(bitsets.without(hand, towns)) + 7 * bitsets.has(state.owing, seat) + 15
        return 1.0 / (steps * steps * steps * steps)
