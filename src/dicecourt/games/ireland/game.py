"""Discovering Ireland's parts, put together as a `Game`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dicecourt.core.authoring.options import Option
from dicecourt.core.built_in_state import BuiltInState, checked_refusal, unwrapped
from dicecourt.core.drawing import Scene
from dicecourt.core.engine import dice
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.core.state import State
from dicecourt.games.ireland.actions import IrelandAction
from dicecourt.games.ireland.engine import IrelandEngine
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.board import Board
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.text import faults
from dicecourt.games.ireland.text.notation import VERBS
from dicecourt.games.ireland.view import IrelandView
from dicecourt.support.errors import RuleError

if TYPE_CHECKING:
    from dicecourt.core.drawing import Marks, PrintedBoard


class Ireland(Game, engine=IrelandEngine):
    name = "ireland"
    title = "Discovering Ireland"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = BuiltInState
    verb_aliases = {"town": "towns", "port": "ports"}
    view_class = IrelandView
    action_class = IrelandAction
    dice_in_roll = 2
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
    def _engine(self) -> IrelandEngine:
        return cast(IrelandEngine, engine_of(self))

    def check_players(self, players: int) -> None:
        super().check_players(players)
        self._engine.atlas.check_players(players)

    def code_count(self) -> int:
        return codes.CODE_COUNT

    def verbs(self) -> Sequence[str]:
        return list(VERBS)

    def spell(self, code: int, names: Sequence[str]) -> str:
        return self._engine.notation.spell(code, names)

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        return self._engine.notation.parse(verb, rest, names)

    def names_player(self, code: int) -> bool:
        return codes.verb_of(code) == codes.SEND

    def is_card(self, code: int) -> bool:
        return codes.verb_of(code) == codes.CARD

    def agrees(self, written: int, drawn: int) -> bool:
        if codes.verb_of(written) == codes.ROLL and dice.is_total_only(written - codes.ROLL):
            return dice.total_of(written - codes.ROLL) == dice.total_of(drawn - codes.ROLL)
        return written == drawn or codes.verb_of(written) == codes.TOWNS  # the size of a hand is not the seed's to give

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        refused = checked_refusal(state, seat, code)
        return faults.Inquiry(unwrapped(state, IrelandState), _engine_behind(state).notation, *refused).fault()

    def estimate(self, state: State) -> tuple[float, ...]:
        return self._engine.estimator.estimate(state)

    def draw_text(self, state: State) -> str:
        from dicecourt.games.ireland.text import picture

        position = unwrapped(state, IrelandState)
        return picture.as_text(_engine_behind(state).map, position)

    def draw_board(self, state: State) -> "PrintedBoard":
        from dicecourt.games.ireland.text.printed import printed_board

        return printed_board(_engine_behind(state).map)

    def draw_scene(self, state: State) -> Scene:
        from dicecourt.games.ireland.text import picture

        position = unwrapped(state, IrelandState)
        return picture.as_scene(_engine_behind(state).map, position)

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> "Marks":
        from dicecourt.games.ireland.text import marks

        position, engine = unwrapped(before, IrelandState), _engine_behind(before)
        moved = marks.moved_block(engine.map, engine.notation, previous, event)
        return moved or marks.marks_of(engine.map, engine.notation, position, seat, event)

    def board_essentials(self) -> object:
        squares = [[name, colour, sorted(neighbours)] for name, colour, neighbours in self.board.squares]
        cards = [[card.id, card.count, card.effect, card.steps, card.town] for card in self.board.chance]
        return [squares, [town.port for town in self.board.towns], cards]

    def describe_board(self) -> object:
        squares = {name: square._asdict() for name, square in self._engine.squares.items()}
        return {"name": self.board.name, "squares": squares, "deck": self.board.chance}


def _engine_behind(state: State) -> IrelandEngine:
    """That of the state's own game, which may be on another board than the one that was asked."""
    return cast(IrelandEngine, engine_of(state.game))
