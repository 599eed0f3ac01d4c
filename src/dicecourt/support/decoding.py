"""The one place where the bytes of a user's file become text."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from dicecourt.support.errors import DicecourtError

_NARROW = ("utf_8", "cp1252")  # in which ASCII is itself, so that one file can hold lines of both
_WIDE = ("utf_16", "utf_16_le", "utf_16_be", "utf_32")
_LEAST_BYTES = 64
_LONGEST_WORD = 1 << 20
_UTF_8_PAIR = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_NOT_TEXT = "not text in UTF-8, UTF-16, UTF-32 or Windows-1252"


class NotText(DicecourtError):
    """`data` is the stretch of the file in which reading stopped."""

    def __init__(self, message: str, data: bytes) -> None:
        super().__init__(message)
        self.data = data


def decode(pieces: Iterable[bytes]) -> Iterator[str]:
    """The text in pieces, with its line ends as they are. Raises `NotText` after what could be read."""
    wide: codecs.IncrementalDecoder | None = None
    line = 1
    for number, block in enumerate(_blocks(pieces)):
        if number == 0 and b"\0" in block:  # every header and key has zero bytes in a wide encoding
            encoding = _encoding_of(block, _WIDE + _NARROW)
            if encoding is None:
                raise NotText(f"it is {_NOT_TEXT}", block)
            wide = codecs.getincrementaldecoder(encoding)() if encoding in _WIDE else None
        try:
            for text in [wide.decode(block)] if wide else _narrow_text(block):
                yield text
                line += text.count("\n") or text.count("\r")
        except UnicodeError as error:
            cause = f"or one after it is {_NOT_TEXT}" if wide else error
            raise NotText(f"line {line} {cause}; save the file as UTF-8", block) from None
    if wide and wide.getstate()[0]:
        raise NotText(f"line {line} breaks off in the middle of a character", b"")


def _encoding_of(data: bytes, candidates: tuple[str, ...]) -> str | None:
    from charset_normalizer import from_bytes

    # Names and notation look like noise to the library, so no reading is dropped for that.
    matches = from_bytes(data, cp_isolation=list(candidates), threshold=100, preemptive_behaviour=False)
    # Nearly all UTF-8 is also possible as Windows-1252, and by its looks alone a lone sign would be taken for that.
    best = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    return best.encoding if best else None


def _narrow_text(block: bytes) -> Iterator[str]:
    try:
        yield _in_one_encoding(block)
    except UnicodeError:
        yield from map(lru_cache(None)(_in_one_encoding), block.splitlines(keepends=True))


def _in_one_encoding(data: bytes) -> str:
    if data.isascii():  # nothing to choose, so logs and the built-in boards do not pay for the import
        return data.decode("ascii")
    encoding = _encoding_of(data, _NARROW)
    if encoding is None:
        raise UnicodeError(f"is {_NOT_TEXT}")
    if encoding == "cp1252" and _has_utf_8_word(data):  # which would be garbled
        raise UnicodeError("mixes UTF-8 and Windows-1252")
    return data.decode(encoding)


def _has_utf_8_word(data: bytes) -> bool:
    words = set(_WORD.findall(data)) if _UTF_8_PAIR.search(data) else ()
    return any(not word.isascii() and word.decode(errors="ignore").encode() == word for word in words)


def _blocks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only where no encoding is in the middle of a character."""
    data = b""
    for piece in pieces:
        data += piece
        ends = range(len(data) // 4 * 4, _LEAST_BYTES, -4)
        if end := next((end for end in ends if data[end - 2 : end].isascii()), 0):
            yield data[:end]
            data = data[end:]
        elif len(data) > _LONGEST_WORD:
            raise NotText("a word is over the limit of 1 MiB; the rest is not read", data)
    yield data
