"""What happened when each entrant met each rival: the points by seat, and the result of each game."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from dicecourt.tournament.schedule.outcomes import point, shares
from dicecourt.tournament.stored import StoredGame

MAX_LISTED = 200  # of one pair's games
_MAX_IN_ALL = 2_000_000  # listed for all pairs, past which each has only its first few
_FEW = 4


class Meeting(NamedTuple):
    number: int
    result: str  # the entrant's own


class Meetings:
    def __init__(self, seats: int) -> None:
        self._seats = seats
        self._games: Counter[tuple[str, str, int]] = Counter()  # by entrant, rival and the entrant's seat
        self._points: Counter[tuple[str, str, int]] = Counter()
        self._count = 0
        self.listed: defaultdict[tuple[str, str], list[Meeting]] = defaultdict(list)  # by entrant and rival

    def add(self, game: StoredGame) -> None:
        points = shares(game.ending, self._seats)
        results = game.results_by_seat()
        for (seat, label), (_, rival) in itertools.permutations(enumerate(game.labels), 2):
            self._games[label, rival, seat] += 1
            self._points[label, rival, seat] += points[seat]
            if len(listed := self.listed[label, rival]) < (MAX_LISTED if self._count < _MAX_IN_ALL else _FEW):
                listed.append(Meeting(game.number, results[seat]))
                self._count += 1

    def by_seat(self, label: str, rival: str) -> list[tuple[float, int]]:
        """Return, for each seat, the points that `label` took there at the rival's tables, and the number of games."""
        keys = [(label, rival, seat) for seat in range(self._seats)]
        return [(self._points[key] / point(self._seats), self._games[key]) for key in keys]
