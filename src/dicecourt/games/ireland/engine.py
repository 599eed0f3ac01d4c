"""The tables that all the states and views of one game of Discovering Ireland share."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Protocol

from dicecourt.core.action import Spelling
from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.game_engine import GameEngine
from dicecourt.core.engine.position_fields import Fields
from dicecourt.games.ireland.bots.offered import Expert, Greedy
from dicecourt.games.ireland.judge.offered import Master
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.board import COLOUR_NAMES, Board
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.text.notation import Notation

if TYPE_CHECKING:
    from dicecourt.core.engine.hidden_cards import Deals, HiddenCards
    from dicecourt.games.ireland.bots.estimate import Estimator
    from dicecourt.games.ireland.encoder import IrelandEncoder
    from dicecourt.games.ireland.judge.race import RaceJudge
    from dicecourt.games.ireland.text.picture import Map


class Square(NamedTuple):
    colour: str  # `town`, `yellow`, `red` or `blue`
    port: bool
    neighbours: tuple[str, ...]


class _Game(Spelling, Protocol):
    board: Board
    stated_options: dict[str, int | str]


class IrelandEngine(GameEngine):
    policies = {"greedy": Greedy().player, "expert": Expert().player, "master": Master().player}
    dealing_verbs = ("towns", "ports")

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.board = game.board
        self.atlas = Atlas(game.board, game.options, "town-cards" in game.stated_options)
        self.notation = Notation(game.board)
        self.open_distances: dict[int, dict[str, int]] = {}  # from each square asked about, blocks aside

    def new_state(self, names: Sequence[str], max_turns: int) -> IrelandState:
        return IrelandState(self.lexicon, self.atlas, names, max_turns)

    def new_encoder(self, players: int) -> "IrelandEncoder":
        from dicecourt.games.ireland.encoder import IrelandEncoder

        return IrelandEncoder(self.atlas, players)

    def judge(self) -> "RaceJudge":
        from dicecourt.games.ireland.judge import trained

        return trained.new_judge(self.atlas)

    def position_fields(self, state: IrelandState) -> dict[str, object]:
        from dicecourt.games.ireland.text.position.writing import fields_of

        return fields_of(state)

    def arrange(self, state: IrelandState, fields: Fields) -> None:
        from dicecourt.games.ireland.text.position.reading import PositionReader

        PositionReader(state, self.notation, fields).arrange()

    def deal_of(self, deal: int, cards: int) -> int:
        return codes.verb_of(deal) + min(cards, codes.ARGUMENT)

    def missing_deal(self, players: int, first_event: int) -> list[tuple[int, tuple[int, ...]]]:
        if first_event != constants.UNKNOWN_ROLL and codes.verb_of(first_event) != codes.ROLL:
            return []
        deals = (codes.TOWNS, self.atlas.hand_size), (codes.PORTS, 2)
        return [(seat, (verb + n, *[constants.UNKNOWN_CARD] * n)) for verb, n in deals for seat in range(players)]

    def hidden_cards(self, opening: IrelandState, deals: "Deals", sizes_are_known: bool) -> "HiddenCards":
        from dicecourt.games.ireland.gaps.hidden import IrelandHiddenCards

        return IrelandHiddenCards(opening, deals, sizes_are_known)

    def is_roll(self, code: int) -> bool:
        return codes.verb_of(code) == codes.ROLL

    def roll_groups(self) -> dict[int, int]:
        """Only the total makes a difference."""
        throws = [dice.throw_of(first, second) for first in range(1, 7) for second in range(1, 7)]
        throws += [dice.TOTAL_ONLY + total for total in range(2, 13)]
        leaders: dict[int, int] = {}
        return {codes.ROLL + each: codes.ROLL + leaders.setdefault(dice.total_of(each), each) for each in throws}

    def rolls(self, total: int | None) -> list[int]:
        return [codes.ROLL + dice.TOTAL_ONLY + each for each in range(2, 13)]

    def cards_read_singly(self) -> bool:
        return self.notation.towns_read_singly()

    @cached_property
    def estimator(self) -> "Estimator":
        from dicecourt.games.ireland.bots.estimate import Estimator

        return Estimator()

    @cached_property
    def map(self) -> "Map":
        from dicecourt.games.ireland.text.picture import Map

        return Map(self.board)

    @cached_property
    def squares(self) -> Mapping[str, Square]:
        names, ports = self.atlas.square_names, self.atlas.ports
        return MappingProxyType({
            name: Square(COLOUR_NAMES[colour], codes.is_in(ports, index), tuple(names[beyond] for beyond in neighbours))
            for index, (name, colour, neighbours) in enumerate(self.board.squares)
        })  # fmt: skip
