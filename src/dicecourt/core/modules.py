"""Loading a user's Python file as a module of its own."""

import contextlib
import hashlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from dicecourt.core.bot import Bot
from dicecourt.core.import_scope import ImportScope, may_be_neighbour
from dicecourt.support.errors import cause

SCRIPT = "dicecourt_script"
_IMPORT = re.compile(r"^.*import.*$", re.MULTILINE)


def load_plugin_file(path: Path) -> ModuleType:
    """The file may import its neighbours, which are then its own."""
    # Named by content, so that a class pickled here is found again in a worker, wherever the file is there.
    name = f"dicecourt_plugin_{hashlib.sha256(os.fsencode(path.name) + _with_neighbours(path)).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    names = [each for each in modules_in(path.parent) if each != path.stem]
    names = [each for each in names if each not in sys.stdlib_module_names or shadows_python(path.parent, each)]
    scope = ImportScope(f"{name}_folder", [path.parent], names)
    scope.enter()
    try:
        return scope.run(path, name)
    finally:
        scope.leave()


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
    files, texts, unseen = [path], [], set(modules_in(path.parent)) - {path.stem}
    for file in files:
        texts.append(file.read_bytes())
        for name in sorted(
            unseen.intersection(re.findall(r"\w+", " ".join(_IMPORT.findall(texts[-1].decode("latin-1")))))
        ):
            unseen.remove(name)
            module = path.with_name(f"{name}.py")
            files += [module] if module.is_file() else sorted(path.with_name(name).rglob("*.py"))
    return b"\0".join(texts)


def modules_in(folder: Path) -> list[str]:
    """The names that can be imported from a folder."""
    names = []
    for path in folder.iterdir():
        name = inspect.getmodulename(path.name) or path.name
        if not may_be_neighbour(name) or path.suffix == ".pyc":
            continue
        if path.is_dir():
            is_namespace = name not in sys.stdlib_module_names and any(path.rglob("*.py"))
            names += [name] * (is_namespace or (path / "__init__.py").is_file())
        elif name != path.name:
            names.append(name)
    return names


def shadows_python(folder: Path, name: str) -> bool:
    """Is this neighbour, named like a module of Python's, a helper? A bot that happens to be `random.py` is not."""
    file = folder / f"{name}.py"
    if not may_be_neighbour(name):
        return False
    if file.is_file():
        return not re.search(rb"class \w+\(.*Bot\)", file.read_bytes())
    return (folder / name / "__init__.py").is_file()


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
