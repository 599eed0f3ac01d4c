"""A position as a key for a dictionary."""

import pickle
from collections import deque
from collections.abc import Hashable

from dicecourt.core.authoring.state_rules import PluginState, own_attributes
from dicecourt.core.engine.state import EngineState
from dicecourt.core.positions.text import position_of


def key_of(state: EngineState) -> Hashable:
    """Not from `dump`, which also holds traces of the way by which a position was reached."""
    if not isinstance(state, PluginState):
        return position_of(state), state.max_turns
    table = state.lexicon.fingerprint, state.players, state.max_turns
    progress = state.turns, state.seat, state.previous_seat, state.chance, state.setting_up, state.over, state.winner
    return table, progress, _frozen(own_attributes(state.rules))


def _frozen(value: object) -> Hashable:
    if value is None or isinstance(value, int | float | str | bytes):
        return value
    if isinstance(value, list | tuple | deque):
        return tuple([_frozen(item) for item in value])
    if isinstance(value, set | frozenset):
        return frozenset([_frozen(item) for item in value])
    if isinstance(value, dict):
        return frozenset([(_frozen(key), _frozen(item)) for key, item in value.items()])
    return "pickled", pickle.dumps(value)  # as a plugin's state is copied
