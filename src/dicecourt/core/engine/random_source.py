# cython: nonecheck=True
"""Sources of random numbers. docs/reference/seeds.md specifies `SeededSource`, which must never change."""

import random
from typing import Protocol, TypeAlias

from dicecourt.core.engine import constants, dice
from dicecourt.support import native

_GOLDEN = 0x9E3779B97F4A7C15
_MIX_1 = 0xBF58476D1CE4E5B9
_MIX_2 = 0x94D049BB133111EB
_WORD_VALUES = 0x100000000
_MAX_TRIES = 200  # a fair source needs this many less than once in 2^200 draws


class RandomSource:
    """A source of dice and cards."""

    def word(self, stream: int) -> int:
        """Return the next 32 random bits of a stream."""
        raise NotImplementedError

    def below(self, stream: int, bound: int) -> int:
        """Return a number from 0 to `bound - 1`, exactly uniform.

        Stream 0 is for cards, and `seat + 1` for a seat's dice.
        """
        if bound < 1 or not 0 <= stream < constants.STREAMS:
            raise ValueError(f"cannot draw below {bound} from stream {stream}")
        wide_bound = bound
        for _ in range(_MAX_TRIES):
            # Lemire's method: take the top half of the product, unless the bottom half shows that it would be biased.
            product = self.word(stream) * wide_bound
            low = native.wrap32(product)
            if low >= wide_bound or low >= _WORD_VALUES % wide_bound:
                return product >> 32
        raise ValueError("these words are not random")

    def two_dice(self, seat: int) -> int:
        """Return a throw of this seat's dice, as the module `dice` numbers it."""
        outcome = self.below(seat + 1, 36)
        return dice.throw_of(outcome // 6 + 1, outcome % 6 + 1)


class QuickSource(RandomSource):
    """SplitMix64, for play-outs and the built-in bots' own choices. It ignores the stream's number."""

    def __init__(self, seed: int) -> None:
        self.counter = seed

    def word(self, stream: int) -> int:
        self.counter = native.wrap64(self.counter + _GOLDEN)
        mixed = native.wrap64((self.counter ^ (self.counter >> 30)) * _MIX_1)
        mixed = native.wrap64((mixed ^ (mixed >> 27)) * _MIX_2)
        return (mixed ^ (mixed >> 31)) >> 32

    def copy(self) -> "QuickSource":
        twin = QuickSource.__new__(QuickSource)
        twin.counter = self.counter
        return twin


class SeededSource(RandomSource):
    """ChaCha8 keyed by a game's 128-bit seed, with the stream's number as the nonce."""

    def __init__(self, seed: int) -> None:
        if not native.COMPILED:
            self.key = native.zeros(4)
            self.words_used = native.zeros(constants.STREAMS)
            self.blocks = native.zeros(constants.STREAMS * 16)
            self.start = native.zeros(16)
            self.mixed = native.zeros(16)
        self.restart(seed & 0xFFFFFFFFFFFFFFFF, seed >> 64 & 0xFFFFFFFFFFFFFFFF)

    def restart(self, low: int, high: int) -> None:
        """Begin again, with the seed that has these halves."""
        self.key[0], self.key[1], self.key[2], self.key[3] = (
            native.wrap32(low),
            low >> 32,
            native.wrap32(high),
            high >> 32,
        )
        for stream in range(constants.STREAMS):
            self.words_used[stream] = 0

    def word(self, stream: int) -> int:
        if not 0 <= stream < constants.STREAMS:
            raise ValueError(f"there is no stream {stream}")
        used = self.words_used[stream]
        self.words_used[stream] = used + 1
        if used & 15 == 0:
            self._fill_block(stream, used >> 4)
        return self.blocks[stream * 16 + (used & 15)]

    def _fill_block(self, stream: int, counter: int) -> None:
        start = self.start
        mixed = self.mixed
        # The text "expand 16-byte k".
        start[0], start[1], start[2], start[3] = 0x61707865, 0x3120646E, 0x79622D36, 0x6B206574
        for index in range(8):
            start[4 + index] = self.key[index & 3]
        start[12], start[13], start[14], start[15] = native.wrap32(counter), counter >> 32, stream, 0
        for index in range(16):
            mixed[index] = start[index]
        for _ in range(4):
            self._quarter_round(0, 4, 8, 12)
            self._quarter_round(1, 5, 9, 13)
            self._quarter_round(2, 6, 10, 14)
            self._quarter_round(3, 7, 11, 15)
            self._quarter_round(0, 5, 10, 15)
            self._quarter_round(1, 6, 11, 12)
            self._quarter_round(2, 7, 8, 13)
            self._quarter_round(3, 4, 9, 14)
        for index in range(16):
            self.blocks[stream * 16 + index] = native.wrap32(mixed[index] + start[index])

    def _quarter_round(self, a: int, b: int, c: int, d: int) -> None:
        words = self.mixed
        words[a] = native.wrap32(words[a] + words[b])
        words[d] = _rotated(words[d] ^ words[a], 16)
        words[c] = native.wrap32(words[c] + words[d])
        words[b] = _rotated(words[b] ^ words[c], 12)
        words[a] = native.wrap32(words[a] + words[b])
        words[d] = _rotated(words[d] ^ words[a], 8)
        words[c] = native.wrap32(words[c] + words[d])
        words[b] = _rotated(words[b] ^ words[c], 7)


def _rotated(word: int, bits: int) -> int:
    return native.wrap32((word << bits) | (word >> (32 - bits)))


class StreamSource(QuickSource):
    """A copy of a `SeededSource` that a state can own, so that each seat's dice keep to their own stream."""

    def __init__(self, original: SeededSource) -> None:
        self._take(original)

    def _take(self, original: SeededSource) -> None:
        self.seeded = SeededSource(0)
        self.seeded.key[:] = original.key
        self.seeded.words_used[:] = original.words_used
        self.seeded.blocks[:] = original.blocks

    def word(self, stream: int) -> int:
        return self.seeded.word(stream)

    def copy(self) -> QuickSource:
        return StreamSource(self.seeded)


class NumPyGenerator(Protocol):
    def bytes(self, length: int, /) -> bytes: ...


Rng: TypeAlias = random.Random | NumPyGenerator


def seed_from(rng: Rng) -> int:
    """Return a seed of 64 bits from a user's generator."""
    if hasattr(rng, "getrandbits"):
        return int(rng.getrandbits(64))
    if hasattr(rng, "bytes"):
        return int.from_bytes(rng.bytes(8), "little")
    raise TypeError(f"rng is a random.Random, such as a bot's self.rng, or a NumPy generator, not {type(rng).__name__}")
