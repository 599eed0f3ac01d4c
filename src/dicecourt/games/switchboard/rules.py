"""The rules of Switchboard, S1 to S9 in docs/reference/switchboard.md.

`SwitchboardState` goes from a turn, through what is legal in it, to the tiles on the table. `Walk` and `Reach` then
follow a token along the pathways. codes.py says how tiles, spots, cells and events are written as numbers.
"""

from collections.abc import MutableSequence, Sequence

from dicecourt.core.action import Lexicon
from dicecourt.core.engine import dice
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import EngineState, StateCodec
from dicecourt.games.switchboard import codes
from dicecourt.support import bitsets, native


class SwitchboardState(EngineState):
    """A whole position: the turn, the tokens and the tiles. It is one block of memory, so that it is quick to copy."""

    def __init__(self, lexicon: Lexicon, colours: bytes, may_turn: bool, names: Sequence[str], max_turns: int) -> None:
        EngineState.__init__(self, lexicon, names, max_turns)
        if self.players > codes.MAX_PLAYERS:
            raise ValueError(f"switchboard has at most {codes.MAX_PLAYERS} seats")
        self._allocate()
        self.colours = colours  # of each spot, as its tile lay at the start
        self.finish = colours.index(codes.FINISH)
        self.turnings = 0b1111 if may_turn else 0b0001  # the quarter turns that a shift may make (S8)
        self._lay_opening()
        for seat in range(codes.MAX_PLAYERS):
            self.token[seat] = codes.OFF_BOARD
        self.losing_turn = 0  # the set of seats that landed on red
        self.again = False  # the player has landed on green
        self.low_die = self.high_die = 0
        self.bumped = codes.NOBODY
        self.choice_count = self.low_tile_placings = 0
        self._begin(codes.ROLL)

    def _allocate(self) -> None:
        """Make the lists that stand in for C arrays when this module is interpreted."""
        if not native.COMPILED:
            self.token = native.zeros(codes.MAX_PLAYERS)  # each seat's spot
            self.choices = native.zeros(codes.MAX_CHOICES)
            self.cell = native.zeros(codes.TILES)  # where each tile lies
            self.quarters = native.zeros(codes.TILES)  # how far it has been turned since the start
            self.arms = native.zeros(codes.TILES)  # the set of sides on which it has an arm now
            self.tile_at = native.zeros(codes.CELLS)
            self.facing = native.zeros(codes.CELLS)  # for each cell, the set of sides from which an arm points at it
            self.open_cells = native.zeros(16)
            self.band_placings = native.zeros(16)
            self.walk: Walk | None = None  # made when it is first needed, so that a copy is cheap

    def _lay_opening(self) -> None:
        self.tile_at[:] = _EMPTY_TABLE
        self.facing[:] = _EMPTY_FACING
        for tile in range(codes.TILES):
            for side in range(4):
                self.arms[tile] |= (self.colours[codes.spot_of(tile, side)] != codes.NO_SPOT) << side
            self.put(tile, codes.cell_of(tile // 6 + 1, tile % 6 + 1), 0)

    # A turn: roll, move, bump, turn the tile, shift.

    def draw(self, source: RandomSource) -> int:
        return codes.ROLL + source.two_dice(self.seat)

    def push(self, code: int) -> None:
        if self.step == codes.ROLL:
            first, second = dice.first_die(code - codes.ROLL), dice.second_die(code - codes.ROLL)
            self.low_die, self.high_die = min(first, second), max(first, second)
            self._begin(codes.MOVE)
        elif self.step == codes.SHIFT:
            if code != codes.PASS:
                self.shift_tile(codes.tile_in(code), codes.cell_in(code), codes.quarters_in(code))
            if self.holds_turn:
                self._begin(codes.HELD)
            else:
                self._next_turn()
        elif self.step == codes.HELD:
            self._next_turn()
        elif code == codes.PASS:
            self._begin(codes.SHIFT)
        elif self.step == codes.MOVE:
            self._land(code - codes.MOVE)
        elif self.step == codes.BUMP:
            self.token[self.bumped] = code - codes.BUMP
            self._begin(codes.TURN)
        else:
            tile = codes.tile_of(self.token[self.bumped])
            self.shift_tile(tile, self.cell[tile], code - codes.TURN)
            self._begin(codes.SHIFT)

    def _begin(self, step: int) -> None:
        self.step = step
        self.chance = step == codes.ROLL
        self.choice_count = codes.STALE

    def _land(self, spot: int) -> None:
        self.bumped = self.seat_on(spot)
        self.token[self.seat] = spot
        self._begin(codes.SHIFT if self.bumped == codes.NOBODY else codes.BUMP)  # S5
        colour = self.colour(spot)
        if colour == codes.FINISH:  # S9
            self.win(self.seat)
        elif colour == codes.GREEN:  # S1
            self.again = True
        elif colour == codes.RED:
            self.losing_turn = bitsets.plus(self.losing_turn, self.seat)

    def shift_tile(self, tile: int, cell: int, quarters: int) -> None:
        """Move and turn a tile, with the tokens on it."""
        self.lift(tile)
        self.put(tile, cell, quarters)
        for seat in range(self.players):
            spot = self.token[seat]
            if spot != codes.OFF_BOARD and codes.tile_of(spot) == tile:
                self.token[seat] = codes.spot_of(tile, codes.side_turned(codes.side_of(spot), quarters))

    def _next_turn(self) -> None:  # S1
        seat = self.seat
        if not self.again:
            seat = self.seat_after(seat)
            while bitsets.has(self.losing_turn, seat):
                self.losing_turn = self.miss_turn(self.losing_turn, seat)
                seat = self.seat_after(seat)
        self.again = False
        self.low_die = self.high_die = 0
        self.bumped = codes.NOBODY
        self._begin(codes.ROLL)
        self.end_turn(seat)

    def named_tiles(self) -> tuple[int, int]:
        """Return the two tiles that the dice name (S7). On a double they are the same tile."""
        return self.low_tile(), self.high_tile()

    def low_tile(self) -> int:
        return codes.tile_at_start(self.low_die, self.high_die)

    def high_tile(self) -> int:
        return codes.tile_at_start(self.high_die, self.low_die)

    def seat_on(self, spot: int) -> int:
        for seat in range(self.players):
            if self.token[seat] == spot:
                return seat
        return codes.NOBODY

    # What is legal. Shifts are only counted. All other actions are listed in `choices`, in order, with `pass` last.

    def count_legal(self) -> int:
        if self.choice_count != codes.STALE:
            return self.choice_count
        self.choice_count = 0
        if self.step == codes.SHIFT:
            self.low_tile_placings = self.count_placings(self.low_tile())
            self.choice_count = self.low_tile_placings + 1
            if self.low_die != self.high_die:
                self.choice_count += self.count_placings(self.high_tile())
        elif self.step == codes.MOVE:
            self._list_moves()
            if self.choice_count == 0:  # S3
                self._append(codes.PASS)
        elif self.step == codes.BUMP:
            for spot in range(codes.SPOTS):
                if self._takes_bump(spot):
                    self._append(codes.BUMP + spot)
        elif self.step == codes.TURN:
            for quarters in range(1, 4):  # S6
                self._append(codes.TURN + quarters)
            self._append(codes.PASS)
        elif self.step == codes.HELD:
            self._append(codes.PASS)
        else:
            for code in range(codes.ROLL, codes.TURN):
                if self.allows(code):
                    self._append(code)
        return self.choice_count

    def _takes_bump(self, spot: int) -> bool:  # S5
        return self.colour(spot) == codes.YELLOW and self.seat_on(spot) == codes.NOBODY

    def _append(self, code: int) -> None:
        self.choices[self.choice_count] = code
        self.choice_count += 1

    def _list_moves(self) -> None:
        if self.walk is None:
            self.walk = Walk()
        total = self.low_die + self.high_die
        self.choice_count = self.walk.list_moves(self, self.token[self.seat], total, self.choices, codes.MOVE)

    def nth_legal(self, index: int) -> int:
        count = self.count_legal()
        if not 0 <= index < count:
            raise IndexError(index)
        if self.step != codes.SHIFT:
            return self.choices[index]
        if index == count - 1:
            return codes.PASS
        tile = self.low_tile()
        if index >= self.low_tile_placings:
            tile = self.high_tile()
            index = index - self.low_tile_placings
        return codes.shift_code(tile, self.nth_placing(tile, index))

    def legal_codes(self) -> list[int]:
        if self.step != codes.SHIFT:
            return [self.choices[index] for index in range(self.count_legal())]
        legal = []
        for tile in sorted({self.low_tile(), self.high_tile()}):
            for placing in self.placings(tile):
                legal.append(codes.shift_code(tile, placing))
        legal.append(codes.PASS)
        return legal

    def allows(self, code: int) -> bool:
        if self.step == codes.ROLL:
            return code >= codes.ROLL and dice.is_two_dice(code - codes.ROLL)
        if self.step == codes.SHIFT:
            if code < codes.SHIFT:
                return code == codes.PASS
            tile = codes.tile_in(code)
            if tile != self.low_tile() and tile != self.high_tile():  # S7
                return False
            return bitsets.has(self.fits(tile, codes.cell_in(code)), codes.quarters_in(code))  # S8
        if self.step == codes.BUMP:
            return codes.BUMP <= code < codes.BUMP + codes.SPOTS and self._takes_bump(code - codes.BUMP)
        for index in range(self.count_legal()):
            if self.choices[index] == code:
                return True
        return False

    def offers(self, code: int) -> bool:
        return codes.step_of(code) == self.step

    def is_held(self) -> bool:
        return self.step == codes.HELD

    def force(self, seat: int, code: int) -> bool:
        """Play an illegal event as it was written, if the tokens and tiles can physically go there."""
        step = codes.step_of(code)
        if step == codes.ROLL and self.step != codes.BUMP:
            if self.step != codes.ROLL:  # the rest of the last turn is skipped
                self._next_turn()
            self.seat = seat
            self.losing_turn = self.miss_turn(self.losing_turn, seat)
        elif seat != self.seat or self.step == codes.ROLL:
            return False
        elif step == codes.MOVE and self.step == codes.SHIFT and self.colour(code - step) != codes.NO_SPOT:
            self._begin(codes.MOVE)  # a second move
            return self.force(seat, code)
        elif step == self.step and (step == codes.MOVE or step == codes.BUMP):
            if self.colour(code - step) == codes.NO_SPOT:
                return False
            if step == codes.MOVE:
                self.token[seat] = codes.OFF_BOARD  # so that it does not land on itself
            elif self.seat_on(code - step) != codes.NOBODY:
                return False
        elif step == codes.SHIFT and self.step != codes.BUMP:
            holder = self.tile_at[codes.cell_in(code)]
            if holder != codes.EMPTY and holder != codes.tile_in(code):
                return False
            self._begin(codes.SHIFT)
        else:
            return False
        if not self.over:
            self.push(code)
        return True

    # The tiles on the table.

    def colour(self, spot: int) -> int:
        return self.colours[codes.spot_at_start(spot, self.quarters[codes.tile_of(spot)])]

    def joined(self, tile: int, side: int) -> int:
        """Return the tile to which this side is joined, or NOBODY."""
        cell = self.cell[tile]
        if (self.arms[tile] & self.facing[cell]) >> side & 1:
            return self.tile_at[codes.beside(cell, side)]
        return codes.NOBODY

    def is_joined(self, tile: int, side: int) -> bool:
        """Say whether a side is joined, for Python code.

        `joined` can be called only from C, because the bots need it to be fast.
        """
        return self.joined(tile, side) != codes.NOBODY

    def neighbours(self, spot: int) -> int:
        """Return the spots one step away, packed into nine bits each.

        Each holds the spot plus 1, so 0 ends the list.
        """
        tile, side = codes.tile_of(spot), codes.side_of(spot)
        if side == codes.CENTRE:
            packed = 0
            arms = self.arms[tile]
            while arms:
                packed = packed << 9 | codes.spot_of(tile, native.lowest_bit(arms)) + 1
                arms &= arms - 1
            return packed
        packed = codes.spot_of(tile, codes.CENTRE) + 1
        beyond = self.joined(tile, side)
        return packed if beyond == codes.NOBODY else packed << 9 | codes.spot_of(beyond, codes.opposite(side)) + 1

    def entry(self) -> int:
        """Return the entry spot (S4), or OFF_BOARD if nobody can enter."""
        for row in range(1, 7):
            tile = self.tile_at[codes.cell_of(row, 1)]
            if tile != codes.EMPTY and self.arms[tile] >> codes.NORTH & 1:
                return self._outer_end(tile)
        return codes.OFF_BOARD

    def _outer_end(self, first: int) -> int:
        """Follow the pathway outward from this tile's north arm, to the first arm that is not joined."""
        tile, side = first, codes.NORTH
        crossed = native.bit(first)
        while self.joined(tile, side) != codes.NOBODY:
            tile = self.joined(tile, side)
            other_arms = self.arms[tile] & ~(1 << codes.opposite(side))
            if not other_arms or crossed & native.bit(tile):
                return codes.spot_of(first, codes.NORTH)
            crossed |= native.bit(tile)
            if not other_arms >> side & 1:
                side = native.lowest_bit(other_arms)
        return codes.spot_of(tile, side)

    def lift(self, tile: int) -> None:
        """Take a tile off the table. Until it is put down, it must not be asked about."""
        cell = self.cell[tile]
        self.tile_at[cell] = codes.EMPTY
        self._toggle(cell, self.arms[tile])

    def put(self, tile: int, cell: int, quarters: int) -> None:
        self.tile_at[cell] = tile
        self._set_placing(tile, cell, quarters)
        self._toggle(cell, self.arms[tile])

    def _set_placing(self, tile: int, cell: int, quarters: int) -> None:
        self.cell[tile] = cell
        self.quarters[tile] = (self.quarters[tile] + quarters) & 3
        self.arms[tile] = codes.arms_turned(self.arms[tile], quarters)

    def _toggle(self, cell: int, arms: int) -> None:
        """Add a tile's arms to `facing` of the cells around it, or take them away if they are there."""
        if self.is_only_refereed:  # then no shift will be counted or picked
            self._toggle_facing(cell, arms)
            return
        # All four sides are flipped with no `if`, because the processor could not predict a tile's arms.
        self._flip(cell, codes.TAKEN)
        self._flip(cell - codes.WIDTH, codes.facing_from(arms, codes.NORTH))
        self._flip(cell + 1, codes.facing_from(arms, codes.EAST))
        self._flip(cell + codes.WIDTH, codes.facing_from(arms, codes.SOUTH))
        self._flip(cell - 1, codes.facing_from(arms, codes.WEST))

    def _toggle_facing(self, cell: int, arms: int) -> None:
        """Do as `_toggle` does, but without keeping the counts of placings up to date."""
        self.facing[cell] ^= codes.TAKEN
        self.facing[cell - codes.WIDTH] ^= codes.facing_from(arms, codes.NORTH)
        self.facing[cell + 1] ^= codes.facing_from(arms, codes.EAST)
        self.facing[cell + codes.WIDTH] ^= codes.facing_from(arms, codes.SOUTH)
        self.facing[cell - 1] ^= codes.facing_from(arms, codes.WEST)

    def _flip(self, cell: int, bits: int) -> None:
        before = _COUNTS[self.facing[cell]]
        after = _COUNTS[self.facing[cell] ^ bits]
        self.facing[cell] ^= bits
        self.band_placings[cell >> 6] += after - before
        self.open_cells[cell >> 6] ^= native.bit(cell & 63) * ((before != 0) != (after != 0))

    # Where a tile may be shifted (S8). A *placing* is a cell and a number of quarter turns. An *open* cell is an empty
    # one that an arm points at, and a *band* is two rows of the table. For each band, `open_cells` has the set of its
    # open cells, and `band_placings` has how many placings they give to each shape of tile. So shifts can be counted
    # and picked without being listed.

    def fits(self, tile: int, cell: int) -> int:
        """Return the quarter turns, as a set of bits, with which a tile may be shifted to a cell (S8)."""
        home = self.cell[tile]
        facing = self.facing[cell]
        if cell == home:
            return _FITS[self.arms[tile] * 32 + facing - codes.TAKEN] & self.turnings & ~1
        for side in range(4):
            facing &= ~((codes.beside(cell, side) == home) << side)
        return _FITS[self.arms[tile] * 32 + facing] & self.turnings

    def fits_lifted(self, tile: int, cell: int) -> int:
        """Do as `fits` does, for a tile that has been lifted."""
        return _FITS[self.arms[tile] * 32 + self.facing[cell]] & self.turnings & ~(1 * (cell == self.cell[tile]))

    def next_open(self, cell: int) -> int:
        """Return the first open cell from this one on, or CELLS if there is none."""
        band = cell >> 6
        cells = self.open_cells[band] >> (cell & 63) << (cell & 63)
        while not cells:
            band += 1
            if band == 16:
                return codes.CELLS
            cells = self.open_cells[band]
        return band * 64 + native.lowest_bit(cells)

    def placings(self, tile: int) -> list[int]:
        found = []
        self.lift(tile)
        cell = self.next_open(0)
        while cell < codes.CELLS:
            for quarters in range(4):
                if self.fits_lifted(tile, cell) >> quarters & 1:
                    found.append(codes.placing_of(cell, quarters))
            cell = self.next_open(cell + 1)
        self.put(tile, self.cell[tile], 0)
        return found

    def count_placings(self, tile: int) -> int:
        if self.turnings != 0b1111:  # the counts that are kept are of every turning
            return len(self.placings(tile))
        home = self.cell[tile]
        counts = self._gain_in_own_row(tile)
        for band in range(16):
            counts += self.band_placings[band]
        counts -= self._placings_from_arm(home - codes.WIDTH, codes.SOUTH)
        counts -= self._placings_from_arm(home + codes.WIDTH, codes.NORTH)
        return counts >> _COUNT_AT[self.arms[tile]] & 4095

    def _placings_from_arm(self, cell: int, side: int) -> int:
        """Return the placings that a cell has only thanks to the arm on this side. A tile cannot join its own arms."""
        return _COUNTS[self.facing[cell]] - _COUNTS[self.facing[cell] & ~(1 << side)]

    def _gain_in_own_row(self, tile: int) -> int:
        """Return what lifting a tile does to the placings in its row. Staying put is no shift."""
        home = self.cell[tile]
        staying = native.bit(_COUNT_AT[self.arms[tile]]) * (self.arms[tile] & self.facing[home] != 0)
        lost = self._placings_from_arm(home + 1, codes.WEST) + self._placings_from_arm(home - 1, codes.EAST)
        return _COUNTS[self.facing[home] - codes.TAKEN] - staying - lost

    def nth_placing(self, tile: int, index: int) -> int:
        """Return the placing with this index, in order of cell and then of turn."""
        if self.turnings != 0b1111:
            return self.placings(tile)[index]
        home = self.cell[tile]
        arms = self.arms[tile]
        above = self._placings_from_arm(home - codes.WIDTH, codes.SOUTH)
        below = self._placings_from_arm(home + codes.WIDTH, codes.NORTH)
        level = self._gain_in_own_row(tile)
        self._add_around(home, -above, level, -below)
        band = passed = total = 0
        for each in range(16):
            total += self.band_placings[each] >> _COUNT_AT[arms] & 4095
            band = band + (total <= index)
            passed = total if total <= index else passed
        self._add_around(home, above, -level, below)
        self._toggle_facing(home, arms)
        index = index - passed
        cells = self.open_cells[band] | native.bit(home & 63) * (home >> 6 == band)
        while True:
            cell = band * 64 + native.lowest_bit(cells)
            fits = self.fits_lifted(tile, cell)
            if index < _BITS_IN[fits]:
                break
            index = index - _BITS_IN[fits]
            cells = cells & (cells - 1)
        self._toggle_facing(home, arms)
        for skipped in range(3):
            fits &= fits - (skipped < index)
        return codes.placing_of(cell, native.lowest_bit(fits))

    def _add_around(self, cell: int, above: int, level: int, below: int) -> None:
        self.band_placings[(cell - codes.WIDTH) >> 6] += above
        self.band_placings[cell >> 6] += level
        self.band_placings[(cell + codes.WIDTH) >> 6] += below

    # Setting up a given position. Nothing is checked here, since positions.py has done that.

    def lay_tiles(self, cells: list[int], quarters: list[int]) -> None:
        for tile in range(codes.TILES):
            self.lift(tile)
        for tile in range(codes.TILES):
            self.put(tile, cells[tile], quarters[tile])

    def set_tokens(self, tokens: list[int], losing_turn: int) -> None:
        for seat in range(self.players):
            self.token[seat] = tokens[seat]
        self.losing_turn = losing_turn

    def set_turn(self, step: int, low_die: int, high_die: int, bumped: int, again: bool) -> None:
        self.low_die, self.high_die = low_die, high_die
        self.bumped = bumped
        self.again = again
        self._begin(step)

    # Changes. Nothing is checked here either, since changes.py has done that.

    def put_token(self, seat: int, spot: int) -> None:
        self.token[seat] = spot
        self.choice_count = codes.STALE
        if spot == self.finish:
            self.win(seat)

    def lay_tile(self, shift: int) -> None:
        self.shift_tile(codes.tile_in(shift), codes.cell_in(shift), codes.quarters_in(shift))
        self.choice_count = codes.STALE

    def set_turns_owed(self, seat: int, turns: int) -> None:
        self.losing_turn = self.with_turns_owed(self.losing_turn, seat, turns)

    def set_again(self) -> None:
        self.again = True

    # Copies.

    def clone(self) -> "SwitchboardState":
        twin = SwitchboardState.__new__(SwitchboardState)
        twin._allocate()
        twin._copy(self)
        return twin

    def copy_from(self, other: "SwitchboardState") -> None:
        self._copy(other)

    def _copy(self, other: "SwitchboardState") -> None:
        native.copy_fields(self, other, self.token, self.choices)
        self.copy_basics(other)
        self.colours = other.colours
        if other.step != codes.SHIFT:
            for index in range(other.choice_count):
                self.choices[index] = other.choices[index]
        if not native.COMPILED:
            self.walk = None  # scratch space is not shared

    def transfer(self, codec: StateCodec) -> None:
        self._transfer_tiles(codec)
        for seat in range(self.players):
            self.token[seat] = codec.number(self.token[seat])
        self.low_die, self.high_die = codec.number(self.low_die), codec.number(self.high_die)
        self.losing_turn = codec.number(self.losing_turn)
        self.bumped = codec.number(self.bumped)
        self.again = codec.flag(self.again)
        self._begin(codec.number(self.step))

    def _transfer_tiles(self, codec: StateCodec) -> None:
        """When reading, only the tiles that differ are moved. All of those are lifted before any is put down."""
        lifted = 0
        for tile in range(codes.TILES):
            placing = codec.number(codes.placing_of(self.cell[tile], self.quarters[tile]))
            if placing != codes.placing_of(self.cell[tile], self.quarters[tile]):
                self.lift(tile)
                self._set_placing(tile, codes.cell_in(placing), codes.quarters_in(placing - self.quarters[tile]))
                lifted |= native.bit(tile)
        while lifted:
            tile = native.lowest_bit(lifted)
            lifted &= lifted - 1
            self.put(tile, self.cell[tile], 0)


# The tables from which placings are counted.

_SHAPES = (0b0001, 0b0011, 0b0101, 0b0111, 0b1111)  # every set of arms can be turned into one of these


def _turns_that_join(arms: int, facing: int) -> int:
    """Return the set of quarter turns after which these arms join something on an empty cell."""
    turns = 0
    for quarters in range(4 if facing < codes.TAKEN else 0):
        turns |= (codes.arms_turned(arms, quarters) & facing != 0) << quarters
    return turns


def _count_turns(facing: int) -> int:
    """Return how many quarter turns join on an empty cell, packed into 12 bits for each shape."""
    return sum([native.count_bits(_turns_that_join(arms, facing)) << 12 * at for at, arms in enumerate(_SHAPES)])


def _count_at(arms: int) -> int:
    """Return the bit at which this shape's count starts."""
    return 12 * _SHAPES.index(min([codes.arms_turned(arms or 1, quarters) for quarters in range(4)]))


_FITS = [_turns_that_join(pair >> 5, pair & 31) for pair in range(512)]  # indexed by `arms * 32 + facing`
_COUNTS = [_count_turns(facing) for facing in range(32)]
_COUNT_AT = [_count_at(arms) for arms in range(16)]
_BITS_IN = [native.count_bits(bits) for bits in range(16)]
_EMPTY_TABLE = [
    codes.EMPTY if 0 < cell >> 5 < codes.WIDTH - 1 and 0 < cell & 31 < codes.WIDTH - 1 else codes.BORDER
    for cell in range(codes.CELLS)
]
_EMPTY_FACING = [codes.TAKEN if _EMPTY_TABLE[cell] == codes.BORDER else 0 for cell in range(codes.CELLS)]


# Where a token can go (S2, S4).


class Walk:
    """Every route of up to `limit` steps from one spot that enters no spot twice (S2).

    It is three steps from one tile's centre to the next, so routes are kept as their *visits* to centres, nearest
    first. A route can meet itself only at a centre, or at the spot where it began.
    """

    def __init__(self) -> None:
        if not native.COMPILED:
            self.tile = native.zeros(codes.MAX_VISITS)
            self.steps = native.zeros(codes.MAX_VISITS)
            self.onward = native.zeros(codes.MAX_VISITS)  # the tile's arms, except the one the route came in by
            self.before = native.zeros(codes.MAX_VISITS)
            self.crossed = native.zeros(codes.MAX_VISITS)  # the set of tiles whose centres it has used

    def start(self, state: SwitchboardState, spot: int, limit: int) -> None:
        """Find the visits, of which there are then `count`. Those from `last` on are too far out to lead to another."""
        self.count = 0
        self.first_spot = spot
        self.across = codes.OFF_BOARD
        tile, side = codes.tile_of(spot), codes.side_of(spot)
        if spot == codes.OFF_BOARD:
            self.first_spot = entry = state.entry()
            if entry != codes.OFF_BOARD:  # S4: one step onto the entry spot, and the next to that tile's centre
                self._visit(state, codes.tile_of(entry), codes.side_of(entry), 2, 0, True)
        elif side == codes.CENTRE:
            self._visit(state, tile, side, 0, 0, True)
        else:
            self._visit(state, tile, side, 1, 0, True)
            if state.joined(tile, side) != codes.NOBODY:
                self.across = codes.spot_of(state.joined(tile, side), codes.opposite(side))
                self._visit(state, codes.tile_of(self.across), codes.opposite(side), 2, 0, True)
        visit = 0
        while visit < self.count and self.steps[visit] + 3 <= limit:
            cell = state.cell[self.tile[visit]]
            crossed = self.crossed[visit]
            steps = self.steps[visit] + 3
            joined = self.onward[visit] & state.facing[cell]
            while joined:
                side = native.lowest_bit(joined)
                joined &= joined - 1
                tile = state.tile_at[codes.beside(cell, side)]
                self.before[self.count] = visit
                self._visit(state, tile, codes.opposite(side), steps, crossed, not bitsets.has(crossed, tile))
            visit += 1
        self.last = visit

    def _visit(self, state: SwitchboardState, tile: int, side: int, steps: int, crossed: int, is_open: bool) -> None:
        visit = self.count
        self.tile[visit] = tile
        self.steps[visit] = steps
        self.onward[visit] = state.arms[tile] & ~(1 << side)
        self.crossed[visit] = bitsets.plus(crossed, tile)
        self.count = visit + is_open

    def ends(self, state: SwitchboardState, visit: int, more: int) -> int:
        """Return the sides by which a route can take one or two `more` steps from a visit."""
        tile = self.tile[visit]
        sides = self.onward[visit]
        sides &= ~((tile == codes.tile_of(self.first_spot)) << codes.side_of(self.first_spot))
        if more == 2:
            sides &= state.facing[state.cell[tile]]
            sides &= ~((tile == codes.tile_of(self.across)) << codes.side_of(self.across))
        return sides

    def spot_past(self, state: SwitchboardState, visit: int, side: int, more: int) -> int:
        """Return the spot that is one or two `more` steps from a visit, by this side."""
        tile = self.tile[visit]
        if more == 1:
            return codes.spot_of(tile, side)
        return codes.spot_of(state.tile_at[codes.beside(state.cell[tile], side)], codes.opposite(side))

    def list_moves(self, state: SwitchboardState, spot: int, total: int, moves: MutableSequence[int], verb: int) -> int:
        """Fill `moves` with the spots on which this total can end, in order, each plus `verb`. Return how many."""
        self.start(state, spot, total)
        count = 0
        for visit in range(self.last, self.count):
            more = total - self.steps[visit]
            if more == 0:
                count = native.insert(moves, count, verb + codes.spot_of(self.tile[visit], codes.CENTRE))
                continue
            sides = self.ends(state, visit, more)
            while sides:
                count = native.insert(moves, count, verb + self.spot_past(state, visit, native.lowest_bit(sides), more))
                sides &= sides - 1
        return count

    def routes_to(self, state: SwitchboardState, spot: int, total: int, end: int) -> list[list[int]]:
        """Return the spots of each route by which this total can end on `end`."""
        self.start(state, spot, total)
        found = []
        for visit in range(self.last, self.count):
            route = self._route(state, visit)
            more = total - self.steps[visit]
            found += [] if more else [route]
            for side in range(4 if more else 0):
                if self.ends(state, visit, more) >> side & 1:
                    found.append(route + [self.spot_past(state, visit, side, step + 1) for step in range(more)])
        return [route for route in found if route[-1] == end]

    def _route(self, state: SwitchboardState, visit: int) -> list[int]:
        tile = self.tile[visit]
        came_by = state.arms[tile] & ~self.onward[visit]
        centre = codes.spot_of(tile, codes.CENTRE)
        if not came_by:
            return [centre]
        side = native.lowest_bit(came_by)
        if self.steps[visit] < 3:
            return [*dict.fromkeys([self.first_spot, codes.spot_of(tile, side)]), centre]
        return [
            *self._route(state, self.before[visit]),
            *[self.spot_past(state, visit, side, n) for n in (2, 1)],
            centre,
        ]


class Reach:
    """All the moves that any throw allows from one spot.

    `totals[spot]` has a bit for each total that ends there, and the first `count` of `spots` are those that some total
    reaches.
    """

    def __init__(self) -> None:
        self.count = 0
        self.walk = Walk()
        if not native.COMPILED:
            self.totals = native.zeros(codes.SPOTS)
            self.spots = native.zeros(codes.SPOTS)

    def explore(self, state: SwitchboardState, start: int) -> None:
        for index in range(self.count):
            self.totals[self.spots[index]] = 0
        self.count = 0
        walk = self.walk
        walk.start(state, start, codes.MAX_STEPS)
        if start != codes.OFF_BOARD:
            self._note(start, 0)
        if walk.across != codes.OFF_BOARD:
            self._note(walk.across, 1)
        for visit in range(walk.count):
            steps = walk.steps[visit]
            self._note(codes.spot_of(walk.tile[visit], codes.CENTRE), steps)
            for more in range(1, min(2, codes.MAX_STEPS - steps) + 1):
                sides = walk.ends(state, visit, more)
                while sides:
                    self._note(walk.spot_past(state, visit, native.lowest_bit(sides), more), steps + more)
                    sides &= sides - 1

    def _note(self, spot: int, steps: int) -> None:
        self.spots[self.count] = spot
        self.count += not self.totals[spot]
        self.totals[spot] |= 1 << steps


def moves_with(state: SwitchboardState, start: int, total: int) -> list[int]:
    reach = Reach()
    reach.explore(state, start)
    return [spot for spot in range(codes.SPOTS) if reach.totals[spot] >> total & 1]


def winning_throws(state: SwitchboardState, start: int) -> int:
    """Return how many of the 36 throws take a token from this spot to FINISH."""
    reach = Reach()
    reach.explore(state, start)
    return count_throws(reach.totals[state.finish])


def steps_to_finish(state: SwitchboardState, start: int) -> int:
    """Return the length of the shortest pathway, or FAR if there is none."""
    behind = codes.OFF_BOARD
    steps = 0
    if start == codes.OFF_BOARD:
        behind = state.entry()
        if behind == codes.OFF_BOARD:
            return codes.FAR
        start = codes.spot_of(codes.tile_of(behind), codes.CENTRE)
        steps = 2
    seen = {start, behind}
    edge = [start]
    while edge and state.finish not in edge:
        spots = edge
        edge = []
        steps = steps + 1
        for spot in spots:
            onward = state.neighbours(spot)
            while onward:
                beyond = (onward & 511) - 1
                onward >>= 9
                if beyond not in seen:
                    seen.add(beyond)
                    edge.append(beyond)
    return steps if edge else codes.FAR


def count_throws(totals: int) -> int:
    """Return how many of the 36 throws have their total in this set."""
    return _WAYS_TO_LOW[totals & 127] + _WAYS_TO_HIGH[totals >> 7 & 63]


def _count_ways(totals: int) -> int:
    return sum([dice.ways_to_throw(total) for total in range(2, 13) if totals >> total & 1])


_WAYS_TO_LOW = [_count_ways(totals) for totals in range(128)]
_WAYS_TO_HIGH = [_count_ways(totals << 7) for totals in range(64)]
