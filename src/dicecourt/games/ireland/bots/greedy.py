"""The baseline bot. Its play is fixed for good, so that results against it stay comparable."""

from dicecourt.core.engine.player import Strategy
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.routes import Routes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.tours import Tour
from dicecourt.support import native

BLOCK_STEPS = 8  # what a block on the way is reckoned to cost
_PLANNED = 8


class GreedyPlayer(Strategy):
    """Takes the action that leaves the shortest tour. A hand of more than 8 is planned by its nearest 8 towns.

    `left` has a bit for each of the tour's stops that is still to be visited, and `first` is the one to head for.
    """

    def __init__(self) -> None:
        Strategy.__init__(self)
        self.instant = True
        self.tour = Tour(_PLANNED)
        self.left = self.planned = self.first = 0
        self.exit = codes.NOWHERE
        if not native.COMPILED:
            self.way = native.zeros(_PLANNED + 2)

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        self.exit = codes.NOWHERE

    def decide(self, masked: IrelandState) -> int:
        state = masked
        self.atlas: Atlas = state.atlas
        self.routes: Routes = state.routes
        if state.step == codes.SENDING:
            return self._best_send(state)
        if state.step == codes.ENTERING:
            return self._best_entry(state)
        here = state.token[state.seat] if not state.setting_up else state.cards.entry[state.seat]
        self._plan(state.cards.hand[state.seat], here, state.cards.exit[state.seat])
        if state.step == codes.MOVING or state.step == codes.GOING_FORWARD:
            return self._best_move(state, here)
        if state.step == codes.BEFORE_THROW or state.step == codes.TURN_END:
            return codes.PASS  # a kept card is best played once the throw is known
        if state.step == codes.LIFTING:
            return state.nth_legal(0)
        return self._best_block(state, here)

    def _plan(self, hand: int, here: int, exit: int) -> None:
        tour = self.tour
        if hand & ~self.planned or exit != self.exit:
            self.planned, self.exit = tour.choose(self.atlas, hand, _PLANNED, here, exit), exit
            tour.solve_in_steps(self.atlas)
        self.left = 0
        for at in range(tour.count):
            if hand >> tour.stop[at] & 1:
                self.left |= 1 << at

    def _distance(self, start: int, end: int) -> int:
        return self.atlas.distances[start * codes.MAX_SQUARES + end]  # read here, since a call would cost more

    def _blocks_on_way(self, start: int, end: int) -> int:
        """The blocks that lie on a shortest way, a bit for each."""
        length, blocks = self._distance(end, start), 0
        for block in range(self.routes.block_count):
            square = self.routes.block[block]
            if square != codes.NOWHERE and square != start:
                blocks |= (self._distance(start, square) + self._distance(end, square) == length) << block
        return blocks

    def _cost_from(self, square: int, left: int, block_steps: int) -> int:
        """Of finishing from a square. Sets `first`."""
        if not left:
            self.first = self.tour.count
            blocks = native.count_bits(self._blocks_on_way(square, self.exit))
            return self._distance(self.exit, square) + block_steps * blocks
        best, others = codes.FAR, left
        while others:
            at = native.lowest_bit(others)
            others &= others - 1
            cost = self._distance(self.tour.stop[at], square) + self.tour.after(at, left)
            if cost < best and block_steps:
                cost += block_steps * native.count_bits(self._blocks_on_way(square, self.tour.stop[at]))
            if cost < best:
                best, self.first = cost, at
        return best

    def _cost_after_move(self, square: int) -> int:
        for at in range(self.tour.count):
            if self.tour.stop[at] == square and self.left >> at & 1:
                return self._cost_from(square, self.left ^ 1 << at, BLOCK_STEPS) - 2 * BLOCK_STEPS
        return self._cost_from(square, self.left, BLOCK_STEPS)

    def _best_move(self, state: IrelandState, here: int) -> int:
        best, best_cost = codes.PASS, 2 * codes.FAR
        staying = self._cost_from(here, self.left, BLOCK_STEPS)
        in_the_way = self._blocks_on_way(here, self.tour.stop[self.first])
        for index in range(state.count_legal()):
            code = state.nth_legal(index)
            verb, square = codes.verb_of(code), codes.argument_of(code)
            if verb == codes.MOVE:
                cost = self._cost_after_move(square)
            elif verb == codes.WAIT:
                cost = staying - 2 - 2 * state.waited[state.seat]
            elif verb == codes.PASS:
                cost = staying
            elif self._bars_this_throw(state, in_the_way, square):
                cost = self._distance(here, square) - codes.FAR
            else:
                continue
            if cost < best_cost:
                best, best_cost = code, cost
        return best

    def _bars_this_throw(self, state: IrelandState, in_the_way: int, square: int) -> bool:
        if codes.passes_blocks(state.total) or self._distance(state.token[state.seat], square) > state.total:
            return False
        for block in range(self.routes.block_count):
            if self.routes.block[block] == square:
                return in_the_way >> block & 1 == 1
        return False

    def _best_entry(self, state: IrelandState) -> int:
        one, other = state.cards.entry[state.seat], state.cards.exit[state.seat]
        self._plan(state.cards.hand[state.seat], other, one)
        from_other = self._cost_from(other, self.left, BLOCK_STEPS)
        self._plan(state.cards.hand[state.seat], one, other)
        return codes.ENTER + (one if self._cost_from(one, self.left, BLOCK_STEPS) <= from_other else other)

    def _best_send(self, state: IrelandState) -> int:
        leader, fewest = codes.NOBODY, codes.FAR
        for seat in range(state.players):
            if seat != state.seat and state.cards.hand_size[seat] < fewest:
                leader, fewest = seat, state.cards.hand_size[seat]
        return codes.SEND + leader

    def _best_block(self, state: IrelandState, here: int) -> int:
        """Of the squares off its own tour, the one nearest to an opponent."""
        self.way[0], legs, left = here, 0, self.left
        while legs == 0 or self.first != self.tour.count:
            self._cost_from(self.way[legs], left, 0)
            left &= ~(1 << self.first)
            legs += 1
            self.way[legs] = self.tour.stop[self.first]
        best, best_cost = codes.PASS, 4 * codes.FAR
        for index in range(state.count_legal()):
            square = codes.argument_of(state.choices[index])
            cost = 0 if state.setting_up else codes.FAR
            for seat in range(state.players):
                if seat != state.seat and state.token[seat] != codes.NOWHERE and state.token[seat] != square:
                    cost = min(cost, self._distance(state.token[seat], square))
            if state.setting_up:
                cost = -self._distance(here, square)
            if cost < best_cost:
                cost += codes.FAR * self._near_way(legs, square)
                if cost < best_cost:
                    best, best_cost = state.choices[index], cost
        return best

    def _near_way(self, legs: int, square: int) -> bool:
        for leg in range(legs):
            start, end = self.way[leg], self.way[leg + 1]
            if self._distance(start, square) + self._distance(end, square) <= self._distance(start, end) + 2:
                return True
        return False
