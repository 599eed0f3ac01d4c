"""Rates the players of any transcripts, once the referee has found the games legal."""

import warnings
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dicecourt.core.engine.constants import NOBODY, PASS
from dicecourt.referee.repeats import RepeatFinder, digest_of
from dicecourt.referee.replay import IllegalGame
from dicecourt.referee.scanner import ROW
from dicecourt.referee.stream import CleanGames, GameStream
from dicecourt.referee.verdicts import JudgedGame
from dicecourt.results.played_games import PlayedGame, PlayedGames
from dicecourt.results.standings import Results
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted, listing
from dicecourt.transcripts.reader import forfeit_reasons
from dicecourt.transcripts.record import GameRecord
from dicecourt.transcripts.rulebook import Rulebook

_MIN_EVENTS_OF_REPEAT = 12  # two shorter games with no seed may be alike by chance


def rate_transcripts(
    paths: Paths,
    *,
    anchor: str | None = None,
    board: Paths = (),
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
) -> Results:
    """Rate the players of these games. An illegal game is refused; an unfinished or repeated one is left out."""
    played = PlayedGames()
    repeats = RepeatFinder()
    rules: set[object] = set()
    left_out: dict[str, list[str]] = {"unfinished": [], "repeated": []}
    name = ""
    for file, line, record, digest, outcome in _legal_games(
        as_list(paths), Rulebook(as_list(board), options, as_list(plugins))
    ):
        place = f"{file}:{line}"
        name = name or record.game.name
        if record.game.name != name:
            raise DicecourtError(f"{place}: a game of {record.game.name} among games of {name}; rate each apart")
        if outcome is None:
            left_out["unfinished"].append(place)
        elif digest and repeats.earlier_place(digest, file, line):
            left_out["repeated"].append(place)
        else:
            rules.add((record.game.board_hash, *sorted(record.game.changed_options.items())))
            played.add(outcome)
    notes = [
        f"left out {counted(len(at), f'{why} game')}: {listing(at, 'and', 5)}" for why, at in left_out.items() if at
    ]
    if len(rules) > 1:
        notes.append("games on different boards or with different options are rated together")
    if played.shares_deals:
        notes.append("different tables share a seed, so the intervals may be too narrow; report on a league's folder")
    for note in notes:
        warnings.warn(note, DicecourtWarning, stacklevel=2)
    if not played.games:
        raise DicecourtError("there is no finished game to rate")
    return played.results(name, anchor)


class _LegalGame(NamedTuple):
    file: str
    line: int
    record: GameRecord  # only its headers are read
    digest: int  # 0 if it could be like another by chance
    outcome: PlayedGame | None  # None if it is unfinished


def _legal_games(paths: list[str], rulebook: Rulebook) -> Iterator[_LegalGame]:
    stream = GameStream(rulebook)
    for games in stream.in_files(paths):
        if not isinstance(games, CleanGames):
            yield _legal(games)
            continue
        for index, (_, line, digest, _, _, turns, low, high) in enumerate(ROW.iter_unpack(games.rows)):
            template = games.templates[index]
            if template.is_unfinished or not template.is_seeded:
                yield from map(_legal, stream.judge_slowly(games.passage(index)))
                continue
            winner = None if template.winner == NOBODY else template.winner
            outcome = PlayedGame(template.record.names, winner, winner is None, {}, turns, high << 64 | low)
            yield _LegalGame(games.block.file, line, template.record, digest, outcome)


def _legal(judged: JudgedGame) -> _LegalGame:
    file, number, line = judged.source[:3]
    replayer = judged.replayer
    if (fault := judged.fault()) or replayer is None:
        rule = f" breaks {fault.rule}" if fault else " cannot be followed"
        raise IllegalGame(f"{file}:{line}: game {number}{rule}, so nothing is rated; check says why")
    record, state = replayer.record, replayer.state
    forfeits = forfeit_reasons(record)
    winner = None if state.winner == NOBODY or state.winner in forfeits else state.winner
    outcome = PlayedGame(record.names, winner, replayer.result() == "draw", forfeits, state.turns, record.seed)
    events = sum(record.code_at(index) != PASS for index in range(record.count))
    digest = digest_of(record) if record.seed is not None or events >= _MIN_EVENTS_OF_REPEAT else 0
    return _LegalGame(file, line, record, digest, None if replayer.result() == "unfinished" else outcome)
