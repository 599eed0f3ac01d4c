"""Follows every way in which a game with gaps could have gone. With a seed, the dice and cards are the seed's."""

import bisect
import itertools
import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple, cast

from dicecourt.core.engine import constants
from dicecourt.core.engine.hidden_cards import (
    Clause,
    Demands,
    Fills,
    HiddenCards,
    Placing,
    Solution,
    Successor,
    Undecided,
)
from dicecourt.core.engine.random_source import RandomSource, SeededSource, StreamSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import state_around
from dicecourt.referee.replayer import make_way, make_way_to_stand, needs_open_turn, opening_of, written_pass
from dicecourt.referee.transcripts.model import MAX_FAULTS
from dicecourt.referee.transcripts.record import Event, GameRecord, has_gap
from dicecourt.referee.transcripts.typed_lines import spell_event
from dicecourt.support.errors import RuleError
from dicecourt.support.words import listing

# One pass over a game may try MAX_STEPS readings, and STEPS_PER_EVENT more for each event.
MAX_STEPS = 20_000
STEPS_PER_EVENT = 200


def _as_drawn(written: tuple[int, ...], state: EngineState, source: RandomSource, game: Game) -> tuple[int, ...]:
    """Fill an event's gaps from the seed. What is written is kept, so that the replayer finds where it differs."""
    drawn = state.draw(source)
    if written[0] == constants.UNKNOWN_DRAW:
        return (drawn,)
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
    fills: Fills = ()
    unseen: Hashable = ()  # what is known of the pieces that were placed unseen

    def then(self, step: Successor, at: int = -1, codes: tuple[int, ...] = ()) -> "Reading":
        fills = (*self.fills, (at, codes)) if codes else self.fills
        return Reading(step.state, step.memory, self.demands + step.demands, fills, self.unseen)

    def placing(self, placing: Placing) -> "Reading":
        return self._replace(state=placing.state, unseen=placing.unseen, fills=self.fills + placing.fills)

    @property
    def position(self) -> Hashable:
        return self.state.dump(), self.memory, self.unseen


class GapSearch:
    """Follows every reading of a record that has gaps.

    The readings of a turn differ in its roll and in what they demand of the unseen cards, but they nearly always reach
    the same position. The turn is then closed: its readings become one clause, and a single reading goes on. The game
    itself finds cards that satisfy all the clauses.
    """

    def __init__(
        self,
        record: GameRecord,
        events: list[Event],
        cards: HiddenCards,
        keep_going: bool,
        width: int,
        rng: random.Random | None,
    ) -> None:
        self.record = record
        self.events = events
        self.cards = cards
        self.keep_going = keep_going
        self.width = width
        self.rng = rng
        self.game = record.game
        self.pieces = self.game._unseen_pieces([event.codes[0] for event in events])
        self._written = {event.codes[0] for event in events}
        self._choices = [at for at, event in enumerate(events) if self._leaves_choice(event)]
        self.is_guessed = record.seed is None or bool(self._choices)
        self.is_partial = False  # some readings were not followed, so a fault proves nothing
        self.is_rough = False  # it found a legal game by reasoning that is not exact, so the replayer must confirm it
        self.errors: dict[int, RuleError] = {}
        self.refusals: dict[int, RuleError] = {}  # see `GameRecord.refusals`
        self.clauses: list[Clause] = []
        self._forced: set[int] = set()  # the events that are illegal whatever the unseen cards are
        self._whole_turns = 0  # the closed turns of which every reading was followed, so that they prove things
        self._turns: list[list[Reading]] = []
        self._merged: set[int] = set()  # the gaps for which different readings came to the same thing

    def _leaves_choice(self, event: Event) -> bool:
        """Say whether this is a gap after which the position itself may not be known."""
        code = event.codes[0]
        if code == constants.UNKNOWN_DRAW:
            return self.record.seed is None
        return code <= constants.UNKNOWN_MOVE or (code >= constants.FIRST_CHANGE and has_gap(event.codes))

    def filled(self) -> list[Event]:
        """Return the events with their gaps filled. Raises `Undecided` if there is too much to search.

        Without `keep_going` there is one pass. With it, each pass forces one more illegal event, up to `MAX_FAULTS`.
        """
        while True:
            history, stopped = self._follow()
            ending = None if stopped else self._with_result(history[-1])
            self.is_rough = not stopped and not self.keep_going and self._has_rough_gaps()
            if ending and (solution := self._solve(ending)):
                return self._events_under(solution, len(self.events))
            if solution := self._solve(history[-1]):
                return self._events_under(solution, len(history))
            self.is_rough = False
            at = bisect.bisect(range(len(history)), False, key=lambda count: not self._solve(history[count])) - 1
            before, after = (_clauses(self._turns_of(history[count])) for count in (at, at + 1))
            if error := self.cards.contradiction(before, after[-1], self.events[at].line):
                self.errors[at] = error
            if not self.keep_going or at in self._forced or len(self._forced) == MAX_FAULTS:
                solution = self._solve(history[at])
                assert solution is not None
                return self._events_under(solution, at + 1)
            self._forced.add(at)

    def _has_rough_gaps(self) -> bool:
        return any(event.codes[0] == self.pieces.gap for event in self.events)

    def _follow(self) -> tuple[list[tuple[int, list[Reading]]], bool]:
        """Return the search's history, and whether it stopped before the last event.

        For each number of events, the history holds how many turns were closed and the readings of the open turn.
        """
        self._closed: list[list[Reading]] = []
        self._steps = 0
        self._uses = Counter(code for event in self.events for code in event.codes[1:])
        opening = opening_of(self.record)
        if self.record.seed is not None:
            opening.source = StreamSource(SeededSource(self.record.seed))
        readings = [Reading(opening)]
        history = [(0, readings)]
        for at, event in enumerate(self.events):
            if event.codes[0] == constants.UNREADABLE:
                return history, True
            if event.codes[0] != constants.FORFEIT or self.record.plays_on:
                readings = self._thinned(self._after(readings, at, event), at)
            else:
                readings = [self._ready(reading, constants.FORFEIT, at) for reading in readings]
            if not readings:
                return history, True
            history.append((len(self._closed), readings))
            if not self.is_partial:
                self._whole_turns = len(self._closed)
        return history, False

    def _after(self, readings: list[Reading], at: int, event: Event) -> list[Reading]:
        options = codes_for(event.codes[0], self.record.game)
        self._steps += len(readings) * len(options)
        limit = MAX_STEPS + STEPS_PER_EVENT * at
        if self._choices:
            limit *= self.width // 20
        if self._steps > limit:
            raise Undecided(f"more than {limit:,} readings of its events would have to be tried")
        code = options[0]
        if code == constants.PASS:
            passed = [each._replace(state=each.state.clone()) for each in readings]
            legal = [each for each in passed if written_pass(each.state, event.seat, None, self._holds_turn(at))]
            return legal or (readings if self.keep_going else [])
        if code >= constants.FIRST_CHANGE:
            return self._changed(readings, at, event)
        ready = [self._ready(reading, code, at) for reading in readings]
        if code == constants.FORFEIT:
            return ready
        if event.stands:
            return self._distinct(new for each in readings for new in self._let_stand(each, at, event, options))
        due = [each for each in ready if each.state.seat == event.seat and not each.state.over]
        if at not in self._forced:
            able = [each for each in due if each.state.chance and each.state.allows(code)]
            onward = self._closing(able) if able and self.game.is_roll(code) else due
            if found := self._distinct(new for each in onward for new in self._played(each, at, event, options)):
                return found
            self._note_refusal(ready, at, event, code)
        if not self.keep_going:
            return []
        return self._distinct(new for each in ready for new in self._forcing(each, at, code))

    def _holds_turn(self, at: int) -> bool:
        return any(needs_open_turn(each.codes[0], each.stands) for each in self.events[at + 1 : at + 2])

    def _ready(self, reading: Reading, code: int, at: int, passes: bool = True) -> Reading:
        event = self.events[at]
        demands, memory = self.cards.before(reading.memory, code, event.line)
        state = reading.state.clone()
        state.holds_turn = False
        if code != constants.FORFEIT and passes:
            make_way(state, event.seat, code, None)
        state.holds_turn = self._holds_turn(at)
        return reading.then(Successor(state, demands, memory))

    def _played(self, reading: Reading, at: int, event: Event, options: list[int]) -> Iterable[Reading]:
        state, written = reading.state, event.codes[0]
        if state.chance and state.source is not None and state.offers(options[0]):
            state = state.clone()
            assert state.source is not None
            codes = _as_drawn(event.codes, state, state.source, self.record.game)
            return self._dealt(reading._replace(state=state), at, event._replace(codes=codes))
        if len(event.codes) > 1:
            return self._dealt(reading, at, event)
        if written == self.pieces.gap:
            return map(reading.placing, self.pieces.hide(state, reading.unseen, at))
        found = []
        for each in self._with_pieces(reading, at):
            if written in self.game.gap_codes:
                possible = self.cards.options(each.state, self.game.gap_codes[written])
                options = self.cards.distinct(possible, self._written)
                if len(options) < len(possible):
                    self._merged.add(at)
                self.is_partial |= written == constants.UNKNOWN_MOVE and bool(each.unseen)  # it may stop beside one
            for code in self.rng.sample(options, len(options)) if self.rng else options:
                for step in self.cards.play(each.state, code, each.memory, event.line):
                    found += self._stepping(each, step, at, code)
        return found

    def _with_pieces(self, reading: Reading, at: int) -> list[Reading]:
        if not reading.unseen:
            return [reading]
        placings = self.pieces.reveal(reading.state, reading.unseen, at)
        self.is_partial |= self.pieces.is_partial
        return list(map(reading.placing, placings))

    def _stepping(
        self, reading: Reading, step: Successor, at: int, code: int, is_forced: bool = False
    ) -> list[Reading]:
        """Return the reading after this step, unless that leaves an unseen piece nowhere to be."""
        unseen = self.pieces.after(reading.state, reading.unseen, code, is_forced) if reading.unseen else ()
        after = reading.then(step, at, (code,) if has_gap(self.events[at].codes) else ())
        return [] if unseen is None else [after._replace(unseen=unseen)]

    def _forcing(self, reading: Reading, at: int, code: int) -> list[Reading]:
        seat = self.events[at].seat
        step = None if reading.state.over else self.cards.force(reading.state, seat, code, reading.memory)
        if step and step.state.source is not None and self.game.is_roll(code):
            step.state.source.below(seat + 1, 36)  # so that this seat's later rolls still agree with the seed
        return self._stepping(reading, step, at, code, True) if step else []

    def _let_stand(self, reading: Reading, at: int, event: Event, options: list[int]) -> list[Reading]:
        """Return the readings after an event that stands.

        The event is legal if it can be so whatever the cards are. Otherwise it shows nothing about them.
        """
        ready = self._ready(reading, options[0], at)
        is_due = ready.state.seat == event.seat and not ready.state.over
        legal = list(self._played(ready, at, event, options)) if is_due else []
        if free := [each for each in legal if each.demands == ready.demands]:
            return free
        forced = []
        for each in self._with_pieces(self._ready(reading, options[0], at, passes=False), at):
            if event.codes[0] not in self.game.gap_codes and make_way_to_stand(
                each.state, event.seat, options[0], None
            ):
                each.state.holds_turn = self._holds_turn(at)
                forced += [new for code in options for new in self._forcing(each, at, code)]
        if forced and legal:
            self.refusals[at] = self.record.game.explain(state_around(ready.state), event.seat, options[0])
        return forced or legal

    def _changed(self, readings: list[Reading], at: int, event: Event) -> list[Reading]:
        written = event.codes[0]
        later = [(each.seat, each.codes[0]) for each in self.events[at + 1 :]] if has_gap(event.codes) else []
        found = []
        for ready in [self._ready(reading, written, at, passes=False) for reading in readings]:
            is_allowed = event.stands or self.keep_going or self.game._changes.is_due(ready.state, event.seat, written)
            for each in self._with_pieces(ready, at) if is_allowed and not ready.state.over else []:
                options = [written]
                if has_gap(event.codes):
                    options, are_all = self.cards.cards_for(each.state, written, later, self.width // 8)
                    self.is_partial |= not are_all
                for code in self.rng.sample(options, len(options)) if self.rng else options:
                    try:
                        step = self.cards.change(each.state, event.seat, code, each.memory, event.line)
                    except RuleError:
                        continue
                    found += self._stepping(each, step, at, code)
        return self._distinct(found) or (readings if self.keep_going else [])

    def _thinned(self, readings: list[Reading], at: int) -> list[Reading]:
        """Keep `width` readings that some cards fit, and in as many different positions as can be.

        That waits for the next gap if it can, since the events until then will rule many out.
        """
        room = self.width if any(has_gap(each.codes) for each in self.events[at + 1 : at + 2]) else 12 * self.width
        if not self._choices or at < self._choices[0] or len(readings) <= room:
            return readings
        (self.rng or random.Random(at)).shuffle(readings)
        alike: dict[Hashable, list[Reading]] = {}
        for each in sorted(readings, key=lambda each: -len(cast(tuple[object, ...], each.unseen))):
            alike.setdefault(each.position, []).append(each)
        in_turn = (each for row in itertools.zip_longest(*alike.values()) for each in row if each)
        closed = _clauses(self._closed)
        possible = (each for each in in_turn if self.cards.solve([*closed, [each.demands]]))
        kept = list(itertools.islice(possible, room + 1))
        self.is_partial |= len(kept) > room
        return kept[:room] or readings[: self.width]

    def _dealt(self, reading: Reading, at: int, event: Event) -> list[Reading]:
        """Play a deal. Each unseen card is for now one that nobody is said to hold, so that the deal can be checked."""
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
        if len({each.position for each in readings}) > 1:
            return readings
        self._closed.append(readings)
        return [readings[0]._replace(demands=(), fills=())]

    def _distinct(self, readings: Iterable[Reading]) -> list[Reading]:
        kept: dict[Hashable, Reading] = {}
        for each in readings:
            same = kept.setdefault((each.position, each.demands), each)
            self._merged.update(at for at, _ in set(same.fills) ^ set(each.fills))
        return list(kept.values())

    def _note_refusal(self, readings: list[Reading], at: int, event: Event, code: int) -> None:
        game = self.record.game
        names = self.record.names
        readings = [each for each in readings if not each.state.over]
        if not readings or len(event.codes) > 1:
            return
        if event.codes[0] in self.game.gap_codes and any(
            each.state.seat == event.seat and each.state.offers(code) for each in readings
        ):
            text = spell_event(event.codes, game, names)
            rule = game.explain(state_around(readings[0].state), event.seat, code).rule
            self.errors[at] = RuleError(rule, f"nothing that '{text}' could stand for is legal here", "?")
            return
        errors = [game.explain(state_around(each.state), event.seat, code) for each in readings]
        rules = Counter(error.rule for error in errors)
        error = min(errors, key=lambda each: rules[each.rule])  # a rule that few rolls break is nearest to the truth
        if len({each.message for each in errors}) > 1 and len({each.fills for each in readings}) > 1:
            text = spell_event(event.codes, game, names)
            gaps = "nothing" if self._choices and self._choices[0] < at else "no roll"
            message = f"{gaps} that fits the record allows '{names[event.seat]} {text}' here"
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
        fitting.sort(key=lambda each: not self._has_result(each.state, winner))
        return (moment[0], fitting) if fitting else None

    def _has_result(self, state: EngineState, winner: int | None) -> bool:
        """Say whether it ends as stated, after any passes. The last roll may or may not have left a move owed."""
        state = state.clone()
        make_way(state, constants.NOBODY, constants.PASS, None)
        return state.over == (self.record.result != "unfinished") and winner in (None, state.winner)

    def _turns_of(self, moment: tuple[int, list[Reading]]) -> list[list[Reading]]:
        return [*self._closed[: moment[0]], moment[1]]

    def _solve(self, moment: tuple[int, list[Reading]]) -> Solution | None:
        turns = self._turns_of(moment)
        if self.rng:
            turns = [*[sorted(turn, key=self._random_rank) for turn in turns[:-1]], turns[-1]]
        solution = self.cards.solve(_clauses(turns))
        if solution:
            self._turns = turns
            self.clauses = _clauses(turns[: self._whole_turns] if self.is_partial else turns)
        return solution

    def _random_rank(self, reading: Reading) -> float:
        """Return a random rank. Each reading has the lowest with a chance in proportion to the odds of its rolls."""
        assert self.rng is not None
        odds = math.prod([self._odds.get(codes[0], 1) for _, codes in reading.fills])
        return self.rng.expovariate(odds)

    @cached_property
    def _odds(self) -> dict[int, int]:
        groups = self.game.roll_groups()
        dice = Counter(groups[code] for code in groups if len(self.record.game.spell(code, ()).split()) > 2)
        return {code: dice[leader] for code, leader in groups.items()}

    def _events_under(self, solution: Solution, count: int) -> list[Event]:
        """Fill the first `count` events. Each is still shown with its gap, unless only one filling is possible."""
        chosen = [turn[index] for turn, index in zip(self._turns, solution.readings, strict=True)]
        fills = dict(fill for reading in chosen for fill in reading.fills) | solution.deals
        fills |= self.pieces.fills(chosen[-1].unseen, self.rng)
        game = self.record.game
        certain = self._certain()
        events = []
        for at, event in enumerate(self.events[:count]):
            if has_gap(event.codes):
                codes = fills.get(at) or (codes_for(event.codes[0], game)[0], *event.codes[1:])
                text = certain.get(at) or spell_event(event.codes, game, self.record.names)
                is_from_seed = self.record.seed is not None and at not in self._choices
                event = event._replace(codes=codes, note=None if is_from_seed else text)
            events.append(event)
        return events + _not_filled(self.events[count:])

    def _certain(self) -> dict[int, str]:
        """Return the text of each gap, other than a deal, that can be filled in only one way."""
        certain = {}
        for turn in self._turns:
            fills = [dict(reading.fills) for reading in turn]
            for at, codes in fills[0].items():
                is_open = self.is_partial and at >= self._choices[0]
                is_from_seed = self.record.seed is not None and at not in self._choices
                is_single = at not in self._merged and all(each.get(at) == codes for each in fills)
                if len(codes) == 1 and is_single and not is_open and not is_from_seed:
                    certain[at] = spell_event(codes, self.record.game, self.record.names)
        return dict(sorted(certain.items()))

    def notes(self) -> list[str]:
        certain = self._certain()
        notes = [f"line {self.events[at].line} was {text}" for at, text in certain.items()]
        if lines := dict.fromkeys(self.events[at].line for at in self._choices if at not in certain):
            unsure = f"{'lines' if len(lines) > 1 else 'line'} {listing(lines, 'and')}"
            notes.insert(0, f"the positions are only one guess that fits, because of the gaps on {unsure}")
        return notes


def _clauses(turns: list[list[Reading]]) -> list[Clause]:
    return [[reading.demands for reading in turn] for turn in turns]


def codes_for(code: int, game: Game) -> list[int]:
    """Return the rolls that a gap could stand for, or one example for another gap. Any other code is itself."""
    if code >= constants.FIRST_CHANGE and has_gap([code]):
        return [code - constants.UNSEEN + game._changes.any_card]
    if code > constants.UNKNOWN_ROLL:
        return [code]
    if code <= constants.UNKNOWN_MOVE:
        return [game.gap_codes[code][-1]]
    return game.rolls_to_try(None if code == constants.UNKNOWN_ROLL else constants.ROLL_TOTAL - code)


def _not_filled(rest: list[Event]) -> list[Event]:
    """Stand in for the events after a fault, so that the game cannot pass as legal even if the replayer goes on."""
    error = RuleError("G1", "the gaps from here on cannot be filled")
    return [Event(0, (constants.UNREADABLE,), event.line, error) for event in rest[:1]]
