"""What an entry's Python files say, read without running them: what they import, and which define a bot."""

import ast
import glob
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path


def with_imports(file: Path, root: Path, packages: Mapping[str, Path] | None = None) -> list[Path]:
    """The file, and all that it imports from `root`, directly or not. `packages` has the folders of other names."""
    found = [file]
    for path in found:
        for base, name in _imports(path, root) if path.suffix.lower() == ".py" else ():
            folder = packages.get(name.partition(".")[0], base) if packages and base is root else base
            found += [module for module in _modules(folder, name) if module not in found]
    return found


def imported_names(code: Iterable[Path]) -> set[str]:
    """Return the top-level names that these files import, leaving out relative imports."""
    nowhere = Path()
    found = [
        name
        for path in code
        if path.suffix.lower() == ".py"
        for base, name in _imports(path, nowhere)
        if base is nowhere
    ]
    return {name.partition(".")[0] for name in found}


def _imports(path: Path, root: Path) -> Iterator[tuple[Path, str]]:
    tree = tree_of(path.read_bytes())
    for node in ast.walk(tree) if tree else ():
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
        if os.path.isdir(folder):  # a compiled helper counts for every Python, so that the hash is the same on each
            yield from sorted(path for path in folder.glob(f"{glob.escape(part)}.*.so") if path.is_file())
        for suffix in (".so", ".py"):
            if os.path.isfile(folder / (part + suffix)):
                yield folder / (part + suffix)
        folder /= part


def tree_of(source: str | bytes) -> ast.Module | None:
    """None if it is not Python. Loading it will then say what is wrong, and where."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def could_define_bot(path: Path) -> bool:
    """False only if the file makes no subclass of anything."""
    tree = tree_of(path.read_bytes())
    return tree is None or any(
        (isinstance(node, ast.ClassDef) and node.bases)
        or (isinstance(node, ast.Call) and ast.unparse(node.func) == "type" and len(node.args) == 3)
        for node in ast.walk(tree)
    )


def files_with_bots(files: Iterable[Path], class_name: str = "") -> list[Path]:
    """Those that define a subclass of `Bot` that can choose."""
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
        tree = tree_of(path.read_bytes()) if path.suffix.lower() == ".py" else None
        nodes = list(ast.walk(tree)) if tree else []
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
