"""Running totals of a tournament. They are whole numbers, so any order of adding gives the same."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from dicecourt.core.engine.constants import NOBODY
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.outcomes import OUTCOME, Incident, Thinking
from dicecourt.tournament.schedule.tables import Table, rotated


class Tally:
    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.deals: Counter[tuple[Table, tuple[int, ...]]] = Counter()  # by sorted table and each member's points
        # By entrant and `win`, `draw`, `shared` or a forfeit's reason.
        self.endings: Counter[tuple[int, str]] = Counter()
        self.seat_points: Counter[int] = Counter()
        self.lengths: Counter[int] = Counter()
        # By sorted table: its deals, then the sums of its members' adjusted points, then of their products.
        self.adjusted: dict[Table, list[int]] = {}
        self.games = self.decisions = self.hash_sum = 0

    @classmethod
    def of(
        cls, seats: int, deals: range, seatings: Iterable[Table], packed: bytes, luck: Sequence[int] = ()
    ) -> "Tally":
        tally = cls(seats)
        size = OUTCOME.size * seats
        endings, turns, decisions = zip(*OUTCOME.iter_unpack(packed), strict=True)
        tally.games = len(endings)
        tally.decisions = sum(decisions)
        tally.lengths = Counter(turns)
        for at, deal in enumerate(deals):
            digest = hashlib.sha256(b"%d/%b" % (deal, packed[at * size : at * size + size])).digest()
            tally.hash_sum += int.from_bytes(digest, "little")
        if luck:
            seatings = list(seatings)
            for points in adjusted_deals(seatings, packed, luck):
                own = points.values()
                tally._add_adjusted(tuple(points), [1, *own, *[one * other for one in own for other in own]])
        by_deal = zip(*[iter(endings)] * seats, strict=True)
        for (seating, deal_endings), count in Counter(zip(seatings, by_deal, strict=True)).items():
            tally._count_deal(seating, deal_endings, count)
        return tally

    @classmethod
    def of_one(cls, game: int, table: Table, packed: bytes) -> "Tally":
        """Return the tally of a game by itself, which stands in for a deal."""
        tally = cls(len(table))
        ending, turns, tally.decisions = OUTCOME.unpack(packed)
        tally._count_deal(table, [ending], 1)
        tally.games = tally.lengths[turns] = 1
        tally.hash_sum = int.from_bytes(hashlib.sha256(b"game %d/%b" % (game, packed)).digest(), "little")
        return tally

    def _count_deal(self, seating: Table, endings: Iterable[int], count: int) -> None:
        points = dict.fromkeys(sorted(seating), 0)
        for rotation, ending in enumerate(endings):
            table = rotated(seating, rotation)
            for seat, share in enumerate(outcomes.shares(ending, self.seats)):
                if share:
                    points[table[seat]] += share
                    self.seat_points[seat] += share * count
            forfeits = outcomes.forfeits_in(ending)
            for seat, reason in forfeits.items():
                self.endings[table[seat], reason] += count
            if (winner := outcomes.winner_in(ending)) != NOBODY:
                self.endings[table[winner], "win"] += count
            else:
                kind = "draw" if outcomes.is_draw(ending, self.seats) else "shared"
                self.endings.update({(each, kind): count for seat, each in enumerate(table) if seat not in forfeits})
        self.deals[tuple(points), tuple(points.values())] += count

    def _add_adjusted(self, table: Table, sums: list[int]) -> None:
        before = self.adjusted.get(table, [0] * len(sums))
        self.adjusted[table] = [one + other for one, other in zip(before, sums, strict=True)]

    def add(self, other: "Tally") -> None:
        for table, sums in other.adjusted.items():
            self._add_adjusted(table, sums)
        self.deals.update(other.deals)
        self.endings.update(other.endings)
        self.seat_points.update(other.seat_points)
        self.lengths.update(other.lengths)
        self.games += other.games
        self.decisions += other.decisions
        self.hash_sum += other.hash_sum

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"%d" % (self.hash_sum % 2**256)).hexdigest()


_STEPS = 1 << 20


def unit(seats: int) -> int:
    """Return one adjusted point, in the units of a tally."""
    return outcomes.point(seats) * _STEPS


def whole_luck(luck: Sequence[float]) -> list[int]:
    """Return a game's luck by seat, made to add up to nothing, so that the game is still worth one point."""
    mean = sum(luck) / len(luck)
    others = [round((each - mean) * unit(len(luck))) for each in luck[1:]]
    return [-sum(others), *others]


def adjusted_deals(seatings: Iterable[Table], packed: bytes, luck: Sequence[int]) -> Iterator[dict[int, int]]:
    """Yield each deal's adjusted points by entrant, in the entrants' order. `luck` has each seat of each game."""
    played = outcomes.OUTCOME.iter_unpack(packed)
    lucks = iter(luck)
    for seating in seatings:
        points = dict.fromkeys(sorted(seating), 0)
        for rotation in range(len(seating)):
            shares = outcomes.shares(next(played)[0], len(seating))
            for entrant, share in zip(rotated(seating, rotation), shares, strict=True):
                points[entrant] += share * _STEPS - next(lucks)
        yield points


class Batch(msgspec.Struct):
    """The games of some deals, in order."""

    deals: range
    outcomes: bytes = b""
    thinking: dict[int, Thinking] = msgspec.field(default_factory=dict)
    incidents: list[Incident] = msgspec.field(default_factory=list)  # the first of each kind
    log: bytes = b""
    tally: Tally | None = None
    seconds: float = 0.0  # that the run waited for it
    prints: dict[int, bytes] = msgspec.field(default_factory=dict)  # by entrant
    # For each seat: entrant, nanoseconds, decisions.
    cpu: list[tuple[int, int, int]] = msgspec.field(default_factory=list)
    luck: list[int] = msgspec.field(default_factory=list)  # for each seat of each game, under --adjust-luck
    log_ends: list[int] = msgspec.field(default_factory=list)  # where each game ends in `log`, as a worker wrote it


def first_of_each_kind(incidents: Iterable[Incident]) -> list[Incident]:
    """Return the earliest incident of each kind, in the order of their games."""
    kinds: dict[object, Incident] = {}
    for incident in sorted(incidents, key=lambda incident: incident.game):
        kinds.setdefault(incident.kind, incident)
    return list(kinds.values())
