"""Gives the rows of the standings their places, and says how sure those are."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from dicecourt.support.words import fold, listing
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.statistics.order import TIE, place_ranges
from dicecourt.tournament.statistics.ratings import Fit


def merit(row: Standing, without_luck: bool = False) -> tuple[float, float, float]:
    """Return what the standings are sorted by: whether it has played, its rating, and its score."""
    if without_luck:
        return bool(row.games), row.adjusted_elo or 0, row.adjusted_score or 0
    return bool(row.games), row.elo, row.score


def ranked(
    rows: Sequence[Standing],
    fit: Fit,
    references: Collection[str] = (),
    *,
    without_luck: bool = False,
    is_anytime: bool = False,
) -> list[Standing]:
    """Return the rows with their ranks and ranges, best first. They come in the order of the fit's players."""
    merits = [merit(row, without_luck) for row in rows]
    order = sorted(range(len(rows)), key=merits.__getitem__, reverse=True)
    placed = [at for at in order if rows[at].name not in references]
    found = {at: replace(rows[at], rank=None) for at in order}
    rank = 1
    for above, (at, (low, high)) in enumerate(zip(placed, place_ranges(fit, placed, is_anytime), strict=True)):
        if above and not _are_tied(merits[placed[above - 1]], merits[at]):
            rank = above + 1
        found[at] = replace(rows[at], rank=rank, rank_low=low, rank_high=high)
    return list(found.values())


def among(labels: Sequence[str], names: Collection[str]) -> list[str]:
    """Return the labels that are among these names, in any letter case."""
    folded = set(map(fold, names))
    return [label for label in labels if fold(label) in folded]


def _are_tied(one: tuple[float, float, float], other: tuple[float, float, float]) -> bool:
    return one[0] == other[0] and abs(one[1] - other[1]) < TIE and math.isclose(one[2], other[2])


def places(standings: Sequence[Standing]) -> list[int | str]:
    """Return each row's rank as it is shown, with `=` after one that is shared."""
    ranks = [None if row.rank is None else row.rank or place for place, row in enumerate(standings, 1)]
    holders = Counter(ranks)
    shown: dict[int | None, int | str] = {rank: f"{rank}=" if holders[rank] > 1 else rank for rank in ranks if rank}
    return [shown.get(rank, "ref") for rank in ranks]


def range_text(row: Standing) -> str:
    if row.rank_low is None:
        return ""
    return str(row.rank_low) if row.rank_low == row.rank_high else f"{row.rank_low}-{row.rank_high}"


def place_text(row: Standing, standings: Sequence[Standing]) -> str:
    if row.rank is None:
        return "a reference bot, with no place"
    ranks = [each.rank for each in standings if each.rank is not None]
    tie = "tied in " if ranks.count(row.rank) > 1 else ""
    doubt = f" (95%: {row.rank_low} to {row.rank_high})" if row.rank_low != row.rank_high else ""
    return f"{tie}place {row.rank} of {len(ranks)}{doubt}"


def leader_text(standings: Sequence[Standing]) -> str:
    """Say whether the leader is clear. Return nothing where no two entrants have a place."""
    placed = [row for row in standings if row.rank_low is not None]
    if len(placed) < 2:
        return ""
    if placed[0].rank_high == 1:
        return f"{placed[0].name} is the clear leader."
    contenders = [row.name for row in placed if row.rank_low == 1]
    if len(contenders) < 2:
        return f"{placed[0].name} leads, but not clearly."
    return f"There is no clear leader: {listing(contenders, 'or', 6)} could be the best."


def settled_text(wanted: int, margin: float, open_places: Sequence[int]) -> str:
    if open_places:
        which = f"place {open_places[0]} is" if len(open_places) == 1 else f"places {listing(open_places, 'and')} are"
        return f"Not settled: {which} still open, so play more games."
    which = "First place is" if wanted == 1 else f"The first {wanted} places are"
    return f"{which} settled: with 95% confidence, nobody placed lower is better by more than {margin:g} Elo."
