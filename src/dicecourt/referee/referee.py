"""Replays one game's events on the engine that plays it, and stops at the first fault."""

from collections.abc import Callable, Sequence
from typing import Any

from dicecourt.core.built_in_state import state_around
from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import SeededSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.state import new_engine_state
from dicecourt.support.errors import RuleError
from dicecourt.support.words import counted
from dicecourt.transcripts.limits import MAX_EVENTS
from dicecourt.transcripts.read import typed
from dicecourt.transcripts.read.heading import Heading, body_end


class Referee:
    """Call `follow`. If that raises a `RuleError`, `line` is its place and `state` the position before it."""

    def __init__(
        self, heading: Heading, game: Game, watch: Callable[["Referee", int, str], None] | None = None
    ) -> None:
        self.heading, self.game, self.watch = heading, game, watch
        self.state: EngineState = new_engine_state(game, heading.names, heading.max_turns)
        self.random_source = None if heading.seed is None else SeededSource(heading.seed)
        self.seats = {name: seat for seat, name in enumerate(heading.names)}
        self.line = self.last_event_line = heading.known["game"].line
        self.events = 0
        self.turn = 0  # of the last event, from 1; 0 in the set-up
        self.forfeiter = constants.NOBODY  # whose forfeit ended the game
        self.forfeiters: list[int] = []
        self.refused: tuple[int, int] | None = None  # the seat and code of an event that the rules do not allow

    def follow(self) -> None:
        text, at, end = self.heading.passage.text, self.heading.body_start, body_end(self.heading)
        self.line = self.heading.body_line
        while at < end:
            stop = text.find("\n", at)
            if stop > at:
                self._read_line(text[at:stop])
            at = stop + 1
            self.line += 1
        if self.heading.passage.too_long:
            self.line -= 1
            raise RuleError("G1", "the game's text is over the limit of 48 MB or 3,000,000 lines")
        if self.forfeiter == constants.NOBODY:
            while self._may_pass():
                self.state.push(constants.PASS)
        self._check_result()

    def _read_line(self, line: str) -> None:
        space = line.find(" ")
        seat = self.seats.get(line[:space]) if 0 < space < len(line) < 4096 else None
        if seat is not None:
            events = line[space + 1 :].split("; ")
            known = self.state.lexicon.by_text
            found: list[Any] = [known.get(event) for event in events]
            for index in range(len(found)):
                if found[index] is None:
                    found[index] = self._read_clean(events[index])
                    if found[index] is None:
                        break
            else:
                for event in found:
                    self._play(seat, event)
                return
        self._read_typed_line(line)

    def _read_clean(self, text: str) -> Sequence[int] | None:
        """The event, if it can be read as it stands."""
        if ";" in text or "#" in text or text.endswith("."):
            return None
        try:
            event = self.game.read(text, self.state.names)
        except RuleError:
            return None
        self.state.lexicon.remember(text, event, self.state.names)
        return event

    def _read_typed_line(self, line: str) -> None:
        typed.check_length(line)
        content = typed.content(line)
        if not content:
            return
        seat, events = typed.split_events(content, self.game, self.heading.names, self.heading.folded_names)
        for text in events:
            if typed.forfeit_reason(text, self.game) is None:
                self._play(seat, self.game.read(text, self.state.names))
            else:
                self._count_event()
                self._refuse_if_over()
                self._forfeit(seat)
                if self.watch is not None:
                    self.watch(self, seat, text)

    def _forfeit(self, seat: int) -> None:
        if seat in self.forfeiters:
            raise RuleError("G4", f"{self.state.names[seat]} has forfeited already")
        self.forfeiters.append(seat)
        if not self.heading.plays_on or len(self.forfeiters) == self.state.players - 1:
            self.forfeiter = seat

    def _count_event(self) -> None:
        self.events += 1
        self.last_event_line = self.line
        if self.events > _MAX_EVENTS:
            raise RuleError("G1", f"the game is over the limit of {MAX_EVENTS:,} events")

    def _play(self, seat: int, event: int | Sequence[int]) -> None:
        """`event` is a code, or a code and then those of the cards that it deals."""
        state = self.state
        self._count_event()
        code = event if isinstance(event, int) else event[0]
        if code == constants.PASS:
            self._written_pass(seat)
            return
        while not (seat == state.seat and not state.over and self.forfeiter == constants.NOBODY and state.allows(code)):
            self._make_way(seat, code)
        self.turn = 0 if state.setting_up else state.turns + 1
        if isinstance(event, int) or len(event) == 1:
            if state.chance and self.random_source is not None:
                self._check_against_seed(code, state.draw(self.random_source))
            state.push(code)
        else:
            self._deal(seat, event)
        if self.watch is not None:
            self.watch(self, seat, self._spell([code] if isinstance(event, int) else event))

    def _make_way(self, seat: int, code: int) -> None:
        """The event cannot be played as things stand: pass for the pending decision, or find the fault."""
        state = self.state
        if state.over or self.forfeiter != constants.NOBODY:
            self._refuse_if_over()
        if self._may_pass() and (seat != state.seat or not state.offers(code)):
            state.push(constants.PASS)
        elif seat == state.seat or not state.give_way(seat):
            self.refused = seat, code
            raise self.game.explain(state_around(state), seat, code)

    def _may_pass(self) -> bool:
        return not self.state.over and not self.state.chance and self.state.allows(constants.PASS)

    def _written_pass(self, seat: int) -> None:
        state = self.state
        if state.over or self.forfeiter != constants.NOBODY:
            return
        if seat == state.seat and self._may_pass():
            state.push(constants.PASS)
        elif state.owes_event() or (seat != state.seat and seat != state.previous_seat):
            raise self.game.explain(state_around(state), seat, constants.PASS)

    def _deal(self, seat: int, event: Sequence[int]) -> None:
        dealt = self.state.clone()
        for code in event:
            if not dealt.allows(code):
                raise self.game.explain(state_around(dealt), seat, code)
            dealt.push(code)
        if self.random_source is not None:  # the cards of one deal may be written in any order
            seeded, drawn = self.state.clone(), [event[0]]
            self._check_against_seed(event[0], seeded.draw(self.random_source))
            for _ in range(len(event) - 1):
                seeded.push(drawn[-1])
                drawn.append(seeded.draw(self.random_source))
            if sorted(drawn) != sorted(event):
                raise RuleError("G6", f"the seed gives '{self._spell(drawn)}' here, not '{self._spell(event)}'")
        self.state.copy_from(dealt)

    def _check_against_seed(self, written: int, drawn: int) -> None:
        if written != drawn and not self.game.agrees(written, drawn):
            text = self._spell([written])
            raise RuleError("G6", f"the seed gives '{self._spell([drawn])}' here, not '{text}'", text)

    def _spell(self, event: Sequence[int]) -> str:
        return " ".join([self.game.spell(code, self.state.names) for code in event])

    def _refuse_if_over(self) -> None:
        if self.result() != "unfinished":
            raise RuleError("G4", f"no event may follow the end: {self._story()}")

    def result(self) -> str:
        """What the `result` header should say."""
        if self.forfeiter != constants.NOBODY or self.state.winner in self.forfeiters:
            return "forfeit"
        if not self.state.over:
            return "unfinished"
        return "draw" if self.state.winner == constants.NOBODY else self.state.names[self.state.winner]

    def _story(self) -> str:
        state = self.state
        if self.forfeiter != constants.NOBODY:
            return f"{state.names[self.forfeiter]} has forfeited"
        if not state.over:
            return f"the game is unfinished after {counted(state.turns, 'turn')}"
        if state.winner == constants.NOBODY:
            return f"the game was drawn after {counted(state.turns, 'turn')}"
        if state.winner in self.forfeiters:
            return f"{state.names[state.winner]}'s seat has won, after that player's forfeit"
        return f"{state.names[state.winner]} has won"

    def _check_result(self) -> None:
        stated, actual = self.heading.result, self.result()
        if stated is None and actual == "unfinished":
            self.line = self.last_event_line
            raise RuleError("G5", "the game stops before its end; if that is so, add the header 'result: unfinished'")
        if stated is not None and stated != actual:
            self.line = self.heading.known["result"].line
            raise RuleError("G5", f"the result says {stated}, but {self._story()}; it should say {actual}", stated)


_MAX_EVENTS = MAX_EVENTS  # as a C integer
