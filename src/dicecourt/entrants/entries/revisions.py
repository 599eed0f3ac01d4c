"""Keeps an entry at a git revision from playing with anything of the working tree's that the revision has too."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from dicecourt.entrants.entries.copying import Member
from dicecourt.entrants.entries.packages import Tree
from dicecourt.entrants.entries.python_files import named_paths
from dicecourt.support.errors import DicecourtError
from dicecourt.support.imports import imported_names
from dicecourt.support.words import quoted

_WORKTREE = "check the revision out with `git worktree add`, and enter it from there"


def link_untracked(
    code: Iterable[Path], folders: Iterable[Path], copy: Path, top: Path, missing: Mapping[Path, str]
) -> None:
    """Give the copy of a revision what its code names from these folders, where only the working tree has that.

    Such a file, like weights that CI downloads, is in no revision. `missing` has those that git only points to.
    """
    names = named_paths(code)
    for path in sorted({Path(os.path.normpath(folder / name)) for folder in folders for name in names}):
        if path.is_relative_to(copy) and not os.path.lexists(path):
            original = top / path.relative_to(copy)
            if original in missing:
                raise DicecourtError(f"{quoted(str(path.relative_to(copy)))} is {missing[original]}; {_WORKTREE}")
            if os.path.exists(original) and path.suffix != ".py":
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(original)


def check_no_path_leads_out(code: Iterable[Path], files: Collection[Path]) -> None:
    """`files` are the revision's, each by its place in the working tree."""
    for name in sorted(named_paths(code)):
        if name.startswith(("/", "~")) and Path(os.path.realpath(os.path.expanduser(name))) in files:
            raise DicecourtError(f"it names {quoted(name, 200)}, which is today's file; name that relative to the bot")


def check_no_import_leads_out(code: Iterable[Path], folder: Path, revision: Tree) -> None:
    """The copy of a folder has nothing else of its revision, so Python would take an installed copy."""
    for name in sorted(imported_names(code)):
        home = revision.folder_with(name, folder)
        if home and not (home / name).is_relative_to(folder):
            place = (home / name).relative_to(revision.top)
            raise DicecourtError(
                f"it imports {name}, which would be the installed copy and not the revision's {place}; "
                "enter the bot's file, or a folder that holds both"
            )


def named_in(members: Iterable[Member], paths: Collection[Path]) -> list[Path]:
    """Return those of the paths whose names the code among these members mentions."""
    found = set()
    for member in members if paths else ():
        if member.size < 1 << 20 and not member.link and not re.search(r"(^|/)\.|\.(md|rst|txt)$", member.name):
            with member.open() as file:
                text = file.read()
            found |= {path for path in paths if os.fsencode(path.name.removesuffix(".py")) in text}
    return sorted(found)
