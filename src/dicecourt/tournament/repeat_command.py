"""The command line that repeats a run, or one game of it."""

import shlex
from dataclasses import fields

from dicecourt.tournament.settings import Settings, flag_of

_VALUED = ("players", "board", "max_turns", "move_time", "game_time", "load_time", "on_forfeit", "memory", "folder")
_FLAGS = ("mirror", "gauntlet", "skip_broken", "isolate", "sandbox")


def repeat_command(settings: Settings, **given: int) -> str:
    """All that bears on what is played, and nothing about where it is played or stored."""
    defaults = {field.name: field.default for field in fields(Settings)}
    words = ["dicecourt", "run", settings.game, *[bot if isinstance(bot, str) else bot.name for bot in settings.bots]]
    changed = {name: getattr(settings, name) for name in _VALUED if getattr(settings, name) != defaults[name]}
    for name, value in (changed | given).items():
        words += [flag_of(name), str(value)]
    for key, value in settings.options.items():
        words += ["--set", f"{key}={value}"]
    for folder in settings.plugins:
        words += ["--plugins", str(folder)]
    words += [flag_of(name) for name in _FLAGS if getattr(settings, name)]
    return shlex.join(words + ["--no-pairing"] * (not settings.pairing))
