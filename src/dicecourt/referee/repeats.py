"""Finds a game that occurs twice: with the same rules, players, start and events, in any form."""

import functools
import hashlib
import sys

from dicecourt.core.engine.positions import position_of
from dicecourt.core.game import Game
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.support import native
from dicecourt.support.words import fold

_LINE_BITS = 40


def digest_of(record: GameRecord) -> int:
    """Return a hash of a game's rules, players, start and events."""
    return record.digest(digest_of_opening(record), roll_groups(record.game)) or 1


def with_seed(digest: int, low: int, high: int) -> int:
    """Add the two halves of a game's seed to its digest."""
    return native.mixed(native.mixed(digest, low), high) or 1


@functools.lru_cache(64)
def roll_groups(game: Game) -> dict[int, int]:
    return game.roll_groups()


def digest_of_opening(record: GameRecord) -> int:
    return _digest_of_opening(record.game, record.names, "" if record.start is None else position_of(record.start))


@functools.lru_cache(64)
def _digest_of_opening(game: Game, names: tuple[str, ...], position: str) -> int:
    text = f"{game._lexicon.fingerprint}/{fold(','.join(names))}/{position}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


class RepeatFinder:
    """Remembers where each game was first seen, up to `max_games` of them.

    It is a hash table in an array, because a dict would take five times the memory. A slot is two words: a digest,
    or 0 if the slot is free, and then the index of a file with a line.
    """

    def __init__(self, max_games: int = sys.maxsize) -> None:
        self.games = 0  # that were no repeat
        self._max_games = max_games
        self._files: list[str] = []
        self._slots = 1024
        self._memory = bytearray(16 * self._slots)
        self._words = native.words(self._memory)

    def earlier_place(self, digest: int, file: str, line: int) -> str | None:
        """Return `FILE:LINE` of the game that this one repeats. If there is none, remember this one."""
        at = 2 * self._slot_of(digest)
        if self._words[at]:
            index, first_line = self._words[at + 1] >> _LINE_BITS, self._words[at + 1] & (native.bit(_LINE_BITS) - 1)
            return f"{self._files[index]}:{first_line}"
        self.games += 1
        if self.games <= self._max_games:
            if not self._files or self._files[len(self._files) - 1] != file:
                self._files.append(file)
            self._words[at] = digest
            self._words[at + 1] = native.bit(_LINE_BITS) * (len(self._files) - 1) + line
            if 5 * self.games > 4 * self._slots:
                self._resize(2 * self._slots)
        return None

    def repeats_among(self, games: bytearray, file: str) -> list[tuple[int, str]]:
        """Return each repeat's line and earlier place. `games` has two words for each game: its line and its digest."""
        words = native.words(games)
        found = []
        for index in range(len(games) // 16):
            place = self.earlier_place(words[2 * index + 1], file, words[2 * index])
            if place is not None:
                found.append((words[2 * index], place))
        return found

    def _slot_of(self, digest: int) -> int:
        slot = digest & (self._slots - 1)
        while self._words[2 * slot] != 0 and self._words[2 * slot] != digest:
            slot = (slot + 1) & (self._slots - 1)
        return slot

    def _resize(self, slots: int) -> None:
        old_memory, old, old_slots = self._memory, self._words, self._slots
        self._memory = bytearray(16 * slots)
        self._words = native.words(self._memory)
        self._slots = slots
        for slot in range(old_slots):
            if old[2 * slot]:
                at = 2 * self._slot_of(old[2 * slot])
                self._words[at], self._words[at + 1] = old[2 * slot], old[2 * slot + 1]
        del old_memory  # it had to outlive the loop
