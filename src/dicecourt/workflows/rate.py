"""Rates the players of any transcripts, once the referee has found the games legal."""

import warnings
from collections.abc import Mapping

from dicecourt.core.engine.constants import NOBODY, PASS
from dicecourt.referee.repeats import RepeatFinder, digest_of
from dicecourt.referee.replay import IllegalGame
from dicecourt.referee.replayer import Replayer
from dicecourt.referee.stream import GameStream, StreamedGame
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
    for game in GameStream(Rulebook(as_list(board), options, as_list(plugins))).in_files(as_list(paths)):
        replayer = _legal(game)
        place = f"{game.file}:{game.line}"
        record = replayer.record
        name = name or record.game.name
        if record.game.name != name:
            raise DicecourtError(f"{place}: a game of {record.game.name} among games of {name}; rate each apart")
        if replayer.result() == "unfinished":
            left_out["unfinished"].append(place)
        elif _could_be_repeat(record) and repeats.earlier_place(digest_of(record), game.file, game.line):
            left_out["repeated"].append(place)
        else:
            rules.add((record.game.board_hash, *sorted(record.game.changed_options.items())))
            played.add(_outcome(replayer))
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


def _could_be_repeat(record: GameRecord) -> bool:
    if record.seed is not None:
        return True
    return sum(record.code_at(index) != PASS for index in range(record.count)) >= _MIN_EVENTS_OF_REPEAT


def _legal(game: StreamedGame) -> Replayer:
    faults = game.judged.faults(False) if game.judged else []
    if faults or game.replayer is None:
        rule = f" breaks {faults[0].rule}" if faults else " cannot be followed"
        raise IllegalGame(f"{game.file}:{game.line}: game {game.place}{rule}, so nothing is rated; check says why")
    return game.replayer


def _outcome(replayer: Replayer) -> PlayedGame:
    record = replayer.record
    state = replayer.state
    forfeits = forfeit_reasons(record)
    winner = None if state.winner == NOBODY or state.winner in forfeits else state.winner
    return PlayedGame(record.names, winner, replayer.result() == "draw", forfeits, state.turns, record.seed)
