"""Hands out a contest's rounds in portions, so that it can end at a whole round when its time is up."""

import time
from collections.abc import Callable, Iterator

_PORTIONS = 20  # in the whole time. A portion may take longer than its forerunner foretold, so none should be long


class Pace:
    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._started = time.monotonic()
        self._deals_a_second = 0.0  # in the last portion

    @property
    def is_over(self) -> bool:
        """Say whether the time is up. It never is until something has been played."""
        return self._seconds is not None and self._deals_a_second > 0 and self._seconds_left() <= 0

    def _seconds_left(self) -> float:
        assert self._seconds is not None
        return self._started + self._seconds - time.monotonic()

    def portions(self, rounds: range, deals_in: Callable[[range], int] = len) -> Iterator[range]:
        """Yield the rounds, as far as time allows. The caller plays each portion before it asks for the next.

        `deals_in` says how much there is to play in some rounds. A round with nothing to play is never left out.
        """
        if self._seconds is None:
            yield rounds
            return
        size = 1
        while rounds:
            allowed = self._deals_a_second * min(self._seconds_left(), self._seconds / _PORTIONS)
            while (deals := deals_in(rounds[:size])) > max(0, allowed) and size > 1:
                size //= 2
            if deals and self.is_over:
                return
            began = time.monotonic()
            yield rounds[:size]
            if deals:
                self._deals_a_second = deals / max(time.monotonic() - began, 1e-6)
            rounds = rounds[size:]
            size *= 4
