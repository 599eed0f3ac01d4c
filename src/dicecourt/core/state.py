# cython: nonecheck=True
"""A position in a game, as bots and other users hold it."""

import hashlib
import operator
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

from dicecourt.core import drawing
from dicecourt.core.action import Action
from dicecourt.core.authoring import state_rules
from dicecourt.core.authoring.state_rules import PluginState, StateRules
from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.player import play_out
from dicecourt.core.engine.random_source import QuickSource, Rng, seed_from
from dicecourt.core.engine.state import EngineState, weighted_outcomes
from dicecourt.core.positions.key import key_of
from dicecourt.core.positions.text import position_of
from dicecourt.core.shared_game import SharedGame
from dicecourt.support.words import listing, printable, quoted

if TYPE_CHECKING:
    from dicecourt.core.game import Game
    from dicecourt.core.view import View


_CHECK_BYTES = 8
_LAST_TURN = 2**31 - 1


class State(StateRules):
    """One position. Bots get one from `view.sample`. Whatever it is given, it plays by the rules or raises.

    A plugin subclasses it, and writes its rules in the methods of `StateRules`.
    """

    def __init__(self, game: "Game", names: Sequence[str], max_turns: int) -> None:
        adapter = PluginState(engine_of(game).lexicon, checked_table(names, max_turns), max_turns)
        adapter.rules = self
        StateRules.__init__(self, adapter)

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
        """A seat, or -1."""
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
        state.count_legal()  # counted here, so that `apply` need not count again
        return legal_in(state.clone())

    def outcomes(self) -> list[tuple[Action, float]]:
        """Each roll or card that can come next, with its probability; none where a decision is due."""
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

    def playout(self, rng: Rng | None = None, *, policy: str = "random", turns: int | None = None) -> tuple[float, ...]:
        """Play this state to its end, or for `turns` more turns, and return the scores. `rng` gives it fresh dice.

        `policy` names the compiled bot that takes every seat.
        """
        state = playable(self)
        new_player = None if policy == "random" else engine_of(self.game).policy(policy)
        if turns is not None and operator.index(turns) < 0:
            raise ValueError(f"turns is a whole number from 0, not {turns}")
        if rng is not None:
            state.source = QuickSource(seed_from(rng))
        if new_player is None and turns is None:
            state.play_at_random()
        else:
            play_out(state, new_player, _LAST_TURN if turns is None else min(state.turns + int(turns), _LAST_TURN))
        return self.scores

    def key(self) -> Hashable:
        """Equal for equal positions, hidden cards and turns included, whatever the names and the dice to come."""
        return key_of(playable(self))

    def estimate(self) -> tuple[float, ...] | None:
        """A quick guess at each seat's points, or None if the game offers none."""
        state = self._engine_state
        game: Any = state.lexicon.game
        return state.scores() if state.over else game.estimate(self)

    def view(self, seat: int | None = None) -> "View":
        """What a seat may know: by default, the one to choose. Any other's view has no legal actions."""
        _settle_on_demand(self._engine_state)
        if seat is None or operator.index(seat) == self._engine_state.seat:
            return self.game.view_class(self)
        playable(self)
        return self.game.view_class(self, seat)

    def position(self) -> str:
        """One line of text, hidden cards included, from which `game.from_position` makes this position again."""
        return position_of(self._engine_state)

    def __repr__(self) -> str:
        return f"<State: {drawing.status(self._engine_state)}>"

    def __str__(self) -> str:
        if type(self).__repr__ is not State.__repr__:  # a plugin's own way to print
            return repr(self)
        return f"{drawing.status(self._engine_state)}\n{printable(self.game.draw_text(self))}"

    def _repr_svg_(self) -> str:
        scene = self.game.draw_scene(self) or drawing.text_scene(self.game.draw_text(self), self._engine_state.players)
        return drawing.as_svg(scene, drawing.status(self._engine_state), self._engine_state.names)

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (SharedGame(self.game), self.names, self.dump())

    # Release 1.0 showed these too.

    def settle(self) -> None:
        playable(self).settle()

    def masked(self) -> Self:
        twin = self.clone()
        twin.luck = None
        twin.hide()
        hidden = state_rules.engine_state_of(twin)
        hidden.settles_on_demand, hidden.was_hidden = False, isinstance(hidden, PluginState)
        return twin

    def dump(self) -> bytes:
        """For `load` in this release, and no stored format."""
        dumped = self._engine_state.dump()
        return dumped + _check_bytes(self._engine_state, dumped)

    def load(self, dumped: bytes) -> None:
        body = bytes(memoryview(dumped))[:-_CHECK_BYTES]
        if body + _check_bytes(self._engine_state, body) != dumped:
            raise ValueError("this is no dump of a state of this game, with this board, options and number of players")
        self._engine_state.load(body)


def checked_table(names: Sequence[str], max_turns: int) -> tuple[str, ...]:
    if not 0 <= operator.index(max_turns) < 2**31:
        raise ValueError(f"max_turns is a whole number from 1, or 0 for no limit, not {max_turns}")
    if not 2 <= len(names) <= constants.MAX_SEATS:
        raise ValueError(f"a table has 2 to {constants.MAX_SEATS} seats, not {len(names)}")
    table = tuple([names[seat] for seat in range(len(names))])
    for name in table:
        if not isinstance(name, str):
            raise TypeError(f"a player's name is text, not a {type(name).__name__}")
    return table


def _settle_on_demand(state: EngineState) -> None:
    if state.settles_on_demand:
        state.settle()


def _outcome_named(state: EngineState, event: object, otherwise: int) -> int:
    """One card of a deal is no event of a transcript, so the notation cannot read it."""
    named = [code for code in state.legal_codes() if str(state.lexicon.action(code, state.names)) == str(event)]
    return next((code for code, _ in weighted_outcomes(state) if code in named), otherwise) if named else otherwise


def playable(state: State) -> EngineState:
    engine_state = state_rules.engine_state_of(state)
    if engine_state.is_masked:
        raise ValueError("this state's hidden cards are forgotten; take one from view.sample(rng)")
    return engine_state


def new_engine_state(game: "Game", names: Sequence[str], max_turns: int) -> EngineState:
    """A game before its first event, for the match loop and the referee."""
    state = state_rules.engine_state_of(game.state_class(game, names, max_turns))
    if not 0 <= state.seat < state.players:
        raise ValueError(f"there is no seat {state.seat} at a table of {state.players}")
    return state


def _check_bytes(state: EngineState, dumped: bytes) -> bytes:
    """The engine trusts what it loads, so a dump is tied to all that gives its numbers their meaning."""
    rules = state.lexicon.game.name if isinstance(state, PluginState) else state.lexicon.fingerprint
    table = f"{rules}/{type(state).__name__}/{state.players}/".encode()
    return hashlib.blake2b(table + dumped, digest_size=_CHECK_BYTES).digest()


def _unpickle(game: "Game", names: Sequence[str], dumped: bytes) -> State:
    state = game.state_class(game, names, 0)
    state.load(dumped)
    return state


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
    """`Legal(state)`, without the cost of a call through Python."""
    legal = Legal.__new__(Legal)
    legal._state = state
    legal._count = state.count_legal()
    return legal  # type: ignore[return-value]


def recount(legal: Any) -> None:
    """For a view that is used again, with its state."""
    legal._count = legal._state.count_legal()
