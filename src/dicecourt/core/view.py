# cython: nonecheck=True
"""What one player may know of a game, which is all that a bot is given."""

import inspect
import operator
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from dicecourt.core import drawing
from dicecourt.core import state as states
from dicecourt.core.action import Action
from dicecourt.core.afterstates import Afterstates, afterstates_of
from dicecourt.core.engine.evaluation import Encoder
from dicecourt.core.engine.player import DEFAULT_GAME_SECONDS, DEFAULT_MOVE_SECONDS, History
from dicecourt.core.engine.random_source import QuickSource, Rng, SeededSource, StreamSource, seed_from
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import State
from dicecourt.support import native
from dicecourt.support.words import listing, printable, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from dicecourt.core.game import Game


class ViewContext:
    """What a view shows beside the position. Whoever hosts a bot makes one for each game."""

    def __init__(self, game: "Game", history: History | None = None) -> None:
        self.game = game
        self.history = history
        self.view_class = game.view_class


class _Waiting(tuple):  # type: ignore[type-arg]
    """The empty list of legal actions of a player who is waiting. It remembers whose turn it is."""

    mover: int


class View:
    """A read-only picture of the game for the player who must choose.

    It holds a copy of the state with the hidden cards wiped, so it never changes and can be kept or pickled.
    """

    def __init__(self, state: State, seat: int | None = None) -> None:
        if seat is not None:
            _show_to_onlooker(self, state, operator.index(seat))
            return
        self._show(states.engine_state_of(state).masked(), ViewContext(state.game))

    def _show(self, masked: EngineState, context: ViewContext) -> None:
        self._masked = masked
        self._context = context
        self._follow_history()
        self._legal = () if masked.over or masked.chance else states.legal_in(masked)

    def _follow_history(self) -> None:
        history = self._context.history
        self._event_texts: tuple[str, ...] | None = None
        if history is not None:
            self._event_count = history.count
            self._seconds_left = history.time_left

    @property
    def _state(self) -> Any:
        """The masked `State`, from which a plugin's subclass reads its own fields."""
        return states.state_around(self._masked)

    @property
    def legal(self) -> Sequence[Action]:
        """The legal actions, in a fixed order."""
        return self._legal

    @property
    def game(self) -> str:
        return self._context.game.name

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
        return dict(self._context.game.options)

    @property
    def events(self) -> tuple[str, ...]:
        """The game so far, as a program is told it: `"ann roll 3 4"`. A hidden card is `?`."""
        if self._event_texts is None:
            history = self._context.history
            self._event_texts = () if history is None else history.events(self._event_count)
        return self._event_texts

    @property
    def history(self) -> Sequence[tuple[int, Action]]:
        """The game so far, as each event's seat and its action. Hidden cards and forfeits are left out."""
        history = self._context.history
        return () if history is None else tuple(history.actions(self._event_count))

    @property
    def move_time(self) -> float:
        """The seconds allowed for one decision."""
        return DEFAULT_MOVE_SECONDS if self._context.history is None else self._context.history.move_time

    @property
    def time_left(self) -> float:
        """The seconds that this player had left for the whole game when it was asked."""
        return DEFAULT_GAME_SECONDS if self._context.history is None else self._seconds_left

    def sample(self, rng: Rng, *, seat_dice: bool = False) -> State:
        """Return a full state that agrees with this view, its hidden cards and future dice drawn from `rng`.

        With `seat_dice`, no choice changes the rolls that a seat will get.
        """
        return self._dealt(self._undealt(), rng, seat_dice)

    def _undealt(self) -> EngineState:
        return _with_mover(self)

    def _dealt(self, state: EngineState, rng: Rng, seat_dice: bool) -> State:
        seed = seed_from(rng)
        state.source = StreamSource(SeededSource(seed)) if seat_dice else QuickSource(seed)
        state.redeal(state.source)
        return states.state_around(state)

    def observation(self) -> "NDArray[np.float32]":
        """Return this view as numbers from 0 to 1, as `dicecourt.rl` gives it."""
        return _encoder_of(self).observation(_with_mover(self), self._masked.seat)

    def action_mask(self) -> "NDArray[np.int8]":
        """Return an array with 1 at the index of each legal action, and 0 elsewhere."""
        return _encoder_of(self).mask(self._masked, self._masked.seat if self._legal else -1)

    def action_at(self, index: SupportsIndex) -> Action:
        """Return the legal action with this index."""
        encoder = _encoder_of(self)
        number = operator.index(index)
        code = encoder.code_at(self._masked, number) if self._legal and 0 <= number < encoder.action_count else -1
        if code < 0:
            raise ValueError(f"no legal action has the index {number}; choose where action_mask() is 1")
        return self._masked.lexicon.action(code, self._masked.names)

    def action_index(self, action: Action | str) -> int:
        """Return the index of a legal action."""
        encoder = _encoder_of(self)
        code = self._masked.lexicon.code_of(action, self._masked.names)
        if code < 0 or not self._legal or not self._masked.allows(code):
            raise ValueError(f"{quoted(str(action))} is not legal here")
        return encoder.index_of(self._masked, code)

    def afterstates(self, limit: int | None = None) -> Afterstates:
        """Return the distinct ways to play this turn to its end, or to the next roll or card, and numbers for each.

        If there are more than `limit`, the ways stop after as many actions as that allows. By default the limit is as
        many rows as fill 128 MB.
        """
        return afterstates_of(self._masked, _encoder_of(self), len(self._legal) > 0, limit)

    def encoding_version(self) -> int:
        """Return the version of the observation and the action index, which a trained policy depends on."""
        return _encoder_of(self).version

    def as_dict(self) -> dict[str, Any]:
        """Return the view as plain values: what a program gets as `view`."""
        return {"seat": self.seat, "turns": self.turns, "max_turns": self.max_turns}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {drawing.status(self._masked)}>"

    def __str__(self) -> str:
        if type(self).__repr__ is not View.__repr__:  # a plugin's own way to print
            return repr(self)
        return printable(f"{drawing.status(self._masked)}\n{_as_text(self)}\nlegal: {listing(self._legal)}")

    def _repr_svg_(self) -> str:
        scene = None if _shows_fields(self) else self._context.game.draw_scene(self._state)
        scene = scene or drawing.text_scene(_as_text(self), [""] * self._masked.players)
        return drawing.as_svg(scene, drawing.status(self._masked), self._masked.names)

    def _as_message(self) -> object:
        """Return `as_dict`, or anything that is quicker to make and gives the same JSON."""
        return self.as_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._legal, _Waiting):
            return type(self), (states.state_around(_with_mover(self)), self.seat)
        history = self._context.history
        if history is None:
            return type(self), (self._state,)
        past = history.dump(0, self._event_count), history.move_time, self._seconds_left
        return _unpickle, (type(self), self._state, *past)


def fields_of(view_class: type[View], but: Collection[str] = ()) -> tuple[str, ...]:
    """Return the public properties that this class itself adds, in order.

    So a new property reaches programs by itself.
    """
    own = [name for name, member in vars(view_class).items() if inspect.isdatadescriptor(member)]
    return tuple([name for name in own if not name.startswith("_") and name not in but and name not in vars(View)])


def _show_to_onlooker(view: View, state: State, seat: int) -> None:
    original = states.engine_state_of(state)
    if not 0 <= seat < original.players:
        raise ValueError(f"there is no seat {seat} at a table of {original.players}")
    masked = original.clone()
    masked.load(masked.dump())  # this drops the mover's legal actions, which would give away that hand
    masked.set_progress(seat, masked.previous_seat, masked.turns, masked.over, masked.winner)
    waiting = _Waiting()
    waiting.mover = original.seat
    view._masked = masked.masked()
    view._context = ViewContext(state.game)
    view._follow_history()
    view._legal = waiting


def _with_mover(view: View) -> EngineState:
    """Return a copy of the view's state, in which `seat` is the player to act."""
    state = view._masked.clone()
    if isinstance(view._legal, _Waiting):
        state.set_progress(view._legal.mover, state.previous_seat, state.turns, state.over, state.winner)
    return state


def _encoder_of(view: View) -> Encoder:
    return view._context.game._encoder(view._masked.players)


def _shows_fields(view: View) -> bool:
    """Say whether this view is shown as its fields.

    A plugin's drawing may not cope with a state whose cards are wiped.
    """
    return type(view) is not View and isinstance(masked_state_of(view), states.PluginState)


def _as_text(view: View) -> str:
    if _shows_fields(view):
        return "\n".join([f"{key}: {value}" for key, value in view.as_dict().items()])
    return str(view._state.game.draw_text(view._state))


def _unpickle(view_class: type[View], state: State, entries: bytes, move_time: float, time_left: float) -> View:
    view: View = view_class(state)
    return _with_history(view, entries, move_time, time_left)


def _with_history(view: View, entries: bytes, move_time: float, time_left: float) -> View:
    history = view._context.history = History(view._masked, view._masked.seat)
    history.extend(entries)
    history.move_time = move_time
    view._event_count = history.count
    view._seconds_left = time_left
    return view


class Past:
    """The events that led to a position of a recorded game, as each seat saw them."""

    def __init__(self, state: EngineState, histories: Sequence[History]) -> None:
        self.position = state.dump()
        self.histories = histories
        self.count = histories[0].count

    def show_in(self, view: View, state: EngineState) -> None:
        """Give a view of this state its events, unless the state has been played on since."""
        if state.dump() == self.position:
            entries = self.histories[view.seat].dump(0, self.count)
            _with_history(view, entries, DEFAULT_MOVE_SECONDS, DEFAULT_GAME_SECONDS)


# For the hosts of bots.


def view_of(state: EngineState, context: ViewContext) -> View:
    """Return the view of the player who must choose."""
    view: View = context.view_class.__new__(context.view_class)
    view._show(state.masked(), context)
    return view


class ViewMaker:
    """Makes a bot's view of each of its decisions, and reuses the last one if the bot has kept no part of it."""

    def __init__(self, view_class: type[View]) -> None:
        self.last: View | None = None
        self.own_holders = 0
        # Only a compiled view is reused. It has no attributes but ours and no weak references, unlike a plugin's.
        self.may_reuse = view_class is not View and not view_class.__dictoffset__ and not view_class.__weakrefoffset__

    def view_of(self, state: EngineState, context: ViewContext) -> View:
        if not self.may_reuse:
            return view_of(state, context)
        if self.last is not None and self.last._context is context and self._holders() == self.own_holders:
            self.last._masked.become_masked(state)
            self.last._follow_history()
            states.recount(self.last._legal)
        else:
            self.last = view_of(state, context)
            self.own_holders = self._holders()
        return self.last

    def _holders(self) -> int:
        assert self.last is not None
        return native.holders(self.last) + native.holders(self.last._legal) + native.holders(self.last._masked)


def masked_state_of(view: View) -> EngineState:
    return view._masked


def as_message(view: View) -> object:
    return view._as_message()
