"""Switchboard's parts, put together as a `Game`."""

import math
import random
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import cast

from dicecourt.core.drawing import Marks, PrintedBoard, Scene
from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.context import Context
from dicecourt.core.engine.positions import Fields
from dicecourt.core.game import Game, Option
from dicecourt.core.state import State, checked_refusal, unwrapped
from dicecourt.games.switchboard import codes, drawing, faults, notation, positions
from dicecourt.games.switchboard.actions import SwitchboardAction
from dicecourt.games.switchboard.board import Board
from dicecourt.games.switchboard.bots import Champion, Expert, Greedy, Master
from dicecourt.games.switchboard.changes import PiecesSoFar, SwitchboardChanges
from dicecourt.games.switchboard.evaluation import EXPERT_WEIGHTS, Evaluation, read_weights
from dicecourt.games.switchboard.judge import SwitchboardJudge
from dicecourt.games.switchboard.lexicon import SwitchboardLexicon
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.games.switchboard.view import SwitchboardEncoder, SwitchboardView, TileCache
from dicecourt.support.errors import RuleError


class Switchboard(Game):
    name = "switchboard"
    title = "Switchboard"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = State
    view_class = SwitchboardView
    action_class = SwitchboardAction
    dice_in_roll = 2
    rules = faults.RULES
    known_options = {"turn-shifted": Option("yes", ("yes", "no"))}
    boards = {"switchboard-standard": Path(__file__).with_name("switchboard-standard.toml")}
    board_class = Board
    board: Board

    has_c_tables = True
    total_is_a_gap = True
    gap_codes = {constants.UNKNOWN_MOVE: range(codes.MOVE, codes.MOVE + codes.SPOTS)}
    head_length = len("shift 1-1 to ")
    _policies = {bot.name: bot().player for bot in (Greedy, Expert, Master, Champion)}
    _changes = SwitchboardChanges()

    def __init__(self, board: Board | None = None, options: Mapping[str, int | str] | None = None) -> None:
        super().__init__(board, options)
        # The tables are built at once, so that nothing assigned to the game later can reach them.
        self._lexicon = SwitchboardLexicon(self)
        self._colours = self.board.colours()
        self._may_turn = self.options["turn-shifted"] == "yes"
        self._tile_cache = TileCache()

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
        return self._evaluation.estimate(state)

    def is_roll(self, code: int) -> bool:
        return codes.step_of(code) == codes.ROLL

    def roll_groups(self) -> dict[int, int]:
        """The order of the two dice makes no difference."""
        throws = [(first, second) for first in range(1, 7) for second in range(1, 7)]
        return {codes.ROLL + dice.throw_of(*throw): codes.ROLL + dice.throw_of(*sorted(throw)) for throw in throws}

    def rolls_to_try(self, total: int | None) -> list[int]:
        throws = [(low, high) for low in range(1, 7) for high in range(low, 7) if total in (None, low + high)]
        return [codes.ROLL + dice.throw_of(*throw) for throw in throws]

    def head_of(self, code: int) -> int:
        return codes.shift_code(codes.tile_in(code), 0) if code >= codes.SHIFT else 0

    def plain_costs(self, view: SwitchboardView) -> list[float]:
        sample = view.sample(random.Random(0))
        costs = []
        for action in view.legal:
            after = sample.clone()
            after.apply(action, settle=False)
            steps = cast(SwitchboardView, after.view(view.seat)).distance_to_finish()
            costs.append(math.inf if steps is None else steps)
        return costs

    def draw_text(self, state: State) -> str:
        return drawing.as_text(unwrapped(state, SwitchboardState))

    def draw_board(self, state: State) -> PrintedBoard:
        return drawing.printed_board(unwrapped(state, SwitchboardState))

    def draw_scene(self, state: State) -> Scene:
        return drawing.as_scene(unwrapped(state, SwitchboardState))

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> Marks:
        return drawing.marks_of(unwrapped(before, SwitchboardState), seat, event)

    def board_essentials(self) -> object:
        return list(self.board.colours())

    # The engine's side.

    def _new_state(self, names: Sequence[str], max_turns: int) -> SwitchboardState:
        return SwitchboardState(self._lexicon, self._colours, self._may_turn, names, max_turns)

    def _new_encoder(self, players: int) -> SwitchboardEncoder:
        return SwitchboardEncoder(players, SwitchboardJudge(is_brief=True))

    def _context(self, opening: SwitchboardState | None, names: Sequence[str]) -> Context:
        return PiecesSoFar(opening or self._new_state(("a", "b"), 0), names)

    def _position_fields(self, state: SwitchboardState) -> dict[str, object]:
        return positions.fields_of(state)

    def _arrange(self, state: SwitchboardState, fields: Fields) -> None:
        positions.arrange(state, fields)

    def _new_judge(self) -> SwitchboardJudge:
        return SwitchboardJudge()

    @cached_property
    def _evaluation(self) -> Evaluation:
        return Evaluation(read_weights(EXPERT_WEIGHTS))
