"""Reasons about the Town and Entry/Exit cards that a record does not show.

`IrelandHiddenCards` turns each event into demands on the unseen cards, `Dealer` looks for a deal that meets them, and
`Reasoner` puts the outcome into words. Sets of towns and ports are bit sets.
"""

import bisect
import itertools
import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.changes import Change, change_of, require_possible
from dicecourt.core.engine.hidden_cards import Deals, Demands, HiddenCards, Solution, Successor, Undecided
from dicecourt.core.engine.positions import members_of
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.changes import IrelandChanges
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.support import bitsets
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing

MAX_DEALS = 100_000
ANY = -1  # the set of everything


class Demand(NamedTuple):
    """What one line of a record requires of the cards that one seat was dealt."""

    seat: int
    line: int
    rule: str = ""
    holds: int = 0
    lacks: int = 0
    exits: int = ANY
    entry: int = codes.NOWHERE
    # The ports at which the seat did not win. Its exit is another port, or it had a card that is not in `arrived`.
    goes_on_from: int = 0
    arrived: int = 0


Clause = Sequence[tuple[Demand, ...]]


class Cards(NamedTuple):
    """One seat's cards, as they were dealt."""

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
        if demand.entry != codes.NOWHERE:  # an entry settles which of the two ports is which
            return self._replace(entries=bitsets.only(demand.entry), exits=demand.exits)
        passed = (*self.passed, (demand.goes_on_from, demand.arrived)) if demand.goes_on_from else self.passed
        holds, lacks = self.holds | demand.holds, self.lacks | demand.lacks
        return Facts(self.entries, self.exits & demand.exits, holds, lacks, passed)

    def too_few(self, exit: int) -> int:
        """Return the towns that the token had been to when it went on from this exit, or 0.

        The hand has one that is not.
        """
        return max([arrived for ports, arrived in self.passed if bitsets.has(ports, exit)], default=0)


def meets(deal: Sequence[Cards], demand: Demand) -> bool:
    hand, _, exit = deal[demand.seat]
    has_won = bitsets.has(demand.goes_on_from, exit) and not hand & ~demand.arrived
    return not (demand.holds & ~hand or demand.lacks & hand or has_won) and bitsets.has(demand.exits, exit)


class Dealer:
    """First deals to meet what is certain. If that deal fails a clause, it tries each of that clause's readings."""

    def __init__(
        self, atlas: Atlas, sizes: Sequence[int] | None, ports: Sequence[Sequence[int]], rng: random.Random | None
    ) -> None:
        """`sizes` is None where the hands' size is not known. `ports` are those that each seat is seen to hold."""
        self.atlas = atlas
        self.sizes = sizes
        self._rng = rng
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
        fewest = min(ways, key=len)
        if self._rng:
            self._rng.shuffle(fewest)
        return next(filter(None, (self._search(more, clauses) for more in fewest)), None)

    def _is_possible(self, facts: Sequence[Facts]) -> bool:
        """Say whether the facts pass a quick test, which lets some impossible ones through."""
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
        """Return each way to deal the ports, at most two of each (I2).

        The exits that ask least of the hands come first.
        """
        choices = [self._in_any_order(each.entries) for each in facts]
        exits = [self._in_any_order(each.exits & self.atlas.ports) for each in facts]
        choices += (
            exits if self._rng else [sorted(own, key=each.too_few) for own, each in zip(exits, facts, strict=True)]
        )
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
        if self._tries > MAX_DEALS:
            raise Undecided(f"more than {MAX_DEALS:,} deals would have to be tried")
        free = self.atlas.town_cards & ~sum(each.holds for each in facts)
        needs_another = [bool(few) and not each.holds & ~few for each, few in zip(facts, too_few, strict=True)]
        least = [bitsets.size(each.holds) + more for each, more in zip(facts, needs_another, strict=True)]
        sizes = self.sizes or self._smallest_sizes(least)
        wanted = []  # for each card still to be dealt: its seat, and the towns that it could be
        for seat, each in enumerate(facts):
            if least[seat] > sizes[seat]:
                return None
            if needs_another[seat]:
                wanted.append((seat, free & ~each.lacks & ~too_few[seat]))
            wanted += [(seat, free & ~each.lacks)] * (sizes[seat] - least[seat])
        holders = _matching([self._in_any_order(towns) for _, towns in wanted])
        if holders is None:
            return None
        hands = [each.holds for each in facts]
        for town, card in holders.items():
            hands[wanted[card][0]] |= bitsets.only(town)
        return hands

    def _in_any_order(self, members: int) -> list[int]:
        found = members_of(members)
        if self._rng:
            self._rng.shuffle(found)
        return found

    def _smallest_sizes(self, least: list[int]) -> list[int]:  # I1
        """Return the smallest hands that the rules allow. A larger hand is never easier to deal."""
        sizes = [max(size, codes.MIN_TOWN_CARDS) for size in least]
        if self.atlas.free_setup:
            return sizes
        return [self.atlas.hand_size if self.atlas.hand_size_stated else max(sizes)] * len(sizes)


def _with(facts: Sequence[Facts], demands: Sequence[Demand]) -> list[Facts]:
    more = list(facts)
    for demand in demands:
        more[demand.seat] = more[demand.seat].plus(demand)
    return more


def _matching(choices: Sequence[Sequence[int]]) -> dict[int, int] | None:
    """Give each card a different town, by augmenting paths. The result maps each town to its card."""
    holders: dict[int, int] = {}

    def place(card: int, asked: set[int]) -> bool:
        unheld = (town for town in choices[card] if town not in holders)
        for town in itertools.chain(unheld, choices[card]):
            if town not in asked:
                asked.add(town)
                if town not in holders or place(holders[town], asked):
                    holders[town] = card
                    return True
        return False

    return holders if all(place(card, set()) for card in range(len(choices))) else None


class Reasoner:
    """Says in words what a record's demands make certain, and why one more demand contradicts them."""

    def __init__(self, dealer: Dealer, clauses: Sequence[Clause], names: Sequence[str]) -> None:
        self.dealer = dealer
        self.clauses = clauses
        self.names = names
        self.squares = dealer.atlas.square_names
        self.deal = dealer.solve(clauses) or []

    def _rules_out(self, demand: Demand, count: int | None = None) -> bool:
        return self.dealer.solve([*self.clauses[:count], [(demand,)]]) is None

    def _first_to_rule_out(self, demand: Demand) -> list[Demand]:
        """Return the demands of the first turn after which this demand cannot be met."""
        count = bisect.bisect(range(len(self.clauses) + 1), False, key=lambda count: self._rules_out(demand, count))
        return [each for reading in self.clauses[count - 1] for each in reading] if count else []

    def certain_towns(self, seat: int) -> int:
        towns = map(bitsets.only, members_of(self.deal[seat].hand))
        return sum(town for town in towns if self._rules_out(Demand(seat, 0, lacks=town)))

    def certain_exit(self, seat: int) -> int | None:
        exit = self.deal[seat].exit
        return exit if self._rules_out(Demand(seat, 0, exits=~bitsets.only(exit))) else None

    def _how_held(self, seat: int, town: int) -> str:
        """Say how we know that the seat was dealt this card."""
        turn = self._first_to_rule_out(Demand(seat, 0, lacks=town))
        if shown := next((each for each in turn if each.seat == seat and each.holds & town), None):
            return f"{'was dealt' if shown.rule == 'I1' else 'returned'} that card on line {shown.line}"
        return "must hold that card" + (f", since line {turn[-1].line}" if turn else "")

    def contradiction(self, readings: Clause, line: int) -> RuleError | None:
        """Return the fault, or None to keep the engine's words, as for a game that is over or a lift off the route."""
        new = [[each for each in reading if each.line == line and each.rule] for reading in readings]
        culprits = [next((each for each in reading if self._rules_out(each)), None) for reading in new]
        culprit = min(filter(None, culprits), key=lambda each: not each.holds and each.exits < 0, default=None)
        if culprit is None:
            last = next((reading[-1] for reading in new if reading), None)
            return last and RuleError(last.rule, "no deal fits both this line and those before it")
        name = self.names[culprit.seat]
        if culprit.rule == "I5":
            port = self.squares[culprit.entry]
            return RuleError("I5", f"{name} cannot hold an Entry/Exit card for {port}, given the others seen", port)
        if culprit.rule == "G8":
            town = self.squares[bitsets.first(culprit.holds | culprit.lacks)]
            why = f"cannot hold the card for {town}" if culprit.holds else f"holds the card for {town}; take it first"
            return RuleError("G8", f"{name} {why}", town)
        if culprit.holds:
            town = self.squares[bitsets.first(culprit.holds)]
            return RuleError(culprit.rule, f"{name} stopped short at {town}, but {self._why_not_held(culprit)}", town)
        if culprit.exits >= 0:
            port = self.squares[bitsets.first(culprit.exits)]
            why = "that is not the exit" if self._rules_out(culprit._replace(lacks=0)) else "has a Town card left"
            return RuleError(culprit.rule, f"{name} stopped short at {port}, but {why}", port)
        return RuleError(culprit.rule, f"{name} {self._why_not_passed(culprit)}")

    def _why_not_held(self, demand: Demand) -> str:
        seat = demand.seat
        town = demand.holds
        if demand.lacks & town:  # the token has been there before
            if self.certain_towns(seat) & town:
                return self._how_held(seat, town).replace("must hold", "has returned")
            return "has been there before, and would have returned that card then"
        for other, name in enumerate(self.names):
            if other != seat and self.certain_towns(other) & town:
                return f"{name} {self._how_held(other, town)}"
        if not self._rules_out(Demand(seat, 0, holds=town)):
            return self._why_not_passed(demand)
        turn = self._first_to_rule_out(Demand(seat, 0, holds=town))
        if passing := next((each for each in turn if each.seat == seat and each.lacks & town), None):
            return f"passed it on line {passing.line}, and so has no card for it"
        if self.certain_towns(seat) == self.deal[seat].hand:
            return f"the whole hand is known: {listing(self.towns_in(self.deal[seat].hand), 'and', 40)}"
        return "no deal that fits the earlier lines gives that card too"

    def _why_not_passed(self, demand: Demand) -> str:
        if held := demand.lacks & self.certain_towns(demand.seat):
            town = bitsets.only(bitsets.first(held))
            return f"passed {self.towns_in(town)[0]} without stopping, though {self._how_held(demand.seat, town)}"
        if self._rules_out(demand._replace(holds=0, goes_on_from=0)):
            return f"passed {listing(self.towns_in(demand.lacks), 'and')}, and must hold a card for one of them"
        return f"passed {listing(self.towns_in(demand.goes_on_from))}, the exit, with no Town card left"

    def towns_in(self, towns: int) -> list[str]:
        return [self.squares[town] for town in members_of(towns)]


class Memory(NamedTuple):
    """What an onlooker must remember beside the state."""

    arrived: tuple[int, ...]  # for each seat, the towns at which the token has stood, or whose card was taken
    given: tuple[int, ...]  # for each seat, the cards that it holds through `give`
    blocks_entered: int = 0  # the blocks that this turn's move entered
    at_port: tuple[int, int] | None = None  # the seat and port, if the last event may have won the game


class SeenCards(HiddenCards):
    """For a record that shows the whole deal. It may still give or take a card unseen."""

    changes: IrelandChanges

    def distinct(self, options: list[int], written: Collection[int]) -> list[int]:
        """Chance cards with one effect are alike, unless the record names them somewhere."""
        kept: dict[object, int] = {}
        for code in options:
            kind = codes.argument_of(code)
            if codes.verb_of(code) != codes.DRAW or code in written or Change("use", argument=kind).code in written:
                kept[code] = code
            else:
                card = self.changes.notation.board.chance[kind]
                kept.setdefault((card.effect, card.steps, card.town), code)
        return list(kept.values())

    def cards_for(
        self, state: IrelandState, code: int, later: Sequence[tuple[int, int]], most: int
    ) -> tuple[list[int], bool]:
        change = change_of(code)
        towns = members_of(self._possible_cards(state, change))
        named = {
            change_of(each).argument if each >= constants.FIRST_CHANGE else each - codes.MOVE
            for seat, each in later
            if seat == change.player or each >= constants.FIRST_CHANGE
        }
        # Of the rest, those furthest from where the token goes are least likely to be passed.
        squares = [square for square in named if 0 <= square < state.atlas.squares]
        rest = sorted(
            set(towns) - named, key=lambda town: -min([state.atlas.distance(town, at) for at in squares] or [0])
        )
        likely = [town for town in towns if town in named] + rest[:most]
        return [change._replace(argument=town).code for town in likely], len(likely) == len(towns)

    def _possible_cards(self, state: IrelandState, change: Change) -> int:
        if change.verb == "take":
            return state.hand[change.player]
        return state.atlas.town_cards & ~sum(state.hand[: state.players])


class IrelandHiddenCards(SeenCards):
    def __init__(
        self,
        changes: IrelandChanges,
        opening: IrelandState,
        deals: Deals,
        sizes_are_known: bool,
        rng: random.Random | None,
    ) -> None:
        super().__init__(changes)
        self.atlas = opening.atlas
        self.names = opening.names
        self._deals = dict(list(deals.items())[: 2 * opening.players])  # any further deal is a fault
        seen = {(codes.verb_of(event[0]), seat): event for seat, event, _ in self._deals.values()}
        seats = range(opening.players)
        self._towns, self._ports = [
            [_cards_in(seen.get((verb, seat), ())) for seat in seats] for verb in (codes.TOWNS, codes.PORTS)
        ]
        sizes = [len(seen.get((codes.TOWNS, seat), ())) - 1 for seat in seats]
        self._dealer = Dealer(self.atlas, sizes if sizes_are_known else None, self._ports, rng)
        self._has_dealt = False
        self._certain: list[tuple[int, list[int]]] = []

    def before(self, memory: Memory | None, code: int, line: int) -> tuple[Demands, Memory | None]:
        if memory is None:
            return (), None
        entered = memory.blocks_entered if codes.verb_of(code) in (codes.LIFT, codes.BLOCK) else 0
        return self._not_won(memory, line), Memory(memory.arrived, memory.given, entered)

    def _not_won(self, memory: Memory, line: int) -> Demands:
        if memory.at_port is None:
            return ()
        seat, port = memory.at_port
        return (Demand(seat, line, goes_on_from=bitsets.only(port), arrived=memory.arrived[seat]),)

    def play(self, state: IrelandState, code: int, memory: Memory | None, line: int) -> list[Successor]:
        verb, square = codes.verb_of(code), codes.argument_of(code)
        if memory is None:
            return [self._once_dealt(step) for step in super().play(state, code, None, line)]
        if verb == codes.MOVE and codes.is_move(state.step):
            return self._moves(state.clone(), square, memory, line)
        if verb == codes.ENTER and state.step == codes.ENTERING:
            return self._entries(state.clone(), square, memory, line)
        if not state.allows(code):
            return []
        after = state.clone()
        after.push(code)
        if verb == codes.LIFT and after.lifted & ~memory.blocks_entered:  # I10
            return []
        return [Successor(after, (), self._noting_arrival(memory, state, code))]

    def _once_dealt(self, step: Successor) -> Successor:
        state = step.state
        assert isinstance(state, IrelandState)
        if state.is_dealing():
            return step
        self._has_dealt = True
        _forget_hands(state)
        demands = [
            Demand(seat, line, "I1", holds=sum(map(bitsets.only, self._towns[seat])))
            for seat, event, line in self._deals.values()
            if codes.verb_of(event[0]) == codes.TOWNS
        ]
        return Successor(state, tuple(demands), Memory((0,) * state.players, (0,) * state.players))

    def _entries(self, state: IrelandState, port: int, memory: Memory, line: int) -> list[Successor]:  # I5
        seat = state.seat
        others = list(self._ports[state.seat])
        if port in others:
            others.remove(port)
        if not codes.is_in(self.atlas.ports, port) or len(others) == 2:
            return []
        state.set_ports(seat, port, port)
        state.push(codes.ENTER + port)
        exits = bitsets.only(others[0]) if others else self.atlas.ports
        return [Successor(state, (Demand(seat, line, "I5", entry=port, exits=exits),), memory)]

    def _moves(self, state: IrelandState, end: int, memory: Memory, line: int) -> list[Successor]:  # I7
        """A route demands that no town on the way is a stop and, if it is cut short, that its end is one."""
        seat = state.seat
        rule = "I7" if state.step == codes.MOVING else "I12"
        arrived = memory.arrived[seat]
        given = memory.given[seat]
        in_full = set(state.crossings_to(end, given))
        may_stop = end < self.atlas.towns and not (given and bitsets.has(self.atlas.ports, end))
        short = set(state.crossings_to(end, given | bitsets.only(end))) - in_full if may_stop else set()
        steps = []
        for is_short, routes in ((False, in_full), (True, short)):
            if routes:
                after = state.clone()
                lent = given | (bitsets.only(end) if is_short else 0)  # so that the engine stops the token there
                after.set_towns(seat, lent, codes.MAX_TOWNS, 0, 0)
                after.push(codes.MOVE + end)
                _forget_hands(after)
            for passed, entered in sorted(routes):
                lacks = passed & self.atlas.town_cards & ~arrived
                ports = 0 if given else passed & self.atlas.ports
                demand = Demand(seat, line, rule, lacks=lacks, goes_on_from=ports, arrived=arrived if ports else 0)
                if is_short and bitsets.has(self.atlas.ports, end):
                    demand = demand._replace(exits=bitsets.only(end), lacks=self.atlas.town_cards & ~arrived)
                elif is_short:
                    demand = demand._replace(holds=bitsets.only(end), lacks=lacks | arrived & bitsets.only(end))
                demands = (demand,) if demand != Demand(seat, line, rule) else ()
                then = self._noting_arrival(memory._replace(blocks_entered=entered), state, codes.MOVE + end)
                steps.append(Successor(after, demands, then))
        return steps

    def _noting_arrival(self, memory: Memory, before: IrelandState, code: int) -> Memory:  # I14
        verb = codes.verb_of(code)
        argument = codes.argument_of(code)
        seat = before.seat
        if verb == codes.SEND:
            seat, square = argument, self.atlas.card_sends_to[before.card]
        elif verb == codes.DRAW and self.atlas.card_goes_to[argument] != codes.NOWHERE:
            square = self.atlas.card_goes_to[argument]
        else:
            square = argument if verb == codes.MOVE else codes.MAX_TOWNS
        return self._arriving(memory, seat, square)

    def _arriving(self, memory: Memory, seat: int, square: int) -> Memory:
        if codes.is_in(self.atlas.ports, square) and not memory.given[seat]:
            return memory._replace(at_port=(seat, square))
        if not codes.is_in(self.atlas.town_cards, square):
            return memory
        arrived = _replacing(memory.arrived, seat, bitsets.plus(memory.arrived[seat], square))
        given = _replacing(memory.given, seat, bitsets.minus(memory.given[seat], square))
        return memory._replace(arrived=arrived, given=given)

    def options(self, state: IrelandState, among: range) -> list[int]:
        found = super().options(state, among)
        if codes.is_move(state.step) and codes.MOVE in among:  # an unseen card may stop it at any town on the way
            here, steps = state.token[state.seat], state.move_terms()[0]
            towns = [town for town in range(self.atlas.towns) if 0 < self.atlas.distance(here, town) <= steps]
            found += [codes.MOVE + town for town in towns if codes.MOVE + town not in found]
        if state.step == codes.ENTERING and codes.ENTER in among:
            found = [codes.ENTER + port for port in members_of(self.atlas.ports)]
        return found

    def _possible_cards(self, state: IrelandState, change: Change) -> int:
        return self.atlas.town_cards

    def change(self, state: IrelandState, seat: int, code: int, memory: Memory | None, line: int) -> Successor:
        verb, player, town = change = change_of(code)
        if memory is None or verb not in ("give", "take"):
            step = super().change(state, seat, code, memory, line)
            assert isinstance(step.state, IrelandState)
            _forget_hands(step.state)
            return step._replace(memory=self._arriving(memory, player, town)) if memory and verb == "put" else step
        after = state.clone()
        self.changes.make_way(after, seat, change)
        self.changes.check_has_card(after, town)
        card, name = bitsets.only(town), self.atlas.square_names[town]
        if verb == "take":
            is_given = memory.given[player] & card
            require_possible(
                is_given or not memory.arrived[player] & card, f"{self.names[player]} holds no card for {name}"
            )
            demands = () if is_given else (Demand(player, line, "G8", holds=card),)
            return Successor(after, demands, self._arriving(memory, player, town))
        for other, given in enumerate(memory.given):
            require_possible(not given & card, f"{self.names[other]} holds the card for {name}; take it first")
        lacking = [other for other, arrived in enumerate(memory.arrived) if not arrived & card]
        then = memory._replace(given=_replacing(memory.given, player, memory.given[player] | card))
        return Successor(after, tuple(Demand(other, line, "G8", lacks=card) for other in lacking), then)

    def force(self, state: IrelandState, seat: int, code: int, memory: Memory | None) -> Successor | None:
        step = super().force(state, seat, code, memory)
        if step is None or memory is None:
            return step
        assert isinstance(step.state, IrelandState)
        _forget_hands(step.state)
        return step._replace(memory=self._noting_arrival(memory._replace(blocks_entered=ANY), state, code))

    def ending(self, memory: Memory | None, winner: int | None, line: int) -> Demands | None:
        if memory is None or memory.at_port is None:
            return () if winner in (None, codes.NOBODY) else None
        seat, port = memory.at_port
        if winner not in (seat, None):
            return self._not_won(memory, line)
        return (Demand(seat, line, exits=bitsets.only(port), lacks=self.atlas.town_cards & ~memory.arrived[seat]),)

    def solve(self, clauses: Sequence[Clause]) -> Solution | None:
        if not self._has_dealt:
            return super().solve(clauses)
        if (deal := self._dealer.solve(clauses)) is None:
            return None
        readings = [[all(meets(deal, d) for d in each) for each in clause].index(True) for clause in clauses]
        deals = {}
        for at, (seat, event, _) in self._deals.items():
            verb = codes.verb_of(event[0])
            cards = list(members_of(deal[seat].hand) if verb == codes.TOWNS else deal[seat][1:])
            deals[at] = (verb + len(cards), *[codes.CARD + card for card in cards])
        return Solution(readings, deals)

    def _is_seen(self, seat: int) -> bool:
        return bool(self._dealer.sizes and self._dealer.sizes[seat] == len(self._towns[seat]))

    def refusal(self, error: RuleError, state: IrelandState, seat: int, code: int) -> RuleError | None:
        if state.step == codes.ENTERING and codes.verb_of(code) == codes.ENTER and len(self._ports[seat]) < 2:
            is_due = seat == state.seat
            return RuleError("I5", f"{error.word} is not a port", error.word) if is_due else None
        if not codes.is_move(state.step) or self._is_seen(state.seat):
            return None
        message = error.message
        if " ends on " in message:
            message += f", or sooner at a town whose card {self.names[state.seat]} holds"
        return RuleError(error.rule, message, error.word)

    def contradiction(self, before: Sequence[Clause], readings: Clause, line: int) -> RuleError | None:
        return Reasoner(self._dealer, before, self.names).contradiction(readings, line)

    def deduce(self, clauses: Sequence[Clause]) -> list[str]:
        reasoner = Reasoner(self._dealer, clauses, self.names) if self._has_dealt else None
        lines = []
        for seat, name in enumerate(self.names):
            towns = sum(map(bitsets.only, set(self._towns[seat])))
            ports = self._ports[seat]
            if reasoner:
                towns = reasoner.certain_towns(seat)
                size = bitsets.size(reasoner.deal[seat].hand)
                exit = reasoner.certain_exit(seat)
                ports = ports if exit is None else [reasoner.deal[seat].entry, exit]
                unseen = size - bitsets.size(towns)
                least = "" if self._dealer.sizes else "at least "
                cards = list(reasoner.towns_in(towns))
                if unseen:
                    cards.append(f"{least}{unseen} unknown")
                leaving = "is unknown" if exit is None else f"is {self.atlas.square_names[exit]}"
                lines.append(f"{name} was dealt {listing(cards, 'and', 40)}; the exit {leaving}")
            self._certain.append((towns, ports))
        return lines or ["the deal is not complete"]

    def shown(self, state: IrelandState) -> IrelandState:
        shown = state.clone()
        for seat, certain in enumerate(self._certain):
            _keep_only(shown, seat, *certain)
        return shown


def _replacing(sets: tuple[int, ...], seat: int, members: int) -> tuple[int, ...]:
    return (*sets[:seat], members, *sets[seat + 1 :])


def _cards_in(event: tuple[int, ...]) -> list[int]:
    return [codes.argument_of(code) for code in event[1:] if code != constants.UNKNOWN_CARD]


def _forget_hands(state: IrelandState) -> None:
    """Make this an onlooker's state, in which no hand holds a town or runs out, so that nobody stops or wins."""
    for seat in range(state.players):
        state.set_towns(seat, 0, codes.MAX_TOWNS, 0, 0)


def _keep_only(state: IrelandState, seat: int, towns: int, ports: list[int]) -> None:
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
