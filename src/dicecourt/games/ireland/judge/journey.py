"""The turns that one seat still needs, in microseconds: a rougher and much quicker `Forecast`."""

from dicecourt.games.ireland.bots.forecast import Forecast
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.routes import Routes
from dicecourt.games.ireland.tours import Tour
from dicecourt.support import native

_BLOCK_STEPS = 8  # what going through a block costs; a shorter detour is taken instead
_NEXT_STEP, _LATER_STEP = 150, 110  # of delay, in thousandths of a turn: a later leg's block may yet be moved


class Journey:
    """A leg costs its expected turns on an empty board, and its delay: the steps that the blocks add.

    Both are kept in a row for each town, which is filled when first needed. Times are in thousandths of a turn.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.tour = atlas, Tour(codes.PLANNED)
        self.forecast, self.no_blocks, self.routes = Forecast(atlas), Routes(atlas), Routes(atlas)
        self.timed = self.measured = 0  # the towns whose rows of `turns` and of `steps` hold
        self.open_turns = self.next_delay = self.later_delay = 0
        if not native.COMPILED:
            self.turns = native.zeros(codes.MAX_TOWNS * codes.MAX_SQUARES)
            self.steps = native.zeros(codes.MAX_TOWNS * codes.MAX_SQUARES)
            self.queue = native.zeros(codes.MAX_SQUARES)
            self.queued = native.zeros(codes.MAX_SQUARES)

    def see_blocks(self, routes: Routes) -> None:
        moved = routes.block_count != self.routes.block_count
        for block in range(routes.block_count):
            moved |= routes.block[block] != self.routes.block[block]
        if moved:
            self.routes.copy_from(routes)
            self.measured = 0

    def plan(self, hand: int, near: int, exit: int) -> None:
        tour = self.tour
        tour.choose(self.atlas, hand, codes.PLANNED, near, exit)
        for stop in range(tour.count + 1):
            town = tour.stop[stop]
            if not self.timed & native.bit(town):
                self._time(town)
            if not self.measured & native.bit(town):
                self._measure(town)
            for at in range(tour.count):
                tour.leg[at * codes.MAX_STOPS + stop] = self._leg(tour.stop[at], town, _LATER_STEP)
        tour.solve()

    def cost_from(self, square: int) -> int:
        """Of the planned tour. A token on one of its stops has arrived there."""
        for stop in range(self.tour.count + 1):
            self.tour.start[stop] = self._leg(square, self.tour.stop[stop], _NEXT_STEP)
        return self.tour.cheapest(self.tour.everything())

    def itemise(self, square: int) -> None:
        """Splits the cheapest tour into `open_turns`, `next_delay` and `later_delay`."""
        tour, left = self.tour, self.tour.everything()
        self.cost_from(square)
        self.next_delay = self._delay(square, tour.stop[tour.first])
        self.open_turns, self.later_delay = 0, -self.next_delay
        for _ in range(tour.count + 1):
            at = tour.first
            self.open_turns += self._leg(square, tour.stop[at], 0)
            self.later_delay += self._delay(square, tour.stop[at])
            if at < tour.count:
                square, left = tour.stop[at], left ^ 1 << at
                for stop in range(tour.count + 1):
                    tour.start[stop] = tour.leg[at * codes.MAX_STOPS + stop]
                tour.cheapest(left)

    def _delay(self, square: int, town: int) -> int:
        at = town * codes.MAX_SQUARES + square
        return self.steps[at] - self.atlas.distances[at]

    def _leg(self, square: int, town: int, per_step: int) -> int:
        return self.turns[town * codes.MAX_SQUARES + square] + per_step * self._delay(square, town)

    def _time(self, town: int) -> None:
        self.forecast.update(self.no_blocks, 0, town, town)
        for square in range(self.atlas.squares):
            self.turns[town * codes.MAX_SQUARES + square] = self.forecast.turns_from(square, 0)
        self.timed |= native.bit(town)

    def _measure(self, town: int) -> None:
        """A square waits in the ring `queue` whenever a shorter way from it has been found."""
        atlas, row = self.atlas, town * codes.MAX_SQUARES
        for square in range(atlas.squares):
            self.steps[row + square] = codes.FAR
        self.steps[row + town], self.queue[0], added, done = 0, town, 1, 0
        while done < added:
            square = self.queue[done % codes.MAX_SQUARES]
            self.queued[square] = 0
            done += 1
            steps = self.steps[row + square] + 1 + (_BLOCK_STEPS if self.routes.blocked[square] else 0)
            for index in range(atlas.degree[square]):
                beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
                if steps < self.steps[row + beyond]:
                    self.steps[row + beyond] = steps
                    if not self.queued[beyond]:
                        self.queued[beyond], self.queue[added % codes.MAX_SQUARES] = 1, beyond
                        added += 1
        self.measured |= native.bit(town)
