"""The road blocks, and where a token can go among them (I7 to I10)."""

from collections.abc import MutableSequence

from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.ways import Ways
from dicecourt.support import native


def _towns_on(ways: Ways, way: int) -> int:
    return ways.rows[way * codes.WAY_WORDS + codes.WAY_TOWNS]


def _signs_on(ways: Ways, way: int) -> int:
    return ways.rows[way * codes.WAY_WORDS + codes.WAY_SIGNS]


def _last_of(ways: Ways, way: int) -> int:
    return ways.rows[way * codes.WAY_WORDS + codes.WAY_END] - 1


def _square_on(ways: Ways, way: int, step: int) -> int:
    return ways.rows[way * codes.WAY_WORDS + codes.WAY_SQUARES + (step >> 2)] >> 16 * (step & 3) & 0xFFFF


class Routes:
    """Call `plan`, then `list_ends` or `trace`. Blocks are numbered in the order in which they were first placed."""

    def __init__(self, atlas: Atlas) -> None:
        self._allocate()
        self.atlas = atlas
        self.block_count = self.block_signs = 0

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.block = native.zeros(codes.MAX_BLOCKS)  # each block's square, or NOWHERE while it is in a hand
            self.block_was = native.zeros(codes.MAX_BLOCKS)  # the same when the last move was made (I10)
            self.blocked = native.zeros(codes.MAX_SQUARES)
            self.room = native.zeros(codes.MAX_CHOICES)  # for a state's choices, so that the state itself stays small
            self.liftable = self.sure_towns = 0

    # The blocks.

    def has_block(self, square: int) -> bool:
        return self.blocked[square] == 1

    def blocked_squares(self) -> list[int]:
        return sorted([self.block[block] for block in range(self.block_count) if self.block[block] != codes.NOWHERE])

    def next_to_block(self, square: int) -> bool:
        blocks = 0
        for index in range(self.atlas.degree[square]):
            blocks |= self.blocked[self.atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]]
        return blocks == 1

    def put_block(self, block: int, square: int) -> None:
        self.block[block] = square
        self.blocked[square] = 1
        self.block_signs |= self.atlas.sign[square]
        self.block_count = max(self.block_count, block + 1)

    def take_block(self, square: int) -> int:
        taken = self.block_signs = self.blocked[square] = 0
        for block in range(self.block_count):
            if self.block[block] == square:
                taken, self.block[block] = block, codes.NOWHERE
            else:
                self.block_signs |= self.atlas.sign[self.block[block]]
        return taken

    # Moves.

    def plan(self, origin: int, steps: int, stops: int, blocks_bar: bool, first_step_is_free: bool) -> None:
        index = origin * (codes.MAX_STEPS + 1) + steps
        if self.atlas.ways[index] is None:
            self.atlas.ways[index] = Ways(self.atlas, origin, steps)
        self.ways: Ways = self.atlas.ways[index]
        self.stops, self.blocks_bar, self.first_step_is_free = stops, blocks_bar, first_step_is_free

    def _end_of(self, way: int, stops: int) -> int:
        """Where a move along this way ends, or NOWHERE if it may not be taken."""
        barring = self.block_signs * self.blocks_bar
        if _towns_on(self.ways, way) & stops | _signs_on(self.ways, way) & barring:
            return self._end_among_obstacles(way, stops)
        return _last_of(self.ways, way)

    def _end_among_obstacles(self, way: int, stops: int) -> int:
        behind = codes.NOWHERE
        let_through = _square_on(self.ways, way, 0) if self.first_step_is_free else codes.NOWHERE  # I9
        for step in range(self.ways.steps):
            square = _square_on(self.ways, way, step)
            # With & and |, since the processor cannot guess these branches.
            is_barred = self.blocked[square] & self.blocks_bar & (square != let_through)  # I8
            if is_barred | codes.is_in(stops, square):
                return behind if is_barred else square  # I7 (c) and (a)
            behind = square
        return _last_of(self.ways, way)

    def list_ends(self, ends: MutableSequence[int], verb: int) -> int:
        """Fill an array with the squares on which the move can end, in order, each plus `verb`. Returns how many."""
        count = 0
        for way in range(self.ways.count):
            end = self._end_of(way, self.stops)
            if end != codes.NOWHERE:
                count = native.insert(ends, count, verb + end)
        return count

    def can_end_on(self, square: int) -> bool:
        for way in range(self.ways.count):
            if self._end_of(way, self.stops) == square:
                return True
        return False

    def squares_to(self, end: int) -> set[tuple[int, ...]]:
        """The squares entered, for each way on which the planned move ends here."""
        found = set()
        for way in range(self.ways.count):
            if self._end_of(way, self.stops) == end:
                squares = [_square_on(self.ways, way, step) for step in range(self.ways.steps)]
                found.add(tuple(squares[: squares.index(end) + 1]))
        return found

    def trace(self, end: int, is_stop: bool, lifted: int, towns: int) -> None:
        """Go over the routes of a move that has been made, as an onlooker who knows of no stop but its end.

        `sure_towns` becomes those of `towns` that lie on every one, and `liftable` the blocks that share a legal
        route with all of those already `lifted` (I10).
        """
        self.sure_towns, self.liftable = towns & self.ways.towns, 0
        may_lift = not self.blocks_bar and (self.ways.signs & self.block_signs | lifted) != 0
        known_stops = native.bit(end) if is_stop else 0
        for way in range(self.ways.count):
            if not self.sure_towns and not may_lift:  # most moves pass nothing of note
                return
            if self._end_of(way, known_stops) == end:
                self._follow(way, end, lifted)

    def routes_to(self, end: int, is_stop: bool) -> list[tuple[int, int]]:
        """For each way on which the planned move ends here: the towns that it passes, and the blocks that it enters."""
        known_stops, found = native.bit(end) if is_stop else 0, []
        for way in range(self.ways.count):
            if self._end_of(way, known_stops) == end:
                self._walk(way, end, 0)
                found.append((self.passed, self.entered))
        return found

    def _follow(self, way: int, end: int, lifted: int) -> None:
        self._walk(way, end, lifted)
        self.sure_towns &= self.passed
        if not self.blocks_bar and not self.passed & self.stops and self.entered & lifted == lifted:
            self.liftable |= self.entered & ~lifted

    def _walk(self, way: int, end: int, lifted: int) -> None:
        towns = entered = 0
        for step in range(self.ways.steps):
            square = _square_on(self.ways, way, step)
            if self.blocked[square] or lifted:  # with none lifted yet, the blocks are where they were
                for block in range(self.block_count):
                    entered |= (self.block_was[block] == square) << block
            if square == end:
                break
            towns |= native.bit(square & 63) * (square < self.atlas.towns)
        self.passed, self.entered = towns, entered

    # Copies.

    def copy(self) -> "Routes":
        twin = Routes.__new__(Routes)
        twin._allocate()
        twin.copy_from(self)
        return twin

    def copy_from(self, other: "Routes") -> None:
        """The blocks alone: what is left of a plan could tell of a hand."""
        self.atlas, self.block_count, self.block_signs = other.atlas, other.block_count, other.block_signs
        self.block[:] = other.block
        self.block_was[:] = other.block_was
        self.blocked[:] = other.blocked

    def transfer(self, codec: StateCodec) -> None:
        self.block_count, self.block_signs = codec.number(self.block_count), 0
        for square in range(codes.MAX_SQUARES):
            self.blocked[square] = 0
        for block in range(self.block_count):
            self.block[block] = codec.number(self.block[block])
            self.block_was[block] = codec.number(self.block_was[block])
            if self.block[block] != codes.NOWHERE:
                self.put_block(block, self.block[block])
