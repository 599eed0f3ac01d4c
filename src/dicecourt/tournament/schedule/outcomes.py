"""How games ended, in the compact form in which they travel and are stored."""

import math
import operator
import struct
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dicecourt.core.engine.constants import MAX_SEATS, NOBODY
from dicecourt.core.engine.player import REASONS

# One game: its ending, turns and decisions. An ending is 0 for a draw, 1 + the seat that won, or
# 256 * (1 + the reason's index) + the seat that forfeited. For a game that went on after a forfeit, see `played_on`.
OUTCOME = struct.Struct("<III")
DRAW = 0
_PLAYED_ON = 1 << 31


def win_by(seat: int) -> int:
    return 1 + seat


def forfeit_by(seat: int, reason: str) -> int:
    return 256 * (1 + REASONS.index(reason)) + seat


def played_on(winner: int, forfeits: Mapping[int, str]) -> int:
    """Return the ending of a game that went on after these forfeits. `winner` won on the board, or is NOBODY."""
    reasons = sum([(1 + REASONS.index(reason)) << 2 * seat for seat, reason in forfeits.items()])
    return _PLAYED_ON | reasons << 4 | win_by(winner)


def ending_of(is_over: bool, winner: int, forfeits: Mapping[int, str]) -> int:
    """Return the code of a game's ending. `is_over` and `winner` are as on the board, whoever has forfeited."""
    if not forfeits:
        return win_by(winner)
    return played_on(winner, forfeits) if is_over or len(forfeits) > 1 else forfeit_by(*next(iter(forfeits.items())))


def winner_in(ending: int) -> int:
    """Return the seat that takes the whole point by winning, or NOBODY."""
    if ending < _PLAYED_ON:
        return ending - 1 if ending < 256 else NOBODY
    winner = ending % 16 - 1
    return NOBODY if winner in forfeits_in(ending) else winner


def forfeits_in(ending: int) -> dict[int, str]:
    """Return the reason of each seat that forfeited."""
    if ending < _PLAYED_ON:
        return {ending % 256: REASONS[ending // 256 - 1]} if ending >= 256 else {}
    return {seat: REASONS[index - 1] for seat in range(MAX_SEATS) if (index := ending >> 4 + 2 * seat & 3)}


def is_draw(ending: int, seats: int) -> bool:
    return ending == DRAW or (ending >= _PLAYED_ON and ending % 16 == DRAW and len(forfeits_in(ending)) < seats - 1)


def point(seats: int) -> int:
    """Return one point, in units that every way of sharing it leaves whole."""
    return math.lcm(*range(1, seats + 1))


@lru_cache(4096)
def shares(ending: int, seats: int) -> tuple[int, ...]:
    """Return each seat's part of the `point`. With no winner, those who did not forfeit share it."""
    winner = winner_in(ending)
    forfeits = forfeits_in(ending)
    takers = [winner] if winner != NOBODY else [seat for seat in range(seats) if seat not in forfeits]
    share = point(seats) // len(takers)
    return tuple(share if seat in takers else 0 for seat in range(seats))


def scores(ending: int, seats: int) -> tuple[float, ...]:
    return tuple(share / point(seats) for share in shares(ending, seats))


class Incident(NamedTuple):
    game: int  # from 1
    entrant: int
    reason: str
    detail: str
    trace: str

    @property
    def kind(self) -> tuple[object, ...]:
        """Return what incidents that are shown only once have in common: for an exception, its type and place."""
        if self.trace and self.reason != "timeout":
            places = [line for line in self.trace.splitlines() if line.startswith("  File ")]
            return self.entrant, self.detail.partition(":")[0], *places[-1:]
        return self.entrant, self.reason, self.detail[:12]


class Thinking(NamedTuple):
    decisions: int = 0  # those that were timed
    nanoseconds: int = 0
    longest: int = 0
    memory: int = 0  # its peak in bytes, if it has a process of its own
    metered: int = 0  # the decisions whose CPU time is known; release 1.1 stored none
    cpu: int = 0  # their nanoseconds

    def plus(self, other: "Thinking") -> "Thinking":
        total = Thinking(*map(operator.add, self, other))
        return total._replace(longest=max(self.longest, other.longest), memory=max(self.memory, other.memory))


def add_thinking(total: dict[int, Thinking], more: dict[int, Thinking]) -> None:
    for entrant, thinking in more.items():
        total[entrant] = total.get(entrant, Thinking()).plus(thinking)
