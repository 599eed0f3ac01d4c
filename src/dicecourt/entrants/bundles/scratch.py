"""Where a run keeps its copies of entries."""

import os
import shutil
import signal
import tempfile
import threading
import weakref
from pathlib import Path


class Scratch:
    """Made when first needed, and removed when this object or the process ends."""

    def __init__(self) -> None:
        self._root: Path | None = None

    def new_folder(self) -> Path:
        if self._root is None:
            self._root = Path(tempfile.mkdtemp(prefix="dicecourt-entries-")).resolve()
            weakref.finalize(self, _remove, self._root, os.getpid())
            _in_use[self._root] = os.getpid()
            _swap_handler(signal.SIG_DFL, _on_terminate)
        return Path(tempfile.mkdtemp(dir=self._root))


_in_use: dict[Path, int] = {}  # with the process that made each: a forked worker must leave them alone


def _remove(root: Path, owner: int) -> None:
    if owner == os.getpid():
        shutil.rmtree(root, ignore_errors=True)
        del _in_use[root]
        if not _in_use:
            _swap_handler(_on_terminate, signal.SIG_DFL)


def _swap_handler(old: "signal._HANDLER", new: "signal._HANDLER") -> None:
    if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == old:
        signal.signal(signal.SIGTERM, new)


def _on_terminate(number: int, _: object) -> None:
    if os.getpid() in _in_use.values():
        raise SystemExit(128 + number)  # unwinds, so that a build is killed and the copies are removed
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
