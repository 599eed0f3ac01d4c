"""Joins a run's results to its roster."""

import warnings
from collections.abc import Callable
from pathlib import Path

from dicecourt.entrants.entries.roster import Roster, Team, read_roster
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import replacing
from dicecourt.support.words import as_spreadsheet_text, fold, listing
from dicecourt.tournament.results.standings import Results, has_like_scores, is_ranked_without_luck

_FIGURES = "rank", "score", "elo", "elo_low", "elo_high", "forfeits"


def roster_if_given(roster: str | Path | Roster | None) -> Roster | None:
    return read_roster(roster) if roster else None


def with_roles(results_for: Callable[[list[str]], Results], roster: Roster | None) -> Results:
    """Return the results in which the roster's reference bots take no place. `results_for` is given their labels."""
    teams = roster.teams() if roster else []
    results = results_for([team.label for team in teams if team.is_reference])
    if roster and all(status_of(team, results) == "missing" for team in teams):
        raise DicecourtError(f"{roster.path}: none of its labels is in these results")
    return results


def status_of(team: Team, results: Results) -> str:
    if any(fold(row.name) == fold(team.label) for row in results.standings):
        return "played"
    broken = {fold(each.source) for each in results.skipped}
    return "broken" if fold(team.label) in broken else "missing"


def write_gradebook(results: Results, roster: Roster, out: str | Path) -> None:
    """Write each row of the roster, followed by how its entry did."""
    statuses = {fold(team.label): status_of(team, results) for team in roster.teams()}
    if late := [team.label for team in roster.teams() if team.entry and statuses[fold(team.label)] == "missing"]:
        message = (
            f"these have an entry but were not entered in this run, and count as missing: {listing(late, 'and', 20)}"
        )
        warnings.warn(message, DicecourtWarning, stacklevel=2)
    standings = {fold(row.name): row for row in results.standings}
    added = ["status", *_FIGURES]
    # Marks may be worked out from these, so they must be the figures that the places follow.
    prefix = "adjusted_" if is_ranked_without_luck(results.setup) else ""
    keys = [prefix + key if key.startswith("elo") else key for key in _FIGURES]
    left_empty = () if has_like_scores(results) else ("score",)
    headers = [f"roster_{header}" if fold(header) in added else header for header in roster.headers]
    book = Roster(Path(out), [*map(as_spreadsheet_text, headers), *added], encoding=roster.encoding)
    if roster.encoding.startswith("utf_16"):  # Excel divides such a file only at tabs
        book.separator = roster.separator
    for row in roster.rows:
        label = fold(roster.cell(row, "label"))
        figures = [None if key in left_empty else getattr(standings.get(label), key, None) for key in keys]
        cells = ["" if figure is None else str(round(figure, 6)) for figure in figures]
        book.rows.append([*map(as_spreadsheet_text, row), statuses.get(label, "missing"), *cells])
    with replacing(out) as write:
        write(book.encoded())
