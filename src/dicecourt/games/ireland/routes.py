"""The road blocks, and where a token can go among them (I7 to I10)."""

from dicecourt.core import native
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.atlas import Atlas


def passes_blocks(total: int) -> bool:  # I8
    return total == 6 or total == 8


def is_in(towns: int, square: int) -> bool:
    return square < codes.MAX_TOWNS and towns >> square & 1 == 1


class Routes:
    """Call `plan`, then `find_ends` or `trace`. Blocks are numbered in the order in which they were first placed."""

    def __init__(self, atlas: Atlas) -> None:
        self._allocate()
        self.atlas = atlas
        self.block_count = 0

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.block = native.zeros(codes.MAX_BLOCKS)  # each block's square, or NOWHERE while it is in a hand
            self.block_was = native.zeros(codes.MAX_BLOCKS)  # the same when the last move was made (I10)
            self.marks = native.zeros(codes.MAX_SQUARES)
            self.ends = native.zeros(codes.SQUARE_WORDS)
            self.origin = self.stops = self.barring = self.first_barring = 0
            self.end = self.lifted = self.liftable = self.sure_towns = 0
            self.ends_early = False

    def has_block(self, square: int) -> bool:
        return self.marks[square] & codes.BLOCKED != 0

    def next_to_block(self, square: int) -> bool:
        """Is there a block on a neighbour that the move in hand has not used?"""
        for index in range(self.atlas.degree[square]):
            if self.marks[self.atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]] == codes.BLOCKED:
                return True
        return False

    def put_block(self, block: int, square: int) -> None:
        self.block[block] = square
        self.marks[square] = codes.BLOCKED
        self.block_count = max(self.block_count, block + 1)

    def take_block(self, square: int) -> int:
        block = 0
        while self.block[block] != square:
            block += 1
        self.block[block] = codes.NOWHERE
        self.marks[square] = 0
        return block

    def plan(self, origin: int, stops: int, blocks_bar: bool, first_step_is_free: bool) -> None:
        self.origin, self.stops = origin, stops
        self.barring = codes.BLOCKED if blocks_bar else 0
        self.first_barring = 0 if first_step_is_free else self.barring  # I9

    def find_ends(self, steps: int) -> None:
        """Set a bit of `ends` for each square on which the move can end."""
        for word in range(codes.SQUARE_WORDS):
            self.ends[word] = 0
        self.marks[self.origin] ^= codes.USED
        for index in range(self.atlas.degree[self.origin]):
            beyond = self.atlas.neighbours[self.origin * codes.MAX_NEIGHBOURS + index]
            if not self.marks[beyond] & self.first_barring:
                self._enter(beyond, self.origin, steps - 1)
        self.marks[self.origin] ^= codes.USED

    def _enter(self, square: int, behind: int, steps_left: int) -> None:
        atlas = self.atlas
        # Along a road there is one way on. Its squares need no mark, since the junctions at its ends have one.
        while steps_left and atlas.degree[square] == 2 and not is_in(self.stops, square):
            beyond = (
                atlas.neighbours[square * codes.MAX_NEIGHBOURS]
                ^ atlas.neighbours[square * codes.MAX_NEIGHBOURS + 1]
                ^ behind
            )
            if self.marks[beyond] & (codes.USED | self.barring):
                if not self.marks[beyond] & codes.USED:  # I7 (c)
                    self._end_on(square)
                return
            behind, square, steps_left = square, beyond, steps_left - 1
        if steps_left == 0 or atlas.degree[square] == 1 or is_in(self.stops, square):  # I7, (b) and (a)
            self._end_on(square)
            return
        self.marks[square] ^= codes.USED
        for index in range(atlas.degree[square]):
            beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
            if beyond != behind and not self.marks[beyond] & codes.USED:
                if self.marks[beyond] & self.barring:  # I7 (c)
                    self._end_on(square)
                else:
                    self._enter(beyond, square, steps_left - 1)
        self.marks[square] ^= codes.USED

    def _end_on(self, square: int) -> None:
        self.ends[square >> 6] |= native.bit(square & 63)

    def trace(self, end: int, steps: int, ends_early: bool, lifted: int, towns: int) -> None:
        """Go over the routes of a move that has been made. `ends_early` says that `end` was one of its stops.

        `sure_towns` becomes those of `towns` on every route that an onlooker must allow for, and `liftable`
        the blocks that share a legal route with all of those already `lifted` (I10).
        """
        self.end, self.lifted = end, lifted
        self.ends_early = ends_early or self.atlas.degree[end] == 1
        self.sure_towns, self.liftable = 0, 0
        towns &= self.atlas.towns_within[self.origin * (codes.MAX_STEPS + 1) + steps]
        while towns:
            town = native.lowest_bit(towns)
            self.sure_towns |= native.bit(town) * (town != end and self._is_between(town, steps))
            towns &= towns - 1
        may_lift = False
        for block in range(0 if self.barring else self.block_count):
            may_lift |= self._is_between(self.block_was[block], steps)
        if self.sure_towns or may_lift:  # most moves pass nothing of note
            self._trace_from(self.origin, steps, 0, self.first_barring)
            self.liftable &= ~lifted

    def _is_between(self, square: int, steps: int) -> bool:
        distance = self.atlas.distances[self.origin * codes.MAX_SQUARES + square]
        return distance + self.atlas.distances[self.end * codes.MAX_SQUARES + square] <= steps

    def _trace_from(self, square: int, steps_left: int, towns: int, barring: int) -> None:
        self.marks[square] ^= codes.USED
        if square != self.end:
            if square < self.atlas.towns and square != self.origin:
                towns |= native.bit(square)
            for index in range(self.atlas.degree[square]):
                beyond = self.atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
                in_reach = self.atlas.distances[self.end * codes.MAX_SQUARES + beyond] < steps_left
                if in_reach and not self.marks[beyond] & (codes.USED | barring):
                    self._trace_from(beyond, steps_left - 1, towns, self.barring)
        elif steps_left == 0 or self.ends_early or (self.barring and self.next_to_block(square)):
            self.sure_towns &= towns
            if not self.barring and not towns & self.stops:
                self._note_blocks_on_route()
        self.marks[square] ^= codes.USED

    def _note_blocks_on_route(self) -> None:
        entered = 0
        for block in range(self.block_count):
            square = self.block_was[block]
            if self.marks[square] & codes.USED and square != self.origin:
                entered |= 1 << block
        if entered & self.lifted == self.lifted:
            self.liftable |= entered

    def copy(self) -> "Routes":
        twin = Routes.__new__(Routes)
        twin._allocate()
        twin.copy_from(self)
        return twin

    def copy_from(self, other: "Routes") -> None:
        """The blocks alone: what is left of a search could tell of a hand."""
        self.atlas, self.block_count = other.atlas, other.block_count
        self.block[:] = other.block
        self.block_was[:] = other.block_was
        self.marks[:] = other.marks

    def dump(self) -> tuple[list[int], list[int]]:
        return [self.block[block] for block in range(self.block_count)], list(self.block_was)

    def load(self, dumped: tuple[list[int], list[int]]) -> None:
        blocks, self.block_was[:] = dumped
        for square in range(codes.MAX_SQUARES):
            self.marks[square] = 0
        self.block_count = len(blocks)
        for block in range(self.block_count):
            self.block[block] = blocks[block]
            if self.block[block] != codes.NOWHERE:
                self.marks[self.block[block]] = codes.BLOCKED
