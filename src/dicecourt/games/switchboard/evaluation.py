"""Each player's chance of winning a position of Switchboard, from a small trained network."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dicecourt.core import state as states
from dicecourt.core.engine import dice, evaluation
from dicecourt.core.state import State
from dicecourt.games.switchboard import codes, rules
from dicecourt.games.switchboard.rules import Reach, SwitchboardState
from dicecourt.support import native

EXPERT_WEIGHTS = Path(__file__).with_name("expert-weights.json")  # written by scripts/tune_switchboard.py

_NO_GAP = 8
_IN_REACH = 0b11111  # the lengths, in tiles, of a way that one roll can cover


@cache
def read_weights(path: Path) -> list[float]:
    weights: list[float] = json.loads(path.read_text())
    return weights


class Evaluation:
    """One hidden layer gives each token a strength, and its chance is proportional to the exponential of that.

    The weights are a row of HIDDEN numbers for each feature, then a row of biases, then a row of output weights. It
    uses only the four basic operations of arithmetic, so every machine gets the same answer.
    """

    def __init__(self, weights: Sequence[float]) -> None:
        self.features = Features()
        self.last_change = 0
        if not native.COMPILED:
            self.weights = native.zero_floats((codes.FEATURES + 2) * codes.HIDDEN)
            self.units = native.zero_floats(codes.HIDDEN)
            self.chance = native.zero_floats(codes.MAX_PLAYERS)
        self.weights[:] = list(weights)

    def estimate(self, state: State) -> tuple[float, ...]:
        return self.chances(states.unwrapped(state, SwitchboardState))

    def chances(self, state: SwitchboardState) -> tuple[float, ...]:
        self.judge(state)
        chances = native.new_tuple(state.players)
        for seat in range(state.players):
            chances = native.filled(chances, seat, self.chance[seat])
        return chances

    def judge(self, state: SwitchboardState) -> None:
        """Fill `chance` with each seat's chance."""
        self.features.measure(state)
        if self.last_change == self.features.changes:
            return
        self.last_change = self.features.changes
        total = 0.0
        for seat in range(state.players):
            self.chance[seat] = evaluation.exponential(self._strength(seat))
            total += self.chance[seat]
        for seat in range(state.players):
            self.chance[seat] /= total

    def _strength(self, seat: int) -> float:
        first = seat * codes.FEATURES
        native.hidden_layer(self.weights, self.features.values, first, codes.FEATURES, self.units)
        strength = 0.0
        for unit in range(codes.HIDDEN):
            strength += max(self.units[unit], 0.0) * self.weights[(codes.FEATURES + 1) * codes.HIDDEN + unit]
        return strength


class Features:
    """The network's inputs: some numbers for each token, measured as if the current turn had ended.

    A *group* is a set of tiles that pathways join. Group 0 is the one with FINISH, and group 1 the one with the token.
    A *loose* arm is joined to nothing. `loose` holds each as the cell that it points at times 64, plus its tile.
    """

    def __init__(self) -> None:
        self.to_finish = Reach()
        self.reach = Reach()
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
        """Fill `values`, and add 1 to `changes` if any of them differs from the last position's."""
        is_due = state.step == codes.ROLL or state.step == codes.MOVE  # the seat has yet to use its roll
        first = state.seat if is_due or state.again else state.seat_after(state.seat)
        evaluation.order_turns(state, first, is_due, state.losing_turn, self.turns_away)
        key = self._players_key(state)
        entry = self._entry_in_use(state)
        if key == self.players_key and entry == self.entry and self.footprint.fits(state):
            return
        self.changed = key != self.players_key
        self.players_key = key
        self.entry = entry
        self.footprint.begin(state)
        self.to_finish.explore(state, state.finish)  # a route is the same in both directions
        self._spread(state, 0, codes.tile_of(state.finish))
        for seat in range(state.players):
            self.filled = seat * codes.FEATURES
            self._add(self.turns_away[seat] == 0)
            self._add(self.turns_away[seat] / 4.0)
            self._add(state.players == 2)
            self._add_moves(state, seat)
            self._add_groups(state, seat)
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
                return state.entry()
        return codes.OFF_BOARD

    def _add_rivals(self, players: int) -> None:
        """Follow each token's own features with the mean of its rivals'."""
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

    def _add_moves(self, state: SwitchboardState, seat: int) -> None:
        reach = self.reach
        token = state.token[seat]
        reach.explore(state, token)
        moving = green = not_red = bumping = bumping_leader = 0
        for total in range(13):
            self.best[total] = 0
        for index in range(reach.count):
            spot = reach.spots[index]
            totals = reach.totals[spot]
            colour = state.colour(spot)
            moving |= totals
            green |= totals * (colour == codes.GREEN)
            not_red |= totals * (colour != codes.RED)
            ways = rules.count_throws(self.to_finish.totals[spot]) if self.to_finish.totals[spot] else 0
            while ways and totals:
                total = native.lowest_bit(totals)
                self.best[total] = max(self.best[total], ways)
                totals &= totals - 1
        for other in range(state.players):
            if other != seat and state.token[other] != codes.OFF_BOARD:
                bumping |= reach.totals[state.token[other]]
                bumping_leader |= reach.totals[state.token[other]] * (self.to_finish.totals[state.token[other]] != 0)
        winning = reach.totals[state.finish]
        now = rules.count_throws(winning)
        later = 0
        for total in range(2, 13):
            if not winning >> total & 1:
                later += dice.ways_to_throw(total) * (self.best[total] if moving >> total & 1 else now)
        self._add(now / 6.0)
        self._add(now / 6.0 * (self.turns_away[seat] == 0))
        self._add(later / 144.0)
        self._add(rules.count_throws(moving) / 36.0)
        self._add(rules.count_throws(green) / 12.0)
        self._add(rules.count_throws(moving & ~not_red) / 12.0)
        self._add(rules.count_throws(bumping) / 6.0)
        self._add(rules.count_throws(bumping_leader) / 6.0)
        self._add(token == codes.OFF_BOARD)
        self._add(token != codes.OFF_BOARD and codes.side_of(token) == codes.CENTRE)

    def _spread(self, state: SwitchboardState, group: int, start: int) -> None:
        """Find the group that has this tile: how many hops away each of its tiles is, and its loose arms."""
        row = group * codes.TILES
        reached = 1
        done = 0
        loose = 0
        for tile in range(codes.TILES):
            self.hops[row + tile] = codes.FAR
        self.hops[row + start] = 0
        self.queue[0] = start
        while done < reached:
            tile = self.queue[done]
            done += 1
            arms = state.arms[tile]
            self.footprint.add(state, state.cell[tile])
            while arms:
                side = native.lowest_bit(arms)
                arms &= arms - 1
                cell = codes.beside(state.cell[tile], side)
                neighbour = state.tile_at[cell]
                if not state.facing[state.cell[tile]] >> side & 1:
                    self.loose[group * codes.LOOSE_ARMS + loose] = cell * 64 + tile
                    loose += 1
                    self.footprint.add(state, cell)
                elif self.hops[row + neighbour] == codes.FAR:
                    self.hops[row + neighbour] = self.hops[row + tile] + 1
                    self.queue[reached] = neighbour
                    reached += 1
        self.size[group] = reached
        self.loose_count[group] = loose

    def _add_groups(self, state: SwitchboardState, seat: int) -> None:
        spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else self.entry
        hops = codes.FAR if spot == codes.OFF_BOARD else self.hops[codes.tile_of(spot)]
        self.size[1] = self.loose_count[1] = 0
        if spot != codes.OFF_BOARD:
            self._spread(state, 1, codes.tile_of(spot))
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
        self._add(self._count_open(state, 0, 12) / 3.0)
        self._add(self._count_open(state, 1, 12) / 3.0)
        self._add(self._count_open(state, 1, 2) / 3.0)
        self._add(self._count_open(state, 0, 0))
        self._add(self._count_open(state, 0, 2) / 3.0)
        self._add(self._count_open(state, 1, 0) / 2.0)
        self._add(self._ways_to_cut(hops) / 12.0)
        self._add_gap(state, hops == codes.FAR, self.turns_away[seat] == 0)

    def _ways_to_cut(self, hops: int) -> int:
        """Return how many of the 36 throws can shift a tile that is on a shortest way to FINISH."""
        throws = 0
        for tile in range(codes.TILES if hops != codes.FAR else 0):
            if self.hops[tile] + self.hops[codes.TILES + tile] == hops:
                throws |= native.bit(tile) | native.bit(codes.twin_of(tile))
        return native.count_bits(throws)

    def _count_open(self, state: SwitchboardState, group: int, within: int) -> int:
        """Return how many loose arms within so many hops point at an empty cell, up to 6."""
        count = 0
        for index in range(self.loose_count[group]):
            end = self.loose[group * codes.LOOSE_ARMS + index]
            count += state.tile_at[end >> 6] == codes.EMPTY and self.hops[group * codes.TILES + (end & 63)] <= within
        return min(count, 6)

    def _add_gap(self, state: SwitchboardState, is_apart: bool, is_next: bool) -> None:
        """Add how many tiles it would take to join the two groups, and how long that way would be."""
        gap = _NO_GAP
        rough_gap = _NO_GAP
        length = 12
        straight = angled = 0  # for a gap of one tile of either shape, a bit for each length of the way
        for mine in range(self.loose_count[1] if is_apart else 0):
            near = self.loose[codes.LOOSE_ARMS + mine]
            for theirs in range(self.loose_count[0]):
                far = self.loose[theirs]
                tiles = codes.cells_apart(near >> 6, far >> 6) + 1
                rough_gap = min(rough_gap, tiles)
                if tiles <= gap and state.tile_at[near >> 6] == state.tile_at[far >> 6] == codes.EMPTY:
                    way = min(self.hops[codes.TILES + (near & 63)] + self.hops[far & 63] + tiles + 1, 12)
                    gap, length = tiles, way if tiles < gap else min(length, way)
                    if tiles == 1 and state.cell[near & 63] + state.cell[far & 63] == 2 * (near >> 6):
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


class Footprint:
    """The cells that a position's features depend on, and what lay on them.

    Most shifts touch none of these cells, so their features need not be measured again.
    """

    def __init__(self) -> None:
        self.colours = b""
        self.count = 0
        if not native.COMPILED:
            self.cells = native.zeros(codes.FOOTPRINT)
            self.contents = native.zeros(codes.FOOTPRINT)

    def begin(self, state: SwitchboardState) -> None:
        self.colours = state.colours
        self.count = 0

    def add(self, state: SwitchboardState, cell: int) -> None:
        self.cells[self.count] = cell
        self.contents[self.count] = self._content(state, cell)
        self.count += 1

    def fits(self, state: SwitchboardState) -> bool:
        for index in range(self.count):
            if self.contents[index] != self._content(state, self.cells[index]):
                return False
        return self.colours is state.colours

    def _content(self, state: SwitchboardState, cell: int) -> int:
        tile = state.tile_at[cell]
        return 4 * tile + (state.quarters[tile] if tile < codes.TILES else 0)
