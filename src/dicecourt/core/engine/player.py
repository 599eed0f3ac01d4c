"""A seat at a game as the engine sees it. Every kind of bot is driven through a `Player`, and a `Recorder` follows the
game for it.
"""

from collections.abc import Callable
from typing import Any

from dicecourt.core.action import Action
from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState, StateCodec
from dicecourt.support import native

REASONS = ("crash", "illegal", "timeout")  # stored runs number them in this order
DEFAULT_MOVE_SECONDS = 10.0
DEFAULT_GAME_SECONDS = 120.0

_CARD = 1
_HIDDEN = 2
_FORFEIT = 3  # the kinds of entry in a `History`; any other event is of kind 0
_REASONS = ("", *REASONS)


class Forfeit(Exception):
    """A player loses this game. The reason is one of REASONS, and the detail says what happened."""

    def __init__(self, reason: str, detail: str, trace: str = "") -> None:
        super().__init__(reason, detail, trace)
        self.reason = reason
        self.detail = detail
        self.trace = trace
        self.took = 0  # for a timeout, the nanoseconds of the call that was cut short


class Recorder:
    """Something that follows a game."""

    def note(self, state: EngineState, code: int) -> None:
        """Take note of an event before it is played."""

    def note_forfeit(self, seat: int, reason: str) -> None:
        """Take note of a forfeit."""


class Player:
    """Is given states, and answers with codes."""

    def __init__(self) -> None:
        self.instant = False  # it answers in microseconds, so it is not worth reading the clock each time
        self.remote = False  # it runs in another process, and keeps its own deadline
        self.recorder: Recorder | None = None
        self.deadline = 0  # on the `native.nanoseconds` clock, for the current call

    def prepare(self) -> None:
        """Get ready for a game, off the clock."""

    def begin(self, state: Any, seat: int, seed: int) -> None:
        """Start a game. `state` is the game's own kind of `EngineState`."""

    def pick(self, state: EngineState) -> int:
        """Return the code of a legal action. It is called only when there are two or more, and may raise `Forfeit`."""
        raise NotImplementedError

    def finish(self, scores: list[float], forfeit: str) -> None:
        """Tell a remote player that the game has ended, and with which forfeit event, if any."""

    def wants_end(self) -> bool:
        """Say whether `show_end` should be called for the current game."""
        return False

    def show_end(self, masked: EngineState, scores: tuple[float, ...]) -> None:
        """Call a Python bot's `on_game_end`. May raise `Forfeit`."""

    def peak_memory(self) -> int:
        """Return the most bytes that a remote player has used."""
        return 0

    def close(self) -> None:
        """Clean up, since no more games will come."""


class RandomPlayer(Player):
    def __init__(self) -> None:
        Player.__init__(self)
        self.instant = True
        self.source = QuickSource(0)

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self.source.counter = seed

    def pick(self, state: EngineState) -> int:
        return state.nth_legal(self.source.below(0, state.count_legal()))


class Strategy(Player):
    """A compiled bot. `decide` gets a masked state, which holds only what a view would and is its own to change."""

    def __init__(self) -> None:
        Player.__init__(self)
        self.scratch: EngineState | None = None

    def pick(self, state: EngineState) -> int:
        if self.scratch is None:
            self.scratch = state.clone()
        self.scratch.become_masked(state)
        return self.decide(self.scratch)

    def decide(self, masked: Any) -> int:
        raise NotImplementedError


def play_out(state: EngineState, new_player: Callable[[], Player] | None, last_turn: int) -> None:
    """Play until the game is over or `last_turn` turns have ended. Without `new_player`, choices are random."""
    source = state.own_source()
    events = 0
    players = [] if new_player is None else [new_player() for _ in range(state.players)]
    for seat, player in enumerate(players):
        player.begin(state, seat, source.word(constants.STREAMS - 1))
    while not state.over and state.turns < last_turn:
        if state.chance:
            state.push(state.draw(source))
        elif new_player is None:  # choices come from a spare stream, so that they do not change the cards
            state.push(state.nth_legal(source.below(constants.STREAMS - 1, state.count_legal())))
        elif state.count_legal() == 1:
            state.push(state.nth_legal(0))
        else:
            player = players[state.seat]
            state.push(player.pick(state))
        events += 1
        if events == 1000:  # a game with no limit on its turns must still yield to Ctrl-C
            events = native.check_signals()
    state.settles_on_demand = state.chance and not state.over


class SeatRecorder(Recorder):
    """Follows a game for one seat's bot. Whoever keeps the clocks sets them here before each decision."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.move_time = DEFAULT_MOVE_SECONDS
        self.time_left = DEFAULT_GAME_SECONDS


class History(SeatRecorder):
    """The events that one seat has seen. It only grows, so a view need keep only its `count`. It has no hidden card."""

    def __init__(self, state: EngineState, seat: int) -> None:
        SeatRecorder.__init__(self, seat)
        self.lexicon = state.lexicon
        self.names = state.names
        self.data = native.new_buffer(2048)
        self.entries = native.integers(self.data)
        self.count = self.text_count = 0
        self.texts: list[str] = []  # the texts of the first `text_count` entries

    def note(self, state: EngineState, code: int) -> None:
        if not (state.chance and state.lexicon.is_card(code)):
            self._add(state.lexicon.as_seen_by(self.seat, code), 0, state.seat)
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
        """Return these entries as bytes, for `extend`."""
        return bytes(self.data[8 * start : 8 * stop])

    def extend(self, dumped: bytes) -> None:
        self._make_room(len(dumped) // 8 + 1)
        self.count += native.copy_bytes(self.data, 8 * self.count, dumped, 0) // 8

    def transfer(self, codec: StateCodec, start: int) -> None:
        """Pass the clocks, and the entries from `start` on, through a codec."""
        move_time, time_left = native.whole(self.move_time * 1e9), native.whole(self.time_left * 1e9)
        self.move_time, self.time_left = codec.bits(move_time) / 1e9, codec.bits(time_left) / 1e9
        count = codec.bits(self.count)
        self._make_room(count - self.count)
        for index in range(start, count):
            self.entries[index] = codec.bits(self.entries[index] if index < self.count else 0)
        self.count = count

    def events(self, count: int) -> tuple[str, ...]:
        """Return the first `count` entries as the protocol's strings."""
        if count < self.text_count:
            return tuple(self._spell([], 0, count))
        self.texts = self._spell(self.texts.copy(), self.text_count, count)
        self.text_count = count
        return tuple(self.texts)

    def actions(self, count: int) -> list[tuple[int, Action]]:
        """Return each seat and its event among the first `count` entries, but for hidden cards and forfeits."""
        found = []
        for index in range(min(count, self.count)):
            entry = self.entries[index]
            if entry >> 4 & 15 not in (_HIDDEN, _FORFEIT):
                found.append((entry & 15, self.lexicon.action(entry >> 8, self.names)))
        return found

    def _spell(self, texts: list[str], start: int, stop: int) -> list[str]:
        for index in range(start, min(stop, self.count)):
            entry = self.entries[index]
            kind = entry >> 4 & 15
            seat = entry & 15
            if seat >= len(self.names):
                raise ValueError("these are not the events of this game")
            if kind == _FORFEIT:
                text = f"forfeit {_REASONS[entry >> 8 & 3]}".rstrip()
            else:
                text = "?" if kind == _HIDDEN else str(self.lexicon.action(entry >> 8, self.names))
            opening = texts.pop() if texts and kind in (_CARD, _HIDDEN) else self.names[seat]  # a card joins its deal
            texts.append(f"{opening} {text}")
        return texts
