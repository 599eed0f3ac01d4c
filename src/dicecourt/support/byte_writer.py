"""Writing many small pieces of text or JSON into one buffer, without making an object for each."""

import msgspec

from dicecourt.support import native

_ZERO, _COMMA = b"0,"


class ByteWriter:
    """Each JSON value is followed by a comma, and `close` takes the last one back."""

    def __init__(self) -> None:
        self.data = native.new_buffer(4096)
        self.length = 0

    def put(self, piece: bytes, skip: int = 0) -> None:
        self._make_room(len(piece))
        self.length += native.copy_bytes(self.data, self.length, piece, skip)

    def take(self) -> bytes:
        """All that has been written since the last call."""
        length, self.length = self.length, 0
        return native.first_bytes(self.data, length)

    def number(self, value: int) -> None:
        """One below 0 stands for `null`."""
        if value < 0:
            self.put(b"null,")
        else:
            self._digits(value)

    def _digits(self, value: int) -> None:
        power = 1
        while value // power >= 10:
            power *= 10
        self._make_room(12)
        while power:
            self._add(_ZERO + value // power % 10)
            power //= 10
        self._add(_COMMA)

    def flag(self, value: bool) -> None:
        self.put(b"true," if value else b"false,")

    def close(self, ending: bytes) -> None:
        """Of an array or an object."""
        if self.length and self.data[self.length - 1] == _COMMA:
            self.length -= 1
        self.put(ending)

    def _add(self, byte: int) -> None:
        self.data[self.length] = byte
        self.length += 1

    def _make_room(self, more: int) -> None:
        if self.length + more > len(self.data):
            self._grow(more)

    def _grow(self, more: int) -> None:
        """Apart, so that `_make_room` is small enough to be inlined."""
        self.data += bytes(self.length + more)


def as_json_item(value: object) -> bytes:
    return msgspec.json.encode(value) + b","
