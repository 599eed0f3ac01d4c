"""The road blocks, and where a token can go among them (I7 to I10)."""

from collections.abc import MutableSequence

from dicecourt.core.engine.state import StateCodec
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.ways import Ways, paths_from
from dicecourt.support import bitsets, native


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
        for index in range(codes.MAX_NEIGHBOURS):  # the spare places name a town, where no block stands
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
        is_same = (self.count == count) & (self.origin == origin) & (self.stops == stops)
        if not is_same & (self.blocks_bar == blocks_bar) & (self.first_step_is_free == first_step_is_free):
            self.origin, self.stops = origin, stops
            self.blocks_bar, self.first_step_is_free = blocks_bar, first_step_is_free
            self._find_legal(count)

    def _find_legal(self, count: int) -> None:
        self.count = 0  # in case memory runs out
        is_free = self.blocks_bar & self.first_step_is_free
        self.ways: Ways = self.atlas.ways[2 * self.origin + is_free]
        if self.ways is None:
            self.ways = self._new_ways(is_free)
        if self.room_for < self.ways.words:
            self.memory = native.new_buffer(8 * self.ways.words)
            self.room_for, self.legal = self.ways.words, native.words(self.memory)
        self.count = count
        for word in range(self.ways.words):
            self.legal[word] = self._legal_ways(word)

    def _new_ways(self, first_step_is_free: bool) -> Ways:
        """The atlas keeps them, up to a limit that only a dense board meets."""
        atlas, ways = self.atlas, Ways(self.atlas, self.origin, first_step_is_free)
        atlas.ways_size += ways.size
        if atlas.ways_size > codes.MAX_WAYS_BYTES:
            atlas.ways, atlas.ways_size = [None] * len(atlas.ways), ways.size
        atlas.ways[2 * self.origin + first_step_is_free] = ways
        return ways

    def _legal_ways(self, word: int) -> int:
        """Those that the count, a stop or a block ends, and none of them cuts off (I7)."""
        cut_off, ended = self._word(self.count, codes.CUT_OFF, word), self._word(self.count, codes.ENDED, word)
        stops = self.stops
        while stops:
            row, stops = self._row_of(bitsets.first(stops)), bitsets.after_first(stops)
            cut_off |= self._word(row, codes.CUT_OFF, word)
            ended |= self._word(row, codes.ENDED, word)
        for block in range(self.block_count if self.blocks_bar else 0):  # I8
            row = self._row_of(self.block[block])
            cut_off |= self._word(row, codes.CUT_OFF, word)
            ended |= self._word(row, codes.ENDED, word)
        return bitsets.without(ended, cut_off)

    def _row_of(self, square: int) -> int:
        return self.ways.rows[square + 1]

    def _word(self, row: int, which: int, word: int) -> int:
        return self.ways.sets[codes.word_of(row, which, word, self.ways.words)]

    def _first_way_to(self, end: int) -> int:
        return self.ways.first_way[self._row_of(end)]

    def _after_ways_to(self, end: int) -> int:
        return self.ways.first_way[self._row_of(end) + 1]

    def _is_legal(self, way: int) -> bool:
        return bitsets.has(self.legal[way >> 6], way & 63)

    def list_ends(self, ends: MutableSequence[int], verb: int) -> int:
        """Fill an array with the squares on which the move can end, in order, each plus `verb`. Returns how many."""
        count, previous = 0, codes.NOWHERE
        for word in range(self.ways.words):
            ways = self.legal[word]
            while ways:
                end, ways = self.ways.end[64 * word + bitsets.first(ways)], bitsets.after_first(ways)
                count += end != previous
                ends[count - 1], previous = verb + end, end
        return count

    def squares_to(self, end: int) -> set[tuple[int, ...]]:
        """The squares entered, for each route on which the planned move ends here."""
        paths = paths_from(self.atlas, self.origin)
        return {paths[way] for way in range(self._first_way_to(end), self._after_ways_to(end)) if self._is_legal(way)}

    def trace(self, end: int, lifted: int, towns: int) -> None:
        """Go over the routes of the planned move that end here. `liftable` becomes the blocks that share one with all
        of those already `lifted` (I10), and `sure_towns` those of `towns` that an onlooker knows to have been passed.
        """
        self.sure_towns, self.liftable = towns, 0
        first, after = self._first_way_to(end), self._after_ways_to(end)
        for way in range(first, after):
            if self._is_legal(way):
                self.sure_towns &= self.ways.towns_passed[way]
                entered = self._blocks_entered(way)
                self.liftable |= (entered & ~lifted) * (entered & lifted == lifted)
        if after - first > 1 and self.sure_towns:  # an onlooker cannot rule out a route through a stop
            self._plan_as_onlooker(end, codes.is_in(self.stops, end))
            for way in range(first, after):
                if self._is_legal(way):
                    self.sure_towns &= self.ways.towns_passed[way]

    def routes_to(self, end: int, is_stop: bool) -> list[tuple[int, int]]:
        """For each route to here that an onlooker would allow: the towns passed, and the blocks entered."""
        self._plan_as_onlooker(end, is_stop)
        found = set()
        for way in range(self._first_way_to(end), self._after_ways_to(end)):
            if self._is_legal(way):
                found.add((self.ways.towns_passed[way], self._blocks_entered(way)))
        return sorted(found)

    def _plan_as_onlooker(self, end: int, is_stop: bool) -> None:
        self.plan(self.origin, self.count, native.bit(end) if is_stop else 0, self.blocks_bar, self.first_step_is_free)

    def _blocks_entered(self, way: int) -> int:
        """Those that the move may pass, where they stood when it was made."""
        entered = 0
        for block in range(0 if self.blocks_bar else self.block_count):
            cut_off = self._word(self._row_of(self.block_was[block]), codes.CUT_OFF, way >> 6)
            entered |= bitsets.has(cut_off, way & 63) << block
        return entered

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
