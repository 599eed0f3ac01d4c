"""Plays a real field until three places are settled, in three ways, for docs/reference/statistics.md.

    python benchmarks/settling_games.py [GAME...]

The field is the six model-written bots of bots/independent, `greedy` and `expert`.
"""

import sys
from unittest import mock

from commands import BOTS, GAMES
from ladder import show

from dicecourt import run_tournament
from dicecourt.tournament import formats
from dicecourt.tournament.schedule.stages import next_stage, stage_among

SEED = 20270102


def everyone_until_settled(schedule, tally):
    return next_stage(schedule, tally) and stage_among(list(range(schedule.entrants)), schedule, tally)


def play(game, **settings):
    bots = [f"{path.stem}={path}" for path in sorted((BOTS / "independent").glob(f"*_{game}_*.py"))]
    results = run_tournament(game, [*bots, "greedy", "expert"], players=2, settle=3, seed=SEED, **settings)
    print(results, end="\n\n", file=sys.stderr, flush=True)
    assert results.settled
    return results.games


if __name__ == "__main__":
    rows = []
    for game in sys.argv[1:] or GAMES:
        games = [play(game), play(game, adjust_luck=True)]
        with mock.patch.object(formats, "next_stage", everyone_until_settled):
            alike = play(game)
        rows.append([game, f"{alike:,}", *[f"{each:,} ({alike / each:.1f} times fewer)" for each in games]])
    show(["Games to settle three places", "All pairs alike", "`--settle`", "With `--adjust-luck` too"], rows)
