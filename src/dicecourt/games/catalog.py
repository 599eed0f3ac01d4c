"""All the games, boards and bots on offer: built in, installed, or in a plugin folder."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import pluggy

from dicecourt.core import hooks
from dicecourt.core.boards import BoardFile
from dicecourt.core.bot import Bot, games_of, plays
from dicecourt.core.engine import constants
from dicecourt.core.game import Game
from dicecourt.core.modules import bots_in, file_of, load_plugin_file, place_and_cause
from dicecourt.games import bots, ireland, switchboard
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import fold, is_name, listing, quoted, suggestion

BUILT_IN = "built in"
GAME_PLUGINS = {"switchboard": switchboard, "ireland": ireland}  # each offers that game, and bots for it alone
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
        self.folders = _each_once(Path(folder).absolute() for folder in as_list(folders or ()))
        self.quiet = quiet
        self._added = Offers([], [])  # what comes from outside dicecourt
        paths = _each_once(path for folder in self.folders for path in plugin_files(folder))
        for entry in sorted(entry_points(group=hooks.PROJECT), key=lambda entry: (entry.name, entry.value)):
            origin = f"{entry.name} ({entry.dist.name})" if entry.dist else entry.name
            with self._guarded(origin):
                plugin = entry.load()
                # The folder's copy is the one that counts, so that a run's hashes are the same on any machine.
                if not any(_is_installed_from(plugin, path) for path in paths):
                    self._add(_offers_of(plugin, origin))
        for path in paths:
            with self._guarded(str(path), path):
                self._add(_offers_of(load_plugin_file(path), str(path), needs_no_hook=True))
        if self._added.games or self._added.bots:
            self._report_clashes()

    def offers(self, game: str = "") -> Offers:
        """Return everything on offer.

        Given a built-in game's name, it leaves out the other built-in games, and so need not import them.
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
        """Return the plugin files and named boards, which no output may overwrite."""
        yield from (path for game, _ in self.games for path in game.boards.values())
        yield from (path for folder in self.folders for path in plugin_files(folder))

    @contextlib.contextmanager
    def _guarded(self, origin: str, path: Path | None = None) -> Iterator[None]:
        """Keep what a plugin prints out of the command's output, and turn its failure into a warning."""
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            self._warn(f"plugin {origin} is left out: {place_and_cause(error, path)}")

    def _add(self, offers: Offers) -> None:
        known = self.offers()
        sources = {_source_of(game) for game, _ in known.games} | {_source_of(bot) for bot, _ in known.bots}
        self._added.games.extend([offer for offer in offers.games if _source_of(offer.cls) not in sources])
        self._added.bots.extend([offer for offer in offers.bots if _source_of(offer.cls) not in sources])

    def _report_clashes(self) -> None:
        clashes = {_clash("game", self._games_named(game.name)) for game, _ in self.games}
        clashes |= {
            _clash("bot", self._bots_named(bot.name, game.name)) for bot, _ in self.bots for game, _ in self.games
        }
        for clash in sorted(clashes - {""}):
            self._warn(clash)

    def _warn(self, message: str) -> None:
        if not self.quiet:
            warnings.warn(message, DicecourtWarning, stacklevel=2)

    def _games_named(self, name: str) -> list[Offer[Game]]:
        """Return the games of this name, or else of this title, which a variant may have inherited."""
        offered = self.offers(fold(name)).games
        named = [offer for offer in offered if fold(offer.cls.name) == fold(name)]
        return named or [offer for offer in offered if offer.cls.title and fold(offer.cls.title) == fold(name)]

    def _bots_named(self, name: str, game: str) -> list[Offer[Bot]]:
        offered = self.offers(game).bots
        return [offer for offer in offered if fold(offer.cls.name) == fold(name) and plays(offer.cls, game)]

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
        """Return a board, and the game that it is for."""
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
    """Return a game by name, on a board given by name or file. `plugins` is one folder or several."""
    return Catalog(plugins).load_game(name, board, options)


def plugin_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise DicecourtError(f"{folder}: no such folder of plugins")
    return [path for path in sorted(folder.glob("*.py")) if path.name[0] not in "._" and path.name != "setup.py"]


def _each_once(paths: Iterable[Path]) -> tuple[Path, ...]:
    """Return the paths without those that only lead to an earlier one by another way, such as a link."""
    first_ways: dict[str, Path] = {}
    for path in paths:
        first_ways.setdefault(os.path.realpath(path), path)
    return tuple(first_ways.values())


def _is_installed_from(plugin: object, path: Path) -> bool:
    """Say whether an installed plugin is this file, or a copy of it and of the helpers beside it."""
    file = getattr(plugin, "__file__", None)
    try:
        if not file or Path(file).read_bytes() != path.read_bytes():
            return False
    except OSError:  # a file that cannot be read is reported when it is loaded
        return False
    # The loader knows a file by its content and its helpers', so it gives one module for two copies.
    return os.path.samefile(file, path) or load_plugin_file(Path(file)) is load_plugin_file(path)


def _source_of(cls: type[Bot] | type[Game]) -> object:
    """Return what tells one game or bot from another.

    The class itself will not do: a file in a plugin folder runs once as a plugin, and again if a neighbour imports it.
    """
    file = file_of(cls)
    if file is None:
        return cls
    games = games_of(cls) if issubclass(cls, Bot) else None
    return os.path.realpath(file), cls.__qualname__, cls.name, games


@cache
def _built_in_offers(plugin: object) -> Offers:
    return _offers_of(plugin, BUILT_IN)


def _offers_of(plugin: Any, origin: str, needs_no_hook: bool = False) -> Offers:
    manager = pluggy.PluginManager(hooks.PROJECT)  # one for each plugin, so that a failure is that plugin's alone
    manager.add_hookspecs(hooks)
    try:
        manager.register(plugin)
        manager.check_pending()
    except pluggy.PluginValidationError as error:
        heading, *details = str(error).splitlines()  # where there are details, the heading only names the module
        raise DicecourtError("; ".join(details) or heading) from None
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
    """Return the message for several offers of one name, or an empty one if there is no clash."""
    if len(offers) < 2:
        return ""
    origins = listing([origin for _, origin in offers], "and")
    return f"{len(offers)} {kind}s are named {offers[0].cls.name}, from {origins}; rename or remove one"
