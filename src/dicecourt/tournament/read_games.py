"""Reads a stored run as a table, with a row for each game."""

from collections.abc import Iterator

from dicecourt.core.engine.constants import NOBODY
from dicecourt.support.files import Paths
from dicecourt.tournament.schedule.outcomes import forfeits_in, is_draw, point, shares, winner_in
from dicecourt.tournament.schedule.tally import unit
from dicecourt.tournament.stored import StoredGame, StoredRun, StoredShards, open_stored

GameRow = dict[str, bool | int | float | str | None]


def read_games(folders: Paths, *, transcripts: bool = False) -> Iterator[GameRow]:
    """Yield a flat dict for each game stored by `out`, in order of number: `pandas.DataFrame(read_games("run"))`.

    :param folders: A run, all the shards of one, or a league.
    :param transcripts: Add each game's text, which is much slower.
    """
    return _rows(open_stored(folders), transcripts)  # opened here, so that a wrong folder is refused at once


def _rows(stored: StoredRun, transcripts: bool) -> Iterator[GameRow]:
    count = 0
    for game in stored.games():
        count += 1
        yield _row(game) | {"transcript": game.transcript()} if transcripts else _row(game)
    if isinstance(stored, StoredShards):
        stored.warn_if_incomplete(count)


def _row(game: StoredGame) -> GameRow:
    seats = len(game.labels)
    winner = winner_in(game.ending)
    forfeits = forfeits_in(game.ending)
    row: GameRow = {
        "number": game.number,
        "deal": (game.number - 1) // seats + 1,
        "winner": None if winner == NOBODY else game.labels[winner],
        "draw": is_draw(game.ending, seats),
        "turns": game.turns,
        "decisions": game.decisions,
    }
    for seat, (label, share) in enumerate(zip(game.labels, shares(game.ending, seats), strict=True)):
        score = share / point(seats)
        luck = game.luck[seat] / unit(seats) if game.luck else None
        row |= {f"player_{seat}": label, f"score_{seat}": score, f"forfeit_{seat}": forfeits.get(seat)}
        row |= {f"luck_{seat}": luck, f"adjusted_{seat}": None if luck is None else score - luck}
    return row
