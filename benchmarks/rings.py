"""Simulates leagues on a ring, whose true ratings are known, for docs/reference/statistics.md."""

import math
import random

from dicecourt.tournament.results.standings import RunInfo
from dicecourt.tournament.results.totals import Totals
from dicecourt.tournament.schedule.outcomes import OUTCOME, win_by
from dicecourt.tournament.schedule.tables import LeagueSchedule, rotated
from dicecourt.tournament.schedule.tally import Batch, Tally
from dicecourt.tournament.statistics.ratings import ELO


def simulate(entrants, seats, rounds, trials, form=0.0):
    """Return how often an interval holds the true rating, and the ratings' root mean square error.

    The true ratings have a spread of 100. With `form`, every table of a round has one deal, as in a league begun
    before release 1.3, and that is the spread of how well the deal suits each entrant.
    """
    chance = random.Random(1)
    labels = sorted(f"e{number}" for number in range(entrants))
    covered = squares = 0
    for trial in range(trials):
        schedule = LeagueSchedule(
            entrants, seats, trial, labels=tuple(labels), ring=True, hashes=() if form else tuple(labels)
        )
        true = [chance.gauss(0, 100) for _ in labels]
        weights = [[math.exp((elo + chance.gauss(0, form)) / ELO) for elo in true] for _ in range(rounds)]
        deals = range(rounds * schedule.table_count)
        seatings = list(schedule.seatings(deals))
        outcomes = []
        for deal, seating in zip(deals, seatings, strict=True):
            for rotation in range(seats):
                odds = [weights[deal // schedule.table_count][entrant] for entrant in rotated(seating, rotation)]
                outcomes.append(OUTCOME.pack(win_by(chance.choices(range(seats), odds)[0]), 1, 1))
        packed = b"".join(outcomes)
        totals = Totals.for_schedule(schedule)
        totals.add(Batch(deals, packed, tally=Tally.of(seats, deals, seatings, packed)))
        for row in totals.results(RunInfo("game", 0, labels, labels, [], ""), "").standings:
            elo = true[labels.index(row.name)] - sum(true) / entrants
            covered += row.elo_low <= elo <= row.elo_high
            squares += (row.elo - elo) ** 2
    return covered / trials / entrants, math.sqrt(squares / trials / entrants)


if __name__ == "__main__":
    for rounds in (1, 3, 10, 40):
        covered, error = simulate(200, 6, rounds, 3)
        print(f"| {rounds} | {covered:.0%} | {error:.0f} |")
