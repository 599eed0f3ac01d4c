"""Arithmetic from + * / alone, on which every machine agrees, so that a bot's games repeat."""


def exponential(power: float) -> float:
    """Close to `math.exp` for a small power, and never 0."""
    value = max(1 + power / 64, 0.5)
    for _ in range(6):
        value *= value
    return value
