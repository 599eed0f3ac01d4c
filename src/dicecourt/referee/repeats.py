"""Finds a seeded game that occurs twice, in a fixed amount of memory."""

import functools
import hashlib
import warnings

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support import native
from dicecourt.support.errors import DicecourtWarning
from dicecourt.transcripts.record import GameRecord

MOST_GAMES = 400_000  # that are remembered
MOST_WARNINGS = 10
_SLOTS = 1 << 19
_LINE_BITS = 40
_MULTIPLIER = 0x9E3779B97F4A7C15

Mark = tuple[int, str, int]  # a game's digest, file and line


def digest_of(record: GameRecord) -> int:
    """64 bits of a seeded game's rules, players, seed and events, the same in every form and process."""
    assert record.seed is not None
    digest = _mixed(_table_digest(record.game, record.names), record.seed & 0xFFFFFFFFFFFFFFFF)
    digest = _mixed(digest, record.seed >> 64)
    for index in range(record.count):
        seat, code = record.seat_at(index), record.code_at(index)
        if code != constants.PASS:  # which may be written or left out
            digest = _mixed(digest, native.wrap64(native.wrap32(code) * _MULTIPLIER + seat))
    return digest or 1


def _mixed(digest: int, word: int) -> int:
    digest = native.wrap64((digest ^ word) * _MULTIPLIER)
    return digest ^ digest >> 32


def _digest_table(game: Game, names: tuple[str, ...]) -> int:
    text = f"{engine_of(game).lexicon.fingerprint}/{','.join(names).casefold()}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


_table_digest = functools.lru_cache(64)(_digest_table)


class RepeatFinder:
    def __init__(self, most_games: int = MOST_GAMES) -> None:
        self.memory = bytearray(16 * _SLOTS)
        self.slots = native.words(self.memory)  # in pairs: a digest, and where it was first seen
        self.files: list[str] = []
        self.most_games = min(most_games, MOST_GAMES)
        self.games = self.repeats = 0

    def note(self, marks: list[Mark]) -> None:
        for digest, file, line in marks:
            slot = digest % _SLOTS
            while self.slots[2 * slot] and self.slots[2 * slot] != digest:
                slot = (slot + 1) % _SLOTS
            if self.slots[2 * slot]:
                self._repeat(file, line, self.slots[2 * slot + 1])
                continue
            self.games += 1
            if self.games <= self.most_games:
                if not self.files or self.files[-1] != file:
                    self.files.append(file)
                self.slots[2 * slot], self.slots[2 * slot + 1] = digest, (len(self.files) - 1) << _LINE_BITS | line

    def _repeat(self, file: str, line: int, place: int) -> None:
        self.repeats += 1
        if self.repeats <= MOST_WARNINGS:
            first = f"{self.files[place >> _LINE_BITS]}:{place % (1 << _LINE_BITS)}"
            _warn(f"{file}:{line}: this game repeats {first}, with the same seed, players and events")

    def finish(self) -> None:
        if self.repeats > MOST_WARNINGS:
            _warn(f"{self.repeats:,} games in all repeat an earlier one; the first {MOST_WARNINGS} are named")
        if self.games > self.most_games + 1:
            _warn(f"repeats were looked for only of the first {self.most_games:,} seeded games, which is the limit")


def _warn(message: str) -> None:
    warnings.warn(message, DicecourtWarning, stacklevel=2)
