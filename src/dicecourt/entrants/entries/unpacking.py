"""Writes out the files of a folder or an archive, and of the archives within it that hold the bot."""

import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from dicecourt.entrants.entries.copying import (
    Allowance,
    Member,
    checked,
    plain_name,
    wrapping,
    write,
)
from dicecourt.entrants.entries.finding import (
    ARCHIVE,
    inner_archive,
)
from dicecourt.entrants.entries.packages import can_be_own
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

NewFolder = Callable[[], Path]  # makes an empty one


class Copy(NamedTuple):
    root: Path
    wrapping: str  # the folders around it that were left out
    allowance: Allowance
    other_names: dict[str, str]  # what release 1.1 called some of its files


def copy_members(members: Iterable[Member], name: str, allowance: Allowance, new_folder: NewFolder) -> Copy:
    """Write the members without the folders that only wrap them. `name` is that of their folder or archive."""
    found = checked(members, allowance)
    wrapper = wrapping(found)
    within = [member.removeprefix(wrapper) for member in found if member.startswith(wrapper)]
    top_names = {member.partition("/")[0].partition(".")[0] for member in within}
    root = new_folder() / _name_for_copy(os.path.basename(wrapper.rstrip("/")) or name, top_names)
    write(found, root, wrapper)
    other_names = {
        each.name.removeprefix(wrapper): plain_name(each.other_name).split("/", wrapper.count("/"))[-1]
        for each in found.values()
        if each.other_name
    }
    return Copy(root, wrapper, allowance, other_names)


def _name_for_copy(name: str, top_names: Collection[str]) -> str:
    """Its author may import from the folder by name, so the copy keeps that name where it can."""
    return name if can_be_own(name) and name not in top_names else "the-entry"


def unpack(archive: Path, allowance: Allowance, new_folder: NewFolder) -> Copy:
    from dicecourt.entrants.entries.archives import archive_members

    with archive_members(archive) as members:
        return copy_members(members, ARCHIVE.sub("", archive.name), allowance, new_folder)


def innermost(copy: Copy, class_name: str, new_folder: NewFolder) -> Copy:
    """Return the copy itself if it holds the bot, or else a copy of the archive within it that does."""
    while archive := inner_archive(copy.root, class_name):
        name = archive.relative_to(copy.root).as_posix()
        copy.allowance.go_into(copy.wrapping + name)
        try:
            copy = unpack(archive, copy.allowance, new_folder)
        except DicecourtError as error:
            raise DicecourtError(f"in {quoted(name)}: {error}") from error
    return copy
