"""Where tokens can get to on the tiles as they lie: what the view's helpers and the expert ask."""

from dicecourt.core import native
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard import layout as geometry
from dicecourt.games.switchboard.engine import SwitchboardState
from dicecourt.games.switchboard.layout import Layout


def ways_to_throw(totals: int) -> int:
    """Of the 36 throws, those whose total has its bit in this set."""
    return _WAYS[totals >> 2 & 2047]


def _count_ways(totals: int) -> int:
    return sum([6 - abs(total - 7) for total in range(2, 13) if totals >> total & 1])


_WAYS = [_count_ways(totals << 2) for totals in range(2048)]


class Reach:
    """All the moves of up to 12 steps from one spot. `totals[spot]` has a bit for each count that ends there,
    and the first `count` of `spots` are those with any.
    """

    def __init__(self) -> None:
        self.count = 0
        if not native.COMPILED:
            self.totals = native.zeros(codes.SPOTS)
            self.spots = native.zeros(codes.SPOTS)
            self.used = native.zeros(codes.SPOTS)

    def explore(self, layout: Layout, start: int) -> None:
        for index in range(self.count):
            self.totals[self.spots[index]] = 0
        self.count = 0
        if start != codes.OFF_BOARD:
            self._walk(layout, start, 0)
            return
        entry = layout.entry()
        if entry != codes.OFF_BOARD:
            self.used[entry] = 1
            self._walk(layout, geometry.spot_of(geometry.tile_of(entry), codes.CENTRE), 2)
            self.used[entry] = 0

    def _walk(self, layout: Layout, spot: int, steps: int) -> None:
        if self.used[spot]:
            return
        if not self.totals[spot]:
            self.spots[self.count] = spot
            self.count += 1
        self.totals[spot] |= 1 << steps
        if steps == 12:
            return
        self.used[spot] = 1
        onward = layout.neighbours(spot)
        while onward:
            self._walk(layout, (onward & 511) - 1, steps + 1)
            onward >>= 9
        self.used[spot] = 0


def moves_with(state: SwitchboardState, seat: int, total: int) -> list[int]:
    reach = Reach()
    reach.explore(state.layout, state.token[seat])
    return [spot for spot in range(codes.SPOTS) if reach.totals[spot] >> total & 1]


def winning_throws(state: SwitchboardState, seat: int) -> int:
    reach = Reach()
    reach.explore(state.layout, state.token[seat])
    return ways_to_throw(reach.totals[state.layout.finish])


def steps_to_finish(state: SwitchboardState, seat: int) -> int:
    """By the shortest pathway, or FAR."""
    layout, start, behind, steps = state.layout, state.token[seat], codes.OFF_BOARD, 0
    if start == codes.OFF_BOARD:
        behind = layout.entry()
        if behind == codes.OFF_BOARD:
            return codes.FAR
        start, steps = geometry.spot_of(geometry.tile_of(behind), codes.CENTRE), 2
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
