"""95% intervals that take the deal, not the game, as the unit."""

import math
from collections.abc import Mapping
from typing import NamedTuple

Z = 1.959963984540054
PRIOR_DEALS = 2  # the weight of the assumption that a deal is all or nothing, against what was seen


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def score_interval(deals: Mapping[float, int], most_flips: float = math.inf) -> Estimate:
    """`deals` counts the deals by their points a game.

    Wilson's interval, on as many coin flips as would give the mean the variance that the deals show.
    """
    count = sum(deals.values())
    if count == 0:
        return Estimate(0.0, 0.0, 1.0)
    mean = min(1.0, math.fsum(score * times for score, times in deals.items()) / count)
    spread = _spread(deals, mean)
    coin = mean * (1 - mean)
    share_of_coin = (spread / coin + PRIOR_DEALS) / (count - 1 + PRIOR_DEALS) if coin > 0 else 1
    flips = min(count / min(share_of_coin, 1), most_flips)
    centre = (mean + Z**2 / (2 * flips)) / (1 + Z**2 / flips)
    half = Z * math.sqrt(coin / flips + (Z / (2 * flips)) ** 2) / (1 + Z**2 / flips)
    return Estimate(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)))


def _spread(deals: Mapping[float, int], mean: float) -> float:
    return math.fsum((score - mean) ** 2 * times for score, times in deals.items())


def score_at(elo: float, seats: int) -> float:
    """The points a game of a player this far above each of the others."""
    return 1 / (1 + (seats - 1) * math.pow(10, -elo / 400))


def elo_at(score: float, seats: int) -> float:
    return 400 * math.log10((seats - 1) * score / (1 - score))


def elo_interval(deals: Mapping[float, int], seats: int = 2) -> Estimate:
    """The lead over equal opponents. A whitewash counts as a quarter of a game short of one, to stay finite."""
    score, count = score_interval(deals), max(sum(deals.values()), 1)
    half = Z * math.sqrt(_spread(deals, score.value)) / count
    # With ample data, the normal interval that chess testers quote. It is too narrow where the two disagree.
    if 2 * half > 0.97 * (score.high - score.low) and 4 * half < min(score.value, 1 - score.value):
        score = Estimate(score.value, score.value - half, score.value + half)
    margin = 0.25 / (count * seats)
    value = min(max(score.value, margin), 1 - margin)
    low, high = max(min(score.low, value), margin / 10), min(max(score.high, value), 1 - margin / 10)
    return Estimate(*[elo_at(each, seats) for each in (value, low, high)])
