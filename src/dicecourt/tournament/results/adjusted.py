"""Luck-adjusted scores and ratings, from a tally."""

from collections.abc import Sequence

from dicecourt.tournament.results.columns import elo_text, interval_text, score_text
from dicecourt.tournament.schedule.fitting import Rounds
from dicecourt.tournament.schedule.tally import Tally, unit
from dicecourt.tournament.statistics.intervals import Estimate, adjusted_interval

ADJUSTED_KEYS = (
    "adjusted_score", "adjusted_low", "adjusted_high", "adjusted_elo", "adjusted_elo_low", "adjusted_elo_high",
)  # fmt: skip


def adjusted_figures(tally: Tally, ratings: Sequence[Estimate], rounds: Rounds = ()) -> list[dict[str, float]]:
    """Return each entrant's `ADJUSTED_KEYS`, given its adjusted rating."""
    seats = tally.seats
    counts = [0] * len(ratings)
    totals = [0] * len(ratings)
    squares = [0] * len(ratings)
    for table, (count, *sums) in tally.adjusted.items():
        for place, entrant in enumerate(table):
            counts[entrant] += count
            totals[entrant] += sums[place]
            squares[entrant] += sums[seats * (place + 1) + place]
    deal = unit(seats) * seats
    figures = []
    for entrant, count in enumerate(counts):
        own_rounds = [points[entrant] / seats for points in rounds]
        score = adjusted_interval(count, totals[entrant] / deal, squares[entrant] / deal**2, own_rounds)
        figures.append(dict(zip(ADJUSTED_KEYS, (*score, *ratings[entrant]), strict=True)))
    return figures


def adjusted_cells(found: object) -> list[str]:
    """Return the adjusted score, its interval, the rating and its interval, of a row or a comparison that has them."""
    score, low, high, elo, elo_low, elo_high = [getattr(found, key) for key in ADJUSTED_KEYS]
    if score is None:
        return []
    return [
        score_text(score),
        interval_text(score_text, low, high),
        elo_text(elo),
        interval_text(elo_text, elo_low, elo_high),
    ]
