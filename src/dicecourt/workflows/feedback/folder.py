"""The folder that feedback goes to. It replaces only what earlier feedback put there."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from dicecourt.entrants.labels import as_name
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, printable

_INDEX, _DRAFT = ".dicecourt-feedback", ".dicecourt-draft"
_VERSION = 1


class _Index(msgspec.Struct):
    version: int
    paths: list[str]  # of every file and folder written


def folder_names(wanted: Sequence[str]) -> list[str]:
    """Safe, and unique in any letter case. A name that is safe already is kept, by the first to want it."""
    safe = [re.sub(r"^\.", "_", as_name(name)) for name in wanted]
    names, taken = [""] * len(wanted), set()
    for at in sorted(range(len(wanted)), key=lambda at: safe[at] != wanted[at]):
        name, number = safe[at], 1
        while fold(name) in taken:
            number += 1
            name = f"{safe[at]}_{number}"
        names[at] = name
        taken.add(fold(name))
    return names


@contextlib.contextmanager
def replacing_feedback(out: Path) -> Iterator[Path]:
    """Yields an empty folder to fill. Earlier feedback stays until that is done."""
    draft = out / _DRAFT
    try:
        _earlier_paths(out)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            yield draft
            earlier, paths = _earlier_paths(out), _paths_in(draft)
            _write_index(out, earlier + paths)  # both, in case of a kill among the moves
            for name in earlier:
                if "/" not in name:
                    shutil.rmtree(out / name)
            for folder in list(draft.iterdir()):
                folder.rename(out / folder.name)
            _write_index(out, paths)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise DicecourtError(f"{out}: feedback cannot be written here: {error.strerror or error}") from None


def _write_index(out: Path, paths: list[str]) -> None:
    (out / _DRAFT / _INDEX).write_text(json.dumps({"version": _VERSION, "paths": paths}))
    (out / _DRAFT / _INDEX).replace(out / _INDEX)


def _paths_in(folder: Path, prefix: str = "") -> list[str]:
    paths = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if prefix + entry.name not in (_INDEX, _DRAFT):
            paths.append(prefix + entry.name)
            if entry.is_dir(follow_symlinks=False):
                paths += _paths_in(Path(entry), f"{prefix}{entry.name}/")
    return paths


def _earlier_paths(out: Path) -> list[str]:
    """All that is in the folder, which must all be earlier feedback."""
    if not out.exists():
        return []
    known: set[str] = set()
    with contextlib.suppress(FileNotFoundError, msgspec.DecodeError):
        index = msgspec.json.decode((out / _INDEX).read_bytes(), type=_Index)
        known = set(index.paths if index.version == _VERSION else ())
    # The top level first, so that a large folder named by mistake is not walked.
    strangers = sorted({*os.listdir(out)} - known - {_INDEX, _DRAFT})
    if strangers := strangers or [path for path in _paths_in(out) if path not in known]:
        raise DicecourtError(
            f"{out}: holds {printable(strangers[0])}, which is no earlier feedback; move it, or choose another folder"
        )
    return _paths_in(out)
