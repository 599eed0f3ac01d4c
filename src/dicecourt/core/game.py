"""A game: fixed rules, a board and options. One position of it is a `State`."""

import hashlib
import operator
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from dicecourt.core.action import Action
from dicecourt.core.boards import BoardFile
from dicecourt.core.drawing import Marks, PrintedBoard, Scene
from dicecourt.core.engine import constants, positions
from dicecourt.core.engine.game_engine import EngineOwner, engine_of
from dicecourt.core.engine.random_source import QuickSource, SeededSource, StreamSource
from dicecourt.core.plugin_engine import PluginEngine
from dicecourt.core.state import State, checked_table, engine_state_of, own_attributes
from dicecourt.core.view import View
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import as_key, fold, listing, quoted, suggestion, unknown

_IRREGULAR_IN_ENGLISH = {"drew": "draw", "drawn": "draw", "sent": "send", "held": "hold"}


@dataclass(frozen=True)
class Option:
    """One of a game's options, with its default and all the values that it takes."""

    default: int | str
    values: Sequence[int | str]
    # An option that came after the game's release is in `options` only if it is set, so that bots see what they saw.
    is_added: bool = field(default=False, repr=False)

    def read(self, key: str, given: int | str) -> int | str:
        text = fold(str(given))
        value = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text
        if value not in self.values:
            values = self.values
            allowed = f"{values[0]} to {values[-1]}" if isinstance(values, range) else listing(values)
            raise DicecourtError(f"option {key} takes {allowed}, not {quoted(str(given))}")
        return value


class Game(EngineOwner, engine=PluginEngine):
    """Subclass this and `State` to add a game; docs/python.md shows how."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    seats: ClassVar[range] = range(2, 3)
    state_class: ClassVar[type[State]]
    view_class: ClassVar[type[View]] = View
    action_class: ClassVar[type[Action]] = Action
    events: ClassVar[Sequence[str]] = ("pass",)  # the text of each code; code 0 is always `pass`
    verb_aliases: ClassVar[Mapping[str, str]] = {}  # other words that may be typed, each with the verb that it means
    # The text of each rule, by its number. The rule that says whose turn it is comes first.
    rules: ClassVar[Mapping[str, str]] = {}
    known_options: ClassVar[Mapping[str, Option]] = {}
    boards: ClassVar[Mapping[str, Path]] = {}  # each board's file, by its name; the standard board comes first
    board_class: ClassVar[type | None] = None  # a msgspec Struct for the board file, with a `name`
    dice_in_roll: ClassVar[int] = 1  # a page draws a roll that is written with fewer numbers as a total

    def __init__(self, board: Any = None, options: Mapping[str, int | str] | None = None) -> None:
        if board is None and self.boards:
            board = BoardFile.read(next(iter(self.boards.values()))).parse(type(self))
        self.board = board
        self.stated_options = self.read_options(options or {})
        defaults = {key: option.default for key, option in self.known_options.items() if not option.is_added}
        self.options = defaults | self.stated_options
        super().__init__()

    @classmethod
    def read_options(cls, options: Mapping[str, int | str]) -> dict[str, int | str]:
        stated = {}
        for given, value in options.items():
            key = as_key(given)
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
        """A fingerprint of everything in the board that affects play."""
        return hashlib.sha256(repr(self.board_essentials()).encode()).hexdigest()[:16]

    def start(self, names: Sequence[str], seed: int = 0, max_turns: int = 1000, *, as_logged: bool = False) -> State:
        """A new game at its first decision, for experiments.

        Its dice are those of a play-out. With `as_logged`, they are those of the logged game that has this `seed`
        header.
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

    def read(self, text: str, names: Sequence[str]) -> Sequence[int]:
        """The codes of one typed event. Raises `RuleError` if it is no event of this game."""
        word, _, rest = fold(text).partition(" ")
        verb = self.verb_forms.get(word)
        if verb is None:
            raise unknown("event", word, self.verbs())
        if verb == "forfeit":
            raise RuleError("G1", "a forfeit is no action", word)
        if verb != "pass":
            return self.parse(verb, rest, names)
        if rest:
            raise RuleError("G1", f"nothing follows pass, but here {quoted(rest)} does", rest)
        return (constants.PASS,)

    @cached_property
    def verb_forms(self) -> dict[str, str]:
        """Maps each way to type a verb, such as `rolls`, `rolled` or `drew`, to the verb."""
        verbs = [*self.verbs(), "pass", "forfeit"]
        forms = {form: verb for form, verb in {**_IRREGULAR_IN_ENGLISH, **self.verb_aliases}.items() if verb in verbs}
        for verb in verbs:
            stem = verb.removesuffix("e")
            forms |= dict.fromkeys([verb + ("es" if verb.endswith("s") else "s"), stem + "ed", stem + "ing"], verb)
        return forms | {verb: verb for verb in verbs}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.board, self.stated_options)

    def _has_estimate(self) -> bool:
        return type(self).estimate is not Game.estimate

    # What a game may define about its rules.

    def check_players(self, players: int) -> None:
        """Raise `DicecourtError` unless this many can play on this board with these options."""
        if players not in self.seats:
            fewest, most = self.seats[0], self.seats[-1]
            allowed = str(most) if fewest == most else f"{fewest} to {most}"
            raise DicecourtError(f"{self.name} takes {allowed} players, not {players}")

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        """The fault for an event that this seat may not play now."""
        text = self.spell(code, state.names)
        legal = [self.spell(each, state.names) for each in state.legal_codes()]
        message = f"{state.names[seat]} cannot {text} now; {state.names[state.seat]} is to {listing(legal)}"
        return RuleError(next(iter(self.rules), "G1"), message, text)

    def estimate(self, state: State) -> tuple[float, ...] | None:
        """A quick guess at each seat's points in a game that is not over."""
        return None

    def board_essentials(self) -> Any:
        """The part of the board that affects play, from which `board_hash` is made."""
        return self.board

    def describe_board(self) -> Any:
        """What a program gets as `board`."""
        return self.board or {}

    # What a game may define about its notation. The defaults serve a game that lists its `events`.

    def code_count(self) -> int:
        return len(self.events)

    def verbs(self) -> Sequence[str]:
        return list(dict.fromkeys(event.split()[0] for event in self.events))

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self.events[code]

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        """The code of an event, followed by those of any cards that it deals. `rest` is in lower case."""
        text = f"{verb} {rest}".strip()
        for code, event in enumerate(self.events):
            if fold(event) == text:
                return (code,)
        raise unknown("event", text, self.events)

    def names_player(self, code: int) -> bool:
        """Does this code's text depend on the players' names?"""
        return False

    def is_card(self, code: int) -> bool:
        """Is this a card dealt face down, written as one more word of the event before it?"""
        return False

    def agrees(self, written: int, drawn: int) -> bool:
        """Does a written roll or card match the one that the seed gives?"""
        return written == drawn

    # What a game may define about how it is drawn.

    def draw_text(self, state: State) -> str:
        """The position for a terminal."""
        return "\n".join(f"{name}: {value}" for name, value in own_attributes(state).items())

    def draw_board(self, state: State) -> PrintedBoard | None:
        """The board for printing, given the opening position. With None, the page shows that position."""
        return None

    def draw_scene(self, state: State) -> Scene | None:
        """The position for a page. With None, the page shows `draw_text`."""
        return None

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> Marks:
        """What a legal event does to the position `before` it, for a page. `previous` is the event before."""

        return Marks()


def state_at(game: Game, position: str, names: Sequence[str] | None, max_turns: int | None) -> State:
    """The state that a position describes, without dice of its own.

    By default the game is drawn at 1000 turns, or 1000 turns later if the position is already past that.
    """
    fields = positions.fields_in(position, game)
    turns = fields.number("turns", 0, positions.MAX_TURNS, 0)
    if names is None:
        names = [f"seat{seat}" for seat in range(fields.players)]
    if max_turns is None:
        max_turns = 1000 if turns < 1000 else turns + 1000
    positions.require(len(names) == fields.players, f"it has {fields.players} players, not {len(names)}")
    _check_table(game, names, max_turns)
    state = game.state_class(game, names, max_turns)
    positions.set_progress(engine_state_of(state), fields, turns)
    engine_of(game).arrange(engine_state_of(state), fields)
    fields.finish()
    return state


def _check_table(game: Game, names: Sequence[str], max_turns: int) -> None:
    game.check_players(len(names))
    name, count = Counter(map(fold, checked_table(names, max_turns))).most_common(1)[0]
    if not all(each and each == each.strip() for each in names):
        raise DicecourtError("a player's name is not empty, and has no space at either end")
    if count > 1:
        raise DicecourtError(f"{count} players are called {quoted(name)}; letter case does not tell names apart")
