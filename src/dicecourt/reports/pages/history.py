"""A league's ratings over time, laid out for its page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dicecourt.results.standings import LeagueCall, Standing

MOST_CALLS = 30


class Line(NamedTuple):
    name: str
    ratings: list[float | None]  # by call; None where it was not in the field
    points: str  # of a polyline, in a box of 100 by 20
    is_resubmitted: list[bool]


def lines_of(calls: Sequence[LeagueCall]) -> list[Line]:
    """One for each entrant of the last call, all to one scale."""
    fields = [{row.name: row for row in call.standings} for call in calls]
    for at in reversed(range(len(fields) - 1)):
        fields[at] = _on_scale_of(fields[at + 1], fields[at])
    ratings = [row.elo for field in fields for row in field.values()]
    high, span = max(ratings), max(max(ratings) - min(ratings), 1)
    lines = []
    for name in fields[-1]:
        rows = [field.get(name) for field in fields]
        points = [
            f"{100 * at / max(len(rows) - 1, 1):.1f},{1 + 18 * (high - row.elo) / span:.1f}"
            for at, row in enumerate(rows)
            if row
        ]
        changes = [bool(a and b and a.entry_hash != b.entry_hash) for a, b in zip([None, *rows], rows, strict=False)]
        lines.append(Line(name, [row.elo if row else None for row in rows], " ".join(points), changes))
    return lines


def _on_scale_of(later: dict[str, Standing], earlier: dict[str, Standing]) -> dict[str, Standing]:
    """A rating's zero moves with the field and the anchor, so the entries that did not change are held level."""
    common = [name for name in earlier if name in later]
    steady = [name for name in common if earlier[name].entry_hash == later[name].entry_hash] or common
    shift = sum(later[name].elo - earlier[name].elo for name in steady) / max(len(steady), 1)
    return {name: replace(row, elo=row.elo + shift) for name, row in earlier.items()}
