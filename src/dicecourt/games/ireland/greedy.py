"""The baseline bot. Its play is fixed for good, so that results against it stay comparable."""

from typing import Any

from dicecourt.core import native
from dicecourt.core.player import Strategy
from dicecourt.games.ireland import codes, engine
from dicecourt.games.ireland.atlas import Atlas
from dicecourt.games.ireland.engine import IrelandState
from dicecourt.games.ireland.routes import Routes

BLOCK_STEPS = 8  # what a block on the way is reckoned to cost


class GreedyPlayer(Strategy):
    """Takes the action that leaves the shortest tour. A hand of more than 8 is planned by its nearest 8 towns.

    `town` holds the towns planned for, then the exit. `rest[left * 8 + at]` is the length of the tour from
    `town[at]` through the set `left`, which has a bit for each index of `town`.
    """

    def __init__(self) -> None:
        Strategy.__init__(self)
        self.instant = True
        self.count = self.left = self.planned = self.first = 0
        if not native.COMPILED:
            self.town = native.zeros(9)
            self.rest = native.zeros(256 * 8)
            self.way = native.zeros(10)

    def begin(self, state: Any, seat: int, seed: int) -> None:
        self.count = self.planned = 0
        self.town[0] = codes.NOWHERE

    def decide(self, view: Any) -> int:
        state: IrelandState = view
        self.atlas: Atlas = state.atlas
        self.routes: Routes = state.routes
        if state.step == codes.SENDING:
            return self._best_send(state)
        if state.step == codes.ENTERING:
            return self._best_entry(state)
        here = state.token[state.seat] if not state.setting_up else state.cards.port[state.seat * 2]
        self._plan(state.cards.hand[state.seat], here, state.cards.port[state.seat * 2 + 1])
        if state.step == codes.MOVING or state.step == codes.GOING_FORWARD:
            return self._best_move(state, here)
        if state.step == codes.BEFORE_THROW or state.step == codes.TURN_END:
            return codes.PASS  # a kept card is best played once the throw is known
        if state.step == codes.LIFTING:
            return state.nth_legal(0)
        return self._best_block(state, here)

    def _plan(self, hand: int, here: int, exit: int) -> None:
        if hand & ~self.planned or exit != self.town[self.count]:
            self._choose_towns(hand, here, exit)
            self._fill_rest()
        self.left = 0
        for at in range(self.count):
            if hand >> self.town[at] & 1:
                self.left |= 1 << at

    def _choose_towns(self, hand: int, here: int, exit: int) -> None:
        while native.count_bits(hand) > 8:
            towns, farthest = hand, native.lowest_bit(hand)
            while towns:
                if self.atlas.distance(here, native.lowest_bit(towns)) > self.atlas.distance(here, farthest):
                    farthest = native.lowest_bit(towns)
                towns &= towns - 1
            hand ^= native.bit(farthest)
        self.planned, self.count = hand, 0
        while hand:
            self.town[self.count] = native.lowest_bit(hand)
            self.count += 1
            hand &= hand - 1
        self.town[self.count] = exit

    def _fill_rest(self) -> None:
        for left in range(1 << self.count):
            for at in range(self.count):
                if left >> at & 1:
                    continue
                row = self.town[at] * codes.MAX_SQUARES
                best = codes.FAR if left else self.atlas.distances[row + self.town[self.count]]
                others = left
                while others:
                    then = native.lowest_bit(others)
                    others &= others - 1
                    best = min(
                        best, self.atlas.distances[row + self.town[then]] + self.rest[(left ^ 1 << then) * 8 + then]
                    )
                self.rest[left * 8 + at] = best

    def _blocks_on_way(self, start: int, end: int) -> int:
        """The blocks that lie on a shortest way, a bit for each."""
        from_start, from_end, blocks = start * codes.MAX_SQUARES, end * codes.MAX_SQUARES, 0
        length = self.atlas.distances[from_end + start]
        for block in range(self.routes.block_count):
            square = self.routes.block[block]
            if square != codes.NOWHERE and square != start:
                blocks |= (
                    self.atlas.distances[from_start + square] + self.atlas.distances[from_end + square] == length
                ) << block
        return blocks

    def _tour(self, square: int, left: int, block_steps: int) -> int:
        """The cost of finishing from a square. Leaves the index of the town to head for in `first`."""
        if not left:
            self.first = self.count
            exit = self.town[self.count]
            return self.atlas.distances[exit * codes.MAX_SQUARES + square] + block_steps * native.count_bits(
                self._blocks_on_way(square, exit)
            )
        best, others = codes.FAR, left
        while others:
            at = native.lowest_bit(others)
            others &= others - 1
            cost = (
                self.atlas.distances[self.town[at] * codes.MAX_SQUARES + square] + self.rest[(left ^ 1 << at) * 8 + at]
            )
            if cost < best and block_steps:
                cost += block_steps * native.count_bits(self._blocks_on_way(square, self.town[at]))
            if cost < best:
                best, self.first = cost, at
        return best

    def _cost_after_move(self, square: int) -> int:
        for at in range(self.count):
            if self.town[at] == square and self.left >> at & 1:
                return self._tour(square, self.left ^ 1 << at, BLOCK_STEPS) - 2 * BLOCK_STEPS
        return self._tour(square, self.left, BLOCK_STEPS)

    def _best_move(self, state: IrelandState, here: int) -> int:
        best, best_cost = codes.PASS, 2 * codes.FAR
        staying = self._tour(here, self.left, BLOCK_STEPS)
        in_the_way = self._blocks_on_way(here, self.town[self.first])
        for index in range(state.count_legal()):
            code = state.nth_legal(index)
            verb, square = engine.verb_of(code), code & codes.ARGUMENT
            if verb == codes.MOVE:
                cost = self._cost_after_move(square)
            elif verb == codes.WAIT:
                cost = staying - 2 - 2 * state.waited[state.seat]
            elif verb == codes.PASS:
                cost = staying
            elif self._bars_this_throw(state, in_the_way, square):
                cost = self.atlas.distance(here, square) - codes.FAR
            else:
                continue
            if cost < best_cost:
                best, best_cost = code, cost
        return best

    def _bars_this_throw(self, state: IrelandState, in_the_way: int, square: int) -> bool:
        if state.total == 6 or state.total == 8 or self.atlas.distance(state.token[state.seat], square) > state.total:
            return False
        for block in range(self.routes.block_count):
            if self.routes.block[block] == square:
                return in_the_way >> block & 1 == 1
        return False

    def _best_entry(self, state: IrelandState) -> int:
        one, other = state.cards.port[state.seat * 2], state.cards.port[state.seat * 2 + 1]
        self._plan(state.cards.hand[state.seat], other, one)
        from_other = self._tour(other, self.left, BLOCK_STEPS)
        self._plan(state.cards.hand[state.seat], one, other)
        return codes.ENTER + (one if self._tour(one, self.left, BLOCK_STEPS) <= from_other else other)

    def _best_send(self, state: IrelandState) -> int:
        leader = codes.NOBODY
        for seat in range(state.players):
            if seat != state.seat and (
                leader == codes.NOBODY or state.cards.hand_size[seat] < state.cards.hand_size[leader]
            ):
                leader = seat
        return codes.SEND + leader

    def _best_block(self, state: IrelandState, here: int) -> int:
        """Of the squares off its own tour, the one nearest to an opponent."""
        self.way[0], legs, left = here, 0, self.left
        while legs == 0 or self.first != self.count:
            self._tour(self.way[legs], left, 0)
            left &= ~(1 << self.first)
            legs += 1
            self.way[legs] = self.town[self.first]
        best, best_cost = codes.PASS, 4 * codes.FAR
        for index in range(state.count_legal()):
            square = state.choices[index] & codes.ARGUMENT
            cost = 0 if state.setting_up else codes.FAR
            for seat in range(state.players):
                if seat != state.seat and state.token[seat] != codes.NOWHERE and state.token[seat] != square:
                    cost = min(cost, self.atlas.distances[state.token[seat] * codes.MAX_SQUARES + square])
            if state.setting_up:
                cost = -self.atlas.distances[here * codes.MAX_SQUARES + square]
            if cost < best_cost:
                cost += codes.FAR * self._near_way(legs, square)
                if cost < best_cost:
                    best, best_cost = state.choices[index], cost
        return best

    def _near_way(self, legs: int, square: int) -> bool:
        for leg in range(legs):
            start, end = self.way[leg] * codes.MAX_SQUARES, self.way[leg + 1] * codes.MAX_SQUARES
            length = self.atlas.distances[start + self.way[leg + 1]]
            if self.atlas.distances[start + square] + self.atlas.distances[end + square] <= length + 2:
                return True
        return False
