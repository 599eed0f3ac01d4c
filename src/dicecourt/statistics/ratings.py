"""Elo ratings, all fitted together: at a table, a player wins with a chance in proportion to 10^(elo/400)."""

import math
from collections.abc import Iterable, Sequence

from dicecourt.statistics.intervals import PRIOR_DEALS, Estimate, Z
from dicecourt.statistics.matrices import Matrix, centred_variances, plus_diagonal, solve

Deals = Sequence[tuple[Sequence[int], Sequence[float], int]]  # a table, its members' points in one deal, how often
ELO = 400 / math.log(10)
PRIOR_GAMES = 0.5  # each player is taken to have drawn this much of a game against a player rated 0


def fit_ratings(players: int, deals: Deals) -> list[Estimate]:
    """Maximum likelihood by Newton's method, with a sandwich variance that treats each deal as one observation."""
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
        full_curvature = plus_diagonal(curvature, prior_curvature)
        step = solve(full_curvature, slope)
        longest = max(map(abs, step))
        if longest < 1e-7:
            break
        strengths = [strength + move / max(1, longest) for strength, move in zip(strengths, step, strict=True)]
    scatter = plus_diagonal(_scatter(strengths, deals, curvature), [PRIOR_GAMES / 4] * players)
    mean, ratings = sum(strengths) / players, []
    for strength, variance in zip(strengths, centred_variances(full_curvature, scatter), strict=True):
        margin = Z * math.sqrt(max(variance, 1e-18))
        # Rounded, so that the last bits of one platform's exp() do not show.
        ratings.append(Estimate(*[round(ELO * (strength - mean + by), 6) + 0.0 for by in (0, -margin, margin)]))
    return ratings


def _chances(weights: list[float], table: Sequence[int]) -> list[float]:
    total = sum([weights[player] for player in table])
    return [weights[player] / total for player in table]


def _expectations(strengths: list[float], games: dict[tuple[int, ...], float]) -> tuple[list[float], Matrix]:
    """Each player's expected points, and their covariance if games were independent."""
    weights = [math.exp(strength) for strength in strengths]
    expected, curvature = [0.0] * len(weights), [[0.0] * len(weights) for _ in weights]
    for table, count in games.items():
        seats = list(zip(table, _chances(weights, table), strict=True))
        for player, chance in seats:
            row, share = curvature[player], count * chance
            expected[player] += share
            row[player] += share
            for other, other_chance in seats:
                row[other] -= share * other_chance
    return expected, curvature


def _scatter(strengths: list[float], deals: Deals, curvature: Matrix) -> Matrix:
    """The covariance of the players' points as the deals show it, drawn a little towards all-or-nothing deals."""
    weights = [math.exp(strength) for strength in strengths]
    scatter = [[0.0] * len(weights) for _ in weights]
    seats_filled, games = 0, 1.0
    for table, scored, count in deals:
        games = sum(scored)
        seats_filled += len(table) * count
        surprises = [(i, x - games * p) for i, x, p in zip(table, scored, _chances(weights, table), strict=True)]
        for player, surprise in surprises:
            row = scatter[player]
            for other, other_surprise in surprises:
                row[other] += count * surprise * other_surprise
    each = max(seats_filled / len(weights), 1)
    divisor = each - 1 + PRIOR_DEALS
    return [
        [(each * seen + PRIOR_DEALS * games * model) / divisor for seen, model in zip(row, model_row, strict=True)]
        for row, model_row in zip(scatter, curvature, strict=True)
    ]


def connected_groups(players: int, tables: Iterable[Sequence[int]]) -> int:
    """How many groups the players fall into, where no game links one group to another."""
    group_of = [{player} for player in range(players)]
    for first, *others in tables:
        for other in others:
            if group_of[other] is not group_of[first]:
                small, large = sorted((group_of[first], group_of[other]), key=len)
                large |= small
                for player in small:
                    group_of[player] = large
    return len(set(map(id, group_of)))
