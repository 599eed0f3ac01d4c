# cython: nonecheck=True
"""The part of a `State` in which a plugin writes its rules, and the adapter through which the engine plays them."""

import pickle
from typing import Any, Self

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import QuickSource, RandomSource, StreamSource
from dicecourt.core.engine.state import EngineState, StateCodec


class StateRules:
    """For the author of a game; docs/plugins.md shows how. A bot needs none of it."""

    def __init__(self, engine_state: EngineState) -> None:
        self._engine_state = engine_state

    # What a game sets.

    @property
    def seat(self) -> int:
        """Whose event is next."""
        return self._engine_state.seat

    @seat.setter
    def seat(self, seat: int) -> None:
        _adapter_of(self).seat = seat

    @property
    def chance(self) -> bool:
        """Is the next event a roll or card?"""
        return self._engine_state.chance

    @chance.setter
    def chance(self, chance: bool) -> None:
        _adapter_of(self).chance = chance

    @property
    def setting_up(self) -> bool:
        """Events before the first turn each get a line of their own in a log."""
        return self._engine_state.setting_up

    @setting_up.setter
    def setting_up(self, setting_up: bool) -> None:
        _adapter_of(self).setting_up = setting_up

    # What a game must define.

    def legal_codes(self) -> list[int]:
        """The actions open to `seat` or, when `chance` is set, the equally likely outcomes."""
        raise NotImplementedError

    def push(self, code: int) -> None:
        """Play one legal event."""
        raise NotImplementedError

    # What a game calls.

    @property
    def previous_seat(self) -> int:
        return self._engine_state.previous_seat

    def seat_after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self._engine_state.players else 0

    def end_turn(self, next_seat: int) -> None:
        adapter = _adapter_of(self)
        adapter.check_seat(next_seat)
        adapter.end_turn(next_seat)

    def win(self, seat: int) -> None:
        adapter = _adapter_of(self)
        if seat != constants.NOBODY:
            adapter.check_seat(seat)
        adapter.win(seat)

    # What a game may define: for hidden cards, for the referee, or for speed.

    def hide(self) -> None:
        """Forget all that `seat` may not know."""

    def redeal(self, luck: RandomSource) -> None:
        """Fill in what `hide` forgot, in a way that agrees with the rest."""

    def count_legal(self) -> int:
        return len(self.legal_codes())

    def nth_legal(self, index: int) -> int:
        return self.legal_codes()[index]

    def allows(self, code: int) -> bool:
        return code in self.legal_codes()

    def draw(self, luck: RandomSource) -> int:
        """The roll or card that comes next."""
        outcomes = self.legal_codes()
        return outcomes[luck.below(self.seat + 1, len(outcomes))]

    def offers(self, code: int) -> bool:
        """Does the pending decision offer this event's verb?"""
        lexicon, names = self._engine_state.lexicon, self._engine_state.names
        return lexicon.action(code, names).verb in [lexicon.action(legal, names).verb for legal in self.legal_codes()]

    def owes_event(self) -> bool:
        """Is a step owed that makes a stray `pass` a fault?"""
        return not self.chance and not self.allows(constants.PASS)

    def give_way(self, seat: int) -> bool:
        """Let this seat act now, if the rules leave the order open."""
        return False

    def copy_from(self, other: Self) -> None:
        """Become a copy of another state. By default, its attributes are pickled."""
        if type(other) is not type(self):
            raise TypeError(f"cannot copy from a {type(other).__name__}")
        original = _adapter_of(other)
        if _is_blank(self):
            self._engine_state = blank = PluginState.__new__(PluginState)
            blank.rules = self
        _adapter_of(self).copy_basics(original)
        vars(self).update(pickle.loads(pickle.dumps(own_attributes(other), pickle.HIGHEST_PROTOCOL)))

    def clone(self) -> Self:
        """An independent copy, with the same dice to come."""
        twin = type(self).__new__(type(self))
        twin.copy_from(self)
        return twin

    @property
    def luck(self) -> QuickSource | None:
        """The dice to come, in a state that has its own."""
        return self._engine_state.source

    @luck.setter
    def luck(self, luck: QuickSource | None) -> None:
        if luck is not None and type(luck) not in (QuickSource, StreamSource):
            raise TypeError("only another state's luck can be given; playout(rng) takes fresh dice")
        self._engine_state.source = luck


def engine_state_of(state: StateRules) -> EngineState:
    if not isinstance(state, StateRules) or _is_blank(state):
        raise TypeError(f"a state is needed, whose State.__init__ has been called, not a {type(state).__name__}")
    return state._engine_state


def own_attributes(state: StateRules) -> dict[str, Any]:
    """Those that a plugin has added."""
    return {name: value for name, value in vars(state).items() if name != "_engine_state"}


def _is_blank(state: StateRules) -> bool:
    try:
        return state._engine_state is None
    except AttributeError:  # interpreted
        return True


def _adapter_of(state: StateRules) -> "PluginState":
    adapter = engine_state_of(state)
    if not isinstance(adapter, PluginState):
        raise AttributeError("a state of a built-in game changes only by its rules: use apply()")
    return adapter


class PluginState(EngineState):
    """Hands each of the engine's questions to a plugin's `rules`, and checks the seat that they leave."""

    rules: StateRules

    def check_seat(self, seat: int) -> None:
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat} at a table of {self.players}")

    def legal_codes(self) -> list[int]:
        return list(self.rules.legal_codes())

    def count_legal(self) -> int:
        return _natural(self.rules.count_legal())

    def nth_legal(self, index: int) -> int:
        return _natural(self.rules.nth_legal(index))

    def allows(self, code: int) -> bool:
        return self.rules.allows(code)

    def offers(self, code: int) -> bool:
        return self.rules.offers(code)

    def draw(self, source: RandomSource) -> int:
        return _natural(self.rules.draw(source))

    def push(self, code: int) -> None:
        self.check_seat(self.seat)
        self.rules.push(code)
        if not self.over:
            self.check_seat(self.seat)

    def owes_event(self) -> bool:
        return self.rules.owes_event()

    def give_way(self, seat: int) -> bool:
        return self.rules.give_way(seat)

    def hide(self) -> None:
        self.rules.hide()
        self.was_hidden = True

    def redeal(self, source: RandomSource) -> None:
        self.rules.redeal(source)
        self.was_hidden = False

    def clone(self) -> "PluginState":
        return _adapter_of(self.rules.clone())

    def copy_from(self, other: "PluginState") -> None:
        original = other
        self.rules.copy_from(original.rules)

    def transfer(self, codec: StateCodec) -> None:
        vars(self.rules).update(codec.rest(own_attributes(self.rules)))


def _natural(number: int) -> int:
    if number < 0:
        raise ValueError(f"a code or a count is 0 or more, not {number}")
    return number
