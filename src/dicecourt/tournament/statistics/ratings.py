"""Fits everyone's Elo rating together. At a table, a player wins with a chance in proportion to 10^(elo/400)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from dicecourt.tournament.statistics.intervals import PRIOR_DEALS, Estimate, Matrix, Z, prior_deals, round_scatter

Deals = Sequence[tuple[Sequence[int], Sequence[float], int]]  # tables, their points in a deal, and how often
ELO = 400 / math.log(10)
PRIOR_GAMES = 0.5  # each player is taken to have drawn this much of a game against a player rated 0
# Every run fits ratings, and for a small field plain Python has finished before NumPy could be imported.
MAX_ROWS_WITHOUT_NUMPY = 20


@dataclass(frozen=True)
class Fit:
    """Everyone's strength, which is a rating in natural units, and the covariance of those about their mean."""

    strengths: list[float]
    covariance: Matrix
    # If the tables of a round share a deal: how many each player has in a round, and the covariance between rounds.
    tables_each: float = 1.0
    by_round: Matrix | None = None

    def ratings(self, anchor: int | None = None) -> list[Estimate]:
        """Return the ratings in Elo. The player `anchor` is rated 0; by default the mean is."""
        strengths = self.strengths
        zero = sum(strengths) / len(strengths) if anchor is None else strengths[anchor]
        ratings = []
        for player, (strength, variance) in enumerate(zip(strengths, self.variances(anchor), strict=True)):
            margin = 0 if player == anchor else Z * math.sqrt(variance)
            # Rounded, so that the last bits of one platform's exp() do not show.
            ratings.append(Estimate(*[round(ELO * (strength - zero + by), 6) + 0.0 for by in (0, -margin, margin)]))
        return ratings

    def variances(self, less: int | None) -> list[float]:
        """Return the variance of each strength less this player's, or less the mean."""
        variances = _variances(self.covariance, less)
        if self.tables_each != 1:
            # At worst, all of a player's tables in a round say the same thing. One round cannot show otherwise.
            worst = [variance * self.tables_each for variance in variances]
            seen = _variances(self.by_round, less) if self.by_round else worst
            variances = [sorted(three)[1] for three in zip(variances, seen, worst, strict=True)]
        return variances


def _variances(covariance: Matrix, less: int | None) -> list[float]:
    variances = [row[at] for at, row in enumerate(covariance)]
    if less is not None:
        theirs = variances[less]
        variances = [own + theirs - 2 * shared for own, shared in zip(variances, covariance[less], strict=True)]
    return [variance if variance > 1e-18 else 1e-18 for variance in variances]


def fit_ratings(
    players: int, deals: Deals, rounds: Sequence[Sequence[float]] = (), within: Matrix | None = None
) -> Fit:
    """Fit by maximum likelihood, with a sandwich variance that treats each deal as one observation.

    `rounds` has everyone's points in each round, if the tables of a round share a deal. If `within` is given, the
    points are luck-adjusted means and it is the scatter about them.
    """
    games: dict[tuple[int, ...], float] = {}
    points = [0.0] * players
    for table, scored, count in deals:
        games[tuple(table)] = games.get(tuple(table), 0) + sum(scored) * count
        for player, each in zip(table, scored, strict=True):
            points[player] += each * count
    strengths = [0.0] * players
    for _ in range(200):
        expected, curvature = _expectations(strengths, games)
        prior = [1 / (1 + math.exp(-strength)) for strength in strengths]
        slope = [points[i] - expected[i] + PRIOR_GAMES * (0.5 - prior[i]) for i in range(players)]
        prior_curvature = [PRIOR_GAMES * chance * (1 - chance) for chance in prior]
        full_curvature = _plus_diagonal(curvature, prior_curvature)
        step = _solve(full_curvature, slope)
        longest = max(map(abs, step))
        if longest < 1e-7:
            break
        strengths = [strength + move / max(1, longest) for strength, move in zip(strengths, step, strict=True)]
    scatter = _plus_diagonal(_scatter(strengths, deals, curvature, within), [PRIOR_GAMES / 4] * players)
    covariance = _sandwich(full_curvature, scatter)
    if not rounds:
        return Fit(strengths, covariance)
    tables_each = sum(len(table) * count for table, _, count in deals) / players / len(rounds)
    by_round = _sandwich(full_curvature, round_scatter(rounds)) if len(rounds) > 1 else None
    return Fit(strengths, covariance, tables_each, by_round)


def chances_at(weights: list[float], table: Sequence[int]) -> list[float]:
    total = sum([weights[player] for player in table])
    return [weights[player] / total for player in table]


def _expectations(strengths: list[float], games: dict[tuple[int, ...], float]) -> tuple[list[float], Matrix]:
    """Return each player's expected points, and the covariance that they would have if games were independent."""
    weights = [math.exp(strength) for strength in strengths]
    expected = [0.0] * len(weights)
    curvature = [[0.0] * len(weights) for _ in weights]
    for table, count in games.items():
        seats = list(zip(table, chances_at(weights, table), strict=True))
        for player, chance in seats:
            row = curvature[player]
            share = count * chance
            expected[player] += share
            row[player] += share
            for other, other_chance in seats:
                row[other] -= share * other_chance
    return expected, curvature


def _scatter(strengths: list[float], deals: Deals, curvature: Matrix, within: Matrix | None) -> Matrix:
    """Return the covariance of the players' points over the deals, drawn a little towards all-or-nothing deals."""
    weights = [math.exp(strength) for strength in strengths]
    scatter = [list(row) for row in within] if within else [[0.0] * len(weights) for _ in weights]
    seats_filled = 0
    all_games = 0.0
    squares = 0.0
    for table, scored, count in deals:
        games = sum(scored)
        seats_filled += len(table) * count
        all_games += games * count
        squares += games**2 * count
        surprises = [(i, x - games * p) for i, x, p in zip(table, scored, chances_at(weights, table), strict=True)]
        for player, surprise in surprises:
            row = scatter[player]
            for other, other_surprise in surprises:
                row[other] += count * surprise * other_surprise
    each = max(seats_filled / len(weights), 1)
    prior = prior_deals(each) if within else PRIOR_DEALS
    divisor = each - 1 + prior
    deal_size = squares / all_games if all_games else 1.0  # the games in the deal of an average game
    return [
        [(each * seen + prior * deal_size * model) / divisor for seen, model in zip(row, model_row, strict=True)]
        for row, model_row in zip(scatter, curvature, strict=True)
    ]


def connected_groups(players: int, tables: Iterable[Sequence[int]]) -> int:
    """Count the groups into which the players fall, such that no game links one group to another."""
    group_of = [{player} for player in range(players)]
    for first, *others in tables:
        for other in others:
            if group_of[other] is not group_of[first]:
                small, large = sorted((group_of[first], group_of[other]), key=len)
                large |= small
                for player in small:
                    group_of[player] = large
    return len(set(map(id, group_of)))


def _solve(matrix: Matrix, vector: list[float]) -> list[float]:
    if len(matrix) <= MAX_ROWS_WITHOUT_NUMPY:
        return [_dot(row, vector) for row in _inverse(matrix)]
    import numpy

    return list(map(float, numpy.linalg.solve(matrix, vector)))


def _sandwich(curvature: Matrix, scatter: Matrix) -> Matrix:
    """Return the covariance of the estimates, each less the mean of them all."""
    if len(curvature) <= MAX_ROWS_WITHOUT_NUMPY:
        inverse = _inverse(curvature)
        mean_row = [sum(column) / len(inverse) for column in zip(*inverse, strict=True)]
        rows = [[weight - common for weight, common in zip(row, mean_row, strict=True)] for row in inverse]
        scattered = [[_dot(row, line) for line in scatter] for row in rows]
        return [[_dot(one, other) for other in rows] for one in scattered]
    import numpy

    weights = numpy.linalg.inv(curvature)
    weights -= weights.mean(axis=0)
    return cast(Matrix, (weights @ numpy.array(scatter) @ weights.T).tolist())


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return math.fsum([x * y for x, y in zip(one, other, strict=True)])


def _plus_diagonal(matrix: Matrix, diagonal: Sequence[float]) -> Matrix:
    return [[*row[:i], row[i] + diagonal[i], *row[i + 1 :]] for i, row in enumerate(matrix)]


def _inverse(matrix: Matrix) -> Matrix:
    """Invert by Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for i in range(size):
        rows[i] = pivot = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i and (factor := row[i]):
                rows[j] = [value - factor * by for value, by in zip(row, pivot, strict=True)]
    return [row[size:] for row in rows]
