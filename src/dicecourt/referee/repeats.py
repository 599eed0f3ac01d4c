"""Finds a game that occurs twice: with the same rules, players, seed and events, in any form."""

import functools
import hashlib

from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support.words import fold
from dicecourt.transcripts.record import GameRecord

_FIRST_SLOTS = 1 << 19
_LINE_BITS = 40


def digest_of(record: GameRecord) -> int:
    return record.digest(_digest_of_table(record.game, record.names))


@functools.lru_cache(64)
def _digest_of_table(game: Game, names: tuple[str, ...]) -> int:
    text = f"{engine_of(game).lexicon.fingerprint}/{fold(','.join(names))}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


class RepeatFinder:
    """Remembers where each game was first seen, up to `max_games` of them if that is given.

    It is a hash table in two arrays, because a dict would take five times the memory.
    """

    def __init__(self, max_games: int | None = None, slots: int = _FIRST_SLOTS) -> None:
        self.games = 0  # that were no repeat
        self._max_games = max_games
        self._files: list[str] = []
        self._digests = _words(slots)  # 0 marks a free slot
        self._places = _words(slots)  # the index of a file, and a line

    def earlier_place(self, digest: int, file: str, line: int) -> str | None:
        """Return `FILE:LINE` of the game that this one repeats. If there is none, remember this one."""
        slot = self._slot_of(digest)
        if self._digests[slot]:
            index, first_line = divmod(self._places[slot], 1 << _LINE_BITS)
            return f"{self._files[index]}:{first_line}"
        self.games += 1
        if self._max_games is None or self.games <= self._max_games:
            if not self._files or self._files[-1] != file:
                self._files.append(file)
            self._digests[slot] = digest
            self._places[slot] = (len(self._files) - 1) << _LINE_BITS | line
            if self.games > 0.8 * len(self._digests):
                self._grow()
        return None

    def _slot_of(self, digest: int) -> int:
        digests = self._digests
        slot = digest % len(digests)
        while digests[slot] not in (0, digest):
            slot = (slot + 1) % len(digests)
        return slot

    def _grow(self) -> None:
        entries = zip(self._digests, self._places, strict=True)
        self._digests = _words(2 * len(self._digests))
        self._places = _words(len(self._digests))
        for digest, place in entries:
            if digest:
                slot = self._slot_of(digest)
                self._digests[slot] = digest
                self._places[slot] = place


def _words(count: int) -> memoryview:
    return memoryview(bytearray(8 * count)).cast("Q")
