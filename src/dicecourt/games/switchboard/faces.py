"""The tiles as a view shows them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import COLOUR_NAMES, SIDES, TILE_NAMES
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState

_NAMES = TILE_NAMES


class Tile(NamedTuple):
    cell: tuple[int, int]  # row and column
    turned: int  # degrees clockwise from how it lay at the start
    spots: Mapping[str, str]  # `yellow`, `green`, `red` or `finish`, by the side that the spot faces now


def as_plain(tile: Tile) -> dict[str, Any]:
    return {"cell": tile.cell, "turned": tile.turned, "spots": tile.spots.copy()}  # type: ignore[attr-defined]


class Faces:
    """Each tile, in each way that it has lain: as a view shows it, and as JSON."""

    def __init__(self) -> None:
        self._made: dict[int, tuple[Tile, msgspec.Raw]] = {}  # by the code of the shift that would lay it so
        self._last: tuple[SwitchboardState | None, dict[str, Tile]] = None, {}

    def tiles_of(self, state: SwitchboardState) -> dict[str, Tile]:
        """For a view's state, which never changes. The last answer is kept, and each caller gets a copy."""
        asked, tiles = self._last
        if asked is not state:
            tiles = {_NAMES[tile]: self._face(state.layout, tile)[0] for tile in range(codes.TILES)}
            self._last = state, tiles
        return tiles.copy()

    def json(self, layout: Layout) -> dict[str, msgspec.Raw]:
        return {_NAMES[tile]: self._face(layout, tile)[1] for tile in range(codes.TILES)}

    def _face(self, layout: Layout, tile: int) -> tuple[Tile, msgspec.Raw]:
        key = codes.shift_code(tile, codes.placing_of(layout.cell[tile], layout.quarters[tile]))
        face = self._made.get(key)
        if face is None:
            face = self._made[key] = _face_of(layout, tile)
        return face


def _face_of(layout: Layout, tile: int) -> tuple[Tile, msgspec.Raw]:
    spots = {}
    for side in range(len(SIDES)):
        if colour := layout.colour(codes.spot_of(tile, side)):
            spots[SIDES[side]] = COLOUR_NAMES[colour]
    cell = codes.row_of(layout.cell[tile]), codes.column_of(layout.cell[tile])
    face = Tile(cell, layout.quarters[tile] * 90, MappingProxyType(spots))
    return face, msgspec.Raw(msgspec.json.encode(as_plain(face)))
