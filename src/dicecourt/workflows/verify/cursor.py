"""Puts back the passes that a log leaves out, exactly where they were played.

The referee takes an event at the first decision that it fits. That can be too early: a card may be used at the end of
one turn or at the start of the same player's next. The digest counts passes, and a bot is asked at each, so here the
log's lines decide: a run writes one turn to a line.
"""

import itertools

from dicecourt.core.engine import constants
from dicecourt.core.engine.state import EngineState
from dicecourt.referee.replayer import may_pass
from dicecourt.transcripts.record import GameRecord


class Cursor:
    def __init__(self, record: GameRecord) -> None:
        self.record = record
        # The seat, code and line of all that is still to come, last first.
        self.waiting = [
            (event.seat, code, event.line)
            for event in record.events()
            for code in event.codes
            if code != constants.PASS
        ][::-1]
        self._last = constants.NOBODY, 0, 0  # the seat, turn and line of the last event
        self._follows_forfeit = False

    def next_event(self) -> tuple[int, int]:
        return self.waiting[-1][:2] if self.waiting else (constants.NOBODY, constants.PASS)

    def code_for(self, state: EngineState) -> int:
        """What the log has for this decision."""
        seat, code = self.next_event()
        if seat != state.seat or code == constants.FORFEIT or not state.allows(code):
            return constants.PASS
        last_seat, last_turn, last_line = self._last
        starts_line = (seat, state.turns) == (last_seat, last_turn) and self.waiting[-1][2] != last_line
        # A forfeit breaks a line in mid-turn too.
        if starts_line and may_pass(state) and not (self._follows_forfeit and self._line_fits_turn(state)):
            return constants.PASS
        return code

    def _line_fits_turn(self, state: EngineState) -> bool:
        trial, line = state.clone(), self.waiting[-1][2]
        for _, code, _ in itertools.takewhile(lambda each: each[2] == line, reversed(self.waiting)):
            while not trial.allows(code) and may_pass(trial):
                trial.push(constants.PASS)
            if trial.turns != state.turns or not trial.allows(code):
                return False
            trial.push(code)
        return True

    def advance(self, state: EngineState) -> None:
        """The next event, which may be a forfeit, is about to happen in this state."""
        seat, code, line = self.waiting.pop()
        self._follows_forfeit = code == constants.FORFEIT
        if not self._follows_forfeit:
            self._last = constants.NOBODY if state.setting_up else seat, state.turns, line
