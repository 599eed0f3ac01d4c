"""Turns each event of a record into what it demands of the unseen cards."""

from collections.abc import Sequence
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.hidden_cards import Deals, Demands, HiddenCards, Solution, Step
from dicecourt.games.ireland.gaps import onlooker
from dicecourt.games.ireland.gaps.deals import ANY, Clause, Dealer, Demand, meets, members
from dicecourt.games.ireland.gaps.reasons import Reasoner
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing


class Memory(NamedTuple):
    arrived: tuple[int, ...]  # by seat, the towns at which the token has stood
    blocks_entered: int = 0  # by this turn's move
    at_port: tuple[int, int] | None = None  # the seat and port, if the last event may have won the game


class IrelandHiddenCards(HiddenCards):
    def __init__(self, opening: IrelandState, deals: Deals, sizes_are_known: bool) -> None:
        self.atlas, self.names = opening.atlas, opening.names
        self._deals = dict(list(deals.items())[: 2 * opening.players])  # any more is a fault
        seen = {(codes.verb_of(event[0]), seat): event for seat, event, _ in self._deals.values()}
        seats = range(opening.players)
        self._towns, self._ports = [
            [_cards_in(seen.get((verb, seat), ())) for seat in seats] for verb in (codes.TOWNS, codes.PORTS)
        ]
        sizes = [len(seen.get((codes.TOWNS, seat), ())) - 1 for seat in seats]
        self._dealer = Dealer(self.atlas, sizes if sizes_are_known else None, self._ports)
        self._has_dealt = False
        self._certain: list[tuple[int, int, list[int]]] = []

    def before(self, memory: Memory | None, code: int, line: int) -> tuple[Demands, Memory | None]:
        if memory is None:
            return (), None
        entered = memory.blocks_entered if codes.verb_of(code) in (codes.LIFT, codes.BLOCK) else 0
        return self._not_won(memory, line), Memory(memory.arrived, entered)

    def _not_won(self, memory: Memory, line: int) -> Demands:
        if memory.at_port is None:
            return ()
        seat, port = memory.at_port
        return (Demand(seat, line, goes_on_from=bitsets.only(port), arrived=memory.arrived[seat]),)

    def play(self, state: IrelandState, code: int, memory: Memory | None, line: int) -> list[Step]:
        verb, square = codes.verb_of(code), codes.argument_of(code)
        if memory is None:
            return [self._once_dealt(step) for step in super().play(state, code, None, line)]
        if verb == codes.MOVE and state.step in (codes.MOVING, codes.GOING_FORWARD):
            return self._moves(state.clone(), square, memory, line)
        if verb == codes.ENTER and state.step == codes.ENTERING:
            return self._entries(state.clone(), square, memory, line)
        if not state.allows(code):
            return []
        after = state.clone()
        after.push(code)
        if verb == codes.LIFT and after.lifted & ~memory.blocks_entered:  # I10
            return []
        return [Step(after, (), self._noting_arrival(memory, state, code))]

    def _once_dealt(self, step: Step) -> Step:
        state = step.state
        assert isinstance(state, IrelandState)
        if state.is_dealing():
            return step
        self._has_dealt = True
        onlooker.forget_hands(state)
        demands = [
            Demand(seat, line, "I1", holds=sum(map(bitsets.only, self._towns[seat])))
            for seat, event, line in self._deals.values()
            if codes.verb_of(event[0]) == codes.TOWNS
        ]
        return Step(state, tuple(demands), Memory((0,) * state.players))

    def _entries(self, state: IrelandState, port: int, memory: Memory, line: int) -> list[Step]:  # I5
        seat, others = state.seat, list(self._ports[state.seat])
        if port in others:
            others.remove(port)
        if not codes.is_in(self.atlas.ports, port) or len(others) == 2:
            return []
        onlooker.give_ports(state, port)
        state.push(codes.ENTER + port)
        exits = bitsets.only(others[0]) if others else self.atlas.ports
        return [Step(state, (Demand(seat, line, "I5", entry=port, exits=exits),), memory)]

    def _moves(self, state: IrelandState, end: int, memory: Memory, line: int) -> list[Step]:  # I7
        """A route demands that no town on the way is a stop and, if it is cut short, that its end is one."""
        seat, rule = state.seat, "I7" if state.step == codes.MOVING else "I12"
        arrived, in_full, steps = memory.arrived[seat], onlooker.routes_to(state, end, False), []
        short = (
            [each for each in onlooker.routes_to(state, end, True) if each not in in_full]
            if end < self.atlas.towns
            else []
        )
        for is_short, routes in ((False, in_full), (True, short)):
            if routes:
                after = state.clone()
                if is_short:
                    onlooker.hold(after, end)
                after.push(codes.MOVE + end)
                onlooker.forget_hands(after)
            for passed, entered in dict.fromkeys(routes):
                lacks, ports = passed & self.atlas.town_cards & ~arrived, passed & self.atlas.ports
                demand = Demand(seat, line, rule, lacks=lacks, goes_on_from=ports, arrived=arrived if ports else 0)
                if is_short and bitsets.has(self.atlas.ports, end):
                    demand = demand._replace(exits=bitsets.only(end), lacks=self.atlas.town_cards & ~arrived)
                elif is_short:
                    demand = demand._replace(holds=bitsets.only(end), lacks=lacks | arrived & bitsets.only(end))
                demands = (demand,) if demand != Demand(seat, line, rule) else ()
                then = self._noting_arrival(memory._replace(blocks_entered=entered), state, codes.MOVE + end)
                steps.append(Step(after, demands, then))
        return steps

    def _noting_arrival(self, memory: Memory, before: IrelandState, code: int) -> Memory:  # I14
        verb, argument, seat = codes.verb_of(code), codes.argument_of(code), before.seat
        if verb == codes.SEND:
            seat, square = argument, self.atlas.card_argument[before.card]
        elif verb == codes.DRAW and self.atlas.card_effect[argument] == codes.GO:
            square = self.atlas.card_argument[argument]
        else:
            square = argument if verb == codes.MOVE else codes.MAX_TOWNS
        if codes.is_in(self.atlas.ports, square):
            return memory._replace(at_port=(seat, square))
        if not codes.is_in(self.atlas.town_cards, square):
            return memory
        arrived = list(memory.arrived)
        arrived[seat] = bitsets.plus(arrived[seat], square)
        return memory._replace(arrived=tuple(arrived))

    def force(self, state: IrelandState, seat: int, code: int, memory: Memory | None) -> Step | None:
        step = super().force(state, seat, code, memory)
        if step is None or memory is None:
            return step
        return step._replace(memory=self._noting_arrival(memory._replace(blocks_entered=ANY), state, code))

    def ending(self, memory: Memory | None, winner: int | None, line: int) -> Demands | None:
        if memory is None or memory.at_port is None:
            return ()  # the replayer judges the result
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
            cards = list(members(deal[seat].hand) if verb == codes.TOWNS else deal[seat][1:])
            deals[at] = (verb + len(cards), *[codes.CARD + card for card in cards])
        return Solution(readings, deals)

    def _is_seen(self, seat: int) -> bool:
        return bool(self._dealer.sizes and self._dealer.sizes[seat] == len(self._towns[seat]))

    def refusal(self, error: RuleError, state: IrelandState, seat: int, code: int) -> RuleError | None:
        if state.step == codes.ENTERING and codes.verb_of(code) == codes.ENTER and len(self._ports[seat]) < 2:
            is_due = seat == state.seat
            return RuleError("I5", f"{error.word} is not a port", error.word) if is_due else None
        if state.step not in (codes.MOVING, codes.GOING_FORWARD) or self._is_seen(state.seat):
            return None
        sooner = f", or sooner at a town whose card {self.names[state.seat]} holds" * (" ends on " in error.message)
        return RuleError(error.rule, error.message + sooner, error.word)

    def contradiction(self, before: Sequence[Clause], readings: Clause, line: int) -> RuleError | None:
        return Reasoner(self._dealer, before, self.names).contradiction(readings, line)

    def deduce(self, clauses: Sequence[Clause]) -> list[str]:
        reasoner = Reasoner(self._dealer, clauses, self.names) if self._has_dealt else None
        lines = []
        for seat, name in enumerate(self.names):
            towns, size, ports = sum(map(bitsets.only, set(self._towns[seat]))), 0, self._ports[seat]
            if reasoner:
                towns, size = reasoner.certain_towns(seat), bitsets.size(reasoner.deal[seat].hand)
                exit = reasoner.certain_exit(seat)
                ports = ports if exit is None else [reasoner.deal[seat].entry, exit]
                unseen = size - bitsets.size(towns)
                least = "" if self._dealer.sizes else "at least "
                cards = [*reasoner.towns_in(towns), *[f"{least}{unseen} unknown"] * bool(unseen)]
                leaving = "is unknown" if exit is None else f"is {self.atlas.square_names[exit]}"
                lines.append(f"{name} was dealt {listing(cards, 'and', 40)}; the exit {leaving}")
            self._certain.append((towns, size, ports))
        return lines or ["the deal is not complete"]

    def shown(self, state: IrelandState) -> IrelandState:
        shown = state.clone()
        for seat, certain in enumerate(self._certain):
            onlooker.keep_only(shown, seat, *certain)
        return shown


def _cards_in(event: tuple[int, ...]) -> list[int]:
    return [codes.argument_of(code) for code in event[1:] if code != constants.UNKNOWN_CARD]
