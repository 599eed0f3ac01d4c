"""A `multiprocessing` context that forks, even in a program with threads.

Python warns of that, since a lock that another thread holds stays locked in the child. But a spawned worker would run a
caller's script again, and could not be given a class that was defined in a notebook, which always has threads.
"""

import warnings
from multiprocessing.context import ForkContext, ForkProcess


class _Process(ForkProcess):
    def start(self) -> None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r".*is multi-threaded, use of fork", DeprecationWarning)
            super().start()


class _Context(ForkContext):
    Process = _Process


FORK_CONTEXT = _Context()
