"""All that a position's features rest on. Most shifts touch none of it, and their features need no measuring."""

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.support import native


class Footprint:
    """What lay on some cells when a position was measured."""

    def __init__(self) -> None:
        self.colours, self.count = b"", 0
        if not native.COMPILED:
            self.cells = native.zeros(codes.FOOTPRINT)
            self.contents = native.zeros(codes.FOOTPRINT)

    def begin(self, layout: Layout) -> None:
        self.colours, self.count = layout.colours, 0

    def add(self, layout: Layout, cell: int) -> None:
        self.cells[self.count], self.contents[self.count] = cell, self._content(layout, cell)
        self.count += 1

    def fits(self, layout: Layout) -> bool:
        for index in range(self.count):
            if self.contents[index] != self._content(layout, self.cells[index]):
                return False
        return self.colours is layout.colours

    def _content(self, layout: Layout, cell: int) -> int:
        tile = layout.tile_at[cell]
        return 4 * tile + (layout.quarters[tile] if tile < codes.TILES else 0)
