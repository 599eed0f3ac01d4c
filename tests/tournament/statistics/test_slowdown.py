import random

import pytest

from dicecourt.tournament.statistics.sequential import AMPLE_DEALS, SlowdownTest


def verdict(factor_of, seed):
    test, rng = SlowdownTest(25), random.Random(seed)
    for deal in range(AMPLE_DEALS):
        new, old = (0.05 * factor * rng.lognormvariate(0, 0.3) for factor in (factor_of(deal), 1))
        if (passed := test.add((new, 50), (old, 50))) is not None:
            return passed
    return None


@pytest.mark.parametrize(("factor", "passed"), [(0.5, True), (1, True), (2, False)])
def test_noise_does_not_change_the_verdict(factor, passed):
    assert {verdict(lambda deal: factor, seed) for seed in range(40)} == {passed}


def test_a_bot_that_is_very_slow_now_and_then_fails():
    assert verdict(lambda deal: 20 if deal % 10 == 3 else 1, 1) is False


def test_bots_that_never_decide_get_no_verdict():
    test = SlowdownTest(25)
    assert {test.add((0, 0), (0, 0)) for _ in range(AMPLE_DEALS)} == {None}
