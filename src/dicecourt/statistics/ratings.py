"""Elo ratings, all fitted together: at a table, a player wins with a chance in proportion to 10^(elo/400)."""

import math
from collections.abc import Iterable, Sequence

from dicecourt.statistics.adjusted import prior_deals
from dicecourt.statistics.intervals import PRIOR_DEALS, Estimate, Z
from dicecourt.statistics.matrices import Matrix, centred_variances, plus_diagonal, solve
from dicecourt.statistics.rounds import round_scatter

Deals = Sequence[tuple[Sequence[int], Sequence[float], int]]  # a table, its members' points in one deal, how often
ELO = 400 / math.log(10)
PRIOR_GAMES = 0.5  # each player is taken to have drawn this much of a game against a player rated 0


def fit_ratings(
    players: int,
    deals: Deals,
    anchor: int | None = None,
    rounds: Sequence[Sequence[float]] = (),
    within: Matrix | None = None,
) -> list[Estimate]:
    """Maximum likelihood by Newton's method, with a sandwich variance that treats each deal as one observation.

    `anchor` is rated 0, in place of the mean. `rounds` has everyone's points in each round, if its tables share a deal.
    With `within`, the points are luck-adjusted means, and it is the deals' scatter about them.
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
        full_curvature = plus_diagonal(curvature, prior_curvature)
        step = solve(full_curvature, slope)
        longest = max(map(abs, step))
        if longest < 1e-7:
            break
        strengths = [strength + move / max(1, longest) for strength, move in zip(strengths, step, strict=True)]
    scatter = plus_diagonal(_scatter(strengths, deals, curvature, within), [PRIOR_GAMES / 4] * players)
    variances = _variances(full_curvature, scatter, anchor)
    if rounds:
        # At worst, all of a player's tables in a round say the same thing. One round cannot show otherwise.
        tables_each = sum(map(len, games)) / players
        worst = [variance * tables_each for variance in variances]
        seen = _variances(full_curvature, round_scatter(rounds), anchor) if len(rounds) > 1 else worst
        variances = [sorted(three)[1] for three in zip(variances, seen, worst, strict=True)]
    zero, ratings = sum(strengths) / players if anchor is None else strengths[anchor], []
    for player, (strength, variance) in enumerate(zip(strengths, variances, strict=True)):
        margin = 0 if player == anchor else Z * math.sqrt(max(variance, 1e-18))
        # Rounded, so that the last bits of one platform's exp() do not show.
        ratings.append(Estimate(*[round(ELO * (strength - zero + by), 6) + 0.0 for by in (0, -margin, margin)]))
    return ratings


def _variances(curvature: Matrix, scatter: Matrix, anchor: int | None) -> list[float]:
    """Of each strength less the mean, or less the anchor's."""
    centred, players = centred_variances(curvature, scatter), len(curvature)
    if anchor is None:
        return centred
    pull = solve(curvature, [(player == anchor) - 1 / players for player in range(players)])
    with_anchor = solve(curvature, [sum([a * b for a, b in zip(row, pull, strict=True)]) for row in scatter])
    mean = sum(with_anchor) / players
    return [own + centred[anchor] - 2 * (shared - mean) for own, shared in zip(centred, with_anchor, strict=True)]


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


def _scatter(strengths: list[float], deals: Deals, curvature: Matrix, within: Matrix | None) -> Matrix:
    """The covariance of the players' points as the deals show it, drawn a little towards all-or-nothing deals."""
    weights = [math.exp(strength) for strength in strengths]
    scatter = [list(row) for row in within] if within else [[0.0] * len(weights) for _ in weights]
    seats_filled, all_games, squares = 0, 0.0, 0.0
    for table, scored, count in deals:
        games = sum(scored)
        seats_filled += len(table) * count
        all_games += games * count
        squares += games**2 * count
        surprises = [(i, x - games * p) for i, x, p in zip(table, scored, _chances(weights, table), strict=True)]
        for player, surprise in surprises:
            row = scatter[player]
            for other, other_surprise in surprises:
                row[other] += count * surprise * other_surprise
    each = max(seats_filled / len(weights), 1)
    prior = prior_deals(each) if within else PRIOR_DEALS
    divisor = each - 1 + prior
    deal_size = squares / all_games if all_games else 1.0  # of the average game's deal
    return [
        [(each * seen + prior * deal_size * model) / divisor for seen, model in zip(row, model_row, strict=True)]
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
