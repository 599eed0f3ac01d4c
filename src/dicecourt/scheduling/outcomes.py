"""How games ended, in the compact form in which they travel and are stored."""

import math
import struct
from functools import cache
from typing import NamedTuple

from dicecourt.core.engine.constants import NOBODY

REASONS = ("crash", "illegal", "timeout")
# One game: its ending, turns and decisions. An ending is 0 for a draw, 1 + the seat that won, or
# 256 * (1 + the reason's index) + the seat that forfeited.
OUTCOME = struct.Struct("<III")
DRAW = 0


def win_by(seat: int) -> int:
    return 1 + seat


def forfeit_by(seat: int, reason: str) -> int:
    return 256 * (1 + REASONS.index(reason)) + seat


def winner_in(ending: int) -> int:
    return ending - 1 if ending < 256 else NOBODY


def forfeit_in(ending: int) -> tuple[int, str] | None:
    return (ending % 256, REASONS[ending // 256 - 1]) if ending >= 256 else None


def point(seats: int) -> int:
    """One point, in units that every way of sharing it leaves whole."""
    return math.lcm(seats, seats - 1)


@cache
def shares(ending: int, seats: int) -> tuple[int, ...]:
    """Each seat's part of the `point`."""
    if forfeit := forfeit_in(ending):
        return tuple(0 if seat == forfeit[0] else point(seats) // (seats - 1) for seat in range(seats))
    if ending == DRAW:
        return (point(seats) // seats,) * seats
    return tuple(point(seats) * (seat == winner_in(ending)) for seat in range(seats))


class Incident(NamedTuple):
    game: int  # from 1
    entrant: int
    reason: str
    detail: str
    trace: str

    @property
    def kind(self) -> tuple[object, ...]:
        """Incidents of one kind are shown once: an exception's kind is its type and place, not its message."""
        if self.trace:
            places = [line for line in self.trace.splitlines() if line.startswith("  File ")]
            return self.entrant, self.detail.partition(":")[0], *places[-1:]
        return self.entrant, self.reason, self.detail[:12]


class Thinking(NamedTuple):
    decisions: int = 0  # those that were timed
    nanoseconds: int = 0
    longest: int = 0
    memory: int = 0  # its peak in bytes, if it has a process of its own

    def plus(self, other: "Thinking") -> "Thinking":
        return Thinking(self[0] + other[0], self[1] + other[1], max(self[2], other[2]), max(self[3], other[3]))


def add_thinking(total: dict[int, Thinking], more: dict[int, Thinking]) -> None:
    for entrant, thinking in more.items():
        total[entrant] = total.get(entrant, Thinking()).plus(thinking)
