"""Switchboard's events as text, and back."""

import re
from functools import cache

from dicecourt.core.engine import dice
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.board import SIDES, TILE_NAMES
from dicecourt.support.errors import RuleError
from dicecourt.support.words import quoted, read_dice

VERBS = ("roll", "move", "bump", "turn", "shift")
_TILE = r"([0-9]{1,9}) ?- ?([0-9]{1,9})"
_NUMBER = r"((?:- ?)?[0-9]{1,9})"
_DEGREES = rf"(?:by )?{_NUMBER}(?: ?[°º]| degrees)?"
_SPOT = re.compile(rf"(?:to )?{_TILE} ?: ?(\w+)")
_TURN = re.compile(_DEGREES)
_SHIFT = re.compile(rf"{_TILE} to ?{_NUMBER} ?, ?{_NUMBER}(?: turn(?:ed|s|ing)? {_DEGREES})?")


@cache
def spot_name(spot: int) -> str:
    return f"{TILE_NAMES[codes.tile_of(spot)]}:{SIDES[codes.side_of(spot)]}"


def row_and_column(cell: int) -> tuple[int, int]:
    return codes.row_of(cell), codes.column_of(cell)


_CELL_NAMES = ["{},{}".format(*row_and_column(cell)) for cell in range(codes.CELLS)]
_TURNED = ["", " turned 90", " turned 180", " turned 270"]
SHIFT_PARTS = [f"shift {name} to " for name in TILE_NAMES], _CELL_NAMES, _TURNED  # by tile, cell and quarter turns


def cell_name(cell: int) -> str:
    return _CELL_NAMES[cell]


def spell(code: int) -> str:
    step = codes.step_of(code)
    if step == codes.SHIFT:
        tile, cell, quarters = codes.tile_in(code), codes.cell_in(code), codes.quarters_in(code)
        return SHIFT_PARTS[0][tile] + SHIFT_PARTS[1][cell] + SHIFT_PARTS[2][quarters]
    if step == codes.MOVE:
        return f"move {spot_name(code - step)}"
    if step == codes.BUMP:
        return f"bump {spot_name(code - step)}"
    if step == codes.TURN:
        return f"turn {(code - step) * 90}"
    return f"roll {dice.first_die(code - step)} {dice.second_die(code - step)}" if step == codes.ROLL else "pass"


def parse(verb: str, rest: str) -> int:
    if verb == "shift":
        return _read_shift(rest)
    if verb == "roll":
        first, second = read_dice(rest)
        return codes.ROLL + dice.throw_of(first, second)
    if verb == "turn":
        degrees = _matched(_TURN, rest, "turn 90")[1]
        if degrees not in ("90", "180", "270"):
            raise RuleError("S6", f"a tile turns by 90, 180 or 270 degrees, not {degrees}", degrees)
        return codes.TURN + int(degrees) // 90
    return (codes.MOVE if verb == "move" else codes.BUMP) + read_spot(rest, f"{verb} 2-1:C")


def read_spot(text: str, example: str = "2-1:C") -> int:
    row, column, side = _matched(_SPOT, text, example).groups()
    tile = _read_tile(row, column)
    if side.upper() not in SIDES:
        raise RuleError("G1", f"there is no spot {quoted(text)}; a tile's spots are N, E, S, W and C", text)
    return codes.spot_of(tile, SIDES.index(side.upper()))


def _read_shift(text: str) -> int:
    tile_row, tile_column, *cell, degrees = _matched(_SHIFT, text, "shift 2-3 to 0,1 turned 90").groups("0")
    tile = _read_tile(tile_row, tile_column)
    row, column = int(cell[0].replace(" ", "")), int(cell[1].replace(" ", ""))
    if not (codes.FIRST_LINE <= row <= codes.LAST_LINE and codes.FIRST_LINE <= column <= codes.LAST_LINE):
        span = f"{codes.FIRST_LINE} to {codes.LAST_LINE}"
        raise RuleError(
            "S8", f"cell {row},{column} is off the table, whose rows and columns run {span}", ",".join(cell)
        )
    if degrees not in ("0", "90", "180", "270"):
        raise RuleError("S8", f"a shifted tile turns by 0, 90, 180 or 270 degrees, not {degrees}", degrees)
    return codes.shift_code(tile, codes.placing_of(codes.cell_of(row, column), int(degrees) // 90))


def _read_tile(row: str, column: str) -> int:
    if not (1 <= int(row) <= 6 and 1 <= int(column) <= 6):
        raise RuleError("G1", f"there is no tile '{row}-{column}'; tiles are 1-1 to 6-6", f"{row}-{column}")
    return codes.tile_at_start(int(row), int(column))


def _matched(pattern: re.Pattern[str], text: str, example: str) -> re.Match[str]:
    match = pattern.fullmatch(text)
    if match is None:
        raise RuleError("G1", f"cannot read {quoted(text)}; this event is written like '{example}'", text)
    return match
