"""Seeds from the random generators that users bring."""

import random
from typing import Protocol, TypeAlias


class NumPyGenerator(Protocol):
    def bytes(self, length: int, /) -> bytes: ...


Rng: TypeAlias = random.Random | NumPyGenerator


def seed_from(rng: Rng) -> int:
    """64 bits."""
    if hasattr(rng, "getrandbits"):
        return int(rng.getrandbits(64))
    if hasattr(rng, "bytes"):
        return int.from_bytes(rng.bytes(8), "little")
    raise TypeError(f"rng is a random.Random, such as a bot's self.rng, or a NumPy generator, not {type(rng).__name__}")
