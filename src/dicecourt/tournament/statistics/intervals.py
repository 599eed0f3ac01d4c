"""95% intervals for scores and Elo leads. Their unit is the deal, because the games of one deal are not independent.

In a league all the tables of a round share a deal, so there only whole rounds are independent.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Z = 1.959963984540054
PRIOR_DEALS = 2  # the variance is estimated as if this many all-or-nothing deals had also been seen
_STUDENT_T = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}  # by degrees of freedom

Matrix = list[list[float]]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def score_interval(deals: Mapping[float, int], max_flips: float = math.inf) -> Estimate:
    """Return Wilson's interval, on as many coin flips as would give the mean the variance that the deals show.

    `deals` maps a deal's points per game to the number of deals that scored so.
    """
    count = sum(deals.values())
    if count == 0:
        return Estimate(0.0, 0.0, 1.0)
    mean = min(1.0, math.fsum(score * times for score, times in deals.items()) / count)
    spread = _spread(deals, mean)
    coin = mean * (1 - mean)
    share_of_coin = (spread / coin + PRIOR_DEALS) / (count - 1 + PRIOR_DEALS) if coin > 0 else 1
    flips = min(count / min(share_of_coin, 1), max_flips)
    centre = (mean + Z**2 / (2 * flips)) / (1 + Z**2 / flips)
    half = Z * math.sqrt(coin / flips + (Z / (2 * flips)) ** 2) / (1 + Z**2 / flips)
    return Estimate(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)))


def _spread(deals: Mapping[float, int], mean: float) -> float:
    return math.fsum((score - mean) ** 2 * times for score, times in deals.items())


def score_at(elo: float, seats: int) -> float:
    """Return the points per game of a player who is this far above each opponent."""
    return 1 / (1 + (seats - 1) * math.pow(10, -elo / 400))


def elo_at(score: float, seats: int) -> float:
    return 400 * math.log10((seats - 1) * score / (1 - score))


def elo_interval(deals: Mapping[float, int], seats: int = 2) -> Estimate:
    """Return the lead over equal opponents."""
    score = score_interval(deals)
    count = max(sum(deals.values()), 1)
    half = Z * math.sqrt(_spread(deals, score.value)) / count
    # Chess testers quote the normal interval. It is used where it agrees with Wilson's, and is too narrow elsewhere.
    if 2 * half > 0.97 * (score.high - score.low) and 4 * half < min(score.value, 1 - score.value):
        score = Estimate(score.value, score.value - half, score.value + half)
    return finite_elo(score, count, seats)


def finite_elo(score: Estimate, deals: int, seats: int) -> Estimate:
    """Return the lead that gives this score. To keep it finite, winning every game counts as a quarter game less."""
    margin = 0.25 / (max(deals, 1) * seats)
    value = min(max(score.value, margin), 1 - margin)
    low, high = max(min(score.low, value), margin / 10), min(max(score.high, value), 1 - margin / 10)
    return Estimate(*[elo_at(each, seats) for each in (value, low, high)])


def widening(rounds: int) -> float:
    """Return what turns a sum of squares over rounds into the variance of their total, widened from Z to Student's t.

    The quantile comes from a table and then from the Cornish-Fisher series. SciPy's exact one would be slow to import,
    and differs enough that the intervals of published leagues would no longer verify.
    """
    free = rounds - 1
    t = _STUDENT_T.get(free) or Z + (Z**3 + Z) / (4 * free) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * free**2)
    return rounds / free * (t / Z) ** 2


def flips_worth(scores: Sequence[float]) -> float:
    """Return how many coin flips these rounds' scores are worth. Each round is worth at least one."""
    count = len(scores)
    mean = math.fsum(scores) / len(scores)
    if count == 1 or not 0 < mean < 1:
        return count
    variance = math.fsum((score - mean) ** 2 for score in scores) * widening(count) / count**2
    return max(count, mean * (1 - mean) / variance) if variance else math.inf


def round_scatter(rounds: Sequence[Sequence[float]]) -> Matrix:
    """Return the covariance of the players' total points, from their points in each of two or more rounds."""
    columns = []
    for points in zip(*rounds, strict=True):
        mean = math.fsum(points) / len(points)
        columns.append([each - mean for each in points])
    factor = widening(len(rounds))
    return [[factor * sum(map(float.__mul__, one, other)) for other in columns] for one in columns]


def prior_deals(deals: float) -> float:
    """Return PRIOR_DEALS for luck-adjusted scores, whose variance is so small that the usual weight would swamp it."""
    return max(0.25, PRIOR_DEALS / max(deals, 1))


def adjusted_interval(count: int, total: float, squares: float, rounds: Sequence[float] = ()) -> Estimate:
    """Return the interval of a luck-adjusted score, which in a single deal may lie outside 0 to 1.

    `total` and `squares` are the sums of the deals' points per game and of their squares. `rounds` has the total of
    each round, if tables share deals.
    """
    mean = min(1.0, max(0.0, total / max(count, 1)))
    if count < 2 or len(rounds) == 1:
        return Estimate(mean, 0.0, 1.0)
    variance = (max(0.0, squares - total**2 / count) + prior_deals(count) / 4) * widening(count)
    if rounds:
        variance = max(variance, round_scatter([[each] for each in rounds])[0][0])
    half = Z * math.sqrt(variance) / count
    return Estimate(mean, max(0.0, mean - half), min(1.0, mean + half))
