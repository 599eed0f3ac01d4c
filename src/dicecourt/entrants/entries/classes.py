"""An entry that is a class: a built-in or installed bot, a plugin's, or one that a Python caller gives."""

import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dicecourt.core.bot import Bot
from dicecourt.core.modules import file_of, package_of
from dicecourt.entrants.entries.entry import (
    Bundle,
    Entry,
    Parameter,
)
from dicecourt.entrants.entries.labels import LONGEST_LABEL, as_name
from dicecourt.entrants.entries.python_files import seeds_shared_generator
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import with_imports
from dicecourt.support.words import quoted


def entry_of_class(given: object) -> Entry:
    bot, values = given if isinstance(given, tuple) and len(given) == 2 else (given, {})
    if not (isinstance(bot, type) and issubclass(bot, Bot) and isinstance(values, Mapping)):
        raise DicecourtError("an entrant is a name, a file, a command or a subclass of Bot, or (class, {parameters})")
    source = f"{bot.__module__}.{bot.__qualname__}"
    if not values:
        return Entry(source, bot=bot, is_class=True)
    if odd := [key for key in values if not (isinstance(key, str) and key.isidentifier())]:
        raise DicecourtError(f"{quoted(str(odd[0]))} cannot be the name of a parameter")
    parameters = {key: _constant(key, values[key]) for key in sorted(values)}
    spelt = ",".join(f"{key}={value}" for key, value in parameters.items())
    return Entry(f"{source}:{spelt}", _label(str(bot.name), parameters), bot, is_class=True, parameters=parameters)


def _constant(key: str, value: Any) -> Parameter:
    """Return the value in a form that can be hashed and sent, and that no game can change for the next."""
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
    """A label that cannot spell the values exactly ends in their hash, so it never depends on who else plays."""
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


def with_class_files(entry: Entry, folder: Path) -> Entry:
    """Return the entry with the file of its class, and the modules of its own that this imports."""
    assert entry.bot
    module = entry.bot.__module__
    if module.startswith("dicecourt.") or not (file := file_of(entry.bot)):
        return replace(entry, bundle=Bundle(folder))
    file = file.absolute()
    depth = module.count(".")
    if hasattr(sys.modules[module], "__path__"):  # the file is a package's __init__.py
        depth += 1
    root = file.parents[min(depth, len(file.parents) - 1)]
    files = with_imports(file, root)
    if root.name in ("site-packages", "dist-packages") or (root / "dicecourt/games/catalog.py").exists():
        own = root / file.relative_to(root).parts[0]  # the other libraries there are not the bot's
        files = [path for path in files if path.is_relative_to(own)]
    # A class that is given or installed is a module like any other. A plugin file's helpers need keeping apart.
    has_helpers = len(files) > 1 and not entry.is_class and package_of(entry.bot) is not None
    is_self_contained = not (has_helpers or seeds_shared_generator(file))
    return replace(entry, bundle=Bundle.in_place(root, files), is_self_contained=is_self_contained)
