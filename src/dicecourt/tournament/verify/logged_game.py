"""Checks one game of a log against the game that the schedule has in its place, and works out its outcome."""

from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.player import REASONS
from dicecourt.core.game import Game
from dicecourt.referee.replayer import Replayer, may_pass
from dicecourt.referee.transcripts.reader import forfeit_reasons
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.words import quoted
from dicecourt.tournament.results.standings import RunSetup
from dicecourt.tournament.results.verification import Mismatch
from dicecourt.tournament.schedule import outcomes


class LoggedGame(NamedTuple):
    number: int
    replayer: Replayer
    forfeits: dict[int, str]  # the reason for each forfeit, by seat
    ending: int
    turns: int
    decisions: int


def difference_in_rules(record: GameRecord, game: Game, setup: RunSetup) -> str:
    """Say which of a game's rules is not the run's, if one is not."""
    headers = {
        "game": (record.game.name, game.name),
        "board-hash": (record.game.board_hash, game.board_hash),
        "options": (record.game.changed_options, game.changed_options),
        "max-turns": (record.max_turns, setup.max_turns),
    }
    differences = (_difference(key, *values) for key, values in headers.items() if values[0] != values[1])
    return next(differences, "")


def _difference(key: str, found: object, wanted: object) -> str:
    return f"it has {key} {found or 'none'}, and the run has {wanted or 'none'}"


def check_against_schedule(
    refereed: RefereedGame, number: int, names: tuple[str, ...], seed: int, game: Game, setup: RunSetup
) -> Replayer:
    """Raise `Mismatch` unless the game is legal and whole, with these players, this seed and the run's rules."""
    replayer = refereed.replayer
    if replayer and replayer.record.names != names:
        seated = ", ".join(replayer.record.names)
        due = ", ".join(names)
        raise Mismatch("reseated", f"game {number} is reseated: it has {seated}, and the schedule has {due}", number)
    if replayer and (difference := difference_in_rules(replayer.record, game, setup)):
        raise _altered(number, difference)
    if replayer and replayer.record.seed != seed:
        raise _altered(number, _difference("seed", replayer.record.seed, seed))
    if fault := refereed.fault():
        raise Mismatch("illegal", f"game {number} is altered: {fault.rule} {fault.message}", number, fault.line)
    assert replayer is not None
    for key in ("result", "board-hash"):
        if key not in refereed.headers and (key == "result" or game.board):
            raise _altered(number, f"it lacks the {key} header that a run writes")
    if replayer.record.result != replayer.result():
        raise _altered(number, f"its result is {replayer.record.result}, where a run writes {replayer.result()}")
    if replayer.record.start is not None:
        raise _altered(number, "it starts from a position")
    if refereed.completion:
        raise _altered(number, "it has gaps")
    if not (replayer.state.over or replayer.is_forfeited):
        raise _altered(number, "it stops before its end")
    return replayer


def outcome_of(replayer: Replayer, number: int, setup: RunSetup, stated_decisions: int | None) -> LoggedGame:
    """Work out what the run recorded of this game.

    `stated_decisions` is the count that the results hold for a game with a forfeit, and None for any other game.
    """
    state = replayer.state
    forfeits = forfeit_reasons(replayer.record)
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
    if replayer.gave_way:
        raise _altered(number, "its players do not act in the order in which a run asks them")
    decisions = replayer.decisions
    if replayer.is_forfeited:  # only the results can say how many unwritten passes came before the forfeit
        state = state.clone()
        while decisions < (stated_decisions or 0) and may_pass(state):
            state.push(constants.PASS)
            decisions += 1
        if state.over:
            raise _altered(number, "its last turn does not end as the results say")
    if stated_decisions not in (None, decisions):
        raise _altered(number, f"it has {decisions:,} decisions, and the results have {stated_decisions:,}")
    ending = outcomes.ending_of(state.over, state.winner, forfeits)
    return LoggedGame(number, replayer, forfeits, ending, state.turns, decisions)


def _altered(number: int, how: str) -> Mismatch:
    return Mismatch("altered", f"game {number} is altered: {how}", number)
