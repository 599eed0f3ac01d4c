"""Luck-adjusted scores and ratings, from a tally."""

import contextlib
from collections.abc import Mapping

from dicecourt.tournament.schedule.tally import Tally, unit
from dicecourt.tournament.statistics.intervals import Estimate, Matrix, adjusted_interval
from dicecourt.tournament.statistics.ratings import Deals, fit_ratings

ADJUSTED_KEYS = (
    "adjusted_score", "adjusted_low", "adjusted_high", "adjusted_elo", "adjusted_elo_low", "adjusted_elo_high",
)  # fmt: skip
_RUNAWAY = 4000  # Elo


def adjusted_figures(
    tally: Tally, entrants: int, anchor: int | None, by_round: Mapping[int, list[int]]
) -> list[dict[str, float]]:
    """Return each entrant's `ADJUSTED_KEYS`. `by_round` has adjusted points, where a round's tables share a deal."""
    seats = tally.seats
    whole = unit(tally.seats)
    counts = [0] * entrants
    totals = [0] * entrants
    squares = [0] * entrants
    means = []
    within = [[0.0] * entrants for _ in range(entrants)]
    for table, (count, *sums) in sorted(tally.adjusted.items()):
        means.append((table, [each / (whole * count) for each in sums[:seats]], count))
        for place, entrant in enumerate(table):
            products = sums[seats * (place + 1) :]
            counts[entrant] += count
            totals[entrant] += sums[place]
            squares[entrant] += products[place]
            for at, other in enumerate(table):
                within[entrant][other] += (count * products[at] - sums[place] * sums[at]) / (count * whole**2)
    rounds = [[each / whole for each in points] for _, points in sorted(by_round.items())]
    ratings = _ratings(means, anchor, rounds, within)
    deal = whole * seats
    figures = []
    for entrant, count in enumerate(counts):
        own_rounds = [points[entrant] / seats for points in rounds]
        score = adjusted_interval(count, totals[entrant] / deal, squares[entrant] / deal**2, own_rounds)
        figures.append(dict(zip(ADJUSTED_KEYS, (*score, *ratings[entrant]), strict=True)))
    return figures


def _ratings(means: Deals, anchor: int | None, rounds: list[list[float]], within: Matrix) -> list[Estimate]:
    """Fit ratings to the tables' adjusted means.

    No rating fits less than no points. Only then are the means clipped, since that biases them.
    """
    with contextlib.suppress(ArithmeticError, ValueError):
        ratings = fit_ratings(len(within), means, anchor, rounds, within)
        if all(abs(end) < _RUNAWAY for rating in ratings for end in rating):
            return ratings
    clipped = []
    for table, points, count in means:
        kept = [max(0.0, each) for each in points]
        clipped.append((table, [each * len(table) / sum(kept) for each in kept], count))
    return fit_ratings(len(within), clipped, anchor, rounds, within)
