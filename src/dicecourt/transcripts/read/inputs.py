"""The games in the files and folders that a user names."""

import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from dicecourt.support.errors import DicecourtWarning
from dicecourt.transcripts.read.files import STDIN, OnRead, UnreadableFile, files_in
from dicecourt.transcripts.read.passages import NoGame, Passage, read_passages


def passages_in(paths: Sequence[str], on_read: OnRead = None) -> Iterator[Passage | str]:
    """Every game, and a message in the place of what cannot be read."""
    for path in paths:
        is_folder = path != STDIN and os.path.isdir(path)
        unlisted: list[OSError] = []
        found = False
        for file in files_in(Path(path), unlisted.append) if is_folder else [path]:
            try:
                for passage in read_passages(file, on_read):
                    found = True
                    yield passage
            except UnreadableFile as error:
                if is_folder and isinstance(error, NoGame):
                    warnings.warn(f"{file} is skipped: {error}", DicecourtWarning, stacklevel=2)
                else:
                    yield f"{file}: {error}"
        yield from (f"{error.filename}: {error.strerror}" for error in unlisted)
        if is_folder and not found:
            yield f"{path}: no file in this folder holds a game"
