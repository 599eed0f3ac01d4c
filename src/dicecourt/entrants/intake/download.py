"""The items at the top of a download, which is a folder or an archive."""

import contextlib
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from dicecourt.entrants.entries.archives import archive_members
from dicecourt.entrants.entries.copying import MAX_DEPTH, Member, folder_members, is_junk, not_a_file, wanted
from dicecourt.entrants.entries.finding import ARCHIVE
from dicecourt.support.documents import decode
from dicecourt.support.errors import DicecourtError

MAX_TEXT_BYTES = 64 << 20
_Listing = dict[tuple[str, bool], list[Member]]  # what each name holds, and whether it is a folder


@dataclass(eq=False)
class Item:
    name: str
    is_folder: bool
    members: Callable[[], Iterable[Member]]  # what a folder holds, without junk. A file is one member with no name
    holds_out: bool = False

    def text(self) -> str:
        """Return the text of a file that the platform wrote."""
        member = next(iter(self.members()), Member(""))
        if member.size > MAX_TEXT_BYTES:
            raise DicecourtError(f"{self.name} is over the limit of {MAX_TEXT_BYTES >> 20} MiB")
        with member.open() as file:
            return "".join(decode([file.read(member.size)]))


@contextlib.contextmanager
def items_in(source: Path, out: Path) -> Iterator[list[Item]]:
    """Give every item, junk included. They can be read while this context is open."""
    if not source.exists():
        raise DicecourtError(f"{source}: no such file or folder")
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            if source.resolve().is_relative_to(out.resolve()):
                raise DicecourtError(f"{source}: it lies in --out, where the hand-ins are to go; choose another --out")
            yield [item_at(path, out.resolve().is_relative_to(path.resolve())) for path in sorted(source.iterdir())]
        elif ARCHIVE.search(source.name):
            try:
                items = _items_among(stack.enter_context(archive_members(source, is_one_entry=False)))
            except DicecourtError as error:
                raise DicecourtError(f"{source}: {error}") from None
            yield items
        else:
            raise DicecourtError(f"{source}: give the .zip of all submissions, or a folder of hand-ins")


def item_at(path: Path, holds_out: bool = False) -> Item:
    is_folder = path.is_dir()
    return Item(path.name, is_folder, partial(folder_members if is_folder else _file_as_member, path), holds_out)


def _file_as_member(path: Path) -> list[Member]:
    size = path.stat().st_size
    if not path.is_file():
        raise not_a_file(path.name)
    return [Member("", size, partial(io.FileIO, path))]


def _items_among(members: Iterable[Member]) -> list[Item]:
    """Return an archive's items, from within any folders that only wrap them."""
    listing = _by_top_name(members)
    for _ in range(MAX_DEPTH):
        tops = [top for top in listing if not is_junk(top[0])]
        if len(tops) != 1 or not tops[0][1] or "_assignsubmission_" in tops[0][0]:  # that is one student's in Moodle
            break
        listing |= _by_top_name(listing.pop(tops[0]))
    return [Item(*top, partial(_without_junk, held)) for top, held in sorted(listing.items())]


def _by_top_name(members: Iterable[Member]) -> _Listing:
    listing: _Listing = defaultdict(list)
    for member in members:
        top, slash, rest = member.name.removeprefix("./").lstrip("/").partition("/")
        if top not in ("", "."):
            listing[top, bool(slash) or member.is_folder].append(replace(member, name=rest))
    return listing


def _without_junk(members: list[Member]) -> list[Member]:
    names = wanted(member.name for member in members)
    return [member for member in members if member.name in names]
