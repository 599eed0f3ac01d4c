"""The expected number of turns to finish from each square, with the best play against the dice and the blocks."""

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.routes import Routes
from dicecourt.games.ireland.tours import Ruler, Tour
from dicecourt.support import native

_SWEEPS = 3
_DRAWING = 300  # what a Chance card is worth, on average


class Forecast:
    """A move ends at every town in the hand, so a tour falls into legs. Value iteration gives the turns to each
    stop from every square, and `tour` then finds the best order. The blocks are taken to stay where they are.

    `turns` has a row for each stop and number of waits. `ends` has, for each square, each throw, and whether the
    token has waited out a block, a count and then the squares on which the move can end.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.ruler, self.tour = atlas, Ruler(atlas), Tour(codes.PLANNED)
        self.routes = Routes(atlas)
        self.hand = 0
        self.exit = codes.NOWHERE
        if not native.COMPILED:
            self.turns = native.zeros((codes.PLANNED + 1) * 3 * codes.MAX_SQUARES)
            self.ends = native.zeros(codes.MAX_SQUARES * 2 * 13 * (codes.KEPT_ENDS + 1))
            self.found = native.zeros(codes.MAX_SQUARES)
            self.order = native.zeros(codes.MAX_SQUARES)

    def update(self, routes: Routes, hand: int, near: int, exit: int) -> None:
        blocks_moved = self.exit == codes.NOWHERE
        for square in range(self.atlas.squares):
            blocks_moved |= routes.blocked[square] != self.routes.blocked[square]
        if blocks_moved:
            self.routes.copy_from(routes)
            self._list_ends()
        elif hand == self.hand and exit == self.exit:
            return
        self.hand, self.exit = hand, exit
        tour = self.tour
        tour.choose(self.atlas, hand, codes.PLANNED, near, exit)
        for stop in range(tour.count + 1):
            self._iterate(stop)
            for at in range(tour.count):
                tour.leg[at * codes.MAX_STOPS + stop] = self.turns[stop * 3 * codes.MAX_SQUARES + tour.stop[at]]
        tour.solve()

    def turns_from(self, square: int, waits: int) -> int:
        """In thousandths of a turn. A token on one of its stops has arrived there."""
        for stop in range(self.tour.count + 1):
            self.tour.start[stop] = self.turns[(stop * 3 + waits) * codes.MAX_SQUARES + square]
        return self.tour.cheapest(self.tour.everything())

    def _list_ends(self) -> None:
        routes = self.routes
        for square in range(self.atlas.squares):
            for is_free in range(2 if routes.next_to_block(square) else 1):
                for total in range(2, 13):
                    routes.plan(square, total, 0, not codes.passes_blocks(total), is_free == 1)
                    at = ((square * 2 + is_free) * 13 + total) * (codes.KEPT_ENDS + 1)
                    self.ends[at] = min(routes.list_ends(self.found, 0), codes.KEPT_ENDS)
                    for index in range(self.ends[at]):
                        self.ends[at + 1 + index] = self.found[index]

    def _iterate(self, stop: int) -> None:
        atlas, town, row = self.atlas, self.tour.stop[stop], stop * 3 * codes.MAX_SQUARES
        self.ruler.measure(town, None, codes.NOWHERE)
        for index in range(atlas.squares):
            self.order[index] = square = self.ruler.queue[index]
            self.turns[row + square] = self.ruler.steps[square] * codes.TURN // 5 + (codes.TURN if index else 0)
        self.ruler.measure(town, self.routes, codes.NOWHERE)
        for _ in range(_SWEEPS):
            for index in range(1, atlas.squares):  # nearest first, so that one sweep does most of the work
                square = self.order[index]
                if not self.routes.next_to_block(square):
                    self.turns[row + square] = self._after_throw(row, town, square, False, codes.FAR * codes.TURN)
                    continue
                turns = self._after_throw(row, town, square, True, codes.FAR * codes.TURN)
                for waits in range(atlas.waits, 0, -1):
                    self.turns[row + waits * codes.MAX_SQUARES + square] = turns
                    turns = self._after_throw(row, town, square, False, turns)
                self.turns[row + square] = turns

    def _after_throw(self, row: int, town: int, square: int, is_free: bool, by_waiting: int) -> int:
        """One turn, and the mean over the throws of the best that each allows."""
        atlas, clear_way = self.atlas, self.ruler.steps[square]
        if is_free or self.routes.blocked[square]:
            clear_way = self._clear_way(square, is_free)
        plain_way, weighted = atlas.distances[town * codes.MAX_SQUARES + square], 0
        for total in range(2, 13):
            passes = codes.passes_blocks(total)
            if total < (plain_way if passes else clear_way):
                at = ((square * 2 + is_free) * 13 + total) * (codes.KEPT_ENDS + 1)
                best = self.turns[row + square] + codes.TURN if passes or by_waiting > codes.FAR * 100 else by_waiting
                for index in range(at + 1, at + 1 + self.ends[at]):
                    end = self.ends[index]
                    best = min(best, self.turns[row + end] - _DRAWING * (atlas.colour[end] == codes.BLUE))
                weighted += best * (6 - abs(total - 7))
        return codes.TURN + weighted // 36

    def _clear_way(self, square: int, first_step_is_free: bool) -> int:
        """Steps to the town that `ruler` measured from, for a token that is on a block or may step onto one."""
        steps = codes.FAR
        for index in range(self.atlas.degree[square]):
            beyond = self.atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
            is_open = not (first_step_is_free and self.routes.blocked[beyond])
            steps = min(steps, 1 + (self.ruler.steps[beyond] if is_open else self._clear_way(beyond, False)))
        return steps
