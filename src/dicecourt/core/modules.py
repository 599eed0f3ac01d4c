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

SCRIPT = "dicecourt_script"
_IMPORT = re.compile(r"^.*import.*$", re.MULTILINE)


class UserPackage:
    """A user's file and the modules beside it, as a package with a name of our choosing.

    Putting the folder on `sys.path` would be simpler, but a helper called `random.py` would then replace Python's
    for NumPy and for us too. So the user's own `import` statements are treated as relative to this package.
    """

    def __init__(self, name: str, main: Path, folders: Sequence[Path], installed: Collection[str] = ()) -> None:
        """`installed` has the names of its modules of which this process may have imported another copy."""
        self.name = name
        self.main = main
        self.folders = list(map(str, folders))
        self._aliases: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._neighbours: dict[str, bool] = {}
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
        """Meanwhile `importlib` and `pickle`, which use no `import` statement, find the neighbours too."""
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

    def has(self, name: str) -> bool:
        """Does `import name` mean a neighbour?"""
        if name not in self._neighbours:
            is_possible = name not in ("dicecourt", "__main__", *sys.builtin_module_names)
            spec = PathFinder.find_spec(name, self.folders) if is_possible else None
            self._neighbours[name] = False  # for the search below
            if spec and spec.origin and name in sys.stdlib_module_names:
                self._neighbours[name] = self._is_helper(name, Path(spec.origin))
            elif spec:  # as in Python, a folder with no __init__.py gives way to what is installed
                installed = None if spec.origin else sys.modules.get(name) or importlib.util.find_spec(name)
                is_installed = getattr(installed, "origin", None) or getattr(installed, "__file__", None)
                self._neighbours[name] = not is_installed and bool(spec.origin or _holds_code(spec))
        return self._neighbours[name]

    def _is_helper(self, name: str, path: Path) -> bool:
        """A bot called `random.py` does not replace Python's module, unless the user's code takes something from it."""
        source = path.read_bytes()
        if not re.search(rb"class \w+\(.*Bot\)", source):
            return True
        defined = b"|".join(re.findall(rb"(?m)^(?:class |def |(?=\w+ *[=:]))(\w+)", source))
        uses = rb"from %b import(?: *\*|(?:.*|\s*\([^)]*)\b(?:%b)\b)|\b(?:%b)\.(?:%b)\b"
        aliases = [
            alias for text in self._sources for alias in re.findall(rb"import %b as (\w+)" % name.encode(), text)
        ]
        pattern = uses % (name.encode(), defined, b"|".join([name.encode(), *aliases]), defined)
        return path != self.main and any(re.search(pattern, text) for text in self._sources)

    def note_source(self, source: bytes) -> None:
        self._sources.append(source)
        self._neighbours = {name: True for name, is_own in self._neighbours.items() if is_own}

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        is_statement = globals is not None and not isinstance(fromlist, list)  # `pickle` passes a list
        if is_statement and not level and self.has(name.partition(".")[0]):
            globals, level = {"__package__": self.name}, 1
        return builtins.__import__(name, globals, locals, fromlist, level)

    def find_added(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """A module that is no neighbour, but that should be read as one. None leaves it to Python."""
        return None


def _holds_code(spec: ModuleSpec) -> bool:
    return any(any(Path(folder).rglob("*.py")) for folder in spec.submodule_search_locations or ())


class _SourceLoader(SourceFileLoader):
    """It never reads or writes a .pyc, which can outlive an edit made within the same second."""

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
    def __init__(self, package: UserPackage) -> None:
        self._package = package

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        sys.modules[name] = self._package._aliases[name] = importlib.import_module(f"{self._package.name}.{name}")


class _Finder:
    packages: dict[str, UserPackage] = {}
    open: list[UserPackage] = []  # those that are found by their plain names too

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if owner := cls.packages.get(top):
            return cls._from_source(PathFinder.find_spec(name, path), owner)
        for package in reversed(cls.open):
            is_own = top in package._aliases if path else top not in sys.stdlib_module_names and package.has(top)
            if is_own:
                exists = not path or PathFinder.find_spec(name.rpartition(".")[2], path)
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
    """The package of a class that comes from a user's file."""
    return _Finder.packages.get(str(getattr(sys.modules.get(cls.__module__), "__package__", "")).partition(".")[0])


def load_plugin_file(path: Path, data_hash: bytes = b"") -> ModuleType:
    # It is named by its content, so that a class pickled here is found again in a worker, wherever the file is there.
    content = os.fsencode(path.name) + _with_neighbours(path) + data_hash
    name = f"dicecourt_plugin_{hashlib.sha256(content).hexdigest()[:16]}"
    if name in sys.modules:
        _Finder.packages[f"{name}_folder"].main = path  # the equal file that was loaded may have gone
        return sys.modules[name]
    package = UserPackage(f"{name}_folder", path, [path.parent])
    with package.by_plain_names():
        return package.run(name)


def load_callers_module(name: str, path: Path) -> None:
    """So that the classes of another process can be unpickled: its script, say, or a module that pytest loaded."""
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


def _with_neighbours(path: Path) -> bytes:
    """A file and the neighbours that it imports, in which two equal files may differ."""
    files, texts = [path], []
    unseen = {name.removesuffix(".py") for name in os.listdir(path.parent)} - {path.stem, "dicecourt"}
    for file in files:
        texts.append(file.read_bytes())
        for name in sorted(
            unseen.intersection(re.findall(r"\w+", " ".join(_IMPORT.findall(texts[-1].decode("latin-1")))))
        ):
            unseen.remove(name)
            module = path.with_name(f"{name}.py")
            files += [module] if module.is_file() else sorted(path.with_name(name).rglob("*.py"))
    return b"\0".join(texts)


def file_of(cls: type) -> Path | None:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return Path(file) if file and os.path.isfile(file) else None


def bots_in(module: ModuleType) -> list[type[Bot]]:
    """The bot classes that a module itself defines and that can choose."""
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    own = [cls for cls in classes if issubclass(cls, Bot) and cls.__module__ == module.__name__]
    return [cls for cls in own if cls.choose is not Bot.choose and not inspect.isabstract(cls)]


def place_and_cause(error: BaseException, path: Path | None) -> str:
    """`file:line: cause`, at the last line of the user's file that ran."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{error.filename}:{error.lineno}: {cause(error)}"
    return f"{path}:{lines[-1]}: {cause(error)}" if lines else cause(error)
