"""The linear algebra of the ratings: in plain Python while that is quicker than importing NumPy."""

import math
from collections.abc import Sequence

Matrix = list[list[float]]
MOST_ROWS_WITHOUT_NUMPY = 40


def solve(matrix: Matrix, vector: list[float]) -> list[float]:
    if len(matrix) <= MOST_ROWS_WITHOUT_NUMPY:
        return [_dot(row, vector) for row in _inverse(matrix)]
    import numpy

    return list(map(float, numpy.linalg.solve(matrix, vector)))


def centred_variances(curvature: Matrix, scatter: Matrix) -> list[float]:
    """The sandwich variance of each estimate less the mean of them all."""
    if len(curvature) <= MOST_ROWS_WITHOUT_NUMPY:
        inverse = _inverse(curvature)
        mean_row = [sum(column) / len(inverse) for column in zip(*inverse, strict=True)]
        rows = [[weight - common for weight, common in zip(row, mean_row, strict=True)] for row in inverse]
        return [_dot(row, [_dot(line, row) for line in scatter]) for row in rows]
    import numpy

    weights = numpy.linalg.inv(curvature)
    weights -= weights.mean(axis=0)
    return list(map(float, (weights @ numpy.array(scatter) * weights).sum(axis=1)))


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return math.fsum([x * y for x, y in zip(one, other, strict=True)])


def plus_diagonal(matrix: Matrix, diagonal: Sequence[float]) -> Matrix:
    return [[*row[:i], row[i] + diagonal[i], *row[i + 1 :]] for i, row in enumerate(matrix)]


def _inverse(matrix: Matrix) -> Matrix:
    """Gauss-Jordan. The matrix is positive definite, so it needs no pivoting."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for i in range(size):
        rows[i] = pivot = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i and (factor := row[i]):
                rows[j] = [value - factor * by for value, by in zip(row, pivot, strict=True)]
    return [row[size:] for row in rows]
