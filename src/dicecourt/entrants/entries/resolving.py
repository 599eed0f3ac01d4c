"""From what the user wrote, or the class that a caller gave, to an entry with its files and its hash."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from dicecourt.core.bot import Bot
from dicecourt.entrants.entries.building import Confinement
from dicecourt.entrants.entries.classes import entry_of_class, with_class_files
from dicecourt.entrants.entries.copying import (
    folder_members,
)
from dicecourt.entrants.entries.entry import (
    REVISION,
    Bundle,
    Entry,
    hash_of,
    read_parameters,
    split_command,
    with_hash,
)
from dicecourt.entrants.entries.finding import (
    ARCHIVE,
)
from dicecourt.entrants.entries.folders import Copier
from dicecourt.entrants.entries.git import Revision
from dicecourt.entrants.entries.labels import label_fault
from dicecourt.entrants.entries.lone_files import check_is_python, lone_entry
from dicecourt.entrants.entries.packages import Tree
from dicecourt.entrants.entries.revisions import RevisionReader
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import with_imports

Entrant = str | Path | type[Bot] | tuple[type[Bot], Mapping[str, Any]]


_LABEL = re.compile(r"([^=:/]+)=(.+)", re.DOTALL)
_AFTER_PATH = re.compile(r"(?:::(\w+))?(?::(.*))?", re.DOTALL)


class Split(NamedTuple):
    """One way to read `PATH::Class:parameters`."""

    path: str
    class_name: str
    parameters: str


def splits(text: str) -> list[Split]:
    """Return each way to read the text, with the longest path first, since a path may hold colons too."""
    ends = [len(text), *[at for at in range(len(text) - 1, 0, -1) if text[at] == ":" and text[at - 1] != ":"]]
    rests = [(text[:end], _AFTER_PATH.fullmatch(text[end:])) for end in ends]
    return [Split(path, rest[1] or "", rest[2] or "") for path, rest in rests if rest]


def without_path_object(given: Entrant) -> Entrant:
    """Return a path as the command line would name it, and any other entrant as it is."""
    if not isinstance(given, os.PathLike):
        return given
    path = os.fspath(given)
    return path if "/" in path or path.endswith(".py") else f"./{path}"  # a folder called `greedy` is not that bot


@dataclass(eq=False, repr=False)
class Resolver:
    """Turns entrants into entries. The copies of their files last as long as it does."""

    game: str
    catalog: Catalog
    folder: Path
    notice: Callable[[str], None]
    outputs: Sequence[Path] = ()
    confinement: Confinement | None = None  # for builds
    _known: dict[object, Entry] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._copier = Copier(self.confinement)

    def resolve(self, given: Entrant) -> Entry:
        named = given if isinstance(given, str) else entry_of_class(given)
        key = named if isinstance(named, str) else (named.bot, repr(named.parameters))
        if key not in self._known:
            try:
                entry = self._read(named) if isinstance(named, str) else with_class_files(named, self.folder)
                self._known[key] = with_hash(entry, self.game, self.folder)
            except OSError as error:
                raise DicecourtError(f"{error.filename or given}: {error.strerror or error}") from None
        return self._known[key]

    def label_and_source(self, given: str) -> tuple[str, str]:
        labelled = _LABEL.fullmatch(given)
        return (labelled[1], labelled[2]) if labelled and not self._existing(given) else ("", given)

    def _read(self, given: str) -> Entry:
        label, source = self.label_and_source(given)
        if label and (fault := label_fault(label)):
            raise DicecourtError(fault)
        entry = Entry(source, label)
        if source.startswith("exec:"):
            entry = replace(entry, command=split_command(source.removeprefix("exec:")), folder=self.folder)
            files = dict.fromkeys(path for file in entry.files() for path in with_imports(file, file.parent))
            return replace(entry, bundle=Bundle.in_place(self.folder, files))
        if source.startswith("git:"):
            return self._at_revision(entry)
        name, _, parameters = source.partition(":")
        existing = self._existing(source)
        is_offered = any(bot.name == name for bot, _ in self.catalog.offers(self.game).bots)
        if existing and (existing.path != name or not is_offered):
            return self._of_path(_with_class_and_parameters(entry, existing), self._path(existing.path))
        looks_like_file = re.match(r"(?is).*?\.(py|zip|tgz|gz)(?=:|$)", source)
        if not is_offered and (looks_like_file or "/" in name):
            missing = self._path(looks_like_file[0] if looks_like_file else name)
            raise DicecourtError(f"{missing}: no such file{'' if looks_like_file else ' or folder'}")
        bot = self.catalog.bot(name, self.game)
        entry = with_class_files(replace(entry, bot=bot, parameters=read_parameters(parameters)), self.folder)
        if existing:
            self._check_is_not_stale(entry, name)
        return entry

    def _check_is_not_stale(self, entry: Entry, name: str) -> None:
        """A bot that is installed under the name of a folder here may be an old copy of that folder."""
        for file, digest in entry.bundle.files.items():
            for path in (self.folder / file, self._path(name) / file, self._path(name) / "src" / file):
                if os.path.isfile(path) and hash_of(path) != digest:
                    raise DicecourtError(
                        f"the installed {name} differs from {os.path.relpath(path)}; write ./{name} for the folder, "
                        "or install it again"
                    )

    def _path(self, name: str) -> Path:
        return Path(os.path.abspath(self.folder / os.path.expanduser(name)))

    def _existing(self, text: str) -> Split | None:
        return next((split for split in splits(text) if split.path and os.path.exists(self._path(split.path))), None)

    def _of_path(self, entry: Entry, path: Path) -> Entry:
        if path.is_dir():
            return self._copier.of_folder(entry, folder_members(path, self.outputs), path, origins=(path,))
        if ARCHIVE.search(path.name):
            return self._copier.of_archive(entry, path, origins=(path,))
        check_is_python(path)
        return lone_entry(entry, path, Path.cwd(), Tree.around(path), self.outputs)

    def _at_revision(self, entry: Entry) -> Entry:
        if not (parts := REVISION.fullmatch(entry.source)):
            raise DicecourtError("write a revision as git:REV:PATH")
        with Revision(parts[1], self.folder) as revision:
            *longer, shortest = splits(parts[2])
            split = next((each for each in longer if revision.has(each.path, self._path(each.path))), shortest)
            item = revision.find(split.path, self._path(split.path))
            reader = RevisionReader(revision, self._copier, self.outputs, self.notice)
            return reader.entry_of(_with_class_and_parameters(entry, split), item)


def _with_class_and_parameters(entry: Entry, split: Split) -> Entry:
    return replace(entry, class_name=split.class_name, parameters=read_parameters(split.parameters))
