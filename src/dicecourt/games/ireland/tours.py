"""Distances among blocks, and shortest tours."""

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.routes import Routes
from dicecourt.support import native

_ENDLESS = 1 << 40


class Ruler:
    """Steps from one square to all others, by ways that enter no block."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        if not native.COMPILED:
            self.steps = native.zeros(codes.MAX_SQUARES)
            self.queue = native.zeros(codes.MAX_SQUARES)

    def measure(self, start: int, routes: Routes | None, closed: int) -> None:
        """Avoids the blocks of `routes`, and one more square. `queue` then has the squares reached, nearest first."""
        atlas = self.atlas
        for square in range(atlas.squares):
            self.steps[square] = codes.FAR
        self.steps[start], self.queue[0], reached, done = 0, start, 1, 0
        while done < reached:
            square = self.queue[done]
            done += 1
            for index in range(atlas.degree[square]):
                beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
                is_open = beyond != closed and (routes is None or not routes.blocked[beyond])
                if self.steps[beyond] == codes.FAR and is_open:
                    self.steps[beyond] = self.steps[square] + 1
                    self.queue[reached] = beyond
                    reached += 1


def nearest(atlas: Atlas, towns: int, most: int, near: int) -> int:
    """Of more than `most` towns, those nearest to a square."""
    while native.count_bits(towns) > most:
        others, farthest = towns, native.lowest_bit(towns)
        while others:
            if atlas.distance(near, native.lowest_bit(others)) > atlas.distance(near, farthest):
                farthest = native.lowest_bit(others)
            others &= others - 1
        towns ^= native.bit(farthest)
    return towns


class Tour:
    """The cheapest way through some towns to an exit, exactly (Held and Karp).

    `stop` holds the `count` towns and then the exit. Fill `leg[a * MAX_STOPS + b]` with the cost from stop a to
    stop b, and call `solve`. Sets of stops are words of bits.
    """

    def __init__(self, most_towns: int) -> None:
        self.memory = bytearray(8 * max(most_towns, 1) << most_towns)
        self.rest = native.integers(self.memory)
        self.count = self.first = 0
        if not native.COMPILED:
            self.stop = native.zeros(codes.MAX_STOPS)
            self.leg = native.zeros(codes.MAX_STOPS * codes.MAX_STOPS)
            self.start = native.zeros(codes.MAX_STOPS)  # the cost to each stop from wherever the token is

    def choose(self, atlas: Atlas, towns: int, most: int, near: int, exit: int) -> int:
        """The `nearest` towns become the stops. Returns their set."""
        towns = nearest(atlas, towns, most, near)
        self.count, others = 0, towns
        while others:
            self.stop[self.count] = native.lowest_bit(others)
            self.count += 1
            others &= others - 1
        self.stop[self.count] = exit
        return towns

    def solve_in_steps(self, atlas: Atlas) -> None:
        for at in range(self.count):
            for then in range(self.count + 1):
                self.leg[at * codes.MAX_STOPS + then] = atlas.distance(self.stop[at], self.stop[then])
        self.solve()

    def solve(self) -> None:
        """`rest[left * count + at]` becomes the cost from a stop through the set `left` to the exit."""
        count = self.count
        for left in range(1 << count):
            for at in range(count):
                if not left >> at & 1:
                    best, others = _ENDLESS if left else self.leg[at * codes.MAX_STOPS + count], left
                    while others:
                        then = native.lowest_bit(others)
                        others &= others - 1
                        best = min(best, self.leg[at * codes.MAX_STOPS + then] + self.after(then, left))
                    self.rest[left * count + at] = best

    def after(self, at: int, left: int) -> int:
        """The cost still to come on reaching this one of the towns `left`."""
        return self.rest[(left ^ 1 << at) * self.count + at]

    def cheapest(self, left: int) -> int:
        """The whole cost, given `start`. Leaves the stop to head for in `first`."""
        best, self.first = _ENDLESS if left else self.start[self.count], self.count
        for at in range(self.count):
            if left >> at & 1 and self.start[at] + self.after(at, left) < best:
                best, self.first = self.start[at] + self.after(at, left), at
        return best

    def steps_from(self, atlas: Atlas, square: int, left: int) -> int:
        for at in range(self.count + 1):
            self.start[at] = atlas.distance(self.stop[at], square)
        return self.cheapest(left)

    def everything(self) -> int:
        return (1 << self.count) - 1


def steps_from(atlas: Atlas, start: int, blocks: Routes | None) -> list[int]:
    ruler = Ruler(atlas)
    ruler.measure(start, blocks, codes.NOWHERE)
    return [ruler.steps[square] for square in range(atlas.squares)]


def shortest_tour(atlas: Atlas, start: int, towns: int, exit: int, blocks: Routes | None) -> tuple[int, list[int]]:
    """Its steps, which are FAR or more if blocks leave no way, and its stops in order."""
    tour, ruler = Tour(native.count_bits(towns)), Ruler(atlas)
    tour.choose(atlas, towns, codes.MAX_TOWNS, start, exit)
    for at in range(tour.count + 1):  # the last row is for the start
        ruler.measure(tour.stop[at] if at < tour.count else start, blocks, codes.NOWHERE)
        for then in range(tour.count + 1):
            tour.leg[at * codes.MAX_STOPS + then] = ruler.steps[tour.stop[then]]
    tour.solve()
    at, left, steps, order = tour.count, tour.everything(), 0, []
    for _ in range(tour.count + 1):
        for then in range(tour.count + 1):
            tour.start[then] = tour.leg[at * codes.MAX_STOPS + then]
        tour.cheapest(left)
        at, left, steps = tour.first, left & ~(1 << tour.first), steps + tour.start[tour.first]
        order.append(tour.stop[at])
    return steps, order
