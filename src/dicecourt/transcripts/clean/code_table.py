"""A hash table from a stretch of bytes to a code, in which a look-up makes no object.

Bytes are read eight at a time, so all data must end with `PADDING`.
"""

from dicecourt.support import native

PADDING = bytes(8)
_MULTIPLIER = 0x9E3779B97F4A7C15


class CodeTable:
    """A slot is 0, or the place in `words` of an entry: its text's length and its code, then the text."""

    def __init__(self) -> None:
        self.codes: dict[bytes, int] = {}
        self._resize(64)

    def find(self, data: bytes, start: int, end: int) -> int:
        """The code of `data[start:end]`, or -1."""
        slot = _hash(data, start, end) & self.mask
        while self.slots[slot]:
            entry = self.slots[slot]
            differs = (self.words[entry] >> 32) ^ (end - start)
            for word in range(0 if differs else (end - start + 7) >> 3):
                differs |= self.words[entry + 1 + word] ^ native.word_at(data, start + 8 * word, end)
            if not differs:
                return native.wrap32(self.words[entry])
            slot = (slot + 1) & self.mask
        return -1

    def add(self, text: bytes, code: int) -> None:
        if text in self.codes:
            return
        self.codes[text] = code
        if 4 * len(self.codes) > self.mask or self.used + 2 + (len(text) >> 3) > self.mask:
            self._resize(4 * (self.mask + 1))
        else:
            self._place(text + PADDING, len(text), code)

    def _resize(self, size: int) -> None:
        while size < 2 + sum([2 + (len(text) >> 3) for text in self.codes]):
            size *= 2
        self.memory, self.mask, self.used = (bytearray(8 * size), bytearray(8 * size)), size - 1, 1
        self.slots, self.words = native.words(self.memory[0]), native.words(self.memory[1])
        for text, code in self.codes.items():
            self._place(text + PADDING, len(text), code)

    def _place(self, text: bytes, length: int, code: int) -> None:
        slot = _hash(text, 0, length) & self.mask
        while self.slots[slot]:
            slot = (slot + 1) & self.mask
        self.slots[slot], self.words[self.used] = self.used, native.bit(32) * length + code
        self.used += 1
        for word in range((length + 7) >> 3):
            self.words[self.used] = native.word_at(text, 8 * word, length)
            self.used += 1


def _hash(data: bytes, start: int, end: int) -> int:
    """Of the length and of the first, middle and last words, with no loop for the processor to guess the end of."""
    last = max(start, end - 8)
    mixed = native.wrap64((native.word_at(data, start, end) + end - start) * _MULTIPLIER)
    mixed = native.wrap64((mixed ^ mixed >> 32 ^ native.word_at(data, (start + last) >> 1, end)) * _MULTIPLIER)
    return native.wrap64((mixed ^ mixed >> 32 ^ native.word_at(data, last, end)) * _MULTIPLIER) >> 32
