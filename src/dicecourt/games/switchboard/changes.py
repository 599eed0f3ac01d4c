"""Switchboard's changes: to tokens and tiles."""

import re
from collections.abc import Sequence

from dicecourt.core.engine.changes import Change, Changes, change_of, require_possible
from dicecourt.core.engine.constants import FIRST_CHANGE, UNKNOWN_MOVE
from dicecourt.core.engine.context import CANNOT_MOVE, Context
from dicecourt.games.switchboard import codes, faults, notation
from dicecourt.games.switchboard.board import TILE_NAMES
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted

_OFF = codes.SPOTS  # the argument for a token that is put off the board
_SIDES = {"above": codes.NORTH, "below": codes.SOUTH, "left of": codes.WEST, "right of": codes.EAST}
_SIDES |= {"north of": codes.NORTH, "south of": codes.SOUTH, "west of": codes.WEST, "east of": codes.EAST}
_BESIDE_TILE = re.compile(rf" (?:to )?(?:the )?({'|'.join(_SIDES)}) (?:tile )?([1-6]) ?- ?([1-6])(?![0-9])")
_BUMP_WHOM = re.compile(r"(bump\w*) (\S+) (.+)")
_MAX_WAITING = 10_000  # lines, so that an endless game does not fill memory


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


class PiecesSoFar(Context):
    """Follows the tiles and the tokens, so that `shift 2-3 above 1-1` and `bump ann to 5-2:E` can be read."""

    def __init__(self, opening: SwitchboardState, names: Sequence[str]) -> None:
        self.cells = list(opening.cell)
        self.names = [fold(name) for name in names]
        self.spots: list[int | None] = list(opening.token[: len(names)])  # None after a move that was not seen
        self.bumped = list(range(len(names)))  # whom the last move may have landed on
        self.waiting: list[tuple[int, Sequence[int]]] = []  # followed only if needed, which is seldom

    def note(self, seat: int, events: Sequence[int]) -> None:
        self.waiting.append((seat, events))
        if len(self.waiting) > _MAX_WAITING:
            self._catch_up()

    def is_plain(self, event: str) -> bool:
        return not (_BUMP_WHOM.fullmatch(event) or CANNOT_MOVE.fullmatch(event) or _BESIDE_TILE.search(event))

    def _catch_up(self) -> None:
        for seat, events in self.waiting:
            for code in events:
                self._follow(seat, code)
        self.waiting.clear()

    def _follow(self, seat: int, code: int) -> None:
        if code >= FIRST_CHANGE:
            verb, player, argument = change_of(code)
            if verb == "put":
                self.spots[player] = argument
            code = argument if verb == "lay" else codes.PASS
        if code >= codes.SHIFT:
            self.cells[codes.tile_in(code)] = codes.cell_in(code)
        elif code == UNKNOWN_MOVE or codes.MOVE <= code < codes.MOVE + codes.SPOTS:
            spot = None if code == UNKNOWN_MOVE else code - codes.MOVE
            others = [other for other in range(len(self.spots)) if other != seat]
            self.bumped = [other for other in others if spot is None or self.spots[other] in (spot, None)]
            self.spots[seat] = spot
        elif codes.BUMP <= code < codes.BUMP + codes.SPOTS:
            for other in self.bumped:
                self.spots[other] = code - codes.BUMP if len(self.bumped) == 1 else None

    def spelt_out(self, event: str) -> str:
        def cell_name(found: re.Match[str]) -> str:
            cell = self.cells[codes.tile_at_start(int(found[2]), int(found[3]))]
            return f" to {notation.cell_name(codes.beside(cell, _SIDES[found[1]]))}"

        if self.is_plain(event):
            return event
        self._catch_up()
        if (found := _BUMP_WHOM.fullmatch(event)) and found[2] in self.names:
            if self.names.index(found[2]) not in self.bumped:
                raise RuleError("S5", f"{quoted(found[2])} is not on the spot where the move ended", found[2])
            return f"{found[1]} {found[3]}"
        return "pass" if CANNOT_MOVE.fullmatch(event) else _BESIDE_TILE.sub(cell_name, event, count=1)
