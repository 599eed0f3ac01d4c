"""Finds the modules that an entry has of its own, where an installed copy would otherwise be imported.

An author who installs their project imports it by name from anywhere. That copy is today's code, or stale, and is
not the entry's.
"""

import importlib.util
import os
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import imported_names, with_imports
from dicecourt.support.words import listing

_PROJECT_MARKS = "pyproject.toml", "setup.py", ".git"


class Tree(NamedTuple):
    """Where an entry's own modules may lie."""

    top: Path
    code: Collection[Path] | None = None  # all its Python files; with None, only the usual folders are looked at

    @classmethod
    def around(cls, file: Path) -> "Tree":
        """Return the project that holds a file on disk."""
        projects = [folder for folder in file.parents if any(os.path.exists(folder / x) for x in _PROJECT_MARKS)]
        return cls(projects[0] if projects else file.parent)

    @classmethod
    def of_copy(cls, root: Path) -> "Tree":
        return cls(root, set(root.rglob("*.py")))

    def folder_with(self, name: str, start: Path) -> Path | None:
        """Return the folder with this tree's own module of that name, if a module of that name is installed too."""
        installed = _installed_at(name)
        if installed is None:
            return None
        above = [folder for folder in [start, *start.parents] if folder.is_relative_to(self.top)]
        for folder in [place for each in above for place in (each, each / "src")]:
            if self._has(folder / f"{name}.py") or self._has(folder / name / "__init__.py"):
                return folder
            if self._is_source_of(folder / name, installed / name):
                return folder
        found = set()
        for file in self.code or ():
            if file.match(f"{name}/__init__.py") and not self._has(file.parent.parent / "__init__.py"):
                found.add(file.parent.parent)
            elif file.match(f"{installed.name}/{name}.py"):  # it was installed from the folder of that name
                found.add(file.parent)
            elif file.match(f"{installed.name}/{name}/*.py"):
                found.add(file.parent.parent)
        if len(found) > 1:
            places = listing(sorted(os.path.relpath(folder, self.top) for folder in found), "and")
            raise DicecourtError(f"it imports {name}, which is in {places}; keep one, or enter the folder of one")
        return found.pop() if found else None

    def _is_source_of(self, folder: Path, installed: Path) -> bool:
        """Say whether a folder with no `__init__.py` is that installed package, going by the names of their modules."""
        if os.path.isfile(installed / "__init__.py"):
            return False
        code = folder.rglob("*.py") if self.code is None else self.code
        return any(os.path.isfile(installed / file.relative_to(folder)) for file in code if file.is_relative_to(folder))

    def _has(self, file: Path) -> bool:
        return os.path.isfile(file) if self.code is None else file in self.code


def own_packages(files: Iterable[Path], start: Path, tree: Tree, names: Iterable[str] = ()) -> dict[str, Path]:
    """Return the folder of each of the tree's modules that is among `names`, or that these files come to import."""
    files = list(files)
    packages = _package_around(start)
    settled: set[str] = set()
    while True:
        code = {path for file in files for path in with_imports(file, start, packages)}
        wanted = imported_names(code).union(names)
        if wanted <= settled:
            return {name: folder for name, folder in packages.items() if name in wanted}
        for name in sorted(wanted - settled - set(packages)):
            if folder := tree.folder_with(name, start):
                packages[name] = folder
        settled |= wanted


def _package_around(folder: Path) -> dict[str, Path]:
    """A file in a package imports the rest of it by the package's name, unless a neighbour has that name."""
    top = None
    for each in [folder, *folder.parents]:
        if not os.path.isfile(each / "__init__.py"):
            break
        top = each
    if top is None or not can_be_own(top.name) or os.path.exists(folder / f"{top.name}.py"):
        return {}
    return {top.name: top.parent}


def can_be_own(name: str) -> bool:
    return name.isidentifier() and name not in ("dicecourt", "__main__") and name not in sys.stdlib_module_names


def _installed_at(name: str) -> Path | None:
    """Return the folder from which Python would import this name. Nothing is imported to find out."""
    try:
        spec = importlib.util.find_spec(name) if can_be_own(name) else None
    except (ImportError, ValueError):
        return None
    places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
    return Path(places[0]).parent if places and places[0] else None
