"""The plugin. Once it is installed, dicecourt finds it through the entry point in pyproject.toml."""

from dicecourt import Bot, hookimpl
from dicecourt_bot_pack.dice import Dice
from dicecourt_bot_pack.tourist import Tourist


@hookimpl
def dicecourt_bots() -> list[type[Bot]]:
    return [Dice, Tourist]
