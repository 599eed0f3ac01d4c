"""A game: fixed rules, a board and options. One position of it is a `State`."""

import hashlib
import operator
import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from dicecourt.core import plugin_positions
from dicecourt.core.action import Action, Lexicon
from dicecourt.core.boards import BoardFile
from dicecourt.core.drawing import Marks, PrintedBoard, Scene, text_scene
from dicecourt.core.engine import constants, positions
from dicecourt.core.engine.changes import Changes
from dicecourt.core.engine.context import Context
from dicecourt.core.engine.evaluation import Encoder, EngineJudge
from dicecourt.core.engine.facts import Facts
from dicecourt.core.engine.player import Player
from dicecourt.core.engine.random_source import QuickSource, SeededSource, StreamSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.engine.unseen import Gaps, Unseen
from dicecourt.core.judge import ChancesJudge
from dicecourt.core.state import PluginState, State, checked_table, engine_state_of, own_attributes
from dicecourt.core.view import View
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import as_key, fold, listing, quoted, suggestion, unknown

_IRREGULAR_IN_ENGLISH = {"drew": "draw", "drawn": "draw", "sent": "send", "held": "hold"}


@dataclass(frozen=True)
class Option:
    """One of a game's options, with its default and all the values that it takes."""

    default: int | str
    values: Sequence[int | str]

    def read(self, key: str, given: int | str) -> int | str:
        """Return the value that was typed, as the game spells it. Letter case makes no difference."""
        text = fold(str(given))
        if re.fullmatch(r"[-+]?[0-9]{1,18}", text) and int(text) in self.values:
            return int(text)
        listed = () if isinstance(self.values, range) else self.values  # a range may be too long to go through
        for value in (*listed, self.default):
            if fold(str(value)) == text:
                return value
        allowed = listing(listed) if listed else f"{self.values[0]} to {self.values[-1]}"
        raise DicecourtError(f"option {key} takes {allowed}, not {quoted(str(given))}")


class Game:
    """Subclass this and `State` to add a game; docs/reference/python.md shows how.

    A member whose name starts with an underscore takes or gives the engine's objects, which check nothing. Any part
    of dicecourt may use those, but bots and plugins may not.
    """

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

    # The built-in games set these, for the referee.
    has_c_tables: ClassVar[bool] = False
    gap_codes: Mapping[int, range] = {}  # for a gap such as UNKNOWN_MOVE, the codes of its verb
    total_is_a_gap = False  # a record may give only a roll's total, although each die matters
    dealing_verbs: ClassVar[tuple[str, ...]] = ()  # the verbs whose cards may be written as `?`
    head_length: ClassVar[int] = 0  # see `head_of`
    _first_secret: ClassVar[int] = constants.FIRST_CHANGE  # from this code on, ask `_as_seen_by`

    _changes = Changes()
    _policies: ClassVar[Mapping[str, Callable[[], Player]]] = {}  # the bots that a play-out can use, beside `random`

    def __init__(self, board: Any = None, options: Mapping[str, int | str] | None = None) -> None:
        if board is None and self.boards:
            board = BoardFile.read(next(iter(self.boards.values()))).parse(type(self))
        self.board = board
        self.stated_options = self.read_options(options or {})
        defaults = {key: option.default for key, option in self.known_options.items()}
        self.options = defaults | self.stated_options

    @classmethod
    def read_options(cls, options: Mapping[str, int | str]) -> dict[str, int | str]:
        """Return the options with their keys and values as the game spells them, however they were typed."""
        keys = {as_key(key): key for key in cls.known_options}
        stated = {}
        for given, value in options.items():
            key = keys.get(as_key(given))
            if key is None:
                known = f"; it has {listing(cls.known_options, 'and')}" if cls.known_options else ""
                hint = suggestion(as_key(given), cls.known_options) or known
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
        """Return a new game at its first decision, for experiments.

        Its dice are those of a play-out. With `as_logged`, they are those of the logged game that has this `seed`
        header.
        """
        if as_logged and not 0 <= operator.index(seed) < 2**128:
            raise DicecourtError("a logged game's seed is a whole number from 0 to 2^128 - 1")
        _check_table(self, names, max_turns)
        state = self.state_class(self, names, max_turns)
        seed = operator.index(seed)
        engine_state_of(state).source = StreamSource(SeededSource(seed)) if as_logged else QuickSource(seed % 2**64)
        state.settle()
        return state

    def from_position(
        self, text: str, *, names: Sequence[str] | None = None, seed: int = 0, max_turns: int | None = None
    ) -> State:
        """Return the state that `state.position()` described, with dice of its own.

        Raise `DicecourtError` if it cannot be.

        A roll or card that is due is drawn when a decision is first asked for: by `legal`, `view` or `apply`.
        """
        state = state_at(self, text, names, max_turns)
        engine_state_of(state).source = QuickSource(operator.index(seed) % 2**64)
        engine_state_of(state).settles_on_demand = state.chance and not state.over
        return state

    def read(self, text: str, names: Sequence[str]) -> Sequence[int]:
        """Return the codes of one typed event. Raise `RuleError` if it is no event of this game."""
        word, _, rest = fold(text).partition(" ")
        verb = self.verb_forms.get(word)
        if verb is None:
            raise unknown("event", word, self.verbs())
        if verb == "forfeit":
            raise RuleError("G1", f"{quoted(text)} is no event; to give up the game, write it alone", word)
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

    # What a game may define about its rules.

    def check_players(self, players: int) -> None:
        """Raise `DicecourtError` unless this many can play on this board with these options."""
        if players not in self.seats:
            fewest, most = self.seats[0], self.seats[-1]
            allowed = str(most) if fewest == most else f"{fewest} to {most}"
            raise DicecourtError(f"{self.name} takes {allowed} players, not {players}")

    def _untold_cards(self) -> list[str]:
        """Return the board's cards of which only a record can say what they do."""
        return []

    def check_playable(self) -> None:
        """Raise `DicecourtError` if games on this board can only be refereed."""
        if cards := self._untold_cards():
            raise DicecourtError(
                f"board {self.board.name} can be refereed but not played, since only a record can say what these "
                f'cards with "other" do: {listing(cards, "and")}; list their steps under does'
            )

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        """Return the fault for an event that this seat may not play now."""
        text = self.spell(code, state.names)
        legal = [self.spell(each, state.names) for each in state.legal_codes()]
        message = f"{state.names[seat]} cannot {text} now; {state.names[state.seat]} is to {listing(legal)}"
        return RuleError(next(iter(self.rules), "G1"), message, text)

    def estimate(self, state: State) -> tuple[float, ...] | None:
        """Return a quick guess at each seat's points in a game that is not over."""
        return None

    def plain_costs(self, view: Any) -> list[float]:
        """Return how far each legal action leaves its player from winning, by the first measure that anyone would try.

        The list is empty at a decision that the measure says nothing about.
        """
        return []

    def board_essentials(self) -> Any:
        """Return the part of the board that affects play, from which `board_hash` is made."""
        return self.board

    def describe_board(self) -> Any:
        """Return what a program gets as `board`."""
        return self.board or {}

    # What a game may define about its notation. The defaults serve a game that lists its `events`.

    def code_count(self) -> int:
        return len(self.events)

    def verbs(self) -> Sequence[str]:
        return list(dict.fromkeys(event.split()[0] for event in self.events))

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self.events[code]

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        """Return the code of an event, followed by those of any cards that it deals. `rest` is in lower case."""
        text = f"{verb} {rest}".strip()
        for code, event in enumerate(self.events):
            if fold(event) == text:
                return (code,)
        raise unknown("event", text, self.events)

    def names_player(self, code: int) -> bool:
        """Say whether this code's text depends on the players' names."""
        return False

    def is_card(self, code: int) -> bool:
        """Say whether this is a card dealt face down, written as one more word of the event before it."""
        return False

    def agrees(self, written: int, drawn: int) -> bool:
        """Say whether a written roll or card matches the one that the seed gives."""
        return written == drawn

    def card_words(self, code: int) -> str:
        """If this event draws a card that has a text, return that."""
        return ""

    def deal_of(self, deal: int, cards: int) -> int:
        """Return the code of the same kind of deal, but with this many cards."""
        return deal

    # Rolls.

    def is_roll(self, code: int) -> bool:
        """Say whether this event is a roll. By default, a roll is written as `roll` and then what came up."""
        if self.names_player(code):
            return False
        verb, _, dice = self.spell(code, ()).partition(" ")
        return verb == "roll" and bool(dice)

    def is_roll_or_its_gap(self, code: int) -> bool:
        """Say whether this is a roll, or a gap where one was.

        Unlike `is_roll`, this takes any code that a record can hold.
        """
        is_gap = constants.UNKNOWN_MOVE < code <= constants.UNKNOWN_ROLL
        return is_gap or (0 < code < constants.FIRST_CHANGE and self.is_roll(code))

    def rolls_to_try(self, total: int | None) -> list[int]:
        """Return the rolls that may have been thrown where a record gives only this total, or no number at all."""
        return [code for code in range(self.code_count()) if self.is_roll(code)]

    def roll_groups(self) -> dict[int, int]:
        """Map each roll to one that stands for all that play alike. The map is empty unless the odds never change."""
        return {}

    # Short cuts for the scanner of transcripts.

    def head_of(self, code: int) -> int:
        """Return the part of a code that the first `head_length` bytes of its text give, or 0 if it is read whole.

        This is for a verb with too many texts to learn one by one. Any such head followed by any such tail must be a
        correctly spelled event, whose code is the sum of the two parts.
        """
        return 0

    def cards_read_singly(self) -> bool:
        """Say whether each word of a correctly spelled deal means the same card whatever stands beside it."""
        return False

    # What a game may define about how it is drawn.

    def draw_text(self, state: State) -> str:
        """Return the position for a terminal."""
        return "\n".join(f"{name}: {value}" for name, value in own_attributes(state).items())

    def draw_seat(self, state: State, seat: int) -> str:
        """Return what a page shows beside a player's name, such as a score, if the game has no `draw_scene`."""
        return ""

    def draw_board(self, state: State) -> PrintedBoard | None:
        """Return the board for printing, given the opening position. With None, the page shows that position."""
        return None

    def draw_scene(self, state: State) -> Scene | None:
        """Return the position for a page. With None, the page shows `draw_text`."""
        return None

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> Marks:
        """Return what a legal event does to the position `before` it, for a page. `previous` is the event before."""
        return Marks()

    def _scene(self, state: State) -> Scene:
        return self.draw_scene(state) or text_scene(
            self.draw_text(state), [self.draw_seat(state, seat) for seat in range(state.players)]
        )

    # The engine's side. A `state` here is the game's own kind of `EngineState`, and the defaults serve a plugin.

    @cached_property
    def _lexicon(self) -> Lexicon:
        """A plugin's is made when it is first needed, since it may depend on all of the plugin's `__init__`."""
        return Lexicon(self)

    def _new_state(self, names: Sequence[str], max_turns: int) -> EngineState:
        """Return what a new `State` wraps."""
        return PluginState(self._lexicon, names, max_turns)

    def _as_seen_by(self, seat: int, code: int) -> int:
        """Return the code that this seat is told for an event that may name a hidden card."""
        return code

    def _policy(self, name: str) -> Callable[[], Player]:
        if name not in self._policies:
            known = listing(["random", *self._policies])
            raise ValueError(f"a play-out's policy in {self.name} is {known}, not {quoted(str(name))}")
        return self._policies[name]

    # The engine's side of positions as text.

    def _lacks_cards(self, state: Any) -> bool:
        """Say whether this state has forgotten any hidden cards."""
        if isinstance(state, PluginState):
            return state.was_hidden and type(state.rules).hide is not State.hide
        return bool(state.is_masked)

    def _position_fields(self, state: Any) -> dict[str, object]:
        """Return the game's own part of a position's text. A field whose value is false is left out."""
        return plugin_positions.fields_of(state)

    def _arrange(self, state: Any, fields: positions.Fields) -> None:
        """Put a new state into this position, or raise `PositionError`. Its seat, turns and winner are already set."""
        plugin_positions.arrange(state, fields)

    def _key_of(self, state: Any) -> Hashable:
        """Return a key that is equal for equal positions. A `dump` would not do, since it depends on earlier play."""
        if isinstance(state, PluginState):
            return plugin_positions.key_of(state)
        return positions.position_of(state), state.max_turns

    # The engine's side of judges and of learning.

    def _new_judge(self) -> EngineJudge:
        """Make a judge. Judges are not shared, since each has scratch space of its own."""
        if type(self).estimate is Game.estimate:
            raise DicecourtError(f"{self.name} defines no estimate(), so its luck cannot be told from skill")
        return ChancesJudge("estimate", self.estimate, f"{self.name}: estimate()")

    def _new_encoder(self, players: int) -> Encoder:
        """Make an encoder, or raise `DicecourtError` if this game, board or these options have no encoding."""
        raise DicecourtError("only the built-in games have an observation and an action index")

    def _encoder(self, players: int) -> Encoder:
        if players not in self._encoders:
            self._encoders[players] = self._new_encoder(players)
        return self._encoders[players]

    @cached_property
    def _encoders(self) -> dict[int, Encoder]:
        return {}

    # The engine's side of records of games at a table.

    def _context(self, opening: Any, names: Sequence[str]) -> Context:
        """Return what follows a record from this opening, which is None for the usual one."""
        return Context()

    def _order_of_play(self, opening: Any, events: Sequence[tuple[int, int]]) -> list[int]:
        """Given each event's seat and code, return the order in which to play them.

        It may change `opening` to suit. That is None if the record starts from a position.
        """
        return list(range(len(events)))

    def _missing_deal(self, opening: Any, first_event: int) -> list[tuple[int, tuple[int, ...]]]:
        """If a record that starts with this event has left out its deal, return each seat and its unseen cards."""
        return []

    def _unseen(self, facts: Facts, gaps: Gaps) -> Unseen:
        """Return what plays a record's events when it has these gaps."""
        return Unseen(facts, self._changes, self.gap_codes)


def state_at(game: Game, position: str, names: Sequence[str] | None, max_turns: int | None) -> State:
    """Return the state that a position describes, without dice of its own.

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
    game._arrange(engine_state_of(state), fields)
    fields.finish()
    return state


def _check_table(game: Game, names: Sequence[str], max_turns: int) -> None:
    game.check_players(len(names))
    name, count = Counter(map(fold, checked_table(names, max_turns))).most_common(1)[0]
    if not all(each and each == each.strip() for each in names):
        raise DicecourtError("a player's name is not empty, and has no space at either end")
    if count > 1:
        raise DicecourtError(f"{count} players are called {quoted(name)}; letter case does not tell names apart")
