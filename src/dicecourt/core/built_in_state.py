# cython: nonecheck=True
"""The `State` of a built-in game, whose rules are in the engine."""

import operator
from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from dicecourt.core import state as states
from dicecourt.core.authoring import state_rules
from dicecourt.core.authoring.state_rules import PluginState, StateRules
from dicecourt.core.engine.game_engine import EngineOwner, engine_of
from dicecourt.core.engine.random_source import CheckedSource, RandomSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import State

Kind = TypeVar("Kind", bound=EngineState)
_NOT_FOR_BOTS = {*dir(StateRules), "settle", "masked", "dump", "load"} - {*dir(object), "seat", "clone", "chance"}


class BuiltInState(State):
    """It lists only what a bot needs. The methods of `StateRules` answer too, once their arguments are checked."""

    def __init__(self, game: EngineOwner, names: Sequence[str], max_turns: int) -> None:
        StateRules.__init__(self, engine_of(game).new_state(states.checked_table(names, max_turns), max_turns))

    def __dir__(self) -> Iterable[str]:
        return [name for name in dir(type(self)) if name not in _NOT_FOR_BOTS]

    def clone(self) -> "BuiltInState":
        return _wrap(self._engine_state.clone())

    def copy_from(self, other: State) -> None:
        original = state_rules.engine_state_of(other)
        if type(original) is not type(self._engine_state):
            raise TypeError("cannot copy from a state of another game")
        self._engine_state = original.clone()

    def legal_codes(self) -> list[int]:
        return [] if self._engine_state.over else self._engine_state.legal_codes()

    def allows(self, code: int) -> bool:
        return 0 <= operator.index(code) < 2**31 and not self._engine_state.over and self._engine_state.allows(code)

    def offers(self, code: int) -> bool:
        return not self._engine_state.over and self._engine_state.offers(code)

    def owes_event(self) -> bool:
        return not self._engine_state.over and self._engine_state.owes_event()

    def give_way(self, seat: int) -> bool:
        index = operator.index(seat)
        return 0 <= index < self._engine_state.players and states.playable(self).give_way(index)

    def push(self, code: int) -> None:
        number = operator.index(code)
        if not self.allows(number):
            raise ValueError(f"{number} is not the code of a legal event here")
        states.playable(self).push(number)

    def draw(self, luck: RandomSource) -> int:
        if self._engine_state.over or not self._engine_state.chance:
            raise ValueError("no roll or card is due")
        return states.playable(self).clone().draw(CheckedSource(luck))  # a copy, since `luck` may be anyone's code

    def hide(self) -> None:
        self._engine_state.hide()

    def redeal(self, luck: RandomSource) -> None:
        dealt = self._engine_state.clone()  # so that a failure leaves nothing half dealt
        dealt.redeal(CheckedSource(luck))
        self._engine_state = dealt


def _wrap(engine_state: EngineState) -> BuiltInState:
    state = BuiltInState.__new__(BuiltInState)
    state._engine_state = engine_state
    return state


def state_around(engine_state: EngineState) -> State:
    """The `State` that a user or a game's own methods may be handed. It is no copy."""
    if isinstance(engine_state, PluginState):
        adapter = engine_state
        return cast("State", adapter.rules)
    return _wrap(engine_state)


def unwrapped(state: State, kind: type[Kind]) -> Kind:
    """For a built-in game's own methods, which anyone may call with anything."""
    engine_state = state_rules.engine_state_of(state)
    if not isinstance(engine_state, kind):
        raise TypeError("this is a state of another game")
    return engine_state


def checked_refusal(state: State, seat: int, code: int) -> tuple[int, int]:
    """The seat and code, if they are a player and an event of this game."""
    engine_state, seat, code = states.playable(state), operator.index(seat), operator.index(code)
    if not 0 <= seat < engine_state.players:
        raise ValueError(f"there is no seat {seat}")
    if engine_state.over:
        raise ValueError("the game is over")
    engine_state.lexicon.action(code, engine_state.names)
    return seat, code
