"""The tables that all the states and views of one game of Switchboard share."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from dicecourt.core.action import Spelling
from dicecourt.core.engine import dice
from dicecourt.core.engine.game_engine import GameEngine
from dicecourt.core.engine.positions import Fields
from dicecourt.games.switchboard.bots.offered import Expert, Greedy, Master
from dicecourt.games.switchboard.faces import Faces
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.board import Board
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.games.switchboard.text.lexicon import SwitchboardLexicon

if TYPE_CHECKING:
    from dicecourt.games.switchboard.bots.evaluation import Evaluation
    from dicecourt.games.switchboard.encoder import SwitchboardEncoder
    from dicecourt.games.switchboard.judge.network_judge import SwitchboardJudge


class _Game(Spelling, Protocol):
    board: Board


class SwitchboardEngine(GameEngine):
    policies = {"greedy": Greedy().player, "expert": Expert().player, "master": Master().player}
    total_is_a_gap = True
    head_length = len("shift 1-1 to ")

    def __init__(self, game: _Game) -> None:
        self.lexicon = SwitchboardLexicon(game)
        self.opening = Layout(game.board.colours())
        self.faces = Faces()

    def new_state(self, names: Sequence[str], max_turns: int) -> SwitchboardState:
        return SwitchboardState(self.lexicon, self.opening, names, max_turns)

    def new_encoder(self, players: int) -> "SwitchboardEncoder":
        from dicecourt.games.switchboard.encoder import SwitchboardEncoder

        return SwitchboardEncoder(players)

    def is_roll(self, code: int) -> bool:
        return codes.step_of(code) == codes.ROLL

    def roll_groups(self) -> dict[int, int]:
        """The order of the two dice makes no difference."""
        throws = [(first, second) for first in range(1, 7) for second in range(1, 7)]
        return {codes.ROLL + dice.throw_of(*throw): codes.ROLL + dice.throw_of(*sorted(throw)) for throw in throws}

    def rolls(self, total: int | None) -> list[int]:
        throws = [(low, high) for low in range(1, 7) for high in range(low, 7) if total in (None, low + high)]
        return [codes.ROLL + dice.throw_of(*throw) for throw in throws]

    def head_of(self, code: int) -> int:
        return codes.shift_code(codes.tile_in(code), 0) if code >= codes.SHIFT else 0

    def position_fields(self, state: SwitchboardState) -> dict[str, object]:
        from dicecourt.games.switchboard.text import position

        return position.fields_of(state)

    def arrange(self, state: SwitchboardState, fields: Fields) -> None:
        from dicecourt.games.switchboard.text import position

        position.arrange(state, fields)

    def judge(self) -> "SwitchboardJudge":
        from dicecourt.games.switchboard.judge.network_judge import SwitchboardJudge, judge_weights

        return SwitchboardJudge(judge_weights())

    @cached_property
    def evaluation(self) -> "Evaluation":
        from dicecourt.games.switchboard.bots.evaluation import Evaluation, trained_weights

        return Evaluation(trained_weights())
