"""Switchboard's parts, put together as a `Game`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from dicecourt.core.game import Game
from dicecourt.core.scene import Scene
from dicecourt.games.switchboard.actions import SwitchboardAction
from dicecourt.games.switchboard.bots.evaluation import Evaluation, trained_weights
from dicecourt.games.switchboard.faces import Faces
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import Board
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text import faults, notation, picture
from dicecourt.games.switchboard.text.lexicon import SwitchboardLexicon
from dicecourt.games.switchboard.view import SwitchboardView
from dicecourt.support.errors import RuleError


class Switchboard(Game):
    name = "switchboard"
    title = "Switchboard"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = SwitchboardState
    view_class = SwitchboardView
    action_class = SwitchboardAction
    rules = faults.RULES
    boards = {"switchboard-standard": Path(__file__).with_name("switchboard-standard.toml")}
    board_class = Board
    board: Board

    @cached_property
    def opening(self) -> Layout:
        return Layout(self.board.colours())

    @cached_property
    def lexicon(self) -> SwitchboardLexicon:
        return SwitchboardLexicon(self)

    @cached_property
    def faces(self) -> Faces:
        return Faces(self.opening)

    def code_count(self) -> int:
        return codes.CODE_COUNT

    def verbs(self) -> Sequence[str]:
        return notation.VERBS

    def spell(self, code: int, names: Sequence[str]) -> str:
        return notation.spell(code)

    def parse(self, verb: str, rest: str, names: Sequence[str]) -> Sequence[int]:
        return (notation.parse(verb, rest),)

    def explain(self, state: Any, seat: int, code: int) -> RuleError:
        return faults.explain(state, seat, code)

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(trained_weights())

    def estimate(self, state: Any) -> tuple[float, ...]:
        return tuple(self.evaluation.chances(state))

    def draw_text(self, state: Any) -> str:
        return picture.as_text(state)

    def draw_scene(self, state: Any) -> Scene:
        return picture.as_scene(state)

    def board_essentials(self) -> Any:
        return list(self.board.colours())
