"""An entrant as a Python caller gives it: a name, a class, or a class with its parameters."""

import hashlib
from collections.abc import Mapping
from typing import Any

from dicecourt.core.bot import Bot
from dicecourt.entrants.entry import Entry, Parameter
from dicecourt.entrants.labels import LONGEST_LABEL, as_name
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

Entrant = str | type[Bot] | tuple[type[Bot], Mapping[str, Any]]


def entry_of_class(given: object) -> Entry:
    bot, values = given if isinstance(given, tuple) and len(given) == 2 else (given, {})
    if not (isinstance(bot, type) and issubclass(bot, Bot) and isinstance(values, Mapping)):
        raise DicecourtError("an entrant is a name, a file, a command or a subclass of Bot, or (class, {parameters})")
    source = f"{bot.__module__}.{bot.__qualname__}"
    if not values:
        return Entry(source, bot=bot)
    if odd := [key for key in values if not (isinstance(key, str) and key.isidentifier())]:
        raise DicecourtError(f"{quoted(str(odd[0]))} cannot be the name of a parameter")
    parameters = {key: _constant(key, values[key]) for key in sorted(values)}
    spelt = ",".join(f"{key}={value}" for key, value in parameters.items())
    return Entry(f"{source}:{spelt}", _label(str(bot.name), parameters), bot, parameters=parameters)


def _constant(key: str, value: Any) -> Parameter:
    """Only what can be hashed and sent, and what no game can change for the next."""
    value = _without_numpy(value)
    if value is None or type(value) in (bool, int, float, str):
        return value  # type: ignore[no-any-return]
    if type(value) in (list, tuple):
        items = tuple(map(_without_numpy, value))
        if all(type(item) in (bool, int, float) for item in items):
            return items
    raise DicecourtError(
        f"parameter {key} is a {type(value).__name__}; give a number, a string, None, or a flat list of numbers"
    )


def _without_numpy(value: Any) -> Any:
    return value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else value


def _label(name: str, parameters: Mapping[str, Parameter]) -> str:
    """One that cannot spell the values exactly ends in their hash, so it never depends on who else plays."""
    exact = "_".join([name, *[f"{key}-{_spelt(value, '')}" for key, value in parameters.items()]])
    if as_name(exact) == exact:
        return exact
    rounded = "_".join([name, *[f"{key}-{_spelt(value, '.3g')}" for key, value in parameters.items()]])
    mark = hashlib.sha256(ascii(parameters).encode()).hexdigest()[:6]
    return f"{as_name(rounded)[: LONGEST_LABEL - len(mark) - 1]}_{mark}"


def _spelt(value: Parameter, float_format: str) -> str:
    if isinstance(value, tuple):
        return "_".join(_spelt(item, float_format) for item in value)
    return format(value, float_format) if isinstance(value, float) else str(value)
