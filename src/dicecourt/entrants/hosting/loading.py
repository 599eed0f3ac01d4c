"""From an entry to a `Player` in this process. This is the only place where an entrant's file is imported."""

import inspect
import itertools
import traceback
from pathlib import Path

from dicecourt.core.bot import Bot, CompiledBot, games_of, plays
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.game import Game
from dicecourt.core.modules import bots_in, load_module, place_and_cause
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting import blame
from dicecourt.entrants.hosting.in_worker import PythonPlayer
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing

_module_numbers = itertools.count(1)


def is_compiled(bot: type[Bot] | None) -> bool:
    return bot is not None and bot.choose is CompiledBot.choose and bot.__module__.startswith("dicecourt.")


def load_here(entry: Entry, game: Game) -> tuple[Player, str]:
    """The player, and what the bot calls itself. Raises `Forfeit` with the file, line and cause."""
    try:
        bot = entry.bot or _class_in_file(entry, game.name)
        if not plays(bot, game.name):
            raise DicecourtError(f"it plays {listing(games_of(bot) or (), 'and')}, not {game.name}")
        if bot.choose is Bot.choose:
            raise DicecourtError(f"{bot.__name__} has no choose method")
        _check_parameters(bot, entry)
        if is_compiled(bot) and issubclass(bot, CompiledBot):
            return bot(**entry.parameters).player(), bot.name
        player = PythonPlayer(game, bot, entry.parameters)
        player.begin(new_engine_state(game, ["a"] * game.seats[0], 0), 0, 0)  # so that a bad __init__ shows now
        return player, str(bot.name)
    except BaseException as error:
        origin = error.__cause__ if isinstance(error, Forfeit) and error.__cause__ else error
        if not isinstance(blame.crash(origin), Forfeit):
            raise
        frames = traceback.extract_tb(origin.__traceback__)
        path = entry.path or (Path(frames[-1].filename) if frames and not isinstance(origin, DicecourtError) else None)
        raise Forfeit("crash", place_and_cause(origin, path)) from None


def _class_in_file(entry: Entry, game: str) -> type[Bot]:
    assert entry.path is not None
    module = load_module(entry.path, f"dicecourt_entry_{next(_module_numbers)}")
    bots = bots_in(module)
    if entry.class_name:
        named = getattr(module, entry.class_name, None)
        if isinstance(named, type) and issubclass(named, Bot):
            return named
        has = listing([bot.__name__ for bot in bots], "and")
        raise DicecourtError(f"{entry.path} has no bot class {entry.class_name}; it has {has}")
    bots = [bot for bot in bots if plays(bot, game)] or bots
    if not bots:
        raise DicecourtError(f"{entry.path} has no subclass of dicecourt.Bot with a choose method")
    if len(bots) > 1:
        choices = listing([f"{entry.path.name}::{bot.__name__}" for bot in bots])
        raise DicecourtError(f"{entry.path} has {len(bots)} bot classes; name one: {choices}")
    return bots[0]


def _check_parameters(bot: type[Bot], entry: Entry) -> None:
    signature = inspect.Signature() if bot.__init__ is object.__init__ else inspect.signature(bot)
    try:
        signature.bind(**entry.parameters)
    except TypeError as error:
        takes = listing(signature.parameters, "and") if signature.parameters else "no parameters"
        raise DicecourtError(f"{bot.__name__} takes {takes}: {error}") from None
