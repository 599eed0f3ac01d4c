"""Switchboard's parts, put together as a `Game` and its engine."""

import math
import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol, cast

from dicecourt.core.action import Spelling
from dicecourt.core.drawing import Marks, PrintedBoard, Scene
from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.game_engine import Context, GameEngine, engine_of
from dicecourt.core.engine.positions import Fields
from dicecourt.core.game import Game, Option
from dicecourt.core.state import BuiltInState, State, checked_refusal, unwrapped
from dicecourt.games.switchboard import codes, drawing, faults, notation, positions
from dicecourt.games.switchboard.actions import SwitchboardAction
from dicecourt.games.switchboard.board import Board
from dicecourt.games.switchboard.bots import Champion, Expert, Greedy, Master
from dicecourt.games.switchboard.changes import SwitchboardChanges, TileCells
from dicecourt.games.switchboard.evaluation import EXPERT_WEIGHTS, Evaluation, read_weights
from dicecourt.games.switchboard.judge import SwitchboardJudge
from dicecourt.games.switchboard.lexicon import SwitchboardLexicon
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.games.switchboard.view import SwitchboardEncoder, SwitchboardView, TileCache
from dicecourt.support.errors import RuleError


class _Game(Spelling, Protocol):
    board: Board


class SwitchboardEngine(GameEngine):
    policies = {bot.name: bot().player for bot in (Greedy, Expert, Master, Champion)}
    total_is_a_gap = True
    gap_codes = {constants.UNKNOWN_MOVE: range(codes.MOVE, codes.MOVE + codes.SPOTS)}
    head_length = len("shift 1-1 to ")

    def __init__(self, game: _Game) -> None:
        self.lexicon = SwitchboardLexicon(game)
        self.colours = game.board.colours()
        self.may_turn = game.options.get("turn-shifted") != "no"
        self.changes = SwitchboardChanges()
        self.tile_cache = TileCache()

    def new_state(self, names: Sequence[str], max_turns: int) -> SwitchboardState:
        return SwitchboardState(self.lexicon, self.colours, self.may_turn, names, max_turns)

    def new_encoder(self, players: int) -> SwitchboardEncoder:
        return SwitchboardEncoder(players, self.judge())

    def is_roll(self, code: int) -> bool:
        return codes.step_of(code) == codes.ROLL

    def roll_groups(self) -> dict[int, int]:
        """The order of the two dice makes no difference."""
        throws = [(first, second) for first in range(1, 7) for second in range(1, 7)]
        return {codes.ROLL + dice.throw_of(*throw): codes.ROLL + dice.throw_of(*sorted(throw)) for throw in throws}

    def rolls(self, total: int | None) -> list[int]:
        throws = [(low, high) for low in range(1, 7) for high in range(low, 7) if total in (None, low + high)]
        return [codes.ROLL + dice.throw_of(*throw) for throw in throws]

    def context(self, opening: SwitchboardState | None) -> Context:
        return TileCells(opening or self.new_state(("a", "b"), 0))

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

    def position_fields(self, state: SwitchboardState) -> dict[str, object]:
        return positions.fields_of(state)

    def arrange(self, state: SwitchboardState, fields: Fields) -> None:
        positions.arrange(state, fields)

    def judge(self) -> SwitchboardJudge:
        return SwitchboardJudge()

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(read_weights(EXPERT_WEIGHTS))


class Switchboard(Game, engine=SwitchboardEngine):
    name = "switchboard"
    title = "Switchboard"
    seats = range(2, codes.MAX_PLAYERS + 1)
    state_class = BuiltInState
    view_class = SwitchboardView
    action_class = SwitchboardAction
    dice_in_roll = 2
    rules = faults.RULES
    known_options = {"turn-shifted": Option("yes", ("yes", "no"), is_added=True)}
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
        return drawing.as_text(unwrapped(state, SwitchboardState))

    def draw_board(self, state: State) -> PrintedBoard:
        return drawing.printed_board(unwrapped(state, SwitchboardState))

    def draw_scene(self, state: State) -> Scene:
        return drawing.as_scene(unwrapped(state, SwitchboardState))

    def draw_event(self, before: State, seat: int, event: str, previous: str) -> Marks:
        return drawing.marks_of(unwrapped(before, SwitchboardState), seat, event)

    def board_essentials(self) -> object:
        return list(self.board.colours())
