"""The ways that a count can take from a square, and what a stop or a block on each other square would do to them."""

from operator import itemgetter

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.support import bitsets, native


class Ways:
    """Every way of up to 12 steps from one square that enters no square twice (I7).

    Ways are numbered in the order of their last squares. A set of them is `words` words, so that a move is found for
    64 ways at once. `sets` has a *row* for each square in reach, and one for each count. A row is two sets: the ways
    that it cuts off, and those on which it ends the move.
    """

    def __init__(self, atlas: Atlas, origin: int, first_step_is_free: bool) -> None:
        if not native.COMPILED:
            self.rows = native.zeros(codes.MAX_SQUARES + 1)  # by square, from NOWHERE; out of reach is the empty row 0
        paths = paths_from(atlas, origin)
        squares = sorted({path[-1] for path in paths})
        self.words = (len(paths) + 63) // 64
        rows = codes.FIRST_SQUARE_ROW + len(squares)
        self.size = 16 * (rows * self.words + len(paths))
        self.memory = (
            bytearray(16 * rows * self.words),
            bytearray(8 * len(paths)),
            bytearray(4 * len(paths)),
            bytearray(4 * (rows + 1)),
        )
        self.sets, self.towns_passed = native.words(self.memory[0]), native.words(self.memory[1])
        self.end = native.small_integers(self.memory[2])
        self.first_way = native.small_integers(self.memory[3])  # of those that end on each row's square
        for row, square in enumerate(squares, codes.FIRST_SQUARE_ROW):
            self.rows[square + 1] = row
        numbers = {path: way for way, path in enumerate(paths)}
        for way, path in enumerate(paths):
            self._add(atlas, way, path, numbers.get(path[:-1], -1), first_step_is_free)

    def _add(self, atlas: Atlas, way: int, path: tuple[int, ...], before: int, first_step_is_free: bool) -> None:
        steps, end = len(path), path[-1]
        self.end[way], self.first_way[self.rows[end + 1] + 1] = end, way + 1
        for count in range(1, codes.MAX_STEPS + 1):
            if steps > count:
                self._put(count, codes.CUT_OFF, way)
            elif steps == count or atlas.degree[end] == 1:  # I7 (b)
                self._put(count, codes.ENDED, way)
        for step in range(steps):
            square = path[step]
            if square < atlas.towns:  # I7 (a): a stop ends the move on its square
                self._put(self.rows[square + 1], codes.ENDED if square == end else codes.CUT_OFF, way)
                self.towns_passed[way] |= 0 if square == end else bitsets.only(square)
            elif step or not first_step_is_free:  # I9
                self._put(self.rows[square + 1], codes.CUT_OFF, way)
        if end >= atlas.towns and before >= 0:  # I7 (c): a block ends the move one square short
            self._put(self.rows[end + 1], codes.ENDED, before)

    def _put(self, row: int, which: int, way: int) -> None:
        self.sets[codes.word_of(row, which, way >> 6, self.words)] |= bitsets.only(way & 63)


def paths_from(atlas: Atlas, origin: int) -> list[tuple[int, ...]]:
    """The squares that each way enters, in the order of the ways' numbers."""
    paths: list[tuple[int, ...]] = []
    _extend(atlas, origin, origin, (), paths)
    return sorted(paths, key=itemgetter(-1))


def _extend(atlas: Atlas, origin: int, square: int, path: tuple[int, ...], paths: list[tuple[int, ...]]) -> None:
    for index in range(atlas.degree[square] if len(path) < codes.MAX_STEPS else 0):
        beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
        if beyond != origin and beyond not in path:
            paths.append((*path, beyond))
            _extend(atlas, origin, beyond, paths[-1], paths)
