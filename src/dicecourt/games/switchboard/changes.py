"""Switchboard's changes: to tokens and tiles."""

import re

from dicecourt.core.engine.changes import Change, Changes, change_of, require_possible
from dicecourt.core.engine.constants import FIRST_CHANGE
from dicecourt.core.engine.context import Context
from dicecourt.games.switchboard import codes, faults, notation
from dicecourt.games.switchboard.board import TILE_NAMES
from dicecourt.games.switchboard.rules import SwitchboardState

_OFF = codes.SPOTS  # the argument for a token that is put off the board
_SIDES = {"above": codes.NORTH, "below": codes.SOUTH, "left of": codes.WEST, "right of": codes.EAST}
_SIDES |= {"north of": codes.NORTH, "south of": codes.SOUTH, "west of": codes.WEST, "east of": codes.EAST}
_BESIDE_TILE = re.compile(rf" (?:to )?(?:the )?({'|'.join(_SIDES)}) (?:tile )?([1-6]) ?- ?([1-6])(?![0-9])")


class SwitchboardChanges(Changes):
    examples = {"put": "put bob 2-1:C", "owes": "owes bob 2", "again": "again", "lay": "lay 2-3 to 0,1 turned 90"}

    def read_argument(self, verb: str, text: str) -> int:
        if verb == "lay":
            return notation.parse("shift", re.sub(r" (?:at|on) ", " to ", text, count=1))
        if text in ("off", "off the board"):
            return _OFF
        return notation.read_spot(re.sub(r"^(?:at|on) ", "", text), self.examples[verb])

    def spell_argument(self, verb: str, argument: int) -> str:
        if verb == "lay":
            return notation.spell(argument).removeprefix("shift ")
        return "off" if argument == _OFF else notation.spot_name(argument)

    def is_delicate(self, state: SwitchboardState) -> bool:
        return state.step in (codes.BUMP, codes.TURN)

    def move_pieces(self, state: SwitchboardState, seat: int, change: Change) -> None:
        verb, player, argument = change
        if verb == "lay":
            tile, cell = codes.tile_in(argument), codes.cell_in(argument)
            holder = state.cell.index(cell) if cell in state.cell else tile
            require_possible(holder == tile, f"cell {notation.cell_name(cell)} holds tile {TILE_NAMES[holder]}")
            state.lay_tile(argument)
        elif argument == _OFF:
            state.put_token(player, codes.OFF_BOARD)
        else:
            require_possible(state.colour(argument) != codes.NO_SPOT, faults.missing_arm(state, argument))
            holder = state.seat_on(argument)
            taken = f"{notation.spot_name(argument)} is taken by {state.names[holder]}"
            require_possible(holder in (codes.NOBODY, player), taken)
            state.put_token(player, argument)


class TileCells(Context):
    """Follows where the tiles lie, so that `shift 2-3 above 1-1` can be read."""

    def __init__(self, opening: SwitchboardState) -> None:
        self.cells = list(opening.cell)

    def note(self, code: int) -> None:
        if code >= FIRST_CHANGE:
            code = change_of(code).argument if change_of(code).verb == "lay" else codes.PASS
        if code >= codes.SHIFT:
            self.cells[codes.tile_in(code)] = codes.cell_in(code)

    def spelt_out(self, event: str) -> str:
        def cell_name(found: re.Match[str]) -> str:
            cell = self.cells[codes.tile_at_start(int(found[2]), int(found[3]))]
            return f" to {notation.cell_name(codes.beside(cell, _SIDES[found[1]]))}"

        return _BESIDE_TILE.sub(cell_name, event, count=1)
