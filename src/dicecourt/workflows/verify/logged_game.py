"""One game of a log, held to the game that the schedule has in its place."""

from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.player import REASONS
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.referee.replayer import Replayer, may_pass, opening_of
from dicecourt.referee.stream import StreamedGame
from dicecourt.results.standings import RunSetup
from dicecourt.results.verification import Mismatch
from dicecourt.schedule import outcomes
from dicecourt.support.words import quoted
from dicecourt.transcripts.reader import forfeit_reasons
from dicecourt.workflows.verify.cursor import Cursor


class LoggedGame(NamedTuple):
    number: int
    replayer: Replayer
    forfeits: dict[int, str]  # each seat's reason
    ending: int
    turns: int
    decisions: int


def hold_to_schedule(
    streamed: StreamedGame, number: int, names: tuple[str, ...], seed: int, game: Game, setup: RunSetup
) -> Replayer:
    """It must be legal and whole, and have these players, this seed and the run's rules."""
    replayer, judged = streamed.replayer, streamed.judged
    if replayer and replayer.record.names != names:
        seated, due = ", ".join(replayer.record.names), ", ".join(names)
        raise Mismatch("reseated", f"game {number} is reseated: it has {seated}, and the schedule has {due}", number)
    if replayer:
        record = replayer.record
        headers = {
            "game": (record.game.name, game.name),
            "board-hash": (record.game.board_hash, game.board_hash),
            "options": (record.game.changed_options, game.changed_options),
            "max-turns": (record.max_turns, setup.max_turns),
            "seed": (record.seed, seed),
        }
        for key, (found, wanted) in headers.items():
            if found != wanted:
                raise _altered(number, f"it has {key} {found or 'none'}, and the run has {wanted or 'none'}")
    if judged and (fault := judged.fault()):
        raise Mismatch("illegal", f"game {number} is altered: {fault.rule} {fault.message}", number, fault.line)
    assert replayer is not None
    if replayer.record.start is not None:
        raise _altered(number, "it starts from a position")
    if judged and judged.completion:
        raise _altered(number, "it has gaps")
    if not (replayer.state.over or replayer.is_forfeited):
        raise _altered(number, "it stops before its end")
    return replayer


def outcome_of(replayer: Replayer, number: int, setup: RunSetup, stated_decisions: int | None) -> LoggedGame:
    """`stated_decisions` is what the results hold for a game with a forfeit, and None for any other."""
    state, forfeits = replayer.state, forfeit_reasons(replayer.record)
    for reason in forfeits.values():
        if reason not in REASONS:
            raise _altered(number, f"no run gives {quoted(reason)} as the reason for a forfeit")
    if forfeits and stated_decisions is None:
        raise _altered(number, f"{state.names[replayer.forfeiters[0]]} forfeits, but in the results nobody does")
    if stated_decisions is not None and not forfeits:
        raise _altered(number, "the results have a forfeit in it, and the log has none")
    is_cut_short = replayer.is_forfeited and len(forfeits) < setup.seats - 1
    went_on = len(forfeits) > replayer.is_forfeited
    if went_on if setup.on_forfeit == "share" else is_cut_short:
        raise _altered(number, f"its forfeit is not dealt with as --on-forfeit {setup.on_forfeit} does")
    state, decisions = _retrace(replayer, number, stated_decisions)
    if stated_decisions not in (None, decisions):
        raise _altered(number, f"it has {decisions:,} decisions, and the results have {stated_decisions:,}")
    ending = outcomes.ending_of(state.over, state.winner, forfeits)
    return LoggedGame(number, replayer, forfeits, ending, state.turns, decisions)


def _retrace(replayer: Replayer, number: int, stated_decisions: int | None) -> tuple[EngineState, int]:
    """The last state, and the decisions with their passes."""
    cursor, state, decisions = Cursor(replayer.record), opening_of(replayer.record), 0
    while cursor.waiting:
        code = cursor.waiting[-1].code
        if code == constants.FORFEIT:
            cursor.advance()
            continue
        if not state.chance:
            code = cursor.code_for(state)
            decisions += 1
        if state.over or not state.allows(code):
            raise _altered(number, f"turn {state.turns + 1} is not written as a run writes it, in order on one line")
        if code != constants.PASS:
            cursor.advance()
        state.push(code)
    # Only the results can say how many passes came before a forfeit that ended the game.
    while may_pass(state) and (not replayer.is_forfeited or decisions < (stated_decisions or 0)):
        state.push(constants.PASS)
        decisions += 1
    if state.over != replayer.state.over:
        raise _altered(number, "its last turn does not end as the results say")
    return state, decisions


def _altered(number: int, how: str) -> Mismatch:
    return Mismatch("altered", f"game {number} is altered: {how}", number)
