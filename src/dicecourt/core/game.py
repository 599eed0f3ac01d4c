"""A game: fixed rules, a board and options. One position of it is a `State`."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from dicecourt.core.action import Action
from dicecourt.core.engine import codes
from dicecourt.core.engine.lexicon import Lexicon
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.scene import Scene
from dicecourt.core.state import State
from dicecourt.core.view import View
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import fold, listing, quoted, suggestion, unknown


@dataclass(frozen=True)
class Option:
    """One of a game's options. `values` are all that it takes."""

    default: int | str
    values: Sequence[int | str]

    def read(self, key: str, given: int | str) -> int | str:
        text = fold(str(given))
        value = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text
        if value not in self.values:
            values = self.values
            allowed = f"{values[0]} to {values[-1]}" if isinstance(values, range) else listing(values)
            raise DicecourtError(f"option {key} takes {allowed}, not {quoted(str(given))}")
        return value


class Game:
    """Subclass this and `State` to add a game; docs/plugins.md shows how."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    seats: ClassVar[range] = range(2, 3)
    state_class: ClassVar[type[State]]
    view_class: ClassVar[type[View]] = View
    action_class: ClassVar[type[Action]] = Action
    events: ClassVar[Sequence[str]] = ("pass",)  # the text of each code; code 0 is always `pass`
    rules: ClassVar[Mapping[str, str]] = {}  # by number; the first is the one on whose turn it is
    known_options: ClassVar[Mapping[str, Option]] = {}
    boards: ClassVar[Mapping[str, Path]] = {}  # by name; the first is the standard one
    board_class: ClassVar[type | None] = None  # a msgspec Struct for the board file, with a `name`

    def __init__(self, board: Any = None, options: Mapping[str, int | str] | None = None) -> None:
        if board is None and self.boards:
            from dicecourt.core.boards import BoardFile

            board = BoardFile.read(next(iter(self.boards.values()))).parse(type(self))
        self.board = board
        self.stated_options = self.read_options(options or {})
        self.options = {key: option.default for key, option in self.known_options.items()} | self.stated_options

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
    def lexicon(self) -> Lexicon:
        return Lexicon(self)

    @cached_property
    def board_hash(self) -> str:
        """A fingerprint of all in the board that bears on play."""
        return hashlib.sha256(repr(self.board_essentials()).encode()).hexdigest()[:16]

    def start(self, names: Sequence[str], seed: int = 0, max_turns: int = 1000) -> State:
        """A game at its first decision, for experiments. Its dice are a play-out's, not a tournament's."""
        self.check_players(len(names))
        state = self.state_class(self, names, max_turns)
        state.luck = QuickSource(seed % 2**64)
        state.settle()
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
        return (codes.PASS,)

    @cached_property
    def verb_forms(self) -> dict[str, str]:
        """Each way to type a verb (`rolls`, `rolled`, `drew`), with the verb."""
        verbs = [*self.verbs(), "pass", "forfeit"]
        forms = {"drew": "draw", "drawn": "draw", "sent": "send", "held": "hold", "town": "towns", "port": "ports"}
        forms = {form: verb for form, verb in forms.items() if verb in verbs}
        for verb in verbs:
            stem = verb.removesuffix("e")
            forms |= dict.fromkeys([verb + ("es" if verb.endswith("s") else "s"), stem + "ed", stem + "ing"], verb)
        return forms | {verb: verb for verb in verbs}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.board, self.stated_options)

    # What a game may define. The defaults serve a game that lists its `events`.

    def check_players(self, players: int) -> None:
        """Raise `DicecourtError` unless this many can play on this board with these options."""
        if players not in self.seats:
            fewest, most = self.seats[0], self.seats[-1]
            allowed = str(most) if fewest == most else f"{fewest} to {most}"
            raise DicecourtError(f"{self.name} takes {allowed} players, not {players}")

    def code_count(self) -> int:
        return len(self.events)

    def verbs(self) -> Sequence[str]:
        return list(dict.fromkeys(event.split()[0] for event in self.events))

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self.events[code]

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        """The code of an event, then those of any cards that it deals. `rest` is in lower case."""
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
        """Is a written roll or card a true account of the one that the seed gives?"""
        return written == drawn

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

    def draw_text(self, state: State) -> str:
        """The position for a terminal."""
        return "\n".join(f"{name}: {value}" for name, value in state._own_attributes().items())

    def draw_scene(self, state: State) -> Scene | None:
        """The position for a page. With None the page shows `draw_text`."""
        return None
