"""A hash table from a stretch of bytes to a code, in which a look-up makes no object."""

from dicecourt.support import native

_MULTIPLIER = 0x9E3779B97F4A7C15


class CodeTable:
    def __init__(self) -> None:
        self.texts: list[bytes] = []
        self.codes: list[int] = []
        self._resize(64)

    def find(self, data: bytes, start: int, end: int) -> int:
        """The code of `data[start:end]`, or -1."""
        slot = _hash(data, start, end) & self.mask
        while self.slots[slot]:
            text = self.texts[(self.slots[slot] >> 32) - 1]
            if len(text) == end - start and is_at(data, start, end, text):
                return native.wrap32(self.slots[slot])
            slot = (slot + 1) & self.mask
        return -1

    def add(self, text: bytes, code: int) -> None:
        self.texts.append(text)
        self.codes.append(code)
        if 3 * len(self.texts) > self.mask:
            self._resize(4 * (self.mask + 1))
        else:
            self._place(len(self.texts) - 1)

    def _resize(self, size: int) -> None:
        self.memory, self.mask = bytearray(8 * size), size - 1
        self.slots = native.words(self.memory)
        for index in range(len(self.texts)):
            self._place(index)

    def _place(self, index: int) -> None:
        text = self.texts[index]
        slot = _hash(text, 0, len(text)) & self.mask
        while self.slots[slot]:
            slot = (slot + 1) & self.mask
        self.slots[slot] = (index + 1) << 32 | self.codes[index]


def is_at(data: bytes, at: int, end: int, text: bytes) -> bool:
    """Does `data[at:end]` start with this text?"""
    if not native.COMPILED:
        return data.startswith(text, at, end)
    wanted, size, index = text, len(text), 0
    if size > end - at:
        return False
    while index < size and data[at + index] == wanted[index]:
        index += 1
    return index == size


def _hash(data: bytes, start: int, end: int) -> int:
    mixed = 0
    for at in range(start, end):
        mixed = native.wrap64(mixed * 33 + data[at])
    return native.wrap64(mixed * _MULTIPLIER) >> 32
