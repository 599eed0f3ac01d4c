"""Adds batches up, and works out the results from the totals."""

import itertools
import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from dicecourt.core.engine.player import REASONS
from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.words import quoted, suggestion
from dicecourt.tournament.results.adjusted import adjusted_figures
from dicecourt.tournament.results.places import ranked
from dicecourt.tournament.results.rows import Standing
from dicecourt.tournament.results.standings import Pair, Results, RunInfo, RunSetup
from dicecourt.tournament.schedule.fitting import Rounds, adjusted_fit, plain_fit, sharpest_fit
from dicecourt.tournament.schedule.outcomes import OUTCOME, Thinking, add_thinking, forfeits_in, point, shares
from dicecourt.tournament.schedule.tables import Schedule, Settling, rotated
from dicecourt.tournament.schedule.tally import Batch, Tally, adjusted_deals, unit
from dicecourt.tournament.statistics.intervals import Estimate, flips_worth, score_interval
from dicecourt.tournament.statistics.order import open_pairs
from dicecourt.tournament.statistics.ratings import Fit, connected_groups


class Totals:
    """Batches, added up."""

    def __init__(self, seats: int, anchor: str | None = None) -> None:
        self.tally = Tally(seats)
        self.anchor = anchor
        self._shared: Schedule | None = None  # only if its tables share deals
        self._rounds: dict[int, list[int]] = {}  # then, each entrant's points by round
        self._adjusted_rounds: dict[int, list[int]] = {}
        self.thinking: dict[int, Thinking] = {}
        self.seconds = 0.0
        self._forfeited: dict[int, int] = {}

    @classmethod
    def for_schedule(cls, schedule: Schedule, anchor: str | None = None) -> "Totals":
        """Return empty totals whose intervals will allow for the deals that the schedule's tables share."""
        totals = cls(schedule.seats, anchor)
        totals._shared = schedule if schedule.shares_deals else None
        return totals

    def _add_to_rounds(self, schedule: Schedule, batch: Batch) -> None:
        outcomes = OUTCOME.iter_unpack(batch.outcomes)
        for deal, seating in zip(batch.deals, schedule.seatings(batch.deals), strict=True):
            points = self._rounds.setdefault(deal // schedule.table_count, [0] * schedule.entrants)
            for rotation, (ending, _, _) in enumerate(itertools.islice(outcomes, schedule.seats)):
                for entrant, share in zip(rotated(seating, rotation), shares(ending, schedule.seats), strict=True):
                    points[entrant] += share
        if batch.luck:
            adjusted = adjusted_deals(schedule.seatings(batch.deals), batch.outcomes, batch.luck)
            for deal, scored in zip(batch.deals, adjusted, strict=True):
                points = self._adjusted_rounds.setdefault(deal // schedule.table_count, [0] * schedule.entrants)
                for entrant, share in scored.items():
                    points[entrant] += share

    def _note_forfeits(self, batch: Batch) -> None:
        seats = self.tally.seats
        for index, (ending, _, decisions) in enumerate(OUTCOME.iter_unpack(batch.outcomes)):
            if forfeits_in(ending):
                self._forfeited[batch.deals[index // seats] * seats + index % seats + 1] = decisions

    def add(self, batch: Batch) -> None:
        assert batch.tally is not None
        self.tally.add(batch.tally)
        add_thinking(self.thinking, batch.thinking)
        self.seconds += batch.seconds
        if any(ending in REASONS for _, ending in batch.tally.endings):
            self._note_forfeits(batch)
        if self._shared:
            self._add_to_rounds(self._shared, batch)

    def results(self, run_info: RunInfo, engine: str, setup: RunSetup | None = None) -> Results:
        tally = self.tally
        whole = point(self.tally.seats)
        labels = run_info.labels
        if tally.games > 1:  # one game by itself ranks nobody
            warn_if_unconnected(len(labels), [table for table, _ in tally.deals])
        rows, fit = self._rows(run_info)
        settling = setup.settling if setup and not setup.only else None
        if settling and tally.adjusted:
            fit = sharpest_fit(tally, len(labels))
        without_luck = bool(settling and tally.adjusted)
        standings = ranked(rows, fit, run_info.references, without_luck=without_luck, is_anytime=bool(settling))
        open_places = _open_places(standings, labels, fit, settling) if settling else []
        return Results(
            game=run_info.game,
            seed=str(run_info.seed),
            games=tally.games,
            decisions=tally.decisions,
            seconds=round(self.seconds, 6),
            engine=engine,
            digest=tally.digest,
            standings=standings,
            pairs=_pairs(run_info.labels, tally),
            seats=[tally.seat_points[seat] / whole / max(tally.games, 1) for seat in range(tally.seats)],
            lengths=dict(sorted(tally.lengths.items())),
            skipped=run_info.skipped,
            command=run_info.command,
            setup=setup and replace(setup, anchor=self.anchor, references=run_info.references),
            forfeited={(setup and setup.only) or number: count for number, count in sorted(self._forfeited.items())},
            settled=not open_places if settling else None,
            open_places=open_places,
        )

    def _rows(self, run_info: RunInfo) -> tuple[list[Standing], Fit]:
        """Return the rows in the order of the labels, and the fit to the plain points."""
        tally = self.tally
        entrants = len(run_info.labels)
        anchor = find_anchor(self.anchor, run_info.labels)
        rounds = _in_points(self._rounds, point(tally.seats))
        fit = plain_fit(tally, entrants, rounds)
        rows = _plain_rows(run_info, tally, self.thinking, fit.ratings(anchor), rounds)
        if tally.adjusted:
            rounds = _in_points(self._adjusted_rounds, unit(tally.seats))
            ratings = adjusted_fit(tally, entrants, rounds, anchor).ratings(anchor)
            figures: Sequence[dict[str, Any]] = adjusted_figures(tally, ratings, rounds)
            rows = [replace(row, **more) for row, more in zip(rows, figures, strict=True)]
        return rows, fit


def _in_points(by_round: Mapping[int, list[int]], whole: int) -> Rounds:
    return [[each / whole for each in points] for _, points in sorted(by_round.items())]


def _open_places(standings: Sequence[Standing], labels: Sequence[str], fit: Fit, settling: Settling) -> list[int]:
    """Return the places, among those to be settled, whose holders are in a pair that is still open."""
    entrant_of = {label: at for at, label in enumerate(labels)}
    placed = [entrant_of[row.name] for row in standings if row.rank is not None]
    unsure = {entrant for pair in open_pairs(fit, placed, settling.places, settling.margin) for entrant in pair}
    found = [place for place, entrant in enumerate(placed[: settling.places], 1) if entrant in unsure]
    return found or ([settling.places] if unsure else [])  # one who is tied for the last of them may be listed lower


def find_anchor(anchor: str | None, labels: Sequence[str]) -> int | None:
    if anchor is not None and anchor not in labels:
        raise DicecourtError(f"--anchor: no entrant is labelled {quoted(anchor)}{suggestion(anchor, labels)}")
    return None if anchor is None else labels.index(anchor)


def warn_if_unconnected(entrants: int, tables: Sequence[Sequence[int]]) -> None:
    groups = connected_groups(entrants, tables)
    if groups > 1:
        message = (
            f"the {entrants:,} entrants fall into {groups:,} groups that no game links, so ratings and places "
            "cannot be compared between groups; play more games"
        )
        warnings.warn(message, DicecourtWarning, stacklevel=3)


def _plain_rows(
    run_info: RunInfo, tally: Tally, thinking: Mapping[int, Thinking], ratings: Sequence[Estimate], rounds: Rounds
) -> list[Standing]:
    whole = point(tally.seats)
    deals = sorted(tally.deals.items())
    points_a_deal: list[Counter[int]] = [Counter() for _ in run_info.labels]
    for (table, points), count in deals:
        for entrant, scored in zip(table, points, strict=True):
            points_a_deal[entrant][scored] += count
    games_a_deal = sum(deals[0][0][1]) // whole if deals else 1  # 1 under --only
    rows = []
    for entrant, label in enumerate(run_info.labels):
        counts = points_a_deal[entrant]
        times = thinking.get(entrant, Thinking())
        reasons = {reason: tally.endings[entrant, reason] for reason in REASONS}
        games = counts.total() * games_a_deal
        flips = flips_worth([each[entrant] * len(rounds) / games for each in rounds]) if rounds and games else math.inf
        score = score_interval({points / (whole * games_a_deal): count for points, count in counts.items()}, flips)
        rows.append(
            Standing(
                label,
                run_info.sources[entrant],
                games,
                tally.endings[entrant, "win"],
                tally.endings[entrant, "draw"],
                sum(reasons.values()),
                *score,
                *ratings[entrant],
                times.nanoseconds / max(times.decisions, 1) / 1e9,
                times.longest / 1e9,
                reasons,
                run_info.entry_hashes[entrant] if run_info.entry_hashes else "",
                rival_forfeits=tally.endings[entrant, "shared"],
                mean_cpu_time=times.cpu / times.metered / 1e9 if times.metered else None,
            )
        )
    return rows


def _pairs(labels: list[str], tally: Tally) -> list[Pair]:
    whole = point(tally.seats)
    totals: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    for (table, points), count in tally.deals.items():
        games = sum(points) // whole * count
        for (a, a_points), (b, b_points) in itertools.combinations(zip(table, points, strict=True), 2):
            total = totals[a, b]
            total[:] = total[0] + games, total[1] + a_points * count, total[2] + b_points * count
    return [Pair(labels[a], labels[b], n, x / whole, y / whole) for (a, b), (n, x, y) in sorted(totals.items())]
