"""A run's results in each format."""

import re
import shutil
import sys
import textwrap
import warnings
from collections.abc import Sequence

from dicecourt.core.engine.player import REASONS
from dicecourt.reports.formats import as_json, as_table, as_text, duration
from dicecourt.support.errors import DicecourtWarning
from dicecourt.support.words import counted
from dicecourt.tournament.results.adjusted import ADJUSTED_KEYS, adjusted_cells
from dicecourt.tournament.results.columns import Columns, columns_of
from dicecourt.tournament.results.publishing import parameters_in
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import (
    Results,
    has_like_scores,
    is_ranked_without_luck,
    seed_text,
    verdict_on,
)

_MAX_IN_NAMED_MATRIX = 10
_NARROWEST_NAME = 12
_MAX_IN_FULL_MATRIX = 200
_LEADERS = 30  # how many a larger field's matrix shows
_SHARED_NOTE = "Rival forfeits are games that nobody won because a rival forfeited; the others shared the point."
_CSV_FIELDS = (
    "name", "games", "wins", "draws", "forfeits", "score", "score_low", "score_high", "elo", "elo_low", "elo_high",
    "mean_time", "longest_time", "source",
)  # fmt: skip


def format_results(results: Results, form: str) -> str:
    if form == "json":
        return as_json(results)
    if form == "csv":
        return _as_csv(results)
    width = shutil.get_terminal_size().columns if form == "table" else sys.maxsize
    columns = _standings(results, width)
    notes = [*verdict_on(results), *_notes_on(results, columns)]
    sections = [
        _headline(results, form, width),
        _table(columns, form),
        _wrapped(" ".join(notes), form, width),
        *_head_to_head(results, form, width),
        _seats(results, form, width),
        *[_wrapped(f"skipped {each.source}: {each.cause}", form, width) for each in results.skipped],
        *[_wrapped(f"ruling of {each}", form, width) for each in results.rulings],
        as_text(f"digest {results.digest}", form),
    ]
    return "\n\n".join(filter(None, sections))


def _wrapped(text: str, form: str, width: int) -> str:
    return textwrap.fill(as_text(text, form), width, break_long_words=False, break_on_hyphens=False)


def _table(columns: Columns, form: str) -> str:
    return as_table(list(columns), zip(*columns.values(), strict=True), form)


def _width_of(columns: Columns) -> int:
    return sum(max(map(len, [heading, *cells])) + 2 for heading, cells in columns.items()) - 2


def _fitted(first: Columns, name: str, more: Columns, width: int) -> Columns:
    """Return the first columns, and as many more as fit. If even the first do not, long names are cut in the middle."""
    if (excess := _width_of(first) - width) > 0:
        room = max(_NARROWEST_NAME, max(map(len, first[name])) - excess)
        cut = [_shortened(each, room) for each in first[name]]
        if len(set(cut)) == len(cut):  # a table that wraps is better than one with a name twice
            first = first | {name: cut}
    columns = dict(first)
    spare = width - _width_of(first)
    for heading, cells in more.items():
        spare -= 2 + _width_of({heading: cells})
        if spare < 0:
            break
        columns[heading] = cells
    return columns


def _shortened(name: str, room: int) -> str:
    return name if len(name) <= room else f"{name[: room // 2]}~{name[1 - (room + 1) // 2 :]}"


def _standings(results: Results, width: int) -> Columns:
    rows = results.standings
    entrant = "bot" if results.seed else "player"
    first, more = columns_of(rows, entrant, has_like_scores(results))
    if results.seed:  # transcripts have no times
        more["mean time"] = [duration(row.mean_time) for row in rows]
        more["longest"] = [duration(row.longest_time) for row in rows]
        more["mean cpu"] = ["" if row.mean_cpu_time is None else duration(row.mean_cpu_time) for row in rows]
    return _fitted(first, entrant, more, width)


def _notes_on(results: Results, columns: Columns) -> list[str]:
    notes = []
    if is_ranked_without_luck(results.setup):
        notes.append("Places follow the adjusted Elo.")
    if not has_like_scores(results):
        notes.append("Scores are left out, since the entrants met different opposition.")
    if "rival forfeits" in columns:
        notes.append(_SHARED_NOTE)
    return notes + [f"{name} has {parameters}." for name, parameters in parameters_of(results.standings).items()]


def parameters_of(standings: Sequence[Standing]) -> dict[str, str]:
    """Return the parameters of those whose labels differ only by a number, as `mybot` and `mybot_2` do."""
    numbered = {found[1] for row in standings if (found := re.fullmatch(r"(.+)_[0-9]+", row.name))}
    alike = [row for row in standings if row.name in numbered or re.fullmatch(r".+_[0-9]+", row.name)]
    return {row.name: parameters for row in alike if (parameters := parameters_in(row.source))}


def _headline(results: Results, form: str, width: int) -> str:
    if not results.seed:
        return as_text(f"{results.game}: {counted(results.games, 'game')}, from transcripts", form)
    work = f"{counted(results.games, 'game')}, {counted(results.decisions, 'decision')} in {duration(results.seconds)}"
    if (played := getattr(results, "played", None)) is not None:  # only a league has this
        work += f", {played:,} played by this call"
    text = _wrapped(f"{results.game}: {work} ({results.engine} engine),", form, width)
    seed = seed_text(results)
    return text + (" " if len(text.splitlines()[-1]) + len(seed) < width else "\n") + seed


def _seats(results: Results, form: str, width: int) -> str:
    seats = {f"seat {seat}": [f"{points:.3f}"] for seat, points in enumerate(results.seats, 1)}
    across = {"": ["points a game"]} | seats
    down = {"seat": [name.split()[1] for name in seats], "points a game": [cells[0] for cells in seats.values()]}
    return _table(across if _width_of(across) <= width else down, form)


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


def numbered(rows: Sequence[Standing]) -> dict[str, str]:
    """Return each name by its number in head to head. That is its place; the reference bots come last, from R1."""
    placed = [row.name for row in rows if row.rank is not None]
    references = [row.name for row in rows if row.rank is None]
    return {
        f"{mark}{at}": name for mark, names in (("", placed), ("R", references)) for at, name in enumerate(names, 1)
    }


def _head_to_head(results: Results, form: str, width: int) -> list[str]:
    rows = matrix_rows(results)
    shares = shares_against(results)
    names = [row.name for row in rows]
    if len(names) <= _MAX_IN_NAMED_MATRIX:
        named = {b: [f"{shares[a, b]:.3f}" if (a, b) in shares else "" for a in names] for b in names}
        if _width_of(columns := {"head to head": names} | named) <= width:
            return [_table(columns, form)]
    numbers = numbered(rows)
    names = list(numbers.values())
    against = {
        number: [f"{100 * shares[a, b]:.0f}" if (a, b) in shares else "" for a in names]
        for number, b in numbers.items()
    }
    heading = "head to head, %"
    columns = _fitted({"#": list(numbers), heading: names}, heading, against, width)
    cut = f"head to head has room for {len(columns) - 2} columns; --format csv has the rest"
    note = matrix_note(results) or (cut if len(columns) - 2 < len(names) else "")
    return [_table(columns, form), _wrapped(note, form, width)]


def _as_csv(results: Results) -> str:
    """Return a single table, so that a spreadsheet can open it. Each seat's points are repeated on every row."""
    names = [row.name for row in matrix_rows(results)]
    shares = shares_against(results)
    if note := matrix_note(results):
        warnings.warn(note, DicecourtWarning, stacklevel=2)
    adjusted = ADJUSTED_KEYS if any(map(adjusted_cells, results.standings)) else ()
    has_other = any("other" in row.forfeit_reasons for row in results.standings)  # only transcripts give that reason
    other = ["other"] if has_other else []
    open_places = " ".join(map(str, results.open_places))
    settling = {} if results.settled is None else {"settled": results.settled, "open_places": open_places}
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
        "rank_low",
        "rank_high",
        *settling,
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
            row.rank_low,
            row.rank_high,
            *settling.values(),
            *[row.forfeit_reasons.get(reason, 0) for reason in other],
        ]
        for row in results.standings
    ]
    return as_table(headers, rows, "csv")
