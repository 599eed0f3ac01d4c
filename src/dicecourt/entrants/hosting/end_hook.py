"""Tells the `on_game_end` hook from a method of that name that a bot has for its own use."""

import inspect
import sys
from types import CodeType

from dicecourt.core.bot import Bot

_NAME = "on_game_end"


def has_end_hook(bot: type[Bot]) -> bool:
    """Says so on standard error if a method that may be meant as the hook will not be called."""
    method = inspect.getattr_static(bot, _NAME)
    if method is Bot.on_game_end or not inspect.isfunction(method):
        return False
    fits = _fits(method)
    is_own = _calls_it(bot)
    if fits == is_own:
        why = f"another method of {bot.__name__} uses that name" if is_own else "it is not def (self, view, scores)"
        print(f"warning: {bot.__name__}.{_NAME} is not called when a game ends, since {why}", file=sys.stderr)
    return fits and not is_own


def _fits(method: object) -> bool:
    assert callable(method)
    signature = inspect.signature(method)
    try:
        names = list(signature.bind(None, None, None).arguments)
    except TypeError:
        return False
    return [name.lstrip("_") for name in names[1:]] == ["view", "scores"] and not inspect.iscoroutinefunction(method)


def _calls_it(bot: type[Bot]) -> bool:
    members = [each for cls in bot.__mro__ if cls is not Bot for name, each in vars(cls).items() if name != _NAME]
    functions = [inspect.unwrap(each) for each in members if inspect.isfunction(each)]
    return any(_mentions(each.__code__) for each in functions if inspect.isfunction(each))


def _mentions(code: CodeType) -> bool:
    return _NAME in code.co_names or any(_mentions(each) for each in code.co_consts if isinstance(each, CodeType))
