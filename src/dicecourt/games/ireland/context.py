"""What a reader of an Ireland record must remember: the throw and the card, since some words depend on them."""

import re
from collections.abc import Sequence

from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.context import CANNOT_MOVE, Context
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.order import verb_or_gap_of
from dicecourt.support.errors import RuleError

_MOVE_BY_NUMBER = re.compile(r"mov(?:e|es|ed|ing) ([0-9]{1,2})(?![\w:-])(?! ?[-:])")
_SEND_TO = re.compile(r"sen(?:d|ds|t|ding) (\S+) to (.+)")
_BLOCK_TO = re.compile(r"((?:lift|clear)(?:s|ed|ing)? .+?) to (.+)")


class TurnSoFar(Context):
    def __init__(self, notation: Notation, has_free_set_up: bool) -> None:
        self._notation = notation
        self.is_out_of_order = has_free_set_up
        self._last = codes.PASS

    def note(self, seat: int, events: Sequence[int]) -> None:
        for code in events:
            if codes.LIFT <= code < codes.DRAW and verb_or_gap_of(self._last) in (codes.LIFT, codes.DRAW, codes.SEND):
                self.is_out_of_order = True
            self._last = code

    def is_plain(self, event: str) -> bool:
        return not _MOVE_BY_NUMBER.match(event) and self.spelt_out(event) == event

    def spelt_out(self, event: str) -> str:
        if (found := _MOVE_BY_NUMBER.match(event)) and int(found[1]) in self._counts():
            town = self._notation.places.get(found[1])
            if town is not None:
                name = self._notation.square_names[town]
                readings = f"a move of {found[1]} squares, or one to {name}, which is town {found[1]}"
                raise RuleError("G1", f"'{found[0]}' may be {readings}; name the square where it ends", found[0])
        if found := _SEND_TO.fullmatch(event):
            return f"put {found[1]} {found[2]}"  # which is held to what the card says
        if found := _BLOCK_TO.fullmatch(event):
            return f"{found[1]}; block {found[2]}"
        return "wait" if CANNOT_MOVE.fullmatch(event) else event

    def _counts(self) -> list[int]:
        """Return how many squares the last event may have told the token to go."""
        code = self._last
        if constants.UNKNOWN_MOVE < code < constants.ROLL_TOTAL:
            return [constants.ROLL_TOTAL - code]
        if codes.verb_of(code) == codes.DRAW:
            steps = self._notation.board.plans[codes.argument_of(code)].steps
            return [step.argument for step in steps if step.verb in (codes.DO_MOVE, codes.DO_BACK)]
        return [dice.total_of(codes.argument_of(code))] if codes.verb_of(code) == codes.ROLL else []
