"""Reads text and TOML as people save them."""

import codecs
import itertools
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dicecourt.support.errors import DicecourtError

MAX_TOML_BYTES = 1 << 20


def read_up_to(path: str | Path, limit: int, hint: str = "") -> bytes:
    """Return a file's bytes, or refuse it if there are more than `limit`, which is a whole number of MiB."""
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise DicecourtError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise DicecourtError(f"{path}: the file is over the limit of {limit >> 20} MiB{hint}")
    return data


def read_toml(path: Path) -> dict[str, Any]:
    data = read_up_to(path, MAX_TOML_BYTES)
    text = "".join(decode([data]))
    try:
        return tomllib.loads(re.sub(r"\r+\n?", "\n", text))
    except ValueError as error:
        raise DicecourtError(f"{path}: not TOML: {error}") from None
    except RecursionError:
        raise DicecourtError(f"{path}: not TOML: it is nested too deeply") from None


_WIDE = ("utf_16", "utf_16_le", "utf_16_be", "utf_32")
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....){0,256}..[\0-\x7f]{2}")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A stream's first accent may come long after its start, so Windows-1252 is read as the bytes that are not UTF-8.
codecs.register_error("dicecourt-windows-1252", _as_windows_1252)


def decode(pieces: Iterable[bytes]) -> Iterator[str]:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, a piece at a time. The first piece tells which."""
    pieces = iter(pieces)
    head = next(pieces, b"")
    encoding = "utf_8_sig"
    # Only a wide encoding has zeros. Asked about any other text, the library can take control characters for UTF-16.
    if b"\0" in head and (sample := _WHOLE_CHARACTERS.match(head)):
        from charset_normalizer import from_bytes

        # Names and notation look like noise to the library, so no reading is dropped for that.
        best = from_bytes(sample[0], cp_isolation=[*_WIDE, "utf_8"], threshold=100).best()
        encoding = best.encoding if best and best.encoding in _WIDE else encoding
    return codecs.iterdecode(itertools.chain([head], pieces), encoding, "dicecourt-windows-1252")
