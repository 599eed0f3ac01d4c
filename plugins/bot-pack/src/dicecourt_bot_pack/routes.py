import math

from dicecourt import IrelandView


def steps_left(view: IrelandView, square: str | None) -> float:
    """Return the steps from this square through the player's towns to its exit. With None, start from its token."""
    tour = view.tour(square)
    return math.inf if tour is None else tour.steps
