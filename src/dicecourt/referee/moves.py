"""The `moves` command: finds what is legal at one point of a recorded game, or in a position.

Only the events up to that point count.
"""

import os
import random
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from dicecourt.core.engine import constants
from dicecourt.core.engine.facts import Undecided
from dicecourt.core.engine.positions import MAX_CHARACTERS
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import state_around
from dicecourt.referee.gaps import complete
from dicecourt.referee.moments import IllegalGame, find_game
from dicecourt.referee.replayer import Replayer, Visitor, may_pass, opening_of, release_turn
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.reader import read_record
from dicecourt.referee.transcripts.record import Event, GameRecord
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.typed_lines import read_event
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.documents import decode
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import counted, fold, quoted

_POSITION = re.compile(r"\s*([^\s/]+)/[0-9]+(?:\s+[^\s=]+=\S+)*\s*")
_GUESSES = 24  # random ways to fill the gaps, beside one for each action that some way allows


@dataclass(frozen=True)
class Moves:
    player: str | None  # None once the game is over
    decision: str | None = None
    legal: list[str] = field(default_factory=list)
    depends: list[str] = field(default_factory=list)  # those that are legal only if what was not seen allows
    turn: int = 0  # from 1, and 0 in the set-up


def legal_moves(given: str, number: int, turn: int | None, roll: str | None, rulebook: Rulebook) -> Moves:
    """Return what is legal in `given`: a file of transcripts, a file with one position, or a position itself."""
    text = given
    if os.path.isfile(given) and os.access(given, os.R_OK):
        with open(given, "rb") as file:
            text = "".join(decode([file.read(4 * MAX_CHARACTERS)]))
    if position := _POSITION.fullmatch(text):
        return _moves_in(_as_transcript(position, given if text is not given else "position"), rulebook, turn, roll)
    return _moves_in(find_game(given, number, rulebook), rulebook, turn, roll)


def _as_transcript(position: re.Match[str], file: str) -> Passage:
    """Return a game with no events that starts from this position. Its players are named after their seats."""
    fields = dict(word.lower().split("=", 1) for word in position[0].split()[1:])
    players = int(fields["players"]) if re.fullmatch("[0-9]{1,2}", fields.get("players", "")) else 2
    lines = [
        f"game: {unquote(position[1])}",
        f"players: {', '.join(f'seat{seat}' for seat in range(players))}",
        f"from-position: {' '.join(position[0].split())}",
    ]
    if "options" in fields:
        lines.append(f"options: {unquote(fields['options'].replace(':', '=').replace('+', ', '))}")
    return Passage(file, 1, 1, "\n".join(lines) + "\n")


class _Follower(Visitor):
    """Notes the turn of each event, and the position after the first `count` of them."""

    def __init__(self, count: int = 0) -> None:
        self.count = count
        self.turns: list[tuple[int, int]] = []  # how many events have been written, and the turn of the last
        self.state: EngineState | None = None

    def after(self, replayer: Replayer, index: int) -> None:
        self.turns.append((replayer.events, replayer.turn))
        if replayer.events == self.count:
            self.state = replayer.state.clone()


def _moves_in(passage: Passage, rulebook: Rulebook, turn: int | None, roll: str | None) -> Moves:
    follower = _Follower()
    refereed = RefereedGame(passage, rulebook, follower, allow_rulings=True)
    fault = refereed.fault()
    if refereed.replayer is None:
        raise IllegalGame(str(fault))
    record = read_record(refereed.heading)
    events = record.events()
    left_out = sum(each.line == record.first_line for each in refereed.replayer.record.events())  # an unwritten deal
    throws = (count - left_out for count, at in follower.turns if at == turn)
    is_roll = record.game.is_roll_or_its_gap
    thrown = next((count for count in throws if is_roll(events[count - 1].codes[0])), None)
    if thrown is not None:
        events = events[:thrown] if roll is None else events[: thrown - 1]  # a supposed throw takes its place
    elif fault and not (fault.rule == "G5" and record.result is None):
        raise IllegalGame(f"{fault}; for what was legal in that turn, give its number with --turn")
    elif refereed.replayer.is_forfeited or (refereed.replayer.state.over and record.result is not None):
        return _checked_turn(Moves(None, turn=refereed.replayer.turn), turn)
    record.result = "unfinished"
    point = _Point(record, events, left_out)
    if roll is not None:
        point = point.after_roll(roll)
    return _checked_turn(point.moves(), turn if thrown is None else None)


def _checked_turn(moves: Moves, turn: int | None) -> Moves:
    if turn is not None and (turn != moves.turn or moves.player is None):
        raise DicecourtError(f"there is no turn {turn}: the record stops in turn {moves.turn}")
    return moves


class _Point:
    """The end of some events. Where they have gaps, it may be any of several positions."""

    def __init__(self, record: GameRecord, events: list[Event], left_out: int) -> None:
        self.record = record
        self.events = events
        self.left_out = left_out
        self.line = events[-1].line if events else record.first_line
        self.completion = complete(record.with_events(events), False)
        self.unseen = self.completion.unseen if self.completion and self.completion.is_guessed else None
        rngs: list[random.Random | None] = [None]
        if self.unseen:
            rngs += map(random.Random, range(_GUESSES))
        self.states = [state for rng in rngs if (state := self._state(rng, []))]
        if not self.states:
            raise DicecourtError("no position fits the record up to that point; name both dice, or fill some gaps")

    def _state(self, rng: random.Random | None, then: list[Event]) -> EngineState | None:
        """Return a position at this point from which the events `then` are legal, if one is found."""
        written = self.record.with_events([*self.events, *then])
        try:
            completion = complete(written, False, rng)
        except Undecided:
            return None
        follower = _Follower(self.left_out + len(self.events))
        replayer = Replayer(completion.record if completion else written, follower)
        replayer.run()
        if any(each.error.rule != "G5" for each in replayer.breaches):
            return None
        state = follower.state or (replayer.state if self.events else opening_of(written))
        release_turn(state)
        return state

    def after_roll(self, roll: str) -> "_Point":
        game, names = self.record.game, self.record.names
        seats = set()
        try:
            codes, _ = read_event(f"roll {fold(roll)}", game, names)
        except RuleError as error:
            raise DicecourtError(f"--roll {quoted(roll)}: {error.message}") from None
        for state in self.states:
            state = state.clone()
            while may_pass(state):
                state.push(constants.PASS)
            if state.over:
                return self
            if not state.chance or not game.is_roll_or_its_gap(state.legal_codes()[0]):
                raise DicecourtError(f"--roll: no throw is due, since {names[state.seat]} is to {_decision(state)}")
            seats.add(state.seat)
        record = self.record.with_events([])
        events = self.events
        if record.seed is not None:  # the seed would forbid the throw, but it still says what the cards and dice were
            if filled := self.completion:
                pairs = zip(filled.record.events()[self.left_out :], events, strict=True)
                own = [
                    written if each.note and written.codes[0] != constants.FORFEIT else each for each, written in pairs
                ]
                events = [*filled.record.events()[: self.left_out], *own]
            record.seed = None
        left_out = self.left_out if events is self.events else 0
        return _Point(record, [*events, Event(_only(seats), tuple(codes), self.line + 1)], left_out)

    def moves(self) -> Moves:
        states = [state for state in self.states if not state.over]
        if not states:
            return Moves(None, turn=self.states[0].turns)
        first = states[0]
        seat = _only({state.seat for state in states})
        if self.unseen and not first.chance:
            states += self._states_for_other_actions(states, seat)
        spelt = [[str(state.lexicon.action(code, state.names)) for code in state.legal_codes()] for state in states]
        legal = sorted(dict.fromkeys(text for texts in spelt for text in texts), key=lambda text: text == "pass")
        depends = [text for text in legal if not all(text in texts for texts in spelt)]
        return Moves(first.names[seat], _decision(first), legal, depends, 0 if first.setting_up else first.turns + 1)

    def _states_for_other_actions(self, states: list[EngineState], seat: int) -> list[EngineState]:
        """For each action that none of these positions allows, look for one that does."""
        assert self.unseen is not None
        wanted = {code for state in states for code in self.unseen.options(state)}
        found: list[EngineState] = []
        for code in sorted(wanted):
            if not any(state.allows(code) for state in [*states, *found]):
                state = self._state(None, [Event(seat, (code,), self.line + 1)])
                if state and state.seat == seat and state.allows(code):
                    found.append(state)
        return found


def _only(seats: set[int]) -> int:
    if len(seats) > 1:
        raise DicecourtError(f"the gaps leave it open which of {counted(len(seats), 'player')} is to play; fill some")
    return seats.pop()


def _decision(state: EngineState) -> str:
    """Return the name that a bot's view has for the decision, or else the verb of what is due."""
    name = "" if state.chance else getattr(state_around(state).view(), "decision", "")
    verbs = (state.lexicon.action(code, state.names).verb for code in state.legal_codes())
    return name if name and isinstance(name, str) else next((verb for verb in verbs if verb != "pass"), "pass")
