"""Rates the players of any transcripts, once the referee has found the games legal."""

import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from dicecourt.core.engine.constants import NOBODY, PASS
from dicecourt.referee.moments import IllegalGame
from dicecourt.referee.repeats import RepeatFinder, digest_of, with_seed
from dicecourt.referee.scanner import ROW
from dicecourt.referee.stream import CleanGames, GameStream
from dicecourt.referee.transcripts.reader import forfeit_reasons
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import Fault, RefereedGame
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import counted, listing
from dicecourt.tournament.results.played_games import PlayedGame, PlayedGames
from dicecourt.tournament.results.standings import Results

_MIN_EVENTS_OF_REPEAT = 12  # two shorter games with no seed may be alike by chance


def rate_transcripts(
    paths: Paths,
    *,
    anchor: str | None = None,
    board: Paths = (),
    options: Mapping[str, int | str] | None = None,
    plugins: Paths = (),
    on_illegal: Callable[[Fault], object] | None = None,
    reference: Collection[str] = (),
) -> Results:
    """Rate the players of these games. An unfinished or repeated one is left out, and one with rulings is rated.

    :param on_illegal: Is given the fault of each illegal game, which is then left out. By default that is an error.
    :param reference: The names of players who are rated, but take no place.
    """
    played = PlayedGames()
    repeats = _Repeats()
    ruled: list[str] = []
    rules: set[object] = set()
    left_out: dict[str, list[str]] = {"unfinished": [], "repeated": []}
    name = ""
    has_illegal = False
    for game in _legal_games(as_list(paths), Rulebook(as_list(board), options, as_list(plugins))):
        if isinstance(game, Fault):
            if on_illegal is None:
                raise IllegalGame(
                    f"{game.file}:{game.line}: game {game.game} breaks {game.rule}, so nothing is rated; check says why"
                )
            on_illegal(game)
            has_illegal = True
            continue
        record, outcome = game.record, game.outcome
        place = f"{game.file}:{game.line}"
        name = name or record.game.name
        if record.game.name != name:
            raise DicecourtError(f"{place}: a game of {record.game.name} among games of {name}; rate each apart")
        if outcome is None:
            left_out["unfinished"].append(place)
        elif repeats.has(game, outcome.seed):
            left_out["repeated"].append(place)
        else:
            rules.add((record.game.board_hash, *sorted(record.game.changed_options.items())))
            played.add(outcome)
            if game.is_ruled:
                ruled.append(place)
    notes = [
        f"left out {counted(len(at), f'{why} game')}: {listing(at, 'and', 5)}" for why, at in left_out.items() if at
    ]
    if ruled:
        notes.append(f"rated {counted(len(ruled), 'game')} with rulings: {listing(ruled, 'and', 5)}")
    if len(rules) > 1:
        notes.append("games on different boards or with different options are rated together")
    if played.shares_deals:
        notes.append("different tables share a seed, so the intervals may be too narrow; report on a league's folder")
    for note in notes:
        warnings.warn(note, DicecourtWarning, stacklevel=2)
    if not played.games:
        raise (IllegalGame if has_illegal else DicecourtError)("there is no finished game to rate")
    return played.results(name, anchor, reference)


class _LegalGame(NamedTuple):
    file: str
    line: int
    record: GameRecord  # only its headers are read
    digest: int
    is_long: bool  # too long to be like another by chance
    outcome: PlayedGame | None  # None if it is unfinished
    is_ruled: bool = False


class _Repeats:
    """Two games with the same events are one, unless they have different seeds, or are short and lack one."""

    def __init__(self) -> None:
        self._seeded = RepeatFinder()
        self._long = RepeatFinder()
        self._unseeded: set[int] = set()

    def has(self, game: _LegalGame, seed: int | None) -> bool:
        is_seen = game.is_long and self._long.earlier_place(game.digest, game.file, game.line) is not None
        if seed is None:
            self._unseeded.add(game.digest)
            return is_seen
        high, low = divmod(seed, 2**64)
        has_same_seed = self._seeded.earlier_place(with_seed(game.digest, low, high), game.file, game.line) is not None
        return has_same_seed or (is_seen and game.digest in self._unseeded)


def _legal_games(paths: list[str], rulebook: Rulebook) -> Iterator[_LegalGame | Fault]:
    stream = GameStream(rulebook, allow_rulings=True)
    for games in stream.in_files(paths):
        if not isinstance(games, CleanGames):
            yield _legal(games)
            continue
        for index, (_, line, digest, _, _, turns, low, high) in enumerate(ROW.iter_unpack(games.rows)):
            template = games.templates[index]
            if template.is_unfinished or not template.is_seeded or turns < _MIN_EVENTS_OF_REPEAT:
                yield from map(_legal, stream.referee_slowly(games.passage(index)))
                continue
            winner = None if template.winner == NOBODY else template.winner
            outcome = PlayedGame(template.record.names, winner, winner is None, {}, turns, high << 64 | low)
            yield _LegalGame(games.block.file, line, template.record, digest, True, outcome)


def _legal(refereed: RefereedGame) -> _LegalGame | Fault:
    if fault := refereed.fault():
        return fault
    replayer = refereed.replayer
    assert replayer is not None
    record, state = replayer.record, replayer.state
    forfeits = forfeit_reasons(record)
    winner = None if state.winner == NOBODY or state.winner in forfeits else state.winner
    outcome = PlayedGame(record.names, winner, replayer.result() == "draw", forfeits, state.turns, record.seed)
    events = sum(record.code_at(index) != PASS for index in range(record.count))
    finished = None if replayer.result() == "unfinished" else outcome
    is_long = events >= _MIN_EVENTS_OF_REPEAT
    return _LegalGame(
        refereed.source.file, refereed.source.line, record, digest_of(record), is_long, finished, bool(replayer.rulings)
    )
