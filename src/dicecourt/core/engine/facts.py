"""What may be true of the things that a record does not show, as the clauses of a SAT solver.

A *fact* is any hashable name, such as `("block", 70)`. It may change as the game goes on, so at each moment it has a
*literal*: the number of one of the solver's variables, negative for its opposite. A fact that is known has `TRUE` or
`FALSE`, which spares the solver most of the work.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct

from dicecourt.support.errors import DicecourtError

TRUE, FALSE = 1, -1
MAX_CONFLICTS = 100_000  # for one question

Need = tuple[Hashable, bool]  # a fact and its value. An int is a literal, and so does not change
_Setters = defaultdict[Hashable, tuple[list[int], list[int]]]  # what turns each fact false, and what turns it true


class Undecided(DicecourtError):
    """The search reached its limit without an answer."""


class Choice(NamedTuple):
    """The fact that something which never changes has this value. It has only one."""

    name: Hashable
    value: int


@dataclass(eq=False)
class AnyOf:
    """The fact that at least one of these needs is met."""

    needs: Sequence[Need]


@dataclass(eq=False)
class OneOf:
    """The effect that just one of some facts turns to `value`. Each has the code of the event that would do that."""

    codes: Mapping[Hashable, int]
    value: bool


@dataclass(eq=False)
class Moves:
    """The effect that any of the true `sources` turn false, and as many of the false `targets` turn true.

    Each has the code of the event that would do that. All such effects of one moment have the same targets.
    """

    sources: Mapping[Hashable, int]
    targets: Mapping[Hashable, int]


class Branch(Struct, gc=False):
    """One of the ways from one moment to the next, as far as the facts go."""

    literal: int  # true if the game went this way
    needs: Sequence[Need]
    sets: Sequence[Need]
    flips: OneOf | Moves | None


class Facts:
    def __init__(self) -> None:
        self._sat: Any = None
        self._count = TRUE
        self._now: dict[Hashable, int] = {}  # a fact that is not here is false
        self._choices: defaultdict[Hashable, dict[int, int]] = defaultdict(dict)
        self._decided: dict[Hashable, int] = {}  # the choices that every branch so far has made alike
        self._any_now: dict[AnyOf, int] = {}
        self._any_of: dict[frozenset[int], int] = {}
        self.model: set[int] = set()  # the true variables of the last solution that was kept
        self.assumed: list[int] = []

    @property
    def _solver(self) -> Any:
        if self._sat is None:
            from pysat.solvers import Minicard

            self._sat = Minicard(bootstrap_with=[[TRUE]])
        return self._sat

    # Clauses.

    def new(self) -> int:
        self._count += 1
        return self._count

    def require(self, *literals: int) -> None:
        """Require at least one of these."""
        self._solver.add_clause(literals or [FALSE])

    def at_most(self, count: int, literals: Sequence[int]) -> None:
        if count < 0:
            self.require()
        elif len(literals) > count:
            self._solver.add_atmost(list(literals), count)

    def at_least(self, count: int, literals: Sequence[int]) -> None:
        self.at_most(len(literals) - count, [-each for each in literals])

    def any_of(self, literals: Iterable[int]) -> int:
        """Return a literal that is true just if one of these is."""
        options = frozenset(literals) - {FALSE}
        if TRUE in options or len(options) < 2:
            return TRUE if TRUE in options else next(iter(options), FALSE)
        if options not in self._any_of:
            self._any_of[options] = found = self.new()
            self.require(-found, *options)
            for each in options:
                self.require(found, -each)
        return self._any_of[options]

    # Facts.

    def declare(self, fact: Hashable, literal: int) -> None:
        self._now[fact] = literal

    def literal(self, fact: Hashable, value: bool = True) -> int:
        """Return the literal that is true if the fact has this value now."""
        found = self._now.get(fact) or self._derived(fact)
        return found if value else -found

    def _derived(self, fact: Hashable) -> int:
        if isinstance(fact, Choice):
            if fact.name in self._decided:
                return TRUE if self._decided[fact.name] == fact.value else FALSE
            values = self._choices[fact.name]
            return values.get(fact.value) or values.setdefault(fact.value, self.new())
        if isinstance(fact, AnyOf):
            if fact not in self._any_now:
                self._any_now[fact] = self.any_of([self.literal(*need) for need in fact.needs])
            return self._any_now[fact]
        return fact if isinstance(fact, int) else FALSE

    def values(self, name: Hashable) -> dict[int, int]:
        """Return the literal of each value that has been put forward for a choice."""
        return self._choices[name]

    def advance(self, branches: Sequence[Branch]) -> dict[OneOf | Moves, list[dict[int, int]]]:
        """Go on to the next moment by one of these branches.

        Return the events that each effect may stand for, each as its literal by its code. `Moves` has two such sets.
        """
        self.at_most(1, [each.literal for each in branches])
        setters: _Setters = defaultdict(lambda: ([], []))
        flippers = defaultdict(list)
        for branch in branches:
            for fact, value in dict(branch.sets).items():
                setters[fact][value].append(branch.literal)
            if branch.flips:
                flippers[branch.flips].append(branch.literal)
        known = {fact: bool(on) for fact, (off, on) in setters.items() if len(branches) in (len(off), len(on))}
        flips: dict[OneOf | Moves, list[dict[int, int]]] = {}
        for effect, literals in flippers.items():
            if isinstance(effect, OneOf):
                flips[effect] = [self._flip_one(effect, literals, setters)]
        if movers := {effect: literals for effect, literals in flippers.items() if isinstance(effect, Moves)}:
            flips |= dict.fromkeys(movers, self._move_some(movers, setters))

        for fact, value in set(branches[0].needs).intersection(*(each.needs for each in branches[1:])):
            if isinstance(fact, Choice):
                self._decided[fact.name] = fact.value
            elif fact in self._now:
                self._now[fact] = TRUE if value else FALSE
        for fact, (off, on) in setters.items():
            if fact in known:
                self._now[fact] = TRUE if known[fact] else FALSE
            else:
                self._now[fact] = self._changed(self.literal(fact), off, on)
        self._any_now.clear()
        return flips

    def _flip(self, fact: Hashable, value: bool, allowed_by: Sequence[int], setters: _Setters) -> int:
        """Return a literal that turns a fact to this value. It can be true only if one of those that allow it is."""
        before = self.literal(fact, not value)
        if before == FALSE:
            return FALSE
        flip = self.new()
        self.require(-flip, before)
        self.require(-flip, *allowed_by)
        setters[fact][value].append(flip)
        return flip

    def _flip_one(self, effect: OneOf, branches: list[int], setters: _Setters) -> dict[int, int]:
        is_taken = self.any_of(branches)
        flips = _possible(
            {code: self._flip(fact, effect.value, [is_taken], setters) for fact, code in effect.codes.items()}
        )
        self.require(-is_taken, *flips.values())
        self.at_most(1, list(flips.values()))
        return flips

    def _move_some(self, movers: Mapping[Moves, list[int]], setters: _Setters) -> list[dict[int, int]]:
        allowing: defaultdict[tuple[Hashable, int], list[int]] = defaultdict(list)
        for effect, branches in movers.items():
            for source in effect.sources.items():
                allowing[source] += branches
        targets = next(iter(movers)).targets
        off = _possible({code: self._flip(fact, False, each, setters) for (fact, code), each in allowing.items()})
        on = _possible({code: self._flip(fact, True, [TRUE], setters) for fact, code in targets.items()})
        balanced = [*off.values(), *[-each for each in on.values()]]
        self.at_most(len(on), balanced)
        self.at_least(len(on), balanced)
        return [off, on]

    def _changed(self, before: int, off: list[int], on: list[int]) -> int:
        if (before == TRUE and not off) or (before == FALSE and not on):
            return before
        after = self.new()
        for literal in on:
            self.require(-literal, after)
        for literal in off:
            self.require(-literal, -after)
        self.require(-before, after, *off)
        self.require(before, -after, *on)
        return after

    def close(self) -> None:
        """Call this once, when every value of every choice has been put forward."""
        for values in self._choices.values():
            self.at_most(1, list(values.values()))

    # Questions. Each is asked under what is `assumed`.

    def allow(self, *literals: int) -> bool:
        """Say whether all these can be true at once. Raises `Undecided` if that is too hard to say."""
        if FALSE in literals:
            return False
        self._solver.conf_budget(MAX_CONFLICTS)
        answer: bool | None = self._solver.solve_limited([*self.assumed, *literals])
        if answer is None:
            raise Undecided(f"the search for what was not seen met more than {MAX_CONFLICTS:,} dead ends")
        return answer

    def prefer(self, literals: Iterable[int]) -> None:
        """Assume the first of these that can be true, and is not assumed already."""
        for literal in literals:
            if literal not in self.assumed and self.allow(literal):
                self.assumed.append(literal)
                return

    def solve(self) -> None:
        """Keep a solution in `model`. There must be one."""
        is_solved = self.allow()
        assert is_solved
        self.model = {literal for literal in self._solver.get_model() if literal > 0}

    def holds(self, literal: int) -> bool:
        return (abs(literal) in self.model) == (literal > 0)


def _possible(flips: dict[int, int]) -> dict[int, int]:
    return {code: literal for code, literal in flips.items() if literal != FALSE}
