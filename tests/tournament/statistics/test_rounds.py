import random

import pytest
import rings

from dicecourt.tournament.results.standings import RunInfo
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.schedule.outcomes import OUTCOME, win_by
from dicecourt.tournament.schedule.tables import LeagueSchedule, rotated
from dicecourt.tournament.schedule.tally import Batch, Tally

LABELS = list("abcdefgh")
SCHEDULE = LeagueSchedule(8, 2, 0, labels=tuple(LABELS))


def coverage(new_totals, rounds=12, trials=100):
    """Equal entrants, each of whom a round's deal suits or does not at all of its tables."""
    chance, deals, scores, ratings = random.Random(1), range(rounds * 28), 0, 0
    seatings = list(SCHEDULE.seatings(deals))
    for _ in range(trials):
        form, packed = [[chance.gauss(0, 1) for _ in LABELS] for _ in range(rounds)], b""
        for deal, seating in zip(deals, seatings, strict=True):
            for first, second in (rotated(seating, 0), rotated(seating, 1)):
                lead = form[deal // 28][first] - form[deal // 28][second]
                packed += OUTCOME.pack(win_by(lead < chance.gauss(0, 1)), 1, 1)
        totals = new_totals()
        totals.add(Batch(deals, packed, tally=Tally.of(2, deals, seatings, packed)))
        for row in totals.results(RunInfo("game", 0, LABELS, LABELS, [], ""), "").standings:
            scores += row.score_low <= 0.5 <= row.score_high
            ratings += row.elo_low <= 0 <= row.elo_high
    return scores / trials / 8, ratings / trials / 8


@pytest.mark.slow
def test_intervals_allow_for_the_deal_that_a_round_shares():
    assert all(0.93 <= share <= 0.98 for share in coverage(lambda: Totals.for_schedule(SCHEDULE)))
    assert max(coverage(lambda: Totals(2))) < 0.85


def test_an_anchored_interval_is_that_of_the_difference():
    covered = coverage(lambda: Totals.for_schedule(SCHEDULE, "a"))[1]
    assert 0.93 <= (covered * 8 - 1) / 7 <= 0.98  # less the anchor, which is exact


def test_ratings_on_a_ring_are_near_the_truth_and_their_intervals_cover():
    covered, error = rings.simulate(30, 6, rounds=20, trials=4, form=60)
    assert 0.92 <= covered < 1
    assert error < 30
