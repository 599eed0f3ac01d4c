"""Games as integer codes: `GameRecord` holds one that was read, and `LogWriter` writes one down as it is played."""

from collections.abc import Sequence
from typing import NamedTuple

from dicecourt.core.action import ByteWriter
from dicecourt.core.engine import constants
from dicecourt.core.engine.player import Recorder
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.referee.transcripts.model import MAX_EVENTS, MAX_GAME_CHARACTERS, TRANSCRIPT_VERSION
from dicecourt.referee.transcripts.writing import clean_text_as_json
from dicecourt.support import native
from dicecourt.support.errors import DicecourtError, RuleError

# An entry packs its line (counted from the game's first), its seat and its code into 64 bits, none of them negative.
_LINE_SHIFT = 40
_SEAT_SHIFT = 32
_LOWEST_CODE = -64
_LINE_UNIT = 2**40


class Event(NamedTuple):
    seat: int
    codes: tuple[int, ...]  # the event's own code, then the codes of any cards that it deals
    line: int
    note: str | RuleError | None = None  # the text of a forfeit, or the reason that the event cannot be read
    stands: bool = False  # the table allowed it, whether or not it was legal
    is_written: bool = True  # false for all but the first of the events that fill a missed turn


def has_gap(codes: Sequence[int]) -> bool:
    is_unseen = codes[0] >= constants.FIRST_CHANGE and codes[0] & constants.UNSEEN == constants.UNSEEN
    return is_unseen or min(codes) <= constants.UNKNOWN_CARD


class GameRecord:
    """What a game's headers mean, and its events. Each reader makes one, and the referee checks it.

    An event is one entry, followed by an entry with the seat NOBODY for each card that it deals.
    """

    def __init__(self, game: Game, names: tuple[str, ...], first_line: int) -> None:
        self.game = game
        self.names = names
        self.first_line = self.result_line = first_line
        self.max_turns = 0
        self.seed: int | None = None
        self.plays_on = False  # whether the game goes on after a forfeit
        self.result: str | None = None  # a player's name, or a reserved name
        self.start: EngineState | None = None  # the starting position, unless that is the usual opening
        self.memory = native.new_buffer(8 * 256)
        self.entries = native.integers(self.memory)
        self.count = 0
        self.has_gaps = False
        self.notes: dict[int, str | RuleError] = {}  # by the index of the entry
        self.standing: set[int] = set()  # the index of each event that ends in `stands`
        self.unwritten: set[int] = set()  # the index of each that is not `is_written`
        # By their number from 0: events that stand, and that only cards which were not seen could have made legal.
        self.refusals: dict[int, RuleError] = {}

    def _add(self, seat: int, code: int, line: int) -> None:
        if 8 * self.count == len(self.memory):
            self.memory = self.memory * 2
            self.entries = native.integers(self.memory)
        offset = line - self.first_line
        holder = seat + 1
        self.entries[self.count] = offset * _LINE_UNIT + (holder << _SEAT_SHIFT) + (code - _LOWEST_CODE)
        self.count += 1

    def add_event(
        self,
        seat: int,
        codes: Sequence[int],
        line: int,
        note: str | RuleError | None = None,
        stands: bool = False,
        is_written: bool = True,
    ) -> None:
        if not is_written:
            self.unwritten.add(self.count)
        self.has_gaps |= has_gap(codes)
        if stands:
            self.standing.add(self.count)
        if note is not None:
            self.notes[self.count] = note
        for code in codes:
            self._add(seat, code, line)
            seat = constants.NOBODY

    def add_line(self, seat: int, codes: list[int], line: int) -> None:
        """Add events of one code each, which have no gap and do not stand."""
        for code in codes:
            self._add(seat, code, line)

    def add_unreadable(self, line: int, error: RuleError) -> None:
        """Add an event that cannot be read. The referee reports it, unless it finds an earlier fault."""
        self.add_event(0, (constants.UNREADABLE,), line, error.with_traceback(None))

    def seat_at(self, index: int) -> int:
        return (self.entries[index] >> _SEAT_SHIFT & 255) - 1

    def code_at(self, index: int) -> int:
        return (self.entries[index] & 0x7FFFFFFF) + _LOWEST_CODE

    def line_at(self, index: int) -> int:
        return (self.entries[index] >> _LINE_SHIFT) + self.first_line

    def end_of(self, index: int) -> int:
        """Return the index of the next event, which comes after any cards of this one."""
        index += 1
        while index < self.count and self.seat_at(index) == constants.NOBODY:
            index += 1
        return index

    def event_at(self, index: int) -> Event:
        codes = tuple([self.code_at(at) for at in range(index, self.end_of(index))])
        return Event(
            self.seat_at(index),
            codes,
            self.line_at(index),
            self.notes.get(index),
            index in self.standing,
            index not in self.unwritten,
        )

    def events(self) -> list[Event]:
        return [self.event_at(index) for index in range(self.count) if self.seat_at(index) != constants.NOBODY]

    def with_events(self, events: Sequence[Event]) -> "GameRecord":
        copy = GameRecord(self.game, self.names, self.first_line)
        copy.result = self.result
        copy.result_line = self.result_line
        copy.start = self.start
        copy.max_turns = self.max_turns
        copy.seed = self.seed
        copy.plays_on = self.plays_on
        for event in events:
            copy.add_event(*event)
        return copy

    def digest(self, salt: int, roll_groups: dict[int, int]) -> int:
        """Hash the events into 64 bits that are the same in every process. `Scanner` does the same as it goes.

        The order of a deal's cards makes no difference, and nor do the dice of rolls that play alike.
        """
        digest = salt
        for index in range(self.count):
            code = roll_groups.get(self.code_at(index), self.code_at(index))
            if self.seat_at(index) == constants.NOBODY:
                digest = native.wrap64(digest + native.mixed(salt, native.wrap32(code)))
            elif code != constants.PASS:  # a pass may be written or left out
                digest = native.mixed(digest, native.bit(32) * (self.seat_at(index) + 1) + native.wrap32(code))
        return digest


class LogWriter(Recorder):
    """Writes one turn to a line. A line's newline is written when the next line starts."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.buffer = ByteWriter()
        self.line_starts = [f"\n{name}".encode() for name in names]
        self.seat = self.turns = constants.NOBODY

    def note(self, state: EngineState, code: int) -> None:
        if code != constants.PASS:
            self._write(state, code)

    def _write(self, state: EngineState, code: int) -> None:
        is_card = state.chance and state.lexicon.is_card(code)
        starts_line = not is_card and (state.setting_up or state.turns != self.turns or state.seat != self.seat)
        if starts_line:
            self.seat = state.seat
            self.turns = constants.NOBODY if state.setting_up else state.turns
            self.buffer.put(self.line_starts[state.seat])
        state.lexicon.write(self.buffer, code, state.names, not starts_line)

    def note_forfeit(self, seat: int, reason: str) -> None:
        self.buffer.put(self.line_starts[seat] + f" forfeit {reason}".encode())
        self.seat = constants.NOBODY

    def transcript(
        self, game: Game, state: EngineState, number: int, seed: int, result: str, form: str, plays_on: bool
    ) -> bytes:
        options = ", ".join([f"{key}={value}" for key, value in game.changed_options.items()])
        heading = (
            f"game: {game.name}\nplayers: {', '.join(state.names)}\ntranscript-version: {TRANSCRIPT_VERSION}\n"
            + (f"board: {game.board.name}\nboard-hash: {game.board_hash}\n" if game.board else "")
            + (f"options: {options}\n" if options else "")
            + ("on-forfeit: play-on\n" if plays_on else "")
            + f"number: {number}\nseed: {seed}\nmax-turns: {state.max_turns}\nresult: {result}\n"
        )
        body = self.buffer.take()
        text = b"".join([heading.encode(), body, b"\n\n"])
        if form == "jsonl":
            text = clean_text_as_json(text.decode())
        if len(text) > MAX_EVENTS:  # a shorter text cannot break either limit
            _check_size(number, state.turns, body.count(b"\n") + body.count(b";"), len(text))
        return text


def _check_size(number: int, turns: int, events: int, size: int) -> None:
    """Refuse to write a game that `check` would refuse to read."""
    if events > MAX_EVENTS or size > MAX_GAME_CHARACTERS:
        fitting = int(0.9 * turns * min(MAX_EVENTS / events, MAX_GAME_CHARACTERS / size))
        raise DicecourtError(
            f"game {number} took {turns:,} turns, and a transcript holds at most {MAX_EVENTS:,} events and 48 MB; "
            f"lower --max-turns to about {fitting}, or leave out --log"
        )
