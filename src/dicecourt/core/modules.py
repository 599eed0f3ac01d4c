"""Loads a user's Python file: an entrant's bot, or a plugin."""

import builtins
import codecs
import contextlib
import hashlib
import importlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
from collections.abc import Collection, Iterator, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from dicecourt.core.bot import Bot
from dicecourt.support.errors import cause
from dicecourt.support.imports import names_taken_from, with_imports

SCRIPT = "dicecourt_script"
_BOT_CLASS = re.compile(rb"class \w+\(.*Bot\)")
_DEFINED_NAME = re.compile(rb"(?m)^(?:class |def |(?=\w+ *[=:]))(\w+)")


class UserPackage:
    """A user's file and the modules beside it, as a package with a name of our choosing.

    The user's own `import` statements are treated as relative to this package. Putting the folder on `sys.path`
    would be simpler, but it fails in two ways:

    - Plugins, `load_bot` and `--only` load several users' files into one process, and each must get its own `utils`.
    - Even in a bot's own process, a helper called `random.py` would lose to Python's, which is imported already, or
      else replace it for NumPy and for us too.
    """

    def __init__(self, name: str, main: Path, folders: Sequence[Path], installed: Collection[str] = ()) -> None:
        """`installed` has the names of its modules of which this process may have imported another copy."""
        self.name = name
        self.main = main
        self.folders = list(map(str, folders))
        self._main_name = ""  # of the main file's module, once that has run
        self._aliases: dict[str, ModuleType] = {}  # the modules that have been asked for by their plain names
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._neighbours: dict[str, bool] = {}  # the answers of `has`
        self._other_copies = [module for module in sys.modules if module.partition(".")[0] in installed]
        self._sources: list[bytes] = []  # of the modules that it has run
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = self.folders
        sys.modules[name] = importlib.util.module_from_spec(spec)
        _Finder.packages[name] = self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    def read(self, path: Path) -> bytes:
        return path.read_bytes()

    def run(self, name: str) -> ModuleType:
        """Run the main file as the module of this name."""
        path = self.main
        self._main_name = name
        loader = _SourceLoader(name, str(path), self)
        spec = importlib.util.spec_from_file_location(name, path, loader=loader, submodule_search_locations=None)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        if spec.parent != self.name:
            module.__package__, module.__spec__ = self.name, None
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    @contextlib.contextmanager
    def by_plain_names(self) -> Iterator[None]:
        """Let `importlib` and `pickle`, which use no `import` statement, find the neighbours too."""
        hidden = {name: sys.modules.pop(name) for name in {*self._aliases, *self._other_copies} & sys.modules.keys()}
        sys.modules.update(self._aliases)
        _Finder.open.append(self)
        try:
            yield
        finally:
            _Finder.open.remove(self)
            for name in self._aliases:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)

    def move_to(self, folder: Path) -> None:
        """Make its modules refer to this folder, which holds the same files as the folder of its main file."""
        old_folder = self.main.parent
        if folder == old_folder:
            return
        self.main = folder / self.main.name
        self.folders[:] = [str(folder)]  # this list is the package's own `__path__`
        sys.modules[self._main_name].__file__ = str(self.main)
        for name, module in list(sys.modules.items()):
            if name.startswith(f"{self.name}.") and module.__name__ == name:
                if file := vars(module).get("__file__"):
                    module.__file__ = os.path.normpath(folder / os.path.relpath(file, old_folder))
                if "__path__" in vars(module):
                    module.__path__ = [str(folder.joinpath(*name.split(".")[1:]))]

    def has(self, name: str) -> bool:
        """Say whether `import name` means a neighbour."""
        if name not in self._neighbours:
            self._neighbours[name] = False  # the search for an installed module comes back here
            self._neighbours[name] = self._is_neighbour(name)
        return self._neighbours[name]

    def _is_neighbour(self, name: str) -> bool:
        if name in ("dicecourt", "__main__", *sys.builtin_module_names):
            return False
        spec = PathFinder.find_spec(name, self.folders)
        if spec is None:
            return False
        if spec.origin is None:  # as in Python, a folder with no __init__.py gives way to what is installed
            return not _is_installed(name) and _holds_code(spec)
        return name not in sys.stdlib_module_names or self._replaces_standard_module(name, Path(spec.origin))

    def _replaces_standard_module(self, name: str, path: Path) -> bool:
        """A helper called `random.py` does. A bot of that name does only if the user's code takes something from it."""
        source = path.read_bytes()
        if not _BOT_CLASS.search(source):
            return True
        if path == self.main:
            return False
        offered = {"*", *[word.decode() for word in _DEFINED_NAME.findall(source)]}
        return any(offered & names_taken_from(name, text) for text in self._sources)

    def note_source(self, source: bytes) -> None:
        """Record a module that is about to run. It may take something from a file that was no neighbour until now."""
        self._sources.append(source)
        self._neighbours = {name: True for name, is_own in self._neighbours.items() if is_own}

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        is_statement = globals is not None and not isinstance(fromlist, list)  # `pickle` passes a list
        if is_statement and not level and self.has(name.partition(".")[0]):
            globals, level = {"__package__": self.name}, 1
        return builtins.__import__(name, globals, locals, fromlist, level)

    def find_added(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Find a module that is no neighbour, but that should be read as one. None leaves it to Python."""
        return None


def _is_installed(name: str) -> bool:
    """Say whether Python has a module of this name that is more than a folder."""
    if name in sys.modules:
        return bool(getattr(sys.modules[name], "__file__", None))
    spec = importlib.util.find_spec(name)
    return bool(spec and spec.origin)


def _holds_code(spec: ModuleSpec) -> bool:
    return any(any(Path(folder).rglob("*.py")) for folder in spec.submodule_search_locations or ())


class _SourceLoader(SourceFileLoader):
    """Loads a user's module. It never reads or writes a .pyc, which can outlive an edit made in the same second."""

    def __init__(self, name: str, path: str, package: UserPackage) -> None:
        super().__init__(name, path)
        self._package = package

    def get_code(self, fullname: str) -> CodeType:
        source = self._package.read(Path(self.path))
        if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise SyntaxError(
                "the file is in UTF-16, which Python cannot read; save it as UTF-8", (self.path, 1, 1, "")
            )
        self._package.note_source(source)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._package._builtins
        super().exec_module(module)


class _AliasLoader(Loader):
    """Answers a plain name with the module that the user's `import` statement gets."""

    def __init__(self, package: UserPackage) -> None:
        self._package = package

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        sys.modules[name] = self._package._aliases[name] = importlib.import_module(f"{self._package.name}.{name}")


class _Finder:
    """Stands first on `sys.meta_path`, and finds the modules of every `UserPackage`."""

    packages: dict[str, UserPackage] = {}
    open: list[UserPackage] = []  # those that are found by their plain names too

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if owner := cls.packages.get(top):
            return cls._from_source(PathFinder.find_spec(name, path), owner)
        for package in reversed(cls.open):
            if not path and top not in sys.stdlib_module_names and package.has(top):
                return ModuleSpec(name, _AliasLoader(package))
            if path and top in package._aliases:  # a module within one of its packages
                exists = PathFinder.find_spec(name.rpartition(".")[2], path)
                return ModuleSpec(name, _AliasLoader(package)) if exists else None
            if spec := package.find_added(name, path):
                return cls._from_source(spec, package)
        return None

    @staticmethod
    def _from_source(spec: ModuleSpec | None, package: UserPackage) -> ModuleSpec | None:
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceLoader(spec.name, os.path.abspath(spec.origin), package)
        return spec


def package_of(cls: type) -> UserPackage | None:
    """Return the package of a class, if that comes from a user's file."""
    parent = getattr(sys.modules.get(cls.__module__), "__package__", None) or ""
    return _Finder.packages.get(parent.partition(".")[0])


def load_plugin_file(path: Path, data_hash: bytes = b"") -> ModuleType:
    """Run a plugin's file, once for each process, however it is reached. `data_hash` covers any data that it reads."""
    path = path.absolute()
    # It is named by its content, so that a class pickled here is found again in a worker, wherever the file is there.
    code = b"\0".join(file.read_bytes() for file in with_imports(path, path.parent))
    name = f"dicecourt_plugin_{hashlib.sha256(os.fsencode(path.name) + code + data_hash).hexdigest()[:16]}"
    if name in sys.modules:
        _Finder.packages[f"{name}_folder"].move_to(path.parent)  # the equal files that were run may have gone
        return sys.modules[name]
    package = UserPackage(f"{name}_folder", path, [path.parent])
    with package.by_plain_names():
        return package.run(name)


def load_callers_module(name: str, path: Path) -> None:
    """Load the caller's script, say, or a module that pytest loaded there, so that its classes can be unpickled."""
    if name == "__main__":
        module = sys.modules[name] = sys.modules[SCRIPT] = ModuleType(SCRIPT)
    else:
        with contextlib.suppress(ModuleNotFoundError):
            if name in sys.modules or importlib.util.find_spec(name):
                return
        sys.modules.setdefault(top := name.partition(".")[0], ModuleType(top))
        module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))


def file_of(cls: type) -> Path | None:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return Path(file) if file and os.path.isfile(file) else None


def bots_in(module: ModuleType) -> list[type[Bot]]:
    """Return the bot classes that a module itself defines and that can choose."""
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    own = [cls for cls in classes if issubclass(cls, Bot) and cls.__module__ == module.__name__]
    return [cls for cls in own if cls.choose is not Bot.choose and not inspect.isabstract(cls)]


def place_and_cause(error: BaseException, path: Path | None) -> str:
    """Return `file:line: cause`, at the last line of the user's file that ran."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{error.filename}:{error.lineno}: {cause(error)}"
    return f"{path}:{lines[-1]}: {cause(error)}" if lines else cause(error)
