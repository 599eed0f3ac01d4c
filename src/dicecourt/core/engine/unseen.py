"""How a game plays the events of a record that has gaps.

`Unseen` plays on the ordinary engine, so that each way in which a gap could be filled is another position. A game that
hides too much for that keeps those things out of its positions, and says instead what each event needs of the `Facts`.
"""

import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from dicecourt.core.engine import constants
from dicecourt.core.engine.changes import Changes
from dicecourt.core.engine.facts import Facts, Moves, Need, OneOf
from dicecourt.support.errors import RuleError


class Gaps(NamedTuple):
    """What a game may need to know of a record before it is played."""

    events: Sequence[tuple[int, ...]]  # each one's codes
    has_seed: bool
    has_deal: bool  # false if the deal is left out, so that not even the hands' size is known
    may_force: set[int]  # the codes of the events that may be played though they are illegal


class Way(Struct, frozen=True, gc=False):
    """One way in which an event could have gone, so far. Its state may be shared, and is never changed."""

    state: Any
    memory: Any = None  # whatever else the game must carry along
    needs: tuple[Need, ...] = ()  # of the facts before the event
    sets: tuple[Need, ...] = ()
    flips: OneOf | Moves | None = None
    played: tuple[int, ...] = ()  # the event's codes, with any gap filled


class Sighting(NamedTuple):
    """An event of the record, for a message."""

    seat: int
    code: int
    line: int
    needs: set[Need]  # of any of its ways


class Evidence(Protocol):
    """The record up to some event."""

    def first_against(self, literal: int) -> Sighting | None:
        """Return the first event after which this cannot be true."""


class Unseen:
    def __init__(self, facts: Facts, changes: Changes, gap_codes: Mapping[int, range]) -> None:
        self.facts = facts
        self.changes = changes
        self.gap_codes = gap_codes
        self.is_partial = False  # some ways could not be listed, so that a fault proves nothing

    # Playing. Each of these returns the ways that can follow, which are none if the event is illegal.

    def start(self, opening: Any) -> Way:
        return Way(opening)

    def after(self, way: Way, action: Callable[[Any], object]) -> list[Way]:
        """Do something to a copy of the state. The action returns False if it cannot be done."""
        state = way.state.clone()
        return [] if action(state) is False else [replace(way, state=state)]

    def offers(self, state: Any, code: int) -> bool:
        """Say whether the pending decision is the one to which this event belongs."""
        return bool(state.offers(code) or state.allows(code))

    def settled(self, way: Way) -> list[Way]:
        """Return this way, and any in which what is pending turns out to need no event."""
        return [way]

    def passed(self, way: Way) -> list[Way]:
        state = way.state
        if state.over or state.chance or not state.allows(constants.PASS):
            return []
        return self.after(way, lambda state: state.push(constants.PASS))

    def play(self, way: Way, code: int) -> list[Way]:
        """Play an event of the seat whose turn it is, or each event that a gap in `gap_codes` may stand for."""
        if code in self.gap_codes:
            options = [each for each in way.state.legal_codes() if each in self.gap_codes[code]]
            return [new for each in options for new in self.play(way, each)]
        if not way.state.allows(code):
            return []
        return self.after(replace(way, played=(*way.played, code)), lambda state: state.push(code))

    def force(self, way: Way, seat: int, code: int) -> list[Way]:
        """Play an illegal event as it was written."""
        return self.after(replace(way, played=(code,)), lambda state: state.force(seat, code))

    def for_change(self, way: Way, code: int) -> list[Way]:
        """Return the ways in whose states a change can be compared with the card in play."""
        return self.settled(way)

    def change(self, way: Way, seat: int, code: int) -> list[Way]:
        """May raise `RuleError`, if the change is impossible."""
        return self.after(way, lambda state: self.changes.make(state, seat, code))

    def anything(self, way: Way) -> list[int]:
        """Return each event other than `pass` that may come next in a turn that was missed. Some may be gaps."""
        return [code for code in way.state.legal_codes() if code != constants.PASS]

    def options(self, state: Any) -> list[int]:
        """Return the actions that might be legal in this ordinary state, if what was not seen were otherwise."""
        found: list[int] = state.legal_codes()
        return found

    def rule_of(self, code: int) -> str:
        return "G7"

    def is_hidden(self, fact: Hashable) -> bool:
        """Say whether this fact is about pieces or cards, so that an event which stands shows nothing about it."""
        return False

    # Once every event has been played.

    def close(self) -> None:
        """Add any clauses that had to wait."""

    def guess(self, rng: random.Random | None) -> None:
        """Assume the likeliest of what is still open or, with `rng`, some of it at random."""

    def deal(self, seat: int, codes: tuple[int, ...]) -> tuple[int, ...]:
        """Given a deal as it was played, return it with the cards that the solution has."""
        return codes

    def contradiction(
        self, ways: Sequence[Sequence[tuple[Need, int]]], rule: str, evidence: Evidence
    ) -> RuleError | None:
        """Say why no hidden cards meet the needs of any of an event's ways. Each need comes with its literal."""
        return None

    def reworded(self, error: RuleError, state: Any, seat: int, code: int) -> RuleError:
        """Return a fault that the engine found in this ordinary state, without what it took from guessed cards."""
        return error

    def deduce(self) -> list[str]:
        """Say in words what is certain. After this, `shown` keeps no other guess."""
        return []

    def shown(self, state: Any) -> Any:
        """Return a position without the cards that were only guessed."""
        return state
