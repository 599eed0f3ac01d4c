"""Fills a record's gaps with cards and dice that make it legal, or that keep it legal for as long as any can.

With a seed, a gap is whatever the seed gives. Without one, `Search` follows every way in which the game could have
gone. The replayer then judges the filled record as it does any other.
"""

import bisect
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.engine.hidden_cards import Clause, Demands, HiddenCards, Solution, Successor, Undecided
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import state_around
from dicecourt.referee.replayer import force, make_way, opening_of, written_pass
from dicecourt.support.errors import RuleError
from dicecourt.transcripts.model import MAX_FAULTS
from dicecourt.transcripts.record import Event, GameRecord
from dicecourt.transcripts.typed import spell_event

# One pass over a game may try MAX_STEPS readings, and STEPS_PER_EVENT more for each event.
MAX_STEPS = 20_000
STEPS_PER_EVENT = 200


@dataclass
class Completion:
    """A record with its gaps filled, and what was learnt in filling them."""

    record: GameRecord
    errors: dict[int, RuleError] = field(default_factory=dict)  # by event, to report in place of the engine's
    rolls: list[str] = field(default_factory=list)  # a sentence for each roll that was deduced
    cards: HiddenCards = field(default_factory=HiddenCards)
    clauses: list[Clause] = field(default_factory=list)

    @cached_property
    def deduced(self) -> list[str]:
        return [*self.cards.deduce(self.clauses), *self.rolls]

    def shown(self, state: EngineState) -> EngineState:
        return self.cards.shown(state) if self.deduced else state


def complete(record: GameRecord, keep_going: bool) -> Completion | None:
    """Fill the record's gaps, or return None if it has none. Raises `Undecided` if there is too much to search."""
    engine = engine_of(record.game)
    deal = engine.missing_deal(len(record.names), record.code_at(0)) if record.count and not record.start else []
    if deal and any(len(event.codes) > 1 for event in record.events()):
        deal = []  # the deal is written, though in the wrong place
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
    """Return the events, with a last one such as `roll 6` marked unreadable if it seems cut short.

    Where every other roll names both dice, that is likelier than a total.
    """
    *events, last = record.events()
    die = constants.ROLL_TOTAL - last.codes[0]
    if 1 <= die <= 6 and events and record.result in (None, "unfinished") and not record.with_events(events).has_gaps:
        message = f"the game stops at 'roll {die}', which may be cut short; name both dice, or write 'roll ?'"
        last = Event(last.seat, (constants.UNREADABLE,), last.line, RuleError("G1", message, str(die)))
    return [*events, last]


def filled_from_seed(record: GameRecord, events: list[Event]) -> list[Event]:
    """Fill each gap from the seed. What is written is kept, so that the replayer finds where it differs."""
    assert record.seed is not None
    state = opening_of(record)
    source = SeededSource(record.seed)
    filled = []
    for at, event in enumerate(events):
        seat, code = event.seat, codes_for(event.codes[0], record.game)[0]
        codes = (code, *event.codes[1:])
        goes_on = True
        if code == constants.PASS:
            written_pass(state, seat, None)
        elif code > 0 and not make_way(state, seat, code, None):
            goes_on = force(record, state, source, seat, code)
        elif code > 0:
            codes = _as_drawn(event.codes, state, source, record.game) if state.chance else codes
            for each in codes:
                if goes_on := goes_on and state.allows(each):
                    state.push(each)
        filled.append(event._replace(codes=codes))
        if not goes_on:
            return filled + unjudged(events[at + 1 :])
    return filled


def _as_drawn(written: tuple[int, ...], state: EngineState, source: SeededSource, game: Game) -> tuple[int, ...]:
    drawn = state.draw(source)
    if written[0] <= constants.UNKNOWN_ROLL:
        total = sum(int(word) for word in game.spell(drawn, state.names).split() if word.isdigit())
        fits = written[0] in (constants.UNKNOWN_ROLL, constants.ROLL_TOTAL - total)
        return (drawn if fits else codes_for(written[0], game)[0],)
    dealing = state.clone()
    cards = [written[0]]
    for _ in written[1:]:
        dealing.push(cards[-1])
        cards.append(dealing.draw(source))
    unseen = (Counter(cards) - Counter(written)).elements()
    return tuple(next(unseen) if code == constants.UNKNOWN_CARD else code for code in written)


class Reading(NamedTuple):
    """One way in which the game could have gone so far, with what that demands of the unseen cards."""

    state: EngineState
    memory: Hashable = None
    demands: Demands = ()
    fills: tuple[tuple[int, tuple[int, ...]], ...] = ()  # the index and codes of each event that had a gap

    def then(self, step: Successor, at: int = -1, codes: tuple[int, ...] = ()) -> "Reading":
        fills = (*self.fills, (at, codes)) if codes else self.fills
        return Reading(step.state, step.memory, self.demands + step.demands, fills)


class Search:
    """Follows every reading of a record that has gaps and no seed.

    The readings of a turn differ in its roll and in what they demand of the unseen cards, but they nearly always reach
    the same position. The turn is then closed: its readings become one clause, and a single reading goes on. The game
    itself finds cards that satisfy all the clauses.
    """

    def __init__(self, record: GameRecord, events: list[Event], cards: HiddenCards, keep_going: bool) -> None:
        self.record = record
        self.events = events
        self.cards = cards
        self.keep_going = keep_going
        self.errors: dict[int, RuleError] = {}
        self.clauses: list[Clause] = []
        self._forced: set[int] = set()  # the events that are illegal whatever the unseen cards are
        self._turns: list[list[Reading]] = []
        self._merged: set[int] = set()  # the gaps for which different readings came to the same thing

    def filled(self) -> list[Event]:
        """Return the events with their gaps filled. Raises `Undecided` if there is too much to search."""
        while True:
            history, stopped = self._follow()
            ending = None if stopped else self._with_result(history[-1])
            if ending and (solution := self._solve(ending)):
                return self._events_under(solution, len(self.events))
            if solution := self._solve(history[-1]):
                return self._events_under(solution, len(history))
            at = bisect.bisect(range(len(history)), False, key=lambda count: not self._solve(history[count])) - 1
            before, after = (_clauses(self._turns_of(history[count])) for count in (at, at + 1))
            if error := self.cards.contradiction(before, after[-1], self.events[at].line):
                self.errors[at] = error
            if not self.keep_going or at in self._forced or len(self._forced) == MAX_FAULTS:
                solution = self._solve(history[at])
                assert solution is not None
                return self._events_under(solution, at + 1)
            self._forced.add(at)

    def _follow(self) -> tuple[list[tuple[int, list[Reading]]], bool]:
        """Return the search's history, and whether it stopped before the last event.

        For each number of events, the history holds how many turns were closed and the readings of the open turn.
        """
        self._closed: list[list[Reading]] = []
        self._steps = 0
        self._uses = Counter(code for event in self.events for code in event.codes[1:])
        readings = [Reading(opening_of(self.record))]
        history = [(0, readings)]
        for at, event in enumerate(self.events):
            if event.codes[0] == constants.UNREADABLE:
                return history, True
            if event.codes[0] != constants.FORFEIT or self.record.plays_on:
                readings = self._after(readings, at, event)
            else:
                readings = [self._ready(reading, constants.FORFEIT, event) for reading in readings]
            if not readings:
                return history, True
            history.append((len(self._closed), readings))
        return history, False

    def _after(self, readings: list[Reading], at: int, event: Event) -> list[Reading]:
        options = codes_for(event.codes[0], self.record.game)
        self._steps += len(readings) * len(options)
        if self._steps > (limit := MAX_STEPS + STEPS_PER_EVENT * at):
            raise Undecided(f"more than {limit:,} readings of its events would have to be tried")
        code = options[0]
        if code == constants.PASS:
            passed = [each._replace(state=each.state.clone()) for each in readings]
            legal = [each for each in passed if written_pass(each.state, event.seat, None)]
            return legal or (readings if self.keep_going else [])
        readings = [self._ready(reading, code, event) for reading in readings]
        if code == constants.FORFEIT:
            return readings
        due = [each for each in readings if each.state.seat == event.seat and not each.state.over]
        if at not in self._forced:
            able = [each for each in due if each.state.chance and each.state.allows(code)]
            onward = self._closing(able) if able else due
            if found := self._distinct(new for each in onward for new in self._played(each, at, event, options)):
                return found
            self._note_refusal(readings, at, event, code)
        steps = [(each, self.cards.force(each.state, event.seat, code, each.memory)) for each in readings]
        return self._distinct(each.then(step) for each, step in steps if step and self.keep_going)

    def _ready(self, reading: Reading, code: int, event: Event) -> Reading:
        demands, memory = self.cards.before(reading.memory, code, event.line)
        state = reading.state.clone()
        if code != constants.FORFEIT:
            make_way(state, event.seat, code, None)
        return reading.then(Successor(state, demands, memory))

    def _played(self, reading: Reading, at: int, event: Event, options: list[int]) -> Iterable[Reading]:
        if len(event.codes) > 1:
            return self._dealt(reading, at, event)
        is_gap = event.codes[0] < 0
        return [
            reading.then(step, at, (code,) * is_gap)
            for code in options
            for step in self.cards.play(reading.state, code, reading.memory, event.line)
        ]

    def _dealt(self, reading: Reading, at: int, event: Event) -> list[Reading]:
        """Play a deal. Each unseen card is for now one that nobody is said to hold, so that its form can be judged."""
        codes = []
        for code in event.codes:
            if code == constants.UNKNOWN_CARD:
                code = min(reading.state.legal_codes(), key=self._uses.__getitem__)
                self._uses[code] += 1
            steps = self.cards.play(reading.state, code, reading.memory, event.line)
            if not steps:
                return []
            reading = reading.then(steps[0])
            codes.append(code)
        return [reading._replace(fills=(*reading.fills, (at, tuple(codes))))]

    def _closing(self, readings: list[Reading]) -> list[Reading]:
        if len({(each.state.dump(), each.memory) for each in readings}) > 1:
            return readings
        self._closed.append(readings)
        return [Reading(readings[0].state, readings[0].memory)]

    def _distinct(self, readings: Iterable[Reading]) -> list[Reading]:
        kept: dict[Hashable, Reading] = {}
        for each in readings:
            same = kept.setdefault((each.state.dump(), each.memory, each.demands), each)
            self._merged.update(at for at, _ in set(same.fills) ^ set(each.fills))
        return list(kept.values())

    def _note_refusal(self, readings: list[Reading], at: int, event: Event, code: int) -> None:
        game = self.record.game
        names = self.record.names
        readings = [each for each in readings if not each.state.over]
        if not readings or len(event.codes) > 1:
            return
        errors = [game.explain(state_around(each.state), event.seat, code) for each in readings]
        rules = Counter(error.rule for error in errors)
        error = min(errors, key=lambda each: rules[each.rule])  # a rule that few rolls break is nearest to the truth
        if len({each.message for each in errors}) > 1 and len({each.fills for each in readings}) > 1:
            text = spell_event(event.codes, game, names)
            message = f"no roll that fits the record allows '{names[event.seat]} {text}' here"
            self.errors[at] = RuleError(error.rule, message, error.word)
        elif reworded := self.cards.refusal(error, readings[0].state, event.seat, code):
            self.errors[at] = reworded

    def _with_result(self, moment: tuple[int, list[Reading]]) -> tuple[int, list[Reading]] | None:
        """Keep the last readings that can fit the `result` header, each with what that header demands."""
        record = self.record
        last = self.events[-1]
        winner: int | None = constants.NOBODY
        if record.result in record.names:
            winner = record.names.index(record.result)
        elif record.result in (None, "forfeit") and last.codes[0] != constants.FORFEIT:
            winner = None
        ends = [(each, self.cards.ending(each.memory, winner, last.line)) for each in moment[1]]
        fitting = [each._replace(demands=each.demands + more) for each, more in ends if more is not None]
        fitting.sort(key=lambda each: self._can_end(each.state) != (record.result != "unfinished"))
        return (moment[0], fitting) if fitting else None

    def _can_end(self, state: EngineState) -> bool:
        """Say whether the game is over after any passes. That can depend on whether the last roll left a move owed."""
        state = state.clone()
        make_way(state, constants.NOBODY, constants.PASS, None)
        return state.over

    def _turns_of(self, moment: tuple[int, list[Reading]]) -> list[list[Reading]]:
        return [*self._closed[: moment[0]], moment[1]]

    def _solve(self, moment: tuple[int, list[Reading]]) -> Solution | None:
        turns = self._turns_of(moment)
        solution = self.cards.solve(_clauses(turns))
        if solution:
            self._turns = turns
            self.clauses = _clauses(turns)
        return solution

    def _events_under(self, solution: Solution, count: int) -> list[Event]:
        """Fill the first `count` events. Each is still shown with its gap, unless only one filling is possible."""
        chosen = [turn[index] for turn, index in zip(self._turns, solution.readings, strict=True)]
        fills = dict(fill for reading in chosen for fill in reading.fills) | solution.deals
        game = self.record.game
        certain = self._certain_rolls()
        events = []
        for at, event in enumerate(self.events[:count]):
            if min(event.codes) <= constants.UNKNOWN_CARD:
                codes = fills.get(at) or (codes_for(event.codes[0], game)[0], *event.codes[1:])
                text = certain.get(at) or spell_event(event.codes, game, self.record.names)
                event = event._replace(codes=codes, note=text)
            events.append(event)
        return events + unjudged(self.events[count:])

    def _certain_rolls(self) -> dict[int, str]:
        possible: dict[int, set[str]] = {}
        for reading in [reading for turn in self._turns for reading in turn]:
            for at, codes in reading.fills:
                if self.events[at].codes[0] < 0 and at not in self._merged:
                    possible.setdefault(at, set()).add(self.record.game.spell(codes[0], self.record.names))
        return {at: texts.pop() for at, texts in possible.items() if len(texts) == 1}

    def deduced_rolls(self) -> list[str]:
        return [f"line {self.events[at].line} was {text}" for at, text in self._certain_rolls().items()]


def _clauses(turns: list[list[Reading]]) -> list[Clause]:
    return [[reading.demands for reading in turn] for turn in turns]


def codes_for(code: int, game: Game) -> list[int]:
    """Return the rolls that a gap could stand for. Any other code stands for itself."""
    if code > constants.UNKNOWN_ROLL:
        return [code]
    return engine_of(game).rolls(None if code == constants.UNKNOWN_ROLL else constants.ROLL_TOTAL - code)


def unjudged(rest: list[Event]) -> list[Event]:
    """Stand in for the events after a fault, so that the game cannot pass as legal even if the replayer goes on."""
    error = RuleError("G1", "the gaps from here on cannot be filled")
    return [Event(0, (constants.UNREADABLE,), event.line, error) for event in rest[:1]]
