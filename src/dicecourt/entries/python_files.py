"""What an entry's Python files say, read without running them: what they import, and which holds the bot."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing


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


def bot_file_in(root: Path, class_name: str = "") -> Path:
    """The one file that defines a bot. Those at the top come before those in folders."""
    files = [file for file in sorted(root.rglob("*.py")) if file.is_file() and not _is_aside(file.relative_to(root))]
    classes: list[tuple[Path, ast.ClassDef]] = []
    bots = {"Bot"}
    choosers = set()
    found = set()
    for file in files:
        text = file.read_bytes()
        try:
            nodes = list(ast.walk(ast.parse(text)))
        except (SyntaxError, ValueError, RecursionError):
            if re.search(rb"class .*Bot\b", text):  # loading it will say what is wrong
                found.add(file)
            continue
        classes += [(file, node) for node in nodes if isinstance(node, ast.ClassDef)]
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "dicecourt":
                bots |= {alias.asname or alias.name for alias in node.names if alias.name == "Bot"}
                if ".bots" in (node.module or ""):
                    choosers |= {alias.asname or alias.name for alias in node.names}
    bots |= choosers
    known = -1
    while known < (known := len(bots) + len(choosers)):
        for file, cls in classes:
            bases = {ast.unparse(base).rpartition(".")[2] for base in cls.bases}
            if bases & bots:
                bots.add(cls.name)
            if bases & choosers or any(map(_is_working_choose, cls.body)):
                choosers.add(cls.name)
                if bases & bots and class_name in ("", cls.name):
                    found.add(file)
    candidates = sorted(file for file in found if file.parent == root) or sorted(found)
    if len(candidates) == 1:
        return candidates[0]
    cure = "call the bot's file bot.py, or name it as main in bot.toml"
    if not candidates:
        raise DicecourtError(f"no file in {root} defines a subclass of dicecourt.Bot with a choose method; {cure}")
    names = listing([file.relative_to(root).as_posix() for file in candidates], "and")
    raise DicecourtError(f"{names} each define a bot; {cure}")


def _is_aside(path: Path) -> bool:
    return any(part.startswith(".") or part in ("site-packages", "__MACOSX") for part in path.parts)


def _is_working_choose(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return "choose" in map(ast.unparse, node.targets)
    if not (isinstance(node, ast.FunctionDef) and node.name == "choose"):
        return False
    marks = [*node.decorator_list, *[last for last in node.body[-1:] if isinstance(last, ast.Raise)]]
    return not any(re.search("abstractmethod|NotImplementedError", ast.unparse(mark)) for mark in marks)
