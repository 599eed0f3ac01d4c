"""The Town and Entry/Exit cards of a record with gaps, as facts, and what they prove in words."""

import itertools
import random
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from typing import cast

from dicecourt.core.engine.facts import FALSE, TRUE, AnyOf, Choice, Facts, Need
from dicecourt.core.engine.positions import members_of, set_of
from dicecourt.core.engine.unseen import Evidence
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support import bitsets
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing


def holds(seat: int, town: int) -> Hashable:
    return "holds", seat, town


def is_out(town: int) -> Hashable:
    """The fact that a Town card is not in the deck: it is held, or has been returned."""
    return "out", town


def enters_at(seat: int, port: int) -> Choice:
    return Choice(("entry", seat), port)


def exits_at(seat: int, port: int) -> Choice:
    return Choice(("exit", seat), port)


class Hands:
    def __init__(self, facts: Facts, state: IrelandState, stand_ins: Sequence[list[int]], has_sizes: bool) -> None:
        """`state` has just been dealt. `stand_ins` are each seat's cards there that were not seen."""
        self.facts = facts
        self.atlas = atlas = state.atlas
        self.names = state.names
        self.seats = range(state.players)
        self.towns = members_of(atlas.town_cards)
        self.ports = members_of(atlas.ports)
        self.is_hidden = any(stand_ins)
        self._has_sizes = has_sizes
        dealt = sum(state.hand_size) + bitsets.size(sum(state.returned))
        self.most_dealt = dealt if has_sizes or atlas.hand_size_stated else len(self.towns)
        self._seen_towns = [state.hand[seat] & ~set_of(stand_ins[seat]) for seat in self.seats]
        self._seen_ports = [
            list((Counter([state.entry[seat], state.exit[seat]]) - Counter(stand_ins[seat])).elements())
            for seat in self.seats
        ]
        self._spare: list[int] = []  # each of these that is true makes hands smaller
        self._deal_towns(state)
        self._deal_ports(state)
        self.has_card = [AnyOf([(holds(seat, town), True) for town in self.towns]) for seat in self.seats]
        self._goes_on = {
            (seat, port): AnyOf([(exits_at(seat, port), False), (self.has_card[seat], True)])
            for seat in self.seats
            for port in self.ports
        }
        self._certain: list[tuple[int, list[int]]] = []

    def _deal_towns(self, state: IrelandState) -> None:  # I1
        facts = self.facts
        seen = sum(self._seen_towns) | sum(state.returned)
        self.dealt: list[dict[int, int]] = []  # the literal of each card, by seat
        self._is_seen = [self._seen_towns[seat] == state.hand[seat] for seat in self.seats]
        for seat in self.seats:
            hand = dict.fromkeys(self.towns, FALSE) | dict.fromkeys(members_of(self._seen_towns[seat]), TRUE)
            self.dealt.append(hand)
            if not self._is_seen[seat]:
                open_cards = {town: facts.new() for town in self.towns if not bitsets.has(seen, town)}
                hand |= open_cards
                self._count(list(open_cards.values()), state.hand_size[seat] - bitsets.size(self._seen_towns[seat]))
            for town, literal in hand.items():
                facts.declare(holds(seat, town), literal)
        for town in self.towns:
            holders = [hand[town] for hand in self.dealt if hand[town] != FALSE]
            facts.at_most(1, holders)
            if self.atlas.board.has_step(codes.DO_GIVE):
                facts.declare(is_out(town), TRUE if bitsets.has(seen, town) else facts.any_of(holders))

    def _count(self, cards: list[int], size: int) -> None:
        """Require so many of these cards. If the deal was left out, a hand may be of any size that the rules allow."""
        atlas = self.atlas
        if not self._has_sizes and (atlas.free_setup or not atlas.hand_size_stated):
            others = len(self.seats) - 1
            size = (
                len(self.towns) - others * codes.MIN_TOWN_CARDS if atlas.free_setup else len(self.towns) // (others + 1)
            )
            if atlas.free_setup or not self._spare:  # otherwise all hands are of one size
                self._spare += [self.facts.new() for _ in range(size - codes.MIN_TOWN_CARDS)]
            spare = self._spare[len(self._spare) - (size - codes.MIN_TOWN_CARDS) :]
            for one, other in itertools.pairwise(spare):
                self.facts.require(one, -other)
            cards = cards + spare
        self.facts.at_most(size, cards)
        self.facts.at_least(size, cards)

    def _deal_ports(self, state: IrelandState) -> None:  # I2
        facts = self.facts
        self._entries = [{port: facts.literal(enters_at(seat, port)) for port in self.ports} for seat in self.seats]
        self._exits = [{port: facts.literal(exits_at(seat, port)) for port in self.ports} for seat in self.seats]
        for seat, entries, exits in zip(self.seats, self._entries, self._exits, strict=True):
            facts.require(*entries.values())
            facts.require(*exits.values())
            for port, copies in Counter(self._seen_ports[seat]).items():
                facts.at_least(copies, [entries[port], exits[port]])
            if state.token[seat] != codes.NOWHERE:
                facts.require(entries[state.entry[seat]])
        for port in self.ports:
            facts.at_most(2, [each[port] for each in (*self._entries, *self._exits)])

    def stops_at(self, seat: int, town: int, is_true: bool = True) -> Need:  # I7 (a)
        if bitsets.has(self.atlas.ports, town):
            return self._goes_on[seat, town], not is_true
        return holds(seat, town), is_true

    # A solution.

    def guess(self, rng: random.Random | None) -> None:
        """Assume the smallest hands that fit and, with `rng`, random cards in them."""
        if not self.is_hidden:
            return
        if self.facts.allow(*self._spare):
            self.facts.assumed += self._spare
        else:
            for literal in self._spare:
                self.facts.prefer([literal])
        if rng:
            hands = [[each for each in hand.values() if abs(each) != TRUE] for hand in self.dealt]
            for literals in [list(each.values()) for each in self._exits] + hands * self.atlas.hand_size:
                self.facts.prefer(rng.sample(literals, len(literals)))

    def _hand(self, seat: int) -> list[int]:
        return [town for town, literal in self.dealt[seat].items() if self.facts.holds(literal)]

    def _two_ports(self, seat: int) -> list[int]:
        return [
            port for each in (self._entries, self._exits) for port, it in each[seat].items() if self.facts.holds(it)
        ]

    def deal(self, seat: int, verb: int) -> tuple[int, ...]:
        cards = self._hand(seat) if verb == codes.TOWNS else self._two_ports(seat)
        return (verb + len(cards), *[codes.CARD + card for card in cards])

    # What is certain.

    def _certain_towns(self, seat: int) -> list[int]:
        return [town for town in self._hand(seat) if not self.facts.allow(-self.dealt[seat][town])]

    def deduce(self) -> list[str]:
        lines = []
        squares = self.atlas.square_names
        for seat, name in enumerate(self.names):
            towns = self._certain_towns(seat)
            entry, exit = self._two_ports(seat)
            is_known = not self.facts.allow(-self._exits[seat][exit])
            cards = [squares[town] for town in towns]
            if unseen := len(self._hand(seat)) - len(towns):
                cards.append(f"{'' if self._has_sizes else 'at least '}{unseen} unknown")
            lines.append(
                f"{name} was dealt {listing(cards, 'and', 40)}; the exit is {squares[exit] if is_known else 'unknown'}"
            )
            self._certain.append((set_of(towns), [entry, exit] if is_known else self._seen_ports[seat]))
        return lines

    def shown(self, state: IrelandState) -> IrelandState:
        shown = state.clone()
        for seat, certain in enumerate(self._certain):
            keep_only(shown, seat, *certain)
        return shown

    def is_seen(self, seat: int) -> bool:
        return self._is_seen[seat]

    def has_seen_ports(self, seat: int) -> bool:
        return len(self._seen_ports[seat]) == 2

    # Why an event is illegal.

    def contradiction(
        self, ways: Sequence[Sequence[tuple[Need, int]]], rule: str, evidence: Evidence
    ) -> RuleError | None:
        """Return None if the hidden cards are not to blame for any of the ways failing."""
        ports = {fact: key for key, fact in self._goes_on.items()}
        culprits = []
        is_possible = cache(self.facts.allow)
        for needs in ways:
            unmet = [need for need, literal in needs if not is_possible(literal)]
            if all(fact in ports or _is_about(fact, "holds") or _is_entry(fact) for fact, _ in unmet):
                culprits.append(unmet)
        if not culprits:
            return None
        if not all(culprits):
            return RuleError(rule, "no deal fits both this line and those before it")
        # A stop at a town says more than the passing of one.
        fact, value = min((unmet[0] for unmet in culprits), key=lambda need: need[1] == (need[0] in ports))
        if isinstance(fact, Choice):
            port = self.atlas.square_names[fact.value]
            name = self.names[cast("tuple[str, int]", fact.name)[1]]
            return RuleError("I5", f"{name} cannot hold an Entry/Exit card for {port}, given the others seen", port)
        seat, town = ports[fact] if isinstance(fact, AnyOf) else cast("tuple[str, int, int]", fact)[1:]
        name, place = self.names[seat], self.atlas.square_names[town]
        if isinstance(fact, AnyOf):
            why = "has a Town card left" if self.facts.allow(self._exits[seat][town]) else "that is not the exit"
            said = (
                f"passed {place}, the exit, with no Town card left" if value else f"stopped short at {place}, but {why}"
            )
        elif rule == "G8":
            said = f"cannot hold the card for {place}" if value else f"holds the card for {place}; take it first"
        elif value:
            said = f"stopped short at {place}, but {self._why_not_held(seat, town, evidence)}"
        else:
            said = f"passed {place} without stopping, though {self._how_held(seat, town, evidence)}"
        return RuleError(rule, f"{name} {said}", place)

    def _how_held(self, seat: int, town: int, evidence: Evidence) -> str:
        """Say how we know that the seat has had this card."""
        literal = self.dealt[seat][town]
        if literal == TRUE:
            return "was dealt that card"
        if not (event := evidence.first_against(-literal)) or self.facts.allow(-literal):
            return "must hold that card"
        if (event.seat, event.code) == (seat, codes.MOVE + town):
            return f"returned that card on line {event.line}"
        return f"must hold that card, since line {event.line}"

    def _why_not_held(self, seat: int, town: int, evidence: Evidence) -> str:
        literal = self.dealt[seat][town]
        if not self.facts.allow(-literal):
            return (
                self._how_held(seat, town, evidence)
                .replace("must hold", "has returned")
                .replace("was dealt", "has returned")
            )
        if self.facts.allow(literal):
            return "has been there before, and would have returned that card then"
        for other, name in enumerate(self.names):
            if not self.facts.allow(-self.dealt[other][town]):
                return f"{name} {self._how_held(other, town, evidence)}"
        event = evidence.first_against(literal)
        if event and (holds(seat, town), False) in event.needs:
            return f"passed it on line {event.line}, and so has no card for it"
        if (hand := self._certain_towns(seat)) == self._hand(seat):
            return f"the whole hand is known: {listing([self.atlas.square_names[each] for each in hand], 'and', 40)}"
        return "no deal that fits the earlier lines gives that card too"


def _is_about(fact: Hashable, kind: str) -> bool:
    return type(fact) is tuple and fact[0] == kind


def _is_entry(fact: Hashable) -> bool:
    return isinstance(fact, Choice) and _is_about(fact.name, "entry")


def keep_only(state: IrelandState, seat: int, towns: int, ports: list[int]) -> None:
    """Forget all of a seat's cards but these towns and ports. The state can then be drawn, but not played."""
    state.set_masked()
    returned = state.returned[seat] & towns
    held = state.hand_size[seat] + bitsets.size(state.returned[seat] & ~towns)
    state.set_towns(seat, state.hand[seat] & towns, held, returned, state.visited[seat])
    entry, exit = state.entry[seat], state.exit[seat]
    left = list(ports)
    if entry in left:
        left.remove(entry)
    elif state.token[seat] == codes.NOWHERE:
        entry = codes.NOWHERE
    state.set_ports(seat, entry, exit if exit in left else codes.NOWHERE)
