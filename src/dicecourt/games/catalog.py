"""All the games, boards and bots on offer: built in, installed, or in a plugin folder."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import pluggy

from dicecourt.core import hooks
from dicecourt.core.boards import BoardFile
from dicecourt.core.bot import Bot, games_of, plays
from dicecourt.core.engine import constants
from dicecourt.core.game import Game
from dicecourt.core.modules import bots_in, load_plugin_file, place_and_cause
from dicecourt.games import bots, ireland, switchboard
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import fold, is_name, listing, quoted, suggestion

BUILT_IN = "built in"
GAME_PLUGINS = {"switchboard": switchboard, "ireland": ireland}  # each offers that game, and bots for it alone
# A plugin's bot takes the place of these built-in ones, because plugins had used the names before they were added.
_REPLACEABLE = ("master", "champion")
Offered = TypeVar("Offered", bound=Bot | Game)


class Offer(NamedTuple, Generic[Offered]):
    """A game or a bot, and where it comes from."""

    cls: type[Offered]
    origin: str


class Offers(NamedTuple):
    games: list[Offer[Game]]
    bots: list[Offer[Bot]]


class Catalog:
    """Finds games, boards and bots by name. A broken plugin is left out with a warning, and stops nothing else."""

    def __init__(self, folders: Paths = (), quiet: bool = False) -> None:
        self.folders = tuple(Path(folder).absolute() for folder in as_list(folders or ()))
        self.quiet = quiet
        self._added = Offers([], [])  # what comes from outside dicecourt
        for entry in sorted(entry_points(group=hooks.PROJECT), key=lambda entry: (entry.name, entry.value)):
            self._try(f"{entry.name} ({entry.dist.name})" if entry.dist else entry.name, entry.load)
        for folder in self.folders:
            for path in plugin_files(folder):
                self._try(str(path), partial(load_plugin_file, path), path)
        if self._added.games or self._added.bots:
            self._report_clashes()

    def offers(self, game: str = "") -> Offers:
        """Everything on offer. Given a built-in game's name, it leaves out the other built-in games, and so need not
        import them.
        """
        plugins = [GAME_PLUGINS[game]] if game in GAME_PLUGINS else GAME_PLUGINS.values()
        parts = [*map(_built_in_offers, plugins), _built_in_offers(bots), self._added]
        return Offers([each for part in parts for each in part.games], [each for part in parts for each in part.bots])

    @property
    def games(self) -> list[Offer[Game]]:
        return self.offers().games

    @property
    def bots(self) -> list[Offer[Bot]]:
        return self.offers().bots

    def files(self) -> Iterator[Path]:
        """The plugin files and named boards, which no output may overwrite."""
        yield from (path for game, _ in self.games for path in game.boards.values())
        yield from (path for folder in self.folders for path in plugin_files(folder))

    def _try(self, origin: str, load: Callable[[], object], path: Path | None = None) -> None:
        try:
            with contextlib.redirect_stdout(sys.stderr):
                self._add(_offers_of(load(), origin, needs_no_hook=path is not None))
        except (Exception, SystemExit) as error:
            self._warn(f"plugin {origin} is left out: {place_and_cause(error, path)}")

    def _add(self, offers: Offers) -> None:
        known = self.offers()
        self._added.games.extend([offer for offer in offers.games if offer.cls not in dict(known.games)])
        self._added.bots.extend([offer for offer in offers.bots if offer.cls not in dict(known.bots)])

    def _report_clashes(self) -> None:
        clashes = {_clash("game", self._games_named(game.name)) for game, _ in self.games}
        clashes |= {
            _clash("bot", self._bots_named(bot.name, game.name)) for bot, _ in self.bots for game, _ in self.games
        }
        clashes |= {
            f"{bot.name} is the bot from {origin}, in place of the built-in one"
            for bot, origin in self._added.bots
            if fold(bot.name) in _REPLACEABLE and any(plays(bot, name) for name in GAME_PLUGINS)
        }
        for clash in sorted(clashes - {""}):
            self._warn(clash)

    def _warn(self, message: str) -> None:
        if not self.quiet:
            warnings.warn(message, DicecourtWarning, stacklevel=2)

    def _games_named(self, name: str) -> list[Offer[Game]]:
        offered = self.offers(fold(name)).games
        return [offer for offer in offered if fold(name) in (fold(offer.cls.name), fold(offer.cls.title) or None)]

    def _bots_named(self, name: str, game: str) -> list[Offer[Bot]]:
        offered = self.offers(game).bots
        found = [offer for offer in offered if fold(offer.cls.name) == fold(name) and plays(offer.cls, game)]
        return [offer for offer in found if offer.origin != BUILT_IN or offer.cls.name not in _REPLACEABLE] or found

    def has_game(self, name: str) -> bool:
        return bool(self._games_named(name))

    def game(self, name: str) -> type[Game]:
        found = self._games_named(name)
        if len(found) != 1:
            names = [game.name for game, _ in self.games]
            hint = suggestion(name, names) or f"; there are {listing(names, 'and')}"
            raise DicecourtError(_clash("game", found) or f"there is no game {quoted(name)}{hint}")
        return found[0].cls

    def bot(self, name: str, game: str) -> type[Bot]:
        found = self._bots_named(name, game)
        if len(found) == 1:
            return found[0].cls
        elsewhere = [other for bot, _ in self.bots if bot.name == name for other in games_of(bot) or ()]
        if elsewhere and not found:
            raise DicecourtError(f"it plays {listing(elsewhere, 'and')}, not {game}")
        names = sorted(bot.name for bot, _ in self.bots if plays(bot, game))
        hint = suggestion(name, names) or f"; {game} has {listing(names, 'and')}, and a file's name ends in .py"
        raise DicecourtError(_clash("bot", found) or f"there is no bot {quoted(name)}{hint}")

    def board(self, name_or_path: str | Path) -> tuple[type[Game], Any]:
        """A board, and the game that it is for."""
        named = {name: path for game, _ in self.games for name, path in game.boards.items()}
        path = named.get(str(name_or_path), Path(name_or_path))
        if not path.exists():
            hint = suggestion(str(name_or_path), named) or f"; the named boards are {listing(named, 'and')}"
            raise DicecourtError(f"{name_or_path}: no such board or file{hint}")
        file = BoardFile.read(path)
        try:
            game = self.game(file.game)
        except DicecourtError as error:
            raise DicecourtError(f"{path}: game: {error}") from None
        return game, file.parse(game)

    def load_game(self, name: str, board: str | Path | None, options: Mapping[str, int | str] | None) -> Game:
        game = self.game(name)
        if board is None:
            return game(None, options)
        owner, parsed = self.board(board)
        if owner is not game:
            raise DicecourtError(f"{board}: game: this board is for {owner.name}, not {game.name}")
        return game(parsed, options)


def load_game(
    name: str,
    *,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
) -> Game:
    """A game by name, on a board given by name or file. `plugins` is one folder or several."""
    return Catalog(plugins).load_game(name, board, options)


def plugin_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise DicecourtError(f"{folder}: no such folder of plugins")
    return [path for path in sorted(folder.glob("*.py")) if path.name[0] not in "._" and path.name != "setup.py"]


@cache
def _built_in_offers(plugin: object) -> Offers:
    return _offers_of(plugin, BUILT_IN)


def _offers_of(plugin: Any, origin: str, needs_no_hook: bool = False) -> Offers:
    manager = pluggy.PluginManager(hooks.PROJECT)  # one for each plugin, so that a failure is that plugin's alone
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    manager.check_pending()
    new_games = [_checked(game, Game) for offer in manager.hook.dicecourt_games() for game in offer]
    new_bots = [bot for offer in manager.hook.dicecourt_bots() for bot in offer]
    if needs_no_hook and not manager.hook.dicecourt_bots.get_hookimpls():
        new_bots = bots_in(plugin)
    return Offers([Offer(game, origin) for game in new_games], [Offer(_checked(bot, Bot), origin) for bot in new_bots])


def _checked(cls: object, kind: type[Offered]) -> type[Offered]:
    if not (isinstance(cls, type) and issubclass(cls, kind)):
        raise DicecourtError(f"it offers {quoted(repr(cls))}, which is no subclass of {kind.__name__}")
    if not isinstance(getattr(cls, "name", None), str) or not is_name(cls.name):
        raise DicecourtError(f"the name of {cls.__name__} must be one word of letters, digits, _, - and .")
    if issubclass(cls, Bot):
        games_of(cls)
    elif not hasattr(cls, "state_class") or not 2 <= cls.seats[0] <= cls.seats[-1] <= constants.MAX_SEATS:
        raise DicecourtError(f"{cls.__name__} needs a state_class, and seats within 2 to {constants.MAX_SEATS}")
    return cls


def _clash(kind: str, offers: Sequence[Offer[Any]]) -> str:
    """The message for several offers of one name, or an empty one if there is no clash."""
    if len(offers) < 2:
        return ""
    origins = listing([origin for _, origin in offers], "and")
    return f"{len(offers)} {kind}s are named {offers[0].cls.name}, from {origins}; rename or remove one"
