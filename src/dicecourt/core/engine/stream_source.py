# cython: nonecheck=True
"""A tournament's dice, as a state can carry them."""

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import QuickSource, SeededSource
from dicecourt.core.engine.state_codec import StateCodec


class StreamSource(QuickSource):
    """Each seat's dice, and the cards, come from a stream of their own. It copies the source that it is given."""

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


def transferred(source: QuickSource | None, codec: StateCodec) -> StreamSource:
    """The source that the codec has written or read."""
    result = source if isinstance(source, StreamSource) else StreamSource(SeededSource(0))
    seeded = result.seeded
    for index in range(4):
        seeded.key[index] = codec.bits(seeded.key[index])
    for stream in range(constants.STREAMS):
        used = codec.bits(seeded.words_used[stream])
        seeded.words_used[stream] = used
        if used & 15:
            seeded.words_used[stream] = used - (used & 15)
            seeded.word(stream)  # fills the block in hand
            seeded.words_used[stream] = used
    return result
