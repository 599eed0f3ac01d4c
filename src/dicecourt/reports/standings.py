"""A run's results in each format."""

import warnings

from dicecourt.core.engine.player import REASONS
from dicecourt.reports.formats import Cells, as_json, as_table, as_text, duration
from dicecourt.support.errors import DicecourtWarning
from dicecourt.support.words import counted
from dicecourt.tournament.results.adjusted import ADJUSTED_KEYS
from dicecourt.tournament.results.standings import (
    ADJUSTED_HEADERS,
    Results,
    Standing,
    adjusted_cells,
    places,
    seed_text,
    standing_cells,
    standing_headers,
)

_MAX_IN_NAMED_MATRIX = 10
_MAX_IN_FULL_MATRIX = 200
_LEADERS = 30  # how many a larger field's matrix shows
_SHARED_NOTE = "rival forfeits are games that nobody won because a rival forfeited; the others shared the point"
_CSV_FIELDS = (
    "name", "games", "wins", "draws", "forfeits", "score", "score_low", "score_high", "elo", "elo_low", "elo_high",
    "mean_time", "longest_time", "source",
)  # fmt: skip


def format_results(results: Results, form: str) -> str:
    if form == "json":
        return as_json(results)
    if form == "csv":
        return _as_csv(results)
    has_times = bool(results.seed)  # transcripts have none, and may be of people
    headers = [*standing_headers(), "mean time", "longest", "mean cpu"] if has_times else standing_headers("player")
    rows: list[Cells] = [
        [place, *standing_cells(row), *(_time_cells(row) if has_times else [])]
        for place, row in zip(places(results.standings), results.standings, strict=True)
    ]
    is_shared = any(row.rival_forfeits for row in results.standings)
    if is_shared:
        headers.insert(6, "rival forfeits")
        rows = [
            [*cells[:6], f"{row.rival_forfeits:,}", *cells[6:]]
            for cells, row in zip(rows, results.standings, strict=True)
        ]
    seats = [f"seat {seat}" for seat in range(1, len(results.seats) + 1)]
    sections = [
        as_text(headline(results), form),
        as_table(headers, rows, form),
        as_text(_SHARED_NOTE, form) if is_shared else "",
        *_without_luck(results, form),
        _head_to_head(results, form),
        as_text(matrix_note(results), form),
        as_table(["", *seats], [["points a game", *[f"{points:.3f}" for points in results.seats]]], form),
        *[as_text(f"skipped {each.source}: {each.cause}", form) for each in results.skipped],
        *[as_text(f"ruling of {each}", form) for each in results.rulings],
        as_text(f"digest {results.digest}", form),
    ]
    return "\n\n".join(filter(None, sections))


def _without_luck(results: Results, form: str) -> list[str]:
    rows = [[row.name, *cells] for row in results.standings if (cells := adjusted_cells(row))]
    return [as_table(["bot", *ADJUSTED_HEADERS], rows, form)] if rows else []


def headline(results: Results) -> str:
    if not results.seed:
        return f"{results.game}: {counted(results.games, 'game')}, from transcripts"
    work = f"{counted(results.games, 'game')}, {counted(results.decisions, 'decision')} in {duration(results.seconds)}"
    if (played := getattr(results, "played", None)) is not None:  # only a league has this
        work += f", {played:,} played by this call"
    return f"{results.game}: {work} ({results.engine} engine), {seed_text(results)}"


def shares_against(results: Results) -> dict[tuple[str, str], float]:
    """Return for each two entrants the first one's share of the points that they took at the same tables."""
    shares = {}
    for pair in results.pairs:
        points = pair.a_points + pair.b_points
        shares[pair.a, pair.b] = pair.a_points / points if points else 0.5
        shares[pair.b, pair.a] = pair.b_points / points if points else 0.5
    return shares


def matrix_rows(results: Results) -> list[Standing]:
    """Return the entrants that head to head shows. A large field is cut, since the table grows with its square."""
    if len(results.standings) > _MAX_IN_FULL_MATRIX:
        return results.standings[:_LEADERS]
    return results.standings


def matrix_note(results: Results) -> str:
    shown = len(matrix_rows(results))
    entrants = len(results.standings)
    note = f"head to head shows the first {shown} of {entrants:,} entrants; --format json has every pair"
    return note if shown < entrants else ""


def _time_cells(row: Standing) -> list[str]:
    cpu = "" if row.mean_cpu_time is None else duration(row.mean_cpu_time)
    return [duration(row.mean_time), duration(row.longest_time), cpu]


def _head_to_head(results: Results, form: str) -> str:
    names = [row.name for row in matrix_rows(results)]
    shares = shares_against(results)
    if len(names) <= _MAX_IN_NAMED_MATRIX:
        rows = [[name, *[f"{shares[name, b]:.3f}" if (name, b) in shares else "" for b in names]] for name in names]
        return as_table(["head to head", *names], rows, form)
    rows = [[name, *[f"{shares[name, b]:.0%}"[:-1] if (name, b) in shares else "" for b in names]] for name in names]
    return as_table(["head to head, % against #", *map(str, range(1, len(names) + 1))], rows, form)


def _as_csv(results: Results) -> str:
    """Return a single table, so that a spreadsheet can open it. Each seat's points are repeated on every row."""
    names = [row.name for row in matrix_rows(results)]
    shares = shares_against(results)
    if note := matrix_note(results):
        warnings.warn(note, DicecourtWarning, stacklevel=2)
    adjusted = ADJUSTED_KEYS if any(map(adjusted_cells, results.standings)) else ()
    has_other = any("other" in row.forfeit_reasons for row in results.standings)  # only transcripts give that reason
    other = ["other"] if has_other else []
    headers = [
        *_CSV_FIELDS,
        *[f"forfeits_{reason}" for reason in REASONS],
        *[f"vs_{name}" for name in names],
        *[f"seat_{seat}" for seat in range(1, len(results.seats) + 1)],
        "entry_hash",
        "rank",
        *adjusted,
        "rival_forfeits",
        "mean_cpu_time",
        *[f"forfeits_{reason}" for reason in other],
    ]
    rows = [
        [
            *[getattr(row, field) for field in _CSV_FIELDS],
            *[row.forfeit_reasons[reason] for reason in REASONS],
            *[shares.get((row.name, name)) for name in names],
            *results.seats,
            row.entry_hash,
            row.rank,
            *[getattr(row, key) for key in adjusted],
            row.rival_forfeits,
            row.mean_cpu_time,
            *[row.forfeit_reasons.get(reason, 0) for reason in other],
        ]
        for row in results.standings
    ]
    return as_table(headers, rows, "csv")
