"""The tables that all the states of one game share, kept out of its users' reach."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from dicecourt.core.action import Lexicon, Spelling
from dicecourt.core.engine.player import Player
from dicecourt.core.engine.position_fields import Fields
from dicecourt.core.engine.state import EngineState
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing, quoted

if TYPE_CHECKING:
    from dicecourt.core.engine.evaluation import Encoder, Judge
    from dicecourt.core.engine.hidden_cards import Deals, HiddenCards


class GameEngine:
    """A built-in game subclasses this. For a plugin's it holds only the lexicon."""

    total_is_a_gap: ClassVar[bool] = False  # a roll may be written as its total, though its dice matter
    dealing_verbs: ClassVar[tuple[str, ...]] = ()  # whose cards may be written as `?`
    head_length: ClassVar[int] = 0  # see `head_of`
    policies: ClassVar[Mapping[str, Callable[[], Player]]] = {}  # for play-outs, beside `random`

    def __init__(self, game: Spelling) -> None:
        self.lexicon = Lexicon(game)

    def policy(self, name: str) -> Callable[[], Player]:
        if name not in self.policies:
            known = listing(["random", *self.policies])
            raise ValueError(f"a play-out's policy in {self.lexicon.game.name} is {known}, not {quoted(str(name))}")
        return self.policies[name]

    def new_state(self, names: Sequence[str], max_turns: int) -> EngineState:
        raise TypeError("only a built-in game has such a state")

    def position_fields(self, state: Any) -> dict[str, object]:
        """The game's own part of a position's text. A field whose value is false is left out."""
        raise TypeError("only a built-in game has such a state")

    def arrange(self, state: Any, fields: Fields) -> None:
        """Put a new state, whose seat, turns and winner are set, into this position; or raise `PositionError`."""
        raise TypeError("only a built-in game has such a state")

    def new_encoder(self, players: int) -> "Encoder":
        """Raises `DicecourtError` if this game, board or these options have no encoding."""
        raise DicecourtError("only the built-in games have an observation and an action index")

    def encoder(self, players: int) -> "Encoder":
        if players not in self._encoders:
            self._encoders[players] = self.new_encoder(players)
        return self._encoders[players]

    @cached_property
    def _encoders(self) -> dict[int, "Encoder"]:
        return {}

    def judge(self) -> "Judge":
        """A new one, since a judge keeps scratch space."""
        raise TypeError("only a built-in game has a trained judge")

    def deal_of(self, deal: int, cards: int) -> int:
        """The code of the same deal, with this many cards."""
        return deal

    def missing_deal(self, players: int, first_event: int) -> list[tuple[int, tuple[int, ...]]]:
        """Each seat and its unseen cards, if a game that starts with this event has left its deal out."""
        return []

    def hidden_cards(self, opening: Any, deals: "Deals", sizes_are_known: bool) -> "HiddenCards":
        from dicecourt.core.engine.hidden_cards import HiddenCards

        return HiddenCards()

    def rolls(self, total: int | None) -> list[int]:
        """The codes of the rolls with this total, or of all that can make a difference."""
        game = self.lexicon.game
        return [
            code
            for code in range(game.code_count())
            if not game.names_player(code) and game.spell(code, ()).startswith("roll ")
        ]

    def head_of(self, code: int) -> int:
        """For a verb with too many texts to learn one by one: the part of its code that the first `head_length` bytes
        give. Any such head with any such tail must be a clean event, whose code is their sum. Else 0.
        """
        return 0

    def cards_read_singly(self) -> bool:
        """In a clean deal, does each word mean the same card whatever stands beside it?"""
        return False


class EngineOwner:
    """A base of `Game`. A built-in game names its engine: `class Ireland(Game, engine=IrelandEngine)`."""

    _engine_class: ClassVar[Any] = GameEngine

    def __init_subclass__(cls, engine: type[GameEngine] | None = None, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        cls._engine_class = engine or cls._engine_class

    def __init__(self) -> None:
        # Now, so that nothing assigned to the game later can reach the C tables. A plugin's game is not whole yet.
        if self._engine_class is not GameEngine:
            engine_of(self)

    @cached_property
    def _game_engine(self) -> GameEngine:
        engine: GameEngine = self._engine_class(self)
        return engine


def engine_of(game: EngineOwner) -> GameEngine:
    return game._game_engine
