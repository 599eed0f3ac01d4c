"""What the expert sees in a position: a few numbers for each token, as if the turn in hand had ended."""

from dicecourt.games.switchboard.bots.footprint import Footprint
from dicecourt.games.switchboard.rules import codes, paths
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.paths import Reach
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.support import native

_NO_GAP = 8
_IN_REACH = 0b11111  # ways of so few tiles that one roll can cover them


class Features:
    """A *network* is the tiles that a pathway joins. Network 0 is FINISH's, and network 1 the token's.
    A *loose* arm is one that is joined to nothing; `loose` holds each as the cell that it points at
    times 64, plus its tile.
    """

    def __init__(self) -> None:
        self.to_finish, self.reach = Reach(), Reach()
        self.footprint = Footprint()
        self.filled = self.changes = self.players_key = self.entry = 0
        self.favourite = codes.NOBODY  # a seat that is taken to play better than the others
        if not native.COMPILED:
            self.values = native.zero_floats(codes.MAX_PLAYERS * codes.FEATURES)
            self.hops = native.zeros(2 * codes.TILES)
            self.queue = native.zeros(codes.TILES)
            self.loose = native.zeros(2 * codes.LOOSE_ARMS)
            self.loose_count = native.zeros(2)
            self.size = native.zeros(2)
            self.turns_away = native.zeros(codes.MAX_PLAYERS)
            self.best = native.zeros(13)

    def of(self, state: SwitchboardState) -> list[float]:
        self.measure(state)
        return [self.values[index] for index in range(state.players * codes.FEATURES)]

    def measure(self, state: SwitchboardState) -> None:
        """`changes` goes up if any value differs from the last position's."""
        self._order_turns(state)
        key, entry = self._players_key(state), self._entry_in_use(state)
        if key == self.players_key and entry == self.entry and self.footprint.fits(state.layout):
            return
        self.changed, self.players_key, self.entry = key != self.players_key, key, entry
        self.footprint.begin(state.layout)
        self.to_finish.explore(state.layout, state.layout.finish)  # a path is as good backwards
        self._spread(state.layout, 0, codes.tile_of(state.layout.finish))
        for seat in range(state.players):
            self.filled = seat * codes.FEATURES
            self._add(self.turns_away[seat] == 0)
            self._add(self.turns_away[seat] / 4.0)
            self._add(state.players == 2)
            self._add_moves(state, seat)
            self._add_networks(state, seat)
            self._add(seat == self.favourite)
        if self.changed:
            self.changes += 1
            self._add_rivals(state.players)

    def _players_key(self, state: SwitchboardState) -> int:
        key = 8 * state.players + self.favourite + 1
        for seat in range(state.players):
            key = (key << 9 | state.token[seat] + 1) << 4 | self.turns_away[seat]
        return key

    def _entry_in_use(self, state: SwitchboardState) -> int:
        for seat in range(state.players):
            if state.token[seat] == codes.OFF_BOARD:
                return state.layout.entry()
        return codes.OFF_BOARD

    def _add_rivals(self, players: int) -> None:
        for seat in range(players):
            rivals = seat * codes.FEATURES + codes.OWN_FEATURES
            for feature in range(codes.OWN_FEATURES):
                self.values[rivals + feature] = 0.0
            for other in range(players):
                for feature in range(codes.OWN_FEATURES if other != seat else 0):
                    self.values[rivals + feature] += self.values[other * codes.FEATURES + feature]
            for feature in range(codes.OWN_FEATURES if players > 2 else 0):
                self.values[rivals + feature] /= players - 1

    def _add(self, value: float) -> None:
        self.changed |= self.values[self.filled] != value
        self.values[self.filled] = value
        self.filled += 1

    def _order_turns(self, state: SwitchboardState) -> None:
        """How many rolls come before each seat's next."""
        seat, losing, rolls, placed = state.seat, state.losing_turn, 0, 0
        is_due = state.step == codes.ROLL or state.step == codes.MOVE  # the seat has yet to use its roll
        if not state.again and not is_due:
            seat = state.seat_after(seat)
        while placed != (1 << state.players) - 1:
            if losing >> seat & 1 and (rolls or not is_due):
                losing ^= 1 << seat
            else:
                if not placed >> seat & 1:
                    self.turns_away[seat] = rolls
                placed |= 1 << seat
                rolls += 1
            seat = state.seat_after(seat)

    def _add_moves(self, state: SwitchboardState, seat: int) -> None:
        layout, reach, token = state.layout, self.reach, state.token[seat]
        reach.explore(layout, token)
        moving = green = not_red = bumping = bumping_leader = 0
        for total in range(13):
            self.best[total] = 0
        for index in range(reach.count):
            spot = reach.spots[index]
            totals, colour = reach.totals[spot], layout.colour(spot)
            moving |= totals
            green |= totals * (colour == codes.GREEN)
            not_red |= totals * (colour != codes.RED)
            ways = paths.ways_to_throw(self.to_finish.totals[spot]) if self.to_finish.totals[spot] else 0
            while ways and totals:
                total = native.lowest_bit(totals)
                self.best[total] = max(self.best[total], ways)
                totals &= totals - 1
        for other in range(state.players):
            if other != seat and state.token[other] != codes.OFF_BOARD:
                bumping |= reach.totals[state.token[other]]
                bumping_leader |= reach.totals[state.token[other]] * (self.to_finish.totals[state.token[other]] != 0)
        winning = reach.totals[layout.finish]
        now, later = paths.ways_to_throw(winning), 0
        for total in range(2, 13):
            if not winning >> total & 1:
                later += (6 - abs(total - 7)) * (self.best[total] if moving >> total & 1 else now)
        self._add(now / 6.0)
        self._add(now / 6.0 * (self.turns_away[seat] == 0))
        self._add(later / 144.0)
        self._add(paths.ways_to_throw(moving) / 36.0)
        self._add(paths.ways_to_throw(green) / 12.0)
        self._add(paths.ways_to_throw(moving & ~not_red) / 12.0)
        self._add(paths.ways_to_throw(bumping) / 6.0)
        self._add(paths.ways_to_throw(bumping_leader) / 6.0)
        self._add(token == codes.OFF_BOARD)
        self._add(token != codes.OFF_BOARD and codes.side_of(token) == codes.CENTRE)

    def _spread(self, layout: Layout, network: int, start: int) -> None:
        row, reached, done, loose = network * codes.TILES, 1, 0, 0
        for tile in range(codes.TILES):
            self.hops[row + tile] = codes.FAR
        self.hops[row + start], self.queue[0] = 0, start
        while done < reached:
            tile = self.queue[done]
            done += 1
            arms = layout.arms[tile]
            self.footprint.add(layout, layout.cell[tile])
            while arms:
                side = native.lowest_bit(arms)
                arms &= arms - 1
                neighbour = layout.joined(tile, side)
                if neighbour == codes.NOBODY:
                    cell = codes.beside(layout.cell[tile], side)
                    self.loose[network * codes.LOOSE_ARMS + loose] = cell * 64 + tile
                    loose += 1
                    self.footprint.add(layout, cell)
                elif self.hops[row + neighbour] == codes.FAR:
                    self.hops[row + neighbour] = self.hops[row + tile] + 1
                    self.queue[reached] = neighbour
                    reached += 1
        self.size[network], self.loose_count[network] = reached, loose

    def _add_networks(self, state: SwitchboardState, seat: int) -> None:
        layout = state.layout
        spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else self.entry
        hops = codes.FAR if spot == codes.OFF_BOARD else self.hops[codes.tile_of(spot)]
        self.size[1] = self.loose_count[1] = 0
        if spot != codes.OFF_BOARD:
            self._spread(layout, 1, codes.tile_of(spot))
        company = 0
        for other in range(state.players):
            if other != seat and self.size[1] and state.token[other] != codes.OFF_BOARD:
                company += self.hops[codes.TILES + codes.tile_of(state.token[other])] != codes.FAR
        self._add(hops != codes.FAR)
        self._add(min(hops, 12) / 6.0 * (hops != codes.FAR))
        self._add(hops == 0)
        self._add(company)
        self._add(min(self.size[0], 12) / 6.0)
        self._add(min(self.size[1], 12) / 6.0)
        self._add(self._count_open(layout, 0, 12) / 3.0)
        self._add(self._count_open(layout, 1, 12) / 3.0)
        self._add(self._count_open(layout, 1, 2) / 3.0)
        self._add(self._count_open(layout, 0, 0))
        self._add(self._count_open(layout, 0, 2) / 3.0)
        self._add(self._count_open(layout, 1, 0) / 2.0)
        self._add(self._ways_to_cut(hops) / 12.0)
        self._add_gap(layout, hops == codes.FAR, self.turns_away[seat] == 0)

    def _ways_to_cut(self, hops: int) -> int:
        """Of the 36 throws, those that can shift a tile on a shortest way to FINISH."""
        throws = 0
        for tile in range(codes.TILES if hops != codes.FAR else 0):
            if self.hops[tile] + self.hops[codes.TILES + tile] == hops:
                throws |= native.bit(tile) | native.bit(tile % 6 * 6 + tile // 6)
        return native.count_bits(throws)

    def _count_open(self, layout: Layout, network: int, within: int) -> int:
        count = 0
        for index in range(self.loose_count[network]):
            end = self.loose[network * codes.LOOSE_ARMS + index]
            count += layout.tile_at[end >> 6] == codes.EMPTY and self.hops[network * codes.TILES + (end & 63)] <= within
        return min(count, 6)

    def _add_gap(self, layout: Layout, is_apart: bool, is_next: bool) -> None:
        """How many tiles it would take to join the two networks, and how long that way would be."""
        gap, rough_gap, length = _NO_GAP, _NO_GAP, 12
        straight = angled = 0  # for a gap of one tile of either shape, a bit for each length of the way
        for mine in range(self.loose_count[1] if is_apart else 0):
            near = self.loose[codes.LOOSE_ARMS + mine]
            for theirs in range(self.loose_count[0]):
                far = self.loose[theirs]
                tiles = codes.cells_apart(near >> 6, far >> 6) + 1
                rough_gap = min(rough_gap, tiles)
                if tiles <= gap and layout.tile_at[near >> 6] == layout.tile_at[far >> 6] == codes.EMPTY:
                    way = min(self.hops[codes.TILES + (near & 63)] + self.hops[far & 63] + tiles + 1, 12)
                    gap, length = tiles, way if tiles < gap else min(length, way)
                    if tiles == 1 and layout.cell[near & 63] + layout.cell[far & 63] == 2 * (near >> 6):
                        straight |= 1 << way
                    elif tiles == 1:
                        angled |= 1 << way
        self._add(gap == 1)
        self._add((gap == 1) * is_next)
        self._add(gap == 2)
        self._add(gap == 3)
        self._add(is_apart * gap / 4.0)
        self._add(is_apart * rough_gap / 4.0)
        self._add(rough_gap == 1)
        self._add((gap <= 3) * length / 6.0)
        self._add(straight != 0)
        self._add(angled != 0)
        self._add(straight & _IN_REACH != 0)
        self._add(angled & _IN_REACH != 0)
        self._add((straight | angled) & _IN_REACH != 0 and is_next)
