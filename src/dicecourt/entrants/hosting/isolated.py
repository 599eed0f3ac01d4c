"""A Python bot in a process of its own, which is sent only what its player may know.

A request is a `frame` and then a pickle or a `QUESTION`. Replies are JSON, since nothing that a bot's process
writes may be unpickled.
"""

import os
import pickle
import sys
from pathlib import Path

import msgspec

from dicecourt.core.engine.player import Forfeit, History
from dicecourt.core.engine.state import EngineState
from dicecourt.core.modules import file_of
from dicecourt.entrants.hosting.host import QUESTION, frame
from dicecourt.entrants.hosting.remote import RemotePlayer
from dicecourt.entrants.hosting.settings import SECOND
from dicecourt.support import clock

_HOST = (sys.executable, "-P", "-c", "from dicecourt.entrants.hosting.host import main; main()")
_HOST_SECONDS = 25  # for Python itself to start, which is not the bot's doing
# A code, the bot's name, nothing, or a forfeit's reason, detail and traceback.
_read_reply = msgspec.json.Decoder(int | str | None | tuple[str, str, str]).decode


class IsolatedPlayer(RemotePlayer):
    def load(self) -> str:
        self.launch(_HOST)
        classes = type(self.settings.game), *filter(None, [self.entry.bot])
        plugins: list[Path] = [
            file for cls in classes if (file := file_of(cls)) and file.parent in self.settings.plugins
        ]
        bot = self.entry.bot
        search_path = [os.path.abspath(folder) for folder in sys.path] if bot else []
        module = (bot.__module__, source) if bot and (source := file_of(bot)) else None
        try:
            self._ask((plugins, search_path, module), clock.now() + _HOST_SECONDS * SECOND)
            self.channel.list_processes()
            name = self._ask((self.entry, self.settings.game), self.load_deadline())
            self.channel.check_memory()
        except (pickle.PicklingError, AttributeError):
            self.channel.close()
            raise Forfeit("crash", "another process cannot import its class; enter it as a file") from None
        except Forfeit:
            self.channel.close()
            raise
        return str(name)

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self.recorder = self._history = History(state, seat)
        self._sent = 0
        self._wants_end = self._ask(("begin", state.names, seat, seed), self.deadline) == 1

    def pick(self, state: EngineState) -> int:
        code = self._exchange(True, self._question(state.masked()), self.deadline)
        if type(code) is not int or not 0 <= code < 0x7FFFFFFF or not state.allows(code):
            raise self._out_of_step()
        return code

    def wants_end(self) -> bool:
        return self._wants_end

    def show_end(self, masked: EngineState, scores: tuple[float, ...]) -> None:
        self._ask(("end", self._question(masked), scores), self.deadline)

    def _question(self, masked: EngineState) -> bytes:
        events, self._sent = self._history.dump(self._sent, self._history.count), self._history.count
        return QUESTION.pack(self._history.move_time, self._history.time_left, len(events)) + events + masked.dump()

    def _ask(self, request: object, deadline: int) -> object:
        return self._exchange(False, pickle.dumps(request), deadline)

    def _exchange(self, is_state: bool, request: bytes, deadline: int) -> object:
        try:
            reply = _read_reply(self.channel.ask(frame(is_state, len(request)) + request, deadline))
        except (msgspec.DecodeError, UnicodeError):
            raise self._out_of_step() from None
        if isinstance(reply, tuple):
            _, detail, trace = reply
            if self.settings.sandbox:
                from dicecourt.entrants.hosting.sandbox import explain_hidden

                detail += explain_hidden(detail, self.entry)
            raise Forfeit("illegal" if reply[0] == "illegal" else "crash", detail, trace)
        return reply

    def _out_of_step(self) -> Forfeit:
        self.channel.close()
        return Forfeit("illegal", "its process wrote something that is no answer")
