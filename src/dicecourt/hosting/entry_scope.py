"""What surrounds the calls of a bot that was entered as a file or a folder: its imports and its working directory."""

import _thread
import hashlib
import itertools
import os
import site
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path

from dicecourt.core.import_scope import ImportScope, SourceLoader
from dicecourt.core.modules import modules_in, shadows_python
from dicecourt.entries.entry import Entry, EntryChanged
from dicecourt.support.errors import DicecourtError

_numbers = itertools.count(1)


class CannotShare(DicecourtError):
    """Stops the run: an entrant's imports could reach another's."""


class EntryScope(ImportScope):
    def __init__(self, entry: Entry, path: Path, is_alone: bool) -> None:
        """`path` is the bot's file. A scope that `is_alone` in its process is never left."""
        self.entry, self.path, self.is_alone = entry, path, is_alone
        bundle = entry.bundle
        folders = list(dict.fromkeys([path.parent, bundle.root])) if bundle.is_copy else [path.parent]
        self._digests = {} if bundle.is_copy else {bundle.root / name: sha for name, sha in bundle.files.items()}
        self._search_path, self._way_back, self._threads = list(sys.path), "", 0
        super().__init__(f"dicecourt_entry_{next(_numbers)}", folders, _own_names(entry, path, folders))

    def read(self, path: Path) -> bytes:
        source = path.read_bytes()
        if path in self._digests:
            if hashlib.sha256(source).hexdigest() != self._digests[path]:
                raise EntryChanged(f"{path} was changed during the run")
        elif path != self.path and not (self.entry.bundle.is_copy and path.is_relative_to(self.entry.bundle.root)):
            print(
                f"warning: {self.entry.source} loads {path}, which its entry_hash does not cover;"
                " name that module in an import statement, or enter a folder that holds both",
                file=sys.stderr,
            )
        return source

    def find_elsewhere(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """What a bot reaches by adding to `sys.path` is its own code too."""
        added = self._added_folders()
        spec = PathFinder.find_spec(name, path) if added and name not in sys.builtin_module_names else None
        if not (spec and spec.origin and isinstance(spec.loader, SourceFileLoader)):
            return None
        if _is_library(spec.origin) or not any(map(Path(os.path.abspath(spec.origin)).is_relative_to, added)):
            return None
        spec.loader = SourceLoader(name, os.path.abspath(spec.origin), self)
        return spec

    def _added_folders(self) -> list[str]:
        added = [os.path.abspath(folder) for folder in sys.path if folder not in self._search_path]
        return [folder for folder in added if not _is_library(folder)]

    def enter(self) -> None:
        if ImportScope.entered is not self:
            super().enter()
            self._threads = _thread._count()
            if not self.is_alone:
                self._search_path = list(sys.path)
            if self.entry.bundle.is_copy:
                self._way_back = os.getcwd()
                os.chdir(self.entry.bundle.root)

    def leave(self) -> None:
        if self.is_alone or ImportScope.entered is not self:
            return
        super().leave()
        if self._way_back:
            os.chdir(self._way_back)
        # What `needs_own_process` could not tell from the source.
        if sys.path != self._search_path and self._added_folders():
            sys.path[:] = self._search_path
            raise CannotShare(f"{self.entry.source} changes sys.path, so it cannot share a process; use --isolate")
        if self.names and _thread._count() > self._threads:
            raise CannotShare(f"{self.entry.source} leaves a thread running, so it needs --isolate")


def in_users_terms(text: str, entry: Entry, scope: ImportScope | None) -> str:
    """Without the names of the scratch copy and of the private package."""
    bundle = entry.bundle
    if bundle.is_copy:
        is_named = bundle.origins and not entry.source.startswith("git:")
        origin = str(bundle.origins[0]) if is_named else entry.source
        if entry.path and origin.endswith(f"/{entry.path.name}") and entry.path.suffix == ".py":
            origin = os.path.dirname(origin)
        text = text.replace(str(bundle.root), origin)
    return text.replace(f"{scope.package}.", "").replace(scope.package, ".") if scope else text


def _own_names(entry: Entry, path: Path, folders: Sequence[Path]) -> set[str]:
    if entry.bundle.is_copy:
        names = {name for folder in folders for name in modules_in(folder)}
        # Never empty, so that the scope is always entered.
        return {name for name in names if name != path.stem or name not in sys.stdlib_module_names} | {"__entry__"}
    files = [file for file in entry.bundle.paths() if file.suffix == ".py" and file.is_relative_to(path.parent)]
    names = {file.relative_to(path.parent).parts[0].removesuffix(".py") for file in files if file != path}
    # Python would not even ask for a neighbour whose name this process has imported for itself.
    taken = {file.removesuffix(".py") for file in os.listdir(path.parent) if file.endswith(".py")} & sys.modules.keys()
    names |= taken - sys.stdlib_module_names - {path.stem, "__main__"}
    names |= {path.stem} if names else set()
    return {name for name in names if name not in sys.stdlib_module_names or shadows_python(path.parent, name)} - {
        "dicecourt"
    }


def _is_library(path: str) -> bool:
    installed = os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()
    return any(map(Path(path).is_relative_to, installed))
