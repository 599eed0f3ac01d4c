"""The members of a folder."""

import io
import os
import stat
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from dicecourt.entrants.bundles.members import MAX_FILES, Member, is_junk
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted


def folder_members(folder: Path, outputs: Collection[Path] = (), with_junk: bool = False) -> Iterator[Member]:
    root = folder.resolve()
    skipped = {path.resolve() for path in outputs}
    skipped |= {path / f"run.sqlite{end}" for path in skipped for end in ("", "-journal", "-wal", "-shm")}
    folders = [root]
    for parent in folders:
        if len(folders) > MAX_FILES:
            raise DicecourtError(f"it holds more than the limit of {MAX_FILES:,} folders")
        for path in parent.iterdir():
            name, status = path.relative_to(root).as_posix(), path.lstat()
            if not with_junk and (is_junk(name) or os.path.isfile(path / "pyvenv.cfg")):
                continue
            if stat.S_ISDIR(status.st_mode):
                if path not in skipped or any(path.rglob("*.py")):  # a store that is kept among the code hides none
                    folders.append(path)
            elif stat.S_ISLNK(status.st_mode):
                yield Member(name, 0, partial(io.FileIO, path), link=os.path.relpath(os.path.realpath(path), parent))
            elif not stat.S_ISREG(status.st_mode):
                raise DicecourtError(f"{quoted(name)} is a pipe, a socket or a device, not a file")
            elif path not in skipped:
                yield Member(name, status.st_size, partial(io.FileIO, path), bool(status.st_mode & stat.S_IXUSR))
