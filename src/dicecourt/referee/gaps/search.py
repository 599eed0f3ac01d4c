"""Follows every way in which a record with gaps could have gone.

The readings of a turn differ in its roll and in what they demand of the unseen cards, but nearly always reach one
position. They are then closed into a clause, and one reading goes on. The game finds cards that fit all the clauses.
"""

import bisect
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from dicecourt.core.built_in_state import state_around
from dicecourt.core.engine import constants
from dicecourt.core.engine.hidden_cards import Clause, Demands, HiddenCards, Solution, Step, Undecided
from dicecourt.core.engine.state import EngineState
from dicecourt.referee.gaps.stand_ins import readings_of, unjudged
from dicecourt.referee.replayer import make_way, opening_of, written_pass
from dicecourt.support.errors import RuleError
from dicecourt.transcripts.gap_text import spell_event
from dicecourt.transcripts.limits import MAX_FAULTS
from dicecourt.transcripts.record import Event, GameRecord

MOST_STEPS = 20_000  # and STEPS_AN_EVENT for each event, in each pass over a game
STEPS_AN_EVENT = 200


class Reading(NamedTuple):
    state: EngineState
    memory: Hashable = None
    demands: Demands = ()
    fills: tuple[tuple[int, tuple[int, ...]], ...] = ()  # each gap's event, by its place, and its codes

    def then(self, step: Step, at: int = -1, codes: tuple[int, ...] = ()) -> "Reading":
        fills = (*self.fills, (at, codes)) if codes else self.fills
        return Reading(step.state, step.memory, self.demands + step.demands, fills)


class Search:
    def __init__(self, record: GameRecord, events: list[Event], cards: HiddenCards, keep_going: bool) -> None:
        self.record, self.events, self.cards, self.keep_going = record, events, cards, keep_going
        self.errors: dict[int, RuleError] = {}
        self.clauses: list[Clause] = []
        self._forced: set[int] = set()  # the events that no cards explain
        self._turns: list[list[Reading]] = []
        self._merged: set[int] = set()  # the gaps of which some readings were dropped, as like others

    def filled(self) -> list[Event]:
        """Raises `Undecided`."""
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
        """After each number of events: how many turns were closed, and the open one. And whether it stopped short."""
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
        options = readings_of(event.codes[0], self.record.game)
        self._steps += len(readings) * len(options)
        if self._steps > (most := MOST_STEPS + STEPS_AN_EVENT * at):
            raise Undecided(f"more than {most:,} readings of its events would have to be tried")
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
        return reading.then(Step(state, demands, memory))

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
        """For now each unseen card is one that nobody is said to hold, so that the engine can judge the deal's form."""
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
            twin = kept.setdefault((each.state.dump(), each.memory, each.demands), each)
            self._merged.update(at for at, _ in set(twin.fills) ^ set(each.fills))
        return list(kept.values())

    def _note_refusal(self, readings: list[Reading], at: int, event: Event, code: int) -> None:
        game, names = self.record.game, self.record.names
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
        """The last readings, each with what the `result` header demands."""
        record, last = self.record, self.events[-1]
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
        """The last roll may decide whether a move is still owed, and so whether the last turn has ended."""
        state = state.clone()
        make_way(state, constants.NOBODY, constants.PASS, None)
        return state.over

    def _turns_of(self, moment: tuple[int, list[Reading]]) -> list[list[Reading]]:
        return [*self._closed[: moment[0]], moment[1]]

    def _solve(self, moment: tuple[int, list[Reading]]) -> Solution | None:
        turns = self._turns_of(moment)
        solution = self.cards.solve(_clauses(turns))
        if solution:
            self._turns, self.clauses = turns, _clauses(turns)
        return solution

    def _events_under(self, solution: Solution, count: int) -> list[Event]:
        """The first so many. Each keeps its gap in words, unless the record leaves only one way to fill it."""
        chosen = [turn[index] for turn, index in zip(self._turns, solution.readings, strict=True)]
        fills = dict(fill for reading in chosen for fill in reading.fills) | solution.deals
        game, certain, events = self.record.game, self._certain_rolls(), []
        for at, event in enumerate(self.events[:count]):
            if min(event.codes) <= constants.UNKNOWN_CARD:
                codes = fills.get(at) or (readings_of(event.codes[0], game)[0], *event.codes[1:])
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
