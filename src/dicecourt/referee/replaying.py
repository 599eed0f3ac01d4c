"""One game of a file, position by position."""

from dataclasses import dataclass
from typing import NamedTuple

from dicecourt.core.authoring.state_rules import engine_state_of
from dicecourt.core.built_in_state import state_around
from dicecourt.core.engine.constants import NOBODY
from dicecourt.core.state import State
from dicecourt.referee.replayer import Replayer, Visitor, opening_of
from dicecourt.referee.verdicts import Fault, JudgedGame
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import counted
from dicecourt.transcripts.gap_text import spell_event
from dicecourt.transcripts.limits import MAX_REPLAY_EVENTS
from dicecourt.transcripts.read.heading import Heading
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook


class Moment(NamedTuple):
    """The position after an event."""

    state: State
    turn: int  # 0 in the set-up
    line: int
    seat: int
    event: str


class IllegalGame(DicecourtError):
    exit_status = 1


@dataclass(frozen=True)
class Replay:
    heading: Heading
    moments: list[Moment]  # the first is before any event; the last is the end, or the position at the fault
    result: str
    fault: Fault | None
    fault_line: int  # in `heading.passage`
    forfeiters: list[str]
    deduced: list[str]  # of its gaps
    is_guessed: bool
    source: Passage  # as the file has it

    def index_of_turn(self, turn: int | None) -> int:
        """Of the last moment in that turn, or in the game."""
        first, last = self.moments[0].turn, self.moments[-1].turn
        if turn is not None and turn < first:
            raise DicecourtError(f"there is no turn {turn}: the game starts from a position after turn {first}")
        if turn is not None and turn > last and not self.fault:
            raise DicecourtError(f"there is no turn {turn}: the game has {counted(last, 'turn')}")
        return max(index for index, moment in enumerate(self.moments) if turn is None or moment.turn <= turn)


class _Film(Visitor):
    def __init__(self, place: str) -> None:
        self.place = place
        self.moments: list[Moment] = []

    def after(self, replayer: Replayer, index: int) -> None:
        if len(self.moments) == MAX_REPLAY_EVENTS:
            raise DicecourtError(f"{self.place} has over {MAX_REPLAY_EVENTS:,} events, too many to replay")
        seat, codes, line, note = replayer.record.event_at(index)
        text = str(note or spell_event(codes, replayer.record.game, replayer.record.names))
        self.moments.append(Moment(state_around(replayer.state.clone()), replayer.turn, line, seat, text))


def replay(path: str, number: int, rulebook: Rulebook) -> Replay:
    return replay_of(find_game(path, number, rulebook), rulebook)


def replay_of(passage: Passage, rulebook: Rulebook) -> Replay:
    film = _Film(f"{passage.file}: game {passage.number}")
    judged = JudgedGame(passage, rulebook, film)
    if judged.replayer is None:
        raise IllegalGame(str(judged.fault()))
    heading, record = judged.heading, judged.replayer.record
    opening = opening_of(record)
    moments = [Moment(state_around(opening), opening.turns, record.first_line, NOBODY, ""), *film.moments]
    moments = [each._replace(state=state_around(judged.shown(engine_state_of(each.state)))) for each in moments]
    deduced = judged.completion.deduced if judged.completion else []
    forfeiters = [heading.names[seat] for seat in judged.replayer.forfeiters]
    result, fault = judged.replayer.result(), judged.fault(explain=True)
    return Replay(
        heading, moments, result, fault, judged.text_line, forfeiters, deduced, judged.is_guessed, judged.source
    )


def find_game(path: str, number: int, rulebook: Rulebook) -> Passage:
    games = 0
    for passage in passages_in([path], rulebook):
        if isinstance(passage, str):
            raise DicecourtError(passage)
        games += 1
        if games == number:
            return passage
    raise DicecourtError(f"{path}: there is no game {number}; it holds {counted(games, 'game')}")
