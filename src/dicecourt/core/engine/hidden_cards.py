"""How a game reasons about cards and pieces that a record does not show. The base classes suit a game with none."""

import random
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from dicecourt.core.engine.changes import Changes
from dicecourt.core.engine.state import EngineState
from dicecourt.support.errors import DicecourtError, RuleError

Deals = Mapping[int, tuple[int, tuple[int, ...], int]]  # by place in the record: the seat, the codes and the line
Demands = tuple[Any, ...]  # what the unseen cards must be for one reading of a turn; only the game looks inside
Fills = tuple[tuple[int, tuple[int, ...]], ...]  # for each gap, its place in the record and its codes
Clause = Sequence[Demands]  # the readings of a turn, of which one must hold


class Undecided(DicecourtError):
    """The search reached its limit without an answer."""


class Successor(NamedTuple):
    """One way in which an event could have been played: the state after it, and what the unseen cards must then be."""

    state: EngineState
    demands: Demands
    memory: Hashable  # whatever else the game must carry along


class Solution(NamedTuple):
    """Cards that fit a whole record."""

    readings: list[int]  # for each clause, the one that holds
    deals: dict[int, tuple[int, ...]]  # the codes of each dealing event, by its place in the record


class Placing(NamedTuple):
    """One way in which the unseen pieces could lie."""

    state: EngineState
    unseen: Any  # what is known of the pieces that are still off the board
    fills: Fills


class UnseenPieces:
    """Keeps a piece that was placed unseen off the board until an event shows where it is."""

    gap = 0  # the code of the gap that places one
    is_partial = False  # `reveal` has left some ways out

    def hide(self, state: Any, unseen: Any, at: int) -> list[Placing]:
        """Play the gap that is at this place in the record, if it is legal."""
        return []

    def reveal(self, state: Any, unseen: Any, at: int) -> list[Placing]:
        """Return each way to place the pieces that the event at this place may need."""
        return [Placing(state, unseen, ())]

    def after(self, before: Any, unseen: Any, code: int, is_forced: bool) -> Any:
        """Return what is known once this event has been played, or None if a piece then has nowhere to be."""
        return unseen

    def fills(self, unseen: Any, rng: random.Random | None) -> Fills:
        """Return places for the pieces that no event has needed."""
        return ()


class HiddenCards:
    def __init__(self, changes: Changes) -> None:
        self.changes = changes

    def options(self, state: Any, among: range) -> list[int]:
        """Return those of these events that some cards might allow."""
        return [code for code in state.legal_codes() if code in among]

    def distinct(self, options: list[int], written: Collection[int]) -> list[int]:
        """Keep one of each set of options that would play alike in a record with these codes."""
        return options

    def cards_for(self, state: Any, code: int, later: Sequence[tuple[int, int]], most: int) -> tuple[list[int], bool]:
        """Return this change with each card that its unseen card could be, and whether those are all.

        `later` has the seat and code of each later event. Of the cards that none of them names, `most` are enough.
        """
        return [], True

    def change(self, state: Any, seat: int, code: int, memory: Any, line: int) -> Successor:
        """Make a change that this seat wrote. `state` is not changed. Raises `RuleError` if no cards allow it."""
        after = state.clone()
        self.changes.make(after, seat, code)
        return Successor(after, (), memory)

    def before(self, memory: Any, code: int, line: int) -> tuple[Demands, Hashable]:
        """Return what the cards must be for the game to have reached this event at all, and the new memory."""
        return (), memory

    def play(self, state: Any, code: int, memory: Any, line: int) -> list[Successor]:
        """Return each way in which `state.seat` could have played this event. `state` is not changed."""
        if not state.allows(code):
            return []
        after = state.clone()
        after.push(code)
        return [Successor(after, (), memory)]

    def force(self, state: Any, seat: int, code: int, memory: Any) -> Successor | None:
        """Play an illegal event as it was written, or return None if the game cannot go on."""
        after = state.clone()
        return Successor(after, (), memory) if after.force(seat, code) else None

    def ending(self, memory: Any, winner: int | None, line: int) -> Demands | None:
        """Return what the cards must be for the last event to end the game this way, or None if no cards will do.

        `winner` is a seat, NOBODY if there is no winner, or None if the record does not say.
        """
        return ()

    def solve(self, clauses: Sequence[Clause]) -> Solution | None:
        """Return cards under which every clause holds, or None if there are none. It may raise `Undecided`."""
        return Solution([0] * len(clauses), {})

    def refusal(self, error: RuleError, state: Any, seat: int, code: int) -> RuleError | None:
        """Reword a fault that no cards could excuse, or return None to keep the engine's own words."""
        return None

    def contradiction(self, before: Sequence[Clause], readings: Clause, line: int) -> RuleError | None:
        """Return why no cards fit both what came before and any of these readings."""
        return None

    def deduce(self, clauses: Sequence[Clause]) -> list[str]:
        """Say in words what the clauses make certain. After this, `shown` keeps no other guess."""
        return []

    def shown(self, state: Any) -> EngineState:
        """Return a position without the cards that were only guessed."""
        shown: EngineState = state
        return shown
