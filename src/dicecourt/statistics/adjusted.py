"""Intervals for scores less luck, which are not confined to 0 to 1 in any one deal."""

import math
from collections.abc import Sequence

from dicecourt.statistics.intervals import PRIOR_DEALS, Estimate, Z, elo_at
from dicecourt.statistics.rounds import round_scatter, widening


def prior_deals(deals: float) -> float:
    """The weight of all-or-nothing deals. That of plain scores would swamp so small a variance."""
    return max(0.25, PRIOR_DEALS / max(deals, 1))


def adjusted_interval(count: int, total: float, squares: float, rounds: Sequence[float] = ()) -> Estimate:
    """From the sums of the deals' points a game and of their squares; and of each round's, if tables share deals."""
    mean = min(1.0, max(0.0, total / max(count, 1)))
    if count < 2 or len(rounds) == 1:
        return Estimate(mean, 0.0, 1.0)
    variance = (max(0.0, squares - total**2 / count) + prior_deals(count) / 4) * widening(count)
    if rounds:
        variance = max(variance, round_scatter([[each] for each in rounds])[0][0])
    half = Z * math.sqrt(variance) / count
    return Estimate(mean, max(0.0, mean - half), min(1.0, mean + half))


def adjusted_elo(score: Estimate, deals: int, seats: int) -> Estimate:
    """The lead over equal opponents, kept finite as a plain whitewash is."""
    margin = 0.25 / (max(deals, 1) * seats)
    edges = zip(score, (margin, margin / 10, margin / 10), strict=True)
    value, low, high = [elo_at(min(max(each, edge), 1 - edge), seats) for each, edge in edges]
    return Estimate(value, min(low, value), max(high, value))
