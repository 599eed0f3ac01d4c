"""The sequential tests of `compare`: whether a bot is stronger than another, and whether it is too much slower."""

import math
from collections import Counter
from collections.abc import Mapping

from dicecourt.tournament.statistics.intervals import score_at

EMPTY_COUNT = 0.001
_GRID = 960  # an adjusted score is rounded to this many steps in a point
MIN_DEALS = 12
AMPLE_DEALS = 400
_MIN_SECONDS = 0.25  # for both bots together; with less, one interruption could decide the test
_ERRORS = 4  # this many standard errors make a verdict; it is wide because the test looks after every deal
Usage = tuple[float, int]  # seconds, and decisions


def log_likelihood_ratio(deals: Mapping[float, float], score0: float, score1: float) -> float:
    """Return the exact generalised ratio. `deals` counts the deals by points per game, and must have keys 0 and 1."""
    counts = [(value, count or EMPTY_COUNT) for value, count in deals.items()]
    return _log_likelihood(counts, score1) - _log_likelihood(counts, score0)


def _log_likelihood(counts: list[tuple[float, float]], mean: float) -> float:
    """Compare the likeliest distribution with this mean, `p / (1 + t * (value - mean))`, to the observed `p`."""
    low = -1 / (max(counts)[0] - mean)
    high = 1 / (mean - min(counts)[0])
    t = 0.0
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
    """The sequential probability ratio test of "no better than elo0" against "at least elo1"."""

    def __init__(self, elo0: float, elo1: float, alpha: float, beta: float, seats: int = 2) -> None:
        self.scores = score_at(elo0, seats), score_at(elo1, seats)
        self.lower, self.upper = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
        self.deals: Counter[float] = Counter({halves / (2 * seats): 0 for halves in range(2 * seats + 1)})
        self.llr = 0.0

    def add_adjusted(self, score: float) -> bool | None:
        """Do as `add` does for a luck-adjusted score, which is rounded so that the cost of a step stays bounded."""
        return self.add(round(score * _GRID) / _GRID)

    def add(self, score: float) -> bool | None:
        """Take one more deal. True accepts elo1, False accepts elo0, and None asks for more."""
        self.deals[score] += 1
        self.llr = log_likelihood_ratio(self.deals, *self.scores)
        if self.llr >= self.upper:
            return True
        return False if self.llr <= self.lower else None


class SlowdownTest:
    """Tests whether the new bot takes more CPU time for a decision than the old one, beyond a limit.

    It compares total times, since a median would hide a bot that is very slow now and then.
    """

    def __init__(self, limit: float) -> None:
        """Start a test of whether the new bot is more than `limit` percent slower."""
        self._limit = math.log1p(limit / 100)
        self._deals: list[tuple[float, float, float, float]] = []
        self._totals = [0.0] * 4

    @property
    def times(self) -> tuple[float, float] | None:
        """Return the new and the old bot's seconds per decision, once both are known."""
        totals = self._totals
        return (totals[0] / totals[1], totals[2] / totals[3]) if all(totals) else None

    def add(self, new: Usage, old: Usage) -> bool | None:
        """Take one more deal. True is within the limit, False is beyond it, and None asks for more."""
        self._deals.append((*new, *old))
        totals = self._totals = [total + each for total, each in zip(self._totals, self._deals[-1], strict=True)]
        count = len(self._deals)
        times = self.times
        if times is None or count < MIN_DEALS:
            return None
        excess = math.log(times[0] / times[1]) - self._limit
        if count >= AMPLE_DEALS:
            return excess <= 0
        # By the delta method, these are each deal's influence on the logarithm of the ratio.
        pulls = [a / totals[0] - b / totals[1] - c / totals[2] + d / totals[3] for a, b, c, d in self._deals]
        error = math.hypot(*pulls) * math.sqrt(count / (count - 1))
        is_clear = abs(excess) > _ERRORS * error and totals[0] + totals[2] >= _MIN_SECONDS
        return excess <= 0 if is_clear else None
