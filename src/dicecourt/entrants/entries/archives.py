"""The members of a zip or tar archive."""

import contextlib
import io
import lzma
import math
import posixpath
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal, cast

from dicecourt.entrants.entries import copying
from dicecourt.entrants.entries.copying import Member, not_a_file, wanted
from dicecourt.support.errors import DicecourtError, cause
from dicecourt.support.words import quoted

_ENCRYPTED, _UTF8 = 0x1, 0x800
_UNICODE_PATH = 0x7075
_MAX_LINK_BYTES = 4096
_MAX_LISTING_BYTES = 16 << 20
_DAMAGE = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError
_Filter = Callable[[Iterable[str]], set[str]]


@contextlib.contextmanager
def archive_members(path: Path, is_one_entry: bool = True) -> Iterator[Iterator[Member]]:
    """Give an archive's members, which can be read while this context is open. One entry's come without its junk."""
    if is_one_entry and path.stat().st_size > copying.MAX_BYTES:
        raise DicecourtError(f"it is over the limit of {copying.MAX_BYTES >> 20:,} MiB")
    kind = "zip" if re.search(r"\.zip$", path.name, re.IGNORECASE) else "tar"
    try:
        if kind == "zip":
            with _BoundedFile(path) as file, zipfile.ZipFile(file) as archive:
                yield _zip_members(archive, wanted if is_one_entry else set)
        else:
            with path.open("rb") as packed, _BoundedTar.open(path, fileobj=packed, encoding="utf-8") as tar:
                yield _tar_members(tar, wanted if is_one_entry else set)
    except _DAMAGE as error:
        raise DicecourtError(f"it is not a sound {kind} archive: {cause(error)}") from None


def _refuse(name: str) -> IO[bytes]:
    """Refuse a member only when it is opened, so that it does not stop the other hand-ins of a download."""
    raise not_a_file(name)


def _listing_too_long() -> DicecourtError:
    return DicecourtError(f"its list of files is over the limit of {_MAX_LISTING_BYTES >> 20} MiB")


class _BoundedFile(io.FileIO):
    """zipfile reads the whole list of members at once, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_LISTING_BYTES:
            raise _listing_too_long()
        return super().read(size)


def _zip_members(archive: zipfile.ZipFile, keep: _Filter) -> Iterator[Member]:
    named = [(_unicode_path(info) or _listed_name(info), info) for info in archive.infolist()]
    names = keep(name for name, _ in named)
    for name, info in named:
        if name not in names:
            continue
        mode = info.external_attr >> 16
        if name.endswith("/") or stat.S_ISDIR(mode):
            yield Member(name, is_folder=True)
            continue
        if stat.S_IFMT(mode) not in (0, stat.S_IFREG, stat.S_IFLNK):
            yield Member(name, open=partial(_refuse, name))
            continue
        link = ""
        if stat.S_ISLNK(mode):
            with _open_in_zip(archive, name, info) as file:
                link = file.read(_MAX_LINK_BYTES).decode(errors="replace")
        other_name = "" if name == _listed_name(info) else _listed_name(info)
        yield Member(name, info.file_size, partial(_open_in_zip, archive, name, info), link, other_name=other_name)


def _open_in_zip(archive: zipfile.ZipFile, name: str, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise DicecourtError(f"{quoted(name)} is encrypted; pack it again with no password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile unpacks others with no bound
        raise DicecourtError(f"{quoted(name)} is packed by an unusual method; use deflate")
    return archive.open(info)


def _listed_name(info: zipfile.ZipInfo) -> str:
    name = info.orig_filename.partition("\0")[0]
    if not info.flag_bits & _UTF8:
        with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so; Windows does mean cp437
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _unicode_path(info: zipfile.ZipInfo) -> str:
    """Return the name in the field that WinZip and 7-Zip add. zipfile reads it only from Python 3.12 on."""
    checksum = zlib.crc32(info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8 else "cp437"))
    extra = info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and extra[4:9] == struct.pack("<BI", 1, checksum):
            return extra[9 : 4 + length].decode().partition("\0")[0].replace("\\", "/")
        extra = extra[4 + length :]
    return ""


class _BoundedTar(tarfile.TarFile):
    """tarfile reads a long name or an extended header whole, whatever size it claims."""

    def __init__(self, name: Path, mode: Literal["r"], fileobj: IO[bytes] | None, **options: Any) -> None:
        self._stream = _Allowed(fileobj)
        super().__init__(name, mode, cast("IO[bytes]", self._stream), **options)

    def next(self) -> tarfile.TarInfo | None:
        self._stream.left = _MAX_LISTING_BYTES
        try:
            return super().next()
        finally:
            self._stream.left = math.inf


class _Allowed:
    """A file of which only so many more bytes may be read."""

    def __init__(self, file: IO[bytes] | None) -> None:
        assert file is not None
        self._file = file
        self.left = math.inf

    def read(self, size: int) -> bytes:
        self.left -= size
        if self.left < 0:
            raise _listing_too_long()
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _tar_members(tar: tarfile.TarFile, keep: _Filter) -> Iterator[Member]:
    infos = {}  # a later member replaces an earlier one of the same name, as it does for tar
    listing_bytes = 0
    for info in tar:  # a tar has no list, so even its junk must be unpacked to get past it
        infos[info.name] = info
        listing_bytes += 100 + len(info.name) + len(info.linkname) + len(str(info.pax_headers))
        if listing_bytes > _MAX_LISTING_BYTES:
            raise _listing_too_long()
        if info.offset_data + info.size > 2 * copying.MAX_BYTES:
            raise DicecourtError(f"its files come to more than the limit of {copying.MAX_BYTES >> 20:,} MiB")
    names = keep(infos)
    for name, info in infos.items():
        if name not in names:
            continue
        if info.isreg():
            yield Member(name, info.size, partial(_open_in_tar, tar, info))
        elif info.islnk():  # a hard link names its file from the top of the archive
            yield Member(name, link=posixpath.relpath(f"/{info.linkname}", f"/{posixpath.dirname(name)}"))
        elif info.issym() or info.isdir():
            yield Member(name, link=info.linkname, is_folder=info.isdir())
        else:
            yield Member(name, open=partial(_refuse, name))


def _open_in_tar(tar: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return tar.extractfile(info) or io.BytesIO()
