"""How far a player has still to go: in steps, as a chance of winning, and in expected turns."""

import math
from collections.abc import Sequence

from dicecourt.core import state as states
from dicecourt.core.engine import dice
from dicecourt.core.state import State
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.support import bitsets, native

_ENDLESS = 1 << 40


class Ruler:
    """Counts the steps from one square to all others, by ways that enter no block."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        if not native.COMPILED:
            self.steps = native.zeros(codes.MAX_SQUARES)
            self.queue = native.zeros(codes.MAX_SQUARES)

    def measure(self, start: int, blocked: Sequence[int], closed: int) -> None:
        """Fill `steps`, avoiding the blocks and the square `closed`. `queue` gets the squares, nearest first."""
        atlas = self.atlas
        for square in range(atlas.squares):
            self.steps[square] = codes.FAR
        self.steps[start] = 0
        self.queue[0] = start
        reached = 1
        done = 0
        while done < reached:
            square = self.queue[done]
            done += 1
            for index in range(atlas.degree[square]):
                beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
                if self.steps[beyond] == codes.FAR and beyond != closed and not blocked[beyond]:
                    self.steps[beyond] = self.steps[square] + 1
                    self.queue[reached] = beyond
                    reached += 1

    def measure_in(self, state: IrelandState, start: int, avoids_blocks: bool) -> None:
        if avoids_blocks:
            self.measure(start, state.blocked, codes.NOWHERE)
        else:
            self.measure(start, self.atlas.no_blocks, codes.NOWHERE)


_MAX_DETOUR = 6  # the most steps that a block can cost, allowing for the chance to lift it


class Detours:
    """Knows the steps that one block, on an empty board, adds to the way from a square to a town."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.ruler = Ruler(atlas)
        self.width = atlas.reds + 1
        self.tables: list[bytearray | None] = [None] * atlas.towns

    def to(self, town: int) -> bytearray:
        """Return a row of `width` for each square: the steps that each red square adds, and then the most of those."""
        table = self.tables[town]
        if table is None:
            atlas = self.atlas
            self.tables[town] = table = bytearray(atlas.squares * self.width)
            for red in range(atlas.reds):
                self.ruler.measure(town, atlas.no_blocks, atlas.red_squares[red])
                for square in range(atlas.squares):
                    if square != atlas.red_squares[red]:
                        row = square * self.width
                        detour = min(self.ruler.steps[square] - atlas.distance(town, square), _MAX_DETOUR)
                        table[row + red] = detour
                        table[row + atlas.reds] = max(table[row + atlas.reds], detour)
        return table

    def worst(self, square: int, town: int) -> int:
        return self.to(town)[square * self.width + self.atlas.reds]


def nearest(atlas: Atlas, towns: int, most: int, near: int) -> int:
    """Return the `most` of these towns that are nearest to a square, or all of them if there are no more."""
    while native.count_bits(towns) > most:
        others = towns
        farthest = native.lowest_bit(towns)
        while others:
            if atlas.distance(near, native.lowest_bit(others)) > atlas.distance(near, farthest):
                farthest = native.lowest_bit(others)
            others &= others - 1
        towns ^= native.bit(farthest)
    return towns


class TourPlanner:
    """Finds the cheapest way through some towns to an exit, by the method of Held and Karp.

    `stop` holds the `count` towns and then the exit. Fill `leg[a * MAX_STOPS + b]` with the cost from stop a to
    stop b, and call `solve`. A set of stops has a bit for each place in `stop`.
    """

    def __init__(self, max_towns: int) -> None:
        self.memory = bytearray(8 * max(max_towns, 1) << max_towns)
        self.rest = native.integers(self.memory)
        self.count = self.first = 0
        if not native.COMPILED:
            self.stop = native.zeros(codes.MAX_STOPS)
            self.leg = native.zeros(codes.MAX_STOPS * codes.MAX_STOPS)
            self.start = native.zeros(codes.MAX_STOPS)  # the cost to each stop from wherever the token is

    def choose(self, atlas: Atlas, towns: int, most: int, near: int, exit: int) -> int:
        """Make the `nearest` towns the stops, and return their set."""
        towns = nearest(atlas, towns, most, near)
        self.count = 0
        others = towns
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
        """Fill `rest[left * count + at]` with the cost from stop `at`, through the set `left`, to the exit."""
        count = self.count
        for left in range(1 << count):
            for at in range(count):
                if not left >> at & 1:
                    best = _ENDLESS if left else self.leg[at * codes.MAX_STOPS + count]
                    others = left
                    while others:
                        then = native.lowest_bit(others)
                        others &= others - 1
                        best = min(best, self.leg[at * codes.MAX_STOPS + then] + self.after(then, left))
                    self.rest[left * count + at] = best

    def after(self, at: int, left: int) -> int:
        """Return the cost that remains on reaching stop `at`, which is one of the set `left`."""
        return self.rest[(left ^ 1 << at) * self.count + at]

    def cheapest(self, left: int) -> int:
        """Return the cost of the whole tour, once `start` is filled. `first` is set to the stop to head for."""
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


def steps_from(state: IrelandState, start: int, avoids_blocks: bool) -> list[int]:
    ruler = Ruler(state.atlas)
    ruler.measure_in(state, start, avoids_blocks)
    return [ruler.steps[square] for square in range(state.atlas.squares)]


def shortest_tour(state: IrelandState, start: int, towns: int, exit: int, avoids_blocks: bool) -> tuple[int, list[int]]:
    """Return the tour's steps, which are FAR or more if the blocks leave no way, and its stops in order."""
    atlas = state.atlas
    tour = TourPlanner(native.count_bits(towns))
    ruler = Ruler(atlas)
    tour.choose(atlas, towns, codes.MAX_TOWNS, start, exit)
    for at in range(tour.count + 1):  # the last row is for the start
        ruler.measure_in(state, tour.stop[at] if at < tour.count else start, avoids_blocks)
        for then in range(tour.count + 1):
            tour.leg[at * codes.MAX_STOPS + then] = ruler.steps[tour.stop[then]]
    tour.solve()
    at = tour.count
    left = tour.everything()
    steps = 0
    order = []
    for _ in range(tour.count + 1):
        for then in range(tour.count + 1):
            tour.start[then] = tour.leg[at * codes.MAX_STOPS + then]
        tour.cheapest(left)
        at = tour.first
        left = left & ~(1 << tour.first)
        steps = steps + tour.start[tour.first]
        order.append(tour.stop[at])
    return steps, order


_TOURED = 6  # how many towns of a hand an estimate plans for; each other town counts as ten steps


class _Solved:
    """One hand's tour, which stays the same as the token moves."""

    def __init__(self, atlas: Atlas, towns: int, exit: int) -> None:
        self.atlas = atlas
        self.towns = towns
        self.exit = exit
        self.tour = TourPlanner(_TOURED)
        self.tour.choose(atlas, towns, _TOURED, exit, exit)
        self.tour.solve_in_steps(atlas)


class Estimator:
    """Each player's chance of winning, by the steps left in each tour. A lead counts for more as the end nears."""

    def __init__(self) -> None:
        self.solved: list[_Solved | None] = [None] * codes.MAX_PLAYERS  # each seat's latest tour

    def estimate(self, state: State) -> tuple[float, ...]:
        position: IrelandState = states.unwrapped(state, IrelandState)
        if position.is_masked or position.is_dealing():
            raise ValueError("an estimate needs everyone's cards; take a state from view.sample(rng)")
        odds = [self._odds(position, seat) for seat in range(position.players)]
        total = math.fsum(odds)
        chances = native.new_tuple(position.players)
        for seat in range(position.players):
            each = odds[seat]
            chances = native.filled(chances, seat, each / total)
        return chances

    def _odds(self, state: IrelandState, seat: int) -> float:
        atlas = state.atlas
        hand = state.hand[seat]
        exit = state.exit[seat]
        start = state.entry[seat] if state.token[seat] == codes.NOWHERE else state.token[seat]
        towns = nearest(atlas, hand, _TOURED, start)
        solved = self.solved[seat]
        if solved is None or solved.towns != towns or solved.exit != exit or solved.atlas is not atlas:
            solved = self.solved[seat] = _Solved(atlas, towns, exit)
        steps = solved.tour.steps_from(atlas, start, solved.tour.everything())
        steps += 10 * bitsets.size(bitsets.without(hand, towns)) + 7 * bitsets.has(state.owing, seat) + 15
        return 1.0 / (steps * steps * steps * steps)


_SWEEPS = 3
_DRAWING = 300  # what a Chance card is worth on average, in thousandths of a turn


class Forecast:
    """The expected turns to finish from each square, with the best play against the dice and the blocks.

    A move ends at every town in the hand, so a tour falls into legs. Value iteration gives the turns to each
    stop from every square, and `tour` then finds the best order. The blocks are taken to stay where they are.

    `turns` has a row for each stop and number of waits. `ends` has, for each square, each throw, and whether the
    token has waited out a block, a count and then the squares on which the move can end.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.ruler = Ruler(atlas)
        self.tour = TourPlanner(codes.PLANNED)
        self.hand = 0
        self.exit = codes.NOWHERE
        if not native.COMPILED:
            self.turns = native.zeros((codes.PLANNED + 1) * 3 * codes.MAX_SQUARES)
            self.ends = native.zeros(codes.MAX_SQUARES * 2 * 13 * (codes.KEPT_ENDS + 1))
            self.found = native.zeros(codes.MAX_SQUARES)
            self.order = native.zeros(codes.MAX_SQUARES)
            self.blocked = native.zeros(codes.MAX_SQUARES)
            self.block = native.zeros(codes.MAX_BLOCKS)

    def update(self, blocked: Sequence[int], hand: int, near: int, exit: int) -> None:
        """Forecast for these blocks and cards. Only what has changed is worked out again."""
        blocks_moved = self.exit == codes.NOWHERE
        for square in range(self.atlas.squares):
            blocks_moved |= blocked[square] != self.blocked[square]
            self.blocked[square] = blocked[square]
        if blocks_moved:
            self._list_ends()
        elif hand == self.hand and exit == self.exit:
            return
        self.hand = hand
        self.exit = exit
        tour = self.tour
        tour.choose(self.atlas, hand, codes.PLANNED, near, exit)
        for stop in range(tour.count + 1):
            self._iterate(stop)
            for at in range(tour.count):
                tour.leg[at * codes.MAX_STOPS + stop] = self.turns[stop * 3 * codes.MAX_SQUARES + tour.stop[at]]
        tour.solve()

    def turns_from(self, square: int, waits: int) -> int:
        """Return the time to finish, in thousandths of a turn. A token on one of its stops counts as having arrived."""
        for stop in range(self.tour.count + 1):
            self.tour.start[stop] = self.turns[(stop * 3 + waits) * codes.MAX_SQUARES + square]
        return self.tour.cheapest(self.tour.everything())

    def _list_ends(self) -> None:
        blocks = 0
        for square in range(self.atlas.squares):
            if self.blocked[square]:
                self.block[blocks] = square
                blocks += 1
        for square in range(self.atlas.squares):
            for is_free in range(2 if self.atlas.is_next_to(square, self.blocked) else 1):
                for total in range(2, 13):
                    blocks_bar = not codes.passes_blocks(total)
                    ways = self.atlas.ways_from(square, blocks_bar and is_free == 1)
                    count = ways.list_ends(total, 0, self.block, blocks if blocks_bar else 0, self.found, 0)
                    at = ((square * 2 + is_free) * 13 + total) * (codes.KEPT_ENDS + 1)
                    self.ends[at] = min(count, codes.KEPT_ENDS)
                    for index in range(self.ends[at]):
                        self.ends[at + 1 + index] = self.found[index]

    def _iterate(self, stop: int) -> None:
        atlas = self.atlas
        town = self.tour.stop[stop]
        row = stop * 3 * codes.MAX_SQUARES
        self.ruler.measure(town, atlas.no_blocks, codes.NOWHERE)
        for index in range(atlas.squares):
            self.order[index] = square = self.ruler.queue[index]
            self.turns[row + square] = self.ruler.steps[square] * codes.TURN // 5 + (codes.TURN if index else 0)
        self.ruler.measure(town, self.blocked, codes.NOWHERE)
        for _ in range(_SWEEPS):
            for index in range(1, atlas.squares):  # nearest first, so that one sweep does most of the work
                square = self.order[index]
                if not atlas.is_next_to(square, self.blocked):
                    self.turns[row + square] = self._after_throw(row, town, square, False, codes.FAR * codes.TURN)
                    continue
                turns = self._after_throw(row, town, square, True, codes.FAR * codes.TURN)
                for waits in range(atlas.waits, 0, -1):
                    self.turns[row + waits * codes.MAX_SQUARES + square] = turns
                    turns = self._after_throw(row, town, square, False, turns)
                self.turns[row + square] = turns

    def _after_throw(self, row: int, town: int, square: int, is_free: bool, by_waiting: int) -> int:
        """Return one turn, plus the mean over all throws of the least time that each throw leaves."""
        atlas = self.atlas
        clear_way = self.ruler.steps[square]
        if is_free or self.blocked[square]:
            clear_way = self._clear_way(square, is_free)
        plain_way = atlas.distances[town * codes.MAX_SQUARES + square]
        weighted = 0
        for total in range(2, 13):
            passes = codes.passes_blocks(total)
            if total < (plain_way if passes else clear_way):
                at = ((square * 2 + is_free) * 13 + total) * (codes.KEPT_ENDS + 1)
                best = self.turns[row + square] + codes.TURN if passes or by_waiting > codes.FAR * 100 else by_waiting
                for index in range(at + 1, at + 1 + self.ends[at]):
                    end = self.ends[index]
                    best = min(best, self.turns[row + end] - _DRAWING * (atlas.colour[end] == codes.BLUE))
                weighted += best * dice.ways_to_throw(total)
        return codes.TURN + weighted // 36

    def _clear_way(self, square: int, first_step_is_free: bool) -> int:
        """Return the steps to the town that `ruler` measured from, for a token that is on or may step onto a block."""
        steps = codes.FAR
        for index in range(self.atlas.degree[square]):
            beyond = self.atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
            is_open = not (first_step_is_free and self.blocked[beyond])
            steps = min(steps, 1 + (self.ruler.steps[beyond] if is_open else self._clear_way(beyond, False)))
        return steps


_BLOCK_STEPS = 8  # what going through a block costs, unless a detour is shorter
# What a step of delay costs, in thousandths of a turn. It is less on a later leg, whose block may yet be moved.
_NEXT_STEP, _LATER_STEP = 150, 110


class QuickForecast:
    """A rougher `Forecast` that takes only microseconds, for judges.

    A leg costs its expected turns on an empty board, plus its delay, which is the steps that the blocks add.

    Both are kept in a row for each town, which is filled when first needed. Times are in thousandths of a turn.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.tour = TourPlanner(codes.PLANNED)
        self.exact = Forecast(atlas)
        self.block_count = 0
        self.layouts = 0  # how many layouts of the blocks it has seen, so that a plan can be known to be out of date
        self.timed = self.measured = 0  # the towns whose rows of `turns`, and of `steps`, are up to date
        self.filled = 0  # the towns whose rows of `steps` hold for some layout of the blocks
        self.open_turns = self.next_delay = self.later_delay = 0
        if not native.COMPILED:
            self.turns = native.zeros(codes.MAX_TOWNS * codes.MAX_SQUARES)
            self.steps = native.zeros(codes.MAX_TOWNS * codes.MAX_SQUARES)
            self.queue = native.zeros(codes.MAX_SQUARES)
            self.order = native.zeros(codes.MAX_STOPS)
            self.queued = native.zeros(codes.MAX_SQUARES)
            self.blocked = native.zeros(codes.MAX_SQUARES)
            self.block = native.zeros(codes.MAX_BLOCKS)
            self.blocks_then = native.zeros(codes.MAX_TOWNS * codes.MAX_BLOCKS)  # that layout, for each town
            self.was_blocked = native.zeros(codes.MAX_SQUARES + 1)  # from NOWHERE on
            self.wiped = native.zeros(codes.MAX_SQUARES)
            self.wiped_steps = native.zeros(codes.MAX_SQUARES)

    def see_blocks(self, state: IrelandState) -> None:
        moved = state.block_count != self.block_count
        for block in range(state.block_count):
            moved |= state.block[block] != self.block[block]
        if moved:
            self.block_count = state.block_count
            self.block[:] = state.block
            self.blocked[:] = state.blocked
            self.measured = 0
            self.layouts += 1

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
        """Return the cost of the planned tour. A token on one of its stops counts as having arrived."""
        for stop in range(self.tour.count + 1):
            self.tour.start[stop] = self._leg(square, self.tour.stop[stop], _NEXT_STEP)
        return self.tour.cheapest(self.tour.everything())

    def itemise(self, square: int) -> None:
        """Split the cheapest tour into `open_turns`, `next_delay` and `later_delay`, and put its towns in `order`."""
        tour = self.tour
        left = self.tour.everything()
        self.cost_from(square)
        self.next_delay = self._delay(square, tour.stop[tour.first])
        self.open_turns = 0
        self.later_delay = -self.next_delay
        for leg in range(tour.count + 1):
            at = tour.first
            self.order[leg] = tour.stop[at]
            self.open_turns += self._leg(square, tour.stop[at], 0)
            self.later_delay += self._delay(square, tour.stop[at])
            if at < tour.count:
                square = tour.stop[at]
                left = left ^ 1 << at
                for stop in range(tour.count + 1):
                    tour.start[stop] = tour.leg[at * codes.MAX_STOPS + stop]
                tour.cheapest(left)

    def step_towards(self, square: int, town: int) -> int:
        """Return the next square on the cheapest way to a town of the planned tour."""
        best, fewest = square, 2 * codes.FAR
        for index in range(self.atlas.degree[square]):
            beyond = self.atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
            steps = self.steps[town * codes.MAX_SQUARES + beyond] + _BLOCK_STEPS * self.blocked[beyond]
            best = beyond if steps < fewest else best
            fewest = min(steps, fewest)
        return best

    def steps_to(self, town: int, square: int) -> int:
        """Return the steps from a square to any town, with what the blocks add."""
        if not self.measured & native.bit(town):
            self._measure(town)
        return self.steps[town * codes.MAX_SQUARES + square]

    def _delay(self, square: int, town: int) -> int:
        at = town * codes.MAX_SQUARES + square
        return self.steps[at] - self.atlas.distances[at]

    def _leg(self, square: int, town: int, per_step: int) -> int:
        return self.turns[town * codes.MAX_SQUARES + square] + per_step * self._delay(square, town)

    def _time(self, town: int) -> None:
        self.exact.update(self.atlas.no_blocks, 0, town, town)
        for square in range(self.atlas.squares):
            self.turns[town * codes.MAX_SQUARES + square] = self.exact.turns_from(square, 0)
        self.timed |= native.bit(town)

    def _measure(self, town: int) -> None:
        """Fill a town's row of `steps`. A square joins the ring `queue` whenever a shorter way from it is found."""
        atlas = self.atlas
        row = town * codes.MAX_SQUARES
        added = 0
        if self.filled & native.bit(town):
            added = self._wipe_behind_moved_blocks(town)
        else:
            for square in range(atlas.squares):
                self.steps[row + square] = codes.FAR
        self.steps[row + town] = 0
        added = self._enqueue(row, town, added)
        for index in range(codes.MAX_BLOCKS):
            square = self.block[index] if index < self.block_count else codes.NOWHERE
            self.blocks_then[town * codes.MAX_BLOCKS + index] = square
        self.filled |= native.bit(town)
        done = 0
        while done < added:
            square = self.queue[done % codes.MAX_SQUARES]
            self.queued[square] = 0
            done += 1
            steps = self.steps[row + square] + 1 + (_BLOCK_STEPS if self.blocked[square] else 0)
            for index in range(atlas.degree[square]):
                beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
                if steps < self.steps[row + beyond]:
                    self.steps[row + beyond] = steps
                    if not self.queued[beyond]:
                        self.queued[beyond] = 1
                        self.queue[added % codes.MAX_SQUARES] = beyond
                        added += 1
        self.measured |= native.bit(town)

    def _wipe_behind_moved_blocks(self, town: int) -> int:
        """Wipe the squares whose way to the town may pass a new block, and queue those from which to measure again.

        Return how many are queued. Most of a row still holds when one block has moved.
        """
        atlas = self.atlas
        row, layout = town * codes.MAX_SQUARES, town * codes.MAX_BLOCKS
        count = added = done = 0
        for index in range(codes.MAX_BLOCKS):
            self.was_blocked[self.blocks_then[layout + index] + 1] = 1
        for index in range(self.block_count):
            square = self.block[index]
            if square != codes.NOWHERE and not self.was_blocked[square + 1]:
                count = self._wipe(row, square, count)
        while done < count:
            square = self.wiped[done]
            steps = self.wiped_steps[done] + 1 + _BLOCK_STEPS * self.was_blocked[square + 1]
            done += 1
            for index in range(atlas.degree[square]):
                beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
                if self.steps[row + beyond] == steps:
                    count = self._wipe(row, beyond, count)
        for done in range(count):
            square = self.wiped[done]
            for index in range(atlas.degree[square]):
                added = self._enqueue(row, atlas.neighbours[square * codes.MAX_NEIGHBOURS + index], added)
        for index in range(codes.MAX_BLOCKS):
            square = self.blocks_then[layout + index]
            self.was_blocked[square + 1] = 0
            if square != codes.NOWHERE and not self.blocked[square]:
                added = self._enqueue(row, square, added)
        return added

    def _wipe(self, row: int, square: int, count: int) -> int:
        self.wiped[count], self.wiped_steps[count] = square, self.steps[row + square]
        self.steps[row + square] = codes.FAR
        return count + 1

    def _enqueue(self, row: int, square: int, added: int) -> int:
        if self.steps[row + square] == codes.FAR or self.queued[square]:
            return added
        self.queued[square] = 1
        self.queue[added] = square
        return added + 1
