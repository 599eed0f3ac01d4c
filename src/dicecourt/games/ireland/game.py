"""Discovering Ireland's parts, put together as a `Game`."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from dicecourt.core.game import Game, Option
from dicecourt.core.scene import Scene
from dicecourt.games.ireland import tours
from dicecourt.games.ireland.actions import IrelandAction
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.board import COLOUR_NAMES, Board
from dicecourt.games.ireland.rules.routes import is_in
from dicecourt.games.ireland.rules.state import IrelandState, blocks_each, total_of, verb_of
from dicecourt.games.ireland.text import faults, picture
from dicecourt.games.ireland.text.notation import VERBS, Notation
from dicecourt.games.ireland.view import IrelandView, Square
from dicecourt.support.errors import DicecourtError, RuleError


class Ireland(Game):
    name = "ireland"
    title = "Discovering Ireland"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = IrelandState
    view_class = IrelandView
    action_class = IrelandAction
    rules = faults.RULES
    known_options = {
        "town-cards": Option(5, range(codes.FEWEST_TOWN_CARDS, codes.MAX_TOWNS // 2 + 1)),
        "moved-blocks": Option("red", ("red", "anywhere")),
        "waits": Option(2, (1, 2)),
        "setup": Option("strict", ("strict", "free")),
    }
    boards = {"ireland-2018": Path(__file__).with_name("ireland-2018.toml")}
    board_class = Board
    board: Board

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.board, self.options, "town-cards" in self.stated_options)

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.board)

    @cached_property
    def map(self) -> picture.Map:
        return picture.Map(self.board)

    @cached_property
    def squares(self) -> Mapping[str, Square]:
        names, ports = self.notation.square_names, self.atlas.ports
        return MappingProxyType({
            name: Square(COLOUR_NAMES[colour], is_in(ports, index), tuple(names[beyond] for beyond in neighbours))
            for index, (name, colour, neighbours) in enumerate(self.board.squares)
        })  # fmt: skip

    def check_players(self, players: int) -> None:
        super().check_players(players)
        atlas = self.atlas
        for what, has, needs in (
            ("Town cards", atlas.town_cards.bit_count(), players * atlas.hand_size),
            ("Entry/Exit cards", atlas.ports.bit_count() * 2, players * 2),
            ("red squares", atlas.reds, players * blocks_each(players)),
        ):
            if has < needs:
                raise DicecourtError(f"{players} players need {needs} {what}, and board {self.board.name} has {has}")

    def code_count(self) -> int:
        return codes.CODE_COUNT

    def verbs(self) -> Sequence[str]:
        return list(VERBS)

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self.notation.spell(code, names)

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        return self.notation.parse(verb, rest, names)

    def names_player(self, code: int) -> bool:
        return verb_of(code) == codes.SEND

    def is_card(self, code: int) -> bool:
        return verb_of(code) == codes.CARD

    def agrees(self, written: int, drawn: int) -> bool:
        if verb_of(written) == codes.ROLL and written & codes.TOTAL_ONLY:
            return total_of(written) == total_of(drawn)
        return written == drawn or verb_of(written) == codes.TOWNS  # the size of a hand is not the seed's to give

    def explain(self, state: Any, seat: int, code: int) -> RuleError:
        return faults.Inquiry(state, self.notation, seat, code).fault()

    def estimate(self, state: Any) -> tuple[float, ...]:
        """By the steps left in each tour. A lead counts for more as the end nears."""
        hands, ports, owing = state.cards.hand, state.cards.port, state.owing
        odds = []
        for seat, token in enumerate(state.token[: state.players]):
            start = ports[seat * 2] if token == codes.NOWHERE else token
            steps = tours.rough_steps(self.atlas, start, hands[seat], ports[seat * 2 + 1]) + 7 * (owing >> seat & 1)
            odds.append(1 / (steps + 15) ** 4)
        return tuple([each / math.fsum(odds) for each in odds])

    def draw_text(self, state: Any) -> str:
        return picture.as_text(self.map, state)

    def draw_scene(self, state: Any) -> Scene:
        return picture.as_scene(self.map, state)

    def board_essentials(self) -> Any:
        squares = [[name, colour, sorted(neighbours)] for name, colour, neighbours in self.board.squares]
        cards = [[card.id, card.count, card.effect, card.steps, card.town] for card in self.board.chance]
        return [squares, [town.port for town in self.board.towns], cards]

    def describe_board(self) -> Any:
        squares = {name: square._asdict() for name, square in self.squares.items()}
        return {"name": self.board.name, "squares": squares, "deck": self.board.chance}
