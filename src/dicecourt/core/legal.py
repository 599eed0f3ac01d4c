"""The sequence of a position's legal actions."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any

from dicecourt.core.action import Action
from dicecourt.core.engine.state import EngineState
from dicecourt.support.words import quoted


class Legal:
    """The legal actions of a state that no longer changes, each made when it is asked for."""

    def __init__(self, state: EngineState) -> None:
        self._state = state
        self._count = state.count_legal()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int | slice) -> Action | tuple[Action, ...]:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._nth(operator.index(index) if type(index) is not int else index)

    def _nth(self, index: int) -> Action:
        if not -self._count <= index < self._count:
            raise IndexError(f"there are {self._count} legal actions")
        code = self._state.nth_legal(index + self._count if index < 0 else index)
        return self._state.lexicon.action(code, self._state.names)

    def __iter__(self) -> Iterator[Action]:
        state = self._state
        return iter([state.lexicon.action(code, state.names) for code in state.legal_codes()])

    def __reversed__(self) -> Iterator[Action]:
        return reversed(list(self))

    def __contains__(self, action: object) -> bool:
        code = self._state.lexicon.code_of(action, self._state.names)
        return code >= 0 and self._state.allows(code)

    def index(self, action: Action | str) -> int:
        if action not in self:
            raise ValueError(f"{quoted(str(action))} is not legal")
        return self._state.legal_codes().index(self._state.lexicon.code_of(action, self._state.names))

    def count(self, action: Action | str) -> int:
        return int(action in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Legal | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


Sequence.register(Legal)


def legal_in(state: EngineState) -> Sequence[Action]:
    """`Legal(state)`, without the cost of a call through Python."""
    legal = Legal.__new__(Legal)
    legal._state = state
    legal._count = state.count_legal()
    return legal  # type: ignore[return-value]


def recount(legal: Any) -> None:
    """For a view that is used again, with its state."""
    legal._count = legal._state.count_legal()
