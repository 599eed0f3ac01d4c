"""Simulates `--settle` and the ranges of places, on fields of known ratings, for docs/reference/statistics.md.

    python benchmarks/settling.py [FIELDS]

Games are coin flips with no pairing, and everything else is dicecourt's own rule. With the default of 200 fields it
takes about ten minutes on two cores.
"""

import itertools
import math
import multiprocessing
import os
import sys
from collections import Counter
from functools import partial
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only fight the other process, on such small matrices

import numpy as np
from ladder import show

from dicecourt.tournament.schedule.fitting import plain_fit
from dicecourt.tournament.schedule.outcomes import point
from dicecourt.tournament.schedule.stages import next_stage, stage_among
from dicecourt.tournament.schedule.tables import Schedule, Settling
from dicecourt.tournament.schedule.tally import Tally
from dicecourt.tournament.statistics.order import place_ranges
from dicecourt.tournament.statistics.ratings import ELO, fit_ratings

MARGIN = 10


class Field(NamedTuple):
    entrants: int
    spread: float = 100  # of the ratings, in Elo
    seats: int = 2
    lead: float = 0  # of the first entrant, beyond its drawn rating
    circle: float = 0  # at two seats: the first three beat each other in a circle, by this many Elo more

    def draw(self, rng):
        """Return the true ratings, and a function that gives the chances at a table."""
        elos = rng.normal(0, self.spread, self.entrants)
        elos[0] += self.lead
        if self.circle:
            elos[::-1].sort()

        def chances(table):
            own = elos[list(table)]
            own[0] += self.circle * {(0, 1): 1, (1, 2): 1, (0, 2): -1}.get(table, 0)
            weights = np.exp(own / ELO)
            return weights / weights.sum()

        if not self.circle:
            return elos, chances
        # No ratings fit a circle, so the truth is what an endless round robin would give.
        endless = [(table, 1e9 * chances(table), 1) for table in itertools.combinations(range(self.entrants), 2)]
        return ELO * np.array(fit_ratings(self.entrants, endless).strengths), chances


def play(tables, chances, tally, rng):
    whole = point(tally.seats)
    for table, deals in tables.items():
        for wins, count in Counter(map(tuple, rng.multinomial(tally.seats, chances(table), deals).tolist())).items():
            tally.deals[table, tuple(whole * each for each in wins)] += count
        tally.games += deals * tally.seats


class Outcome(NamedTuple):
    games: int
    is_wrong: bool  # someone is better by over the margin than a holder of one of the first places, and is below it
    covered: np.ndarray  # whether each range holds the true place, in the order of the true places
    width: float
    has_false_leader: bool


def outcome(elos, tally, places, is_anytime):
    fit = plain_fit(tally, len(elos))
    order = sorted(range(len(elos)), key=lambda entrant: -fit.strengths[entrant])
    is_wrong = any(elos[order[at + 1 :]].max() > elos[order[at]] + MARGIN for at in range(places))
    ranges = dict(zip(order, place_ranges(fit, order, is_anytime), strict=True))
    truth = np.argsort(-elos, kind="stable")
    covered = np.array([ranges[each][0] <= place <= ranges[each][1] for place, each in enumerate(truth, 1)])
    width = np.mean([high - low + 1 for low, high in ranges.values()])
    return Outcome(tally.games, is_wrong, covered, width, ranges[order[0]][1] == 1 and order[0] != truth[0])


def settle(field, places, seed, all_alike=False):
    """With `all_alike`, everyone plays in each stage, and the rule only says when to stop."""
    rng = np.random.default_rng(seed)
    elos, chances = field.draw(rng)
    settling = Settling(places, MARGIN)
    schedule = Schedule(field.entrants, field.seats, seed, settling=settling)
    tally = Tally(field.seats)
    while stage := next_stage(schedule, tally):
        stage = stage_among(list(range(field.entrants)), schedule, tally) if all_alike else stage
        rounds, rest = divmod(stage.deals, math.comb(len(stage.entrants), field.seats))
        start = settling.deals
        settling.stages.append(stage)
        if rest:
            tables = Counter(tuple(sorted(each)) for each in schedule.seatings(range(start, settling.deals)))
        else:  # the order of whole rounds makes no difference here, and is slow to list
            tables = dict.fromkeys(itertools.combinations(stage.entrants, field.seats), rounds)
        play(tables, chances, tally, rng)
    return outcome(elos, tally, places, is_anytime=True)


def round_robin(field, rounds, seed):
    rng = np.random.default_rng(seed)
    elos, chances = field.draw(rng)
    tally = Tally(field.seats)
    play(dict.fromkeys(itertools.combinations(range(field.entrants), field.seats), rounds), chances, tally, rng)
    return outcome(elos, tally, 0, is_anytime=False)


def coverage(outcomes):
    """Return the share of ranges that hold the true place: of all, and at the true place where it is least."""
    by_place = np.mean([each.covered for each in outcomes], axis=0)
    return f"{by_place.mean():.1%}", f"{by_place.min():.1%}"


SETTLED = {
    "30, spread 100": (Field(30), 3),
    "30, spread 100, first place": (Field(30), 1),
    "8, spread 100, first place": (Field(8), 1),
    "12 at four seats, spread 100": (Field(12, seats=4), 3),
    "10 near-equals, spread 10": (Field(10, 10), 3),
    "8 equals but one, 11 ahead": (Field(8, 1e-6, lead=11), 1),
    "6, spread 30, with a circle of 150": (Field(6, 30, circle=150), 1),
}
RANGES = {
    "30, spread 100, 2 rounds": (Field(30), 2),
    "30, spread 100, 50 rounds": (Field(30), 50),
    "30, spread 1, 2 rounds": (Field(30, 1), 2),
    "8 at four seats, spread 100, 2 rounds": (Field(8, seats=4), 2),
    "2, spread 1, 50 rounds": (Field(2, 1), 50),
}


def main(fields):
    with multiprocessing.Pool() as pool:
        rows = []
        for name, (field, places) in SETTLED.items():
            found = pool.map(partial(settle, field, places), range(fields))
            alike = pool.map(partial(settle, field, places, all_alike=True), range(fields))
            games = [np.mean([each.games for each in outcomes]) for outcomes in (alike, found)]
            wrong = f"{np.mean([each.is_wrong for each in found]):.1%}"
            figures = *[f"{round(each, -2):,.0f}" for each in games], f"{games[0] / games[1]:.1f}", wrong
            rows.append([name, places, *figures, coverage(found)[1]])
        show(["Field", "Places", "Games, all alike", "Games", "Saving", "Promise broken", "Least coverage"], rows)
        rows = []
        for name, (field, rounds) in RANGES.items():
            found = pool.map(partial(round_robin, field, rounds), range(5 * fields))
            false = f"{np.mean([each.has_false_leader for each in found]):.1%}"
            rows.append([name, *coverage(found), f"{np.mean([each.width for each in found]):.1f}", false])
        show(["Field", "Coverage", "Least coverage", "Places in a range", "False clear leader"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
