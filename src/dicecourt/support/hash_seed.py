"""Fixes the seed of Python's string hashes, on which the order of a bot's sets depends."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType

_VARIABLE = "PYTHONHASHSEED"


def variables() -> dict[str, str]:
    """Return the variables that fix the seed in a bot's process. The user's own choice stands."""
    return {_VARIABLE: os.environ.get(_VARIABLE) or "0"}


def is_fixed() -> bool:
    """Say whether this process has the seed that it would give to a new one."""
    return variables()[_VARIABLE] != "0" or not sys.flags.hash_randomization


def restart_with_fixed_seed() -> None:
    """Start this program again, unless that would not help, or it runs under another such as a debugger."""
    is_wrapped = sys.gettrace() or len(sys.orig_argv) - len(sys.argv) > len(["python", "-m"])
    if not (is_fixed() or _VARIABLE in os.environ or sys.flags.ignore_environment or is_wrapped):
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | variables())


@contextlib.contextmanager
def fixed_in_children(seed: Mapping[str, str], without_script: bool) -> Iterator[None]:
    """Give this seed to the processes that `multiprocessing` spawns meanwhile.

    `without_script` keeps them from running the main script again.
    """
    before = os.environ.get(_VARIABLE)
    script = sys.modules["__main__"]
    os.environ.update(seed)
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
