"""What each entrant scored against each rival, by the seat that it had."""

import itertools
from collections import Counter
from collections.abc import Sequence

from dicecourt.tournament.schedule.outcomes import point, shares


class SeatScores:
    def __init__(self, seats: int) -> None:
        self._seats = seats
        self._games: Counter[tuple[str, str, int]] = Counter()  # by entrant, rival and the entrant's seat
        self._points: Counter[tuple[str, str, int]] = Counter()

    def add(self, labels: Sequence[str], ending: int) -> None:
        points = shares(ending, self._seats)
        for (seat, label), (_, rival) in itertools.permutations(enumerate(labels), 2):
            self._games[label, rival, seat] += 1
            self._points[label, rival, seat] += points[seat]

    def of(self, label: str, rival: str) -> list[tuple[float, int]]:
        """Return, for each seat, the points that `label` took there at the rival's tables, and the number of games."""
        keys = [(label, rival, seat) for seat in range(self._seats)]
        return [(self._points[key] / point(self._seats), self._games[key]) for key in keys]
