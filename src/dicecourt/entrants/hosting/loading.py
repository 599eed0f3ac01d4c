"""From an entry to a `Player` in this process. This is the only place where an entrant's file is imported."""

import atexit
import contextlib
import enum
import hashlib
import inspect
import itertools
import os
import site
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from dicecourt.core.bot import Bot, CompiledBot, games_of, plays
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.game import Game
from dicecourt.core.modules import UserPackage, bots_in, package_of, place_and_cause
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entries.entry import Entry, EntryChanged
from dicecourt.entrants.hosting.limits import crash
from dicecourt.entrants.hosting.python_bot import PythonPlayer
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing

_numbers = itertools.count(1)
_for_good = contextlib.ExitStack()
atexit.register(_for_good.close)  # left to the interpreter's teardown, it would fail noisily
unexpected_imports: list[Path] = []  # the helpers that bots in this worker turned out to need


class Home(enum.Enum):
    """Whose process a Python bot is loaded into."""

    OWN = enum.auto()
    WORKER = enum.auto()  # shared with other self-contained bots
    CALLER = enum.auto()  # the user's, where a debugger works. It must be left as it was found


def is_compiled(bot: type[Bot] | None) -> bool:
    return bot is not None and bot.choose is CompiledBot.choose and bot.__module__.startswith("dicecourt.")


class EntryPackage(UserPackage):
    """The modules of an entry that is a file or a folder."""

    def __init__(self, entry: Entry, main: Path, home: Home) -> None:
        bundle = entry.bundle
        folders = [main.parent]
        if bundle.is_copy:  # its author may have started it from any folder above it, or from beside the whole project
            folders += [entry.folder, *[folder for folder in main.parents if folder.is_relative_to(bundle.root.parent)]]
        folders += entry.packages.values()
        super().__init__(f"dicecourt_entry_{next(_numbers)}", main, list(dict.fromkeys(folders)), entry.packages)
        self._entry = entry
        self._home = home
        self._digests = {} if bundle.is_copy else {bundle.root / name: sha for name, sha in bundle.files.items()}
        self._search_path = list(sys.path)

    def read(self, path: Path) -> bytes:
        bundle = self._entry.bundle
        if self._home is Home.WORKER and path != self.main:
            unexpected_imports.append(path)
            raise ImportError(f"{path} cannot be loaded in a shared process")
        source = path.read_bytes()
        if path in self._digests:
            if hashlib.sha256(source).hexdigest() != self._digests[path]:
                raise EntryChanged(f"{path} was changed during the run")
        elif path != self.main and not (bundle.is_copy and path.is_relative_to(bundle.root)):
            print(
                f"warning: {self._entry.source} loads {path}, which its entry_hash does not cover;"
                " name that module in an import statement, or enter a folder that holds both",
                file=sys.stderr,
            )
        return source

    def find_added(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """What a bot reaches by adding to `sys.path` is its own code too."""
        added = [os.path.abspath(folder) for folder in sys.path if folder not in self._search_path]
        spec = PathFinder.find_spec(name, path) if added and name not in sys.builtin_module_names else None
        if not (spec and spec.origin):
            return None
        libraries = os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()
        is_within = Path(os.path.abspath(spec.origin)).is_relative_to
        return spec if any(map(is_within, added)) and not any(map(is_within, libraries)) else None


class _Visit:
    """Lends this process to a bot for one call, with its own working directory and search path."""

    def __init__(self, package: UserPackage, folder: Path | None) -> None:
        self._package = package
        self._folder = os.fspath(folder or os.getcwd())
        self._search_path = list(sys.path)

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        ours = list(sys.path)
        sys.path[:] = self._search_path
        with contextlib.chdir(self._folder), self._package.by_plain_names():
            try:
                yield
            finally:
                self._folder = os.getcwd()
                self._search_path = list(sys.path)
                sys.path[:] = ours


def load_here(entry: Entry, game: Game, home: Home = Home.CALLER) -> tuple[Player, str]:
    """Return the player, and what the bot calls itself. Raises `Forfeit` with the file, line and cause."""
    package: UserPackage | None = None
    try:
        if entry.path:
            package = EntryPackage(entry, entry.path, home)
        elif entry.bot:
            package = package_of(entry.bot)
        return _load(entry, game, package, home)
    except EntryChanged:
        raise
    except BaseException as error:
        origin = error.__cause__ if isinstance(error, Forfeit) and error.__cause__ else error
        if not isinstance(crash(origin), Forfeit):
            raise
        path = entry.path
        frames = traceback.extract_tb(origin.__traceback__)
        if path is None and frames and not isinstance(origin, DicecourtError):
            path = Path(frames[-1].filename)
        raise Forfeit("crash", in_users_terms(entry, package, place_and_cause(origin, path))) from None


def _load(entry: Entry, game: Game, package: UserPackage | None, home: Home) -> tuple[Player, str]:
    visit = _move_in(entry, package, home) if package else None
    bot = entry.bot
    if bot is None:
        assert entry.path is not None
        assert package is not None
        with visit() if visit else contextlib.nullcontext():
            module = package.run(f"{package.name}.{entry.path.stem.replace('.', '_')}")
        bot = _class_in(module, entry.path, entry.class_name or entry.found_class, game.name)
    check_class(bot, game, entry.parameters)
    if is_compiled(bot) and issubclass(bot, CompiledBot):
        return bot(**entry.parameters).player(), bot.name
    player = PythonPlayer(game, bot, entry.parameters, visit, partial(in_users_terms, entry, package))
    player.begin(new_engine_state(game, ["a"] * game.seats[0], 0), 0, 0)  # so that a bad __init__ shows now
    return player, str(bot.name)


def _move_in(entry: Entry, package: UserPackage, home: Home) -> _Visit | None:
    """Give a bot its folder and its modules for good. The caller's process is only lent, so return a visit there."""
    visit = _Visit(package, entry.folder if entry.has_own_folder else None)
    if home is Home.CALLER:
        return visit
    if entry.path or home is Home.OWN:
        _for_good.enter_context(visit())
    return None


def in_users_terms(entry: Entry, package: UserPackage | None, text: str) -> str:
    """Return a message without the names that we gave to the entry's copy and to its package."""
    bundle = entry.bundle
    if bundle.is_copy:
        is_named = bundle.origins and not entry.source.startswith("git:")
        origin = str(bundle.origins[0]) if is_named else entry.source
        if entry.path and origin.endswith(f"/{entry.path.name}") and entry.path.suffix == ".py":
            origin = os.path.dirname(origin)
        text = text.replace(str(bundle.root), origin)
    return text.replace(f"{package.name}.", "").replace(package.name, ".") if package else text


def _class_in(module: ModuleType, path: Path, class_name: str, game: str) -> type[Bot]:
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


def check_class(bot: type[Bot], game: Game, parameters: Mapping[str, object]) -> None:
    """Raise `DicecourtError` unless this class can play this game with these parameters."""
    if not plays(bot, game.name):
        raise DicecourtError(f"it plays {listing(games_of(bot) or (), 'and')}, not {game.name}")
    if bot.choose is Bot.choose:
        raise DicecourtError(f"{bot.__name__} has no choose method")
    signature = inspect.Signature() if bot.__init__ is object.__init__ else inspect.signature(bot)
    try:
        signature.bind(**parameters)
    except TypeError as error:
        takes = listing(signature.parameters, "and") if signature.parameters else "no parameters"
        raise DicecourtError(f"{bot.__name__} takes {takes}: {error}") from None
