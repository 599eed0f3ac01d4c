import itertools
import math
import random
from collections import Counter

import pytest

from dicecourt.tournament.statistics.intervals import elo_interval, score_at, score_interval
from dicecourt.tournament.statistics.ratings import ELO, fit_ratings
from dicecourt.tournament.statistics.sequential import SequentialTest, log_likelihood_ratio


def by_score(*counts):
    return dict(zip((0, 0.25, 0.5, 0.75, 1), counts, strict=True))


# These five figures are from the tests of the fastchess project.
@pytest.mark.parametrize(
    ("counts", "elo0", "elo1", "llr"),
    [((223, 9863, 21279, 10037, 246), 0.5, 2.5, -3.07), ((871, 26175, 55983, 26678, 821), 0, 2, -4.98)],
)
def test_reference_likelihood_ratios(counts, elo0, elo1, llr):
    assert round(log_likelihood_ratio(by_score(*counts), score_at(elo0, 2), score_at(elo1, 2)), 2) == llr


@pytest.mark.parametrize(
    ("counts", "elo", "margin"),
    [
        ((34, 54, 63, 64, 75), 55.58, 27.65),
        ((332, 433, 498, 333, 334), -8.64, 10.33),
        ((7895, 8757, 5685, 568, 9999), -21.04, 2.95),
    ],
)
def test_reference_elo(counts, elo, margin):
    found = elo_interval(by_score(*counts))
    assert (round(found.value, 2), round((found.high - found.low) / 2, 2)) == (elo, margin)


def test_six_straight_wins_decide_nothing():
    test = SequentialTest(0, 10, 0.05, 0.05)
    assert [test.add(1.0) for _ in range(6)] == [None] * 6
    assert 0 < test.llr < 0.2
    assert (round(test.lower, 4), round(test.upper, 4)) == (-2.9444, 2.9444)


def simulate_deal(rng, weights, paired):
    """Each member's points. In a paired deal the luck often favours one seat throughout, or one player."""
    seats, kind = len(weights), rng.random() if paired else 1
    if kind < 0.6:  # the same luck, spread evenly over the rotations
        offset, total = rng.random(), sum(weights)
        winners = [
            sum((offset + game) / seats > edge / total for edge in itertools.accumulate(weights))
            for game in range(seats)
        ]
    else:
        winners = (
            rng.choices(range(seats), weights) * seats if kind < 0.7 else rng.choices(range(seats), weights, k=seats)
        )
    return tuple(winners.count(member) for member in range(seats))


def simulate_run(rng, elos, seats, rounds, paired):
    tables = list(itertools.combinations(range(len(elos)), seats)) * rounds
    deals = Counter((table, simulate_deal(rng, [10 ** (elos[i] / 400) for i in table], paired)) for table in tables)
    return [(table, points, count) for (table, points), count in deals.items()]


@pytest.mark.parametrize(("seats", "rounds"), [(2, 600), (4, 1200)])
@pytest.mark.slow
def test_ratings_recover_known_strengths_and_agree_with_choix(seats, rounds):
    import choix  # here, since SciPy would make every fork of the quick tests dearer

    elos = [-200, -80, 0, 30, 250]
    deals = simulate_run(random.Random(1), elos, seats, rounds, paired=False)
    ratings = fit_ratings(5, deals).ratings()
    assert [rating.value for rating in ratings] == pytest.approx(elos, abs=12)
    wins = [
        (winner, [other for other in table if other != winner])
        for table, points, count in deals
        for winner, times in zip(table, points, strict=True)
        for _ in range(times * count)
    ]
    assert [rating.value for rating in ratings] == pytest.approx(list(choix.ilsr_top1(5, wins) * ELO), abs=0.3)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(("elos", "rounds"), [([0, 0], 50), ([150, -150], 200), ([60, -20, -20, -20], 100)])
@pytest.mark.slow
def test_score_intervals_cover_the_truth(paired, elos, rounds):
    rng, seats, covered = random.Random(2), len(elos), 0
    for _ in range(1000):
        scores = Counter()
        for _, points, count in simulate_run(rng, elos, seats, rounds, paired):
            scores[points[0] / seats] += count
        interval = score_interval(scores)
        covered += interval.low <= score_at(elos[0] - elos[1], seats) <= interval.high
    assert 930 <= covered <= 980


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.slow_after_first
def test_rating_intervals_cover_the_truth(paired, seats):
    rng, elos, covered = random.Random(3), [-120, -40, 0, 60, 100], 0
    for _ in range(300):
        ratings = fit_ratings(5, simulate_run(rng, elos, seats, 20, paired)).ratings()
        covered += sum(rating.low <= elo <= rating.high for rating, elo in zip(ratings, elos, strict=True))
    assert 0.93 <= covered / 1500 <= 0.98


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize(("elo", "wrong"), [(0, True), (80, False)])
@pytest.mark.slow_after_first
def test_the_sequential_test_keeps_its_error_rates(seats, elo, wrong):
    rng, errors, trials = random.Random(4), 0, 600
    for _ in range(trials):
        test, verdict = SequentialTest(0, 80, 0.05, 0.05, seats), None
        while verdict is None:
            verdict = test.add(simulate_deal(rng, [10 ** (elo / 400)] + [1] * (seats - 1), paired=True)[0] / seats)
        errors += verdict == wrong
    assert 0 < errors <= trials * 0.05 + 2 * math.sqrt(trials * 0.05 * 0.95)


@pytest.mark.parametrize("deals", [1, 10**7])
@pytest.mark.parametrize("points", [(2, 0), (1, 1), (0, 2)])
def test_nothing_is_infinite_or_of_no_width(deals, points):
    scores = {0.0: 0, 1.0: 0} | {points[0] / 2: deals}
    ratings = fit_ratings(3, [((0, 1), points, deals)]).ratings()
    for value, low, high in [score_interval(scores), elo_interval(scores), *ratings]:
        assert math.isfinite(low)
        assert math.isfinite(high)
        assert low <= value <= high
        assert low < high
    assert math.isfinite(log_likelihood_ratio(scores, 0.5, 0.51))


def test_the_order_of_deals_of_different_sizes_does_not_change_an_interval():
    deals = [([0, 1], [1.0, 1.0], 3), ([0, 1], [2.0, 0.0], 2), ([0, 1], [0.0, 1.0], 1)]
    for order in itertools.permutations(deals):
        assert fit_ratings(2, order).ratings()[0] == pytest.approx((47.45, -63.46, 158.36), abs=0.01)
