"""Ranges of places and the rule of `--settle`, against independent answers and on simulated fields."""

import itertools
import math
import random

import numpy as np
import pytest
from settling import Field, round_robin, settle

from dicecourt.tournament.statistics.order import _surely_true, anytime_p_value, open_pairs, place_ranges
from dicecourt.tournament.statistics.ratings import ELO, Fit


def fit_of(elos, error):
    """Independent ratings with this standard error."""
    return Fit([elo / ELO for elo in elos], (np.eye(len(elos)) * (error / ELO) ** 2).tolist())


def test_the_bound_on_true_claims_is_that_of_testing_every_subset():
    rng = random.Random(1)
    for _ in range(200):
        p_values = [rng.random() * rng.choice([0.01, 0.04, 1]) for _ in range(rng.randint(1, 6))]
        subsets = [sorted(each) for size in range(7) for each in itertools.combinations(p_values, size)]
        kept = [each for each in subsets if all(p > 0.025 * at / len(each) for at, p in enumerate(each, 1))]
        assert _surely_true(p_values, len(p_values)) == len(p_values) - max(map(len, kept))


def test_ranges_part_only_where_the_ratings_do():
    assert place_ranges(fit_of([300, 105, 100, -200], 10), range(4)) == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert place_ranges(fit_of([300, 105, 100, -200], 300), range(4)) == [(1, 4)] * 4
    assert place_ranges(fit_of([300, 105, 100, -200], 10), [1, 2, 3]) == [(1, 2), (1, 2), (3, 3)]


def test_a_clear_leader_keeps_everyone_else_from_first_place():
    (leader, *others) = place_ranges(fit_of([30, *[0] * 9], 10), range(10))
    assert leader == (1, 1)
    assert set(others) == {(2, 10)}


def test_a_pair_is_closed_by_its_lead_or_by_the_margin():
    assert open_pairs(fit_of([200, 0, -5], 10), range(3), 1, 10) == []
    assert open_pairs(fit_of([200, 0, -5], 10), range(3), 2, 10) == [(1, 2)]
    assert open_pairs(fit_of([200, 0, -5], 1), range(3), 3, 10) == []
    assert open_pairs(fit_of([0, 0], 1), range(2), 1, 0) == [(0, 1), (1, 0)]


def test_the_anytime_p_value_holds_however_often_one_looks():
    """With no lead, a fixed bound is crossed in about half of these walks."""
    rng = np.random.default_rng(1)
    looks = [round(1.25**power) for power in range(10, 50)]
    false = 0
    for _ in range(300):
        totals = np.cumsum(rng.normal(0, 2 * np.sqrt(np.diff(looks, prepend=0))))
        false += any(anytime_p_value(total / n, 4 / n) <= 0.1 for total, n in zip(totals, looks, strict=True))
    assert 0 < false <= 30


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "rounds"), [(Field(12), 5), (Field(12, 1), 5), (Field(2, 1), 50), (Field(5, seats=3), 9)]
)
def test_a_range_holds_each_true_place(field, rounds):
    found = [round_robin(field, rounds, seed) for seed in range(400)]
    assert np.mean([each.covered for each in found], axis=0).min() >= 0.95
    assert sum(each.has_false_leader for each in found) <= 20


@pytest.mark.slow
def test_the_promise_is_kept_where_it_is_hardest():
    """One entrant is better by just over the margin."""
    assert sum(settle(Field(3, 1e-6, lead=11), 1, seed).is_wrong for seed in range(100)) <= 5


@pytest.mark.slow
def test_it_spends_its_games_where_the_order_is_open():
    games = [[settle(Field(16), 2, seed, all_alike).games for seed in range(6)] for all_alike in (True, False)]
    assert math.fsum(games[0]) > 4 * math.fsum(games[1])


@pytest.mark.slow
def test_equals_in_a_circle_get_no_false_leader():
    """If the first to fall behind stopped playing, half of these would."""
    assert sum(settle(Field(3, 1e-6, circle=150), 1, seed).has_false_leader for seed in range(40)) <= 2
