"""The neighbours that a Python file imports, found without running it."""

import ast
import os
import warnings
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path


def with_imports(file: Path, root: Path) -> list[Path]:
    """The file, and all that it imports from `root`, directly or not."""
    found = [file]
    for path in found:
        for base, name in _imports(path, root) if path.suffix == ".py" else ():
            found += [module for module in _modules(base, name) if module not in found]
    return found


def _imports(path: Path, root: Path) -> Iterator[tuple[Path, str]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # loading it will say what is wrong, and where
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from ((root, alias.name) for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level) if level <= len(path.parents):
                base = path.parents[level - 1] if level else root
                yield from ((base, f"{module or ''}.{alias.name}") for alias in names)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if called in _IMPORTERS:
                for value in [*node.args[:1], *[word.value for word in node.keywords if word.arg == "name"]]:
                    if isinstance(value, ast.Constant) and isinstance(name := value.value, str):
                        level = len(name) - len(name.lstrip("."))
                        yield (path.parents[level - 1] if 0 < level <= len(path.parents) else root), name
                        if level and node.args[1:] and isinstance(package := node.args[1], ast.Constant):
                            yield root, f"{package.value!s}{name}"


_IMPORTERS = ("import_module", "__import__")


def _modules(folder: Path, name: str) -> Iterator[Path]:
    for part in filter(None, name.split(".")):
        if part == "*" or "/" in part:
            return
        if os.path.isfile(folder / part / "__init__.py"):  # a package is taken whole: it may import its parts by name
            yield from sorted(path for path in (folder / part).rglob("*.py") if path.is_file())
        for suffix in (*EXTENSION_SUFFIXES, ".py"):
            if os.path.isfile(folder / (part + suffix)):
                yield folder / (part + suffix)
        folder /= part
