"""A league's ratings over time, on one scale."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import LeagueCall

MAX_CALLS = 30
_MAX_FAINT_LINES = 60


class RatingLine(NamedTuple):
    name: str
    ratings: list[float | None]  # one for each call of the league; None where the entrant was absent
    points: str  # the `points` of an SVG polyline, in a box of 100 by 20
    is_resubmitted: list[bool]


class Absentee(NamedTuple):
    """An entrant who played in an earlier call, and not in the last."""

    row: Standing  # as it last stood
    call: LeagueCall


def absentees(calls: Sequence[LeagueCall], known: Collection[str] | None = None) -> dict[str, Absentee]:
    """Return them by label. With `known`, only those labels count.

    An entry that now plays under another label is left out, since its old one may have named a person.
    """
    last = {row.name: Absentee(row, call) for call in calls for row in call.standings}

    def is_renamed(absentee: Absentee) -> bool:
        earlier = itertools.takewhile(lambda call: call is not absentee.call, calls)
        then = {row.name for call in [*earlier, absentee.call] for row in call.standings}
        return any(row.name not in then and row.entry_hash == absentee.row.entry_hash for row in calls[-1].standings)

    return {
        name: each
        for name, each in last.items()
        if each.call is not calls[-1] and (known is None or name in known) and not is_renamed(each)
    }


def rating_lines(
    calls: Sequence[LeagueCall], anchor: str | None = None, absent: Collection[str] = ()
) -> list[RatingLine]:
    """Return the ratings of each entrant in the last call, and then of these who are absent."""
    fields = [{row.name: row for row in call.standings} for call in calls]
    for at in reversed(range(len(fields) - 1)):
        fields[at] = _on_scale_of(fields[at + 1], fields[at], anchor)
    ratings = [row.elo for field in fields for row in field.values()]
    high = max(ratings)
    span = max(max(ratings) - min(ratings), 1)
    lines = []
    for name in [*fields[-1], *absent]:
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
    """Shift the earlier ratings to put the anchor at 0, or else to keep the unchanged entries level."""
    common = [name for name in earlier if name in later]
    steady = [name for name in common if earlier[name].entry_hash == later[name].entry_hash] or common
    if anchor in earlier:
        shift = -earlier[anchor].elo
    else:
        shift = sum(later[name].elo - earlier[name].elo for name in steady) / max(len(steady), 1)
    return {name: replace(row, elo=row.elo + shift) for name, row in earlier.items()}


def chart_of(calls: Sequence[LeagueCall], anchor: str | None, absent: Collection[str]) -> dict[str, object]:
    """Lay out everyone's ratings in a box of 100 by 100."""
    lines = rating_lines(calls, anchor, absent)
    ratings = [elo for line in lines for elo in line.ratings if elo is not None]
    low = math.floor(min(ratings) / 20) * 20
    high = max(math.ceil(max(ratings) / 20) * 20, low + 20)
    points = {
        line.name: [
            {
                "x": round(100 * at / (len(calls) - 1), 1) if len(calls) > 1 else 50,
                "y": round(100 * (high - elo) / (high - low), 1),
                "elo": elo,
                "time": calls[at].time,
                "is_resubmitted": line.is_resubmitted[at],
            }
            for at, elo in enumerate(line.ratings)
            if elo is not None
        ]
        for line in lines
    }
    faint = list(points.values())[:: math.ceil(len(points) / _MAX_FAINT_LINES)]
    return {"calls": calls, "ticks": [high, (high + low) // 2, low], "points": points, "faint": faint, "anchor": anchor}
