"""The tiles on the table: where they lie, what joins what, and where a tile could go."""

from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.games.switchboard.rules import codes
from dicecourt.support import native


def beside(cell: int, side: int) -> int:
    return cell + _STEP[side]


def _turns_that_join(arms: int, facing: int) -> int:
    return sum([1 << quarters for quarters in range(4) if codes.arms_turned(arms, quarters) & facing])


_STEP = [-codes.WIDTH, 1, codes.WIDTH, -1]
# Indexed by `arms * 16 + facing`: the quarter turns that join (S8) as a set of bits, and how many they are.
_FITS = [_turns_that_join(pair >> 4, pair & 15) for pair in range(256)]
_FIT_COUNT = [native.count_bits(_FITS[pair]) for pair in range(256)]
_BITS_IN = [native.count_bits(bits) for bits in range(16)]
_BARE_TABLE = [
    codes.EMPTY if 0 < cell >> 5 < codes.WIDTH - 1 and 0 < cell & 31 < codes.WIDTH - 1 else codes.BORDER
    for cell in range(codes.CELLS)
]


class Layout:
    """`facing[cell]` is the set of sides on which an arm points at that cell. An *open* cell is an empty one
    that an arm points at. Open cells are kept in a bit set and counted by `facing`, so that the placings of
    a tile can be counted without being listed.
    """

    def __init__(self, colours: bytes) -> None:
        self._allocate()
        self.colours = colours
        self.finish = colours.index(codes.FINISH)
        for cell in range(codes.CELLS):
            self.tile_at[cell] = _BARE_TABLE[cell]
            self.facing[cell] = 0
        for index in range(16):
            self.open_cells[index] = self.open_count[index] = 0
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
            self.open_count = native.zeros(16)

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
        self.open_count[:] = other.open_count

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
            return self.tile_at[beside(cell, side)]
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
        self._toggle_arms(cell, self.arms[tile])
        self.tile_at[cell] = codes.EMPTY
        self._count_open(cell, 1)

    def put(self, tile: int, cell: int, quarters: int) -> None:
        self._count_open(cell, -1)
        self.tile_at[cell] = tile
        self._place(tile, cell, quarters)
        self._toggle_arms(cell, self.arms[tile])

    def _place(self, tile: int, cell: int, quarters: int) -> None:
        self.cell[tile] = cell
        self.quarters[tile] = (self.quarters[tile] + quarters) & 3
        self.arms[tile] = codes.arms_turned(self.arms[tile], quarters)

    def _toggle_arms(self, cell: int, arms: int) -> None:
        while arms:
            side = native.lowest_bit(arms)
            arms &= arms - 1
            neighbour = beside(cell, side)
            self._count_open(neighbour, -1)
            self.facing[neighbour] ^= 1 << codes.opposite(side)
            self._count_open(neighbour, 1)

    def _count_open(self, cell: int, change: int) -> None:
        # Arithmetic, not `if`: the processor cannot guess which cells are open.
        is_open = (self.tile_at[cell] == codes.EMPTY) & (self.facing[cell] != 0)
        self.open_count[self.facing[cell]] += change * is_open
        self.open_cells[cell >> 6] ^= native.bit(cell & 63) * is_open

    def fits(self, tile: int, cell: int) -> int:
        """The quarter turns, as a set of bits, with which a tile may be shifted to a cell (S8)."""
        home, facing = self.cell[tile], self.facing[cell]
        if cell == home:
            return _FITS[self.arms[tile] * 16 + facing] & ~1
        if self.tile_at[cell] != codes.EMPTY:
            return 0
        for side in range(4):
            if beside(cell, side) == home:
                facing &= ~(1 << side)
        return _FITS[self.arms[tile] * 16 + facing]

    def count_placings(self, tile: int) -> int:
        home, row = self.cell[tile], self.arms[tile] * 16
        count = _FIT_COUNT[row + self.facing[home]] - (_FITS[row + self.facing[home]] & 1)
        for facing in range(1, 16):
            count += self.open_count[facing] * _FIT_COUNT[row + facing]
        for side in range(4):  # a tile cannot join its own arms
            neighbour = beside(home, side)
            facing = self.facing[neighbour]
            lost = _FIT_COUNT[row + facing] - _FIT_COUNT[row + (facing & ~(1 << codes.opposite(side)))]
            count -= lost * (self.tile_at[neighbour] == codes.EMPTY)
        return count

    def next_open(self, cell: int) -> int:
        """The first open cell from this one on, or CELLS."""
        word = cell >> 6
        cells = self.open_cells[word] >> (cell & 63) << (cell & 63)
        while not cells:
            word += 1
            if word == 16:
                return codes.CELLS
            cells = self.open_cells[word]
        return word * 64 + native.lowest_bit(cells)

    def fits_lifted(self, tile: int, cell: int) -> int:
        """`fits`, for a tile that has been lifted and an open cell."""
        return _FITS[self.arms[tile] * 16 + self.facing[cell]] & ~(1 * (cell == self.cell[tile]))

    def nth_placing(self, tile: int, index: int) -> int:
        """Counting by cell and then by turn."""
        self.lift(tile)
        cell = self.next_open(0)
        fits = self.fits_lifted(tile, cell)
        while index >= _BITS_IN[fits]:
            index -= _BITS_IN[fits]
            cell = self.next_open(cell + 1)
            fits = self.fits_lifted(tile, cell)
        self.put(tile, self.cell[tile], 0)
        for _ in range(index):
            fits &= fits - 1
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
