"""The class that a judge's author subclasses, and the engine's judge for anything that gives chances."""

import math
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dicecourt.core.action import Action
from dicecourt.core.engine.constants import MAX_SEATS
from dicecourt.core.engine.evaluation import EngineJudge
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import State, state_around
from dicecourt.support.errors import DicecourtError

_MAX_TRIED = 64  # how many of a decision's actions are compared


class Judge:
    """Subclass this and define `chances`, to take the luck out of scores and to analyse games with your own judge."""

    def chances(self, state: Any) -> Sequence[float]:
        """Return each seat's chance of winning, in seat order. The answer must depend on the position alone.

        `state` is a copy with everyone's cards. A roll, a card or a decision may be due in it.
        """
        raise NotImplementedError

    def values(self, state: Any, actions: Iterable[Action] | None = None) -> dict[Any, float]:
        """Return the chance of the seat that must choose, after each of its legal actions or of these."""
        found = {}
        for action in state.legal if actions is None else actions:
            after = state.clone()
            after.apply(action, settle=False)
            found[action] = (after.scores if after.over else self.chances(after))[state.seat]
        return found


class ChancesJudge(EngineJudge):
    """Weighs a position with someone's function, and replies with the action that the function likes best."""

    def __init__(self, version: str, function: Callable[[State], Any], name: str) -> None:
        """`name` is that of the function, for messages."""
        super().__init__(version)
        self._function = function
        self._name = name

    def weigh(self, state: EngineState) -> None:
        found = self._function(state_around(state))
        chances = list(found) if hasattr(found, "__len__") and not isinstance(found, dict) else []
        if len(chances) != state.players or not all(map(_is_number, chances)):
            raise DicecourtError(f"{self._name} must give a number for each seat, not {reprlib.repr(found)}")
        self.check(chances)
        self.chance = [min(1.0, max(0.0, each)) for each in chances] + [0.0] * (MAX_SEATS - state.players)

    def check(self, chances: list[float]) -> None:
        """A subclass may refuse numbers here that would otherwise be cut to lie within 0 to 1."""

    def reply(self, state: EngineState) -> int:
        codes = state.legal_codes()
        codes = codes[:: 1 + len(codes) // _MAX_TRIED]
        values = self.chances_after(state, codes)
        return codes[values.index(max(values))] if codes else 0


def _is_number(value: Any) -> bool:
    return hasattr(value, "__float__") and math.isfinite(value)
