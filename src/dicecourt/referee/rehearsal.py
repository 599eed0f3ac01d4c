"""Asks one bot for its choices as a logged game goes by. The game follows the log, whatever the bot says."""

from dataclasses import dataclass

from dicecourt.core.engine import constants
from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.referee.replayer import Replayer, Visitor, may_pass
from dicecourt.support import clock
from dicecourt.transcripts.reader import forfeit_reasons

_NO_LIMIT = 10**18  # nanoseconds


@dataclass(frozen=True)
class Difference:
    turn: int  # 0 in the set-up
    logged: str
    chosen: str


class Rehearsal(Visitor):
    def __init__(self, player: Player, game: Game, seat: int) -> None:
        self.player = player
        self.game = game
        self.seat = seat
        self.choices = 0
        self.differences: list[Difference] = []
        self.forfeit: Forfeit | None = None  # the bot's, now
        self.turn = 0  # of the latest question
        self._is_out = False
        self._untold: list[tuple[int, str]] = []  # rivals' forfeits

    def begin(self, state: EngineState, seed: int) -> None:
        self.player.deadline = clock.now() + _NO_LIMIT
        try:
            self.player.prepare()
            self.player.deadline = clock.now() + _NO_LIMIT
            self.player.begin(state, self.seat, seed)
        except Forfeit as forfeit:
            self.forfeit = forfeit

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        if self._is_out:
            return
        state = replayer.state
        self._tell_forfeits(state, code)
        if is_choice(state, self.seat) and (chosen := self._ask(state)) != code:
            self._differ(state, self.game.spell(code, state.names), chosen)
            self._is_out = self.forfeit is not None
        self._tell(state, code)

    def after(self, replayer: Replayer, index: int) -> None:
        seat, codes, _, _ = replayer.record.event_at(index)
        if self._is_out or codes[0] != constants.FORFEIT:
            return
        reason = forfeit_reasons(replayer.record)[seat]
        if seat == self.seat:
            self._meet_forfeit(replayer.state.clone(), reason)
            self._is_out = True
        elif not replayer.is_forfeited:
            self._untold.append((seat, reason))

    def _tell_forfeits(self, state: EngineState, code: int) -> None:
        """A rival forfeited when it was next asked, which may be some unwritten passes after the last event."""
        while self._untold and (code != constants.PASS or is_choice(state, self._untold[0][0])):
            forfeit = self._untold.pop(0)
            if self.player.recorder:
                self.player.recorder.note_forfeit(*forfeit)

    def _meet_forfeit(self, state: EngineState, reason: str) -> None:
        """Passes are not written, so the fatal question may lie some way past the last event."""
        chosen = None
        while self.forfeit is None and not (state.over or state.chance):
            self._tell_forfeits(state, constants.PASS)
            if is_choice(state, self.seat):
                if (chosen := self._ask(state)) != constants.PASS:
                    break
            elif not may_pass(state):
                break
            self._tell(state, constants.PASS)
            state.push(constants.PASS)
        if self.forfeit is None or self.forfeit.reason != reason:
            self._differ(state, f"forfeit {reason}", chosen)

    def _ask(self, state: EngineState) -> int | None:
        """None if it forfeits."""
        self.turn = _turn_of(state)
        if self.forfeit is None:
            self.choices += 1
            try:
                return self.player.pick(state)
            except Forfeit as forfeit:
                self.forfeit = forfeit
        return None

    def _tell(self, state: EngineState, code: int) -> None:
        if self.player.recorder and self.forfeit is None:
            self.player.recorder.note(state, code)

    def _differ(self, state: EngineState, logged: str, chosen: int | None) -> None:
        if self.forfeit:
            text = f"forfeit {self.forfeit.reason}"
        else:
            text = "nothing" if chosen is None else self.game.spell(chosen, state.names)
        self.differences.append(Difference(_turn_of(state), logged, text))


def is_choice(state: EngineState, seat: int) -> bool:
    """Is this seat's bot asked here?"""
    return not state.chance and state.seat == seat and state.count_legal() > 1


def _turn_of(state: EngineState) -> int:
    return 0 if state.setting_up else state.turns + 1
