"""The columns of the standings, wherever they are printed."""

from collections.abc import Callable, Sequence

from dicecourt.tournament.results.places import places, range_text
from dicecourt.tournament.results.rows import Standing

Columns = dict[str, list[str]]  # the cells, by heading


def elo_text(elo: float | None) -> str:
    return "" if elo is None else f"{round(elo):+}"


def score_text(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}"


def interval_text(text: Callable[[float | None], str], low: float | None, high: float | None) -> str:
    return f"{text(low)} to {text(high)}"


def forfeits_text(row: Standing) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in row.forfeit_reasons.items() if count) or "0"


def columns_of(rows: Sequence[Standing], entrant: str = "bot", with_scores: bool = True) -> tuple[Columns, Columns]:
    """Return the columns that are always shown, and then the others, the most wanted first."""
    is_adjusted = any(row.adjusted_score is not None for row in rows)
    first = {
        "#": list(map(str, places(rows))),
        "range": list(map(range_text, rows)),
        entrant: [row.name for row in rows],
        "elo": [elo_text(row.elo) for row in rows],
    }
    if with_scores:
        first["score"] = [score_text(row.score) for row in rows]
    if is_adjusted:
        first["adj. elo"] = [elo_text(row.adjusted_elo) for row in rows]
    if is_adjusted and with_scores:
        first["adj. score"] = [score_text(row.adjusted_score) for row in rows]
    if any(row.forfeits for row in rows):
        first["forfeits"] = [f"{row.forfeits:,}" for row in rows]

    more = {"games": [f"{row.games:,}" for row in rows]}
    if any(row.rival_forfeits for row in rows):
        more["rival forfeits"] = [f"{row.rival_forfeits:,}" for row in rows]
    if is_adjusted:
        more["adj. elo 95%"] = [interval_text(elo_text, row.adjusted_elo_low, row.adjusted_elo_high) for row in rows]
    more["elo 95%"] = [interval_text(elo_text, row.elo_low, row.elo_high) for row in rows]
    if is_adjusted and with_scores:
        more["adj. score 95%"] = [interval_text(score_text, row.adjusted_low, row.adjusted_high) for row in rows]
    if with_scores:
        more["score 95%"] = [interval_text(score_text, row.score_low, row.score_high) for row in rows]
    more["wins"] = [f"{row.wins:,}" for row in rows]
    more["draws"] = [f"{row.draws:,}" for row in rows]
    if any(row.forfeits for row in rows):
        more["causes"] = [forfeits_text(row) if row.forfeits else "" for row in rows]
    return first, more


def summary_rows(standings: Sequence[Standing], entrant: str = "bot", with_scores: bool = True) -> list[list[str]]:
    first, more = columns_of(standings, entrant, with_scores)
    columns = first | more
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]
