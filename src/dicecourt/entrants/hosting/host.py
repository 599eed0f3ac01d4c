"""The program in an isolated bot's process. `isolated` is its other end."""

import json
import os
import pickle
import signal
import struct
import sys
from typing import cast

from dicecourt.core.action import ByteWriter
from dicecourt.core.engine.player import Forfeit, History
from dicecourt.core.engine.state import EngineState
from dicecourt.core.modules import load_callers_module, load_plugin_file
from dicecourt.core.state import new_engine_state
from dicecourt.entrants.bundles.bundle import EntryChanged
from dicecourt.entrants.hosting.loading import load_here
from dicecourt.support import native
from dicecourt.support.errors import cause

frame = struct.Struct("<?I").pack  # before each request: whether it is a state to choose in, and its length
QUESTION = struct.Struct("<ddI")  # the two clocks and the length of the new events; then those, and the state


def _receive(requests: int) -> tuple[bool, bytes]:
    """Each request is answered before the next is sent, so whatever is in the pipe is part of this one."""
    data = b""
    while len(data) < 5 or len(data) - 5 < data[1] | data[2] << 8 | data[3] << 16 | data[4] << 24:
        more = native.receive(requests, -1)
        if more == b"":
            sys.exit()
        data += more or b""
    return data[0] == 1, data[5:]


def _reply(replies: int, value: object) -> None:
    os.write(replies, f"{json.dumps(value)}\n".encode())


def _send_forfeit(replies: int, forfeit: Forfeit) -> None:
    _reply(replies, [text.encode(errors="backslashreplace").decode()[:8000] for text in forfeit.args])


def _catch_up(history: History, state: EngineState, question: bytes) -> None:
    history.move_time, history.time_left, size = QUESTION.unpack_from(question)
    start = QUESTION.size
    history.extend(question[start : start + size])
    state.load(question[start + size :])


def _serve(requests: int, replies: int) -> None:
    plugins, search_path, module = pickle.loads(_receive(requests)[1])
    sys.path += [folder for folder in search_path if folder not in sys.path]
    for path in plugins:
        load_plugin_file(path)
    _reply(replies, None)
    try:
        pickled = _receive(requests)[1]
        if module:
            load_callers_module(*module)
        entry, game = pickle.loads(pickled)
        player, name = load_here(entry, game, is_alone=True)
    except Exception as error:
        _send_forfeit(replies, error if isinstance(error, Forfeit) else Forfeit("crash", cause(error)))
        return
    _reply(replies, name[:200])
    writer = ByteWriter()
    while True:
        is_state, request = _receive(requests)
        try:
            if not is_state:
                kind, *details = pickle.loads(request)
                if kind == "begin":
                    names, seat, seed = details
                    state = new_engine_state(game, names, 0)
                    player.begin(state, seat, seed)
                else:
                    _catch_up(cast("History", player.recorder), state, details[0])
                    player.show_end(state, details[1])
                _reply(replies, int(player.wants_end()))
            else:
                _catch_up(cast("History", player.recorder), state, request)
                writer.number(player.pick(state))
                writer.close(b"\n")
                native.send(replies, writer.take())
        except Forfeit as forfeit:
            _send_forfeit(replies, forfeit)
        except EntryChanged as error:  # the worker does not take a bot's word for it, and looks for itself
            _send_forfeit(replies, Forfeit("crash", str(error)))


def main() -> None:
    # The pipes move aside, so that the bot can neither print into the replies nor read the requests by accident.
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _serve(requests, replies)
