"""A Python bot in a process of its own: the program that runs there, and the player that speaks to it."""

import gc
import json
import os
import pickle
import signal
import struct
import sys
import time
from functools import partial
from typing import cast

import msgspec

from dicecourt.core.action import ByteWriter
from dicecourt.core.engine.player import Forfeit, History, Player
from dicecourt.core.engine.state import EngineState, StateCodec
from dicecourt.core.game import Game
from dicecourt.core.modules import file_of, load_callers_module, load_plugin_file, package_of
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.entries.entry import Entry, EntryChanged
from dicecourt.entrants.hosting import prints
from dicecourt.entrants.hosting.fork import Fork
from dicecourt.entrants.hosting.hints import hint_for
from dicecourt.entrants.hosting.limits import HOST_BYTES, SECOND, tell_stack_to
from dicecourt.entrants.hosting.loading import Home, load_here
from dicecourt.entrants.hosting.remote import Channel, RemotePlayer
from dicecourt.support import clock, native
from dicecourt.support.errors import cause
from dicecourt.support.processes import peak_memory, shortage_as_host_error

frame = struct.Struct("<?I").pack  # before each request: whether it is a state to choose in, and its length


def _receive(requests: int) -> bytes:
    """Return a request with its frame. Each is answered before the next is sent, so the pipe holds only this one."""
    data = b""
    while len(data) < 5 or len(data) - 5 < data[1] | data[2] << 8 | data[3] << 16 | data[4] << 24:
        more = native.receive(requests, -1)
        if more is not None:
            if not more:
                sys.exit()
            data = data + more if data else more
    return data


def _reply(replies: int, value: object) -> None:
    os.write(replies, f"{json.dumps(value)}\n".encode())


def _send_forfeit(replies: int, forfeit: Forfeit) -> None:
    _reply(replies, [text.encode(errors="backslashreplace").decode()[:8000] for text in forfeit.args])


def _catch_up(history: History, state: EngineState, codec: StateCodec, question: bytes) -> None:
    codec.restart(question, 5)
    history.transfer(codec, history.count)
    state.transfer_all(codec)


def _receive_entry(requests: int, replies: int) -> tuple[Entry, Game]:
    plugins, search_path, module = pickle.loads(_receive(requests)[5:])
    sys.path += [folder for folder in search_path if folder not in sys.path]
    for path in plugins:
        load_plugin_file(path)
    _reply(replies, None)
    pickled = _receive(requests)[5:]
    if module:
        load_callers_module(*module)
    return cast("tuple[Entry, Game]", pickle.loads(pickled))


def _serve(requests: int, replies: int, player: Player, game: Game) -> None:
    writer = ByteWriter()
    codec = StateCodec()
    state = new_engine_state(game, ["a"] * game.seats[0], 0)  # until the first game begins
    history = History(state, 0)
    is_metered = False  # reading the CPU clock costs as much as a quick decision, so it waits to be asked for
    bots_cpu = 0
    while True:
        request = _receive(requests)
        try:
            if request[0]:
                _catch_up(history, state, codec, request)
                before = time.thread_time_ns() if is_metered else 0
                code = player.pick(state)
                if is_metered:
                    bots_cpu += time.thread_time_ns() - before
                writer.number(code)
                writer.close(b"\n")
                native.send(replies, writer.take())
                continue
            kind, *details = pickle.loads(request[5:])
            if kind == "meter":
                is_metered = True
                _reply(replies, time.thread_time_ns() - bots_cpu)
                continue
            if kind == "begin":
                names, seat, seed = details
                state = new_engine_state(game, names, 0)
                before = time.thread_time_ns()
                player.begin(state, seat, seed)
                bots_cpu += time.thread_time_ns() - before
                history = cast("History", player.recorder or History(state, seat))  # a compiled bot keeps none
            else:
                _catch_up(history, state, codec, details[0])
                player.show_end(state, details[1])
            _reply(replies, int(player.wants_end()))
        except Forfeit as forfeit:
            _send_forfeit(replies, forfeit)
        except EntryChanged as error:  # the worker does not take a bot's word for it, and looks for itself
            _send_forfeit(replies, Forfeit("crash", str(error)))


def main(inherited: tuple[Entry, Game] | None = None) -> None:
    """Host one bot. A new interpreter is sent its entry and game, and a fork has inherited them."""
    # The pipes move aside, so that the bot can neither print into the replies nor read the requests by accident.
    requests = os.dup(0)
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tell_stack_to(replies)
    if inherited:
        _receive(requests)
    try:
        entry, game = inherited or _receive_entry(requests, replies)
        gc.freeze()  # or Python looks for garbage among all of our objects, above all on its way out
        gc.enable()
        player, name = load_here(entry, game, Home.OWN)
    except Exception as error:
        _send_forfeit(replies, error if isinstance(error, Forfeit) else Forfeit("crash", cause(error)))
        return
    _reply(replies, name[:200])
    _serve(requests, replies, player, game)


# Imports make many objects and no garbage, so the collector waits for the bot.
_HOST = (sys.executable, "-P", "-c", f"import gc; gc.disable(); from {__name__} import main; main()")
_HOST_SECONDS = 25  # for Python itself to start, which is not the bot's doing
# A code, the bot's name, nothing, or a forfeit's reason, detail and traceback.
_read_reply = msgspec.json.Decoder(int | str | None | tuple[str, str, str]).decode


class IsolatedPlayer(RemotePlayer):
    def load(self) -> str:
        self.launch(_HOST)
        self.channel.tells_stack = True
        classes = type(self.settings.game), *filter(None, [self.entry.bot])
        plugins = [package.main for cls in classes if (package := package_of(cls))]
        bot = self.entry.bot
        search_path = [os.path.abspath(folder) for folder in sys.path]  # so that it finds what it would in the worker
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
        self._masked = state.clone()
        self._codec = StateCodec()
        self._wants_end = self._ask(("begin", state.names, seat, seed), self.deadline) == 1

    def pick(self, state: EngineState) -> int:
        self._masked.become_masked(state)
        code = self._exchange(self._question(self._masked), self.deadline)
        if type(code) is not int or not 0 <= code < 0x7FFFFFFF or not state.allows(code):
            raise self._out_of_step()
        return code

    def protocol_cpu(self) -> int:
        used = self._ask(("meter",), self.load_deadline()) if self.channel.is_open else 0
        return used if isinstance(used, int) else 0

    def wants_end(self) -> bool:
        return self._wants_end

    def show_end(self, masked: EngineState, scores: tuple[float, ...]) -> None:
        self._ask(("end", self._question(masked), scores), self.deadline)

    def _question(self, masked: EngineState) -> bytes:
        """Return a framed request with the clocks, the new events and the state."""
        codec = self._codec
        codec.restart(b"", 5)
        self._history.transfer(codec, self._sent)
        self._sent = self._history.count
        masked.transfer_all(codec)
        codec.data[0] = 1
        for byte in range(4):
            codec.data[1 + byte] = (codec.position - 5) >> 8 * byte & 255
        return codec.written()

    def _ask(self, request: object, deadline: int) -> object:
        pickled = pickle.dumps(request)
        return self._exchange(frame(False, len(pickled)) + pickled, deadline)

    def _exchange(self, request: bytes, deadline: int) -> object:
        try:
            reply = _read_reply(self.channel.ask(request, deadline))
        except (msgspec.DecodeError, UnicodeError):
            raise self._out_of_step() from None
        if isinstance(reply, tuple):
            _, detail, trace = reply
            detail += hint_for(detail, self.entry, self.settings.sandbox)
            raise Forfeit("illegal" if reply[0] == "illegal" else "crash", detail, trace)
        return reply

    def _out_of_step(self) -> Forfeit:
        self.channel.close()
        return Forfeit("illegal", "its process wrote something that is no answer")


class ForkedPlayer(IsolatedPlayer):
    """Hosts a class that a Python caller gave. Only a fork has it just as it is, with all that the caller has set."""

    def load(self) -> str:
        limits = self.settings.limits
        with shortage_as_host_error(), prints.own_pipe(False) as errors:
            process = Fork(partial(main, (self.entry, self.settings.game)), errors)
        inherited = max(0, peak_memory(process.pid) - HOST_BYTES)
        self.channel = Channel(process, limits.memory if limits else 0, inherited)
        self.channel.tells_stack = True
        try:
            name = self._ask(None, self.load_deadline())
            self.channel.check_memory()
        except Forfeit:
            self.channel.close()
            raise
        return str(name)
