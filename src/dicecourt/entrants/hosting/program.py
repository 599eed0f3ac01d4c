"""A bot in any language, over the JSON Lines protocol of docs/protocol.md."""

import time
from pathlib import Path

import msgspec
import psutil

from dicecourt.core import view as views
from dicecourt.core.engine.player import Forfeit
from dicecourt.core.engine.state import EngineState
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting.feed import Feed
from dicecourt.entrants.hosting.in_worker import checked_code
from dicecourt.entrants.hosting.remote import RemotePlayer
from dicecourt.entrants.hosting.settings import HostSettings
from dicecourt.support import native
from dicecourt.support.byte_writer import ByteWriter, as_json_item
from dicecourt.support.processes import describe_exit

PROTOCOL = 1
_STARTUP_NANOSECONDS = 2_000_000_000
_IDLE_LOOKS = 4


class ProgramPlayer(RemotePlayer):
    def __init__(self, settings: HostSettings, entry: Entry) -> None:
        RemotePlayer.__init__(self, settings, entry)
        self._board = msgspec.Raw(msgspec.json.encode(settings.game.describe_board()))
        self._feed: Feed | None = None
        self._writer = ByteWriter()

    def load(self) -> str:
        """The protocol has no greeting, so a program counts as started once it waits for input."""
        self.launch(self.entry.command)
        idle, deadline = 0, native.nanoseconds() + _STARTUP_NANOSECONDS
        while idle < _IDLE_LOOKS and native.nanoseconds() < deadline:
            time.sleep(0.005)
            if (status := self.channel.process.poll()) is not None:
                self.channel.close()
                raise Forfeit("crash", f"it {describe_exit(status)} before it was asked anything")
            idle = idle + 1 if all(map(_is_asleep, self.channel.list_processes())) else 0
            self.channel.check_memory()
        return ([Path(self.entry.command[0]), *self.entry.files()[:1]])[-1].stem

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self._feed = self.recorder = Feed(seat, state.names)
        game = self.settings.game
        self._context = views.ViewContext(game)
        start = {"type": "start", "protocol": PROTOCOL, "game": game.name, "seat": seat, "players": state.names}
        self._tell(start | {"seed": seed, "options": game.options, "board": self._board})

    def pick(self, state: EngineState) -> int:
        answer = self.channel.ask(self._question(state), self.deadline)
        try:
            return checked_code(state, answer.decode("utf-8", "replace").removeprefix("\ufeff"))
        except Forfeit:
            self.channel.close()  # it may be out of step, and would answer the next game's question with this one's
            raise

    def _question(self, state: EngineState) -> bytes:
        assert self._feed is not None
        writer, view = self._writer, views.view_of(state, self._context)
        writer.put(b'{"type":"choose","legal":[')
        for code in state.legal_codes():
            writer.put(b'"')
            state.lexicon.write_json(writer, code, state.names)
        writer.close(b'],"events":[')
        writer.put(self._feed.writer.take())
        writer.close(b'],"view":')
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


def _is_asleep(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() == psutil.STATUS_SLEEPING)
    except psutil.Error:
        return False
