"""An entry at a git revision. It must not play with anything of the working tree's that the revision has too."""

import itertools
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dicecourt.entrants.entries.copying import (
    Allowance,
    Member,
    checked,
    plain_name,
    write,
)
from dicecourt.entrants.entries.entry import (
    Entry,
)
from dicecourt.entrants.entries.finding import (
    ARCHIVE,
)
from dicecourt.entrants.entries.folders import Copier, with_parameters_in_copy
from dicecourt.entrants.entries.git import Item, Revision, members_of, needed_by
from dicecourt.entrants.entries.lone_files import check_is_python, lone_entry
from dicecourt.entrants.entries.packages import Tree, own_packages
from dicecourt.entrants.entries.python_files import named_paths
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import imported_names, with_imports
from dicecourt.support.words import listing, quoted

_WORKTREE = "check the revision out with `git worktree add`, and enter it from there"


@dataclass
class RevisionReader:
    revision: Revision
    copier: Copier
    outputs: Sequence[Path]
    notice: Callable[[str], None]

    def entry_of(self, entry: Entry, item: Item) -> Entry:
        if item.is_folder:
            return self._of_folder(entry, item)
        try:
            file = item.member(item.path.name)
        except DicecourtError as error:
            raise DicecourtError(f"{quoted(item.path.name)} is {error}") from None
        if ARCHIVE.search(file.name):
            folder = self.copier.new_folder()
            write(checked([file], Allowance()), folder)
            return self.copier.of_archive(entry, folder / plain_name(file.name), origins=())
        check_is_python(item.path)
        return self._of_file(entry, item)

    def _of_folder(self, entry: Entry, folder: Item) -> Entry:
        missing: dict[Path, str] = {}
        members = list(members_of(self.revision.files(folder, missing), folder.path, missing))
        if used := _named_in(members, missing):
            causes = [f"{quoted(str(path.relative_to(folder.path)))} is {missing[path]}" for path in used]
            raise DicecourtError(listing(causes, "and"))
        self._tell_left_out(entry, missing, folder.path)
        entry = self.copier.of_folder(entry, members, folder.path, origins=())
        top = self.revision.top_of(folder)
        paths = {item.path for item in self.revision.files(top, {})}
        code = {path for file in entry.files() for path in with_imports(file, file.parent, entry.packages)}
        _check_no_path_leads_out(code, paths)
        _check_no_import_leads_out(code, folder.path, Tree(top.path, {path for path in paths if path.suffix == ".py"}))
        return entry

    def _of_file(self, entry: Entry, file: Item) -> Entry:
        """A lone file runs in a copy of the whole repository, as it would if the revision were checked out."""
        top = self.revision.top_of(file)
        missing: dict[Path, str] = {}
        files = list(self.revision.files(top, missing))
        members = checked(members_of(needed_by(file, files), top.path, missing), Allowance())
        copy = self.copier.new_folder() / (top.path.name or "entry")  # a label may come from the folder's name
        write(members, copy)
        path = copy / plain_name(file.path.relative_to(top.path).as_posix())
        prompt = copy / Path.cwd().relative_to(top.path) if Path.cwd().is_relative_to(top.path) else path.parent
        prompt.mkdir(parents=True, exist_ok=True)
        tree = Tree.of_copy(copy)
        code = with_imports(path, path.parent, own_packages([path], path.parent, tree))
        paths = {item.path for item in files}
        _check_no_path_leads_out(code, paths)
        too_many = [each for each in paths if plain_name(each.relative_to(top.path).as_posix()) not in members]
        left_out = dict.fromkeys(too_many, "left out of the copy, since the revision is over the limits") | missing
        _link_untracked(code, [path.parent, prompt], copy, top.path, left_out)
        used = _named_in([members[name] for each in code if (name := str(each.relative_to(copy))) in members], missing)
        self._tell_left_out(entry, {each: missing[each] for each in used}, top.path)
        return lone_entry(with_parameters_in_copy(entry, top.path, copy), path, prompt, tree, self.outputs)

    def _tell_left_out(self, entry: Entry, missing: Mapping[Path, str], folder: Path) -> None:
        for path, cause in itertools.islice(missing.items(), 5):
            self.notice(f"{entry.source}: {quoted(str(path.relative_to(folder)))} is left out, since it is {cause}")


def _link_untracked(
    code: Iterable[Path], folders: Iterable[Path], copy: Path, top: Path, left_out: Mapping[Path, str]
) -> None:
    """Give the copy of a revision what its code names from these folders, where only the working tree has that.

    Such a file, like weights that CI downloads, is in no revision. `left_out` has what the revision does have
    and the copy lacks, each with its cause.
    """
    names = named_paths(code)
    folders_left_out = {folder: cause for path, cause in left_out.items() for folder in path.parents}
    for path in sorted({Path(os.path.normpath(folder / name)) for folder in folders for name in names}):
        if path.is_relative_to(copy) and not os.path.lexists(path):
            original = top / path.relative_to(copy)
            cause = left_out.get(original) or folders_left_out.get(original)
            if cause:
                raise DicecourtError(f"{quoted(str(path.relative_to(copy)))} is {cause}; {_WORKTREE}")
            if os.path.exists(original) and (submodule := next((x for x in original.parents if x in left_out), None)):
                raise DicecourtError(f"{quoted(str(submodule.relative_to(top)))} is {left_out[submodule]}")
            if os.path.exists(original) and path.suffix != ".py":
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(original)


def _check_no_path_leads_out(code: Iterable[Path], files: Collection[Path]) -> None:
    """`files` are the revision's, each by its place in the working tree."""
    for name in sorted(named_paths(code)):
        if name.startswith(("/", "~")) and Path(os.path.realpath(os.path.expanduser(name))) in files:
            raise DicecourtError(f"it names {quoted(name, 200)}, which is today's file; name that relative to the bot")


def _check_no_import_leads_out(code: Iterable[Path], folder: Path, revision: Tree) -> None:
    """The copy of a folder has nothing else of its revision, so Python would take an installed copy."""
    for name in sorted(imported_names(code)):
        home = revision.folder_with(name, folder)
        if home and not (home / name).is_relative_to(folder):
            place = (home / name).relative_to(revision.top)
            raise DicecourtError(
                f"it imports {name}, which would be the installed copy and not the revision's {place}; "
                "enter the bot's file, or a folder that holds both"
            )


def _named_in(members: Iterable[Member], paths: Collection[Path]) -> list[Path]:
    """Return those of the paths whose names the code among these members mentions."""
    found = set()
    for member in members if paths else ():
        if member.size < 1 << 20 and not member.link and not re.search(r"(^|/)\.|\.(md|rst|txt)$", member.name):
            with member.open() as file:
                text = file.read()
            found |= {path for path in paths if os.fsencode(path.name.removesuffix(".py")) in text}
    return sorted(found)
