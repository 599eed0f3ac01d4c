"""Where a token can get to on the tiles as they lie (S2, S4)."""

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.support import native


def ways_to_throw(totals: int) -> int:
    """Of the 36 throws, those whose total has its bit in this set."""
    return _WAYS[totals >> 2 & 2047]


def _count_ways(totals: int) -> int:
    return sum([6 - abs(total - 7) for total in range(2, 13) if totals >> total & 1])


_WAYS = [_count_ways(totals << 2) for totals in range(2048)]


class Reach:
    """All the moves of up to `most` steps from one spot. `totals[spot]` has a bit for each count that ends there,
    and the first `count` of `spots` are those with any.
    """

    def __init__(self) -> None:
        self.count = self.most = 0
        if not native.COMPILED:
            self.totals = native.zeros(codes.SPOTS)
            self.spots = native.zeros(codes.SPOTS)
            self.used = native.zeros(codes.SPOTS)

    def explore(self, layout: Layout, start: int, most: int) -> None:
        for index in range(self.count):
            self.totals[self.spots[index]] = 0
        self.count, self.most = 0, most
        if start != codes.OFF_BOARD:
            self._walk(layout, start, 0)
            return
        entry = layout.entry()
        if entry != codes.OFF_BOARD:  # S4: one step onto the entry spot, and the next to that tile's centre
            self.used[entry] = 1
            self._walk(layout, codes.spot_of(codes.tile_of(entry), codes.CENTRE), 2)
            self.used[entry] = 0

    def _walk(self, layout: Layout, spot: int, steps: int) -> None:
        self.spots[self.count] = spot
        self.count += not self.totals[spot]
        self.totals[spot] |= 1 << steps
        if steps == self.most:
            return
        self.used[spot] = 1
        onward = layout.neighbours(spot)
        while onward:
            if not self.used[(onward & 511) - 1]:  # S2
                self._walk(layout, (onward & 511) - 1, steps + 1)
            onward >>= 9
        self.used[spot] = 0


def moves_with(layout: Layout, start: int, total: int) -> list[int]:
    reach = Reach()
    reach.explore(layout, start, total)
    return [spot for spot in range(codes.SPOTS) if reach.totals[spot] >> total & 1]


def winning_throws(layout: Layout, start: int) -> int:
    reach = Reach()
    reach.explore(layout, start, codes.MAX_STEPS)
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
