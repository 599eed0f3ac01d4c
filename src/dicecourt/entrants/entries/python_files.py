"""What an entry's Python files say, read without running them: which define a bot, and which paths they name."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path

from dicecourt.support.imports import nodes_of, tree_of


def could_define_bot(path: Path) -> bool:
    """Say whether the file makes a subclass of anything, or is too broken to tell."""
    tree = tree_of(path.read_bytes())
    return tree is None or any(
        (isinstance(node, ast.ClassDef) and node.bases)
        or (isinstance(node, ast.Call) and ast.unparse(node.func) == "type" and len(node.args) == 3)
        for node in ast.walk(tree)
    )


def files_with_bots(files: Iterable[Path], class_name: str = "") -> list[Path]:
    """Return the files that define a subclass of `Bot` that can choose."""
    classes: list[tuple[Path, ast.ClassDef]] = []
    bots = {"Bot"}
    choosers = set()
    found = set()
    for file in files:
        tree = tree_of(source := file.read_bytes())
        if tree is None and re.search(rb"class .*Bot\b", source):
            found.add(file)
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.ClassDef):
                classes.append((file, node))
            elif isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "dicecourt":
                bots |= {alias.asname or alias.name for alias in node.names if alias.name == "Bot"}
                if ".bots" in (node.module or ""):
                    choosers |= {alias.asname or alias.name for alias in node.names}
    bots |= choosers
    while True:  # a class may come before its base, so this ends only when a pass learns nothing
        known = len(bots) + len(choosers)
        for file, cls in classes:
            bases = {ast.unparse(base).rpartition(".")[2] for base in cls.bases}
            if bases & bots:
                bots.add(cls.name)
            if bases & choosers or any(map(_is_working_choose, cls.body)):
                choosers.add(cls.name)
                if bases & bots and class_name in ("", cls.name):
                    found.add(file)
        if len(bots) + len(choosers) == known:
            return sorted(found)


def _is_working_choose(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return "choose" in map(ast.unparse, node.targets)
    if not (isinstance(node, ast.FunctionDef) and node.name == "choose"):
        return False
    marks = [*node.decorator_list, *[last for last in node.body[-1:] if isinstance(last, ast.Raise)]]
    return not any(re.search("abstractmethod|NotImplementedError", ast.unparse(mark)) for mark in marks)


def named_paths(code: Iterable[Path]) -> set[str]:
    """Return the strings in these files that could be paths, but not those that are opened for writing."""
    names = set()
    for path in code:
        nodes = nodes_of(path.read_bytes()) if path.suffix.lower() == ".py" else []
        strings = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        names |= {text for text in strings if _PATH.fullmatch(text)} - set(map(_written_by, nodes))
    return names


_PATH = re.compile(r"(?=.*\w)[^\0-\x1f\ud800-\udfff]{1,200}")


def _written_by(node: ast.AST) -> object:
    match node:
        case ast.Call(func=ast.Name(id="open"), args=[ast.Constant(value=name), ast.Constant(value=str(mode)), *_]):
            return None if mode.startswith("r") else name
    return None


def seeds_shared_generator(code: Path) -> bool:
    """Say whether the file seeds a generator that the whole process draws from, as `random.seed` does."""
    return re.search(rb"\b(random\.seed|manual_seed|import .*\bseed)\b", code.read_bytes()) is not None
