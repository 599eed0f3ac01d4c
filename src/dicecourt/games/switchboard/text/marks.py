"""What a Switchboard event did, as marks on the board."""

from dicecourt.core.drawing import Marks, Piece, Point, arrow, outline, ring
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.paths import Walk
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text import notation
from dicecourt.games.switchboard.text.picture import cell_centre, spot_centre
from dicecourt.support.errors import RuleError

_HEAD, _TOKEN, _TILE = 13, 21, 96


def marks_of(before: SwitchboardState, seat: int, event: str) -> Marks:
    verb, _, rest = event.partition(" ")
    if verb not in notation.VERBS:
        return Marks()
    try:
        code = notation.parse(verb, rest.lower())
    except RuleError:  # a gap in the record
        return Marks()
    layout = before.layout
    if verb == "move":
        return _move(before, seat, code - codes.MOVE)
    if verb == "shift":
        return _shift(layout.cell[codes.tile_in(code)], codes.cell_in(code), codes.quarters_in(code))
    if verb == "roll" or before.bumped == codes.NOBODY:
        return Marks()
    spot = before.token[before.bumped]
    if verb == "turn":
        cell = layout.cell[codes.tile_of(spot)]
        return _shift(cell, cell, code - codes.TURN)
    points = [spot_centre(layout, spot), spot_centre(layout, code - codes.BUMP)]
    return Marks([arrow(points, _HEAD, _TOKEN, "jump"), ring(points[1], _TOKEN, "bumped")], points)


def _move(before: SwitchboardState, seat: int, end: int) -> Marks:
    layout = before.layout
    found = Walk().routes_to(layout, before.token[seat], before.low_die + before.high_die, end)
    points = [spot_centre(layout, spot) for spot in (found[0] if found else [end])]
    pieces = [ring(points[-1], _TOKEN, "reached")]
    if found:
        pieces.insert(0, arrow(points, _HEAD, _TOKEN, "route" if len(found) == 1 else "route unsure"))
    return Marks(pieces, points)


def _shift(left: int, reached: int, quarters: int) -> Marks:
    start, end = cell_centre(left), cell_centre(reached)
    pieces = [outline(end, _TILE, "shifted")]
    if left != reached:
        pieces += [outline(start, _TILE - 8, "vacated"), _note(start, 0, 28, notation.cell_name(left))]
        pieces.append(arrow([start, end], _HEAD, 56, "jump"))
    if quarters:
        pieces.append(_note(end, -24, 34, f"\u21bb{quarters * 90}"))
    return Marks(pieces, [start, end])


def _note(at: Point, right: int, down: int, text: str) -> Piece:
    return Piece(*at, 0, f'<text class="mark-note" x="{right}" y="{down}">{text}</text>')
