"""Asks a bot for the choices that one seat made in a recorded game, for `replay --bot` and `verify --bot`."""

import time
from dataclasses import dataclass

from dicecourt.core.engine.constants import FORFEIT, PASS
from dicecourt.core.engine.player import REASONS, Forfeit, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.referee.forfeits import UntoldForfeits, is_choice
from dicecourt.referee.replayer import Replayer, Visitor, may_pass
from dicecourt.referee.transcripts.reader import forfeit_reasons
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.tournament.workers.match import Match


@dataclass(frozen=True)
class Difference:
    turn: int  # 0 in the set-up
    line: int
    logged: str
    chosen: str  # an action, a forfeit, or `nothing` if the bot had no choice to make


class ChoiceChecker(Visitor):
    """Call `run` once. The game follows the record, whatever the bot answers.

    The replayer plays the game, and the match calls the bot, so the bot meets the same clocks as in a tournament.
    """

    def __init__(
        self, record: GameRecord, seat: int, match: Match, bot: Player, seed: int, stop_at_difference: bool = False
    ) -> None:
        self._replayer = Replayer(record, self)
        self._seat = seat
        self._match = match
        self._bot = bot
        self._seed = seed
        self._stop_at_difference = stop_at_difference
        self._is_done = False
        self._rivals_forfeits = UntoldForfeits()
        self.state = self._replayer.state  # ends as the game's last position
        self.has_begun = False
        self.asked = 0
        self.choices: list[int | None] = []  # its answer at each recorded choice; None where it forfeited
        self.confirmed = 0  # choices that were the recorded ones
        self.differences: list[Difference] = []
        self.forfeit: Forfeit | None = None  # that the bot has made here
        self.turn = 0  # in which the bot was last asked
        self.seconds = 0.0  # that its last answer took
        self.times: list[tuple[float, int]] = []  # the seconds that each answer took, and its turn

    def run(self) -> None:
        self._match.reset(0)
        self._replayer.run()
        if self.forfeit and not self._is_done:  # it failed as it began, and the game ended before its first choice
            self._differ(self.state, "no forfeit", None)
        self._match.stop_clock()

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        self._begin()
        self._follow(replayer.state, code)

    def after(self, replayer: Replayer, index: int) -> None:
        if self._is_done or replayer.record.code_at(index) != FORFEIT:
            return
        seat = replayer.forfeiters[-1]
        reason = forfeit_reasons(replayer.record)[seat]
        if seat >= self._seat:  # bots begin in the order of their seats, so an earlier one's failure comes first
            self._begin()
        if seat == self._seat:
            self._expect_forfeit(reason)
        elif not replayer.is_forfeited:
            self._rivals_forfeits.add(seat, reason)
        elif reason in REASONS and replayer.events > len(replayer.forfeiters):
            self._pass_until_choice_of(seat)

    def _begin(self) -> None:
        if not self.has_begun:
            self.has_begun = True
            try:
                self._match.begin(self._bot, self.state, self._seat, self._seed)
            except Forfeit as forfeit:
                self.forfeit = forfeit

    def _follow(self, state: EngineState, code: int) -> None:
        """Take the bot past one event, and ask it first if the event is its own choice."""
        if self._is_done:
            return
        self._tell_forfeits(state, code)
        if is_choice(state, self._seat):
            self.choices.append(chosen := self._ask(state))
            if chosen == code:
                self.confirmed += 1
            else:
                self._differ(state, self._replayer.record.game.spell(code, state.names), chosen)
        self._tell(state, code)

    # A bot forfeits when it is asked for a choice. Passes are not written, so there may be some between the last
    # written event and that choice. The next two methods allow for them.

    def _expect_forfeit(self, reason: str) -> None:
        self.state = state = self.state.clone()
        chosen = None
        while self.forfeit is None and not (state.over or state.chance):
            self._tell_forfeits(state, PASS)
            if is_choice(state, self._seat):
                if (chosen := self._ask(state)) != PASS:
                    break
                self.confirmed += 1
            elif not may_pass(state):
                break
            self._tell(state, PASS)
            state.push(PASS)
        if self.forfeit is None or self.forfeit.reason != reason:
            self._differ(state, f"forfeit {reason}", chosen)
        self._is_done = True

    def _pass_until_choice_of(self, rival: int) -> None:
        state = self.state.clone()
        passed = []
        while may_pass(state) and not is_choice(state, rival):
            passed.append(state.clone())
            state.push(PASS)
        if is_choice(state, rival):
            self.state = state
            for position in passed:
                self._follow(position, PASS)

    def _tell_forfeits(self, state: EngineState, code: int) -> None:
        for seat, reason in self._rivals_forfeits.due_before(state, code):
            if self._bot.recorder and self.forfeit is None:
                self._bot.recorder.note_forfeit(seat, reason)

    def _tell(self, state: EngineState, code: int) -> None:
        if self._bot.recorder and self.forfeit is None:
            self._bot.recorder.note(state, code)

    def _ask(self, state: EngineState) -> int | None:
        """Return the bot's choice, or None if it forfeits or already has."""
        if self.forfeit:
            return None
        self.turn = _turn_of(state)
        self.asked += 1
        start = time.monotonic()
        try:
            return self._match.ask(self._bot, state)
        except Forfeit as forfeit:
            self.forfeit = forfeit
            return None
        finally:
            self.seconds = time.monotonic() - start
            self.times.append((self.seconds, self.turn))

    def _differ(self, state: EngineState, logged: str, chosen: int | None) -> None:
        if self.forfeit:
            text = f"forfeit {self.forfeit.reason}"
        else:
            text = "nothing" if chosen is None else self._replayer.record.game.spell(chosen, state.names)
        self.differences.append(Difference(_turn_of(state), self._replayer.line, logged, text))
        self._is_done = self._stop_at_difference or self.forfeit is not None


def _turn_of(state: EngineState) -> int:
    return 0 if state.setting_up else state.turns + 1
