"""Ranking 1,000 entrants may take a few times as long as the same number of games among ten."""

import pytest
from commands import DICECOURT, cost_of


@pytest.mark.parametrize("seats", [2, 4])
def test_large_field(compare, seats):
    def seconds(entrants):
        bots = [f"bot{number}=random" for number in range(entrants)]
        return cost_of(DICECOURT, "run", "ireland", *bots, "--players", seats, "--games", 5040, "--seed", 1).seconds

    work = f"1,000 entrants against 10, at tables of {seats}: seconds"
    compare(work, "ireland", lambda: seconds(1000), lambda: seconds(10), at_most=10, best=min, rounds=1)
