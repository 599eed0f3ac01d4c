"""What a record's demands make certain, and why one more contradicts them, in words."""

import bisect
from collections.abc import Sequence

from dicecourt.games.ireland.gaps.deals import Clause, Dealer, Demand, members
from dicecourt.support import bitsets
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing


class Reasoner:
    def __init__(self, dealer: Dealer, clauses: Sequence[Clause], names: Sequence[str]) -> None:
        self.dealer, self.clauses, self.names = dealer, clauses, names
        self.squares = dealer.atlas.square_names
        self.deal = dealer.solve(clauses) or []

    def _rules_out(self, demand: Demand, count: int | None = None) -> bool:
        return self.dealer.solve([*self.clauses[:count], [(demand,)]]) is None

    def _first_to_rule_out(self, demand: Demand) -> list[Demand]:
        """The demands of the turn from which this one cannot be met."""
        count = bisect.bisect(range(len(self.clauses) + 1), False, key=lambda count: self._rules_out(demand, count))
        return [each for reading in self.clauses[count - 1] for each in reading] if count else []

    def certain_towns(self, seat: int) -> int:
        towns = map(bitsets.only, members(self.deal[seat].hand))
        return sum(town for town in towns if self._rules_out(Demand(seat, 0, lacks=town)))

    def certain_exit(self, seat: int) -> int | None:
        exit = self.deal[seat].exit
        return exit if self._rules_out(Demand(seat, 0, exits=~bitsets.only(exit))) else None

    def _how_held(self, seat: int, town: int) -> str:
        """For a card that it certainly had."""
        turn = self._first_to_rule_out(Demand(seat, 0, lacks=town))
        if shown := next((each for each in turn if each.seat == seat and each.holds & town), None):
            return f"{'was dealt' if shown.rule == 'I1' else 'returned'} that card on line {shown.line}"
        return "must hold that card" + (f", since line {turn[-1].line}" if turn else "")

    def contradiction(self, readings: Clause, line: int) -> RuleError | None:
        """None where the engine's own words will do: the game has ended, or a lifted block was off the route."""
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
        if culprit.holds:
            town = self.squares[bitsets.first(culprit.holds)]
            return RuleError(culprit.rule, f"{name} stopped short at {town}, but {self._why_not_held(culprit)}", town)
        if culprit.exits >= 0:
            port = self.squares[bitsets.first(culprit.exits)]
            why = "that is not the exit" if self._rules_out(culprit._replace(lacks=0)) else "has a Town card left"
            return RuleError(culprit.rule, f"{name} stopped short at {port}, but {why}", port)
        return RuleError(culprit.rule, f"{name} {self._why_not_passed(culprit)}")

    def _why_not_held(self, demand: Demand) -> str:
        seat, town = demand.seat, demand.holds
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
        return [self.squares[town] for town in members(towns)]
