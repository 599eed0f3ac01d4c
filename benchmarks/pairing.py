"""Prints how many games pairing saves: the table in docs/reference/statistics.md."""

from pathlib import Path

from tabulate import tabulate

from dicecourt import run_tournament

SLOPPY = str(Path(__file__).with_name("bots") / "sloppy.py")


def variance(game, bots, pairing):
    best = run_tournament(game, bots, games=100_000, seed=1, pairing=pairing).standings[0]
    return (best.score_high - best.score_low) ** 2


if __name__ == "__main__":
    rows = [
        [
            title,
            *[
                f"{1 - variance(game, bots, True) / variance(game, bots, False):.0%}"
                for game in ("switchboard", "ireland")
            ],
        ]
        for title, bots in (
            ("`greedy` against itself with one decision in ten at random", ["greedy", SLOPPY]),
            ("`random` against `random`", ["random", "random"]),
        )
    ]
    print(tabulate(rows, ["Games saved for an interval of the same width", "Switchboard", "Ireland"], "github"))
