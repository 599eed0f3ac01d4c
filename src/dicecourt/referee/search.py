"""Follows every way in which a game with gaps could have gone. With a seed, the dice and cards are the seed's."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from dicecourt.core.engine import constants
from dicecourt.core.engine.changes import change_of
from dicecourt.core.engine.facts import TRUE, Facts, Need, Undecided
from dicecourt.core.engine.random_source import SeededSource, StreamSource
from dicecourt.core.engine.unseen import Gaps, Way
from dicecourt.core.game import Game
from dicecourt.referee.readings import Frontier, Readings
from dicecourt.referee.replayer import needs_open_turn, opening_of
from dicecourt.referee.transcripts.record import Event, GameRecord, has_gap
from dicecourt.referee.transcripts.typed_lines import spell_event
from dicecourt.support.errors import RuleError

# A game may have MAX_WAYS, and more for each event and for each gap after which the position may not be known.
MAX_WAYS = 20_000
WAYS_PER_EVENT = 200
WAYS_PER_CHOICE = 20_000

Failure = list[tuple[int, list[tuple[Need, int]]]]  # for each way: its position's literal, and its needs with theirs


class Search:
    """Lists the readings of a record, event by event, until one has none. Raises `Undecided` if they are too many."""

    def __init__(
        self, record: GameRecord, events: list[Event], has_deal: bool, keep_going: bool, forced: set[int]
    ) -> None:
        """With `keep_going`, an illegal event is played as it is written. Those in `forced` are known to be illegal."""
        self.record = record
        self.events = events
        self.game = record.game
        self._keep_going = keep_going
        self._forced = forced
        self.facts = Facts()
        may_force = {event.codes[0] for event in events if event.stands or keep_going}
        gaps = Gaps([event.codes for event in events], record.seed is not None, has_deal, may_force)
        self.unseen = self.game._unseen(self.facts, gaps)
        opening = opening_of(record)
        if record.seed is not None:
            opening.source = StreamSource(SeededSource(record.seed))
        self.readings = Readings(self.facts, self.unseen.start(opening))
        self.ends = [0]  # for each number of events that could be followed, the last of their layers
        self.failures: dict[int, Failure] = {}  # the ways of each event, to explain it by if it turns out illegal
        self.faults: list[int] = []  # the events that were forced
        self.refusals: dict[int, RuleError] = {}  # see `GameRecord.refusals`
        self._ways_left = MAX_WAYS

        for at, event in enumerate(events):
            if event.codes[0] == constants.UNREADABLE or not self._follow(at, event):
                break
            self.ends.append(len(self.readings.layers) - 1)
        self.has_ending = len(self.ends) > len(events) and self.readings.extend(self._from_all(self._ended))
        self.unseen.close()
        self.facts.close()

    def leaves_choice(self, event: Event) -> bool:
        """Say whether this is a gap after which the position itself may not be known."""
        code = event.codes[0]
        if code == constants.UNKNOWN_DRAW:
            return self.record.seed is None
        return code <= constants.UNKNOWN_MOVE or (code >= constants.FIRST_CHANGE and has_gap(event.codes))

    def _from_all(self, ways_from: Callable[[Way], Iterator[Way] | Sequence[Way]]) -> Frontier:
        found: Frontier = []
        for node, start in self.readings.frontier:
            found += [(node, way) for way in ways_from(start)]
            if len(found) > self._ways_left:
                raise Undecided("too many readings of its events would have to be tried")
        self._ways_left -= len(found)
        return found

    def _follow(self, at: int, event: Event) -> bool:
        """Add the layers of one event, and say whether the game can go on."""
        self._ways_left += WAYS_PER_EVENT + WAYS_PER_CHOICE * self.leaves_choice(event)
        self._holds_turn = any(needs_open_turn(each.codes[0], each.stands) for each in self.events[at + 1 : at + 2])
        is_missed = event.codes[0] == constants.UNKNOWN_TURN
        if is_missed:
            event = event._replace(codes=(constants.UNKNOWN_ROLL,))
        ways = self._from_all(lambda way: self._ways_of(way, at, event))
        if event.codes[0] != constants.FORFEIT:
            self.failures[at] = [
                (node.literal, list(zip(way.needs, self.readings.literals(way), strict=True))) for node, way in ways
            ]
        if at in self._forced or not self.readings.extend(ways):
            if not (self._keep_going and self.readings.extend(self._from_all(lambda way: self._forcing(way, event)))):
                return False
            self.faults.append(at)
        if is_missed:
            self._finish_missed_turn()
        return True

    def _finish_missed_turn(self) -> None:
        turn = self.readings.frontier[0][1].state.turns

        def is_open(way: Way) -> bool:
            state = way.state
            is_waiting = self._holds_turn and state.is_held()
            return bool(state.turns == turn and not (state.over or state.setting_up or is_waiting))

        def onward(way: Way) -> Iterator[Way]:
            if not is_open(way):
                yield way
                return
            for each in self.unseen.settled(_held(way, self._holds_turn)):
                if not is_open(each):
                    yield each
                    continue
                yield from self.unseen.passed(each)
                for code in self.unseen.anything(each):
                    yield from self._played(each, (code,), True)

        while any(is_open(way) for _, way in self.readings.frontier):
            self._ways_left += WAYS_PER_CHOICE
            if not self.readings.extend(self._from_all(onward)):
                raise Undecided("a turn that was missed cannot be filled")

    # The ways of one event from one position.

    def _ways_of(self, way: Way, at: int, event: Event) -> list[Way]:
        code = event.codes[0]
        if code == constants.FORFEIT:
            return [] if way.state.over else [way]
        if code == constants.PASS:
            return self._written_pass(way, event.seat)
        if code >= constants.FIRST_CHANGE:
            return [new for each in self._changes_for(code) for new in self._changed(way, event, each)]
        legal = self._legal(way, event.seat, event.codes, not (event.stands or self._keep_going))
        return self._let_stand(way, at, event, legal) if event.stands else legal

    def _legal(self, way: Way, seat: int, codes: tuple[int, ...], heeds_seed: bool, goes_on: bool = False) -> list[Way]:
        ready = self._made_way(way, seat, example_of(codes[0], self.game))
        holds_turn = goes_on or self._holds_turn
        return [new for each in ready for new in self._played(_held(each, holds_turn), codes, heeds_seed)]

    def _made_way(self, way: Way, seat: int, code: int) -> Iterator[Way]:
        """Pass at each pending decision that this event does not fit, as the replayer's `make_way` does."""
        for each in self.unseen.settled(way):
            state = each.state
            if state.over:
                continue
            if seat == state.seat and self.unseen.offers(state, code):
                yield each
            elif passed := self.unseen.passed(each):
                for new in passed:
                    yield from self._made_way(new, seat, code)
            elif seat != state.seat:
                yield from self.unseen.after(each, lambda state: state.give_way(seat))

    def _played(self, way: Way, codes: tuple[int, ...], heeds_seed: bool) -> list[Way]:
        if way.state.chance and way.state.source is not None:
            state = way.state.clone()
            way = replace(way, state=state)
            drawn = state.draw(state.source)
            if len(codes) > 1:
                codes = _deal_as_drawn(codes, state)
            elif _fits(codes[0], drawn, self.game):
                codes = (drawn if codes[0] < 0 else codes[0],)
            elif heeds_seed:
                return []
        if constants.UNKNOWN_MOVE < codes[0] <= constants.UNKNOWN_ROLL:
            return [new for roll in _rolls_for(codes[0], self.game) for new in self.unseen.play(way, roll)]
        ways = [replace(way, played=())]
        for code in codes:
            ways = [new for each in ways for new in self.unseen.play(each, code)]
        return ways

    def _written_pass(self, way: Way, seat: int) -> list[Way]:
        """As in the replayer, it is ignored where the player owes no event."""
        state = way.state
        if seat == state.seat and (passed := self.unseen.passed(_held(way, self._holds_turn))):
            return passed
        return [way] if state.over or (not state.owes_event() and seat in (state.seat, state.previous_seat)) else []

    def _changes_for(self, code: int) -> list[int]:
        if not has_gap([code]):
            return [code]
        return [change_of(code)._replace(argument=card).code for card in self.game._changes.cards]

    def _changed(self, way: Way, event: Event, code: int) -> list[Way]:
        changes = self.game._changes
        found: list[Way] = []
        for each in self.unseen.for_change(way, code):
            events = changes.as_events(each.state, event.seat, code)
            if events is not None:
                ways = [each]
                for choice in events[:-1]:
                    ways = [new for one in ways for new in self._legal(one, event.seat, (choice,), True, goes_on=True)]
                for last in events[-1:]:
                    ways = [new for one in ways for new in self._legal(one, event.seat, (last,), not event.stands)]
                found += ways
            elif event.stands or self._keep_going or changes.is_due(each.state, event.seat, code):
                with contextlib.suppress(RuleError):
                    found += self.unseen.change(each, event.seat, code)
        return [replace(each, played=(code,)) for each in found]

    def _let_stand(self, way: Way, at: int, event: Event, legal: list[Way]) -> list[Way]:
        """The event is legal if it is so whatever was not seen. Otherwise it is a ruling, and shows nothing of that."""
        literal, is_hidden = self.facts.literal, self.unseen.is_hidden
        free = [each for each in legal if all(literal(*need) == TRUE for need in each.needs if is_hidden(need[0]))]
        if free or event.codes[0] in self.game.gap_codes or len(event.codes) > 1:
            return legal
        forced = [
            new for code in _rolls_for(event.codes[0], self.game) for new in self._standing(way, event.seat, code)
        ]
        if forced and legal:
            text = spell_event(event.codes, self.game, self.record.names)
            rule = self.unseen.rule_of(example_of(event.codes[0], self.game))
            self.refusals[at] = RuleError(rule, f"'{text}' would be legal only if what was not seen allowed it")
        return forced or legal

    def _standing(self, way: Way, seat: int, code: int) -> list[Way]:
        """Pass until an illegal event can be forced, and force it."""
        if way.state.over:
            return []
        return self._force(way, seat, code) or [
            new for each in self.unseen.passed(_held(way, True)) for new in self._standing(each, seat, code)
        ]

    def _force(self, way: Way, seat: int, code: int) -> list[Way]:
        state = way.state.clone()
        state.holds_turn = self._holds_turn
        if state.source is not None and self.game.is_roll(code):
            state.source.below(seat + 1, 36)  # so that this seat's later rolls still agree with the seed
        return self.unseen.force(replace(way, state=state), seat, code)

    def _forcing(self, way: Way, event: Event) -> list[Way]:
        """Go on after a fault as the replayer does: with the event played where it was refused, if it has an effect."""
        code = example_of(event.codes[0], self.game)
        if code == constants.PASS or code >= constants.FIRST_CHANGE:
            return [replace(way, played=(code,))]
        state = way.state
        if state.over or code == constants.FORFEIT:
            return []
        if not (event.seat == state.seat and state.offers(code)) and (passed := self.unseen.passed(way)):
            return [new for each in passed for new in self._forcing(each, event)]
        return self._force(way, event.seat, code)

    def _ended(self, way: Way) -> Iterator[Way]:
        """Yield the ways in which the game, after any passes, ends as its `result` header says."""
        record = self.record
        for each in self.unseen.settled(way):
            state = each.state
            if passed := self.unseen.passed(each):
                for new in passed:
                    yield from self._ended(new)
            elif record.result in record.names:
                if state.winner == record.names.index(record.result):
                    yield each
            elif state.over != (record.result == "unfinished") and (record.result != "draw" or state.winner < 0):
                yield each


def _held(way: Way, holds_turn: bool) -> Way:
    """Keep the turn open at its end, if the next event may belong to it."""
    if not holds_turn:
        return way
    state = way.state.clone()
    state.holds_turn = True
    return replace(way, state=state)


def _fits(written: int, drawn: int, game: Game) -> bool:
    if constants.UNKNOWN_MOVE < written <= constants.UNKNOWN_ROLL:
        total = sum(int(word) for word in game.spell(drawn, ()).split() if word.isdigit())
        return written in (constants.UNKNOWN_ROLL, constants.ROLL_TOTAL - total)
    return written < 0 or game.agrees(written, drawn)


def _deal_as_drawn(written: tuple[int, ...], state: Any) -> tuple[int, ...]:
    """Fill a deal's gaps from the seed. What is written is kept, so that the replayer finds where it differs."""
    dealing = state.clone()
    cards = [written[0]]
    for _ in written[1:]:
        if not dealing.allows(cards[-1]):
            break
        dealing.push(cards[-1])
        cards.append(dealing.draw(state.source))
    unseen = (Counter(cards) - Counter(written)).elements()
    return tuple(next(unseen, code) if code == constants.UNKNOWN_CARD else code for code in written)


def _rolls_for(code: int, game: Game) -> list[int]:
    """Return the rolls that a gap could stand for. Any other code is itself."""
    if not constants.UNKNOWN_MOVE < code <= constants.UNKNOWN_ROLL:
        return [code]
    return game.rolls_to_try(None if code == constants.UNKNOWN_ROLL else constants.ROLL_TOTAL - code)


def example_of(code: int, game: Game) -> int:
    """Return one event that a gap could stand for. Any other code is itself."""
    if code >= constants.FIRST_CHANGE and has_gap([code]):
        return change_of(code)._replace(argument=game._changes.cards[0]).code
    if code in game.gap_codes:
        return game.gap_codes[code][0]
    return _rolls_for(code, game)[0]
