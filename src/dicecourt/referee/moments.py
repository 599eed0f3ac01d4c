"""Keeps the positions that a recorded game passes through, so that they can be shown or studied.

`Replayer` plays the events and keeps only the latest position. This module follows it, and keeps the one after each
event for the `replay` command, and the one before each decision for `Transcript.positions`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict

from dicecourt.core.action import Action
from dicecourt.core.engine import constants
from dicecourt.core.engine.player import History
from dicecourt.core.engine.positions import PositionError, position_of, require
from dicecourt.core.engine.random_source import QuickSource, SeededSource, StreamSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game, state_at
from dicecourt.core.state import State, engine_state_of, state_around, with_past
from dicecourt.core.view import Past
from dicecourt.referee.forfeits import UntoldForfeits
from dicecourt.referee.replayer import Replayer, Visitor, may_pass, opening_of, release_turn
from dicecourt.referee.stream import GameStream
from dicecourt.referee.transcripts import model
from dicecourt.referee.transcripts.files import passages_in
from dicecourt.referee.transcripts.heading import Heading
from dicecourt.referee.transcripts.model import MAX_REPLAY_EVENTS
from dicecourt.referee.transcripts.passages import Passage, UnreadableFile
from dicecourt.referee.transcripts.reader import forfeit_reasons, transcript_of
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.typed_lines import spell_event
from dicecourt.referee.verdicts import Fault, RefereedGame
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted


class Moment(NamedTuple):
    """The position after an event."""

    state: State
    turn: int  # 0 in the set-up
    line: int
    seat: int
    event: str
    code: int = constants.PASS  # that is also the code of a gap
    is_ruled: bool = False  # it broke a rule, and the table let it stand

    @property
    def shown_event(self) -> str:
        """The event as a replay shows it, with `stands` after a ruling."""
        return f"{self.event} stands" if self.is_ruled else self.event


class IllegalGame(DicecourtError):
    exit_status = 1


@dataclass(frozen=True)
class Replay:
    heading: Heading
    moments: list[Moment]  # the first is before any event; the last is the end, or the position at the fault
    result: str
    fault: Fault | None
    fault_line: int  # counted in the text form, `heading.passage`
    forfeiters: list[str]
    deduced: list[str]  # what is certain about its gaps
    is_guessed: bool
    source: Passage  # the game as the file has it
    rulings: list[Fault]
    winner: str | None  # by play, or because the last rival resigned
    refused: Moment | None  # the illegal event, with the position before it, if the rules refused one

    def index_of_turn(self, turn: int | None) -> int:
        """Return the index of the last moment in that turn, or in the whole game if `turn` is None."""
        first, last = self.moments[0].turn, self.moments[-1].turn
        if turn is not None and turn < first:
            raise DicecourtError(f"there is no turn {turn}: the game starts from a position after turn {first}")
        if turn is not None and turn > last and not self.fault:
            raise DicecourtError(f"there is no turn {turn}: the game has {counted(last, 'turn')}")
        return max(index for index, moment in enumerate(self.moments) if turn is None or moment.turn <= turn)


class _MomentCollector(Visitor):
    def __init__(self, place: str) -> None:
        self.place = place
        self.moments: list[Moment] = []

    def after(self, replayer: Replayer, index: int) -> None:
        if len(self.moments) == MAX_REPLAY_EVENTS:
            raise DicecourtError(f"{self.place} has over {MAX_REPLAY_EVENTS:,} events, too many to replay")
        seat, codes, line, note, *_ = replayer.record.event_at(index)
        text = str(note or spell_event(codes, replayer.record.game, replayer.record.names))
        state = state_around(replayer.state.clone())
        code = constants.PASS if text.endswith("?") else replayer.code
        self.moments.append(Moment(state, replayer.turn, line, seat, text, code, replayer.is_ruled()))


def replay(path: str, number: int, rulebook: Rulebook) -> Replay:
    return replay_of(find_game(path, number, rulebook), rulebook)


def replay_of(passage: Passage, rulebook: Rulebook) -> Replay:
    collector = _MomentCollector(f"{passage.file}: game {passage.number}")
    refereed = RefereedGame(passage, rulebook, collector, allow_rulings=True)
    if refereed.replayer is None:
        raise IllegalGame(str(refereed.fault()))
    heading = refereed.heading
    record = refereed.replayer.record
    opening = opening_of(record)
    moments = [
        Moment(state_around(opening), opening.turns, record.first_line, constants.NOBODY, ""),
        *collector.moments,
    ]
    if refereed.completion:
        moments = [each._replace(state=state_around(refereed.shown(engine_state_of(each.state)))) for each in moments]
    deduced = refereed.completion.deduced if refereed.completion else []
    forfeiters = [heading.names[seat] for seat in refereed.replayer.forfeiters]
    result = refereed.replayer.result()
    fault = refereed.fault(explain=True)
    return Replay(
        heading,
        moments,
        result,
        fault,
        refereed.text_line,
        forfeiters,
        deduced,
        refereed.is_guessed,
        refereed.source,
        refereed.rulings(),
        result if result in heading.names else refereed.replayer.winner_by_resignation(),
        _refused(refereed.replayer) if fault else None,
    )


def _refused(replayer: Replayer) -> Moment | None:
    breach = replayer.breaches[0]
    if breach.refused is None:
        return None
    seat, code = breach.refused
    text = spell_event((code,), replayer.record.game, replayer.record.names)
    return Moment(state_around(breach.state), replayer.turn, breach.line, seat, text, code)


def find_game(path: str, number: int, rulebook: Rulebook) -> Passage:
    games = 0
    for passage in passages_in([path], rulebook):
        games += 1
        if games == number:
            return passage
    raise DicecourtError(f"{path}: there is no game {number}; it holds {counted(games, 'game')}")


def position_after(replay: Replay, turn: int | None) -> str:
    """Return the position after a turn, or at the end, as one line of text."""
    index = replay.index_of_turn(turn)
    moment = replay.moments[index]
    is_last = index == len(replay.moments) - 1
    if replay.is_guessed:
        raise DicecourtError("this game has cards, dice or moves that were not noted, so its position is not known")
    if is_last and replay.fault and turn is not None and turn > moment.turn:
        raise DicecourtError(f"the game does not reach turn {turn}: {replay.fault}")
    state = engine_state_of(moment.state).clone()
    is_cut_short = is_last and (replay.fault or (replay.result == "forfeit" and not state.over))
    while not is_cut_short and state.turns < moment.turn and may_pass(state):  # a transcript leaves its passes out
        state.push(constants.PASS)
    release_turn(state)
    text = position_of(state)
    if replay.rulings or any(each.code >= constants.FIRST_CHANGE for each in replay.moments):
        _check_is_position(text, state, replay.heading.game)
    return text


def _check_is_position(text: str, state: EngineState, game: Game) -> None:
    """Refuse a state that its text does not describe. Changes and rulings can lead where legal play cannot."""
    try:
        again = engine_state_of(state_at(game, text, state.names, state.max_turns))
        lost = "it would lose what a change did, such as turns owed or a card kept"
        require(game.draw_text(state_around(again)) == game.draw_text(state_around(state)), lost)
    except PositionError as error:
        raise DicecourtError(
            f"after its changes or rulings, this cannot be written as a position: {error.args[0]}"
        ) from None


class Transcript(model.Transcript, dict=True, kw_only=True):
    """One game. A header that is given more than once has a list of values."""

    def positions(
        self, *, board: Paths = (), options: Mapping[str, int | str] | None = None, plugins: Paths = ()
    ) -> Iterator[tuple[State, Action]]:
        """Yield the state before each decision and the action taken, including forced ones and unwritten passes.

        A state's views have the game's `events`. The keywords default to those of `read_transcripts`. Raises
        `DicecourtError` for a game that is illegal, or whose cards or dice are not known.
        """
        rulebook, first_board, first_options, first_plugins = vars(self).get("read_with", (None, (), None, ()))
        if rulebook is None or board or options or plugins:
            rulebook = Rulebook(
                as_list(board or first_board), options or first_options, as_list(plugins or first_plugins)
            )
        decisions = _DecisionCollector()
        refereed = RefereedGame(Passage("transcript", 1, 1, self.text()), rulebook, decisions)
        if fault := refereed.fault():
            raise IllegalGame(str(fault))
        if refereed.is_guessed:
            raise DicecourtError("this game has cards or dice that were not noted, so its positions are not known")
        return iter(decisions.found)


class _DecisionCollector(Visitor):
    def __init__(self) -> None:
        self.found: list[tuple[State, Action]] = []
        self.source: SeededSource | None = None  # draws along with the game, so that a state can play on from the seed
        self.histories: list[History] = []  # by seat
        self.forfeits = UntoldForfeits()

    def before(self, replayer: Replayer, seat: int, code: int) -> None:
        state = replayer.state.clone()
        if not self.histories:
            self.histories = [History(state, each) for each in range(state.players)]
            self.source = None if replayer.record.seed is None else SeededSource(replayer.record.seed)
        for forfeit in self.forfeits.due_before(state, code):
            for history in self.histories:
                history.note_forfeit(*forfeit)
        if state.chance and self.source is not None:
            state.draw(self.source)
        elif not state.chance:
            state.source = QuickSource(len(self.found)) if self.source is None else StreamSource(self.source)
            position = with_past(state_around(state), Past(state, self.histories))
            self.found.append((position, state.lexicon.action(code, state.names)))
        for history in self.histories:
            history.note(replayer.state, code)

    def after(self, replayer: Replayer, index: int) -> None:
        if replayer.record.code_at(index) == constants.FORFEIT:
            seat = replayer.forfeiters[-1]
            self.forfeits.add(seat, forfeit_reasons(replayer.record)[seat])


def read_transcripts(
    paths: Paths, *, board: Paths = (), options: Mapping[str, int | str] | None = None, plugins: Paths = ()
) -> Iterator[Transcript]:
    """Yield each game in these files and folders, in its clean spelling.

    Raises `DicecourtError` at the first game that cannot be read.
    """
    board = as_list(board)
    plugins = as_list(plugins)
    rulebook = Rulebook(board, options, plugins)
    for game in GameStream(rulebook).as_data(as_list(paths)):
        if isinstance(game, UnreadableFile):
            raise game
        transcript = Transcript(**asdict(transcript_of(game, rulebook) if isinstance(game, Passage) else game))
        vars(transcript)["read_with"] = rulebook, board, options, plugins
        yield transcript
