"""Fills a record's gaps so that it is legal, or so that it stays legal for as long as it can.

The replayer then checks the filled record as it does any other. So a legal verdict always rests on a whole game that
the engine accepts, and an illegal one on the solver's proof that there is none.
"""

import bisect
import random
from collections import Counter
from functools import cached_property

from dicecourt.core.engine import constants
from dicecourt.core.engine.facts import Undecided
from dicecourt.core.engine.state import EngineState
from dicecourt.core.engine.unseen import Sighting
from dicecourt.core.game import Game
from dicecourt.referee.replayer import Breach, Replayer, opening_of
from dicecourt.referee.search import Search, example_of
from dicecourt.referee.transcripts.model import MAX_FAULTS
from dicecourt.referee.transcripts.record import Event, GameRecord, has_gap
from dicecourt.referee.transcripts.typed_lines import spell_event
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing


def complete(
    record: GameRecord, keep_going: bool, rng: random.Random | None = None, names_gaps: bool = False
) -> "Completion | None":
    """Fill the record's gaps, or return None if it has none. Raises `Undecided` if there is too much to search.

    With `rng`, the filling is drawn at random from those that fit. With `names_gaps`, a gap that can be filled in only
    one way is shown as filled, which takes longer to find out.
    """
    deal = []
    if record.count and record.game.dealing_verbs:
        deal = record.game._missing_deal(opening_of(record), record.code_at(0))
    if deal and any(len(event.codes) > 1 for event in record.events()):
        deal = []  # the deal is written, though in the wrong place
    if not deal and not record.has_gaps:
        return None
    events = [Event(seat, codes, record.first_line) for seat, codes in deal] + _without_cut_roll(record)
    forced: set[int] = set()
    while True:  # with `keep_going`, each pass forces one more event that only the hidden cards make illegal
        search = Search(record, events, not deal, keep_going, forced)
        count = _legal_events(search)
        if not keep_going or count == len(search.ends) - 1 or count in forced or len(forced) == MAX_FAULTS:
            return Completion(search, count, rng, names_gaps, keep_going)
        forced.add(count)


def _legal_events(search: Search) -> int:
    """Return how many of the events, from the first, some filling makes legal."""

    def fails(count: int) -> bool:
        return not search.facts.allow(search.readings.reaching(search.ends[count]))

    most = len(search.ends) - 1
    return bisect.bisect(range(most), False, key=fails) - 1 if fails(most) else most


class Completion:
    """A record with its gaps filled, and what was learnt in filling them."""

    def __init__(
        self, search: Search, count: int, rng: random.Random | None, names_gaps: bool, keep_going: bool
    ) -> None:
        """`count` events are legal. The next, if there is one, is played as it is written, and the rest are dropped."""
        self._search = search
        self._count = count
        self._game = search.game
        self.unseen = search.unseen
        self._choices = [at for at, event in enumerate(search.events) if search.leaves_choice(event)]
        self.is_guessed = search.record.seed is None or bool(self._choices)  # it could have been filled otherwise

        facts, readings = search.facts, search.readings
        last = search.ends[count]
        self._has_result = (
            search.has_ending and count == len(search.events) and facts.allow(readings.reaching(last + 1))
        )
        last += self._has_result
        self._proven = [readings.reaching(last)]
        facts.assumed = list(self._proven)
        self.unseen.guess(rng)
        if rng:
            readings.shuffle(last, _odds_of_rolls(self._game), rng)
        facts.solve()
        self._fills = readings.path(last)
        facts.assumed = list(self._proven)

        events = [new for at in range(count) for new in self._filled(at, names_gaps)]
        self.record = search.record.with_events(events + self._rest())
        self.record.refusals = search.refusals
        if not keep_going:
            self._confirm()

    def _filled(self, at: int, names_gaps: bool) -> list[Event]:
        """Return an event with its gap filled. It is still shown with the gap, unless that is certain."""
        search = self._search
        event = search.events[at]
        if not has_gap(event.codes):
            return [event]
        fills = [codes for layer in range(search.ends[at], search.ends[at + 1]) if (codes := self._fills[layer + 1])]
        if len(event.codes) > 1:
            fills = [self.unseen.deal(event.seat, fills[0])]
        else:
            fills = [(code,) for codes in fills for code in codes]
        note: str | None = self._spelt(event.codes)
        if search.record.seed is not None and at not in self._choices:
            note = None
        elif names_gaps:
            note = self._certain.get(at, note)
        return [event._replace(codes=codes, note=note, is_written=not number) for number, codes in enumerate(fills)]

    def _rest(self) -> list[Event]:
        """Return the illegal event, and a stand-in for those after it, so that the game cannot pass as legal."""
        rest = self._search.events[self._count : self._count + 2]
        if rest and has_gap(rest[0].codes):
            written = rest[0].codes
            codes = [example_of(written[0], self._game), *(code for code in written[1:] if code >= 0)]
            rest[0] = rest[0]._replace(codes=tuple(codes), note=self._spelt(written))
        error = RuleError("G1", "the gaps from here on cannot be filled")
        return rest[:1] + [Event(0, (constants.UNREADABLE,), event.line, error) for event in rest[1:]]

    def _spelt(self, codes: tuple[int, ...]) -> str:
        return spell_event(codes, self._game, self._search.record.names)

    def _confirm(self) -> None:
        """Give no verdict unless the engine agrees with the search on where the first fault is."""
        replayer = Replayer(self.record)
        replayer.run()
        breach = replayer.breaches[0] if replayer.breaches else None
        is_legal = self._count == len(self._search.events)
        if breach and (breach.event < self._count or is_legal):
            if not self._is_left_to_replayer(breach.error.rule, replayer):
                raise Undecided(f"the way that was found to fill its gaps fails on line {breach.line}")
        elif not is_legal and (not breach or breach.event > self._count or self.unseen.is_partial):
            line = self._search.events[self._count].line
            raise Undecided(f"no way was found to fill its gaps as far as line {line}, though there may be one")

    def _is_left_to_replayer(self, rule: str, replayer: Replayer) -> bool:
        """Say whether a fault of this rule is one that the search does not look for, and that no filling can cure."""
        if rule == "G5":
            return not self._has_result or bool(replayer.forfeiters)
        return rule in ("G1", "G6") or (rule == "G4" and bool(replayer.forfeiters))

    # Faults.

    def error_of(self, breach: Breach) -> RuleError:
        """Return a fault that the replayer found, in words that hold however the gaps are filled."""
        search, at = self._search, breach.event
        if not (at == self._count or at in search.faults) or at not in search.failures:
            return breach.error
        event = search.events[at]
        search.facts.assumed = [search.readings.reaching(search.ends[at])]
        ways = [needs for source, needs in search.failures[at] if search.facts.allow(source)]
        rule = "G8" if event.codes[0] >= constants.FIRST_CHANGE else "I12" if breach.error.rule == "I12" else "I7"
        contradiction = self.unseen.contradiction(ways, rule, self)
        search.facts.assumed = list(self._proven)
        if contradiction or not breach.refused:
            return contradiction or breach.error
        state = breach.state
        seat, code = breach.refused
        error = self.unseen.reworded(breach.error, state, seat, code)
        text = self._spelt(event.codes)
        if event.codes[0] in self._game.gap_codes and state.seat == seat and state.offers(code):
            return RuleError(error.rule, f"nothing that '{text}' could stand for is legal here", "?")
        rolls = [each.codes[0] for each in search.events[:at] if self._game.is_roll_or_its_gap(each.codes[0])]
        if self._choices and self._choices[0] < at:
            gaps = "nothing"
        elif rolls and rolls[-1] < 0 and search.record.seed is None:
            gaps = "no roll"
        else:
            return error
        refusal = f"{gaps} that fits the record allows '{self._search.record.names[seat]} {text}' here"
        return RuleError(error.rule, f"{refusal}; in one game that fits, {error.message}", error.word)

    def first_against(self, literal: int) -> Sighting | None:
        search = self._search
        assumed, search.facts.assumed = search.facts.assumed, []
        counts = range(self._count + 1)
        count = bisect.bisect(
            counts,
            False,
            key=lambda count: not search.facts.allow(search.readings.reaching(search.ends[count]), literal),
        )
        search.facts.assumed = assumed
        if not 0 < count <= self._count:
            return None
        event = search.events[count - 1]
        return Sighting(event.seat, event.codes[0], event.line, search.readings.layers[search.ends[count]].needs)

    # Deductions.

    @cached_property
    def _certain(self) -> dict[int, str]:
        """The text of each gap of one event that can be filled in only one way, unless the seed fills it."""
        search = self._search
        certain = {}
        for at, event in enumerate(search.events[: self._count]):
            is_open = search.record.seed is None or search.leaves_choice(event)
            if is_open and has_gap(event.codes) and len(event.codes) == 1 and event.codes[0] != constants.UNKNOWN_TURN:
                fill = self._fills[search.ends[at + 1]]
                if at not in search.faults and search.readings.is_certain(search.ends[at + 1], fill):
                    certain[at] = self._spelt(fill)
        return certain

    @cached_property
    def deduced(self) -> list[str]:
        """A sentence for each thing that is certain, and one for the gaps that were only guessed."""
        events = self._search.events
        notes = [f"line {events[at].line} was {text}" for at, text in self._certain.items()]
        if lines := dict.fromkeys(events[at].line for at in self._choices if at not in self._certain):
            unsure = f"{'lines' if len(lines) > 1 else 'line'} {listing(lines, 'and')}"
            notes.insert(0, f"the positions are only one guess that fits, because of the gaps on {unsure}")
        return [*self.unseen.deduce(), *notes]

    def shown(self, state: EngineState) -> EngineState:
        shown: EngineState = self.unseen.shown(state) if self.deduced else state
        return shown


def _odds_of_rolls(game: Game) -> dict[int, int]:
    groups = game.roll_groups()
    dice = Counter(groups[code] for code in groups if len(game.spell(code, ()).split()) > 2)
    return {code: dice[leader] for code, leader in groups.items()}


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
