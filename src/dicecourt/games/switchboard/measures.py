"""What Switchboard's judge sees of a position: for each token, what the next throws can do for it and to it."""

from collections.abc import Sequence

from dicecourt.core.engine import dice, evaluation
from dicecourt.core.engine.network import NetworkJudge
from dicecourt.games.switchboard import codes, rules
from dicecourt.games.switchboard.rules import Reach, SwitchboardState, Walk
from dicecourt.support import bitsets, native


class Group:
    """The tiles that pathways join to some starting tiles, and how many *hops* from tile to tile away each one is.

    A *loose* arm is joined to nothing, and it is *open* if it points at an empty cell.
    """

    def __init__(self) -> None:
        self.size = self.loose_count = 0
        if not native.COMPILED:
            self.hops = native.zeros(codes.TILES)
            self.tiles = native.zeros(codes.TILES + 1)  # nearest first
            self.loose = native.zeros(4 * codes.TILES + 1)  # the spots of the loose arms, nearest first

    def spread(self, state: SwitchboardState, starts: int) -> None:
        for tile in range(codes.TILES):
            self.hops[tile] = codes.APART
        size = loose = done = 0
        seen = starts
        while starts:
            tile = bitsets.first(starts)
            starts = bitsets.after_first(starts)
            self.tiles[size] = tile
            self.hops[tile] = 0
            size += 1
        while done < size:
            tile = self.tiles[done]
            done += 1
            cell = state.cell[tile]
            arms = state.arms[tile] & ~state.facing[cell]
            while arms:
                self.loose[loose] = codes.spot_of(tile, native.lowest_bit(arms))
                loose += 1
                arms &= arms - 1
            arms = state.arms[tile] & state.facing[cell]
            while arms:
                neighbour = state.tile_at[codes.beside(cell, native.lowest_bit(arms))]
                arms &= arms - 1
                self.tiles[size] = neighbour
                size += not bitsets.has(seen, neighbour)
                seen = bitsets.plus(seen, neighbour)
                self.hops[neighbour] = min(self.hops[neighbour], self.hops[tile] + 1)
        self.size = size
        self.loose_count = loose


def _cell_ahead(state: SwitchboardState, arm: int) -> int:
    return codes.beside(state.cell[codes.tile_of(arm)], codes.side_of(arm))


def _is_wall(state: SwitchboardState, cell: int, side: int) -> bool:
    return state.tile_at[codes.beside(cell, side)] != codes.EMPTY and not state.facing[cell] >> side & 1


def _throws_naming(tile: int) -> int:
    """A set of throws has a bit for each of the 36, which is that of the tile whose name the dice spell."""
    return bitsets.plus(bitsets.only(tile), codes.twin_of(tile))


class Measures:
    """Gives a judge each token's measures, as if the current turn had ended. A token's *ways* are its winning throws.

    The trained weights depend on the order and the scale of every measure.
    """

    def __init__(self, is_brief: bool) -> None:
        self.is_brief = is_brief  # it stops after the measures that are in the learning encoding
        self.to_finish = Reach()
        self.reach = Reach()
        self.to_gap = Reach()
        self.walk = Walk()
        self.goal = Group()  # that of FINISH
        self.own = Group()
        self.moving = self.green = self.not_red = self.bumping = 0  # the totals that can do each for the token
        if not native.COMPILED:
            self.best = native.zeros(codes.MAX_STEPS + 1)  # for each total, the most ways that it can leave
            self.goal_arms = native.zeros(10)
            self.own_arms = native.zeros(10)
            self.docked = native.zeros(2)  # the most ways from a tile's arm, and its centre, once it is put by FINISH

    def describe(self, state: SwitchboardState, judge: NetworkJudge) -> None:
        is_due = state.step == codes.ROLL
        first = state.seat if is_due or state.again else state.seat_after(state.seat)
        evaluation.order_turns(state, first, is_due, state.losing_turn, judge.turns_away)
        self.to_finish.explore(state, state.finish)  # a route is the same in both directions
        self.goal.spread(state, bitsets.only(codes.tile_of(state.finish)))
        self._count_arms(state, self.goal, self.goal_arms)
        self._find_docks(state)
        for seat in range(state.players):
            spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else state.entry()
            self.reach.explore(state, state.token[seat])
            self.own.spread(state, 0 if spot == codes.OFF_BOARD else bitsets.only(codes.tile_of(spot)))
            self._count_arms(state, self.own, self.own_arms)
            judge.add(state.players - 2, 2)
            judge.add(judge.turns_away[seat], 5)
            self._add_moves(state, seat, judge)
            self._add_rivals(state, seat, judge)
            self._add_groups(state, seat, judge)
            self._add_prospects(state, judge)
            self._add_gap(state, seat, judge)
            if not self.is_brief:
                self._add_landings(state, judge)
                self._add_defence(state, seat, judge)
                self._add_cells_ahead(state, self.own, judge)
                self._add_cells_ahead(state, self.goal, judge)
            judge.end_seat()

    def _count_arms(self, state: SwitchboardState, group: Group, counts: list[int]) -> None:
        """Count the open arms at 0, 1, 2, 3 and more hops, and then the other loose arms in the same way."""
        for index in range(10):
            counts[index] = 0
        for index in range(group.loose_count):
            arm = group.loose[index]
            is_shut = state.tile_at[_cell_ahead(state, arm)] != codes.EMPTY
            counts[min(group.hops[codes.tile_of(arm)], 4) + 5 * is_shut] += 1

    def _add_moves(self, state: SwitchboardState, seat: int, judge: NetworkJudge) -> None:
        reach = self.reach
        token = state.token[seat]
        finish_total = codes.total_naming(codes.tile_of(state.finish))
        moving = green = not_red = green_in_range = in_range = fetched = tried = choosing = nearby = 0
        rides = 0
        for index in range(reach.count):
            spot = reach.spots[index]
            totals = reach.totals[spot]
            colour = state.colour(spot)
            tile = codes.tile_of(spot)
            near = totals * (self.to_finish.totals[spot] > 3)
            choosing |= moving & totals
            moving |= totals
            not_red |= totals * (colour != codes.RED)
            green |= totals * (colour == codes.GREEN)
            in_range |= near * (colour != codes.RED)
            green_in_range |= near * (colour == codes.GREEN)
            rides |= _throws_naming(tile) * (totals >> codes.total_naming(tile) & 1)
            nearby |= totals * (self.own.hops[tile] <= 1 and colour != codes.RED)
            if totals >> finish_total & 1 and tried < 3:
                tried += 1
                self.walk.start(state, spot, 6)
                fetched = max(fetched, self._ways_by_fetching(state, self.walk))
        fetched_here = self._ways_by_fetching(state, reach.walk)
        if token != codes.OFF_BOARD and not moving >> codes.total_naming(codes.tile_of(token)) & 1:
            rides |= _throws_naming(codes.tile_of(token))
        rides = bitsets.without(rides, bitsets.only(codes.tile_of(state.finish)))
        self.moving, self.green, self.not_red = moving, green, not_red
        winning = reach.totals[state.finish]
        later = 0
        if winning or self.own.hops[codes.tile_of(state.finish)] <= 8:
            self._find_best(token, self.to_finish.totals, 0)
            for total in range(2, codes.MAX_STEPS + 1):
                later += dice.ways_to_throw(total) * self.best[total] * (not winning >> total & 1)
        ways = rules.count_throws(winning)
        judge.add(ways, 14)
        judge.add(ways * (judge.turns_away[seat] == 0), 14)
        judge.add(native.lowest_bit(winning) if winning else 0, 12)
        judge.blend(later, 0, 16, 16)
        judge.blend(rules.count_throws(moving), 0, 3, 12)
        judge.add(native.highest_bit(moving | 1), 12)
        judge.blend(rules.count_throws(green), 0, 3, 8)
        judge.blend(rules.count_throws(moving & ~not_red), 0, 3, 6)
        judge.blend(rules.count_throws(in_range & ~winning), 0, 4, 8)
        judge.blend(rules.count_throws(green_in_range & ~winning), 0, 3, 6)
        judge.add(bitsets.size(rides), 8)
        landing = 6 if self.goal_arms[1] else 4 if self.goal_arms[2] else 3 if self.goal_arms[0] else 0
        judge.blend(bitsets.size(rides) * landing, 0, 6, 6)
        judge.add(fetched if tried or token == codes.OFF_BOARD else fetched_here, 6)
        judge.add(fetched_here, 6)
        judge.add(not tried, 1)
        judge.blend(reach.count, 0, 4, 12)
        judge.blend(rules.count_throws(nearby), 0, 3, 8)
        judge.blend(rules.count_throws(choosing), 0, 4, 9)
        judge.add(not moving >> 7 & 1, 1)

    def _ways_by_fetching(self, state: SwitchboardState, walk: Walk) -> int:
        """Return the most ways that a token would have, were the FINISH tile put at an open arm along this walk."""
        ways = 0
        for visit in range(walk.count):
            cell = state.cell[walk.tile[visit]]
            arms = walk.onward[visit] & ~state.facing[cell]
            while arms:
                if state.tile_at[codes.beside(cell, native.lowest_bit(arms))] == codes.EMPTY:
                    ways = max(ways, dice.ways_to_throw(walk.steps[visit] + 3))
                arms &= arms - 1
        return ways

    def _find_best(self, token: int, totals_from: Sequence[int], further: int) -> None:
        """Fill `best`, for a FINISH that lies `further` steps beyond the spot from which these totals were counted."""
        reach = self.reach
        staying = 0 if token == codes.OFF_BOARD else rules.count_throws(totals_from[token] << further)
        for total in range(codes.MAX_STEPS + 1):
            self.best[total] = staying * (not self.moving >> total & 1)
        for index in range(reach.count):
            spot = reach.spots[index]
            ways = rules.count_throws(totals_from[spot] << further)
            totals = reach.totals[spot]
            while ways and totals:
                total = native.lowest_bit(totals)
                self.best[total] = max(self.best[total], ways)
                totals &= totals - 1

    def _add_rivals(self, state: SwitchboardState, seat: int, judge: NetworkJudge) -> None:
        """The throws that bump a rival are also those with which that rival bumps this token."""
        bumping = bumping_threat = bumping_next = threat = company = 0
        nearest = 7
        for other in range(state.players):
            spot = state.token[other]
            if other != seat and spot != codes.OFF_BOARD:
                ways = rules.count_throws(self.to_finish.totals[spot])
                bumping |= self.reach.totals[spot]
                bumping_threat |= self.reach.totals[spot] * (ways > 0)
                bumping_next |= self.reach.totals[spot] * (judge.turns_away[other] == 0)
                threat += ways * (judge.turns_away[other] < judge.turns_away[seat])
                company += self.own.hops[codes.tile_of(spot)] != codes.APART
                nearest = min(nearest, self.own.hops[codes.tile_of(spot)])
        self.bumping = bumping
        judge.blend(rules.count_throws(bumping), 0, 2, 6)
        judge.blend(rules.count_throws(bumping_threat), 0, 2, 6)
        judge.blend(rules.count_throws(bumping_next), 0, 2, 6)
        judge.blend(threat, 0, 2, 6)
        judge.add(company, 3)
        judge.add(7 - nearest, 7)

    def _add_groups(self, state: SwitchboardState, seat: int, judge: NetworkJudge) -> None:
        token = state.token[seat]
        hops = self.own.hops[codes.tile_of(state.finish)]
        cuts = shared = near = 0
        for index in range(self.own.size):
            tile = self.own.tiles[index]
            cuts |= _throws_naming(tile) * (self.own.hops[tile] + self.goal.hops[tile] == hops != codes.APART)
            shared |= _throws_naming(tile) * (self.own.hops[tile] <= 1)
            near += self.own.hops[tile] <= 2
        judge.add(12 - min(hops, 11) if hops != codes.APART else 0, 12)
        judge.add(bitsets.size(cuts), 14)
        judge.add(bitsets.size(shared), 8)
        judge.add(self.own.size, 14)
        judge.add(self.goal.size - 1, 12)
        judge.add(near, 8)
        for index in range(5):
            judge.add(self.own_arms[index], 4)
            judge.add(self.goal_arms[index], 4)
        judge.add(self.own_arms[5] + self.own_arms[6] + self.own_arms[7], 4)
        judge.add(self.goal_arms[5], 1)
        judge.add(self.goal_arms[6] + self.goal_arms[7], 3)
        judge.add(token == codes.OFF_BOARD, 1)
        tile = self.own.tiles[0] if self.own.size else codes.tile_of(state.finish)
        judge.add(token != codes.OFF_BOARD and codes.side_of(token) == codes.CENTRE, 1)
        judge.add(tile == codes.twin_of(tile), 1)
        judge.add(codes.twin_of(tile) == codes.tile_of(state.finish), 1)
        judge.add(codes.total_naming(tile) - 2, 10)
        judge.add(9 - codes.cells_apart(state.cell[tile], state.cell[codes.tile_of(state.finish)]), 9)

    def _add_prospects(self, state: SwitchboardState, judge: NetworkJudge) -> None:
        """Add what the token's group is made of, which says how its later turns will go."""
        green = red = green_centres = red_centres = forks = rideable = low = 0
        span = 3 * self.own.hops[self.own.tiles[self.own.size - 1]] + 2 if self.own.size else 0
        for index in range(self.own.size):
            tile = self.own.tiles[index]
            if self.own.hops[tile] <= 3:
                for side in range(4):
                    green += state.colours[codes.spot_of(tile, side)] == codes.GREEN
                    red += state.colours[codes.spot_of(tile, side)] == codes.RED
                green_centres += state.colours[codes.spot_of(tile, codes.CENTRE)] == codes.GREEN
                red_centres += state.colours[codes.spot_of(tile, codes.CENTRE)] == codes.RED
                forks += native.count_bits(state.arms[tile]) > 2
                rideable += (codes.total_naming(tile) <= span) * (1 + (tile != codes.twin_of(tile)))
                low += codes.total_naming(tile) <= 5
        judge.add(green, 3)
        judge.add(red, 5)
        judge.add(green_centres, 4)
        judge.add(red_centres, 2)
        judge.add(forks, 4)
        judge.blend(rideable, 0, 2, 8)
        judge.add(low, 4)
        judge.add(span // 3, 7)
        arms = state.arms[self.own.tiles[0]] if self.own.size else 0
        judge.add(native.count_bits(arms) > 2, 1)
        judge.add(arms == codes.arms_turned(arms, 2), 1)

    def _add_gap(self, state: SwitchboardState, seat: int, judge: NetworkJudge) -> None:
        """Add how many tiles it would take to join the token's group to FINISH, and what one of them would give it."""
        gap = shut_gap = 6
        length = 12
        bridges = near_arm = far_arm = 0
        is_apart = self.own.hops[codes.tile_of(state.finish)] == codes.APART
        for mine in range(min(self.own.loose_count, 12) if is_apart else 0):
            near = self.own.loose[mine]
            near_cell = _cell_ahead(state, near)
            for theirs in range(min(self.goal.loose_count, 12)):
                far = self.goal.loose[theirs]
                far_cell = _cell_ahead(state, far)
                tiles = codes.cells_apart(near_cell, far_cell) + 1
                if tiles > 5:
                    continue
                if state.tile_at[near_cell] != codes.EMPTY or state.tile_at[far_cell] != codes.EMPTY:
                    shut_gap = min(shut_gap, tiles)
                    continue
                way = self.own.hops[codes.tile_of(near)] + self.goal.hops[codes.tile_of(far)] + tiles + 1
                bridges += tiles == 1
                if tiles < gap or (tiles == gap and way < length):
                    gap, length, near_arm, far_arm = tiles, way, near, far
        is_straight = gap == 1 and codes.side_of(near_arm) == codes.opposite(codes.side_of(far_arm))
        bridged = 0
        if gap == 1 and self.goal.hops[codes.tile_of(far_arm)] <= 2:
            self.to_gap.explore(state, near_arm)
            self._find_best(state.token[seat], self.to_gap.totals, 5 + 3 * self.goal.hops[codes.tile_of(far_arm)])
            throws = 0
            for tile in range(codes.TILES):
                fits = state.arms[tile] & codes.arms_turned(state.arms[tile], 2 if is_straight else 1)
                throws |= _throws_naming(tile) * (fits != 0)
            while throws:
                bridged += self.best[codes.total_naming(bitsets.first(throws))]
                throws = bitsets.after_first(throws)
        judge.add(6 - gap, 5)
        judge.add(6 - shut_gap, 5)
        judge.add(10 - length if gap == 1 else 0, 8)
        judge.add(10 - length if gap == 2 else 0, 7)
        judge.add(10 - length if gap == 3 else 0, 6)
        judge.add(bridges, 3)
        judge.add(is_straight, 1)
        judge.blend(bridged, 0, 16, 10)

    def _find_docks(self, state: SwitchboardState) -> None:
        self.docked[0] = self.docked[1] = 0
        for index in range(min(self.goal.loose_count, 8)):
            arm = self.goal.loose[index]
            if state.tile_at[_cell_ahead(state, arm)] == codes.EMPTY:
                totals = self.to_finish.totals[arm]
                self.docked[0] = max(self.docked[0], rules.count_throws(totals << 1), rules.count_throws(totals << 3))
                self.docked[1] = max(self.docked[1], rules.count_throws(totals << 2))

    def _add_landings(self, state: SwitchboardState, judge: NetworkJudge) -> None:
        """Add the ways that one turn can bring. After a landing on green, no rival has a turn to spoil them."""
        reach = self.reach
        finish_tile = codes.tile_of(state.finish)
        riding = riding_green = fetched_green = fetched_safely = tried = later_green = 0
        ridden = bitsets.only(finish_tile)
        for total in range(codes.MAX_STEPS + 1):
            self.best[total] = 0
        for index in range(reach.count):
            spot = reach.spots[index]
            totals = reach.totals[spot] & ~3
            tile = codes.tile_of(spot)
            colour = state.colour(spot)
            if colour == codes.RED:
                continue
            if totals >> codes.total_naming(tile) & 1 and tile != finish_tile:
                ways = self.docked[codes.side_of(spot) == codes.CENTRE] * bitsets.size(_throws_naming(tile))
                riding += ways * (not bitsets.has(ridden, tile))
                riding_green += ways * (colour == codes.GREEN)
                ridden |= _throws_naming(tile)
            if totals >> codes.total_naming(finish_tile) & 1 and (tried < 1 or (colour == codes.GREEN and tried < 4)):
                tried += 1
                self.walk.start(state, spot, 6)
                ways = self._ways_by_fetching(state, self.walk)
                fetched_safely = max(fetched_safely, ways)
                fetched_green = max(fetched_green, ways * (colour == codes.GREEN))
            ways = rules.count_throws(self.to_finish.totals[spot]) if colour == codes.GREEN else 0
            while ways and totals:
                total = native.lowest_bit(totals)
                self.best[total] = max(self.best[total], ways)
                totals &= totals - 1
        for total in range(2, codes.MAX_STEPS + 1):
            later_green += dice.ways_to_throw(total) * self.best[total] * (not reach.totals[state.finish] >> total & 1)
        judge.blend(riding, 0, 6, 8)
        judge.blend(riding_green, 0, 4, 5)
        judge.add(fetched_safely, 6)
        judge.add(fetched_green, 6)
        judge.blend(later_green, 0, 10, 9)

    def _add_defence(self, state: SwitchboardState, seat: int, judge: NetworkJudge) -> None:
        """Add what the token's throws can do to the rival with the most ways: carry it off, cut its way, or bump it."""
        rival, ways = codes.OFF_BOARD, -1
        for later in range(1, state.players):
            spot = state.token[(seat + later) % state.players]
            if spot != codes.OFF_BOARD and rules.count_throws(self.to_finish.totals[spot]) > ways:
                rival, ways = spot, rules.count_throws(self.to_finish.totals[spot])
        cutting = 0 if rival == codes.OFF_BOARD else _throws_naming(codes.tile_of(rival))
        if ways > 0:
            cutting = self._throws_cutting(state, codes.tile_of(rival))
        answers = self.reach.totals[state.finish] | self.bumping
        helpless, second_tries = 36 - rules.count_throws(answers), rules.count_throws(self.green & ~answers)
        on_green = on_red = 0
        while cutting:
            total = codes.total_naming(bitsets.first(cutting))
            cutting = bitsets.after_first(cutting)
            on_green += self.green >> total & 1
            on_red += (self.moving & ~self.not_red) >> total & 1
            helpless -= not answers >> total & 1
            second_tries -= (self.green & ~answers) >> total & 1
        judge.add(on_green, 5)
        judge.add(on_red, 3)
        judge.blend((helpless - second_tries) * ways, 0, 24, 10)
        judge.blend(second_tries * ways, 0, 12, 6)

    def _throws_cutting(self, state: SwitchboardState, tile: int) -> int:
        """Return the throws that name a tile on one shortest pathway from this tile to FINISH."""
        throws = _throws_naming(tile)
        for hops in range(self.goal.hops[tile] - 1, -1, -1):
            for side in range(4):
                neighbour = state.joined(tile, side)
                if neighbour != codes.NOBODY and self.goal.hops[neighbour] == hops:
                    tile = neighbour
                    break
            throws |= _throws_naming(tile)
        return throws

    def _add_cells_ahead(self, state: SwitchboardState, group: Group, judge: NetworkJudge) -> None:
        """Count the nearest open arms that a straight or a corner would join to another arm, or end against a tile."""
        straight_joins = corner_joins = straight_ends = corner_ends = 0
        for index in range(min(group.loose_count, 4)):
            arm = group.loose[index]
            cell, ahead = _cell_ahead(state, arm), codes.side_of(arm)
            if state.tile_at[cell] != codes.EMPTY:
                continue
            left, right = (ahead + 3) & 3, (ahead + 1) & 3
            facing = state.facing[cell]
            straight_joins += facing >> ahead & 1
            corner_joins += (facing >> left | facing >> right) & 1
            straight_ends += _is_wall(state, cell, ahead)
            corner_ends += _is_wall(state, cell, left) or _is_wall(state, cell, right)
        judge.add(straight_joins, 2)
        judge.add(corner_joins, 2)
        judge.add(straight_ends, 2)
        judge.add(corner_ends, 3)
