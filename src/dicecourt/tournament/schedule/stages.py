"""Who plays next under `--settle`, and how much. docs/reference/statistics.md gives the rule and what it saves."""

import math

from dicecourt.tournament.schedule.fitting import misfits, sharpest_fit
from dicecourt.tournament.schedule.tables import Schedule, Stage
from dicecourt.tournament.schedule.tally import Tally
from dicecourt.tournament.statistics.order import open_pairs
from dicecourt.tournament.statistics.ratings import ELO, Fit

_FEWEST_DEALS = 10  # for each entrant of a stage
_GROWTH_OF_LEAST = 0.15  # a stage adds this share to the deals of its least known entrant,
_GROWTH_OF_MOST = 0.03  # or this to those of its best known, if that is more. So there are few stages


def next_stage(schedule: Schedule, tally: Tally) -> Stage | None:
    """Return the stage that follows these games, or None if the first places are settled."""
    settling = schedule.settling
    assert settling is not None
    everyone = range(schedule.entrants)
    if not tally.games:
        return stage_among(list(everyone), schedule, tally)
    fit = sharpest_fit(tally, schedule.entrants)
    placed = [entrant for entrant in everyone if entrant not in settling.references]
    playing = {entrant for pair in open_pairs(fit, placed, settling.places, settling.margin) for entrant in pair}
    if not playing:
        return None
    # Where bots beat each other in a circle, leaving one out would favour those whom it beats.
    tangled = misfits(tally, fit)
    while needed := {entrant for pair in tangled if not playing.isdisjoint(pair) for entrant in pair} - playing:
        playing |= needed
    return stage_among(_with_seats_filled(playing, schedule.seats, fit), schedule, tally)


def _with_seats_filled(playing: set[int], seats: int, fit: Fit) -> list[int]:
    """Return them in order. If they are too few for a table, those nearest to them in rating join them."""
    mean = math.fsum(fit.strengths[entrant] for entrant in playing) / len(playing)
    others = [entrant for entrant in range(len(fit.strengths)) if entrant not in playing]
    others.sort(key=lambda entrant: round(ELO * abs(fit.strengths[entrant] - mean), 3))
    return sorted([*playing, *others[: max(0, seats - len(playing))]])


def stage_among(entrants: list[int], schedule: Schedule, tally: Tally) -> Stage:
    played = [0] * schedule.entrants
    for (table, _), count in tally.deals.items():
        for entrant in table:
            played[entrant] += count
    own = [played[entrant] for entrant in entrants]
    each = max(_FEWEST_DEALS, _GROWTH_OF_LEAST * min(own), _GROWTH_OF_MOST * max(own))
    deals = math.ceil(each * len(entrants) / schedule.seats)
    tables = math.comb(len(entrants), schedule.seats)
    return Stage(tuple(entrants), math.ceil(deals / tables) * tables if tables <= deals else deals)
