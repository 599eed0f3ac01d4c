"""A game: fixed rules, a board and options. One position of it is a `State`."""

import hashlib
import operator
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from dicecourt.core.authoring.boards import BoardFile
from dicecourt.core.authoring.notation import GameNotation
from dicecourt.core.authoring.options import Option
from dicecourt.core.authoring.state_rules import engine_state_of, own_attributes
from dicecourt.core.drawing import Marks, PrintedBoard, Scene
from dicecourt.core.engine.game_engine import EngineOwner
from dicecourt.core.engine.position_fields import require
from dicecourt.core.engine.random_source import QuickSource, SeededSource, StreamSource
from dicecourt.core.positions import text as positions
from dicecourt.core.state import State, checked_table
from dicecourt.core.view import View
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import fold, listing, quoted, suggestion


class GameDrawing:
    """A base of `Game`."""

    dice_in_roll: ClassVar[int] = 1  # a roll that is written with fewer numbers is drawn as a total

    def draw_text(self, state: State) -> str:
        """The position for a terminal."""
        return "\n".join(f"{name}: {value}" for name, value in own_attributes(state).items())

    def draw_board(self, state: State) -> PrintedBoard | None:
        """The board for paper, given the opening. With None the page shows that position."""
        return None

    def draw_scene(self, state: State) -> Scene | None:
        """The position for a page. With None the page shows `draw_text`."""
        return None

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> Marks:
        """What a legal event does to the position `before` it, for a page. `previous` is the event before."""

        return Marks()


class Game(GameNotation, GameDrawing, EngineOwner):
    """Subclass this and `State` to add a game; docs/plugins.md shows how."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    seats: ClassVar[range] = range(2, 3)
    state_class: ClassVar[type[State]]
    view_class: ClassVar[type[View]] = View
    rules: ClassVar[Mapping[str, str]] = {}  # by number; the first is the one on whose turn it is
    known_options: ClassVar[Mapping[str, Option]] = {}
    boards: ClassVar[Mapping[str, Path]] = {}  # by name; the first is the standard one
    board_class: ClassVar[type | None] = None  # a msgspec Struct for the board file, with a `name`

    def __init__(self, board: Any = None, options: Mapping[str, int | str] | None = None) -> None:
        if board is None and self.boards:
            board = BoardFile.read(next(iter(self.boards.values()))).parse(type(self))
        self.board = board
        self.stated_options = self.read_options(options or {})
        self.options = {key: option.default for key, option in self.known_options.items()} | self.stated_options
        super().__init__()

    @classmethod
    def read_options(cls, options: Mapping[str, int | str]) -> dict[str, int | str]:
        stated = {}
        for given, value in options.items():
            key = re.sub(r" ?[-_] ?| ", "-", fold(given))
            if key not in cls.known_options:
                known = f"; it has {listing(cls.known_options, 'and')}" if cls.known_options else ""
                hint = suggestion(key, cls.known_options) or known
                raise DicecourtError(f"{cls.name} has no option {quoted(given)}{hint}")
            stated[key] = cls.known_options[key].read(key, value)
        return stated

    @property
    def changed_options(self) -> dict[str, int | str]:
        return {key: value for key, value in self.options.items() if value != self.known_options[key].default}

    @cached_property
    def board_hash(self) -> str:
        """A fingerprint of all in the board that bears on play."""
        return hashlib.sha256(repr(self.board_essentials()).encode()).hexdigest()[:16]

    def start(self, names: Sequence[str], seed: int = 0, max_turns: int = 1000, *, as_logged: bool = False) -> State:
        """A game at its first decision, for experiments.

        Its dice are a play-out's; with `as_logged`, those of the logged game whose `seed` header this is.
        """
        if as_logged and not 0 <= operator.index(seed) < 2**128:
            raise DicecourtError("a logged game's seed is a whole number from 0 to 2^128 - 1")
        _check_table(self, names, max_turns)
        state = self.state_class(self, names, max_turns)
        seed = operator.index(seed)
        state.luck = StreamSource(SeededSource(seed)) if as_logged else QuickSource(seed % 2**64)
        state.settle()
        return state

    def from_position(
        self, text: str, *, names: Sequence[str] | None = None, seed: int = 0, max_turns: int | None = None
    ) -> State:
        """The state that `state.position()` described, with dice of its own. Raises `DicecourtError` if it cannot be.

        A roll or card that is due is drawn when a decision is first asked for: by `legal`, `view` or `apply`.
        """
        state = state_at(self, text, names, max_turns)
        state.luck = QuickSource(operator.index(seed) % 2**64)
        engine_state_of(state).settles_on_demand = state.chance and not state.over
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.board, self.stated_options)

    # What a game may define, beside its notation and its drawing.

    def check_players(self, players: int) -> None:
        """Raise `DicecourtError` unless this many can play on this board with these options."""
        if players not in self.seats:
            fewest, most = self.seats[0], self.seats[-1]
            allowed = str(most) if fewest == most else f"{fewest} to {most}"
            raise DicecourtError(f"{self.name} takes {allowed} players, not {players}")

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        """Why this seat may not play this event now."""
        text, legal = self.spell(code, state.names), [self.spell(each, state.names) for each in state.legal_codes()]
        message = f"{state.names[seat]} cannot {text} now; {state.names[state.seat]} is to {listing(legal)}"
        return RuleError(next(iter(self.rules), "G1"), message, text)

    def estimate(self, state: State) -> tuple[float, ...] | None:
        """A quick guess at each seat's points in a game that is not over."""
        return None

    def board_essentials(self) -> Any:
        return self.board

    def describe_board(self) -> Any:
        """What a program gets as `board`."""
        return self.board or {}


def state_at(game: Game, position: str, names: Sequence[str] | None, max_turns: int | None) -> State:
    """With no dice. The default limit is 1000 turns, or 1000 more for a position that is past that."""
    fields = positions.fields_in(position, game)
    turns = positions.turns_in(fields)
    names = positions.default_names(fields.players) if names is None else names
    if max_turns is None:
        max_turns = 1000 if turns < 1000 else turns + 1000
    require(len(names) == fields.players, f"it has {fields.players} players, not {len(names)}")
    _check_table(game, names, max_turns)
    state = game.state_class(game, names, max_turns)
    positions.arrange(engine_state_of(state), fields, turns)
    return state


def _check_table(game: Game, names: Sequence[str], max_turns: int) -> None:
    game.check_players(len(names))
    name, count = Counter(map(fold, checked_table(names, max_turns))).most_common(1)[0]
    if not all(each and each == each.strip() for each in names):
        raise DicecourtError("a player's name is not empty, and has no space at either end")
    if count > 1:
        raise DicecourtError(f"{count} players are called {quoted(name)}; letter case does not tell names apart")
