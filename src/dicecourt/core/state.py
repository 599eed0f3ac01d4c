"""A position in a game, and the sequence of its legal actions."""

import operator
import pickle
import random
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dicecourt.core.action import Action
from dicecourt.core.engine import codes
from dicecourt.core.engine.lexicon import Lexicon
from dicecourt.core.engine.random_source import QuickSource, RandomSource
from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.support import native
from dicecourt.support.words import listing, quoted

if TYPE_CHECKING:
    from dicecourt.core.game import Game
    from dicecourt.core.view import View

ENGINE = "compiled" if native.COMPILED else "interpreted"


class State:
    """One position. Bots get one from `view.sample`; a game subclasses it to state its rules.

    The next event is `seat`'s: a roll or card if `chance` is set, else a decision. A state holds no dice
    to come and no order of unseen cards: those are drawn from a `RandomSource` when they are needed.
    """

    def __init__(self, game: "Game", names: Sequence[str], max_turns: int) -> None:
        self.lexicon: Lexicon = game.lexicon
        self.names = tuple(names)
        self.players = len(names)
        self.max_turns = max_turns  # 0 for no limit
        self.seat = 0
        self.previous_seat = codes.NOBODY
        self.turns = 0
        self.chance = False
        self.setting_up = False
        self.over = False
        self.winner = codes.NOBODY
        self.luck: QuickSource | None = None

    # What bots use.

    @property
    def game(self) -> "Game":
        return self.lexicon.game

    @property
    def legal(self) -> Sequence[Action]:
        """The actions open to `seat`, in a fixed order. It does not change when the state does."""
        if self.over or self.chance:
            return ()
        self.count_legal()  # counted here, so that `apply` need not count again
        return legal_in(self.clone())  # type: ignore[return-value]

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's points: all 0 until the game is over."""
        if self.over and self.winner == codes.NOBODY:
            return (1.0 / self.players,) * self.players
        return tuple([float(seat == self.winner) for seat in range(self.players)])

    def apply(self, action: Action | str) -> None:
        """Play a legal action, then the rolls and cards up to the next decision."""
        code = self.lexicon.code_of(action, self.names)
        if self.over:
            raise ValueError("the game is over")
        if code < 0 or self.chance or not self.allows(code):
            raise ValueError(f"{quoted(str(action))} is not legal here; legal: {listing(self.legal)}")
        self.push(code)
        self.settle()

    def playout(self, rng: random.Random | None = None) -> tuple[float, ...]:
        """Play this state to its end at random, and return the scores. `rng` gives it fresh dice."""
        if rng is not None:
            self.luck = QuickSource(rng.getrandbits(64))
        luck = self._own_luck()
        while not self.over:
            self.push(self.draw(luck) if self.chance else self.nth_legal(luck.below(0, self.count_legal())))
        return self.scores

    def estimate(self) -> tuple[float, ...] | None:
        """A quick guess at each seat's points, or None if the game offers none."""
        return self.scores if self.over else self.game.estimate(self)

    def clone(self) -> "State":
        """An independent copy, with the same dice to come."""
        twin = type(self).__new__(type(self))
        twin.copy_from(self)
        return twin

    def view(self) -> "View":
        """What `seat` may know."""
        return self.game.view_class(self)

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self.game, self.names, self.dump())

    # What a game must define.

    def legal_codes(self) -> list[int]:
        """The actions open to `seat` or, when `chance` is set, the equally likely outcomes."""
        raise NotImplementedError

    def push(self, code: int) -> None:
        """Play one event, unchecked."""
        raise NotImplementedError

    # What a game calls.

    def seat_after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self.players else 0

    def end_turn(self, next_seat: int) -> None:
        self.previous_seat = self.seat
        self.seat = next_seat
        self.turns += 1
        if self.turns == self.max_turns:
            self.over = True

    def win(self, seat: int) -> None:
        self.turns += 1
        self.winner = seat
        self.over = True

    # What a game may define: for hidden cards, for the referee, or for speed.

    def hide(self) -> None:
        """Forget all that `seat` may not know."""

    def redeal(self, luck: RandomSource) -> None:
        """Fill in what `hide` forgot, in a way that agrees with the rest."""

    def count_legal(self) -> int:
        return len(self.legal_codes())

    def nth_legal(self, index: int) -> int:
        return self.legal_codes()[index]

    def allows(self, code: int) -> bool:
        return code in self.legal_codes()

    def draw(self, luck: RandomSource) -> int:
        """The roll or card that comes next."""
        outcomes = self.legal_codes()
        return outcomes[luck.below(self.seat + 1, len(outcomes))]

    def offers(self, code: int) -> bool:
        """Does the pending decision offer this event's verb?"""
        verb = self.lexicon.action(code, self.names).verb
        return verb in [self.lexicon.action(legal, self.names).verb for legal in self.legal_codes()]

    def owes_event(self) -> bool:
        """Is a step owed that makes a stray `pass` a fault?"""
        return not self.chance and not self.allows(codes.PASS)

    def give_way(self, seat: int) -> bool:
        """Let this seat act now, if the rules leave the order open."""
        return False

    def copy_from(self, other: "State") -> None:
        self._copy_basics(other)
        vars(self).update(pickle.loads(pickle.dumps(other._own_attributes(), pickle.HIGHEST_PROTOCOL)))

    def _tape_position(self, tape: StateCodec) -> None:
        vars(self).update(tape.rest(self._own_attributes()))

    # The machinery behind these.

    def _own_attributes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _BASICS}

    def settle(self) -> None:
        """Play rolls and cards until a decision is due."""
        while self.chance and not self.over:
            self.push(self.draw(self._own_luck()))

    def _own_luck(self) -> QuickSource:
        if self.luck is None:
            raise ValueError("this state has no dice of its own; take one from view.sample(rng)")
        return self.luck

    def masked(self) -> "State":
        """A copy that holds only what `seat` may know."""
        twin = self.clone()
        twin.luck = None
        twin.hide()
        return twin

    def _copy_basics(self, other: "State") -> None:
        self.lexicon, self.names, self.players = other.lexicon, other.names, other.players
        self.max_turns, self.turns = other.max_turns, other.turns
        self.seat, self.previous_seat = other.seat, other.previous_seat
        self.chance, self.setting_up = other.chance, other.setting_up
        self.over, self.winner = other.over, other.winner
        self.luck = None if other.luck is None else other.luck.copy()

    def dump(self) -> bytes:
        """The state without its game and names."""
        tape = StateCodec()
        self._tape(tape)
        return tape.recorded()

    def load(self, dumped: bytes) -> None:
        self._tape(StateCodec(dumped))

    def _tape(self, tape: StateCodec) -> None:
        self.max_turns, self.turns = tape.number(self.max_turns), tape.number(self.turns)
        self.seat, self.previous_seat = tape.number(self.seat), tape.number(self.previous_seat)
        self.chance, self.setting_up = tape.flag(self.chance), tape.flag(self.setting_up)
        self.over, self.winner = tape.flag(self.over), tape.number(self.winner)
        if tape.flag(self.luck is not None):
            self.luck = self.luck or QuickSource(0)
            self.luck.counter = tape.bits(self.luck.counter)
        else:
            self.luck = None
        self._tape_position(tape)


# Interpreted, these are in `vars(state)` beside a subclass's own attributes; compiled, they are not.
_BASICS = frozenset(
    ("lexicon", "names", "players", "max_turns", "seat", "previous_seat", "turns", "chance", "setting_up", "over",
     "winner", "luck")
)  # fmt: skip


def restore(game: "Game", names: Sequence[str], dumped: bytes) -> State:
    state = game.state_class(game, names, 0)
    state.load(dumped)
    return state


class Legal:
    """The legal actions of a state that no longer changes, each made when it is asked for."""

    def __init__(self, state: State) -> None:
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


def legal_in(state: State) -> Legal:
    """`Legal(state)`, without the cost of a call through Python."""
    legal = Legal.__new__(Legal)
    legal._state = state
    legal._count = state.count_legal()
    return legal
