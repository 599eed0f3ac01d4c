"""The one interface through which the rest of the product asks about a game, whether built in or a plugin's."""

import pickle
import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar, cast

from dicecourt.core.action import Lexicon, Spelling
from dicecourt.core.engine.changes import Changes
from dicecourt.core.engine.constants import FIRST_CHANGE, UNKNOWN_MOVE, UNKNOWN_ROLL
from dicecourt.core.engine.evaluation import Encoder, EngineJudge
from dicecourt.core.engine.hidden_cards import Deals, HiddenCards, UnseenPieces
from dicecourt.core.engine.player import Player
from dicecourt.core.engine.positions import Fields, spell_position
from dicecourt.core.engine.state import EngineState
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing, quoted


class Context:
    """Follows the events of a record as they are read, for a game in which one may be written relative to others."""

    def note(self, code: int) -> None:
        """Called with each event."""

    def spelt_out(self, event: str) -> str:
        """Return a folded event in a form that needs no context."""
        return event


class GameEngine:
    """The tables and services that all the states of one game share. Users never see it.

    Each built-in game has a subclass, and `PluginEngine` serves every plugin. Where a method takes a `state`, that is
    the game's own kind of `EngineState`.
    """

    has_c_tables: ClassVar[bool] = True
    changes = Changes()
    gap_codes: Mapping[int, range] = {}  # for a gap such as UNKNOWN_MOVE, the codes of its verb
    total_is_a_gap = False  # a record may give only a roll's total, although each die matters
    dealing_verbs: ClassVar[tuple[str, ...]] = ()  # the verbs whose cards may be written as `?`
    head_length: ClassVar[int] = 0  # see `head_of`
    policies: ClassVar[Mapping[str, Callable[[], Player]]] = {}  # the bots that a play-out can use, beside `random`

    def __init__(self, game: Spelling) -> None:
        self.lexicon = Lexicon(game)

    def new_state(self, names: Sequence[str], max_turns: int) -> EngineState:
        """The engine's side of a `BuiltInState`. A plugin's `State` makes its own."""
        raise TypeError("only a built-in game has such a state")

    def policy(self, name: str) -> Callable[[], Player]:
        if name not in self.policies:
            known = listing(["random", *self.policies])
            raise ValueError(f"a play-out's policy in {self.lexicon.game.name} is {known}, not {quoted(str(name))}")
        return self.policies[name]

    def check_playable(self) -> None:
        """Raise `DicecourtError` if games on this board can only be refereed."""

    # Rolls.

    def is_roll(self, code: int) -> bool:
        """Is this event a roll of the dice?"""
        raise NotImplementedError

    def is_roll_or_its_gap(self, code: int) -> bool:
        """Unlike `is_roll`, this takes any code that a record can hold."""
        return UNKNOWN_MOVE < code <= UNKNOWN_ROLL or (0 < code < FIRST_CHANGE and self.is_roll(code))

    def rolls(self, total: int | None) -> list[int]:
        """The rolls to try where a record gives only this total, or no number at all."""
        raise NotImplementedError

    def roll_groups(self) -> dict[int, int]:
        """Maps each roll to one that stands for all that play alike. It is empty unless the odds never change."""
        return {}

    # Positions as text.

    def lacks_cards(self, state: Any) -> bool:
        """Has this state forgotten any hidden cards?"""
        return bool(state.is_masked)

    def position_fields(self, state: Any) -> dict[str, object]:
        """The game's own part of a position's text. A field whose value is false is left out."""
        raise NotImplementedError

    def arrange(self, state: Any, fields: Fields) -> None:
        """Put a new state into this position, or raise `PositionError`. Its seat, turns and winner are already set."""
        raise NotImplementedError

    def key_of(self, state: Any) -> Hashable:
        """A key that is equal for equal positions. A `dump` would not do, since it also depends on earlier play."""
        return position_of(state), state.max_turns

    # Judging and learning.

    def judge(self) -> EngineJudge:
        """Make a new judge. Judges are not shared, since each has scratch space of its own."""
        raise NotImplementedError

    def plain_costs(self, view: Any) -> list[float]:
        """How far each legal action leaves its player from winning, by the first measure that anyone would try.

        It is empty at a decision that the measure says nothing about.
        """
        return []

    def new_encoder(self, players: int) -> Encoder:
        """Raises `DicecourtError` if this game, board or these options have no encoding."""
        raise DicecourtError("only the built-in games have an observation and an action index")

    def encoder(self, players: int) -> Encoder:
        if players not in self._encoders:
            self._encoders[players] = self.new_encoder(players)
        return self._encoders[players]

    @cached_property
    def _encoders(self) -> dict[int, Encoder]:
        return {}

    # Records of games at a table.

    def context(self, opening: Any) -> Context:
        """`opening` is None for the usual one."""
        return Context()

    def card_words(self, code: int) -> str:
        """If this event draws a card that has a text, return that."""
        return ""

    def free_set_up(self, opening: Any, events: Sequence[tuple[int, int]]) -> list[int]:
        """Called under `setup=free` with each event's seat and code. Return the order in which to play them.

        It may change `opening` to suit.
        """
        return list(range(len(events)))

    def deal_of(self, deal: int, cards: int) -> int:
        """The code of the same kind of deal, but with this many cards."""
        return deal

    def missing_deal(self, opening: Any, first_event: int) -> list[tuple[int, tuple[int, ...]]]:
        """If a record that starts with this event has left out its deal, each seat and its unseen cards."""
        return []

    def hidden_cards(self, opening: Any, deals: Deals, sizes_are_known: bool, rng: random.Random | None) -> HiddenCards:
        """`deals` is empty if no card of them is hidden. With `rng`, the cards that are found are chosen at random."""
        return HiddenCards(self.changes)

    def unseen_pieces(self, events: Sequence[int]) -> UnseenPieces:
        """`events` has each event's code."""
        return UnseenPieces()

    # Short cuts for the scanner of transcripts.

    def head_of(self, code: int) -> int:
        """The part of a code that the first `head_length` bytes of its text give, or 0 if it is not read in parts.

        This is for a verb with too many texts to learn one by one. Any such head followed by any such tail must be a
        correctly spelled event, whose code is the sum of the two parts.
        """
        return 0

    def cards_read_singly(self) -> bool:
        """In a correctly spelled deal, does each word mean the same card whatever stands beside it?"""
        return False


class EngineOwner:
    """The base of `Game`. A built-in game names its engine, as in `class Ireland(Game, engine=IrelandEngine)`."""

    _engine_class: ClassVar[Any]

    def __init_subclass__(cls, engine: type[GameEngine] | None = None, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        cls._engine_class = engine or cls._engine_class

    def __init__(self) -> None:
        # C tables are built at once, so that nothing assigned to the game later can reach them. A plugin's engine
        # waits until it is needed, because the plugin's own `__init__` has not finished yet.
        if self._engine_class.has_c_tables:
            engine_of(self)

    @cached_property
    def _game_engine(self) -> GameEngine:
        engine: GameEngine = self._engine_class(self)
        return engine


def engine_of(game: EngineOwner) -> GameEngine:
    return game._game_engine


def position_of(state: EngineState) -> str:
    """The position as one line of text."""
    engine = engine_of(cast(EngineOwner, state.lexicon.game))
    if engine.lacks_cards(state):
        raise DicecourtError("a position needs everyone's cards; take a state from view.sample(rng)")
    return spell_position(state, engine.position_fields(state))


class SharedGame:
    """Pickles as its game, so that unpickled states and views share one. A game's tables take milliseconds to build."""

    def __init__(self, game: object) -> None:
        self._game = game

    def __reduce__(self) -> tuple[Any, ...]:
        kept = vars(self._game)
        if "_pickled_game" not in kept:
            kept["_pickled_game"] = pickle.dumps(self._game)
        return _game_from, (type(self._game), kept["_pickled_game"])


@lru_cache(16)
def _game_from(game_class: type, pickled: bytes) -> object:
    """The class is part of the cache's key, since a plugin that is loaded again has new classes of the same names."""
    return pickle.loads(pickled)
