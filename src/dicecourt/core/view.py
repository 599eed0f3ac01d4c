"""What one player may know."""

import random
from collections.abc import Sequence
from typing import Any

from dicecourt.core import state as states
from dicecourt.core.action import Action
from dicecourt.core.luck import QuickLuck
from dicecourt.core.state import State


class View:
    """A read-only picture of the game for the player who must choose.

    It owns a copy of the state with the hidden cards wiped, so it never changes and can be kept or pickled.
    """

    def __init__(self, state: State) -> None:
        self._masked = state.masked()
        self._legal = () if state.over or state.chance else states.legal_in(self._masked)

    @property
    def _state(self) -> Any:
        """For a game's own subclass to read."""
        return self._masked

    @property
    def legal(self) -> Sequence[Action]:
        """The legal actions, in a fixed order."""
        return self._legal  # type: ignore[return-value]

    @property
    def game(self) -> str:
        return self._masked.game.name

    @property
    def seat(self) -> int:
        """This player's seat, from 0."""
        return self._masked.seat

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, in seat order."""
        return self._masked.names

    @property
    def turns(self) -> int:
        """How many turns have ended."""
        return self._masked.turns

    @property
    def max_turns(self) -> int | None:
        """The game is drawn when this many turns have ended."""
        return self._masked.max_turns or None

    @property
    def options(self) -> dict[str, int | str]:
        """The game's options, defaults included."""
        return dict(self._masked.game.options)

    def sample(self, rng: random.Random) -> State:
        """A full state that agrees with this view, its hidden cards and future dice drawn from `rng`."""
        state = self._masked.clone()
        state.luck = QuickLuck(rng.getrandbits(64))
        state.redeal(state.luck)
        return state

    def as_dict(self) -> dict[str, Any]:
        """The view as plain values: what a program gets as `view`."""
        return {"seat": self.seat, "turns": self.turns, "max_turns": self.max_turns}

    def _for_json(self) -> dict[str, Any]:
        """The same, where a game has a quicker form that only msgspec need understand."""
        return self.as_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._masked,)
