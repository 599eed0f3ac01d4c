"""The files of one entry, as they were when the run began."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from dicecourt.support.errors import DicecourtError


class EntryChanged(DicecourtError):
    """Stops the run: it is nobody's forfeit."""


class Bundle(msgspec.Struct, frozen=True):
    """A folder, an archive or a revision is copied, so that an edit has no effect. A lone file or a command runs
    where it lies, beside its data, and an edit stops the run.
    """

    root: Path  # where the code runs from
    files: Mapping[str, str] = msgspec.field(default_factory=dict)  # each one's SHA-256, by its path from `root`
    is_copy: bool = False  # all below `root` is this entry's own, with whatever its build made
    origins: tuple[Path, ...] = ()  # the user's files and folders that it was read from

    @classmethod
    def in_place(cls, root: Path, paths: Iterable[Path]) -> "Bundle":
        """A path outside `root` keeps its absolute name."""
        origins = tuple(paths)
        names = [path.relative_to(root) if path.is_relative_to(root) else path for path in origins]
        return cls(root, {name.as_posix(): hash_of(root / name) for name in names}, False, origins)

    def paths(self) -> list[Path]:
        return [self.root / name for name in self.files]

    def check_unchanged(self) -> None:
        for name, digest in self.files.items():
            if self.is_copy and not Path(name).is_absolute():
                continue
            if not (self.root / name).is_file() or hash_of(self.root / name) != digest:
                raise EntryChanged(f"{self.root / name} was changed during the run")


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
