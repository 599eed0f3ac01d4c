"""Notices an edit to the files of an entry that runs where it lies."""

import os
from collections.abc import Iterable, Sequence

from dicecourt.entrants.entries.entry import Entry, EntryChanged

Stamp = tuple[int, int, int, int]


class EditWatch:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._stamps: dict[int, dict[str, Stamp]] = {}

    def check(self, entrants: Iterable[int]) -> None:
        """Raise `EntryChanged` if one of these has been edited. Only the first look at an entry reads its files."""
        for entrant in entrants:
            bundle = self._entries[entrant].bundle
            if bundle.is_copy or self._entries[entrant].bot:  # a class is already in memory
                continue
            before = self._stamps.get(entrant)
            now = {path: _stamp(path) for path in before or map(str, bundle.paths())}
            if now == before:
                continue
            for path, stamp in (before or {}).items():
                if now[path][:3] != stamp[:3]:  # even if the edit was undone, a game may have seen it
                    raise EntryChanged(f"{path} was changed during the run")
            bundle.check_unchanged()
            self._stamps[entrant] = now


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        raise EntryChanged(f"{path} was removed during the run") from None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
