"""The ways that a count can take from a square, whatever the blocks and cards."""

from array import array

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.support import native


class Ways:
    """Every way of so many steps that enters no square twice (I7), as a row of WAY_WORDS words:

    - WAY_TOWNS and WAY_SIGNS: the towns on it and the signs of its other squares, which tell at once that most
      ways meet no stop and no block.
    - WAY_END: its last square plus 1, or 0 if it runs into itself short of the count.
    - From WAY_SQUARES: its squares, four to a word. A short way repeats its last.
    """

    def __init__(self, atlas: Atlas, origin: int, steps: int) -> None:
        found: list[tuple[int, list[int]]] = []
        _extend(atlas, [origin], steps, found)
        self.steps, self.count = steps, len(found)
        self.towns = self.signs = 0  # of all the ways together
        self.memory = array("Q", [0]) * (self.count * codes.WAY_WORDS)
        self.rows = native.words(self.memory)
        for number, (end, squares) in enumerate(sorted(found)):
            self._write(atlas, number * codes.WAY_WORDS, end, squares)

    def _write(self, atlas: Atlas, row: int, end: int, squares: list[int]) -> None:
        self.rows[row + codes.WAY_END] = end + 1
        for step in range(self.steps):
            square = squares[min(step, len(squares) - 1)]
            self.rows[row + codes.WAY_TOWNS] |= native.bit(square) if square < atlas.towns else 0
            self.rows[row + codes.WAY_SIGNS] |= atlas.sign[square]
            self.rows[row + codes.WAY_SQUARES + (step >> 2)] |= native.bit(16 * (step & 3)) * square
        self.towns |= self.rows[row + codes.WAY_TOWNS]
        self.signs |= self.rows[row + codes.WAY_SIGNS]


def _extend(atlas: Atlas, path: list[int], steps: int, found: list[tuple[int, list[int]]]) -> None:
    square, count = path[len(path) - 1], len(found)
    if len(path) > steps or (len(path) > 1 and atlas.degree[square] == 1):  # I7 (b)
        found.append((square, path[1:]))
        return
    for index in range(atlas.degree[square]):
        beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
        if beyond not in path:
            _extend(atlas, [*path, beyond], steps, found)
    if len(found) == count:  # a stop or a block on it may still end a move
        found.append((codes.NOWHERE, path[1:]))
