"""A run's results as one page, with a league's ratings over time."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dicecourt.reports.formats import duration
from dicecourt.reports.pages.render import SharedFiles, render
from dicecourt.reports.standings import matrix_note, matrix_rows, numbered, parameters_of, shares_against
from dicecourt.support.files import replacing
from dicecourt.tournament.results.adjusted import adjusted_cells
from dicecourt.tournament.results.columns import forfeits_text
from dicecourt.tournament.results.gates import Comparison, warnings_about
from dicecourt.tournament.results.places import places, range_text
from dicecourt.tournament.results.publishing import flags_for
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import (
    LeagueCall,
    Results,
    has_like_scores,
    is_live,
    is_ranked_without_luck,
    verdict_on,
)

MAX_CALLS = 30


def write_page(
    results: Results, path: str | Path, history: Sequence[LeagueCall] = (), comparison: Comparison | None = None
) -> None:
    page = standings_page(results, history, comparison=comparison)
    with replacing(path) as write:
        write(page)


def standings_page(
    results: Results,
    history: Sequence[LeagueCall] = (),
    *,
    links: Mapping[str, str] | None = None,
    navigation: Sequence[tuple[str, str]] = (),
    comparison: Comparison | None = None,
    shared: SharedFiles | None = None,
) -> bytes:
    """Return the page. `links` has each entrant's address by label, and `navigation` the text and address of others."""
    calls = history[-MAX_CALLS:]
    return render(
        "standings.html",
        shared,
        links=links or {},
        navigation=navigation,
        comparison=comparison,
        warnings_about=warnings_about,
        results=results,
        is_live=is_live(results),
        verify_flags=flags_for(results, "board", "plugins", "judge"),
        places=places(results.standings),
        calls=calls,
        lines=rating_lines(calls, results.setup.anchor if results.setup else None) if calls else [],
        shares=shares_against(results),
        numbers=numbered(matrix_rows(results)),
        verdict=verdict_on(results),
        with_scores=has_like_scores(results),
        is_ranked_without_luck=is_ranked_without_luck(results.setup),
        parameters=parameters_of(results.standings),
        range_text=range_text,
        matrix_note=matrix_note(results),
        axis=_rating_axis(results),
        lengths=_histogram(results.lengths),
        duration=duration,
        forfeits_text=forfeits_text,
        adjusted_cells=adjusted_cells,
    )


def _round_step(at_least: float) -> int:
    """Return the least step that is big enough and is 1, 2 or 5 times a power of ten."""
    power = int(10 ** math.floor(math.log10(max(at_least, 1))))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= at_least)


def _rating_axis(results: Results) -> dict[str, object]:
    low, high = min(row.elo_low for row in results.standings), max(row.elo_high for row in results.standings)
    step = _round_step((high - low) / 4)
    first, last = math.floor(low / step) * step, math.ceil(high / step) * step
    return {
        "ticks": range(first, last + 1, step),
        "place": lambda elo: f"{4 + 92 * (elo - first) / max(last - first, 1):.2f}%",
    }


def _histogram(lengths: dict[int, int]) -> dict[str, object]:
    games = sum(lengths.values())
    longest = max(lengths, default=0)
    seen = 0
    median = 0
    width = _round_step((longest + 1) / 60)
    bins = [0] * (longest // width + 1)
    for turns, count in lengths.items():
        bins[turns // width] += count
        if seen < games / 2:
            median = turns
        seen += count
    mean = sum(turns * count for turns, count in lengths.items()) / max(games, 1)
    label_every = _round_step(len(bins) / 6)
    count_step = _round_step(max(bins) / 4)
    top = max(math.ceil(max(bins) / count_step), 1) * count_step
    return {
        "bins": bins,
        "width": width,
        "top": top,
        "counts": range(0, top + 1, count_step),
        "label_every": label_every,
        "median": median,
        "mean": mean,
        "longest": longest,
    }


class RatingLine(NamedTuple):
    name: str
    ratings: list[float | None]  # one for each call of the league; None where the entrant was absent
    points: str  # the `points` of an SVG polyline, in a box of 100 by 20
    is_resubmitted: list[bool]


def rating_lines(calls: Sequence[LeagueCall], anchor: str | None = None) -> list[RatingLine]:
    """Return the ratings over time of each entrant in the last call, all on one scale."""
    fields = [{row.name: row for row in call.standings} for call in calls]
    for at in reversed(range(len(fields) - 1)):
        fields[at] = _on_scale_of(fields[at + 1], fields[at], anchor)
    ratings = [row.elo for field in fields for row in field.values()]
    high = max(ratings)
    span = max(max(ratings) - min(ratings), 1)
    lines = []
    for name in fields[-1]:
        rows = [field.get(name) for field in fields]
        points = [
            f"{100 * at / max(len(rows) - 1, 1):.1f},{1 + 18 * (high - row.elo) / span:.1f}"
            for at, row in enumerate(rows)
            if row
        ]
        hashes = {at: row.entry_hash for at, row in enumerate(rows) if row}  # it may have missed a call
        changed = {later for earlier, later in itertools.pairwise(hashes) if hashes[earlier] != hashes[later]}
        changes = [at in changed for at in range(len(rows))]
        lines.append(RatingLine(name, [row.elo if row else None for row in rows], " ".join(points), changes))
    return lines


def _on_scale_of(later: dict[str, Standing], earlier: dict[str, Standing], anchor: str | None) -> dict[str, Standing]:
    """Shift the earlier ratings to keep the anchor or the unchanged entries level, since zero moves with the field."""
    common = [name for name in earlier if name in later]
    steady = [name for name in common if earlier[name].entry_hash == later[name].entry_hash] or common
    if anchor in common:
        steady = [anchor]
    shift = sum(later[name].elo - earlier[name].elo for name in steady) / max(len(steady), 1)
    return {name: replace(row, elo=row.elo + shift) for name, row in earlier.items()}
