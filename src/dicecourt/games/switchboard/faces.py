"""The tiles as a view shows them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import COLOUR_NAMES, SIDES, TILE_NAMES
from dicecourt.games.switchboard.rules.layout import Layout, spot_of
from dicecourt.games.switchboard.text.notation import row_and_column


class Tile(NamedTuple):
    cell: tuple[int, int]  # row and column
    turned: int  # degrees clockwise from how it lay at the start
    spots: Mapping[str, str]  # `yellow`, `green`, `red` or `finish`, by the side that the spot faces now


class Faces:
    """Each tile in each of its four turns, made once: as a view shows it, and as JSON up to its cell."""

    def __init__(self, opening: Layout) -> None:
        self.spots: list[Mapping[str, str]] = []
        self.json: list[bytes] = []
        for tile, name in enumerate(TILE_NAMES):
            for quarters in range(4):
                sides = [(side - quarters) % 4 for side in range(4)] + [codes.CENTRE]
                colours = [opening.colours[spot_of(tile, side)] for side in sides]
                spots = {side: COLOUR_NAMES[colour] for side, colour in zip(SIDES, colours, strict=True) if colour}
                self.spots.append(MappingProxyType(spots))
                face = msgspec.json.encode({name: {"turned": quarters * 90, "spots": spots, "cell": 0}})
                self.json.append(face.removeprefix(b"{").removesuffix(b"0}}"))

    def tiles(self, layout: Layout) -> dict[str, Tile]:
        placings = zip(TILE_NAMES, layout.cell, layout.quarters, range(0, 4 * codes.TILES, 4), strict=True)
        return {name: Tile(_CELLS[cell], turns * 90, self.spots[at + turns]) for name, cell, turns, at in placings}


_CELLS = [row_and_column(cell) for cell in range(codes.CELLS)]
