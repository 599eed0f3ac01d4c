"""Switchboard's parts, put together as a `Game`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dicecourt.core.drawing import Scene
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.core.state import BuiltInState, State, checked_refusal, unwrapped
from dicecourt.games.switchboard.actions import SwitchboardAction
from dicecourt.games.switchboard.engine import SwitchboardEngine
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import Board
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text import faults, notation
from dicecourt.games.switchboard.view import SwitchboardView
from dicecourt.support.errors import RuleError

if TYPE_CHECKING:
    from dicecourt.core.drawing import Marks, PrintedBoard


class Switchboard(Game, engine=SwitchboardEngine):
    name = "switchboard"
    title = "Switchboard"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = BuiltInState
    view_class = SwitchboardView
    action_class = SwitchboardAction
    dice_in_roll = 2
    rules = faults.RULES
    boards = {"switchboard-standard": Path(__file__).with_name("switchboard-standard.toml")}
    board_class = Board
    board: Board

    @cached_property
    def _engine(self) -> SwitchboardEngine:
        return cast(SwitchboardEngine, engine_of(self))

    def code_count(self) -> int:
        return codes.CODE_COUNT

    def verbs(self) -> Sequence[str]:
        return notation.VERBS

    def spell(self, code: int, names: Sequence[str]) -> str:
        return notation.spell(code)

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        return (notation.parse(verb, rest),)

    def explain(self, state: State, seat: int, code: int) -> RuleError:
        return faults.explain(unwrapped(state, SwitchboardState), *checked_refusal(state, seat, code))

    def estimate(self, state: State) -> tuple[float, ...]:
        return self._engine.evaluation.estimate(state)

    def draw_text(self, state: State) -> str:
        from dicecourt.games.switchboard.text import picture

        return picture.as_text(unwrapped(state, SwitchboardState))

    def draw_board(self, state: State) -> "PrintedBoard":
        from dicecourt.games.switchboard.text.printed import printed_board

        return printed_board(unwrapped(state, SwitchboardState))

    def draw_scene(self, state: State) -> Scene:
        from dicecourt.games.switchboard.text import picture

        return picture.as_scene(unwrapped(state, SwitchboardState))

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> "Marks":
        from dicecourt.games.switchboard.text import marks

        return marks.marks_of(unwrapped(before, SwitchboardState), seat, event)

    def board_essentials(self) -> object:
        return list(self.board.colours())
