"""Prints the figures of `champion` and the judges, for the pages ladder, statistics and analysis in docs/reference.

    python benchmarks/judges.py [GAME...]

It takes about 20 CPU-minutes for each game. Its seed was used in neither training nor tuning.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from ladder import show

from dicecourt import load_judge, run_tournament
from dicecourt.analysis.judges import Meters
from dicecourt.core.state import state_around
from dicecourt.referee.replayer import Visitor
from dicecourt.referee.transcripts.files import passages_and_errors_in
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.verdicts import RefereedGame
from dicecourt.reports.formats import duration
from dicecourt.tournament.verify.luck import luck_in

SEED = 20261229
SLOPPY = f"sloppy={Path(__file__).parent / 'bots' / 'sloppy.py'}"
MATCHES = {
    "champion expert": 800,
    "champion master": 600,
    "champion greedy": 300,
    "champion expert expert expert": 400,
    "master expert": 600,
    "sloppy greedy": 2000,
    "sloppy greedy greedy greedy": 800,
    "greedy greedy": 1000,
}
DEEP = "master expert"
CALIBRATED = "champion master", "champion expert expert expert", "sloppy greedy"
BANDS = 0, 0.1, 0.3, 0.45, 0.55, 0.7, 0.9, 1.01


def first_row(game, match, **settings):
    bots = [SLOPPY if name == "sloppy" else name for name in match.split()]
    results = run_tournament(game, bots, pairing=len(set(bots)) > 1, **settings)  # a pair of twins always ties
    return next(row for row in results.standings if row.name == results.setup.labels[0])


def logged(log):
    rulebook = Rulebook()
    return list(passages_and_errors_in([str(log)], rulebook)), rulebook


def cost_of_luck(log, depth=0):
    """The CPU seconds that measuring the luck takes, for one game of this log."""
    games, rulebook = logged(log)
    meters = Meters(depth=depth)
    list(luck_in(games[:10], rulebook, meters, 1))  # the judge fills its tables
    start = time.process_time()
    timed = games[: 30 if depth else 200]
    list(luck_in(timed, rulebook, meters, 1))
    return (time.process_time() - start) / len(timed)


class Forecasts(Visitor):
    """The judge's chances before each roll."""

    def __init__(self, judge):
        self.judge, self.chances, self.turns = judge, [], -1

    def before(self, replayer, seat, code):
        state = replayer.state
        if state.chance and not state.setting_up and state.turns != self.turns:
            self.turns = state.turns
            self.chances.append(self.judge.chances(state_around(state)))


def calibration(game, log):
    """For each band of the chance given: its mean, and the mean score with its 95% margin over whole games."""
    games, rulebook = logged(log)
    judge, sums = load_judge(game), []
    for passage in games:
        forecasts = Forecasts(judge)
        scores = RefereedGame(passage, rulebook, forecasts).replayer.state.scores()
        given = np.array(forecasts.chances)
        scored = np.broadcast_to(scores, given.shape)
        sums.append([np.histogram(given, BANDS, weights=each)[0] for each in (np.ones_like(given), given, scored)])
    cases, given, scored = np.array(sums).transpose(1, 0, 2)
    count = np.maximum(cases.sum(0), 1)
    margins = 1.96 * np.sqrt(((scored - cases * scored.sum(0) / count) ** 2).sum(0)) / count
    rows = zip(given.sum(0) / count, scored.sum(0) / count, margins, (cases > 0).sum(0), strict=True)
    return [f"{said:.2f}: {score:.2f} ± {margin:.2f}" if games >= 30 else "" for said, score, margin, games in rows]


def coverage(game, runs=100):
    """How many short runs' adjusted intervals hold the plain score of a long one, and the mean of their errors."""
    truth = first_row(game, "sloppy greedy", games=40_000, seed=SEED - 1).score
    rows = [first_row(game, "sloppy greedy", games=30, seed=SEED + 1 + run, adjust_luck=True) for run in range(runs)]
    errors = [row.adjusted_score - truth for row in rows]
    margin = 1.96 * np.sqrt(np.var(errors) / runs + 0.25 / 40_000)
    covered = sum(row.adjusted_low <= truth <= row.adjusted_high for row in rows)
    return f"{covered} of {runs} intervals cover; the mean error is {np.mean(errors):+.4f} ± {margin:.4f}"


def figures(game, match, games, log, depth=0):
    row = first_row(game, match, games=games, seed=SEED, adjust_luck=True, luck_depth=depth, log=log)
    saved = ((row.score_high - row.score_low) / (row.adjusted_high - row.adjusted_low)) ** 2
    score = f"{row.adjusted_score:.3f} ({row.adjusted_low:.3f} to {row.adjusted_high:.3f})"
    times = duration(row.mean_cpu_time), duration(cost_of_luck(log, depth))
    return [games, f"{row.score:.3f}", score, f"{saved:.1f}", *times]


def measure(game, folder):
    rows = [[match, *figures(game, match, games, folder / match)] for match, games in MATCHES.items()]
    rows.append([f"{DEEP}, at depth 1", *figures(game, DEEP, MATCHES[DEEP], folder / "deep", depth=1)])
    show([game, "Games", "Score", "Adjusted", "Games saved", "A decision", "Luck, a game"], rows)
    show(CALIBRATED, list(zip(*[calibration(game, folder / match) for match in CALIBRATED], strict=True)))
    print(coverage(game), end="\n\n", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("switchboard", "ireland"):
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, Path(scratch))
