"""A plugin's state as text and as a key. Both are worked out from the attributes that the plugin has added."""

import json
import pickle
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any
from urllib.parse import quote, unquote

from dicecourt.core.engine.constants import NOBODY
from dicecourt.core.engine.positions import Fields, NoPositions, PositionError, require
from dicecourt.core.state import PluginState, own_attributes
from dicecourt.support.errors import cause
from dicecourt.support.words import quoted, suggestion


def fields_of(state: PluginState) -> dict[str, object]:
    """Return each attribute that differs from a new state's, as JSON that is escaped to fit in a header."""
    game: Any = state.lexicon.game
    new = game.state_class(game, state.names, state.max_turns)
    opening = own_attributes(new)
    now = own_attributes(state.rules)
    refusal = f"{game.name} has no positions as text"
    if any(vars(base).get("__slots__") for base in type(new).__mro__):
        raise NoPositions(f"{refusal}: its state has __slots__")
    if opening.keys() != now.keys():
        name = min(opening.keys() ^ now.keys())
        raise NoPositions(f"{refusal}: its state's attribute {name} is added or removed after __init__")
    fields: dict[str, object] = {
        "previous": state.previous_seat != NOBODY and str(state.previous_seat),
        "chance": state.chance != new.chance and (state.chance or "no"),
        "setting-up": state.setting_up != new.setting_up and (state.setting_up or "no"),
    }
    seen: set[int] = set()
    for name, value in sorted(now.items()):
        try:
            text = _spell(value, seen)
        except (_NotPlain, RecursionError) as error:
            if not _is_unchanged(value, opening[name]):
                raise NoPositions(f"{refusal}: its state's attribute {name} is not plain data ({error})") from None
        else:
            if not _spells(opening[name], text):
                fields[f".{quote(name)}"] = text
    return fields


def arrange(state: PluginState, fields: Fields) -> None:
    state.set_progress(state.seat, fields.seat("previous", NOBODY), state.turns, state.over, state.winner)
    rules = state.rules
    opening = own_attributes(state.rules)
    rules.chance = fields.flag("chance", state.chance)
    rules.setting_up = fields.flag("setting-up", state.setting_up)
    for key in [key for key in fields.left if key.startswith(".")]:
        name = unquote(key[1:])
        text = fields.left.pop(key)
        require(name in opening, f"the state has no attribute {quoted(name)}{suggestion(name, opening)}")
        try:
            plain = json.loads(unquote(text.replace("+", ",").replace("'", '"'), errors="surrogatepass"))
            vars(rules)[name] = _value_of(plain)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise PositionError(f"in {key}, {quoted(text)} cannot be read") from None
    try:
        fields_of(state)
        legal = [] if state.over else state.legal_codes()
        for code in legal[:100]:
            state.clone().push(code)
    except Exception as error:
        raise PositionError(f"the game cannot go on from it: {cause(error)}") from error
    require(state.over or legal, "the game is not over, but no event is legal")


def key_of(state: PluginState) -> Hashable:
    """Return a key for a dictionary, even for a state that cannot be written as text."""
    table = state.lexicon.fingerprint, state.players, state.max_turns
    turn = state.turns, state.seat, state.previous_seat, state.chance, state.setting_up, state.over, state.winner
    return table, turn, _frozen(own_attributes(state.rules))


# A state's own attributes as text, and as a key.

_COLLECTIONS: dict[str, Callable[[Iterable[Any]], object]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
}


class _NotPlain(Exception):
    """A value cannot be written as JSON and read back as it was."""


def _is_unchanged(value: object, opening: object) -> bool:
    try:
        return value is opening or (type(value) is type(opening) and (value == opening) is True)
    except Exception:
        return False


def _spells(value: object, text: str) -> bool:
    try:
        return _spell(value, set()) == text
    except (_NotPlain, RecursionError):
        return False


def _spell(value: object, seen: set[int]) -> str:
    text = json.dumps(_plain(value, seen), separators=(",", ":"))
    return quote(text, safe='[]{}:,"').replace(",", "+").replace('"', "'")


def _plain(value: Any, seen: set[int]) -> object:
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind not in (list, tuple, set, frozenset, dict):
        raise _NotPlain(f"it holds a {kind.__name__}")
    if kind in (list, set, dict):
        if id(value) in seen:  # read back, it would be two
            raise _NotPlain(f"one {kind.__name__} is held in two places")
        seen.add(id(value))
    if kind is dict:  # in its own order, which the rules may depend on
        return {"dict": [[_plain(key, seen), _plain(item, seen)] for key, item in value.items()]}
    items = [_plain(item, seen) for item in value]
    return items if kind is list else {kind.__name__: items if kind is tuple else sorted(items, key=json.dumps)}


def _value_of(plain: object) -> object:
    if isinstance(plain, dict):
        ((kind, items),) = plain.items()
        return _COLLECTIONS[kind]([_value_of(item) for item in items])
    return [_value_of(item) for item in plain] if isinstance(plain, list) else plain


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
