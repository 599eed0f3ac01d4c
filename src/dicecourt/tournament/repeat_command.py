"""The command line that repeats a run, or one game of it: it plays the same games, or refuses."""

import hashlib
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import fields

from dicecourt.catalog import Catalog
from dicecourt.core.game import Game
from dicecourt.entries.entry import Entry, read_parameters
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.settings import Settings, flag_of

_VALUED = ("players", "board", "max_turns", "move_time", "game_time", "load_time", "on_forfeit", "memory", "folder")
_FLAGS = ("mirror", "gauntlet", "isolate", "sandbox", "adjust_luck")
_CLASS = "<class "


def repeat_command(settings: Settings, bots: Sequence[str], **given: int | str) -> str:
    """All that bears on what is played, and nothing about where it is played or stored."""
    defaults = {field.name: field.default for field in fields(Settings)}
    words = ["dicecourt", "run", settings.game, *bots]
    changed = {name: getattr(settings, name) for name in _VALUED if getattr(settings, name) != defaults[name]}
    for name, value in (changed | given).items():
        words += [flag_of(name), str(value)]
    words += ["--anchor", settings.anchor] if settings.anchor else []
    for key, value in settings.options.items():
        words += ["--set", f"{key}={value}"]
    for folder in settings.plugins:
        words += ["--plugins", str(folder)]
    words += [flag_of(name) for name in _FLAGS if getattr(settings, name)]
    return shlex.join(words + ["--no-pairing"] * (not settings.pairing))


def entrant_word(entry: Entry, label: str, is_class: bool, catalog: Catalog) -> str:
    """How the command names an entrant. A class that no name leads to gets a word that `check_nameable` refuses."""
    source = entry.source
    if is_class:
        if entry.bot is None or entry.bot not in dict(catalog.bots) or not _can_be_typed(entry):
            return f"{_CLASS}{source}>"
        source = entry.bot.name + "".join(source.partition(":")[1:])
    return f"{label}={source}" if label else source


def _can_be_typed(entry: Entry) -> bool:
    """Would the command line read its parameters as the very same values?"""
    try:
        return repr(read_parameters(entry.source.partition(":")[2])) == repr(entry.parameters)
    except DicecourtError:
        return False


def check_nameable(settings: Settings) -> None:
    for bot in settings.bots:
        if isinstance(bot, str) and bot.startswith(_CLASS):
            raise DicecourtError(f"{bot} was entered from Python: repeat it there, or name it as FILE.py::Class")


def code_hash(entries: Sequence[Entry], labels: Sequence[str], game: Game, game_files: Mapping[str, str]) -> str:
    """What `--expect` holds a run to: all that the words of a command name and do not spell out."""
    parts = [entry.digest for entry in entries], list(labels), game.board_hash, sorted(game_files.values())
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
