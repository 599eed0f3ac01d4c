"""Unpacks a `.zip`."""

import contextlib
import io
import stat
import zipfile
import zlib
from functools import partial
from pathlib import Path

from dicecourt.entrants.bundles.members import MAX_BYTES, MAX_LINK_BYTES, Member, checked, wanted, wrapping, write
from dicecourt.support.errors import DicecourtError, cause
from dicecourt.support.words import quoted

_ENCRYPTED, _UTF8 = 0x1, 0x800
_MAX_LISTING_BYTES = 16 << 20


class _BoundedFile(io.FileIO):
    """zipfile reads the whole list of members at once, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_LISTING_BYTES:
            raise DicecourtError(f"its list of files is over the limit of {_MAX_LISTING_BYTES >> 20} MiB")
        return super().read(size)


def unpack(path: Path, root: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise DicecourtError(f"it is over the limit of {MAX_BYTES >> 20:,} MiB")
    try:
        with _BoundedFile(path) as file, zipfile.ZipFile(file) as archive:
            files = [(name, info) for info in archive.infolist() if not (name := _name_of(info)).endswith("/")]
            names = wanted(name for name, _ in files)
            members = checked(_member(archive, name, info) for name, info in files if name in names)
            write(members, root, wrapping(members))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise DicecourtError(f"it is not a sound zip archive: {cause(error)}") from None


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8:
        with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so; Windows does mean cp437
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _member(archive: zipfile.ZipFile, name: str, info: zipfile.ZipInfo) -> Member:
    mode, link = info.external_attr >> 16, ""
    if info.flag_bits & _ENCRYPTED:
        raise DicecourtError(f"{quoted(name)} is encrypted")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile unpacks others with no bound
        raise DicecourtError(f"{quoted(name)} is packed by an unusual method; use deflate")
    if stat.S_ISLNK(mode):
        with archive.open(info) as file:
            link = file.read(MAX_LINK_BYTES).decode(errors="replace")
    elif stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        raise DicecourtError(f"{quoted(name)} is a pipe, a socket or a device, not a file")
    return Member(name, info.file_size, partial(archive.open, info), bool(mode & stat.S_IXUSR), link)
