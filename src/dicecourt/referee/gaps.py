"""Fills a record's gaps so that it is legal, or so that it stays legal for as long as it can.

The replayer then checks the filled record as it does any other.
"""

import random
from dataclasses import dataclass, field
from functools import cached_property

from dicecourt.core.engine import constants
from dicecourt.core.engine.hidden_cards import (
    Clause,
    HiddenCards,
    Undecided,
)
from dicecourt.core.engine.state import EngineState
from dicecourt.referee.replayer import Replayer, opening_of
from dicecourt.referee.search import GapSearch
from dicecourt.referee.transcripts.record import Event, GameRecord
from dicecourt.support.errors import RuleError

# A move, card or block that was not seen can leave many positions open. Only so many readings are then followed at a
# time: the first number and, if none of those leads to a legal game, the second.
_WIDTHS = (40, 400)


@dataclass
class Completion:
    """A record with its gaps filled, and what was learnt in filling them."""

    record: GameRecord
    is_guessed: bool  # the gaps could have been filled in other ways, as far as we know
    cards: HiddenCards
    errors: dict[int, RuleError] = field(default_factory=dict)  # by event, to report in place of the engine's
    notes: list[str] = field(default_factory=list)  # a sentence for each gap that was deduced, or only guessed
    clauses: list[Clause] = field(default_factory=list)

    @cached_property
    def deduced(self) -> list[str]:
        return [*self.cards.deduce(self.clauses), *self.notes]

    def shown(self, state: EngineState) -> EngineState:
        return self.cards.shown(state) if self.deduced else state


def complete(record: GameRecord, keep_going: bool, rng: random.Random | None = None) -> Completion | None:
    """Fill the record's gaps, or return None if it has none. Raises `Undecided` if there is too much to search.

    With `rng`, the filling is drawn at random from those that fit.
    """
    deal = (
        record.game._missing_deal(opening_of(record), record.code_at(0))
        if record.count and record.game.dealing_verbs
        else []
    )
    if deal and any(len(event.codes) > 1 for event in record.events()):
        deal = []  # the deal is written, though in the wrong place
    if not deal and not record.has_gaps:
        return None
    events = [Event(seat, codes, record.first_line) for seat, codes in deal] + _without_cut_roll(record)
    is_hidden = record.seed is None and any(constants.UNKNOWN_CARD in event.codes for event in events)
    deals = {at: event[:3] for at, event in enumerate(events) if is_hidden and len(event.codes) > 1}
    for width in _WIDTHS:
        cards = record.game._hidden_cards(opening_of(record), deals, not deal, rng)
        search = GapSearch(record, events, cards, keep_going, width, rng)
        filled = record.with_events(search.filled())
        filled.refusals = search.refusals
        fault_line = _first_fault(filled) if search.is_partial or search.is_rough else None
        if fault_line is None:
            return Completion(filled, search.is_guessed, cards, search.errors, search.notes(), search.clauses)
    raise Undecided(f"its gaps leave too many positions to try, and each that was tried fails by line {fault_line}")


def _first_fault(record: GameRecord) -> int | None:
    replayer = Replayer(record)
    replayer.run()
    is_plain = replayer.breaches and replayer.breaches[0].error.rule == "G5" and record.result is None
    return replayer.line if replayer.breaches and not is_plain else None


def _without_cut_roll(record: GameRecord) -> list[Event]:
    """Return the events, with a last one such as `roll 6` marked unreadable if it seems cut short.

    Where every other roll names both dice, that is likelier than a total.
    """
    *events, last = record.events()
    die = constants.ROLL_TOTAL - last.codes[0]
    if 1 <= die <= 6 and events and record.result in (None, "unfinished") and not record.with_events(events).has_gaps:
        message = f"the game stops at 'roll {die}', which may be cut short; name both dice, or write 'roll ?'"
        last = Event(last.seat, (constants.UNREADABLE,), last.line, RuleError("G1", message, str(die)))
    return [*events, last]
