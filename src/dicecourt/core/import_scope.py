"""Gives a user's file imports of its own, in a process that it shares with others.

Its neighbours are modules of a private package, to which its `import` statements lead at any time and in any thread.
`importlib` and `pickle` look in `sys.modules` instead, so the plain names are there too while the scope is entered.
"""

import builtins
import importlib
import opcode
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, ClassVar

_IMPORT_STATEMENT = opcode.opmap["IMPORT_NAME"]
_scopes: dict[str, "ImportScope"] = {}  # by package


class ImportScope:
    entered: ClassVar["ImportScope | None"] = None

    def __init__(self, package: str, folders: Sequence[Path], names: Iterable[str]) -> None:
        """`names` are the neighbours known so far. They come before any other module of the same name."""
        self.package, self.folders, self.names = package, folders, set(names)
        self._aliases: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._shadows = not self.names.isdisjoint(sys.stdlib_module_names)
        self._import_elsewhere = builtins.__import__
        self.builtins = vars(builtins) | {"__import__": self._import} if self.names else vars(builtins)
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = list(map(str, folders))
        sys.modules[package], _scopes[package] = module_from_spec(spec), self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    def read(self, path: Path) -> bytes:
        return path.read_bytes()

    def find_elsewhere(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """A module that is no neighbour. None leaves it to Python."""
        return None

    def run(self, path: Path, name: str) -> ModuleType:
        """The file as a module of that name."""
        loader = SourceLoader(name, str(path), self)
        spec = spec_from_file_location(name, path, loader=loader, submodule_search_locations=None)
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        if spec.parent != self.package:
            module.__package__, module.__spec__ = self.package, None
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def enter(self) -> None:
        if ImportScope.entered is self:
            return
        if ImportScope.entered:
            ImportScope.entered.leave()
        ImportScope.entered, modules = self, sys.modules
        if clashes := [name for name in self.names if name in modules]:
            self._shadows = True
            if packages := tuple(f"{name}." for name in clashes if hasattr(modules[name], "__path__")):
                clashes += [name for name in list(modules) if name.startswith(packages)]
            self._hidden = {name: modules.pop(name) for name in clashes}
        modules.update(self._aliases)
        if self._shadows:
            self._import_elsewhere, builtins.__import__ = builtins.__import__, self._import_for_library

    def leave(self) -> None:
        if ImportScope.entered is not self:
            return
        ImportScope.entered = None
        for name in self._aliases:
            sys.modules.pop(name, None)
        if self._shadows:
            builtins.__import__ = self._import_elsewhere
            sys.modules.update(self._hidden)
            self._hidden = {}

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """The `__import__` of the user's modules."""
        top = name.partition(".")[0]
        if level or top not in self.names or not _is_statement(globals, fromlist):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = self._import_elsewhere(f"{self.package}.{name}", None, None, fromlist, 0)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def _import_for_library(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """A library that imports `random` means Python's, even when the user has a `random.py`."""
        is_harmless = name in sys.modules and name.partition(".")[0] not in self.names and not fromlist
        is_ours = level and scope_of(globals or {}) is self
        if is_harmless or is_ours or ImportScope.entered is not self or not _is_statement(globals, fromlist):
            return self._import_elsewhere(name, globals, locals, fromlist, level)
        ImportScope.leave(self)
        try:
            return self._import_elsewhere(name, globals, locals, fromlist, level)
        finally:
            ImportScope.enter(self)

    def has(self, name: str) -> bool:
        """Is there such a neighbour? One that was not known is from now on."""
        if name not in self.names and may_be_neighbour(name) and name not in sys.stdlib_module_names:
            spec = PathFinder.find_spec(name, list(map(str, self.folders)))
            # As in Python, a folder with no __init__.py gives way to what is installed.
            if spec and (spec.origin or (_holds_code(spec) and not _is_installed(name))):
                self.names.add(name)
        return name in self.names

    def alias(self, name: str) -> None:
        sys.modules[name] = self._aliases[name] = importlib.import_module(f"{self.package}.{name}")


def scope_of(module_globals: Mapping[str, object]) -> ImportScope | None:
    return _scopes.get(str(module_globals.get("__package__")).partition(".")[0])


def may_be_neighbour(name: str) -> bool:
    return name.isidentifier() and name not in ("dicecourt", "__main__", "__init__", *sys.builtin_module_names)


def _is_statement(globals: object, fromlist: object) -> bool:
    """Otherwise the caller, such as `pickle`, goes on to look in `sys.modules`."""
    return globals is not None and not isinstance(fromlist, list)


def _holds_code(spec: ModuleSpec) -> bool:
    return any(any(Path(folder).rglob("*.py")) for folder in spec.submodule_search_locations or ())


def _is_installed(name: str) -> bool:
    specs = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not _Finder)
    return any(spec and spec.origin for spec in specs)


class SourceLoader(SourceFileLoader):
    """Never reads or writes a .pyc, which can outlive an edit made within the same second."""

    def __init__(self, name: str, path: str, scope: ImportScope) -> None:
        super().__init__(name, path)
        self.scope = scope

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.scope.read(Path(self.path)), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.scope.builtins
        super().exec_module(module)


class _AliasLoader(Loader):
    def __init__(self, scope: ImportScope) -> None:
        self.scope = scope

    def exec_module(self, module: ModuleType) -> None:
        self.scope.alias(module.__name__)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if scope := _scopes.get(top):
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
                spec.loader = SourceLoader(name, spec.origin, scope)
            return spec
        scope = _asking_scope(sys._getframe(1))
        if scope and ImportScope.entered in (None, scope) and (top in scope.names if path else scope.has(top)):
            scope.enter()
            if path and not PathFinder.find_spec(name.rpartition(".")[2], path):
                return None
            return ModuleSpec(name, _AliasLoader(scope))
        scope = scope or ImportScope.entered
        return scope.find_elsewhere(name, path) if scope else None


def _asking_scope(frame: FrameType | None) -> ImportScope | None:
    """Whose import this is: that of the nearest user's code on the stack, unless it is a library's own statement."""
    while frame:
        if scope := scope_of(frame.f_globals):
            return scope
        if frame.f_code.co_code[frame.f_lasti] == _IMPORT_STATEMENT:
            return None
        frame = frame.f_back
    return ImportScope.entered
