"""Takes the ratios in measures.py, and fails if one is worse than its recorded value by more than the tolerance.

A target is only reported. It says where the project wants to be, so missing it is not a regression.
"""

import argparse
import json
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

TOLERANCE = 0.2
RECORDED = Path(__file__).with_name("ratios.json")


class Measure(NamedTuple):
    title: str
    game: str
    prepare: Callable  # takes the game and the size, and returns two functions: our figure and the one to divide by
    higher_is_better: bool
    target: float | None
    rounds: int = 3
    shows_rate: bool = False

    @property
    def key(self):
        return f"{self.prepare.__name__} {self.game}"

    def gain(self, ratio, reference):
        """Return the share by which the ratio is better than the reference. It is negative if the ratio is worse."""
        return ratio / reference - 1 if self.higher_is_better else 1 - ratio / reference

    def has_regressed(self, ratio, recorded):
        return recorded is not None and self.gain(ratio, recorded) < -TOLERANCE


def take(measure, size, recorded):
    """Time both sides in turn, and return the best of ours and its ratio to the best of theirs.

    An apparent regression gets up to three times the rounds, since a busy machine can spoil a few in a row.
    """
    ours, theirs = measure.prepare(measure.game, size)
    best = max if measure.higher_is_better else min
    our_figures, their_figures = [], []
    for _ in range(3):
        for _ in range(measure.rounds):
            their_figures.append(theirs())
            our_figures.append(ours())
        ratio = best(our_figures) / best(their_figures)
        if not measure.has_regressed(ratio, recorded):
            break
    return best(our_figures), ratio


def cell(measure, figure, ratio):
    text = f"{ratio:.3g}" + (f" ({figure / 1e6:.2f} M/s)" if measure.shows_rate else "")
    if measure.target is not None and (gain := measure.gain(ratio, measure.target)) < 0:
        text += f", **{-gain:.0%} {'short' if measure.higher_is_better else 'over'}**"
    return text


def table(cells):
    """Lay out the cells, which are keyed by measure, as the table of docs/speed.md."""
    games = list(dict.fromkeys(measure.game for measure in cells))
    rows = []
    for title in dict.fromkeys(measure.title for measure in cells):
        row = {measure.game: measure for measure in cells if measure.title == title}
        targets = "; ".join(dict.fromkeys(f"{each.target:g}" for each in row.values() if each.target is not None))
        bound = "at least" if next(iter(row.values())).higher_is_better else "at most"
        rows.append([title, f"{bound} {targets}" if targets else "none", *[cells.get(row.get(game)) for game in games]])
    return tabulate(rows, ["Ratio", "Target", *map(str.title, games)], "github", disable_numparse=True)


def main(measures, arguments=None):
    """Return the exit status: 1 if a ratio has regressed or has no recorded value."""
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("words", nargs="*", help="take only the ratios whose keys contain one of these")
    parser.add_argument("--record", action="store_true", help="keep the ratios as the values to compare with")
    parser.add_argument("--file", type=Path, default=RECORDED, help="where the values are kept")
    parser.add_argument("--size", type=float, default=1, help="multiply the numbers of games by this, for a quick try")
    options = parser.parse_args(arguments)
    file = options.file
    chosen = [each for each in measures if any(word in each.key for word in options.words or [""])]
    if not chosen:
        parser.error(f"no key contains any of these words; the keys are {', '.join(each.key for each in measures)}")
    stored = json.loads(file.read_text()) if file.exists() else {"size": options.size, "ratios": {}}
    if stored["size"] != options.size:
        parser.error(f"{file} was recorded with --size {stored['size']:g}; give another --file")

    cells, failures = {}, []
    for measure in chosen:
        recorded = None if options.record else stored["ratios"].get(measure.key)
        figure, ratio = take(measure, options.size, recorded)
        cells[measure] = cell(measure, figure, ratio)
        line = f"{measure.key}: {ratio:.3g}"
        if options.record:
            stored["ratios"][measure.key] = float(f"{ratio:.4g}")
            file.write_text(json.dumps(stored, indent=2) + "\n")
        elif recorded is None:
            failures.append(f"{line} has no recorded value; record one with --record")
        else:
            gain = measure.gain(ratio, recorded)
            line += f", {abs(gain):.0%} {'worse' if gain < 0 else 'better'} than the recorded {recorded:.3g}"
            if measure.has_regressed(ratio, recorded):
                failures.append(f"{line}, and the tolerance is {TOLERANCE:.0%}")
        print(line, file=sys.stderr, flush=True)
    print(f"\n{table(cells)}\n\nPython {platform.python_version()} on {platform.machine()}")
    for failure in failures:
        print(f"FAILED {failure}")
    return 1 if failures else 0


if __name__ == "__main__":
    from measures import MEASURES

    sys.exit(main(MEASURES))
