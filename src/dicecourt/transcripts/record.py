"""One game as every reader emits it, and as the referee takes it: its headers' meaning, and its events as codes."""

from collections.abc import Sequence
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.support import native
from dicecourt.support.errors import RuleError

# An entry is one word: its line, counted from the game's first, then its seat and its code, each made positive.
_LINE_SHIFT, _SEAT_SHIFT, _LOWEST_CODE = 40, 32, -64
_LINE_UNIT = 2**40


class Event(NamedTuple):
    seat: int
    codes: tuple[int, ...]  # its own, then those of any cards that it deals
    line: int
    note: str | RuleError | None = None  # a forfeit as it was written, or why this cannot be read


class GameRecord:
    """An entry whose seat is NOBODY is a card of the event before it."""

    def __init__(self, game: Game, names: tuple[str, ...], first_line: int) -> None:
        self.game, self.names = game, names
        self.first_line = self.result_line = first_line
        self.max_turns = 0
        self.seed: int | None = None
        self.plays_on = False  # after a forfeit
        self.result: str | None = None  # a player's name, or a reserved name
        self.start: EngineState | None = None  # the position that it starts from, if not the opening
        self.memory = native.new_buffer(8 * 256)
        self.entries = native.integers(self.memory)
        self.clear()

    def clear(self) -> None:
        """Forget the events, and keep the headers."""
        self.count, self.has_gaps = 0, False
        self.notes: dict[int, str | RuleError] = {}

    def add(self, seat: int, code: int, line: int) -> None:
        if 8 * self.count == len(self.memory):
            self.memory = self.memory * 2
            self.entries = native.integers(self.memory)
        offset, holder = line - self.first_line, seat + 1
        self.entries[self.count] = offset * _LINE_UNIT + (holder << _SEAT_SHIFT) + (code - _LOWEST_CODE)
        self.count += 1
        self.has_gaps |= code <= constants.UNKNOWN_CARD

    def add_event(self, seat: int, codes: Sequence[int], line: int, note: str | RuleError | None = None) -> None:
        if note is not None:
            self.notes[self.count] = note
        for code in codes:
            self.add(seat, code, line)
            seat = constants.NOBODY

    def add_unreadable(self, line: int, error: RuleError) -> None:
        """The referee reports it, unless it finds an earlier fault."""
        self.add_event(0, (constants.UNREADABLE,), line, error.with_traceback(None))

    def seat_at(self, index: int) -> int:
        return (self.entries[index] >> _SEAT_SHIFT & 255) - 1

    def code_at(self, index: int) -> int:
        return (self.entries[index] & 0x7FFFFFFF) + _LOWEST_CODE

    def line_at(self, index: int) -> int:
        return (self.entries[index] >> _LINE_SHIFT) + self.first_line

    def end_of(self, index: int) -> int:
        """The index after this event's last card."""
        index += 1
        while index < self.count and self.seat_at(index) == constants.NOBODY:
            index += 1
        return index

    def event_at(self, index: int) -> Event:
        codes = tuple([self.code_at(at) for at in range(index, self.end_of(index))])
        return Event(self.seat_at(index), codes, self.line_at(index), self.notes.get(index))

    def events(self) -> list[Event]:
        return [self.event_at(index) for index in range(self.count) if self.seat_at(index) != constants.NOBODY]

    def with_events(self, events: Sequence[Event]) -> "GameRecord":
        twin = GameRecord(self.game, self.names, self.first_line)
        twin.result, twin.result_line, twin.start = self.result, self.result_line, self.start
        twin.max_turns, twin.seed, twin.plays_on = self.max_turns, self.seed, self.plays_on
        for event in events:
            twin.add_event(*event)
        return twin
