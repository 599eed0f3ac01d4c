"""How a game reasons about the cards that a record does not show. The base class serves where it shows them all."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from dicecourt.core.engine.state import EngineState
from dicecourt.support.errors import DicecourtError, RuleError

Deals = Mapping[int, tuple[int, tuple[int, ...], int]]  # by place in the record: the seat, the codes and the line
Demands = tuple[Any, ...]  # what the unseen cards must be for one reading of a turn; only the game looks inside
Clause = Sequence[Demands]  # the readings of a turn, of which one must hold


class Undecided(DicecourtError):
    """The search has met its bound."""


class Step(NamedTuple):
    state: EngineState
    demands: Demands
    memory: Hashable  # whatever else the game must carry along


class Solution(NamedTuple):
    readings: list[int]  # for each clause, the one that holds
    deals: dict[int, tuple[int, ...]]  # the codes of each dealing event, by its place in the record


class HiddenCards:
    def before(self, memory: Any, code: int, line: int) -> tuple[Demands, Hashable]:
        """What it takes for the game to have gone on to this event at all."""
        return (), memory

    def play(self, state: Any, code: int, memory: Any, line: int) -> list[Step]:
        """Each way in which `state.seat` could have played this. `state` is left as it is."""
        if not state.allows(code):
            return []
        after = state.clone()
        after.push(code)
        return [Step(after, (), memory)]

    def force(self, state: Any, seat: int, code: int, memory: Any) -> Step | None:
        after = state.clone()
        return Step(after, (), memory) if after.force(seat, code) else None

    def ending(self, memory: Any, winner: int | None, line: int) -> Demands | None:
        """For this seat to have won with the last event: NOBODY for none, or None for any. None if it cannot be."""
        return ()

    def solve(self, clauses: Sequence[Clause]) -> Solution | None:
        """Some cards under which every clause holds. May raise `Undecided`."""
        return Solution([0] * len(clauses), {})

    def refusal(self, error: RuleError, state: Any, seat: int, code: int) -> RuleError | None:
        """Reword a fault that no cards could excuse. With None, the engine's own words stand."""
        return None

    def contradiction(self, before: Sequence[Clause], readings: Clause, line: int) -> RuleError | None:
        """Why no cards fit both what came before and any of these readings."""
        return None

    def deduce(self, clauses: Sequence[Clause]) -> list[str]:
        """What the clauses make certain, in words. `shown` then keeps no more than that."""
        return []

    def shown(self, state: Any) -> EngineState:
        """A position without the cards that were only guessed."""
        shown: EngineState = state
        return shown
