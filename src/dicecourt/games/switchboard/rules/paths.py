"""Where a token can get to on the tiles as they lie (S2, S4)."""

from collections.abc import MutableSequence

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.support import bitsets, native


def ways_to_throw(totals: int) -> int:
    """Of the 36 throws, those whose total has its bit in this set."""
    return _WAYS_TO_LOW[totals & 127] + _WAYS_TO_HIGH[totals >> 7 & 63]


def _count_ways(totals: int) -> int:
    return sum([6 - abs(total - 7) for total in range(2, 13) if totals >> total & 1])


_WAYS_TO_LOW = [_count_ways(totals) for totals in range(128)]
_WAYS_TO_HIGH = [_count_ways(totals << 7) for totals in range(64)]


class Walk:
    """Every route of up to `most` steps from one spot that enters no spot twice (S2).

    From one tile's centre to the next is three steps, so routes are kept as their *visits* to centres, nearest first.
    A route can meet itself only at a centre, or at the spot that it began on.
    """

    def __init__(self) -> None:
        if not native.COMPILED:
            self.tile = native.zeros(codes.MAX_VISITS)
            self.steps = native.zeros(codes.MAX_VISITS)
            self.onward = native.zeros(codes.MAX_VISITS)  # the tile's arms, but for the one that the route came in by
            self.before = native.zeros(codes.MAX_VISITS)
            self.crossed = native.zeros(codes.MAX_VISITS)  # the set of tiles whose centres it has used

    def start(self, layout: Layout, spot: int, most: int) -> None:
        """`count` becomes the number of visits. Those from `last` on are too far out to lead to another."""
        self.count, self.first_spot, self.across = 0, spot, codes.OFF_BOARD
        tile, side = codes.tile_of(spot), codes.side_of(spot)
        if spot == codes.OFF_BOARD:
            self.first_spot = entry = layout.entry()
            if entry != codes.OFF_BOARD:  # S4: one step onto the entry spot, and the next to that tile's centre
                self._visit(layout, codes.tile_of(entry), codes.side_of(entry), 2, 0, True)
        elif side == codes.CENTRE:
            self._visit(layout, tile, side, 0, 0, True)
        else:
            self._visit(layout, tile, side, 1, 0, True)
            if layout.joined(tile, side) != codes.NOBODY:
                self.across = codes.spot_of(layout.joined(tile, side), codes.opposite(side))
                self._visit(layout, codes.tile_of(self.across), codes.opposite(side), 2, 0, True)
        visit = 0
        while visit < self.count and self.steps[visit] + 3 <= most:
            cell, crossed, steps = layout.cell[self.tile[visit]], self.crossed[visit], self.steps[visit] + 3
            joined = self.onward[visit] & layout.facing[cell]
            while joined:
                side = native.lowest_bit(joined)
                joined &= joined - 1
                tile = layout.tile_at[codes.beside(cell, side)]
                self.before[self.count] = visit
                self._visit(layout, tile, codes.opposite(side), steps, crossed, not bitsets.has(crossed, tile))
            visit += 1
        self.last = visit

    def _visit(self, layout: Layout, tile: int, side: int, steps: int, crossed: int, is_open: bool) -> None:
        visit = self.count
        self.tile[visit], self.steps[visit] = tile, steps
        self.onward[visit], self.crossed[visit] = layout.arms[tile] & ~(1 << side), bitsets.plus(crossed, tile)
        self.count = visit + is_open

    def ends(self, layout: Layout, visit: int, more: int) -> int:
        """The sides by which a route can take one or two `more` steps from a visit."""
        tile, sides = self.tile[visit], self.onward[visit]
        sides &= ~((tile == codes.tile_of(self.first_spot)) << codes.side_of(self.first_spot))
        if more == 2:
            sides &= layout.facing[layout.cell[tile]]
            sides &= ~((tile == codes.tile_of(self.across)) << codes.side_of(self.across))
        return sides

    def spot_past(self, layout: Layout, visit: int, side: int, more: int) -> int:
        tile = self.tile[visit]
        if more == 1:
            return codes.spot_of(tile, side)
        return codes.spot_of(layout.tile_at[codes.beside(layout.cell[tile], side)], codes.opposite(side))

    def list_moves(self, layout: Layout, spot: int, total: int, moves: MutableSequence[int], verb: int) -> int:
        """Fill an array with the spots on which a throw can end, in order, each plus `verb`. Returns how many."""
        self.start(layout, spot, total)
        count = 0
        for visit in range(self.last, self.count):
            more = total - self.steps[visit]
            if more == 0:
                count = native.insert(moves, count, verb + codes.spot_of(self.tile[visit], codes.CENTRE))
                continue
            sides = self.ends(layout, visit, more)
            while sides:
                count = native.insert(
                    moves, count, verb + self.spot_past(layout, visit, native.lowest_bit(sides), more)
                )
                sides &= sides - 1
        return count

    def routes_to(self, layout: Layout, spot: int, total: int, end: int) -> list[list[int]]:
        """The spots of each route on which a throw can end here."""
        self.start(layout, spot, total)
        found = []
        for visit in range(self.last, self.count):
            route, more = self._route(layout, visit), total - self.steps[visit]
            found += [] if more else [route]
            for side in range(4 if more else 0):
                if self.ends(layout, visit, more) >> side & 1:
                    found.append(route + [self.spot_past(layout, visit, side, step + 1) for step in range(more)])
        return [route for route in found if route[-1] == end]

    def _route(self, layout: Layout, visit: int) -> list[int]:
        tile = self.tile[visit]
        came_by, centre = layout.arms[tile] & ~self.onward[visit], codes.spot_of(tile, codes.CENTRE)
        if not came_by:
            return [centre]
        side = native.lowest_bit(came_by)
        if self.steps[visit] < 3:
            return [*dict.fromkeys([self.first_spot, codes.spot_of(tile, side)]), centre]
        return [
            *self._route(layout, self.before[visit]),
            *[self.spot_past(layout, visit, side, n) for n in (2, 1)],
            centre,
        ]


class Reach:
    """All the moves of any throw from one spot. `totals[spot]` has a bit for each count that ends there,
    and the first `count` of `spots` are those with any.
    """

    def __init__(self) -> None:
        self.count, self.walk = 0, Walk()
        if not native.COMPILED:
            self.totals = native.zeros(codes.SPOTS)
            self.spots = native.zeros(codes.SPOTS)

    def explore(self, layout: Layout, start: int) -> None:
        for index in range(self.count):
            self.totals[self.spots[index]] = 0
        self.count, walk = 0, self.walk
        walk.start(layout, start, codes.MAX_STEPS)
        if start != codes.OFF_BOARD:
            self._note(start, 0)
        if walk.across != codes.OFF_BOARD:
            self._note(walk.across, 1)
        for visit in range(walk.count):
            steps = walk.steps[visit]
            self._note(codes.spot_of(walk.tile[visit], codes.CENTRE), steps)
            for more in range(1, min(2, codes.MAX_STEPS - steps) + 1):
                sides = walk.ends(layout, visit, more)
                while sides:
                    self._note(walk.spot_past(layout, visit, native.lowest_bit(sides), more), steps + more)
                    sides &= sides - 1

    def _note(self, spot: int, steps: int) -> None:
        self.spots[self.count] = spot
        self.count += not self.totals[spot]
        self.totals[spot] |= 1 << steps


def moves_with(layout: Layout, start: int, total: int) -> list[int]:
    reach = Reach()
    reach.explore(layout, start)
    return [spot for spot in range(codes.SPOTS) if reach.totals[spot] >> total & 1]


def winning_throws(layout: Layout, start: int) -> int:
    reach = Reach()
    reach.explore(layout, start)
    return ways_to_throw(reach.totals[layout.finish])


def steps_to_finish(layout: Layout, start: int) -> int:
    """By the shortest pathway, or FAR."""
    behind, steps = codes.OFF_BOARD, 0
    if start == codes.OFF_BOARD:
        behind = layout.entry()
        if behind == codes.OFF_BOARD:
            return codes.FAR
        start, steps = codes.spot_of(codes.tile_of(behind), codes.CENTRE), 2
    seen, edge = {start, behind}, [start]
    while edge and layout.finish not in edge:
        spots, edge, steps = edge, [], steps + 1
        for spot in spots:
            onward = layout.neighbours(spot)
            while onward:
                beyond = (onward & 511) - 1
                onward >>= 9
                if beyond not in seen:
                    seen.add(beyond)
                    edge.append(beyond)
    return steps if edge else codes.FAR
