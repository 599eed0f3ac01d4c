"""The program in an isolated bot's process. `isolated` is its other end."""

import json
import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable

from dicecourt.core.errors import cause
from dicecourt.core.modules import load_plugin_file
from dicecourt.core.player import Forfeit
from dicecourt.entrants.loading import load_here

FRAME = struct.Struct("<?I")  # before each request: whether it is a state to choose in, and its length


def _receive(read: Callable[[int], bytes]) -> tuple[bool, bytes]:
    frame = read(FRAME.size)
    if len(frame) < FRAME.size:
        sys.exit()
    is_state, length = FRAME.unpack(frame)
    return is_state, read(length)


def _reply(replies: int, value: object) -> None:
    os.write(replies, f"{json.dumps(value)}\n".encode())


def _confess(replies: int, forfeit: Forfeit) -> None:
    _reply(replies, [text.encode(errors="backslashreplace").decode()[:8000] for text in forfeit.args])


def _serve(read: Callable[[int], bytes], replies: int) -> None:
    for path in pickle.loads(_receive(read)[1]):
        load_plugin_file(path)
    _reply(replies, None)
    try:
        entry, game = pickle.loads(_receive(read)[1])
        player, name = load_here(entry, game)
    except Exception as error:
        _confess(replies, error if isinstance(error, Forfeit) else Forfeit("crash", cause(error)))
        return
    _reply(replies, name[:200])
    while True:
        is_state, request = _receive(read)
        try:
            if not is_state:
                names, seat, seed = pickle.loads(request)
                state = game.state_class(game, names, 0)
                player.begin(state, seat, seed)
                _reply(replies, None)
            else:
                state.load(request)
                os.write(replies, b"%d\n" % player.pick(state))
        except Forfeit as forfeit:
            _confess(replies, forfeit)


def main() -> None:
    # The pipes move aside, so that the bot can neither print into the replies nor read the requests by accident.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _serve(requests.read, replies)
