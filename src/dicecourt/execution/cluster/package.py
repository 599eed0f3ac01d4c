"""A run's roster and files, packed for another machine. There each file keeps its path, below a new root."""

import hashlib
import os
import pickle
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from dicecourt.catalog import Catalog, plugin_files
from dicecourt.entrants.bundles.bundle import Bundle, EntryChanged
from dicecourt.entrants.entry import Entry, split_flag
from dicecourt.entrants.roster import Roster
from dicecourt.support.errors import DicecourtError, cause


@dataclass(frozen=True)
class _RosterInFolder(Roster):
    """A process that is started with it begins in `folder`. Dask's own process is shared, so it must stay put."""

    folder: Path = Path()

    def __reduce__(self) -> tuple[object, ...]:
        fields = {name: value for name, value in vars(self).items() if name != "folder"}
        return _enter, (self.folder, Roster(**fields))


def _enter(folder: Path, roster: Roster) -> Roster:
    os.chdir(folder)
    return roster


@dataclass(frozen=True)
class Package:
    roster: bytes  # pickled, since its classes may live in the plugins
    plugins: tuple[Path, ...]
    working_folder: Path
    folders: set[Path] = field(default_factory=set)
    files: dict[Path, tuple[bytes, int]] = field(default_factory=dict)  # with their modes
    links: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def of(cls, roster: Roster) -> "Package":
        package = cls(pickle.dumps(vars(roster)), roster.plugins, Path.cwd())
        try:
            for entry in roster.entries:
                package._add_bundle(entry.bundle)
            for path in [path for folder in roster.plugins for path in plugin_files(folder)]:
                package._add_file(path)
        except OSError as error:
            raise DicecourtError(f"cannot send a file to the cluster: {cause(error)}") from None
        return package

    def _add_bundle(self, bundle: Bundle) -> None:
        if not bundle.is_copy:
            for name, digest in bundle.files.items():
                path = bundle.root / name
                if not path.is_file() or hashlib.sha256(self._add_file(path)).hexdigest() != digest:
                    raise EntryChanged(f"{path} was changed during the run")
            return
        self.folders.add(bundle.root)
        for path in bundle.root.rglob("*"):
            if path.is_symlink():
                self.links[path] = os.readlink(path)
            elif path.is_dir():
                self.folders.add(path)
            elif path.is_file():
                self._add_file(path)

    def _add_file(self, path: Path) -> bytes:
        path = Path(os.path.abspath(path))
        if path not in self.files:
            self.files[path] = path.read_bytes(), path.stat().st_mode & 0o700
        return self.files[path][0]

    def unpack(self, root: Path) -> Roster:
        def moved(path: Path) -> Path:
            return root / os.path.normpath(self.working_folder / path).lstrip("/")

        def moved_word(word: str) -> str:
            """A relative path needs no change, since the working folder moves too."""
            path = Path(os.path.normpath(word))
            was_sent = path in self.files or path in self.folders or path in self.links
            return str(moved(path)) if was_sent else word

        def moved_entry(entry: Entry) -> Entry:
            bundle = entry.bundle
            for folder in (entry.folder, bundle.root):
                moved(folder).mkdir(parents=True, exist_ok=True)
            files = {moved_word(name): digest for name, digest in bundle.files.items()}
            return replace(
                entry,
                path=entry.path and moved(entry.path),
                parameters={
                    key: moved_word(value) if isinstance(value, str) else value
                    for key, value in entry.parameters.items()
                },
                command=tuple(flag + moved_word(value) for flag, value in map(split_flag, entry.command)),
                folder=moved(entry.folder),
                bundle=replace(bundle, root=moved(bundle.root), files=files, origins=tuple(map(moved, bundle.origins))),
            )

        for folder in {self.working_folder, *self.plugins, *self.folders, *[path.parent for path in self.files]}:
            moved(folder).mkdir(parents=True, exist_ok=True)
        for path, (data, mode) in self.files.items():
            moved(path).write_bytes(data)
            moved(path).chmod(mode | 0o400)
        for path, target in self.links.items():
            moved(path).symlink_to(moved_word(target))
        plugins = Catalog(map(moved, self.plugins), quiet=True).folders
        fields = pickle.loads(self.roster)
        fields.update(entries=tuple(map(moved_entry, fields["entries"])), plugins=plugins)
        return _RosterInFolder(**fields, folder=moved(self.working_folder))
