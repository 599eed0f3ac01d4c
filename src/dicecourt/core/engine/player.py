"""A seat at a game as the engine sees it: states in, codes out. Every kind of bot is driven through one."""

from typing import Any

from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState

REASONS = ("crash", "illegal", "timeout")  # stored runs number them in this order


class Forfeit(Exception):
    """A player loses this game: `crash`, `illegal` or `timeout`, with what happened."""

    def __init__(self, reason: str, detail: str, trace: str = "") -> None:
        super().__init__(reason, detail, trace)
        self.reason = reason
        self.detail = detail
        self.trace = trace


class Recorder:
    """Something that follows a game."""

    def note(self, state: EngineState, code: int) -> None:
        """Called before each event is played."""

    def note_forfeit(self, seat: int, reason: str) -> None:
        """Called for a forfeit."""


class Player:
    def __init__(self) -> None:
        self.instant = False  # a built-in that answers in microseconds: not worth a clock reading each time
        self.remote = False  # runs in another process, and keeps its own deadline
        self.recorder: Recorder | None = None
        self.deadline = 0  # on the `native.nanoseconds` clock, for the call in hand

    def prepare(self) -> None:
        """Called before each game, off the clock."""

    def begin(self, state: Any, seat: int, seed: int) -> None:
        """A game starts. `state` is its game's own kind of `EngineState`, as `Strategy.decide`'s is."""

    def pick(self, state: EngineState) -> int:
        """The code of a legal action, where there are two or more. May raise `Forfeit`."""
        raise NotImplementedError

    def finish(self, scores: list[float], forfeit: str) -> None:
        """For a remote player: the game has ended, perhaps with this forfeit event."""

    def wants_end(self) -> bool:
        """Is `show_end` to be called for the game that it has begun?"""
        return False

    def show_end(self, masked: EngineState, scores: tuple[float, ...]) -> None:
        """Call a Python bot's `on_game_end`. May raise `Forfeit`."""

    def peak_memory(self) -> int:
        """Bytes, for a remote player."""
        return 0

    def close(self) -> None:
        """No more games will come."""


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
    """A compiled bot. `decide` gets only what a view holds, in a state that it is free to change."""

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
