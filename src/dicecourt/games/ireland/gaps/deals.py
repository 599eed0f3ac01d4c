"""Finds a deal that meets a record's demands. Sets of towns and ports are bit sets."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dicecourt.core.engine.hidden_cards import Undecided
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.support import bitsets

MOST_DEALS = 100_000
ANY = -1  # the set of everything


class Demand(NamedTuple):
    """Of the cards that one seat was dealt."""

    seat: int
    line: int
    rule: str = ""
    holds: int = 0
    lacks: int = 0
    exits: int = ANY
    entry: int = codes.NOWHERE
    goes_on_from: int = 0  # ports at which it did not win: the exit is another, or it had a card not among `arrived`
    arrived: int = 0


Clause = Sequence[tuple[Demand, ...]]


class Cards(NamedTuple):
    """One seat's, as dealt."""

    hand: int
    entry: int
    exit: int


class Facts(NamedTuple):
    """One seat's demands, added up."""

    entries: int
    exits: int
    holds: int = 0
    lacks: int = 0
    passed: tuple[tuple[int, int], ...] = ()  # each `goes_on_from`, with its `arrived`

    def plus(self, demand: Demand) -> "Facts":
        if demand.entry != codes.NOWHERE:  # which settles the order of the two ports
            return self._replace(entries=bitsets.only(demand.entry), exits=demand.exits)
        passed = (*self.passed, (demand.goes_on_from, demand.arrived)) if demand.goes_on_from else self.passed
        holds, lacks = self.holds | demand.holds, self.lacks | demand.lacks
        return Facts(self.entries, self.exits & demand.exits, holds, lacks, passed)

    def too_few(self, exit: int) -> int:
        """With this exit, the towns among which the whole hand cannot lie; 0 if there are none."""
        return max([arrived for ports, arrived in self.passed if bitsets.has(ports, exit)], default=0)


def members(towns: int) -> Iterator[int]:
    while towns:
        yield bitsets.first(towns)
        towns = bitsets.after_first(towns)


def meets(deal: Sequence[Cards], demand: Demand) -> bool:
    hand, _, exit = deal[demand.seat]
    has_won = bitsets.has(demand.goes_on_from, exit) and not hand & ~demand.arrived
    return not (demand.holds & ~hand or demand.lacks & hand or has_won) and bitsets.has(demand.exits, exit)


class Dealer:
    """Deals to meet what is certain, and then tries in turn each reading of a clause that this deal fails."""

    def __init__(self, atlas: Atlas, sizes: Sequence[int] | None, ports: Sequence[Sequence[int]]) -> None:
        """`sizes` is None where the hands' size is not known. `ports` are those that each seat is seen to hold."""
        self.atlas, self.sizes = atlas, sizes
        options = [[*map(bitsets.only, seen), atlas.ports, atlas.ports] for seen in ports]
        self._opening = [Facts(each[0], each[1]) for each in options]
        self._tries = 0

    def solve(self, clauses: Sequence[Clause]) -> list[Cards] | None:
        distinct = [list(dict.fromkeys(clause)) for clause in clauses]
        facts = _with(self._opening, [demand for clause in distinct if len(clause) == 1 for demand in clause[0]])
        return self._search(facts, [clause for clause in distinct if len(clause) > 1 and () not in clause])

    def _search(self, facts: list[Facts], clauses: Sequence[Clause]) -> list[Cards] | None:
        deal = self._deal(facts)
        if deal is None:
            return None
        failed = [each for each in clauses if not any(all(meets(deal, d) for d in reading) for reading in each)]
        if not failed:
            return deal
        ways = [[more for reading in each if self._is_possible(more := _with(facts, reading))] for each in failed]
        return next(filter(None, (self._search(more, clauses) for more in min(ways, key=len))), None)

    def _is_possible(self, facts: Sequence[Facts]) -> bool:
        """At a glance."""
        taken = ~self.atlas.town_cards
        for seat, each in enumerate(facts):
            if each.holds & (each.lacks | taken) or not each.exits & self.atlas.ports:
                return False
            if self.sizes and bitsets.size(each.holds) > self.sizes[seat]:
                return False
            taken |= each.holds
        return True

    def _deal(self, facts: Sequence[Facts]) -> list[Cards] | None:
        if not self._is_possible(facts):
            return None
        tried: set[tuple[int, ...]] = set()
        for entries, exits in self._ports(facts):
            too_few = tuple(each.too_few(exit) for each, exit in zip(facts, exits, strict=True))
            if too_few not in tried:
                tried.add(too_few)
                if hands := self._hands(facts, too_few):
                    return list(map(Cards, hands, entries, exits))
                if len(tried) == 1 and not self._hands(facts, [0] * len(facts)):
                    break  # no exits can help
        return None

    def _ports(self, facts: Sequence[Facts]) -> Iterator[tuple[list[int], list[int]]]:
        """Each way to deal them, two of each at most (I2); the exits that ask least of the hands come first."""
        choices = [list(members(each.entries)) for each in facts]
        choices += [sorted(members(each.exits & self.atlas.ports), key=each.too_few) for each in facts]
        order = sorted(range(len(choices)), key=lambda at: len(choices[at]))
        dealt, used = [codes.NOWHERE] * len(choices), Counter[int]()

        def extend(count: int) -> Iterator[tuple[list[int], list[int]]]:
            if count == len(order):
                yield dealt[: len(facts)], dealt[len(facts) :]
                return
            for port in choices[order[count]]:
                if used[port] < 2:
                    dealt[order[count]] = port
                    used[port] += 1
                    yield from extend(count + 1)
                    used[port] -= 1

        return extend(0)

    def _hands(self, facts: Sequence[Facts], too_few: Sequence[int]) -> list[int] | None:
        self._tries += 1
        if self._tries > MOST_DEALS:
            raise Undecided(f"more than {MOST_DEALS:,} deals would have to be tried")
        free = self.atlas.town_cards & ~sum(each.holds for each in facts)
        needs_another = [bool(few) and not each.holds & ~few for each, few in zip(facts, too_few, strict=True)]
        least = [bitsets.size(each.holds) + more for each, more in zip(facts, needs_another, strict=True)]
        sizes = self.sizes or self._smallest_sizes(least)
        wanted = []  # for each card still to be dealt: its seat, and the towns that it could be
        for seat, each in enumerate(facts):
            if least[seat] > sizes[seat]:
                return None
            wanted += [(seat, free & ~each.lacks & ~too_few[seat])] * needs_another[seat]
            wanted += [(seat, free & ~each.lacks)] * (sizes[seat] - least[seat])
        holders = _matching([towns for _, towns in wanted])
        if holders is None:
            return None
        hands = [each.holds for each in facts]
        for town, card in holders.items():
            hands[wanted[card][0]] |= bitsets.only(town)
        return hands

    def _smallest_sizes(self, least: list[int]) -> list[int]:  # I1
        """A larger hand is never easier to deal."""
        sizes = [max(size, codes.FEWEST_TOWN_CARDS) for size in least]
        if self.atlas.free_setup:
            return sizes
        return [self.atlas.hand_size if self.atlas.hand_size_stated else max(sizes)] * len(sizes)


def _with(facts: Sequence[Facts], demands: Sequence[Demand]) -> list[Facts]:
    more = list(facts)
    for demand in demands:
        more[demand.seat] = more[demand.seat].plus(demand)
    return more


def _matching(choices: Sequence[int]) -> dict[int, int] | None:
    """A different town for each card, as each town's card: by augmenting paths."""
    holders: dict[int, int] = {}

    def place(card: int, asked: set[int]) -> bool:
        unheld = (town for town in members(choices[card]) if town not in holders)
        for town in itertools.chain(unheld, members(choices[card])):
            if town not in asked:
                asked.add(town)
                if town not in holders or place(holders[town], asked):
                    holders[town] = card
                    return True
        return False

    return holders if all(place(card, set()) for card in range(len(choices))) else None
