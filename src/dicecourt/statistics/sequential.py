"""The sequential probability ratio test, with the exact generalised likelihood ratio."""

import math
from collections import Counter
from collections.abc import Mapping

from dicecourt.statistics.intervals import score_at

EMPTY_COUNT = 0.001
_GRID = 960  # steps to a point


def log_likelihood_ratio(deals: Mapping[float, float], score0: float, score1: float) -> float:
    """`deals` counts the deals by their points a game, and has the keys 0 and 1 at least."""
    counts = [(value, count or EMPTY_COUNT) for value, count in deals.items()]
    return _log_likelihood(counts, score1) - _log_likelihood(counts, score0)


def _log_likelihood(counts: list[tuple[float, float]], mean: float) -> float:
    """Of the likeliest distribution with this mean, `p / (1 + t * (value - mean))`, against the observed `p`."""
    low, high, t = -1 / (max(counts)[0] - mean), 1 / (mean - min(counts)[0]), 0.0
    for _ in range(200):
        excess = slope = 0.0
        for value, count in counts:
            term = (value - mean) / (1 + t * (value - mean))
            excess += count * term
            slope += count * term * term
        if abs(excess) <= 1e-10 * slope:
            break
        low, high = (t, high) if excess > 0 else (low, t)
        newton = t + excess / slope
        t = newton if low < newton < high else (low + high) / 2
    return -sum([count * math.log1p(t * (value - mean)) for value, count in counts])


class SequentialTest:
    """Between "no better than elo0" and "at least elo1", against equal opponents."""

    def __init__(self, elo0: float, elo1: float, alpha: float, beta: float, seats: int = 2) -> None:
        self.scores = score_at(elo0, seats), score_at(elo1, seats)
        self.lower, self.upper = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
        self.deals: Counter[float] = Counter({halves / (2 * seats): 0 for halves in range(2 * seats + 1)})
        self.llr = 0.0

    def add_adjusted(self, score: float) -> bool | None:
        """For a score less luck, which may be any number. It is rounded, so that a step's cost stays bounded."""
        return self.add(round(score * _GRID) / _GRID)

    def add(self, score: float) -> bool | None:
        """Take one more deal. True accepts elo1, False accepts elo0, and None asks for more."""
        self.deals[score] += 1
        self.llr = log_likelihood_ratio(self.deals, *self.scores)
        return True if self.llr >= self.upper else False if self.llr <= self.lower else None
