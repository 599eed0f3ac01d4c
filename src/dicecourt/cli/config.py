"""A command's settings, from its command line and from a TOML file whose keys are the long options."""

import glob
import os
import re
from pathlib import Path
from typing import Any

from dicecourt.entrants.entries.copying import is_junk
from dicecourt.entrants.entries.resolving import splits
from dicecourt.games.catalog import Catalog
from dicecourt.support.documents import read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing, quoted, suggestion
from dicecourt.tournament.settings import COMPARE, FOLDERS, PATH, SETTINGS, SWITCH, TEST_BOT

_NAMES = {setting.key: name for name, setting in SETTINGS.items() if name != "config"}


def with_config(command: str, words: tuple[str, ...], flags: dict[str, Any], forms: tuple[str, ...]) -> dict[str, Any]:
    """Return the settings' values by name, with `game`, `bots` and `form`. The command line wins over the file.

    `words` are the game and the bots. If the file names the game, they may go straight to the bots.
    """
    path = Path(flags["config"])
    found: dict[str, Any] = {}
    for key, value in read_toml(path).items():
        try:
            found |= _read(key.replace("_", "-"), value, path.parent, forms)
        except DicecourtError as error:
            raise DicecourtError(f"{path}: {key}: {error}") from None

    plugins = (found | flags).get("plugins", ())
    if words and (found.get("game", words[0]) == words[0] or Catalog(plugins, quiet=True).has_game(words[0])):
        found["game"], words = words[0], words[1:]
    if words:
        found["bots"] = words
    elif "bots" in found:
        folder = found.setdefault("folder", str(path.parent))
        found["bots"] = [bot for pattern in found["bots"] for bot in _matching(pattern, folder, path)]

    # One file may describe a whole competition, and what it says of that run does not fit every use of it.
    unfit = [name for name, each in SETTINGS.items() if command not in each.commands]
    if "only" in flags:
        unfit += ["log", "html"]
    if command == COMPARE and words:
        unfit += ["log", "html", "out"]
    if command == TEST_BOT:
        unfit += ["games", "roster"] if words else ["games"]
    found = {name: value for name, value in found.items() if name not in unfit}
    return found | flags | {"options": found.get("options", {}) | flags.get("options", {})}


def _read(key: str, value: Any, folder: Path, forms: tuple[str, ...]) -> dict[str, Any]:
    match key, value:
        case "game", str():
            return {key: value}
        case "game", _:
            raise DicecourtError("it takes the name of a game, in quotes")
        case "bots", list() if all(isinstance(bot, str) for bot in value):
            return {key: value}
        case "bots", _:
            raise DicecourtError('it takes a list of names in quotes, such as ["greedy", "mine.py"]')
        case "format", _ if value not in forms:
            raise DicecourtError(f"it takes {listing(forms)}")
        case "format", _:
            return {"form": value}
        case "seed", str() if re.fullmatch(r"-?[0-9]{1,150}", value):  # TOML's own integers have only 64 bits
            value = int(value)
    opposite = _NAMES.get(key.removeprefix("no-"))
    if key not in _NAMES and opposite and SETTINGS[opposite].kind is SWITCH:
        return {opposite: not SETTINGS[opposite].checked(value)}
    if key not in _NAMES:
        raise DicecourtError(f"there is no such option{suggestion(key, [*_NAMES, 'game', 'bots', 'format'])}")
    setting = SETTINGS[_NAMES[key]]
    value = setting.checked(value)
    if setting.kind.flag_type is float:
        value = float(value)  # as the flag would give it
    is_named_board = key == "board" and "." not in value and not os.path.exists(folder / value)
    if setting.kind is PATH and not is_named_board:
        value = str(folder / value)
    elif setting.kind is FOLDERS:
        value = [str(folder / each) for each in value]
    return {_NAMES[key]: value}


def _matching(bot: str, folder: str, config: str | Path) -> list[str]:
    """Expand a pattern such as `entries/*`, as a shell would. What follows a colon goes to each match."""
    pattern, colon, rest = bot.partition(":")
    names = [name for text in (bot, bot.partition("=")[2]) for name, _, _ in splits(text) if name]
    if not re.search(r"[*?]|\[.+\]", pattern) or any(os.path.exists(Path(folder, name)) for name in names):
        return [bot]
    found = glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)
    if not (found := sorted(name for name in found if not is_junk(os.path.basename(name.rstrip("/"))))):
        raise DicecourtError(f"{config}: bots: {quoted(pattern)} matches nothing in {os.path.abspath(folder)}")
    # A folder called `greedy` is not the built-in bot.
    return [("" if "/" in name or name.endswith(".py") else "./") + name + colon + rest for name in found]
