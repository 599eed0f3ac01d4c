"""A bot's `self.rng`. It chooses just as `random.Random` does, but compiled: that is most of what a simple bot does."""

import random
from typing import Any

from dicecourt.core.state import Legal
from dicecourt.support import native

_getrandbits = random.Random.getrandbits


def _choice(rng: Any, seq: Any) -> Any:
    index = count = len(seq)
    if not count:
        raise IndexError("Cannot choose from an empty sequence")
    bits = native.highest_bit(count) + 1
    while index >= count:
        index = _getrandbits(rng, bits)
    if isinstance(seq, Legal):
        legal = seq
        return legal._nth(index)
    return seq[index]


class _Choosing:
    """A compiled class, whose methods Python calls with no bound method in between."""

    def choice(self, seq: Any) -> Any:
        """Choose a random element from a non-empty sequence."""
        return _choice(self, seq)


class BotRandom(random.Random, _Choosing):
    choice = _Choosing.choice
