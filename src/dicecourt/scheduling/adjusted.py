"""Points less luck, in whole numbers."""

from collections.abc import Iterable, Iterator, Sequence

from dicecourt.scheduling import outcomes
from dicecourt.scheduling.schedule import Table, rotated

_STEPS = 1 << 20


def unit(seats: int) -> int:
    """One adjusted point."""
    return outcomes.point(seats) * _STEPS


def whole_luck(luck: Sequence[float]) -> list[int]:
    """A game's luck by seat, made to add up to nothing, so that the game is still worth one point."""
    mean = sum(luck) / len(luck)
    others = [round((each - mean) * unit(len(luck))) for each in luck[1:]]
    return [-sum(others), *others]


def adjusted_deals(seatings: Iterable[Table], packed: bytes, luck: Sequence[int]) -> Iterator[dict[int, int]]:
    """Each deal's adjusted points by entrant, in the entrants' order. `luck` has each seat of each game."""
    played, lucks = outcomes.OUTCOME.iter_unpack(packed), iter(luck)
    for seating in seatings:
        points = dict.fromkeys(sorted(seating), 0)
        for rotation in range(len(seating)):
            shares = outcomes.shares(next(played)[0], len(seating))
            for entrant, share in zip(rotated(seating, rotation), shares, strict=True):
                points[entrant] += share * _STEPS - next(lucks)
        yield points
