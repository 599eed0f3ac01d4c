"""The game so far as one seat may know it: a number for each event, and text only when it is asked for."""

from dicecourt.core.engine.player import REASONS, Recorder
from dicecourt.core.engine.state import EngineState
from dicecourt.support import native

DEFAULT_MOVE_SECONDS, DEFAULT_GAME_SECONDS = 10.0, 120.0
_CARD, _HIDDEN, _FORFEIT = 1, 2, 3  # kinds of entry; any other event is 0
_REASONS = ("", *REASONS)


class SeatRecorder(Recorder):
    """Follows a game for one seat's bot. Whoever keeps the clocks sets them here before each decision."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.move_time, self.time_left = DEFAULT_MOVE_SECONDS, DEFAULT_GAME_SECONDS


class History(SeatRecorder):
    """It only grows, so a view needs to keep no more than its `count`. A hidden card is never stored."""

    def __init__(self, state: EngineState, seat: int) -> None:
        SeatRecorder.__init__(self, seat)
        self.lexicon, self.names = state.lexicon, state.names
        self.data = native.new_buffer(2048)
        self.entries = native.integers(self.data)
        self.count = self.spelt = 0
        self.texts: list[str] = []  # of the first `spelt` entries

    def note(self, state: EngineState, code: int) -> None:
        if not (state.chance and state.lexicon.is_card(code, state.names)):
            self._add(code, 0, state.seat)
        elif state.seat == self.seat:
            self._add(code, _CARD, state.seat)
        else:
            self._add(0, _HIDDEN, state.seat)

    def note_forfeit(self, seat: int, reason: str) -> None:
        self._add(_REASONS.index(reason) if reason in _REASONS else 0, _FORFEIT, seat)

    def _add(self, code: int, kind: int, seat: int) -> None:
        self._make_room(1)
        self.entries[self.count] = code << 8 | kind << 4 | seat
        self.count += 1

    def _make_room(self, more: int) -> None:
        if 8 * (self.count + more) > len(self.data):
            self.data = self.data + bytes(8 * (self.count + more))
            self.entries = native.integers(self.data)

    def dump(self, start: int, stop: int) -> bytes:
        """These entries, for `extend` in another process."""
        return bytes(self.data[8 * start : 8 * stop])

    def extend(self, dumped: bytes) -> None:
        self._make_room(len(dumped) // 8 + 1)
        self.count += native.copy_bytes(self.data, 8 * self.count, dumped, 0) // 8

    def events(self, count: int) -> tuple[str, ...]:
        """The first `count` entries as the protocol's strings."""
        if count < self.spelt:
            return tuple(self._spell([], 0, count))
        self.texts, self.spelt = self._spell(self.texts.copy(), self.spelt, count), count
        return tuple(self.texts)

    def _spell(self, texts: list[str], start: int, stop: int) -> list[str]:
        for index in range(start, min(stop, self.count)):
            entry = self.entries[index]
            kind, seat = entry >> 4 & 15, entry & 15
            if seat >= len(self.names):
                raise ValueError("these are not the events of this game")
            if kind == _FORFEIT:
                text = f"forfeit {_REASONS[entry >> 8 & 3]}".rstrip()
            else:
                text = "?" if kind == _HIDDEN else str(self.lexicon.action(entry >> 8, self.names))
            opening = texts.pop() if texts and kind in (_CARD, _HIDDEN) else self.names[seat]  # a card joins its deal
            texts.append(f"{opening} {text}")
        return texts
