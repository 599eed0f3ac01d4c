"""The limit on what is kept of a bot's prints."""

from collections import Counter
from collections.abc import Mapping

MAX_PRINTED = 64 * 1024  # bytes for each bot


class PrintCap:
    """Lets through each bot's first `MAX_PRINTED` bytes and one more, which shows that the rest was cut."""

    def __init__(self, taken: Mapping[int, int] | None = None) -> None:
        self._taken = Counter(taken)  # bytes, by bot

    def take(self, bot: int, data: bytes) -> bytes:
        """Return as much of the data as the bot still has room for."""
        kept = data[: max(0, MAX_PRINTED + 1 - self._taken[bot])]
        self._taken[bot] += len(kept)
        return kept

    def has_cut(self, bot: int) -> bool:
        return self._taken[bot] > MAX_PRINTED
