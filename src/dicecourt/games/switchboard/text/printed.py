"""Switchboard's opening layout for paper, with the name of every tile and spot."""

from dicecourt.core.drawing import PrintedBoard, Sheet
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import COLOUR_NAMES, TILE_NAMES
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text.notation import row_and_column, spot_name

_OUTWARD = ((0, -1), (1, 0), (0, 1), (-1, 0), (0, 0))  # x and y, by side
_SIGNS = {codes.GREEN: "+", codes.RED: "\u00d7", codes.FINISH: "\u2605"}
_KEY = (
    "A spot is its tile and its side, as 2-1:C. A tile keeps its name wherever it goes, so mark the tiles before play. "
    "A side is where the spot lies now: N, E, S, W, or C for the centre. A cell is row,column, and the numbers go on "
    "beyond the edges. + is green, \u00d7 is red, \u2605 is FINISH, and the rest are yellow."
)
_EXAMPLE = "ann roll 2 3; move 2-1:C; shift 2-3 to 0,1"
_EVENTS = (
    ("roll 2 3", "The two dice."),
    ("move 2-1:C", "The spot where the token stops."),
    ("bump SPOT", "Where the bumped token is put."),
    ("turn 90", "After a bump, the bumped token's tile is turned clockwise."),
    ("shift 2-3 to 0,1", "A tile, and the cell that it goes to."),
    ("shift 2-3 to 0,1 turned 90", "The same, turned clockwise by 90, 180 or 270 degrees."),
)


def printed_board(state: SwitchboardState) -> PrintedBoard:
    cells = list(map(row_and_column, state.layout.cell))
    parts = [
        f'<g transform="translate({column * 100} {row * 100})">{_tile(state, tile)}</g>'
        for tile, (row, column) in enumerate(cells)
    ]
    for number in range(8):
        at = min(max(number * 100, 30), 670)
        parts.append(f'<text x="{at}" y="6" font-size="16">{number}</text>')
        parts.append(f'<text x="6" y="{at}" font-size="16">{number}</text>')
    return PrintedBoard(
        [Sheet("The tiles at the start", (-8, -8, 698, 698), "".join(parts))], _KEY, _EVENTS, example=_EXAMPLE
    )


def _tile(state: SwitchboardState, tile: int) -> str:
    paths, spots = [], []
    for side, (right, down) in enumerate(_OUTWARD):
        spot = codes.spot_of(tile, side)
        if colour := state.layout.colour(spot):
            name = spot_name(spot)
            paths.append(f"M0 0L{right * 49} {down * 49}")
            spots.append(
                f'<g class="place" transform="translate({right * 33} {down * 33})"><title>{name}</title>'
                f'<circle class="{COLOUR_NAMES[colour]}" r="13.5"/>'
                f'<text font-size="12">{name[-1]}{_SIGNS.get(colour, "")}</text></g>'
            )
    return (
        f'<rect class="ground" x="-49" y="-49" width="98" height="98" rx="6"/><path class="way" stroke-width="7" '
        f'd="{"".join(paths)}"/>{"".join(spots)}<text x="-31" y="-36" font-size="15">{TILE_NAMES[tile]}</text>'
    )
