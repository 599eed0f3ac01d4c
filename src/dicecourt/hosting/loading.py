"""From an entry to a `Player` in this process. This is the only place where an entrant's file is imported."""

import inspect
import sys
import traceback
from pathlib import Path

from dicecourt.core.bot import Bot, CompiledBot, games_of, plays
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.game import Game
from dicecourt.core.import_scope import ImportScope, scope_of
from dicecourt.core.modules import bots_in, place_and_cause
from dicecourt.core.state import new_engine_state
from dicecourt.entries.entry import Entry, EntryChanged
from dicecourt.entries.python_files import bot_file_in
from dicecourt.hosting import limits
from dicecourt.hosting.entry_scope import CannotShare, EntryScope, in_users_terms
from dicecourt.hosting.python_bot import PythonPlayer
from dicecourt.support import garbage
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing


def is_compiled(bot: type[Bot] | None) -> bool:
    return bot is not None and bot.choose is CompiledBot.choose and bot.__module__.startswith("dicecourt.")


def plugin_scope(bot: type[Bot]) -> ImportScope | None:
    return scope_of(getattr(sys.modules.get(bot.__module__), "__dict__", {}))


def load_here(entry: Entry, game: Game, is_alone: bool = False) -> tuple[Player, str]:
    """The player, and what the bot calls itself. Raises `Forfeit` with the file, line and cause."""
    path, scope = entry.path, None
    if not is_compiled(entry.bot):
        garbage.resume_collection()
    try:
        if entry.bot:
            bot, scope = entry.bot, plugin_scope(entry.bot)
        else:
            assert path is not None
            path = bot_file_in(path, entry.class_name) if path.is_dir() else path
            scope = EntryScope(entry, path, is_alone)
            bot = _class_in_file(scope, path, entry.class_name, game.name)
        if not plays(bot, game.name):
            raise DicecourtError(f"it plays {listing(games_of(bot) or (), 'and')}, not {game.name}")
        if bot.choose is Bot.choose:
            raise DicecourtError(f"{bot.__name__} has no choose method")
        _check_parameters(bot, entry)
        if is_compiled(bot) and issubclass(bot, CompiledBot):
            return bot(**entry.parameters).player(), bot.name
        player = PythonPlayer(game, bot, entry, scope)
        player.begin(new_engine_state(game, ["a"] * game.seats[0], 0), 0, 0)  # so that a bad __init__ shows now
        return player, str(bot.name)
    except (EntryChanged, CannotShare):
        raise
    except BaseException as error:
        origin = error.__cause__ if isinstance(error, Forfeit) and error.__cause__ else error
        if not isinstance(limits.crash(origin), Forfeit):
            raise
        frames = traceback.extract_tb(origin.__traceback__)
        path = path or (Path(frames[-1].filename) if frames and not isinstance(origin, DicecourtError) else None)
        raise Forfeit("crash", in_users_terms(place_and_cause(origin, path), entry, scope)) from None


def _class_in_file(scope: EntryScope, path: Path, class_name: str, game: str) -> type[Bot]:
    scope.enter()
    try:
        module = scope.run(path, f"{scope.package}.{path.stem.replace('.', '_')}")
    finally:
        scope.leave()
    bots = bots_in(module)
    if class_name:
        named = getattr(module, class_name, None)
        if isinstance(named, type) and issubclass(named, Bot):
            return named
        has = listing([bot.__name__ for bot in bots], "and")
        raise DicecourtError(f"{path} has no bot class {class_name}; it has {has}")
    bots = [bot for bot in bots if plays(bot, game)] or bots
    if not bots:
        raise DicecourtError(f"{path} has no subclass of dicecourt.Bot with a choose method")
    if len(bots) > 1:
        choices = listing([f"{path.name}::{bot.__name__}" for bot in bots])
        raise DicecourtError(f"{path} has {len(bots)} bot classes; name one: {choices}")
    return bots[0]


def _check_parameters(bot: type[Bot], entry: Entry) -> None:
    signature = inspect.Signature() if bot.__init__ is object.__init__ else inspect.signature(bot)
    try:
        signature.bind(**entry.parameters)
    except TypeError as error:
        takes = listing(signature.parameters, "and") if signature.parameters else "no parameters"
        raise DicecourtError(f"{bot.__name__} takes {takes}: {error}") from None
