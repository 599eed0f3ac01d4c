"""Notices when bots that share a worker might not play as they would in processes of their own.

The worker is only a faster way to the same games. So it never settles such a doubt: its supervisor replaces it, moves
the bots out, and has the job played again.
"""

import os
import sys
from collections.abc import Collection

from dicecourt.entrants.hosting.loading import unexpected_imports
from dicecourt.support.processes import descendants


class InDoubt(Exception):
    """These entries need processes of their own. With none named, it is all that have run in the worker."""

    def __init__(self, entries: Collection[int] = ()) -> None:
        super().__init__(entries)
        self.entries = entries


def surroundings() -> object:
    """Return what a bot can change for the other bots in its process."""
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        folder = ""
    return folder, sys.path[:], sys.getrecursionlimit(), len(unexpected_imports), has_threads()


def has_threads() -> bool:
    """Say whether another Python thread is running, which would slow the next bot and be charged to it."""
    return len(sys._current_frames()) > 1


def has_other_children(known: Collection[int]) -> bool:
    """Say whether this process has a child that is not one of these, and so is under no bot's limits."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # much quicker than listing the children
    except ChildProcessError:
        return False
    return not set(descendants(os.getpid(), recursive=False)).issubset(known)
