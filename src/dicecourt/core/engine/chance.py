"""The odds of the roll or card that is due, found by running the game's own `draw` on every number that it can get."""

import math

from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import EngineState

_MOST_WAYS = 50_000
_MOST_NUMBERS = 64  # for one event; a `draw` that tries again until it is content would never end


class _Odometer(RandomSource):
    """Gives each sequence of answers to `below` in turn."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.bounds: list[int] = []
        self.used = 0

    def word(self, stream: int) -> int:
        raise ValueError("the outcomes cannot be listed: this game's draw uses word(), not below()")

    def below(self, stream: int, bound: int) -> int:
        if bound < 1:
            raise ValueError(f"cannot draw below {bound}")
        if self.used == len(self.numbers):
            if self.used == _MOST_NUMBERS or bound > _MOST_WAYS:
                raise _too_many()
            self.numbers.append(0)
            self.bounds.append(bound)
        self.used += 1
        return self.numbers[self.used - 1]

    def advance(self) -> bool:
        self.used = 0
        while self.numbers and self.numbers[-1] + 1 == self.bounds[-1]:
            self.numbers.pop()
            self.bounds.pop()
        if not self.numbers:
            return False
        self.numbers[-1] += 1
        return True


def _too_many() -> ValueError:
    return ValueError(f"the outcomes cannot be listed: this game's draw can go over {_MOST_WAYS:,} ways")


def weighted_outcomes(state: EngineState) -> list[tuple[int, int]]:
    """Each code that can come next, in order, with a whole weight: its chance is its share of their sum."""
    if state.over or not state.chance:
        return []
    odometer, scratch = _Odometer(), state.clone()
    ways: list[tuple[int, int]] = []  # a code, which comes this way one time in so many
    while True:
        code = scratch.draw(odometer)
        ways.append((code, math.prod(odometer.bounds)))
        if not odometer.advance():
            break
        if len(ways) == _MOST_WAYS:
            raise _too_many()
        scratch.copy_from(state)  # a plugin's `draw` may have changed it
    total = math.lcm(*{one_in for _, one_in in ways})
    weights: dict[int, int] = {}
    for code, one_in in ways:
        weights[code] = weights.get(code, 0) + total // one_in
    return sorted(weights.items())
