"""A state as a few bytes, to pickle it or to send it to a bot's process."""

import pickle
from typing import Any

from dicecourt.support import native


class StateCodec:
    """A blank codec writes, and any other reads. So `self.x = codec.number(self.x)` both saves and loads,
    and a state lists its fields only once.
    """

    def __init__(self, written: bytes = b"") -> None:
        self.data = native.new_buffer(len(written) or 256)
        native.copy_bytes(self.data, 0, written, 0)
        self.is_reading = bool(written)
        self.position = 0

    def bits(self, word: int) -> int:
        """Up to 64 of them: seven to a byte, whose top bit says that more follow."""
        if not self.is_reading:
            if self.position + 10 > len(self.data):
                self.data += bytes(256)
            rest = word
            while rest >> 7:
                self.data[self.position] = rest & 127 | 128
                self.position, rest = self.position + 1, rest >> 7
            self.data[self.position] = rest
            self.position += 1
            return word
        word = 0
        for index in range(self.position, min(self.position + 10, len(self.data))):
            rest = self.data[index] & 127
            word |= native.wrap64(rest << 7 * (index - self.position))
            if self.data[index] < 128:
                self.position = index + 1
                return word
        raise ValueError("this is no state of this game")

    def number(self, value: int) -> int:
        """From -1 up."""
        above = self.bits(value + 1)
        return above - 1

    def flag(self, value: bool) -> bool:
        return self.bits(value) == 1

    def rest(self, value: Any) -> Any:
        """Anything that pickles, as the last item."""
        if self.is_reading:
            return pickle.loads(self.data[self.position :])
        self.data[self.position :] = pickle.dumps(value)
        self.position = len(self.data)
        return value

    def written(self) -> bytes:
        return native.first_bytes(self.data, self.position)
