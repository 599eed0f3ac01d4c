"""Which games of a run a site replays."""

from collections import Counter
from collections.abc import Iterable, Sequence

from dicecourt.tournament.results.standings import Standing
from dicecourt.tournament.stored import StoredGame
from dicecourt.workflows.shown_game import results_by_seat

MOST_REPLAYS = 200
MOST_OF_A_KIND = 3
MOST_TURNS = 2000


def choose_games(games: Iterable[StoredGame], standings: Sequence[Standing]) -> list[tuple[StoredGame, str | None]]:
    """With their transcripts. Reads no further than it must, and asks for no other transcript."""
    wanted, chosen = _wanted(standings), []
    for game in games:
        if game.turns > MOST_TURNS:
            continue
        if met := [key for key in zip(game.labels, results_by_seat(game), strict=True) if key in wanted]:
            chosen.append((game, game.transcript()))
            wanted -= Counter(met)
            if not wanted:
                break
    return chosen


def _wanted(standings: Sequence[Standing]) -> Counter[tuple[str, str]]:
    """How many games, by label and result. Everyone gets a first of each kind before anyone gets a second."""
    counts = [
        {
            "win": row.wins,
            "loss": row.games - row.wins - row.draws - row.forfeits,  # at most, since rivals may have forfeited
            "forfeit": row.forfeits,
            "draw": row.draws,
        }
        for row in standings
    ]
    wishes = [
        (row.name, result)
        for earlier in range(MOST_OF_A_KIND)
        for result in ("win", "loss", "forfeit", "draw")
        for row, count in zip(standings, counts, strict=True)
        if count[result] > earlier
    ]
    return Counter(wishes[:MOST_REPLAYS])
