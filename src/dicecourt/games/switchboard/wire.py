"""The view as a program gets it, written straight from the state. The tests hold it equal to `as_dict`."""

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import side_of
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text.notation import row_and_column, spot_name
from dicecourt.support.byte_writer import ByteWriter, as_json_item

_CELLS = [b"[%d,%d]}," % row_and_column(cell) for cell in range(codes.CELLS)]  # each ends one of `faces`
_SPOTS = [as_json_item(spot_name(spot)) if side_of(spot) <= codes.CENTRE else b"" for spot in range(codes.SPOTS)]


def write_view(pen: ByteWriter, state: SwitchboardState, decision: str, faces: list[bytes]) -> None:
    layout = state.layout
    pen.put(b'"decision":')
    pen.put(as_json_item(decision))
    pen.put(b'"dice":[')
    pen.number(state.low_die)
    pen.number(state.high_die)
    pen.close(b'],"tokens":[')
    for seat in range(state.players):
        _spot(pen, state.token[seat])
    pen.close(b'],"entry":')
    _spot(pen, layout.entry())
    pen.put(b'"finish":')
    _spot(pen, layout.finish)
    pen.put(b'"losing_turn":[')
    for seat in range(state.players):
        pen.flag(state.losing_turn >> seat & 1 == 1)
    pen.close(b'],"again":')
    pen.flag(state.again)
    pen.put(b'"bumped":')
    pen.number(state.bumped)
    pen.put(b'"tiles":{')
    for tile in range(codes.TILES):
        pen.put(faces[tile * 4 + layout.quarters[tile]])
        pen.put(_CELLS[layout.cell[tile]])
    pen.close(b"}},")


def _spot(pen: ByteWriter, spot: int) -> None:
    pen.put(b"null," if spot == codes.OFF_BOARD else _SPOTS[spot])
