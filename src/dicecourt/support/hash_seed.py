"""Python orders a set of strings by a seed that it draws as it starts. Where bots run, that seed is fixed."""

import contextlib
import os
import sys
from collections.abc import Iterator
from types import ModuleType

_VARIABLE = "PYTHONHASHSEED"


def variables() -> dict[str, str]:
    """For the environment of a bot's process. The user's own choice stands."""
    return {_VARIABLE: os.environ.get(_VARIABLE) or "0"}


def is_settled() -> bool:
    """Does this process have the seed that it would give to a new one?"""
    return variables()[_VARIABLE] != "0" or not sys.flags.hash_randomization


def restart_settled() -> None:
    """Start this program again, unless that would not help or would upset a debugger."""
    if not (is_settled() or _VARIABLE in os.environ or sys.flags.ignore_environment or sys.gettrace()):
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | variables())


@contextlib.contextmanager
def settled_children(without_script: bool) -> Iterator[None]:
    """For what `multiprocessing` spawns meanwhile. `without_script` keeps it from running the main script again."""
    before, script = os.environ.get(_VARIABLE), sys.modules["__main__"]
    os.environ.update(variables())
    if without_script:
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        if before is None:
            del os.environ[_VARIABLE]
        else:
            os.environ[_VARIABLE] = before
