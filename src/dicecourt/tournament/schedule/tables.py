"""Who sits where in each game. Entrants, deals and games count from 0 here."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from dicecourt.core.engine.random_source import SeededSource
from dicecourt.tournament.schedule import seeds

Table = tuple[int, ...]
Lane = tuple[int, int]  # a rotation and a group of deals. No two games of one lane have the same dice
MAX_GAMES_A_ROUND = 20_000
_MAX_IN_ALL_PAIRS = 500


def needs_ring(entrants: int, seats: int) -> bool:
    """Say whether a league of this size has too many tables to play them all."""
    return entrants > _MAX_IN_ALL_PAIRS if seats == 2 else math.comb(entrants, seats) * seats > MAX_GAMES_A_ROUND


@dataclass(frozen=True)
class Stage:
    entrants: tuple[int, ...]  # those who play in it, in order
    deals: int


@dataclass(frozen=True)
class Settling:
    """The schedule of `--settle`. Each stage is added when the one before it has been played."""

    places: int
    margin: float  # Elo
    references: tuple[int, ...] = ()  # the entrants that take no place
    stages: list[Stage] = field(default_factory=list)

    @property
    def deals(self) -> int:
        return sum(stage.deals for stage in self.stages)


class Schedule(msgspec.Struct, frozen=True, dict=True):
    entrants: int
    seats: int
    seed: int
    gauntlet: bool = False
    pairing: bool = True
    mirror: bool = False  # the games of a deal share their bots' seeds as well
    settling: Settling | None = None

    @cached_property
    def table_count(self) -> int:
        return math.comb(self.entrants - self.gauntlet, self.seats - self.gauntlet)

    @property
    def is_drawn(self) -> bool:
        """Say whether its tables come one after another from the seed, and not in rounds."""
        return self.settling is not None or self.table_count * self.seats > MAX_GAMES_A_ROUND

    @property
    def deals_a_round(self) -> int:
        return 1 if self.is_drawn else self.table_count

    @property
    def shares_deals(self) -> bool:
        """Say whether several tables play from one game seed."""
        return False

    def lane_of(self, deal: int, rotation: int) -> Lane:
        return rotation, deal % self.table_count if self.shares_deals else 0

    def deals_for(self, games: int) -> int:
        """Return how many deals hold so many games: whole rounds, or whole deals where the tables are drawn."""
        return -(-games // (self.deals_a_round * self.seats)) * self.deals_a_round

    @cached_property
    def _tables(self) -> list[Table]:
        # The first entrant's tables come first, and are all that a gauntlet keeps.
        return list(itertools.islice(itertools.combinations(range(self.entrants), self.seats), self.table_count))

    def members(self, deal: int) -> Table:
        """Return those at a deal's table, in order."""
        return self._tables[deal % self.table_count]

    def seating(self, deal: int) -> Table:
        """Return the seats of a deal's first game. Each round takes the next order of neighbours."""
        return _in_order(self.members(deal), deal // self.table_count)

    def seatings(self, deals: range) -> Iterator[Table]:
        if self.settling:
            return self._staged_seatings(self.settling.stages, deals)
        if self.is_drawn:
            return itertools.islice(self._drawn_tables(), deals.start, deals.stop, deals.step)
        return map(self.seating, deals)

    def _staged_seatings(self, stages: list[Stage], deals: range) -> Iterator[Table]:
        """A deal is seated as it would be in a run of that table alone, so such a run can repeat any game."""
        start = 0
        for number, stage in enumerate(stages):
            if start + stage.deals > deals.start:
                among = Schedule(len(stage.entrants), self.seats, seeds.stage_seed(self.seed, number))
                is_in_rounds = not among.is_drawn and stage.deals % among.table_count == 0
                tables = among._shuffled_rounds() if is_in_rounds else among._drawn_tables()
                for deal, table in zip(range(start, min(start + stage.deals, deals.stop)), tables, strict=False):
                    if deal >= deals.start:
                        yield _in_order(tuple([stage.entrants[at] for at in sorted(table)]), deal)
            start += stage.deals

    def _shuffled_rounds(self) -> Iterator[Table]:
        random_source = SeededSource(seeds.draw_seed(self.seed))
        while True:
            left = list(self._tables)
            while left:
                yield left.pop(random_source.below(0, len(left)))

    def _drawn_tables(self) -> Iterator[Table]:
        """Yield tables whose every seat goes to one who has played least, and then has met the others least."""
        random_source = SeededSource(seeds.draw_seed(self.seed))
        met: list[dict[int, int]] = [{} for _ in range(self.entrants)]
        waiting: list[int] = []
        while True:
            table = [0] if self.gauntlet else []
            while len(table) < self.seats:
                waiting = waiting or list(range(self.gauntlet, self.entrants))
                known = set(table).union(*[met[seated] for seated in table])
                best = [entrant for entrant in waiting if entrant not in known]
                if not best:  # in a large field there is nearly always a stranger, which spares these sums
                    free = [entrant for entrant in waiting if entrant not in table]
                    meetings = [0] * len(free)
                    for seated in table:
                        row = met[seated]
                        meetings = [total + row.get(one, 0) ** 2 for total, one in zip(meetings, free, strict=True)]
                    fewest = min(meetings)
                    best = [entrant for entrant, total in zip(free, meetings, strict=True) if total == fewest]
                table.append(best[random_source.below(0, len(best))])
                waiting.remove(table[-1])
            for one, other in itertools.permutations(table, 2):
                met[one][other] = met[one].get(other, 0) + 1
            yield tuple(table.pop(random_source.below(0, left)) for left in range(self.seats, 0, -1))

    def game_seed(self, game: int) -> int:
        return seeds.game_seed(self.seed, game // self.seats if self.pairing else game)

    def bot_seeds(self, game: int) -> list[int]:
        return seeds.bot_seeds(self.seed, game - game % self.seats if self.mirror else game, self.seats)

    def as_league(self, labels: Iterable[str], ring: bool, hashes: Iterable[str]) -> "LeagueSchedule":
        fields = self.entrants, self.seats, self.seed, False, self.pairing, self.mirror
        return LeagueSchedule(*fields, None, tuple(labels), ring, tuple(hashes))


def _in_order(members: Table, number: int) -> Table:
    """Return the members in the order of neighbours that has this number."""
    first, *others = members
    order = [first]
    while others:
        number, index = divmod(number, len(others))
        order.append(others.pop(index))
    return tuple(order)


def rotated(seating: Table, rotation: int) -> Table:
    return seating[rotation:] + seating[:rotation]


class LeagueSchedule(Schedule, frozen=True):
    """Deal `round * table_count + table`, over the field in the order of its labels.

    On a ring, each round puts the entrants in a new order, and seats every run of neighbours. So all play equally
    often, and a newcomer changes only the tables beside it. What a table plays does not depend on the ring.
    """

    labels: tuple[str, ...] = ()
    ring: bool = False
    # The entries' hashes, which give each table deals of its own. A league begun before release 1.3 has none here,
    # and gives every table of a round one deal.
    hashes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.labels) != self.entrants or list(self.labels) != sorted(set(self.labels)) or self.gauntlet:
            raise ValueError("a league has one label for each entrant, in order, and no gauntlet")

    @property
    def is_drawn(self) -> bool:
        return False

    @property
    def is_ring(self) -> bool:
        return self.ring and self.entrants > self.seats

    @cached_property
    def table_count(self) -> int:
        return self.entrants if self.is_ring else math.comb(self.entrants, self.seats)

    @cached_property
    def _rings(self) -> dict[int, list[int]]:
        return {}

    def members(self, deal: int) -> Table:
        round_number, table = divmod(deal, self.table_count)
        if not self.is_ring:
            return self._tables[table]
        if round_number not in self._rings:
            places = [seeds.ring_place(self.seed, round_number, label) for label in self.labels]
            self._rings[round_number] = sorted(range(self.entrants), key=places.__getitem__)
        ring = self._rings[round_number]
        return tuple(sorted([ring[(table + step) % self.entrants] for step in range(self.seats)]))

    @property
    def shares_deals(self) -> bool:
        return self.pairing and self.table_count > 1 and not self.hashes

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """Return what stands for each entrant in a table's seed."""
        return tuple(map("=".join, zip(self.labels, self.hashes, strict=True))) if self.hashes else self.labels

    def _table_seed(self, deal: int) -> int:
        names = ",".join([self._names[entrant] for entrant in self.members(deal)])
        return seeds.league_table_seed(self.seed, deal // self.table_count, names)

    def game_seed(self, game: int) -> int:
        deal, rotation = divmod(game, self.seats)
        if self.pairing and not self.hashes:
            return seeds.league_round_seed(self.seed, deal // self.table_count)
        return seeds.game_seed(self._table_seed(deal), 0 if self.pairing else rotation)

    def bot_seeds(self, game: int) -> list[int]:
        deal, rotation = divmod(game, self.seats)
        return seeds.bot_seeds(self._table_seed(deal), 0 if self.mirror else rotation, self.seats)
