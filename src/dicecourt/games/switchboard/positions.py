"""A Switchboard position as fields of text, and back. The engine trusts its state, so everything is checked here."""

from dicecourt.core.engine.positions import Fields, require, spell_list, spell_seats, spell_set, whole_number
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.board import TILE_NAMES
from dicecourt.games.switchboard.notation import cell_name, read_spot, row_and_column, spot_name
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.support import bitsets
from dicecourt.support.words import quoted

_STEPS = {"roll": codes.ROLL, "move": codes.MOVE, "bump": codes.BUMP, "turn": codes.TURN, "shift": codes.SHIFT}
_STEP_NAMES = {step: name for name, step in _STEPS.items()}
_OPENING_CELLS = [codes.cell_of(tile // 6 + 1, tile % 6 + 1) for tile in range(codes.TILES)]


def fields_of(state: SwitchboardState) -> dict[str, object]:
    fields: dict[str, object] = {}
    if not state.over and state.step != codes.ROLL:
        fields = {
            "step": _STEP_NAMES[state.step],
            "dice": spell_list([state.low_die, state.high_die]),
            "bumped": state.step != codes.BUMP and state.bumped != codes.NOBODY and str(state.bumped),
            "again": state.again,
        }
    tokens = [spot != codes.OFF_BOARD and spot_name(spot) for spot in state.token[: state.players]]
    tiles = [
        "{}@{}:{}".format(TILE_NAMES[tile], *row_and_column(cell)) + (f":{quarters * 90}" if quarters else "")
        for tile, (cell, quarters) in enumerate(zip(state.cell, state.quarters, strict=True))
        if quarters or cell != _OPENING_CELLS[tile]
    ]
    return fields | {"tokens": spell_seats(tokens), "owes": spell_set(state.losing_turn), "tiles": spell_list(tiles)}


def arrange(state: SwitchboardState, fields: Fields) -> None:
    _lay_tiles(state, fields)
    tokens = fields.each_seat("tokens", read_spot, codes.OFF_BOARD)
    owes = fields.seats("owes")
    seat = state.seat
    colours = [codes.NO_SPOT if spot == codes.OFF_BOARD else state.colour(spot) for spot in tokens]
    for each, (spot, colour) in enumerate(zip(tokens, colours, strict=True)):
        if spot != codes.OFF_BOARD:
            require(colour != codes.NO_SPOT, f"there is no spot {spot_name(spot)}: that tile has no arm there now")
        require((colour == codes.FINISH) == (each == state.winner), "the winner's token, and no other, is on FINISH")
    require(state.winner in (codes.NOBODY, seat), "a player wins only in their own turn: seat must be the winner")

    step = codes.ROLL if state.over else fields.choice("step", _STEPS, codes.ROLL)
    dice = [0, 0] if step == codes.ROLL else sorted(fields.items("dice", lambda text: whole_number(text, 1, 6)))
    require(len(dice) == 2, f"step={_STEP_NAMES[step]} needs two dice, as in dice=2+3")
    bumped = _bumped(fields, step, seat, tokens, colours)
    has_moved = step not in (codes.ROLL, codes.MOVE)
    has_landed = bumped != codes.NOBODY  # without a bump, the token may have stayed put
    again = has_moved and fields.flag("again", has_landed and colours[seat] == codes.GREEN)
    on_green = colours[seat] == codes.GREEN
    on_red = colours[seat] == codes.RED
    is_owing = bitsets.has(owes, seat)
    require(again == on_green or not (again or has_landed), "landing on green, and nothing else, gives another turn")
    require(not is_owing or (has_moved and on_red), f"seat {seat} is to play, so owes a turn only by landing on red")
    if has_landed and on_red:
        owes = bitsets.plus(owes, seat)
    for each, spot in enumerate(tokens):
        require(spot != codes.OFF_BOARD or not bitsets.has(owes, each), f"seat {each} owes a turn, but has not entered")
    state.set_tokens(tokens, owes)
    state.set_turn(step, dice[0], dice[1], bumped, again)


def _bumped(fields: Fields, step: int, seat: int, tokens: list[int], colours: list[int]) -> int:
    sharing = [each for each, spot in enumerate(tokens) if spot != codes.OFF_BOARD and tokens.count(spot) > 1]
    if step == codes.BUMP:
        require(len(sharing) == 2 and seat in sharing, f"at step=bump, seat {seat} shares a spot with one other token")
        return sum(sharing) - seat
    require(not sharing, "two tokens share a spot only at step=bump")
    bumped = fields.seat("bumped", codes.NOBODY) if step in (codes.TURN, codes.SHIFT) else codes.NOBODY
    if bumped == codes.NOBODY:
        require(step != codes.TURN, "step=turn follows a bump; name its seat, as in bumped=1")
    else:
        require(bumped != seat and tokens[seat] != codes.OFF_BOARD, "a token is bumped by another's move")
        require(colours[bumped] == codes.YELLOW, "a bumped token is on a yellow spot")
    return bumped


def _lay_tiles(state: SwitchboardState, fields: Fields) -> None:
    cells = list(_OPENING_CELLS)
    quarters = [0] * codes.TILES
    given = set()
    for tile, cell, turned in fields.items("tiles", _read_tile):
        require(tile not in given, f"tile {TILE_NAMES[tile]} is given twice")
        given.add(tile)
        cells[tile] = cell
        quarters[tile] = turned
    for tile, cell in enumerate(cells):
        first = cells.index(cell)
        require(first == tile, f"tiles {TILE_NAMES[first]} and {TILE_NAMES[tile]} are both on cell {cell_name(cell)}")
    state.lay_tiles(cells, quarters)


def _read_tile(text: str) -> tuple[int, int, int]:
    name, _, place = text.partition("@")
    parts = place.split(":")
    require(len(parts) in (2, 3), f"{quoted(text)} is not written TILE@ROW:COLUMN or TILE@ROW:COLUMN:DEGREES")
    require(name in TILE_NAMES, f"there is no tile {quoted(name)}; tiles are 1-1 to 6-6")
    row, column = [whole_number(part, codes.FIRST_LINE, codes.LAST_LINE) for part in parts[:2]]
    degrees = [*parts, "0"][2]
    require(degrees in ("0", "90", "180", "270"), f"a tile turns by 90, 180 or 270 degrees, not {quoted(degrees)}")
    return TILE_NAMES.index(name), codes.cell_of(row, column), int(degrees) // 90
