"""A Switchboard position, for a terminal and for a page."""

from dicecourt.core.drawing import Piece, Scene, seat_letter, token_svg
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import COLOUR_NAMES, TILE_NAMES
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text.notation import cell_name, row_and_column, spot_name
from dicecourt.support import bitsets

_OUTWARD = ((0, -1), (1, 0), (0, 1), (-1, 0), (0, 0))  # x and y, by side
_LETTERS = " oGRF"  # by colour
_TILE_SIZE, _ARM = 100, 33


def _notes(state: SwitchboardState, seat: int) -> list[str]:
    spot = state.token[seat]
    place = "off the board" if spot == codes.OFF_BOARD else f"on {spot_name(spot)}"
    return [place] + ["loses a turn"] * bitsets.has(state.losing_turn, seat)


def as_text(state: SwitchboardState) -> str:
    layout = state.layout
    rows, columns = zip(*map(row_and_column, layout.cell), strict=True)
    top, left = min(rows), min(columns)
    canvas = [[" "] * (8 * (max(columns) - left + 1) + 1) for _ in range(3 * (max(rows) - top + 1))]
    for tile, name in enumerate(TILE_NAMES):
        y, x = 3 * (rows[tile] - top) + 1, 8 * (columns[tile] - left) + 4
        canvas[y - 1][x - 4 : x - 1] = name
        for side, (right, down) in enumerate(_OUTWARD):
            colour, seat = layout.colour(codes.spot_of(tile, side)), state.seat_on(codes.spot_of(tile, side))
            if colour and right:
                canvas[y][x + right] = canvas[y][x + 2 * right] = "-"
                canvas[y][x + 4 * right] = " " if layout.joined(tile, side) == codes.NOBODY else "="
            if colour:
                canvas[y + down][x + 3 * right] = _LETTERS[colour] if seat == codes.NOBODY else seat_letter(seat)
    lines = ["    " + "".join(f"{column:>5}   " for column in range(left, max(columns) + 1))]
    lines += [f"{top + y // 3 if y % 3 == 1 else '':>3} {''.join(line)}" for y, line in enumerate(canvas)]
    entry = "nobody can enter" if layout.entry() == codes.OFF_BOARD else f"entry at {spot_name(layout.entry())}"
    lines += ["", f"o yellow, G green, R red, F finish, = joined; {entry}"]
    lines += [f"{seat_letter(seat)} {name}: {', '.join(_notes(state, seat))}" for seat, name in enumerate(state.names)]
    return "\n".join(line.rstrip() for line in lines)


def _tile_svg(colours: bytes, tile: int) -> str:
    """As it lies at the start. Green and red spots also have a sign, for those who cannot tell them apart."""
    paths, spots = [], []
    for side, (right, down) in enumerate(_OUTWARD):
        if colour := colours[codes.spot_of(tile, side)]:
            paths.append(f"M0 0L{right * 50} {down * 50}")
            sign = {codes.GREEN: "+", codes.RED: "\u00d7", codes.FINISH: "\u2605"}.get(colour, "")
            radius = 17 if colour == codes.FINISH else 10
            spots.append(
                f'<g transform="translate({right * _ARM} {down * _ARM})"><circle class="spot {COLOUR_NAMES[colour]}" '
                f'r="{radius}"/><text class="sign" font-size="{radius * 1.5}">{sign}</text></g>'
            )
    face = '<rect class="tile" x="-48.5" y="-48.5" width="97" height="97" rx="7"/>'
    return f'{face}<path class="pathway" d="{"".join(paths)}"/>{"".join(spots)}'


def cell_centre(cell: int) -> tuple[int, int]:
    row, column = row_and_column(cell)
    return column * _TILE_SIZE, row * _TILE_SIZE


def spot_centre(layout: Layout, spot: int, reach: int = _ARM) -> tuple[int, int]:
    (x, y), (right, down) = cell_centre(layout.cell[codes.tile_of(spot)]), _OUTWARD[codes.side_of(spot)]
    return x + right * reach, y + down * reach


def _ruler(axis: str, centres: tuple[int, ...]) -> str:
    places = range(min(centres), max(centres) + 1, _TILE_SIZE)
    return "".join(f'<text class="ruler" {axis}="{at}">{at // _TILE_SIZE}</text>' for at in places)


def as_scene(state: SwitchboardState) -> Scene:
    layout = state.layout
    centres = list(map(cell_centre, layout.cell))
    pieces = {}
    for tile, quarters in enumerate(layout.quarters):
        pieces[f"tile{tile}"] = Piece(*centres[tile], quarters * 90, _tile_svg(layout.colours, tile))
    for tile, name in enumerate(TILE_NAMES):
        pieces[f"name{tile}"] = Piece(*centres[tile], 0, f'<text class="tile-name" x="-30" y="-35">{name}</text>')
    for tile, (name, cell) in enumerate(zip(TILE_NAMES, map(cell_name, layout.cell), strict=True)):
        if cell != name.replace("-", ","):  # the rulers are out of sight in a close view
            pieces[f"cell{tile}"] = Piece(*centres[tile], 0, f'<text class="cell-name" x="29" y="36">{cell}</text>')
    xs, ys = zip(*centres, strict=True)
    left, top = min(xs) - 130, min(ys) - 100
    pieces["rows"] = Piece(left + 20, 0, 0, _ruler("y", ys))
    pieces["columns"] = Piece(0, top + 16, 0, _ruler("x", xs))
    entry = layout.entry()
    if entry != codes.OFF_BOARD and codes.OFF_BOARD in state.token[: state.players]:
        arrow = '<path class="entry" d="M-10 -8H10L0 8Z"><title>entry</title></path>'
        pieces["entry"] = Piece(*spot_centre(layout, entry, 60), codes.side_of(entry) * 90, arrow)
    for seat, spot in enumerate(state.token[: state.players]):
        at = (left + 56, top + 100 + 40 * seat) if spot == codes.OFF_BOARD else spot_centre(layout, spot)
        pieces[f"token{seat}"] = Piece(at[0], at[1], 0, token_svg(seat, 16))
    seats = [[(note, "note") for note in _notes(state, seat)] for seat in range(state.players)]
    return Scene((left, top, max(xs) + 100 - left, max(ys) + 100 - top), "", pieces, seats, 14)
