"""The folder that feedback or a site goes to. It replaces only what an earlier one put there."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from dicecourt.entrants.entries.labels import as_name
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import locked_folder
from dicecourt.support.words import fold, printable

FolderKind = Literal["feedback", "site"]
_DRAFT = ".dicecourt-draft"
_VERSION = 1


class _Index(msgspec.Struct):
    version: int
    paths: list[str]  # of every file and folder written


def folder_names(wanted: Sequence[str]) -> list[str]:
    """Return a safe folder name for each of these, unique in any letter case.

    A name that is safe already is kept, by the first to want it.
    """
    safe = [re.sub(r"^\.", "_", as_name(name)) for name in wanted]
    names = [""] * len(wanted)
    taken = set()
    for at in sorted(range(len(wanted)), key=lambda at: safe[at] != wanted[at]):
        name = safe[at]
        number = 1
        while fold(name) in taken:
            number += 1
            name = f"{safe[at]}_{number}"
        names[at] = name
        taken.add(fold(name))
    return names


@contextlib.contextmanager
def replacing_folder(name: str | Path, kind: FolderKind) -> Iterator[Path]:
    """Yield an empty folder to fill. What was there stays until that is done."""
    if not str(name):
        raise DicecourtError(f"name a folder for the {kind}")
    out = Path(name)
    draft = out / _DRAFT
    try:
        with locked_folder(out):
            _earlier_paths(out, kind)
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                yield draft
                _move_into_place(draft, out, kind)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise DicecourtError(f"{out}: {kind} cannot be written here: {error.strerror or error}") from None


def _move_into_place(draft: Path, out: Path, kind: FolderKind) -> None:
    earlier = _earlier_paths(out, kind)
    paths = _paths_in(draft, kind)
    _write_index(out, kind, earlier + paths)  # both, in case of a kill among the moves
    for old in [out / name for name in earlier if "/" not in name]:
        if old.is_dir():
            shutil.rmtree(old)
        else:
            old.unlink()
    for path in list(draft.iterdir()):
        path.rename(out / path.name)
    _write_index(out, kind, paths)


def _index_of(kind: FolderKind) -> str:
    return f".dicecourt-{kind}"


def _write_index(out: Path, kind: FolderKind, paths: list[str]) -> None:
    (out / _DRAFT / _index_of(kind)).write_text(json.dumps({"version": _VERSION, "paths": paths}))
    (out / _DRAFT / _index_of(kind)).replace(out / _index_of(kind))


def _paths_in(folder: Path, kind: FolderKind, prefix: str = "") -> list[str]:
    paths = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if prefix + entry.name not in (_index_of(kind), _DRAFT):
            paths.append(prefix + entry.name)
            if entry.is_dir(follow_symlinks=False):
                paths += _paths_in(Path(entry), kind, f"{prefix}{entry.name}/")
    return paths


def _earlier_paths(out: Path, kind: FolderKind) -> list[str]:
    """Return all that is in the folder, which must all be earlier output of this kind."""
    if not out.exists():
        return []
    known: set[str] = set()
    with contextlib.suppress(FileNotFoundError, msgspec.DecodeError):
        index = msgspec.json.decode((out / _index_of(kind)).read_bytes(), type=_Index)
        known = set(index.paths if index.version == _VERSION else ())
    # The top level first, so that a large folder named by mistake is not walked.
    strangers = sorted({*os.listdir(out)} - known - {_index_of(kind), _DRAFT})
    if strangers := strangers or [path for path in _paths_in(out, kind) if path not in known]:
        raise DicecourtError(
            f"{out}: holds {printable(strangers[0])}, which is no earlier {kind}; move it, or choose another folder"
        )
    return _paths_in(out, kind)
