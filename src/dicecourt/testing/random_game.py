"""One seeded game of random choices, which can be gone through again and again."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.game import Game
from dicecourt.core.state import State

_MOST_EVENTS_IN_A_TURN = 2000


def require(holds: object, otherwise: str) -> None:
    """`assert`, but also under `python -O`."""
    if not holds:
        raise AssertionError(otherwise)


class Event(NamedTuple):
    seat: int
    code: int
    text: str
    is_card: bool


class RandomGame:
    def __init__(self, game: Game, players: int, seed: int, max_turns: int) -> None:
        self.game, self.seed, self.max_turns = game, seed, max_turns
        self.names = tuple(f"p{seat + 1}" for seat in range(players))
        self.events: list[Event] = []
        self.reached = 0  # how many events lead to the position under test
        self.rng = random.Random(seed)

    def new_state(self) -> State:
        return self.game.state_class(self.game, self.names, self.max_turns)

    def play(self) -> State:
        """Choose the events, with a tournament's dice. Returns the last position."""
        state, luck = self.new_state(), SeededSource(self.seed)
        turns = turn_start = 0
        while not state.over:
            require(0 <= state.seat < len(self.names), f"there is no seat {state.seat}")
            require(state.chance or state.legal_codes(), "the game is not over, but no action is legal")
            code = state.draw(luck) if state.chance else self.rng.choice(state.legal_codes())
            is_card = state.chance and self.game.is_card(code)
            self.events.append(Event(state.seat, code, self.game.spell(code, self.names), is_card))
            self.reached += 1
            state.push(code)
            if state.turns != turns:
                turns, turn_start = state.turns, self.reached
            require(state.over or turns < self.max_turns, "it goes on past max_turns")
            require(self.reached - turn_start < _MOST_EVENTS_IN_A_TURN, "a turn never ends; call end_turn")
        return state

    def positions(self) -> Iterator[State]:
        """One state, before each event and after the last."""
        self.reached = 0
        state = self.new_state()
        for event in self.events:
            yield state
            require(state.seat == event.seat and state.allows(event.code), f"on replay, '{event.text}' is refused")
            state.push(event.code)
            self.reached += 1
        yield state

    def decisions(self, every: int = 1) -> Iterator[State]:
        due = (state for state in self.positions() if not state.chance and not state.over)
        return (state for number, state in enumerate(due) if number % every == 0)

    def lines(self, passes: bool) -> list[str]:
        """The events so far, as a transcript has them."""
        lines: list[str] = []
        for event in self.events[: self.reached]:
            if event.is_card and lines:
                lines[-1] += f" {event.text}"
            elif passes or event.code != constants.PASS:
                lines.append(f"{self.names[event.seat]} {event.text}")
        return lines

    def describe(self) -> str:
        again = f"players={len(self.names)}, seed={self.seed}, games=1, max_turns={self.max_turns}"
        return "\n  ".join([f"With {again}. The events so far:", *(self.lines(passes=True) or ["none"])])
