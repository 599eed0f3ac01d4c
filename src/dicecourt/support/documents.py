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
# Each list has the most usual first. UTF-8 stands with the wide encodings for a text that has a stray zero.
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CODE_PAGES = ["cp1252", "cp1250", "cp1251"]
_TOML_TEXT_OR_SPACE = re.compile(r"""(\"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'|#.*)|\xa0""")
_NOISE = 0.2  # the library's own threshold
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....){0,256}..[\0-\x7f]{2}")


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
    text = "".join(decode([read_up_to(path, MAX_TOML_BYTES)]))
    text = re.sub(r"\r+\n?", "\n", text)
    # Text that was pasted from a page has no-break spaces, which TOML allows only in strings and comments.
    text = _TOML_TEXT_OR_SPACE.sub(lambda found: found[1] or " ", text) if "\xa0" in text else text
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise DicecourtError(f"{path}: not TOML: {error}") from None
    except RecursionError:
        raise DicecourtError(f"{path}: not TOML: it is nested too deeply") from None


def encoding_of(data: bytes) -> str:
    """Return the encoding of a whole text. Among the Windows code pages that is a guess."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf_8_sig"
    if b"\0" in data:
        return _likeliest(data, _WIDE)
    # The library takes longer to import than most files do to read.
    return "utf_8" if _is_utf_8(data) else _likeliest(data, _CODE_PAGES)


def _likeliest(data: bytes, encodings: list[str]) -> str:
    from charset_normalizer import from_bytes

    # Names and notation look like noise to the library, so no reading is dropped for that. Nor do they show it a
    # language, so the most usual encoding stands unless it gives plain noise.
    readings = from_bytes(data, cp_isolation=encodings, threshold=100)
    is_usual = any(encodings[0] in each.could_be_from_charset and each.chaos < _NOISE for each in readings)
    best = readings.best()
    return best.encoding if best and not is_usual else encodings[0]


def decode(pieces: Iterable[bytes]) -> Iterator[str]:
    """Decode a text a piece at a time.

    A stream's first accent may come long after its start, and files get joined. So unless its start is in a wide
    encoding, it is read as UTF-8, and any line that is not UTF-8 is read in a code page.
    """
    pieces = iter(pieces)
    head = next(pieces, b"")
    sample = _WHOLE_CHARACTERS.match(head) if b"\0" in head else None
    if sample and (encoding := _likeliest(sample[0], _WIDE)) != "utf_8":
        yield from codecs.iterdecode(itertools.chain([head], pieces), encoding, "replace")
        return
    code_page = ""
    unfinished = b""  # the start of a character that the next piece ends
    for piece in itertools.chain([head.removeprefix(codecs.BOM_UTF8)], pieces, [b""]):
        data = unfinished + piece
        try:
            text, used = codecs.utf_8_decode(data, "strict", not piece)
        except UnicodeError:
            used = codecs.utf_8_decode(data, "ignore", not piece)[1]
            lines = data[:used].split(b"\n")
            others = dict.fromkeys(line for line in lines if not _is_utf_8(line))
            code_page = code_page or _likeliest(b"\n".join(others), _CODE_PAGES)
            text = "\n".join(line.decode(code_page if line in others else "utf_8", "replace") for line in lines)
        unfinished = data[used:]
        yield text


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True
