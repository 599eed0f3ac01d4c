"""The `convert` command: the games of a file that a user picks, in their clean form."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dicecourt.core.engine.facts import Undecided
from dicecourt.referee.stream import GameStream
from dicecourt.referee.transcripts.files import passages_and_errors_in
from dicecourt.referee.transcripts.model import Transcript
from dicecourt.referee.transcripts.passages import Block, Passage, UnreadableFile
from dicecourt.referee.transcripts.reader import transcript_of
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.words import RESERVED_NAMES, counted, fold, listing, quoted, suggestion

_MAX_NAMES_KEPT = 1000  # to suggest one in place of a misspelt name


class NoMatch(DicecourtError):
    exit_status = 1


class _Outcome(NamedTuple):
    """Who scored in a game and who forfeited, by their folded names."""

    scorers: set[str] | None  # those who share the point; None in an unfinished game
    forfeiters: set[str]


@dataclass(frozen=True)
class Selection:
    """A game is picked if it meets every condition given. Any one of the `players` or `numbers` will do."""

    players: tuple[str, ...] = ()
    numbers: frozenset[int] = frozenset()
    won: bool = False
    lost: bool = False
    forfeited: bool = False

    def __post_init__(self) -> None:
        if (self.won or self.lost) and not self.players:
            raise DicecourtError(f"--{'won' if self.won else 'lost'} needs --player NAME")
        if self.won and (self.lost or self.forfeited):
            raise DicecourtError(f"nobody both won and {'lost' if self.lost else 'forfeited'} a game; give one of them")


def picked_games(path: str, selection: Selection, rulebook: Rulebook) -> Iterator[Transcript | DicecourtError]:
    """Yield the games in order, with an error for each that cannot be read. Raises `NoMatch` if none is picked."""
    games = picked = errors = 0
    last = max(selection.numbers, default=0)
    names = dict[str, str]()
    for game in passages_and_errors_in([path], rulebook) if last else GameStream(rulebook).as_data([path]):
        if isinstance(game, UnreadableFile):
            errors += 1
            yield game
            continue
        assert not isinstance(game, Block)
        games += 1
        if not last or games in selection.numbers:
            try:
                transcript = game if isinstance(game, Transcript) else transcript_of(game, rulebook)
            except DicecourtError as error:
                errors += 1
                yield error
            else:
                if selection.players:
                    _note_names(transcript, selection, names)
                if _is_picked(transcript, game, selection, rulebook):
                    picked += 1
                    yield transcript
        if last and games == last:
            break
    if games < last and (games or not errors):
        missing = listing(sorted(number for number in selection.numbers if number > games))
        raise DicecourtError(f"{path}: there is no game {missing}; it holds {counted(games, 'game')}")
    unknown = [
        f"nobody is called {quoted(name)}{suggestion(name, names.values()) or _among(names)}"
        for name in selection.players
        if fold(name) not in names
    ]
    if not picked and not errors:
        raise NoMatch(": ".join([f"{path}: no game matches", *unknown[:1]]))
    if names:
        for message in unknown:
            warnings.warn(f"{path}: {message}", DicecourtWarning, stacklevel=2)


def _note_names(transcript: Transcript, selection: Selection, names: dict[str, str]) -> None:
    """Add the game's players to `names`, by their folded names. Once that is full, only wanted ones are added."""
    for name in transcript.players:
        if len(names) < _MAX_NAMES_KEPT or fold(name) in map(fold, selection.players):
            names.setdefault(fold(name), name)


def _among(names: dict[str, str]) -> str:
    return f"; the players are {listing(names.values(), 'and')}"


def _is_picked(transcript: Transcript, source: Transcript | Passage, selection: Selection, rulebook: Rulebook) -> bool:
    players = set(map(fold, transcript.players))
    if selection.players:
        players &= set(map(fold, selection.players))
    if not players or not (selection.won or selection.lost or selection.forfeited):
        return bool(players)
    scorers, forfeiters = _outcome_of(transcript, source, rulebook)
    if selection.won:
        players = {name for name in players if scorers == {name}}
    if selection.lost:
        players = {name for name in players if name in forfeiters or (scorers is not None and name not in scorers)}
    return bool(players & forfeiters if selection.forfeited else players)


def _outcome_of(transcript: Transcript, source: Transcript | Passage, rulebook: Rulebook) -> _Outcome:
    forfeiters = set()
    result = transcript.headers.get("result")
    if isinstance(source, Passage):  # a game that the scanner has accepted has a result, and no forfeit
        for turn in transcript.turns:
            if any(event.split()[:1] == ["forfeit"] for event in turn.events):
                forfeiters.add(fold(turn.player))
        result = result if isinstance(result, str) else _result_of_events(source, rulebook)
    assert isinstance(result, str)
    if result not in RESERVED_NAMES:
        return _Outcome({fold(result)}, forfeiters)
    return _Outcome(None if result == "unfinished" else set(map(fold, transcript.players)) - forfeiters, forfeiters)


def _result_of_events(passage: Passage, rulebook: Rulebook) -> str:
    try:
        refereed = RefereedGame(passage, rulebook)
    except Undecided as error:
        return _unknown_result(passage, error)
    fault = refereed.fault()
    if refereed.replayer is not None and (fault is None or fault.rule == "G5"):  # G5 only says that it stops early
        return refereed.replayer.result()
    return _unknown_result(passage, fault)


def _unknown_result(passage: Passage, cause: object) -> str:
    message = f"game {passage.number} has no result header, and its events give no result: {cause}"
    warnings.warn(message, DicecourtWarning, stacklevel=2)
    return "unfinished"
