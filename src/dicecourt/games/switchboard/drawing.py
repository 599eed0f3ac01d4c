"""Switchboard in pictures: a position for a terminal or a page, the marks that show an event, and a board to print."""

from functools import lru_cache

from dicecourt.core.drawing import (
    Marks,
    Piece,
    Point,
    PrintedBoard,
    Scene,
    Sheet,
    arrow,
    outline,
    ring,
    seat_letter,
    token_svg,
)
from dicecourt.games.switchboard import codes, notation
from dicecourt.games.switchboard.board import COLOUR_NAMES, TILE_NAMES
from dicecourt.games.switchboard.notation import cell_name, row_and_column, spot_name
from dicecourt.games.switchboard.rules import SwitchboardState, Walk
from dicecourt.support.errors import RuleError
from dicecourt.support.words import counted

_OUTWARD = ((0, -1), (1, 0), (0, 1), (-1, 0), (0, 0))  # x and y, by side
_SIGNS = {codes.GREEN: "+", codes.RED: "\u00d7", codes.FINISH: "\u2605"}
_LETTERS = " oGRF"  # by colour
_TILE_SIZE = 100
_ARM = 33  # from a tile's centre to the spot on an arm


def _notes(state: SwitchboardState, seat: int) -> list[str]:
    spot = state.token[seat]
    place = "off the board" if spot == codes.OFF_BOARD else f"on {spot_name(spot)}"
    owed = state.turns_owed_in(state.losing_turn, seat)
    if not owed:
        return [place]
    return [place, f"loses {counted(owed, 'turn')}" if owed > 1 else "loses a turn"]


def as_text(state: SwitchboardState) -> str:
    rows, columns = zip(*map(row_and_column, state.cell), strict=True)
    top, left = min(rows), min(columns)
    canvas = [[" "] * (8 * (max(columns) - left + 1) + 1) for _ in range(3 * (max(rows) - top + 1))]
    for tile, name in enumerate(TILE_NAMES):
        y, x = 3 * (rows[tile] - top) + 1, 8 * (columns[tile] - left) + 4
        canvas[y - 1][x - 4 : x - 1] = name
        for side, (right, down) in enumerate(_OUTWARD):
            colour = state.colour(codes.spot_of(tile, side))
            seat = state.seat_on(codes.spot_of(tile, side))
            if colour and right:
                canvas[y][x + right] = canvas[y][x + 2 * right] = "-"
                canvas[y][x + 4 * right] = "=" if state.is_joined(tile, side) else " "
            if colour:
                canvas[y + down][x + 3 * right] = _LETTERS[colour] if seat == codes.NOBODY else seat_letter(seat)
    lines = ["    " + "".join(f"{column:>5}   " for column in range(left, max(columns) + 1))]
    lines += [f"{top + y // 3 if y % 3 == 1 else '':>3} {''.join(line)}" for y, line in enumerate(canvas)]
    entry = "nobody can enter" if state.entry() == codes.OFF_BOARD else f"entry at {spot_name(state.entry())}"
    lines += ["", f"o yellow, G green, R red, F finish, = joined; {entry}"]
    lines += [f"{seat_letter(seat)} {name}: {', '.join(_notes(state, seat))}" for seat, name in enumerate(state.names)]
    return "\n".join(line.rstrip() for line in lines)


@lru_cache(codes.TILES)
def _tile_svg(colours: bytes, tile: int) -> str:
    """Return a tile as it lay at the start.

    Green and red spots also get a sign, for those who cannot tell them apart.
    """
    paths = []
    spots = []
    for side, (right, down) in enumerate(_OUTWARD):
        if colour := colours[codes.spot_of(tile, side)]:
            paths.append(f"M0 0L{right * 50} {down * 50}")
            sign = _SIGNS.get(colour, "")
            radius = 17 if colour == codes.FINISH else 10
            spots.append(
                f'<g transform="translate({right * _ARM} {down * _ARM})"><circle class="spot {COLOUR_NAMES[colour]}" '
                f'r="{radius}"/><text class="sign" font-size="{radius * 1.5}">{sign}</text></g>'
            )
    face = '<rect class="tile" x="-48.5" y="-48.5" width="97" height="97" rx="7"/>'
    return f'{face}<path class="pathway" d="{"".join(paths)}"/>{"".join(spots)}'


@lru_cache(codes.CELLS)
def _cell_centre(cell: int) -> tuple[int, int]:
    row, column = row_and_column(cell)
    return column * _TILE_SIZE, row * _TILE_SIZE


def _spot_centre(state: SwitchboardState, spot: int, reach: int = _ARM) -> tuple[int, int]:
    (x, y), (right, down) = _cell_centre(state.cell[codes.tile_of(spot)]), _OUTWARD[codes.side_of(spot)]
    return x + right * reach, y + down * reach


@lru_cache(64)
def _ruler(axis: str, first: int, last: int) -> str:
    places = range(first, last + 1, _TILE_SIZE)
    return "".join(f'<text class="ruler" {axis}="{at}">{at // _TILE_SIZE}</text>' for at in places)


@lru_cache(4096)
def _tile_pieces(colours: bytes, tile: int, cell: int, quarters: int) -> tuple[tuple[str, Piece], ...]:
    """Return a tile, its name and, once it has moved, its cell, since the rulers are out of sight in a close view."""
    centre = _cell_centre(cell)
    name, place = TILE_NAMES[tile], cell_name(cell)
    pieces = (
        (f"tile{tile}", Piece(*centre, quarters * 90, _tile_svg(colours, tile))),
        (f"name{tile}", Piece(*centre, 0, f'<text class="tile-name" x="-30" y="-35">{name}</text>')),
        (f"cell{tile}", Piece(*centre, 0, f'<text class="cell-name" x="29" y="36">{place}</text>')),
    )
    return pieces[:2] if place == name.replace("-", ",") else pieces


@lru_cache(1)  # most events of a replay move no tile
def _table(colours: bytes, cells: tuple[int, ...], turned: tuple[int, ...]) -> Scene:
    tiles = [_tile_pieces(colours, tile, cells[tile], turned[tile]) for tile in range(codes.TILES)]
    pieces = dict([parts[0] for parts in tiles] + [part for parts in tiles for part in parts[1:]])
    xs, ys = zip(*map(_cell_centre, cells), strict=True)
    left, top = min(xs) - 130, min(ys) - 100
    pieces["rows"] = Piece(left + 20, 0, 0, _ruler("y", min(ys), max(ys)))
    pieces["columns"] = Piece(0, top + 16, 0, _ruler("x", min(xs), max(xs)))
    return Scene((left, top, max(xs) + 100 - left, max(ys) + 100 - top), "", pieces, [], 14)


def as_scene(state: SwitchboardState) -> Scene:
    table = _table(state.colours, tuple(state.cell), tuple(state.quarters))
    left, top = table.box[:2]
    pieces = dict(table.pieces)
    entry = state.entry()
    if entry != codes.OFF_BOARD and codes.OFF_BOARD in state.token[: state.players]:
        arrow = '<path class="entry" d="M-10 -8H10L0 8Z"><title>entry</title></path>'
        pieces["entry"] = Piece(*_spot_centre(state, entry, 60), codes.side_of(entry) * 90, arrow)
    for seat, spot in enumerate(state.token[: state.players]):
        at = (left + 56, top + 100 + 40 * seat) if spot == codes.OFF_BOARD else _spot_centre(state, spot)
        pieces[f"token{seat}"] = Piece(at[0], at[1], 0, token_svg(seat, 16))
    seats = [[(note, "note") for note in _notes(state, seat)] for seat in range(state.players)]
    return table._replace(pieces=pieces, seats=seats)


# What an event did, as marks on the board.

_ARROW_HEAD = 13
_RING = 21
_OUTLINE = 96


def marks_of(state: SwitchboardState, seat: int, event: str) -> Marks:
    """Return the marks for an event, given the position before it."""
    verb, _, rest = event.partition(" ")
    if verb == "put":
        return _put_marks(state, *rest.split(" ")[:2])
    if verb == "lay":
        verb = "shift"
    if verb not in notation.VERBS:
        return Marks()
    try:
        code = notation.parse(verb, rest.lower())
    except RuleError:  # a gap in the record
        return Marks()
    if verb == "move":
        return _move_marks(state, seat, code - codes.MOVE)
    if verb == "shift":
        return _shift_marks(state.cell[codes.tile_in(code)], codes.cell_in(code), codes.quarters_in(code))
    if verb == "roll" or state.bumped == codes.NOBODY:
        return Marks()
    spot = state.token[state.bumped]
    if verb == "turn":
        cell = state.cell[codes.tile_of(spot)]
        return _shift_marks(cell, cell, code - codes.TURN)
    points = [_spot_centre(state, spot), _spot_centre(state, code - codes.BUMP)]
    return Marks([arrow(points, _ARROW_HEAD, _RING, "jump"), ring(points[1], _RING, "bumped")], points)


def _put_marks(state: SwitchboardState, name: str, place: str) -> Marks:
    left = state.token[state.names.index(name)]
    points = [] if left == codes.OFF_BOARD else [_spot_centre(state, left)]
    pieces = [ring(at, _RING, "vacated") for at in points]
    if place != "off":
        points.append(_spot_centre(state, notation.read_spot(place.lower(), "")))
        pieces.append(ring(points[-1], _RING, "reached"))
    return Marks([*pieces, arrow(points, _ARROW_HEAD, _RING, "jump")] if len(points) == 2 else pieces, points)


def _move_marks(state: SwitchboardState, seat: int, end: int) -> Marks:
    found = Walk().routes_to(state, state.token[seat], state.low_die + state.high_die, end)
    points = [_spot_centre(state, spot) for spot in (found[0] if found else [end])]
    pieces = [ring(points[-1], _RING, "reached")]
    if found:
        pieces.insert(0, arrow(points, _ARROW_HEAD, _RING, "route" if len(found) == 1 else "route unsure"))
    return Marks(pieces, points)


def _shift_marks(left: int, reached: int, quarters: int) -> Marks:
    start, end = _cell_centre(left), _cell_centre(reached)
    pieces = [outline(end, _OUTLINE, "shifted")]
    if left != reached:
        pieces += [outline(start, _OUTLINE - 8, "vacated"), _note(start, 0, 28, cell_name(left))]
        pieces.append(arrow([start, end], _ARROW_HEAD, 56, "jump"))
    if quarters:
        pieces.append(_note(end, -24, 34, f"\u21bb{quarters * 90}"))
    return Marks(pieces, [start, end])


def _note(at: Point, right: int, down: int, text: str) -> Piece:
    return Piece(*at, 0, f'<text class="mark-note" x="{right}" y="{down}">{text}</text>')


# The board on paper, with the name of every tile and spot.

_KEY = (
    "A spot is its tile and its side, as 2-1:C. A tile keeps its name wherever it goes, so mark the tiles before play. "
    "A side is where the spot lies now: N, E, S, W, or C for the centre. A cell is row,column, and the numbers go on "
    "beyond the edges. + is green, \u00d7 is red, \u2605 is FINISH, and the rest are yellow. "
    "Tokens enter at the spot in a thick ring; a shift can change which spot that is."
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
    cells = list(map(row_and_column, state.cell))
    parts = [
        f'<g transform="translate({column * 100} {row * 100})">{_printed_tile(state, tile)}</g>'
        for tile, (row, column) in enumerate(cells)
    ]
    if (entry := state.entry()) != codes.OFF_BOARD:
        x, y = _spot_centre(state, entry)
        parts.append(f'<circle class="entry" cx="{x}" cy="{y}" r="17.5"><title>entry</title></circle>')
    for number in range(8):
        at = min(max(number * 100, 30), 670)
        parts.append(f'<text x="{at}" y="6" font-size="16">{number}</text>')
        parts.append(f'<text x="6" y="{at}" font-size="16">{number}</text>')
    return PrintedBoard(
        [Sheet("The tiles at the start", (-8, -8, 698, 698), "".join(parts))], _KEY, _EVENTS, example=_EXAMPLE
    )


def _printed_tile(state: SwitchboardState, tile: int) -> str:
    paths = []
    spots = []
    for side, (right, down) in enumerate(_OUTWARD):
        spot = codes.spot_of(tile, side)
        if colour := state.colour(spot):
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
