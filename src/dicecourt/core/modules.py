"""Loading a user's Python file as a module of its own."""

import hashlib
import inspect
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from dicecourt.core.bot import Bot
from dicecourt.support.errors import cause


def load_module(path: Path, name: str) -> ModuleType:
    """The file may import its neighbours. They are then forgotten, so that another folder's `helper.py` is its own."""
    module = ModuleType(name)
    module.__file__ = str(path)
    folder, known = str(path.parent), set(sys.modules)
    sys.modules[name] = module
    sys.path.insert(0, folder)
    try:
        # From source: a cached .pyc can outlive an edit made within the same second.
        exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    finally:
        if folder in sys.path:
            sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)
        for new in set(sys.modules) - known - {name}:
            if _lives_in(sys.modules[new], path.parent / new.partition(".")[0]):
                del sys.modules[new]
    return module


def load_plugin_file(path: Path) -> ModuleType:
    # Named by content, so that a class pickled here is found again in a worker, wherever the file is there.
    name = f"dicecourt_plugin_{hashlib.sha256(os.fsencode(path.name) + path.read_bytes()).hexdigest()[:16]}"
    return sys.modules.get(name) or load_module(path, name)


def file_of(cls: type) -> Path | None:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return Path(file) if file and os.path.isfile(file) else None


def _lives_in(module: ModuleType, stem: Path) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and (file == f"{stem}.py" or Path(file).is_relative_to(stem))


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
