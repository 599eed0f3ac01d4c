"""A bot that is a program, spoken to in the protocol of docs/reference/bots.md."""

from pathlib import Path

import msgspec

from dicecourt.core import view as views
from dicecourt.core.action import ByteWriter, as_json_item
from dicecourt.core.engine.player import Forfeit, SeatRecorder
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.engine.state import EngineState
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.hints import PROGRAM_HINT
from dicecourt.entrants.hosting.limits import SECOND, HostSettings
from dicecourt.entrants.hosting.python_bot import checked_code
from dicecourt.entrants.hosting.remote import RemotePlayer
from dicecourt.support import clock


class Feed(SeatRecorder):
    """Holds in `writer` the events that the seat has not been sent yet, as the items of a JSON array."""

    def __init__(self, seat: int, names: tuple[str, ...]) -> None:
        SeatRecorder.__init__(self, seat)
        self.writer = ByteWriter()
        self.openings = [as_json_item(f"{name} ").removesuffix(b'",') for name in names]

    def note(self, state: EngineState, code: int) -> None:
        is_card = state.chance and state.lexicon.is_card(code)
        if is_card and self.writer.length:  # it joins its deal, whose closing quote and comma are taken back
            self.writer.length -= 2
        self.writer.put(b" " if is_card else self.openings[state.seat])
        if is_card and state.seat != self.seat:
            self.writer.put(b'?",')
        else:
            state.lexicon.write_json(self.writer, state.lexicon.as_seen_by(self.seat, code), state.names)

    def note_forfeit(self, seat: int, reason: str) -> None:
        self.writer.put(self.openings[seat] + f'forfeit {reason}",'.encode())


PROTOCOL = 1
# A start may take this many times as long as the trial's did, and these nanoseconds more.
_START_FACTOR = 5
_START_MARGIN = 2 * SECOND
_TRIAL_TURNS, _TRIAL_DEALS = 1000, 100
_LAST_WORDS_SECONDS = 0.5


def _text_of(answer: bytes) -> str:
    return answer.decode("utf-8", "replace").removeprefix("\ufeff")


class ProgramPlayer(RemotePlayer):
    def __init__(self, settings: HostSettings, entry: Entry) -> None:
        RemotePlayer.__init__(self, settings, entry)
        self._board = msgspec.Raw(msgspec.json.encode(settings.game.describe_board()))
        self._feed: Feed | None = None
        self._writer = ByteWriter()
        self._has_answered = False

    def load(self) -> str:
        """The protocol has no greeting, so only its first answer shows that a program has started."""
        self.launch(self.entry.command)
        self._has_answered = False
        files = self.entry.files()
        return files[0].stem if files else Path(self.entry.command[0]).stem

    def try_out(self) -> int:
        """It must answer one question, rightly or not. That process is then ended, so no real game is affected."""
        limits = self.settings.limits
        started = clock.now()
        deadline = self.load_deadline() + (int(min(limits.move_time, 1e9) * SECOND) if limits else 0)
        try:
            if (state := self._start_trial()) is None:
                return 0
            self.channel.lingering = _LAST_WORDS_SECONDS
            answer = self.channel.ask(self._question(state), deadline)
            if state.lexicon.code_of(_text_of(answer), state.names) < 0:
                self.channel.require_alive()
        except Forfeit as forfeit:
            if forfeit.reason == "crash":
                hint = PROGRAM_HINT if self.settings.sandbox else ""
                raise Forfeit("crash", f"{forfeit.detail} before its first answer{hint}") from None
            if forfeit.reason == "timeout":
                raise
        finally:
            needed = clock.now() - started
            self._feed = None
            self.channel.close()
        return max(needed, 1)

    def _start_trial(self) -> EngineState | None:
        """Start a made-up game, and return it at its first choice. Return None if it seems to have no choices."""
        game = self.settings.game
        names = tuple([f"trial-{seat + 1}" for seat in range(game.seats[0])])
        for deal in range(_TRIAL_DEALS):
            state = new_engine_state(game, names, _TRIAL_TURNS)
            source = QuickSource(deal)
            feeds = [Feed(seat, names) for seat in range(len(names))]
            while not state.over and (state.chance or state.count_legal() == 1):
                code = state.draw(source) if state.chance else state.nth_legal(0)
                for feed in feeds:
                    feed.note(state, code)
                state.push(code)
            if not state.over:
                self._start(state, state.seat, 0, {"trial": True})
                self._feed = feeds[state.seat]
                if limits := self.settings.limits:
                    self._feed.move_time = min(limits.move_time, 1e9)
                    self._feed.time_left = min(limits.game_time, 1e9)
                return state
        return None

    def start_allowance(self) -> int:
        if self._has_answered or self.settings.limits is None:
            return 0
        most = int(min(self.settings.limits.load_time, 1e9) * SECOND)
        return min(most, _START_FACTOR * self.trial_start + _START_MARGIN) if self.trial_start else most

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self._start(state, seat, seed, {})

    def _start(self, state: EngineState, seat: int, seed: int, more: dict[str, object]) -> None:
        self._feed = self.recorder = Feed(seat, state.names)
        game = self.settings.game
        self._context = views.ViewContext(game)
        start = {"type": "start", "protocol": PROTOCOL, "game": game.name, "seat": seat, "players": state.names}
        self._tell(start | {"seed": seed, "options": game.options, "board": self._board} | more)

    def pick(self, state: EngineState) -> int:
        answer = self.channel.ask(self._question(state), self.deadline)
        self._has_answered = True
        try:
            return checked_code(state, _text_of(answer))
        except Forfeit:
            self.channel.close()  # it may be out of step, and would answer the next game's question with this one's
            raise

    def _question(self, state: EngineState) -> bytes:
        assert self._feed is not None
        writer = self._writer
        view = views.view_of(state, self._context)
        writer.put(b'{"type":"choose","legal":[')
        for code in state.legal_codes():
            writer.put(b'"')
            state.lexicon.write_json(writer, code, state.names)
        writer.close(b'],"events":[')
        writer.put(self._feed.writer.take())
        writer.close(b'],"move_time":')
        writer.put(msgspec.json.encode(self._feed.move_time))
        writer.put(b',"time_left":')
        writer.put(msgspec.json.encode(self._feed.time_left))
        writer.put(b',"view":')
        writer.put(msgspec.json.encode(views.as_message(view)))
        writer.close(b"}\n")
        return writer.take()

    def finish(self, scores: list[float], forfeit: str) -> None:
        if self._feed is not None and self.channel.is_open:
            events = self._feed.writer.take() + (as_json_item(forfeit) if forfeit else b"")
            whole = [int(score) if score.is_integer() else score for score in scores]
            self._tell({"type": "end", "scores": whole, "events": msgspec.Raw(b"[%b]" % events[:-1])})
        self._feed = None

    def _tell(self, message: object) -> None:
        self.channel.tell(msgspec.json.encode(message) + b"\n")
