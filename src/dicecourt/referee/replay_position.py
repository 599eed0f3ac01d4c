"""The position after a turn of a replayed game, as text."""

from dicecourt.core.authoring.state_rules import engine_state_of
from dicecourt.core.engine import constants
from dicecourt.core.positions.text import position_of
from dicecourt.referee.replayer import may_pass
from dicecourt.referee.replaying import Replay
from dicecourt.support.errors import DicecourtError


def position_after(replay: Replay, turn: int | None) -> str:
    index = replay.index_of_turn(turn)
    moment, is_last = replay.moments[index], index == len(replay.moments) - 1
    if replay.is_guessed:
        raise DicecourtError("this game has cards or dice that were not noted, so its position is not known")
    if is_last and replay.fault and turn is not None and turn > moment.turn:
        raise DicecourtError(f"the game does not reach turn {turn}: {replay.fault}")
    state = engine_state_of(moment.state).clone()
    is_cut_short = is_last and (replay.fault or (replay.result == "forfeit" and not state.over))
    while not is_cut_short and state.turns < moment.turn and may_pass(state):  # a transcript leaves its passes out
        state.push(constants.PASS)
    return position_of(state)
