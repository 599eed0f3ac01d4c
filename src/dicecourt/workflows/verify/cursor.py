"""A logged game's events, each held to the turn that the referee gives it, so that the passes fall between them."""

from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.state import EngineState
from dicecourt.referee.replayer import Replayer, Visitor
from dicecourt.transcripts.record import GameRecord


class _Written(NamedTuple):
    seat: int
    code: int
    line: int
    turns: int  # that had ended


class Cursor(Visitor):
    def __init__(self, record: GameRecord) -> None:
        self.record = record
        self.waiting: list[_Written] = []  # last first
        Replayer(record, self).run()
        self.waiting.reverse()

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        if code != constants.PASS:
            self.waiting.append(_Written(seat, code, replayer.line, replayer.state.turns))

    def after(self, replayer: Replayer, index: int) -> None:
        if self.record.code_at(index) == constants.FORFEIT:
            self.before(replayer, replayer.forfeiters[-1], constants.FORFEIT)

    def next_event(self) -> tuple[int, int]:
        return self.waiting[-1][:2] if self.waiting else (constants.NOBODY, constants.PASS)

    def code_for(self, state: EngineState) -> int:
        """What the log has for this decision."""
        seat, code = self.next_event()
        is_due = seat == state.seat and code != constants.FORFEIT and self.waiting[-1].turns == state.turns
        return code if is_due and state.allows(code) else constants.PASS

    def advance(self) -> None:
        self.waiting.pop()
