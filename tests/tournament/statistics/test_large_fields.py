import random

import pytest

import dicecourt
from dicecourt.reports.standings import format_results
from dicecourt.support.errors import DicecourtWarning
from dicecourt.tournament.statistics import ratings
from dicecourt.tournament.statistics.ratings import connected_groups, fit_ratings


def test_numpy_gives_the_same_ratings(monkeypatch):
    rng = random.Random(1)
    deals = [(rng.sample(range(20), 3), rng.choice([(3, 0, 0), (1, 1, 1), (0, 2, 1)]), 2) for _ in range(90)]
    plain = fit_ratings(20, deals).ratings(anchor=3)
    monkeypatch.setattr(ratings, "MAX_ROWS_WITHOUT_NUMPY", 0)
    assert fit_ratings(20, deals).ratings(anchor=3) == [pytest.approx(rating, abs=2e-6) for rating in plain]


def test_groups():
    assert connected_groups(6, [(0, 1), (2, 3), (1, 3)]) == 3
    assert connected_groups(5, [(0, 1, 2), (2, 3, 4)]) == 1


def test_a_large_field_with_few_games_says_what_it_cannot_show():
    with pytest.warns(DicecourtWarning, match="101 groups"):
        results = dicecourt.run_tournament("ireland", [f"b{n}=random" for n in range(202)], games=202, seed=1, jobs=1)
    assert "the first 30 of 202" in format_results(results, "table")
    with pytest.warns(DicecourtWarning, match="the first 30 of 202"):
        assert format_results(results, "csv").count("vs_") == 30
