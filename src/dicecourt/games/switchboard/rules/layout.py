"""The tiles on the table: where they lie, what joins what, and where a tile could go."""

from dicecourt.core.engine.state import StateCodec
from dicecourt.games.switchboard.rules import codes
from dicecourt.support import native


def _turns_that_join(arms: int, facing: int) -> int:
    return sum([1 << quarters for quarters in range(4) if codes.arms_turned(arms, quarters) & facing])


def _lanes_of(facing: int) -> int:
    return sum([native.count_bits(_turns_that_join(arms, facing)) << 12 * lane for lane, arms in enumerate(_SHAPES)])


def _lane_of(arms: int) -> int:
    return 12 * _SHAPES.index(min([codes.arms_turned(arms or 1, quarters) for quarters in range(4)]))


_SHAPES = (0b0001, 0b0011, 0b0101, 0b0111, 0b1111)  # every tile's arms, when turned to the least number
# Indexed by `arms * 32 + facing`: the quarter turns that join (S8), as a set of bits.
_FITS = [_turns_that_join(pair >> 5, pair & 31) * (pair & 31 < codes.TAKEN) for pair in range(512)]
# By `facing`: how many quarter turns join, in a lane of 12 bits for each shape. By arms: where that shape's lane is.
_LANES = [_lanes_of(facing) * (facing < codes.TAKEN) for facing in range(32)]
_LANE = [_lane_of(arms) for arms in range(16)]
_BITS_IN = [native.count_bits(bits) for bits in range(16)]
_BARE_TABLE = [
    codes.EMPTY if 0 < cell >> 5 < codes.WIDTH - 1 and 0 < cell & 31 < codes.WIDTH - 1 else codes.BORDER
    for cell in range(codes.CELLS)
]


class Layout:
    """`facing[cell]` has a bit for each side on which an arm points at that cell. An *open* cell is an empty one
    that an arm points at. A *band* is two rows. For each there is the set of its open cells, and the count of the
    placings that they offer to each shape of tile, so that shifts can be counted and picked without being listed.
    """

    def __init__(self, colours: bytes) -> None:
        self._allocate()
        self.colours = colours
        self.finish = colours.index(codes.FINISH)
        for cell in range(codes.CELLS):
            self.tile_at[cell] = _BARE_TABLE[cell]
            self.facing[cell] = codes.TAKEN * (_BARE_TABLE[cell] == codes.BORDER)
        for band in range(16):
            self.open_cells[band] = self.offered[band] = 0
        for tile in range(codes.TILES):
            self.quarters[tile] = 0
            self.arms[tile] = 0
            for side in range(4):
                if colours[codes.spot_of(tile, side)] != codes.NO_SPOT:
                    self.arms[tile] |= 1 << side
            self.put(tile, codes.cell_of(tile // 6 + 1, tile % 6 + 1), 0)

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.cell = native.zeros(codes.TILES)
            self.quarters = native.zeros(codes.TILES)
            self.arms = native.zeros(codes.TILES)
            self.tile_at = native.zeros(codes.CELLS)
            self.facing = native.zeros(codes.CELLS)
            self.open_cells = native.zeros(16)
            self.offered = native.zeros(16)

    def copy(self) -> "Layout":
        twin = Layout.__new__(Layout)
        twin._allocate()
        twin.copy_from(self)
        return twin

    def copy_from(self, other: "Layout") -> None:
        self.colours, self.finish = other.colours, other.finish
        self.cell[:] = other.cell
        self.quarters[:] = other.quarters
        self.arms[:] = other.arms
        self.tile_at[:] = other.tile_at
        self.facing[:] = other.facing
        self.open_cells[:] = other.open_cells
        self.offered[:] = other.offered

    def transfer(self, codec: StateCodec) -> None:
        """Only the tiles that lie otherwise are moved: all are lifted, and then put down."""
        lifted = 0
        for tile in range(codes.TILES):
            placing = codec.number(codes.placing_of(self.cell[tile], self.quarters[tile]))
            if placing != codes.placing_of(self.cell[tile], self.quarters[tile]):
                self.lift(tile)
                self._place(tile, codes.cell_in(placing), codes.quarters_in(placing - self.quarters[tile]))
                lifted |= native.bit(tile)
        while lifted:
            tile = native.lowest_bit(lifted)
            lifted &= lifted - 1
            self.put(tile, self.cell[tile], 0)

    def colour(self, spot: int) -> int:
        side, tile = codes.side_of(spot), codes.tile_of(spot)
        if side < codes.CENTRE:
            side = codes.side_turned(side, -self.quarters[tile])
        return self.colours[codes.spot_of(tile, side)]

    def joined(self, tile: int, side: int) -> int:
        """The tile to which this side is joined, or NOBODY."""
        cell = self.cell[tile]
        if (self.arms[tile] & self.facing[cell]) >> side & 1:
            return self.tile_at[codes.beside(cell, side)]
        return codes.NOBODY

    def neighbours(self, spot: int) -> int:
        """The spots one step away, packed: nine bits for each, which hold the spot plus 1."""
        tile, side = codes.tile_of(spot), codes.side_of(spot)
        if side == codes.CENTRE:
            packed, arms = 0, self.arms[tile]
            while arms:
                packed = packed << 9 | codes.spot_of(tile, native.lowest_bit(arms)) + 1
                arms &= arms - 1
            return packed
        packed, beyond = codes.spot_of(tile, codes.CENTRE) + 1, self.joined(tile, side)
        return packed if beyond == codes.NOBODY else packed << 9 | codes.spot_of(beyond, codes.opposite(side)) + 1

    def entry(self) -> int:
        """The entry spot (S4), or OFF_BOARD if nobody can enter."""
        for row in range(1, 7):
            tile = self.tile_at[codes.cell_of(row, 1)]
            if tile != codes.EMPTY and self.arms[tile] >> codes.NORTH & 1:
                return self._outer_end(tile)
        return codes.OFF_BOARD

    def _outer_end(self, first: int) -> int:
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
        self._place(tile, cell, quarters)
        self._toggle(cell, self.arms[tile])

    def _place(self, tile: int, cell: int, quarters: int) -> None:
        self.cell[tile] = cell
        self.quarters[tile] = (self.quarters[tile] + quarters) & 3
        self.arms[tile] = codes.arms_turned(self.arms[tile], quarters)

    def _toggle(self, cell: int, arms: int) -> None:
        # All four sides, with no `if`: the processor cannot guess a tile's arms.
        self._flip(cell, codes.TAKEN)
        self._flip(cell - codes.WIDTH, (arms >> codes.NORTH & 1) << codes.SOUTH)
        self._flip(cell + 1, (arms >> codes.EAST & 1) << codes.WEST)
        self._flip(cell + codes.WIDTH, (arms >> codes.SOUTH & 1) << codes.NORTH)
        self._flip(cell - 1, (arms >> codes.WEST & 1) << codes.EAST)

    def _flip(self, cell: int, bits: int) -> None:
        before, after = _LANES[self.facing[cell]], _LANES[self.facing[cell] ^ bits]
        self.facing[cell] ^= bits
        self.offered[cell >> 6] += after - before
        self.open_cells[cell >> 6] ^= native.bit(cell & 63) * ((before != 0) != (after != 0))

    def fits(self, tile: int, cell: int) -> int:
        """The quarter turns, as a set of bits, with which a tile may be shifted to a cell (S8)."""
        home, facing = self.cell[tile], self.facing[cell]
        if cell == home:
            return _FITS[self.arms[tile] * 32 + facing - codes.TAKEN] & ~1
        for side in range(4):
            facing &= ~((codes.beside(cell, side) == home) << side)
        return _FITS[self.arms[tile] * 32 + facing]

    def count_placings(self, tile: int) -> int:
        home, arms = self.cell[tile], self.arms[tile]
        lanes = _LANES[self.facing[home] - codes.TAKEN]
        for band in range(16):
            lanes += self.offered[band]
        lanes -= self._lost(home - codes.WIDTH, codes.SOUTH) + self._lost(home + codes.WIDTH, codes.NORTH)
        lanes -= self._lost(home + 1, codes.WEST) + self._lost(home - 1, codes.EAST)
        return (lanes >> _LANE[arms] & 4095) - (arms & self.facing[home] != 0)  # less staying as it lies

    def _lost(self, cell: int, side: int) -> int:
        """The placings that a cell offers only for the arm on this side: a tile cannot join its own arms."""
        return _LANES[self.facing[cell]] - _LANES[self.facing[cell] & ~(1 << side)]

    def next_open(self, cell: int) -> int:
        """The first open cell from this one on, or CELLS."""
        band = cell >> 6
        cells = self.open_cells[band] >> (cell & 63) << (cell & 63)
        while not cells:
            band += 1
            if band == 16:
                return codes.CELLS
            cells = self.open_cells[band]
        return band * 64 + native.lowest_bit(cells)

    def fits_lifted(self, tile: int, cell: int) -> int:
        """`fits`, for a tile that has been lifted."""
        return _FITS[self.arms[tile] * 32 + self.facing[cell]] & ~(1 * (cell == self.cell[tile]))

    def nth_placing(self, tile: int, index: int) -> int:
        """Counting by cell and then by turn."""
        home, arms = self.cell[tile], self.arms[tile]
        self._toggle(home, arms)
        staying = native.bit(_LANE[arms]) * (arms & self.facing[home] != 0)
        self.offered[home >> 6] -= staying
        band = passed = total = 0
        for each in range(16):
            total += self.offered[each] >> _LANE[arms] & 4095
            band, passed = band + (total <= index), total if total <= index else passed
        self.offered[home >> 6] += staying
        index, cells = index - passed, self.open_cells[band]
        while True:
            cell = band * 64 + native.lowest_bit(cells)
            fits = self.fits_lifted(tile, cell)
            if index < _BITS_IN[fits]:
                break
            index, cells = index - _BITS_IN[fits], cells & (cells - 1)
        self._toggle(home, arms)
        for skipped in range(3):
            fits &= fits - (skipped < index)
        return codes.placing_of(cell, native.lowest_bit(fits))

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
