"""Notices an edit to the files of an entry that runs where it lies."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dicecourt.entries.entry import Bundle, Entry, EntryChanged
from dicecourt.entries.python_files import quoted_file_names

Stamp = tuple[int, int, int, int]


class EditWatch:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._stamps: dict[int, dict[str, Stamp]] = {}

    def check(self, entrants: Iterable[int]) -> None:
        """Raises `EntryChanged`. Only the first look at an entry reads its files."""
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


def named_data(bundle: Bundle) -> Iterator[Path]:
    """The files outside the bundle that a string in its code names, from that code's folder or from here."""
    own = {*bundle.paths()}
    for code in sorted(path for path in own if path.suffix == ".py" and not bundle.is_copy):
        for name in quoted_file_names(code):
            places = [Path(os.path.abspath(folder / name)) for folder in (code.parent, Path.cwd())]
            yield from [path for path in places if path not in own and os.path.isfile(path)]
