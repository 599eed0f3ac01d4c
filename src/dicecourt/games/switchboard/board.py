"""A Switchboard board file: the faces of the 36 tiles."""

from typing import Any

import msgspec

from dicecourt.core.boards import BoardError
from dicecourt.games.switchboard import codes
from dicecourt.support.words import quoted

SIDES = ("N", "E", "S", "W", "C")
COLOURS = {"Y": codes.YELLOW, "G": codes.GREEN, "R": codes.RED, "F": codes.FINISH}
COLOUR_NAMES = ("none", "yellow", "green", "red", "finish")
TILE_NAMES = tuple(f"{row}-{column}" for row in range(1, 7) for column in range(1, 7))


class Board(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    tiles: dict[str, Any]  # checked by hand, since msgspec leaves a table's keys out of its error paths

    def __post_init__(self) -> None:
        for name, spots in self.tiles.items():
            _check_tile(name, spots)
        for name in TILE_NAMES:
            if name not in self.tiles:
                raise BoardError("tiles", f"tile {name} is missing; a board has all 36, 1-1 to 6-6")
        colours = self.colours()
        if colours.count(codes.FINISH) != 1:
            raise BoardError("tiles", f"one centre spot must be FINISH (F), not {colours.count(codes.FINISH)}")
        if colours.count(codes.YELLOW) < codes.MAX_PLAYERS:
            raise BoardError(
                "tiles", f"a bumped token needs somewhere to go: at least {codes.MAX_PLAYERS} yellow spots"
            )

    def colours(self) -> bytes:
        """Return the colour of each spot, as the tiles lie at the start."""
        colours = bytearray(codes.SPOTS)
        for tile, name in enumerate(TILE_NAMES):
            for side, letter in self.tiles[name].items():
                colours[tile * 8 + SIDES.index(side)] = COLOURS[letter]
        return bytes(colours)


def _check_tile(name: str, spots: Any) -> None:
    key = f"tiles.{name}"
    if name not in TILE_NAMES:
        raise BoardError(key, "tiles are named 1-1 to 6-6")
    if not isinstance(spots, dict):
        raise BoardError(key, 'a tile is a table such as { N = "Y", C = "G" }')
    for side, letter in spots.items():
        if side not in SIDES:
            raise BoardError(f"{key}.{side}", "a spot is N, E, S, W or C")
        if not isinstance(letter, str) or letter not in COLOURS:
            raise BoardError(f"{key}.{side}", f"a colour is Y, G, R or F, not {quoted(str(letter))}")
        if letter == "F" and side != "C":
            raise BoardError(f"{key}.{side}", "only a centre spot can be FINISH")
    if "C" not in spots or len(spots) < 2:
        raise BoardError(key, "a tile has a centre C and one to four arms")
