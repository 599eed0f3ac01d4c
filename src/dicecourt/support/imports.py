"""Finds what a Python file imports, without running it.

The files that `with_imports` returns, and their order, go into stored hashes: those of entries and of judges.
"""

import ast
import glob
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

_IMPORTERS = ("import_module", "__import__")
# These functions of `importlib.resources` and `pkgutil` import the package whose data they read.
_RESOURCE_READERS = ("files", "read_text", "read_binary", "open_text", "open_binary", "get_data")


class _Import(NamedTuple):
    name: str  # with its dots
    folder: Path | None = None  # where a relative import starts
    is_for_data: bool = False


def with_imports(file: Path, root: Path, packages: Mapping[str, Path] | None = None) -> list[Path]:
    """Return the file and all that it imports from `root`, directly or not.

    `packages` has the folder of each top-level name that is to be found somewhere else than in `root`.
    """
    packages = packages or {}
    found = [file]
    for path in found:  # the list grows as it is read
        for name, folder, is_for_data in _imports_of(path):
            top = name.partition(".")[0]
            if is_for_data and top not in packages:  # stored hashes leave out a neighbour that is only read from
                continue
            start = folder or packages.get(top, root)
            found += [module for module in _modules(start, name) if module not in found]
    return found


def imported_names(code: Iterable[Path]) -> set[str]:
    """Return the top-level names that these files import, leaving out relative imports."""
    return {each.name.partition(".")[0] for path in code for each in _imports_of(path) if each.folder is None}


def names_taken_from(module: str, source: bytes) -> set[str]:
    """Return each name that the source imports from this module or reads as its attribute. One may be `*`."""
    nodes = nodes_of(source)
    aliases = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    spellings = {module, *[alias.asname for alias in aliases if alias.name == module]}
    taken = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == module:
            taken |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in spellings:
            taken.add(node.attr)
    return taken


def _imports_of(path: Path) -> Iterator[_Import]:
    if path.suffix.lower() != ".py":
        return
    for node in nodes_of(path.read_bytes()):
        match node:
            case ast.Import(names=aliases):
                yield from (_Import(alias.name) for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level) if level <= len(path.parents):
                yield from (_Import(f"{module or ''}.{alias.name}", _start_of(path, level)) for alias in aliases)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if called in _IMPORTERS:
                yield from _imports_by_call(path, node)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=[ast.Constant(str(name)), *_]):
                if called in _RESOURCE_READERS:
                    yield _Import(name, is_for_data=True)


def _imports_by_call(path: Path, call: ast.Call) -> Iterator[_Import]:
    """Yield what `import_module` or `__import__` imports, if its name is written out."""
    for value in [*call.args[:1], *[keyword.value for keyword in call.keywords if keyword.arg == "name"]]:
        if isinstance(value, ast.Constant) and isinstance(name := value.value, str):
            level = len(name) - len(name.lstrip("."))
            yield _Import(name, _start_of(path, level))
            if level and len(call.args) > 1 and isinstance(package := call.args[1], ast.Constant):
                yield _Import(f"{package.value!s}{name}")


def _start_of(path: Path, level: int) -> Path | None:
    """Return the folder that this many leading dots mean in this file."""
    return path.parents[level - 1] if 0 < level <= len(path.parents) else None


def _modules(folder: Path, name: str) -> Iterator[Path]:
    for part in filter(None, name.split(".")):
        if part == "*" or "/" in part:
            return
        if os.path.isfile(folder / part / "__init__.py"):  # a package is taken whole: it may import its parts by name
            yield from sorted(path for path in (folder / part).rglob("*.py") if path.is_file())
        if os.path.isdir(folder):  # a compiled helper counts for every Python, so that the hash is the same on each
            yield from sorted(path for path in folder.glob(f"{glob.escape(part)}.*.so") if path.is_file())
        for suffix in (".so", ".py"):
            if os.path.isfile(folder / (part + suffix)):
                yield folder / (part + suffix)
        folder /= part


def tree_of(source: str | bytes) -> ast.Module | None:
    """Return None if it is not Python. Loading it will then say what is wrong, and where."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def nodes_of(source: str | bytes) -> list[ast.AST]:
    tree = tree_of(source)
    return list(ast.walk(tree)) if tree else []
