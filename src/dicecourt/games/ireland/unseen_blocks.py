"""Reasons about the blocks that a record places with `block ?`.

Trying every square for each would take too long. So such a block is kept off the board, with the set of squares that
it could be on. A move that passes a square rules it out, and the block is placed only when an event needs it: a stop
beside it, a wait, a lift or a clear. Sets of squares are bit sets.
"""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.changes import change_of
from dicecourt.core.engine.hidden_cards import Fills, Placing, Undecided, UnseenPieces
from dicecourt.core.engine.positions import members_of, set_of
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.rules import IrelandState

_MAX_PLACINGS = 24  # for one event


class UnseenBlock(NamedTuple):
    event: int  # its place in the record
    could_be: int
    doubtful: int = 0  # the squares that a move may have passed, by one of its routes


Blocks = tuple[UnseenBlock, ...]


class UnseenBlocks(UnseenPieces):
    gap = constants.UNKNOWN_BLOCK

    def __init__(self, events: Sequence[int]) -> None:
        self.events = events

    def hide(self, state: IrelandState, blocks: Blocks, at: int) -> list[Placing]:
        if not codes.is_placing(state.step):
            return []
        squares = [codes.argument_of(code) for code in state.legal_codes()]
        after = state.clone()
        after.push(codes.BLOCK + squares[0])
        after.hide_block(squares[0])
        return [Placing(after, (*blocks, UnseenBlock(at, set_of(squares))), ())]

    def reveal(self, state: IrelandState, blocks: Blocks, at: int) -> list[Placing]:
        code = self.events[at]
        placings = [Placing(state, blocks, ())]
        for square in self._named_squares(at):
            if square not in state.blocked_squares():
                placings = [new for each in placings for new in _placed(each, [square])] or placings
                self.is_partial |= len(placings) > _MAX_PLACINGS
                del placings[_MAX_PLACINGS:]
        is_move = codes.verb_of(code) == codes.MOVE
        if (is_move or code == codes.WAIT) and codes.is_move(state.step) and not state.allows(code):
            here = codes.argument_of(code) if is_move else state.token[state.seat]
            beside = state.atlas.board.squares[here].neighbours
            placings += [new for each in placings for new in _placed(each, beside) if new.state.allows(code)]
        return placings

    def _named_squares(self, at: int) -> list[int]:
        """Return the squares that must have a block before this event. A move's lifts are found as it is made."""
        code = self.events[at]
        if code >= constants.FIRST_CHANGE:
            change = change_of(code)
            return [change.argument] if change.verb == "remove" else []
        if codes.verb_of(code) in (codes.CLEAR, codes.LIFT):
            return [codes.argument_of(code)]
        lifted = []
        if codes.verb_of(code) == codes.MOVE or code == constants.UNKNOWN_MOVE:
            for later in self.events[at + 1 : at + 2 * codes.MAX_BLOCKS : 2]:  # each lift is followed by its block
                if codes.verb_of(later) != codes.LIFT:
                    break
                lifted.append(codes.argument_of(later))
        return lifted

    def after(self, before: IrelandState, blocks: Blocks, code: int, is_forced: bool) -> Blocks | None:
        sure = doubtful = 0
        square = codes.argument_of(code)
        if code >= constants.FIRST_CHANGE:
            sure = 1 << change_of(code).argument if change_of(code).verb == "add" else 0
        elif codes.verb_of(code) == codes.BLOCK:
            sure = 1 << square
        elif codes.verb_of(code) == codes.MOVE and not is_forced:
            steps, stops, blocks_bar, has_waited = before.move_terms()
            routes = before.routes_to(square, steps, stops, blocks_bar, has_waited) if blocks_bar else set()
            if blocks_bar and not routes:  # it stops short for a card that was not seen
                routes = before.routes_to(square, steps, 1 << square % codes.MAX_TOWNS, blocks_bar, has_waited)
            passed = [set(route[1 + has_waited :]) for route in routes] or [set()]
            sure, doubtful = set_of(set.intersection(*passed)), set_of(set.union(*passed))
        blocks = tuple(UnseenBlock(each.event, each.could_be & ~sure, each.doubtful | doubtful) for each in blocks)
        return blocks if all(each.could_be for each in blocks) else None

    def fills(self, blocks: Blocks, rng: random.Random | None) -> Fills:
        found = []
        taken = 0
        for each in sorted(blocks, key=lambda each: each.could_be.bit_count()):
            squares = members_of(each.could_be & ~each.doubtful & ~taken or each.could_be & ~taken)
            if not squares:
                raise Undecided("no squares were found for all the blocks that were not noted")
            square = rng.choice(squares) if rng else squares[0]
            taken |= 1 << square
            found.append((each.event, (codes.BLOCK + square,)))
        return tuple(found)


def _placed(placing: Placing, squares: Iterable[int]) -> Iterable[Placing]:
    """Yield each way to put one unseen block on one of these squares. Blocks that could be anywhere alike are one."""
    state, blocks, fills = placing
    assert isinstance(state, IrelandState)
    for square in squares:
        able = {each.could_be: each for each in blocks if each.could_be >> square & 1}
        for block in sorted(able.values(), key=lambda each: each.could_be.bit_count()):
            after = state.clone()
            after.reveal_block(square)
            others = [each._replace(could_be=each.could_be & ~(1 << square)) for each in blocks if each != block]
            yield Placing(after, tuple(others), (*fills, (block.event, (codes.BLOCK + square,))))
