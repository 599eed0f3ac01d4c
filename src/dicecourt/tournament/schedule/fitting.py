"""Fits ratings to a tally, with its plain or its luck-adjusted points."""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dicecourt.tournament.schedule.outcomes import point
from dicecourt.tournament.schedule.tables import Table
from dicecourt.tournament.schedule.tally import Tally, unit
from dicecourt.tournament.statistics.ratings import Fit, chances_at, fit_ratings

Rounds = Sequence[Sequence[float]]  # everyone's points in each round, where a round's tables share a deal
_RUNAWAY = 4000  # Elo
_CLEAR_MISFIT = 3  # standard errors


def plain_fit(tally: Tally, entrants: int, rounds: Rounds = ()) -> Fit:
    whole = point(tally.seats)
    deals = [(table, [each / whole for each in points], n) for (table, points), n in sorted(tally.deals.items())]
    return fit_ratings(entrants, deals, rounds)


def adjusted_fit(tally: Tally, entrants: int, rounds: Rounds = (), anchor: int | None = None) -> Fit:
    """Fit ratings to the tables' adjusted means.

    No rating fits less than no points. Only then are the means clipped, since that biases them.
    """
    seats = tally.seats
    whole = unit(seats)
    means = []
    within = [[0.0] * entrants for _ in range(entrants)]
    for table, (count, *sums) in sorted(tally.adjusted.items()):
        means.append((table, [each / (whole * count) for each in sums[:seats]], count))
        for (place, entrant), (at, other) in itertools.product(enumerate(table), repeat=2):
            product = sums[seats * (place + 1) + at]
            within[entrant][other] += (count * product - sums[place] * sums[at]) / (count * whole**2)
    with contextlib.suppress(ArithmeticError, ValueError):
        fit = fit_ratings(entrants, means, rounds, within)
        if all(abs(end) < _RUNAWAY for rating in fit.ratings(anchor) for end in rating):
            return fit
    clipped = []
    for table, points, count in means:
        kept = [max(0.0, each) for each in points]
        clipped.append((table, [each * len(table) / sum(kept) for each in kept], count))
    return fit_ratings(entrants, clipped, rounds, within)


def sharpest_fit(tally: Tally, entrants: int) -> Fit:
    """Return the fit on which `--settle` decides."""
    return adjusted_fit(tally, entrants) if tally.adjusted else plain_fit(tally, entrants)


def misfits(tally: Tally, fit: Fit) -> list[tuple[int, int]]:
    """Return the pairs whose results against each other are clearly not what their ratings predict."""
    weights = [math.exp(strength) for strength in fit.strengths]
    surprises: defaultdict[tuple[int, int], float] = defaultdict(float)
    squares: defaultdict[tuple[int, int], float] = defaultdict(lambda: 1.0)  # so that no few deals can count
    for table, one, other, count, gaps, gaps_squared in _gaps(tally):
        chances = chances_at(weights, table)
        expected = tally.seats * (chances[one] - chances[other])
        pair = table[one], table[other]
        surprises[pair] += gaps - count * expected
        squares[pair] += gaps_squared - 2 * expected * gaps + count * expected**2
    return [pair for pair, surprise in surprises.items() if surprise**2 > _CLEAR_MISFIT**2 * squares[pair]]


def _gaps(tally: Tally) -> Iterator[tuple[Table, int, int, int, float, float]]:
    """Yield a table, two of its members, some deals, and the sums of the gap in their points and of its square."""
    seats = tally.seats
    pairs = list(itertools.combinations(range(seats), 2))
    if tally.adjusted:
        whole = unit(seats)
        for table, (count, *sums) in sorted(tally.adjusted.items()):
            products = sums[seats:]
            for a, b in pairs:
                squared = products[a * seats + a] + products[b * seats + b] - 2 * products[a * seats + b]
                yield table, a, b, count, (sums[a] - sums[b]) / whole, squared / whole**2
    else:
        whole = point(seats)
        for (table, points), count in sorted(tally.deals.items()):
            for a, b in pairs:
                gap = (points[a] - points[b]) / whole
                yield table, a, b, count, count * gap, count * gap**2
