"""A record with its gaps filled, for the replayer to judge as it does any other."""

from dataclasses import dataclass, field
from functools import cached_property

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.hidden_cards import Clause, HiddenCards
from dicecourt.core.engine.state import EngineState
from dicecourt.referee.gaps.search import Search
from dicecourt.referee.gaps.seeded import filled_from_seed
from dicecourt.referee.replayer import opening_of
from dicecourt.support.errors import RuleError
from dicecourt.transcripts.record import Event, GameRecord


@dataclass
class Completion:
    record: GameRecord
    errors: dict[int, RuleError] = field(default_factory=dict)  # truer than the engine's, by the event's place
    rolls: list[str] = field(default_factory=list)  # those that were deduced
    cards: HiddenCards = field(default_factory=HiddenCards)
    clauses: list[Clause] = field(default_factory=list)

    @cached_property
    def deduced(self) -> list[str]:
        return [*self.cards.deduce(self.clauses), *self.rolls]

    def shown(self, state: EngineState) -> EngineState:
        return self.cards.shown(state) if self.deduced else state


def complete(record: GameRecord, keep_going: bool) -> Completion | None:
    """None if it has no gap. May raise `Undecided`."""
    engine = engine_of(record.game)
    deal = engine.missing_deal(len(record.names), record.code_at(0)) if record.count and not record.start else []
    if deal and any(len(event.codes) > 1 for event in record.events()):
        deal = []  # it is there, but out of place
    if not deal and not record.has_gaps:
        return None
    events = [Event(seat, codes, record.first_line) for seat, codes in deal] + _without_cut_roll(record)
    if record.seed is not None:
        return Completion(record.with_events(filled_from_seed(record, events)))
    deals = {at: (event.seat, event.codes, event.line) for at, event in enumerate(events) if len(event.codes) > 1}
    is_hidden = any(constants.UNKNOWN_CARD in event.codes for event in events)
    cards = engine.hidden_cards(opening_of(record), deals, not deal) if is_hidden else HiddenCards()
    search = Search(record, events, cards, keep_going)
    return Completion(record.with_events(search.filled()), search.errors, search.deduced_rolls(), cards, search.clauses)


def _without_cut_roll(record: GameRecord) -> list[Event]:
    """Where every other roll names both dice, a game that stops at `roll 6` has more likely been cut short."""
    *events, last = record.events()
    die = constants.ROLL_TOTAL - last.codes[0]
    if 1 <= die <= 6 and events and record.result in (None, "unfinished") and not record.with_events(events).has_gaps:
        message = f"the game stops at 'roll {die}', which may be cut short; name both dice, or write 'roll ?'"
        last = Event(last.seat, (constants.UNREADABLE,), last.line, RuleError("G1", message, str(die)))
    return [*events, last]
