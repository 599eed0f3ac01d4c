"""What a league's rounds say of its uncertainty. Their tables share a deal, so only whole rounds are independent."""

import math
from collections.abc import Sequence

from dicecourt.statistics.intervals import Z
from dicecourt.statistics.matrices import Matrix

_STUDENT = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}  # where the series below is poor


def widening(rounds: int) -> float:
    """Turns a sum of squares over rounds into the variance of their total, widened from Z to Student's t."""
    free = rounds - 1
    t = _STUDENT.get(free) or Z + (Z**3 + Z) / (4 * free) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * free**2)
    return rounds / free * (t / Z) ** 2


def flips_worth(scores: Sequence[float]) -> float:
    """How many coin flips these rounds' points a game are worth: at least one each."""
    count, mean = len(scores), math.fsum(scores) / len(scores)
    if count == 1 or not 0 < mean < 1:
        return count
    variance = math.fsum((score - mean) ** 2 for score in scores) * widening(count) / count**2
    return max(count, mean * (1 - mean) / variance) if variance else math.inf


def round_scatter(rounds: Sequence[Sequence[float]]) -> Matrix:
    """The covariance of the players' total points, from their points in each of two rounds or more."""
    columns = []
    for points in zip(*rounds, strict=True):
        mean = math.fsum(points) / len(points)
        columns.append([each - mean for each in points])
    factor = widening(len(rounds))
    return [[factor * sum(map(float.__mul__, one, other)) for other in columns] for one in columns]
