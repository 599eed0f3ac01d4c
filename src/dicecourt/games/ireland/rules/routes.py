"""The road blocks, and where a token can go among them (I7 to I10)."""

from collections.abc import MutableSequence

from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.ways import Ways
from dicecourt.support import native


class Routes:
    """Call `plan`, then `list_ends` or `trace`; `count` is 0 while there is no plan.

    Blocks are numbered in the order in which they were first placed.
    """

    def __init__(self, atlas: Atlas) -> None:
        self._allocate()
        self.atlas = atlas
        self.block_count = 0

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.block = native.zeros(codes.MAX_BLOCKS)  # each block's square, or NOWHERE while it is in a hand
            self.block_was = native.zeros(codes.MAX_BLOCKS)  # the same when the last move was made (I10)
            self.blocked = native.zeros(codes.MAX_SQUARES)
            self.room = native.zeros(codes.MAX_CHOICES)  # for a state's choices, so that the state itself stays small
            self.origin = self.count = self.stops = self.room_for = self.liftable = self.sure_towns = 0
            self.blocks_bar = self.first_step_is_free = False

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
        self.count = 0
        self.block_count = max(self.block_count, block + 1)

    def take_block(self, square: int) -> int:
        taken = self.count = self.blocked[square] = 0
        for block in range(self.block_count):
            if self.block[block] == square:
                taken, self.block[block] = block, codes.NOWHERE
        return taken

    # Moves.

    def plan(self, origin: int, count: int, stops: int, blocks_bar: bool, first_step_is_free: bool) -> None:
        """A move is planned when it is listed and again when it is made, so a plan is kept until a block moves."""
        is_same = self.count == count and self.origin == origin and self.stops == stops
        if not (is_same and self.blocks_bar == blocks_bar and self.first_step_is_free == first_step_is_free):
            self.origin, self.stops = origin, stops
            self.blocks_bar, self.first_step_is_free = blocks_bar, first_step_is_free
            self._prepare(origin, count)
            self._find_last_steps()

    def _prepare(self, origin: int, count: int) -> None:
        self.count = 0  # in case memory runs out
        if self.atlas.ways[origin] is None:
            self.atlas.ways[origin] = Ways(self.atlas, origin)
        self.ways: Ways = self.atlas.ways[origin]
        steps = self.ways.within[count]
        if self.room_for < steps:
            self.memory = native.new_buffer(16 * steps)
            self.room_for, self.goes_on = steps, native.integers(self.memory)
            self.last_steps = native.integers_from(self.goes_on, steps)
        self.count = count

    def _find_last_steps(self) -> None:
        """The last step of each legal route. With & and |, since the processor cannot guess these branches."""
        steps, goes_on, last_steps, found = self.ways.steps, self.goes_on, self.last_steps, 0
        counted_out, stops = self.ways.within[self.count - 1], self.stops
        first_barred = self.ways.within[self.first_step_is_free if self.blocks_bar else self.count]  # I9, I8
        goes_on[0] = True
        for number in range(1, self.ways.within[self.count]):
            square, before = codes.square_of(steps[number]), codes.step_before(steps[number])
            is_barred = self.blocked[square] & (number >= first_barred)  # I7 (c)
            is_last = (
                codes.is_in(stops, square) | codes.is_dead_end(steps[number]) | (number >= counted_out)
            )  # (a), (b)
            last_steps[found] = last = before if is_barred else number
            found += goes_on[before] & (is_barred | is_last) & (last != 0)
            goes_on[number] = goes_on[before] & ~(is_barred | is_last)
        self.routes = found

    def _end_of(self, route: int) -> int:
        return codes.square_of(self.ways.steps[self.last_steps[route]])

    def list_ends(self, ends: MutableSequence[int], verb: int) -> int:
        """Fill an array with the squares on which the move can end, in order, each plus `verb`. Returns how many."""
        count = 0
        for route in range(self.routes):
            count = native.insert(ends, count, verb + self._end_of(route))
        return count

    def squares_to(self, end: int) -> set[tuple[int, ...]]:
        """The squares entered, for each route on which the planned move ends here."""
        found = set()
        for route in range(self.routes):
            if self._end_of(route) == end:
                number, squares = self.last_steps[route], []
                while number:
                    squares.append(codes.square_of(self.ways.steps[number]))
                    number = codes.step_before(self.ways.steps[number])
                found.add(tuple(squares[::-1]))
        return found

    def trace(self, end: int, lifted: int, towns: int) -> None:
        """Go over the routes of the planned move that end here. `liftable` becomes the blocks that share one with all
        of those already `lifted` (I10), and `sure_towns` those of `towns` that an onlooker knows to have been passed.
        """
        self.sure_towns, self.liftable = towns, 0
        for route in range(self.routes):
            if self._end_of(route) == end:
                self._follow(route, lifted)
                self.sure_towns &= self.passed
                if self.entered & lifted == lifted:
                    self.liftable |= self.entered & ~lifted
        if self.sure_towns:  # an onlooker cannot rule out a route through a stop
            self._plan_as_onlooker(end, codes.is_in(self.stops, end))
            for route in range(self.routes):
                if self._end_of(route) == end:
                    self._follow(route, lifted)
                    self.sure_towns &= self.passed

    def routes_to(self, end: int, is_stop: bool) -> list[tuple[int, int]]:
        """For each route to here that an onlooker would allow: the towns passed, and the blocks entered."""
        self._plan_as_onlooker(end, is_stop)
        found = set()
        for route in range(self.routes):
            if self._end_of(route) == end:
                self._follow(route, 0)
                found.add((self.passed, self.entered))
        return sorted(found)

    def _plan_as_onlooker(self, end: int, is_stop: bool) -> None:
        self.plan(self.origin, self.count, native.bit(end) if is_stop else 0, self.blocks_bar, self.first_step_is_free)

    def _follow(self, route: int, lifted: int) -> None:
        """`passed` becomes the towns before its end, and `entered` the blocks on it that the move may pass."""
        number, towns, entered = self.last_steps[route], 0, 0
        end = self._end_of(route)
        while number:
            square, number = codes.square_of(self.ways.steps[number]), codes.step_before(self.ways.steps[number])
            towns |= native.bit(square & 63) * ((square < self.atlas.towns) & (square != end))
            if (self.blocked[square] | lifted) * (not self.blocks_bar):  # with none lifted, blocks are where they were
                for block in range(self.block_count):
                    entered |= (self.block_was[block] == square) << block
        self.passed, self.entered = towns, entered

    # Copies.

    def copy(self) -> "Routes":
        twin = Routes.__new__(Routes)
        twin._allocate()
        twin.copy_from(self)
        return twin

    def copy_from(self, other: "Routes") -> None:
        """The blocks alone: what is left of a plan could tell of a hand."""
        self.atlas, self.block_count, self.count = other.atlas, other.block_count, 0
        self.block[:] = other.block
        self.block_was[:] = other.block_was
        self.blocked[:] = other.blocked

    def transfer(self, codec: StateCodec) -> None:
        self.block_count, self.count = codec.number(self.block_count), 0
        for square in range(codes.MAX_SQUARES):
            self.blocked[square] = 0
        for block in range(self.block_count):
            self.block[block] = codec.number(self.block[block])
            self.block_was[block] = codec.number(self.block_was[block])
            if self.block[block] != codes.NOWHERE:
                self.put_block(block, self.block[block])
