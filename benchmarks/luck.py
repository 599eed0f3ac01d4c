"""Games that --adjust-luck saves beyond pairing, and the CPU time that it adds: `python benchmarks/luck.py [DEALS]`."""

import os
import sys
from pathlib import Path

from dicecourt import run_tournament

SLOPPY = str(Path(__file__).parent / "bots" / "sloppy.py")
MATCHES = ([SLOPPY, "greedy"], ["master", "expert"], [SLOPPY, "greedy", "greedy", "greedy"])


def timed(game, bots, games, adjust_luck):
    before = sum(os.times()[:4])
    results = run_tournament(game, bots, games=games, seed=2718, jobs=1, adjust_luck=adjust_luck)
    return results, sum(os.times()[:4]) - before


def measure(game, bots, deals):
    _, plain = timed(game, bots, deals * len(bots), False)
    results, adjusted = timed(game, bots, deals * len(bots), True)
    row = next(row for row in results.standings if row.name == results.setup.labels[0])
    saved = ((row.score_high - row.score_low) / (row.adjusted_high - row.adjusted_low)) ** 2
    added = (adjusted - plain) / results.games * 1e3
    print(
        f"{game}, {' v '.join(results.setup.labels)}: {results.games} games, score {row.score:.3f}, adjusted "
        f"{row.adjusted_score:.3f}, {saved:.1f} times fewer games, {added:+.1f} ms a game",
        flush=True,
    )


if __name__ == "__main__":
    for game in ("switchboard", "ireland"):
        for bots in MATCHES:
            measure(game, bots, int(sys.argv[1]) if sys.argv[1:] else 400)
