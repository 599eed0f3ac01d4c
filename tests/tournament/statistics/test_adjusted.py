"""A made-up game whose true score is known: a roll decides most of it, and some games are drawn or forfeited."""

import random

import pytest

from dicecourt.tournament.results.adjusted import adjusted_figures
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.fitting import adjusted_fit
from dicecourt.tournament.schedule.tally import Tally, adjusted_deals, unit, whole_luck
from dicecourt.tournament.statistics.intervals import elo_at, score_at
from dicecourt.tournament.statistics.sequential import SequentialTest

GOOD, BAD = 1.0, -0.7  # how much of the roll's effect the judge sees


def play(rng, deals, chance, judge, forfeits=0.0, draws=0.0):
    packed, luck = b"", []
    for seat in [0, 1] * deals:  # the first entrant's
        roll, mishap = rng.choice((-0.4, 0.4)), rng.random()
        ending = outcomes.win_by(seat if rng.random() < chance + roll else 1 - seat)
        if mishap < forfeits + draws:
            ending = outcomes.forfeit_by(seat, "crash") if mishap < forfeits else outcomes.DRAW
        packed += outcomes.OUTCOME.pack(ending, 1, 1)
        luck += whole_luck([judge * roll * (1 if each == seat else -1) for each in (0, 1)])
    return packed, luck


@pytest.mark.parametrize(
    ("judge", "forfeits", "draws"), [(GOOD, 0, 0), (GOOD, 0.05, 0), (GOOD, 0, 0.2), (BAD, 0.05, 0.1)]
)
@pytest.mark.slow
def test_intervals_cover_the_truth(judge, forfeits, draws):
    rng, truth, scores, ratings = random.Random(1), 0.56 * (1 - forfeits - draws) + draws / 2, 0, 0
    for _ in range(800):
        tally = Tally.of(2, range(60), [(0, 1)] * 60, *play(rng, 60, 0.56, judge, forfeits, draws))
        row = adjusted_figures(tally, adjusted_fit(tally, 2).ratings(anchor=1))[0]
        scores += row["adjusted_low"] <= truth <= row["adjusted_high"]
        ratings += row["adjusted_elo_low"] <= elo_at(truth, 2) <= row["adjusted_elo_high"]
    assert 0.93 <= scores / 800 <= 0.98
    assert 0.93 <= ratings / 800 <= 0.98


@pytest.mark.parametrize("judge", [GOOD, BAD])
@pytest.mark.parametrize("elo", [0, 60])
@pytest.mark.slow
def test_the_sequential_test_keeps_its_error_rates(judge, elo):
    rng, errors = random.Random(2), 0
    for _ in range(200):
        test, verdict = SequentialTest(0, 60, 0.05, 0.05), None
        while verdict is None:
            (points,) = adjusted_deals([(0, 1)], *play(rng, 1, score_at(elo, 2), judge))
            verdict = test.add_adjusted(points[0] / (2 * unit(2)))
        errors += verdict != bool(elo)
    assert errors <= 17  # 5% of 200, and its sampling error
