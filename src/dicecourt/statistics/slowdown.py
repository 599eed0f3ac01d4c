"""A sequential test of whether one bot uses more CPU time for a decision than another, beyond a limit."""

import math

FEWEST_DEALS, AMPLE_DEALS = 12, 400
_FEWEST_SECONDS = 0.25  # of both bots together: less is at the mercy of one interruption
_ERRORS = 4  # standard errors; wide, since the test looks after every deal

Usage = tuple[float, int]  # seconds, and decisions


class SlowdownTest:
    """On the ratio of totals, since a median would hide a bot that is very slow now and then."""

    def __init__(self, limit: float) -> None:
        """`limit` is in percent."""
        self._limit = math.log1p(limit / 100)
        self._deals: list[tuple[float, float, float, float]] = []
        self._totals = [0.0] * 4

    @property
    def times(self) -> tuple[float, float] | None:
        """The new and the old bot's seconds a decision, once both are known."""
        totals = self._totals
        return (totals[0] / totals[1], totals[2] / totals[3]) if all(totals) else None

    def add(self, new: Usage, old: Usage) -> bool | None:
        """Take one more deal. True is within the limit, False is beyond it, and None asks for more."""
        self._deals.append((*new, *old))
        totals = self._totals = [total + each for total, each in zip(self._totals, self._deals[-1], strict=True)]
        count, times = len(self._deals), self.times
        if times is None or count < FEWEST_DEALS:
            return None
        excess = math.log(times[0] / times[1]) - self._limit
        if count >= AMPLE_DEALS:
            return excess <= 0
        # The delta method: each deal's pull on the logarithm of the ratio.
        pulls = [a / totals[0] - b / totals[1] - c / totals[2] + d / totals[3] for a, b, c, d in self._deals]
        error = math.hypot(*pulls) * math.sqrt(count / (count - 1))
        is_clear = abs(excess) > _ERRORS * error and totals[0] + totals[2] >= _FEWEST_SECONDS
        return excess <= 0 if is_clear else None
