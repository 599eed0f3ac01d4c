"""An entry that is a folder or an archive: copied, hashed, built, and with its bot found."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from dicecourt.entrants.entries.building import Confinement, build
from dicecourt.entrants.entries.copying import (
    Allowance,
    Member,
    Scratch,
    hashes_in,
    make_ready,
    plain_name,
)
from dicecourt.entrants.entries.entry import (
    Bundle,
    Entry,
    digest_of,
    split_command,
)
from dicecourt.entrants.entries.finding import (
    ARCHIVE,
    find_main,
    find_project,
    top_file,
    working_folder,
)
from dicecourt.entrants.entries.packages import Tree, own_packages
from dicecourt.entrants.entries.unpacking import Copy, copy_members, innermost, unpack
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted


class Copier:
    """Makes entries that run from a copy of their files. The copies last as long as it does."""

    def __init__(self, confinement: Confinement | None) -> None:
        self._confinement = confinement  # for builds
        self.new_folder = Scratch().new_folder

    def of_folder(self, entry: Entry, members: Iterable[Member], path: Path, origins: tuple[Path, ...]) -> Entry:
        copy = copy_members(members, path.name, Allowance(), self.new_folder)
        entry = with_parameters_in_copy(entry, path / copy.wrapping, copy.root)
        return self._of_copy(entry, copy, path.name, origins)

    def of_archive(self, entry: Entry, path: Path, origins: tuple[Path, ...]) -> Entry:
        copy = unpack(path, Allowance(), self.new_folder)
        return self._of_copy(entry, copy, ARCHIVE.sub("", path.name), origins)

    def _of_copy(self, entry: Entry, copy: Copy, name: str, origins: tuple[Path, ...]) -> Entry:
        copy = innermost(copy, entry.class_name, self.new_folder)
        files = hashes_in(copy.root)
        make_ready(copy.root)
        folder, toml = find_project(copy.root, entry.class_name)
        built_in = build(toml.build, folder, digest_of(files), self._confinement) if toml.build else None
        entry = replace(
            entry,
            name=unicodedata.normalize("NFC", toml.name or name),
            bundle=Bundle(copy.root, files, True, origins, built_in, copy.other_names),
            folder=folder,
            was_searched=folder != copy.root,
            is_self_contained=False,
        )
        return _with_packages(_as_program(entry, toml.run) if toml.run else _as_python_bot(entry, toml.main))


def _as_program(entry: Entry, command: str) -> Entry:
    if entry.class_name or entry.parameters:
        raise DicecourtError("it is a program, and so takes no class or parameters")
    return replace(entry, command=split_command(command))


def _as_python_bot(entry: Entry, main: str) -> Entry:
    """`main` is that key of its bot.toml, or is empty."""
    root = entry.bundle.root
    folder = entry.folder
    file, _, class_name = main.partition("::")
    class_name = entry.class_name or class_name
    if folder == root:  # otherwise the hash has only the class that the user named
        entry = replace(entry, class_name=class_name)
    if main:
        path = folder / plain_name(file.replace("\\", "/"))
        if not (path.resolve().is_relative_to(root) and path.suffix.lower() == ".py" and path.is_file()):
            raise DicecourtError(f"bot.toml: main must be a .py file inside the entry, not {quoted(file)}")
    else:
        top = top_file(folder, class_name)
        path = top or find_main(folder, class_name)
        if top is None or top.relative_to(root).as_posix() not in entry.bundle.files:  # a build may have made it
            entry = replace(entry, was_searched=True)
    return replace(entry, path=path, found_class=class_name, folder=working_folder(path, folder))


def _with_packages(entry: Entry) -> Entry:
    """A program's imports cannot all be read, so whatever lies in the usual folders counts as imported."""
    root = entry.bundle.root
    usual = [root, *entry.folder.iterdir(), *entry.folder.glob("src/*")]
    start = entry.path.parent if entry.path else entry.folder
    packages = own_packages(entry.files(), start, Tree.of_copy(root), [path.stem for path in usual])
    return replace(entry, packages=packages)


def with_parameters_in_copy(entry: Entry, original: Path, copy: Path) -> Entry:
    """A parameter that names one of the entry's own files must lead to the copy, not to today's file."""
    parameters = dict(entry.parameters)
    for key, value in entry.parameters.items():
        if isinstance(value, str) and (path := Path(os.path.abspath(value))).is_relative_to(original):
            copied = copy / path.relative_to(original)
            parameters[key] = str(copied) if os.path.isfile(copied) else value
    return replace(entry, parameters=parameters)
