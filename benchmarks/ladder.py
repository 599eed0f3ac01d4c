"""Prints the tables of docs/reference/ladder.md, except `champion`'s. Its seed was not used in tuning."""

import statistics
import tempfile
from pathlib import Path

from tabulate import tabulate

from dicecourt import read_transcripts, run_tournament
from dicecourt.reports.formats import duration

SEED = 20261225
GAMES = {"switchboard": 4, "ireland": 6}
TREE_SEARCH = str(Path(__file__).with_name("bots") / "tree_search.py")


def show(headers, rows):
    print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n", flush=True)


def score(game, bot, opponents, games):
    results = run_tournament(game, [f"it={bot}", *opponents], games=games, seed=SEED)
    row = next(row for row in results.standings if row.name == "it")
    return f"{row.score:.3f} ({row.score_low:.3f} to {row.score_high:.3f})"


def starter(transcript):
    """Whoever places the first block, in a game that has blocks; else the first seat."""
    return next((turn.player for turn in transcript.turns if turn.events[0].startswith("block")), transcript.players[0])


def self_play(game):
    with tempfile.NamedTemporaryFile("r") as log:
        results = run_tournament(game, ["expert"] * 2, games=2000, seed=SEED, pairing=False, log=log.name)
        games = list(read_transcripts(log.name))
    points = [{starter(each): 1, "draw": 0.5}.get(each.headers["result"], 0) for each in games]
    turns = [turns for turns, count in results.lengths.items() for _ in range(count)]
    margin = 1.96 * statistics.stdev(points) / len(points) ** 0.5
    deciles = statistics.quantiles(turns, n=10)
    return [
        f"{statistics.mean(points):.3f} ± {margin:.3f}",
        f"{deciles[4]:.0f}",
        f"{deciles[0]:.0f} to {deciles[8]:.0f}",
    ]


if __name__ == "__main__":
    for game in GAMES:
        ladder = run_tournament(game, ["expert", "search", "greedy", "random"], players=2, games=2400, seed=SEED)
        rows = [
            [f"`{row.name}`", f"{row.elo:+.0f}", f"{row.elo_low:+.0f} to {row.elo_high:+.0f}", duration(row.mean_time)]
            for row in ladder.standings
        ]
        show([game, "Elo", "95%", "Time a decision"], rows)
    rows = [
        [
            seats,
            f"{1 / seats:.3f}",
            *[
                score(game, "expert", ["greedy"] * (seats - 1), 4000 if seats == 2 else 600) if seats <= most else ""
                for game, most in GAMES.items()
            ],
        ]
        for seats in range(2, 7)
    ]
    show(["Seats", "An even share", *GAMES], rows)
    show(["", "Starter's score", "Median turns", "8 games in 10"], [[game, *self_play(game)] for game in GAMES])
    show(
        ["`search` against tree search", "Score"], [[game, score(game, "search", [TREE_SEARCH], 100)] for game in GAMES]
    )
