"""What one player may know."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from dicecourt.core import state as states
from dicecourt.core.action import Action
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.state import State
from dicecourt.support import native
from dicecourt.support.byte_writer import ByteWriter, as_json_item


class View:
    """A read-only picture of the game for the player who must choose.

    It shows a copy of the state with the hidden cards wiped, so it never changes and can be kept or pickled.
    """

    def __init__(self, state: State) -> None:
        self._source, self._is_masked = state.masked(), True
        self._legal = () if state.over or state.chance else states.legal_in(self._source)

    def _mask(self) -> State:
        if not self._is_masked:
            self._source, self._is_masked = self._source.masked(), True
            legal: Any = self._legal
            legal._state = self._source
        return self._source

    @property
    def _state(self) -> Any:
        """For a game's own subclass to read."""
        return self._mask()

    @property
    def legal(self) -> Sequence[Action]:
        """The legal actions, in a fixed order."""
        return self._legal  # type: ignore[return-value]

    @property
    def game(self) -> str:
        return self._source.game.name

    @property
    def seat(self) -> int:
        """This player's seat, from 0."""
        return self._source.seat

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, in seat order."""
        return self._source.names

    @property
    def turns(self) -> int:
        """How many turns have ended."""
        return self._source.turns

    @property
    def max_turns(self) -> int | None:
        """The game is drawn when this many turns have ended."""
        return self._source.max_turns or None

    @property
    def options(self) -> dict[str, int | str]:
        """The game's options, defaults included."""
        return dict(self._source.game.options)

    def sample(self, rng: random.Random) -> State:
        """A full state that agrees with this view, its hidden cards and future dice drawn from `rng`."""
        state = self._mask().clone()
        state.luck = QuickSource(rng.getrandbits(64))
        state.redeal(state.luck)
        return state

    def as_dict(self) -> dict[str, Any]:
        """The view as plain values: what a program gets as `view`."""
        return {"seat": self.seat, "turns": self.turns, "max_turns": self.max_turns}

    def _write_json(self, pen: ByteWriter) -> None:
        """`as_dict`, as a JSON value. A compiled game has a quicker way to the same."""
        pen.put(as_json_item(self.as_dict()))

    def _open_json(self, pen: ByteWriter) -> None:
        pen.put(b'{"seat":')
        pen.number(self._source.seat)
        pen.put(b'"turns":')
        pen.number(self._source.turns)
        pen.put(b'"max_turns":')
        pen.number(self._source.max_turns or -1)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._mask(),)


def ask(choose: Callable[[View], object], view_class: Any, state: State) -> object:
    """Show a bot the live state, which is copied only if the bot reads more than the legal actions, or keeps them."""
    view: View = view_class.__new__(view_class)
    view._source, view._is_masked, view._legal = state, False, states.legal_in(state)
    references = native.references(view) + native.references(view._legal)
    try:
        return choose(view)
    finally:
        if native.references(view) + native.references(view._legal) > references:
            view._mask()
