# cython: nonecheck=True
"""A position in a game, as bots, plugins and other users hold it.

A `State` wraps an `EngineState`, and checks everything before the engine sees it. A built-in game has its rules in its
subclass of `EngineState`. A plugin has its rules in its subclass of `State`, and its `EngineState` is a `PluginState`,
which passes the engine's questions to them.
"""

import hashlib
import operator
import pickle
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from dicecourt.core import drawing
from dicecourt.core.action import Action
from dicecourt.core.engine import constants
from dicecourt.core.engine.player import play_out
from dicecourt.core.engine.positions import position_of
from dicecourt.core.engine.random_source import QuickSource, RandomSource, Rng, seed_from
from dicecourt.core.engine.shared_game import SharedGame
from dicecourt.core.engine.state import EngineState, StateCodec, weighted_outcomes
from dicecourt.support import native
from dicecourt.support.words import listing, printable, quoted

if TYPE_CHECKING:
    from dicecourt.core.game import Game
    from dicecourt.core.view import Past, View

OneGamesState = TypeVar("OneGamesState", bound=EngineState)
_CHECK_BYTES = 8
_LAST_TURN = 2**31 - 1
_NOT_FOR_BOTS = {
    "allows", "copy_from", "count_legal", "draw", "dump", "end_turn", "force", "give_way", "hide", "legal_codes",
    "load", "masked", "nth_legal", "offers", "owes_event", "previous_seat", "push", "redeal", "seat_after",
    "setting_up", "settle", "win",
}  # fmt: skip


class State:
    """One position. Bots get one from `view.sample`. Whatever it is given, it either plays by the rules or raises.

    A plugin subclasses it to write its rules, in the methods at the end of this class.
    """

    _past: "Past | None"  # only a recorded game's state has one

    def __init__(self, game: "Game", names: Sequence[str], max_turns: int) -> None:
        engine_state = game._new_state(checked_table(names, max_turns), max_turns)
        if isinstance(engine_state, PluginState):
            engine_state.rules = self
        self._engine_state = engine_state

    @property
    def game(self) -> "Game":
        return self._engine_state.lexicon.game  # type: ignore[return-value]

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names, in seat order."""
        return self._engine_state.names

    @property
    def players(self) -> int:
        return self._engine_state.players

    @property
    def seat(self) -> int:
        """Whose event is next."""
        return self._engine_state.seat

    @seat.setter
    def seat(self, seat: int) -> None:
        _adapter_of(self).seat = seat

    @property
    def chance(self) -> bool:
        """Whether the next event is a roll or card."""
        return self._engine_state.chance

    @chance.setter
    def chance(self, chance: bool) -> None:
        _adapter_of(self).chance = chance

    @property
    def turns(self) -> int:
        """How many turns have ended."""
        return self._engine_state.turns

    @property
    def max_turns(self) -> int:
        """The game is drawn when this many turns have ended; 0 for no limit."""
        return self._engine_state.max_turns

    @property
    def over(self) -> bool:
        return self._engine_state.over

    @property
    def winner(self) -> int:
        """The winner's seat, or -1 if there is none."""
        return self._engine_state.winner

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's points: all 0 until the game is over."""
        return self._engine_state.scores()

    @property
    def legal(self) -> Sequence[Action]:
        """The actions open to `seat`, in a fixed order. It does not change when the state does."""
        state = self._engine_state
        _settle_on_demand(state)
        if state.over or state.chance:
            return ()
        state.count_legal()  # the state keeps the count, so `apply` need not count again
        return legal_in(state.clone())

    def outcomes(self) -> list[tuple[Action, float]]:
        """Return each roll or card that can come next, with its probability; none where a decision is due."""
        state = playable(self)
        weighted = weighted_outcomes(state)
        total = sum([weight for _, weight in weighted])
        return [(state.lexicon.action(code, state.names), weight / total) for code, weight in weighted]

    def apply(self, action: Action | str, settle: bool = True) -> None:
        """Play a legal action or one of `outcomes()`; then, with `settle`, the rolls and cards up to a decision."""
        state = playable(self)
        code = state.lexicon.code_of(action, state.names)
        if state.chance and not state.over:
            code = code if code >= 0 and state.allows(code) else _outcome_named(state, action, code)
            if code < 0 or not state.allows(code):
                _settle_on_demand(state)
        if state.over:
            raise ValueError("the game is over")
        if code < 0 or not state.allows(code):
            due = [event for event, _ in State.outcomes(self)] if state.chance else self.legal
            raise ValueError(f"{quoted(str(action))} is not legal here; legal: {listing(due)}")
        state.push(code)
        state.settles_on_demand = False
        if settle:
            state.settle()

    def clone(self) -> Self:
        """Return an independent copy, with the same dice to come."""
        if type(self._engine_state) is not PluginState:  # quicker than `_is_plugins`, and searches clone very often
            return _wrap(self._engine_state.clone())  # type: ignore[return-value]
        twin = type(self).__new__(type(self))
        twin.copy_from(self)
        return twin

    def playout(self, rng: Rng | None = None, policy: str = "random", turns: int | None = None) -> tuple[float, ...]:
        """Play this state to its end, or for `turns` more turns, and return the scores. `rng` gives it fresh dice.

        `policy` names the compiled bot that takes every seat.
        """
        state = playable(self)
        new_player = None if policy == "random" else self.game._policy(policy)
        if turns is not None and operator.index(turns) < 0:
            raise ValueError(f"turns is a whole number from 0, not {turns}")
        if rng is not None:
            state.source = QuickSource(seed_from(rng))
        play_out(state, new_player, _LAST_TURN if turns is None else min(state.turns + int(turns), _LAST_TURN))
        return self.scores

    def key(self) -> Hashable:
        """Return a key for a dictionary.

        It covers hidden cards and the number of turns, but not names or future dice.
        """
        return self.game._key_of(playable(self))

    def estimate(self) -> tuple[float, ...] | None:
        """Return a quick guess at each seat's points, or None if the game offers none."""
        state = self._engine_state
        game: Any = state.lexicon.game
        return state.scores() if state.over else game.estimate(self)

    def view(self, seat: int | None = None) -> "View":
        """Return what a seat may know. The default is the seat to choose, and any other's view has no legal actions."""
        _settle_on_demand(self._engine_state)
        if seat is None or operator.index(seat) == self._engine_state.seat:
            view = self.game.view_class(self)
        else:
            playable(self)
            view = self.game.view_class(self, seat)
        if self._past is not None:
            self._past.show_in(view, self._engine_state)
        return view

    def position(self) -> str:
        """Return one line of text, hidden cards included, from which `game.from_position` makes this position again."""
        return position_of(self._engine_state)

    def __repr__(self) -> str:
        return f"<State: {drawing.status(self._engine_state)}>"

    def __str__(self) -> str:
        if type(self).__repr__ is not State.__repr__:  # a plugin's own way to print
            return repr(self)
        return f"{drawing.status(self._engine_state)}\n{printable(self.game.draw_text(self))}"

    def _repr_svg_(self) -> str:
        scene = self.game._scene(self)
        return drawing.as_svg(scene, drawing.status(self._engine_state), self._engine_state.names)

    def __dir__(self) -> Iterable[str]:
        """Leave out of a built-in game's state what a bot has no use for, so that it is not offered or suggested."""
        return [name for name in object.__dir__(self) if _is_plugins(self) or name not in _NOT_FOR_BOTS]

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (SharedGame(self.game), self.names, self.dump())

    # Lower-level operations, for tools and tests.

    def settle(self) -> None:
        """Play rolls and cards until a decision is due."""
        playable(self).settle()

    def masked(self) -> Self:
        """Return a copy that holds only what `seat` may know."""
        return state_around(self._engine_state.masked())  # type: ignore[return-value]

    def dump(self) -> bytes:
        """Return the state as bytes, for `load` in the same release. This is not a format to store."""
        dumped = self._engine_state.dump()
        return dumped + _check_bytes(self._engine_state, dumped)

    def load(self, dumped: bytes) -> None:
        body = bytes(memoryview(dumped))[:-_CHECK_BYTES]
        if body + _check_bytes(self._engine_state, body) != dumped:
            raise ValueError("this is no dump of a state of this game, with this board, options and number of players")
        self._engine_state.load(body)

    # The rest is for a plugin's rules. A state of a built-in game refuses to be changed through it.

    @property
    def setting_up(self) -> bool:
        """Whether the game is still before its first turn. A log gives each such event a line of its own."""
        return self._engine_state.setting_up

    @setting_up.setter
    def setting_up(self, setting_up: bool) -> None:
        _adapter_of(self).setting_up = setting_up

    # What a plugin must define.

    def legal_codes(self) -> list[int]:
        """Return the actions open to `seat` or, when `chance` is set, the equally likely outcomes."""
        _require_plugins(self)
        raise NotImplementedError

    def push(self, code: int) -> None:
        """Play one legal event."""
        _require_plugins(self)
        raise NotImplementedError

    # What a plugin calls.

    @property
    def previous_seat(self) -> int:
        return self._engine_state.previous_seat

    def seat_after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self._engine_state.players else 0

    def end_turn(self, next_seat: int) -> None:
        adapter = _adapter_of(self)
        adapter.check_seat(next_seat)
        adapter.end_turn(next_seat)

    def win(self, seat: int) -> None:
        adapter = _adapter_of(self)
        if seat != constants.NOBODY:
            adapter.check_seat(seat)
        adapter.win(seat)

    # What a plugin may define, for hidden cards, for the referee or for speed.

    def hide(self) -> None:
        """Forget all that `seat` may not know."""
        _require_plugins(self)

    def redeal(self, luck: RandomSource) -> None:
        """Fill in what `hide` forgot, in a way that agrees with the rest."""
        _require_plugins(self)

    def count_legal(self) -> int:
        return len(self.legal_codes())

    def nth_legal(self, index: int) -> int:
        return self.legal_codes()[index]

    def allows(self, code: int) -> bool:
        return code in self.legal_codes()

    def draw(self, luck: RandomSource) -> int:
        """Return the roll or card that comes next."""
        outcomes = self.legal_codes()
        return outcomes[luck.below(self.seat + 1, len(outcomes))]

    def offers(self, code: int) -> bool:
        """Say whether the pending decision offers this event's verb."""
        lexicon = self._engine_state.lexicon
        names = self._engine_state.names
        return lexicon.action(code, names).verb in [lexicon.action(legal, names).verb for legal in self.legal_codes()]

    def owes_event(self) -> bool:
        """Say whether some event must be played now, so that a stray `pass` is a fault."""
        return not self.chance and not self.allows(constants.PASS)

    def give_way(self, seat: int) -> bool:
        """Let this seat act now if the rules leave the order open, and return whether they do."""
        return False

    def force(self, seat: int, code: int) -> bool:
        """Play an illegal event as it was written, for `check --keep-going`. Return whether the game can go on."""
        return False

    def copy_from(self, other: Self) -> None:
        """Become a copy of another state. By default, its attributes are pickled."""
        if type(other) is not type(self):
            raise TypeError(f"cannot copy from a {type(other).__name__}")
        original = _adapter_of(other)
        if _is_blank(self):
            self._engine_state = blank = PluginState.__new__(PluginState)
            blank.rules = self
        _adapter_of(self).copy_basics(original)
        vars(self).update(pickle.loads(pickle.dumps(own_attributes(other), pickle.HIGHEST_PROTOCOL)))


if not native.COMPILED:  # when compiled, every attribute starts as None
    State._past = None


def with_past(state: State, past: "Past") -> State:
    state._past = past
    return state


def _settle_on_demand(state: EngineState) -> None:
    if state.settles_on_demand:
        state.settle()


def _outcome_named(state: EngineState, event: object, otherwise: int) -> int:
    """Return the code of the outcome with this text. The notation cannot read it if it is one card of a deal."""
    named = [code for code in state.legal_codes() if str(state.lexicon.action(code, state.names)) == str(event)]
    if named:
        for code, _ in weighted_outcomes(state):
            if code in named:
                return code
    return otherwise


def _check_bytes(state: EngineState, dumped: bytes) -> bytes:
    """Return a checksum of a dump and of all that gives it meaning, since the engine trusts what it loads."""
    rules = state.lexicon.game.name if isinstance(state, PluginState) else state.lexicon.fingerprint
    table = f"{rules}/{type(state).__name__}/{state.players}/".encode()
    return hashlib.blake2b(table + dumped, digest_size=_CHECK_BYTES).digest()


def _unpickle(game: "Game", names: Sequence[str], dumped: bytes) -> State:
    state = game.state_class(game, names, 0)
    state.load(dumped)
    return state


def checked_table(names: Sequence[str], max_turns: int) -> tuple[str, ...]:
    """Return the players' names as a tuple, once they and the turn limit are known to be safe for the engine."""
    if not 0 <= operator.index(max_turns) < 2**31:
        raise ValueError(f"max_turns is a whole number from 1, or 0 for no limit, not {max_turns}")
    if not 2 <= len(names) <= constants.MAX_SEATS:
        raise ValueError(f"a table has 2 to {constants.MAX_SEATS} seats, not {len(names)}")
    table = tuple([names[seat] for seat in range(len(names))])
    for name in table:
        if not isinstance(name, str):
            raise TypeError(f"a player's name is text, not a {type(name).__name__}")
    return table


class Legal:
    """The legal actions of a state that no longer changes, each made when it is asked for."""

    def __init__(self, state: EngineState) -> None:
        self._state = state
        self._count = state.count_legal()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int | slice) -> Action | tuple[Action, ...]:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._nth(operator.index(index) if type(index) is not int else index)

    def _nth(self, index: int) -> Action:
        if not -self._count <= index < self._count:
            raise IndexError(f"there are {self._count} legal actions")
        code = self._state.nth_legal(index + self._count if index < 0 else index)
        return self._state.lexicon.action(code, self._state.names)

    def __iter__(self) -> Iterator[Action]:
        state = self._state
        return iter([state.lexicon.action(code, state.names) for code in state.legal_codes()])

    def __reversed__(self) -> Iterator[Action]:
        return reversed(list(self))

    def __contains__(self, action: object) -> bool:
        code = self._state.lexicon.code_of(action, self._state.names)
        return code >= 0 and self._state.allows(code)

    def index(self, action: Action | str) -> int:
        if action not in self:
            raise ValueError(f"{quoted(str(action))} is not legal")
        return self._state.legal_codes().index(self._state.lexicon.code_of(action, self._state.names))

    def count(self, action: Action | str) -> int:
        return int(action in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Legal | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


Sequence.register(Legal)


def legal_in(state: EngineState) -> Sequence[Action]:
    """Return `Legal(state)`, without the cost of a call through Python."""
    legal = Legal.__new__(Legal)
    legal._state = state
    legal._count = state.count_legal()
    return legal  # type: ignore[return-value]


def recount(legal: Any) -> None:
    """Bring a `Legal` up to date, when a view and its state are used again."""
    legal._count = legal._state.count_legal()


# A plugin's game.


class PluginState(EngineState):
    """Passes each of the engine's questions to a plugin's `rules`, and checks their answers."""

    rules: State

    def check_seat(self, seat: int) -> None:
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat} at a table of {self.players}")

    def legal_codes(self) -> list[int]:
        return list(self.rules.legal_codes())

    def count_legal(self) -> int:
        return _natural(self.rules.count_legal())

    def nth_legal(self, index: int) -> int:
        return _natural(self.rules.nth_legal(index))

    def allows(self, code: int) -> bool:
        return self.rules.allows(code)

    def offers(self, code: int) -> bool:
        return self.rules.offers(code)

    def draw(self, source: RandomSource) -> int:
        return _natural(self.rules.draw(source))

    def push(self, code: int) -> None:
        self.check_seat(self.seat)
        self.rules.push(code)
        if not self.over:
            self.check_seat(self.seat)

    def owes_event(self) -> bool:
        return self.rules.owes_event()

    def give_way(self, seat: int) -> bool:
        return self.rules.give_way(seat)

    def force(self, seat: int, code: int) -> bool:
        goes_on = self.rules.force(seat, code)
        if goes_on and not self.over:
            self.check_seat(self.seat)
        return goes_on

    def hide(self) -> None:
        self.rules.hide()
        self.was_hidden = True

    def redeal(self, source: RandomSource) -> None:
        self.rules.redeal(source)
        self.was_hidden = False

    def clone(self) -> "PluginState":
        return _adapter_of(self.rules.clone())

    def copy_from(self, other: "PluginState") -> None:
        original = other  # the .pxd gives this name the narrower type
        self.rules.copy_from(original.rules)

    def transfer(self, codec: StateCodec) -> None:
        vars(self.rules).update(codec.rest(own_attributes(self.rules)))


def _natural(number: int) -> int:
    if number < 0:
        raise ValueError(f"a code or a count is 0 or more, not {number}")
    return number


def own_attributes(state: State) -> dict[str, Any]:
    """Return the attributes that a plugin has added to its state."""
    return {name: value for name, value in vars(state).items() if name not in ("_engine_state", "_past")}


def _is_plugins(state: State) -> bool:
    return isinstance(engine_state_of(state), PluginState)


def _require_plugins(state: State) -> None:
    if not _is_plugins(state):
        raise AttributeError("this is for a plugin's rules; on a state of a built-in game, use legal and apply()")


def _adapter_of(state: State) -> "PluginState":
    _require_plugins(state)
    return state._engine_state  # type: ignore[return-value]


# A built-in game.


def _wrap(engine_state: EngineState) -> State:
    state = State.__new__(State)
    state._engine_state = engine_state
    return state


def unwrapped(state: State, kind: type[OneGamesState]) -> OneGamesState:
    """Return the engine's state, checked to be of this kind, since anyone may call a game's methods with anything."""
    engine_state = engine_state_of(state)
    if not isinstance(engine_state, kind):
        raise TypeError("this is a state of another game")
    return engine_state


def checked_refusal(state: State, seat: int, code: int) -> tuple[int, int]:
    """Return the seat and code that `explain` was given, checked to be a player and an event of this game."""
    engine_state = playable(state)
    seat = operator.index(seat)
    code = operator.index(code)
    if not 0 <= seat < engine_state.players:
        raise ValueError(f"there is no seat {seat}")
    if engine_state.over:
        raise ValueError("the game is over")
    engine_state.lexicon.action(code, engine_state.names)
    return seat, code


# From a `State` to its `EngineState`, and back.


def engine_state_of(state: State) -> EngineState:
    if not isinstance(state, State) or _is_blank(state):
        raise TypeError(f"a state is needed, whose State.__init__ has been called, not a {type(state).__name__}")
    return state._engine_state


def _is_blank(state: State) -> bool:
    try:
        return state._engine_state is None
    except AttributeError:  # when interpreted, the attribute is missing instead
        return True


def playable(state: State) -> EngineState:
    """Return the engine's state, which must still have all of its cards."""
    engine_state = engine_state_of(state)
    if engine_state.is_masked:
        raise ValueError("this state's hidden cards are forgotten; take one from view.sample(rng)")
    return engine_state


def new_engine_state(game: "Game", names: Sequence[str], max_turns: int) -> EngineState:
    """Return a game before its first event, for the match loop and the referee."""
    state = engine_state_of(game.state_class(game, names, max_turns))
    if not 0 <= state.seat < state.players:
        raise ValueError(f"there is no seat {state.seat} at a table of {state.players}")
    return state


def state_around(engine_state: EngineState) -> State:
    """Return the `State` for an engine's state, to hand to a user or to a game's own methods. It is not a copy."""
    if isinstance(engine_state, PluginState):
        adapter = engine_state
        return adapter.rules
    return _wrap(engine_state)
