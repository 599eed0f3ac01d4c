"""A run's results as one page."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from dicecourt.reports.pages.history import MOST_CALLS, lines_of
from dicecourt.reports.pages.render import render
from dicecourt.reports.text.standings import forfeits_text, matrix_note, matrix_rows, places, shares_against
from dicecourt.reports.text.tables import duration
from dicecourt.results.gates import Comparison
from dicecourt.results.standings import LeagueCall, Results, adjusted_cells
from dicecourt.support.files import replacing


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
) -> bytes:
    """`links` has the address of each entrant's page, by label. `navigation` has the text and address of others."""
    calls = history[-MOST_CALLS:]
    return render(
        "standings.html",
        links=links or {},
        navigation=navigation,
        comparison=comparison,
        results=results,
        places=places(results),
        calls=calls,
        lines=lines_of(calls) if calls else [],
        shares=shares_against(results),
        matrix_rows=matrix_rows(results),
        matrix_note=matrix_note(results),
        axis=_rating_axis(results),
        lengths=_histogram(results.lengths),
        duration=duration,
        forfeits_text=forfeits_text,
        adjusted_cells=adjusted_cells,
    )


def _round_step(at_least: float) -> int:
    """1, 2 or 5 times a power of ten."""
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
    games, longest, seen, median = sum(lengths.values()), max(lengths, default=0), 0, 0
    width = _round_step((longest + 1) / 60)
    bins = [0] * (longest // width + 1)
    for turns, count in lengths.items():
        bins[turns // width] += count
        median, seen = turns if seen < games / 2 else median, seen + count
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
