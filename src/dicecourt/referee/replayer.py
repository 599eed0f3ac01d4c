"""Plays one game's record on the engine, and tells a visitor of every event and fault.

Every command that follows a transcript does so through `Replayer`, which puts back the passes that were not written.
"""

from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import new_engine_state, state_around
from dicecourt.referee.transcripts.model import MAX_RULINGS
from dicecourt.referee.transcripts.reader import forfeit_reasons
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.referee.transcripts.typed_lines import spell_event
from dicecourt.support.errors import RuleError
from dicecourt.support.words import counted


class Breach(NamedTuple):
    """A fault as the replayer finds it, before it is put into words for the user."""

    error: RuleError
    line: int
    event: int  # how many events were written before it
    state: EngineState  # the position just before it
    is_over: bool
    refused: tuple[int, int] | None  # the seat and code, if the engine refused them


class Visitor:
    """Follows a game as the replayer plays it. Replaying, analysing and verifying each use a subclass."""

    def before(self, replayer: "Replayer", seat: int, code: int) -> None:
        """This is called before each code is played in `replayer.state`, including cards and unwritten passes."""

    def after(self, replayer: "Replayer", index: int) -> None:
        """This is called after each written event other than `pass`, with its index in `replayer.record`."""

    def goes_on(self, breach: Breach) -> bool:
        """This is called at a fault. Return whether to look for more."""
        return False


class Replayer:
    """Plays one record, when `run` is called once. The record must have no gaps: `gaps.complete` fills them."""

    def __init__(self, record: GameRecord, visitor: Visitor | None = None) -> None:
        self.record = record
        self.visitor = visitor
        self.state = opening_of(record)
        self.source = None if record.seed is None else SeededSource(record.seed)
        self.line = record.first_line  # of the current event
        self.events = 0  # as written
        self.code = constants.PASS  # of the current event, as it is played
        self.is_on_trust = False  # a card has done what only the record can say
        self.decisions = 0  # as played, so unwritten passes count too
        self.gave_way = False  # a player acted out of the usual order, where the rules allow that
        self.turn = self.state.turns  # of the current event, from 1; 0 in the set-up
        self.forfeiters: list[int] = []
        self.is_forfeited = False  # a forfeit has ended the game
        self.breaches: list[Breach] = []
        self.rulings: list[Breach] = []  # the faults that the table let stand
        self.stands = False  # whether the current event ends in `stands`
        self.holds_turn = False  # whether the next one may need the current turn to be still open
        self.gave_up = False  # the visitor would have gone on after the last fault, but the game cannot

    def run(self) -> None:
        record = self.record
        index = 0
        while index < record.count:
            end = record.end_of(index)
            self.line = record.line_at(index)
            self.stands = index in record.standing
            self.holds_turn = end < record.count and needs_open_turn(record.code_at(end), end in record.standing)
            if not self._follow(index, end):
                return
            self.is_on_trust |= self.state.changer != constants.NOBODY
            index = end
        while not self.is_forfeited and may_pass(self.state):
            _push(self.state, constants.PASS, self)
        self._check_result()

    def _follow(self, index: int, end: int) -> bool:
        """Play one written event. Like the methods that it calls, it returns whether to go on."""
        state = self.state
        seat = self.record.seat_at(index)
        code = self.record.code_at(index)
        if code == constants.UNREADABLE:
            error = self.record.notes[index]
            assert isinstance(error, RuleError)
            return self._fault(error, self.events, None) and self._give_up()
        self.events += not self.record.unwritten or index not in self.record.unwritten
        self.code = code
        if code == constants.PASS:
            return self.is_forfeited or written_pass(state, seat, self, self.holds_turn) or self._refuse(seat, code)
        if code == constants.FORFEIT:
            return self._forfeit(index, seat)
        if self.stands and len(self.rulings) == MAX_RULINGS:
            error = RuleError("G1", f"the game is over the limit of {MAX_RULINGS:,} rulings")
            return self._fault(error, self.events - 1, None) and self._give_up()
        if code >= constants.FIRST_CHANGE:
            events = None if self.is_forfeited else self.record.game._changes.as_events(state, seat, code)
            if not events:
                return self._change(index, seat, code) if events is None else self._repeat(index)
            self.code = code = events.pop()
            for choice in events:
                _push(state, choice, self, True)
        if self.stands and not self.is_forfeited and not state.over:
            if not make_way(state.clone(), seat, code, None):
                return self._let_stand(index, seat, code, None)
            if self.events - 1 in self.record.refusals:
                return self._let_stand(index, seat, code, self.record.refusals[self.events - 1])
        if self.visitor is not None and not self.is_forfeited and _opens_next_turn(self.record, index, state):
            _pass_to_next_turn(state, self)
        is_allowed = not self.is_forfeited and make_way(state, seat, code, self)
        self.turn = 0 if state.setting_up else state.turns + 1
        if is_allowed:
            if not self._play(index, end):
                return False
        elif self.is_forfeited or state.over:
            return self._refuse_after_end()
        elif not self._refuse(seat, code):
            return False
        elif not force(self.record, state, self.source, seat, code):
            return self._give_up()
        if self.visitor is not None:
            self.visitor.after(self, index)
        return True

    def _play(self, index: int, end: int) -> bool:
        state = self.state
        record = self.record
        seeded = None  # the codes that the seed gives, once they differ from the written ones
        for at in range(index, end):
            code = self.code if at == index else record.code_at(at)
            if at > index and not state.allows(code):
                return self._refuse(record.seat_at(index), code) and self._give_up()
            if state.chance and self.source is not None and seeded is None:
                drawn = state.draw(self.source)
                if drawn != code and not (at == index and record.game.agrees(code, drawn)):
                    seeded = self._rest_of_deal(index, at, end, drawn)
                    if not self._check_against_seed(index, seeded):
                        return False
            _push(state, code, self, self.holds_turn)
        return True

    def _let_stand(self, index: int, seat: int, code: int, error: RuleError | None) -> bool:
        """Play an illegal event as it is written, and note the ruling."""
        state = self.state
        refused_in = state.clone()
        make_way(refused_in, seat, code, None)
        if refused_in.over:
            refused_in = state.clone()
        error = error or self.record.game.explain(state_around(refused_in), seat, code)
        if not make_way_to_stand(state, seat, code, self):
            self.state = refused_in
            message = f"{error.message} (it cannot stand, since it cannot be played at all here)"
            return self._fault(RuleError(error.rule, message, error.word), self.events - 1, None) and self._give_up()
        self.rulings.append(Breach(error, self.line, self.events - 1, refused_in, False, (seat, code)))
        was_setting_up, turns = state.setting_up, state.turns
        state.holds_turn = self.holds_turn
        force(self.record, state, self.source, seat, code)
        state.holds_turn = False
        self.turn = 0 if was_setting_up else 1 + (state.turns if self.record.game.is_roll(code) else turns)
        if self.visitor is not None:
            self.visitor.after(self, index)
        return True

    def _repeat(self, index: int) -> bool:
        """Pass over a change that says only what the card in play has done."""
        if self.visitor is not None:
            self.visitor.after(self, index)
        return True

    def _change(self, index: int, seat: int, code: int) -> bool:
        state = self.state
        if self.is_forfeited or state.over:
            return self._refuse_after_end()
        changes = self.record.game._changes
        text = changes.spell(code, state.names)
        if not changes.is_due(state, seat, code):
            message = f"no card of {state.names[seat]}'s calls for '{text}'"
            cure = "" if self.stands else "; if the table allowed it, end it with 'stands'"
            if not self._fault_or_ruling(RuleError("G7", message + cure, text)):
                return False
        turn = state.turns + 1
        try:
            changes.make(state, seat, code)
        except RuleError as error:
            impossible = RuleError(error.rule, f"'{text}' is impossible: {error.message}", text)
            return self._fault(impossible, self.events - 1, None)
        self.turn = turn if state.over else state.turns + 1
        if self.visitor is not None:
            self.visitor.after(self, index)
        return True

    def _fault_or_ruling(self, error: RuleError) -> bool:
        if not self.stands:
            return self._fault(error, self.events - 1, None)
        self.rulings.append(Breach(error, self.line, self.events - 1, self.state.clone(), False, None))
        return True

    def _rest_of_deal(self, index: int, at: int, end: int, drawn: int) -> list[int]:
        assert self.source is not None
        state = self.state.clone()
        seeded = [*self.record.event_at(index).codes[: at - index], drawn]
        for _ in range(at + 1, end):
            state.push(seeded[len(seeded) - 1])
            seeded.append(state.draw(self.source))
        return seeded

    def _check_against_seed(self, index: int, seeded: list[int]) -> bool:
        """Report an event that differs from the seed's.

        The cards of one deal may be written in any order. A card that cannot be dealt at all is reported as that
        instead.
        """
        record = self.record
        written = (self.code, *self.record.event_at(index).codes[1:])
        if sorted(seeded) == sorted(written) or not _can_be_played(self.state, written, seeded):
            return True
        text, given = [spell_event(codes, record.game, record.names) for codes in (written, seeded)]
        error = RuleError("G6", f"the seed gives '{given}' here, not '{text}'", text if len(written) == 1 else "")
        return self._fault_or_ruling(error)

    def _forfeit(self, index: int, seat: int) -> bool:
        if self.is_forfeited or self.state.over:
            return self._refuse_after_end()
        if seat in self.forfeiters:
            return self._fault(
                RuleError("G4", f"{self.record.names[seat]} has forfeited already"), self.events - 1, None
            )
        self.forfeiters.append(seat)
        self.is_forfeited = not self.record.plays_on or len(self.forfeiters) == self.state.players - 1
        if self.visitor is not None:
            self.visitor.after(self, index)
        return True

    def _refuse(self, seat: int, code: int) -> bool:
        error = self.record.game.explain(state_around(self.state), seat, code)
        return self._fault(error, self.events - 1, None if code == constants.PASS else (seat, code))

    def _refuse_after_end(self) -> bool:
        error = RuleError("G4", f"no event may follow the end: {self._ending()}")
        return self._fault(error, self.events - 1, None) and self._give_up()

    def _fault(self, error: RuleError, event: int, refused: tuple[int, int] | None) -> bool:
        breach = Breach(error, self.line, event, self.state.clone(), self.is_forfeited or self.state.over, refused)
        self.breaches.append(breach)
        return self.visitor is not None and self.visitor.goes_on(breach)

    def _give_up(self) -> bool:
        self.gave_up = True
        return False

    def is_ruled(self) -> bool:
        """Say whether the current event broke a rule, and stood."""
        return bool(self.rulings) and self.rulings[len(self.rulings) - 1].event == self.events - 1

    def result(self) -> str:
        """Return what the `result` header should say."""
        if self.is_forfeited or self.state.winner in self.forfeiters:
            return "forfeit"
        if not self.state.over:
            return "unfinished"
        return "draw" if self.state.winner == constants.NOBODY else self.state.names[self.state.winner]

    def _ending(self) -> str:
        state = self.state
        if self.is_forfeited:
            return f"{state.names[self.forfeiters[len(self.forfeiters) - 1]]} has forfeited"
        if not state.over:
            return f"the game is unfinished after {counted(state.turns, 'turn')}"
        if state.winner == constants.NOBODY:
            return f"the game was drawn after {counted(state.turns, 'turn')}"
        if state.winner in self.forfeiters:
            return f"{state.names[state.winner]}'s seat has won, after that player's forfeit"
        return f"{state.names[state.winner]} has won"

    def winner_by_resignation(self) -> str | None:
        left = [name for seat, name in enumerate(self.record.names) if seat not in self.forfeiters]
        if len(left) != 1 or not self.forfeiters:
            return None
        reason = forfeit_reasons(self.record)[self.forfeiters[len(self.forfeiters) - 1]]
        return left[0] if reason.startswith("resign") else None

    def _check_result(self) -> None:
        stated = self.record.result
        actual = self.result()
        if stated is None and actual == "unfinished":
            message = "the game stops before its end; if that is so, add the header 'result: unfinished'"
            self._fault(RuleError("G5", message), self.events, None)
        elif stated is not None and stated != actual and stated != self.winner_by_resignation():
            self.line = self.record.result_line
            message = f"the result says {stated}, but {self._ending()}; it should say {actual}"
            self._fault(RuleError("G5", message, stated), self.events, None)


def opening_of(record: GameRecord) -> EngineState:
    if record.start is not None:
        return record.start.clone()
    return new_engine_state(record.game, record.names, record.max_turns)


def may_pass(state: EngineState) -> bool:
    return not state.over and not state.chance and state.allows(constants.PASS)


def make_way(state: EngineState, seat: int, code: int, replayer: Replayer | None) -> bool:
    """Pass at each pending decision that this event does not fit, and say whether the event is then allowed."""
    while not state.over:
        if seat == state.seat and state.allows(code):
            return True
        if may_pass(state) and (seat != state.seat or not state.offers(code)):
            _push(state, constants.PASS, replayer)
        elif seat == state.seat or not state.give_way(seat):
            break
        elif replayer is not None:
            replayer.gave_way = True
    return False


def needs_open_turn(code: int, stands: bool) -> bool:
    """Say whether this event might belong to a turn that the rules would have ended with the event before it."""
    return stands or code >= constants.FIRST_CHANGE


def release_turn(state: EngineState) -> None:
    """End a turn that was held open only for a change or a ruling."""
    if state.is_held() and not state.over:
        state.push(constants.PASS)


def make_way_to_stand(state: EngineState, seat: int, code: int, replayer: Replayer | None) -> bool:
    """Pass until an illegal event can be forced, and say whether it can."""
    while not state.over and not state.clone().force(seat, code):
        if not may_pass(state):
            return False
        _push(state, constants.PASS, replayer, True)
    return not state.over


def _opens_next_turn(record: GameRecord, index: int, state: EngineState) -> bool:
    """Say whether this event starts its player's next turn, though it might also end the current one.

    That happens when a player has two turns in a row and uses a card between them. The line that it is on tells which
    was meant. The verdict is the same either way, so this is asked only if there is a visitor.
    """
    seat = record.seat_at(index)
    line = record.line_at(index)
    if not index or record.line_at(index - 1) == line or seat != state.seat:
        return False
    if not could_open_next_turn(state, record.code_at(index)):
        return False
    if record.seed is not None and record.code_at(index - 1) != constants.FORFEIT:
        return True  # a run starts a line only for a new turn, or after a forfeit
    trial = state.clone()
    while index < record.count and record.line_at(index) == line and record.code_at(index) > constants.PASS:
        if not make_way(trial, seat, record.code_at(index), None):
            return False
        if trial.turns != state.turns:
            return True
        trial.push(record.code_at(index))
        index += 1
    return False


def could_open_next_turn(state: EngineState, code: int) -> bool:
    """Say whether this event would be legal for the same player, after passing to the end of the turn."""
    if not may_pass(state):
        return False
    trial = state.clone()
    _pass_to_next_turn(trial, None)
    return not trial.over and trial.turns != state.turns and trial.seat == state.seat and trial.allows(code)


def _pass_to_next_turn(state: EngineState, replayer: Replayer | None) -> None:
    turns = state.turns
    while state.turns == turns and may_pass(state):
        _push(state, constants.PASS, replayer)


def written_pass(state: EngineState, seat: int, replayer: Replayer | None, holds_turn: bool) -> bool:
    """Play a written `pass`, and say whether it is legal. It is ignored where the player owes no event."""
    if seat == state.seat and may_pass(state):
        _push(state, constants.PASS, replayer, holds_turn)
        return True
    return state.over or (not state.owes_event() and (seat == state.seat or seat == state.previous_seat))


def force(record: GameRecord, state: EngineState, source: SeededSource | None, seat: int, code: int) -> bool:
    """Play an illegal event as it is written, and say whether the game can go on."""
    if source is not None and record.game.is_roll(code):
        source.two_dice(seat)  # so that this seat's later rolls still agree with the seed
    return not state.over and state.force(seat, code)


def _push(state: EngineState, code: int, replayer: Replayer | None, holds_turn: bool = False) -> None:
    if replayer is not None and not (code == constants.PASS and state.is_held()):
        replayer.decisions += not state.chance
        if replayer.visitor is not None:
            replayer.visitor.before(replayer, state.seat, code)
    state.holds_turn = holds_turn
    state.push(code)
    state.holds_turn = False


def _can_be_played(state: EngineState, written: tuple[int, ...], seeded: list[int]) -> bool:
    """Say whether the written deal is legal from the point at which it first differs from the seed's."""
    trial = state.clone()
    differs = False
    for code, drawn in zip(written, seeded, strict=True):
        differs = differs or code != drawn
        if differs and not trial.allows(code):
            return False
        if differs:
            trial.push(code)
    return True
