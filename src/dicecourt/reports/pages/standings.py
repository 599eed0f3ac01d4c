"""A run's results as one page, with a league's ratings over time."""

import math
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from dicecourt.reports.formats import duration
from dicecourt.reports.pages.history import MAX_CALLS, Absentee, absentees, rating_lines
from dicecourt.reports.pages.render import SharedFiles, render
from dicecourt.reports.standings import matrix_note, matrix_rows, numbered, parameters_of, shares_against
from dicecourt.support.files import replacing
from dicecourt.tournament.results.adjusted import adjusted_cells
from dicecourt.tournament.results.columns import forfeits_text
from dicecourt.tournament.results.gates import Comparison, warnings_about
from dicecourt.tournament.results.places import places, range_text
from dicecourt.tournament.results.standings import (
    LeagueCall,
    Results,
    has_like_scores,
    is_live,
    is_ranked_without_luck,
    verdict_on,
)
from dicecourt.tournament.settings import WITHHELD, Command
from dicecourt.tournament.store.manifest import Manifest

# What stands in a command for a file of the organiser's whose path is withheld.
_OWN_FILES = {"board": "board.toml", "plugins": "plugins", "judge": "judge.py"}


class Masthead(NamedTuple):
    """What heads a competition's pages. Either part may be empty."""

    title: str = ""
    date: str = ""  # ISO 8601

    @classmethod
    def of(cls, manifest: Manifest, title: str | None = None) -> Self:
        return cls(title or manifest.asked.settings.get("title") or "", manifest.date)

    def name_of(self, results: Results) -> str:
        kind = "league" if results.setup and results.setup.kind == "league" else "tournament"
        return self.title or f"{results.game.capitalize()} {kind}"


def write_page(
    results: Results,
    path: str | Path,
    masthead: Masthead,
    history: Sequence[LeagueCall] = (),
    comparison: Comparison | None = None,
) -> None:
    calls = history[-MAX_CALLS:]
    page = standings_page(results, masthead, calls, absentees(calls), comparison=comparison)
    with replacing(path) as write:
        write(page)


def standings_page(
    results: Results,
    masthead: Masthead,
    calls: Sequence[LeagueCall] = (),
    absent: Mapping[str, Absentee] | None = None,
    *,
    links: Mapping[str, str] | None = None,
    menu: Sequence[tuple[str, str]] = (),
    comparison: Comparison | None = None,
    shared: SharedFiles | None = None,
) -> bytes:
    """Return the page. `links` has each entrant's address by label, and `menu` the text and address of others."""
    own_files = _own_files(results)
    return render(
        "standings.html",
        shared,
        masthead=masthead,
        absent=absent or {},
        links=links or {},
        menu=menu,
        comparison=comparison,
        warnings_about=warnings_about,
        results=results,
        is_live=is_live(results),
        own_files=own_files,
        verify_flags=shlex.join(word for name, path in own_files for word in (f"--{name}", path)),
        places=places(results.standings),
        calls=calls,
        lines=rating_lines(calls, results.setup.anchor if results.setup else None, absent or ()) if calls else [],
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


def _own_files(results: Results) -> list[tuple[str, str]]:
    """Return the setting and the path of each file that a reader needs from the organiser, beside the games."""
    flags = [(name, words[-1]) for name, words in Command.read(results.command).flags if name in _OWN_FILES]
    return [(name, _OWN_FILES[name] if path == WITHHELD else path) for name, path in flags]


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
