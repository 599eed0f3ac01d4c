"""The program in an isolated bot's process. `isolated` is its other end."""

import json
import os
import pickle
import signal
import struct
import sys
from typing import IO

from dicecourt.core.errors import cause
from dicecourt.core.modules import load_plugin_file
from dicecourt.core.player import Forfeit
from dicecourt.entrants.loading import load_here

FRAME = struct.Struct("<?I")  # before each request: whether it is a state to choose in, and its length


def serve(requests: IO[bytes], replies: int) -> None:
    def receive() -> tuple[bool, bytes]:
        frame = requests.read(FRAME.size)
        if len(frame) < FRAME.size:
            sys.exit()
        is_state, length = FRAME.unpack(frame)
        return is_state, requests.read(length)

    def reply(value: object) -> None:
        os.write(replies, f"{json.dumps(value)}\n".encode())

    def confess(forfeit: Forfeit) -> None:
        reply([text.encode(errors="backslashreplace").decode()[:8000] for text in forfeit.args])

    for path in pickle.loads(receive()[1]):
        load_plugin_file(path)
    reply(None)
    try:
        entry, game = pickle.loads(receive()[1])
        player, name = load_here(entry, game)
    except Exception as error:
        return confess(error if isinstance(error, Forfeit) else Forfeit("crash", cause(error)))
    reply(name[:200])
    while True:
        is_state, request = receive()
        try:
            if not is_state:
                names, seat, seed = pickle.loads(request)
                state = game.state_class(game, names, 0)
                player.begin(state, seat, seed)
                reply(None)
            else:
                state.load(request)
                os.write(replies, b"%d\n" % player.pick(state))
        except Forfeit as forfeit:
            confess(forfeit)


def main() -> None:
    # The pipes move aside, so that the bot can neither print into the replies nor read the requests by accident.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    serve(requests, replies)


if __name__ == "__main__":
    main()
