"""The program in an isolated bot's process. `isolated` is its other end."""

import json
import os
import pickle
import signal
import sys
from typing import IO

from dicecourt.core.errors import cause
from dicecourt.core.modules import load_plugin_file
from dicecourt.core.player import Forfeit
from dicecourt.entrants.loading import load_here


def serve(requests: IO[bytes], replies: int) -> None:
    def reply(value: object) -> None:
        os.write(replies, f"{value if type(value) is int else json.dumps(value)}\n".encode())

    def confess(forfeit: Forfeit) -> None:
        reply([text.encode(errors="backslashreplace").decode()[:8000] for text in forfeit.args])

    for path in pickle.load(requests):
        load_plugin_file(path)
    reply(None)
    try:
        entry, game = pickle.load(requests)
        player, name = load_here(entry, game)
    except Exception as error:
        return confess(error if isinstance(error, Forfeit) else Forfeit("crash", cause(error)))
    reply(name[:200])
    while True:
        verb, *details = pickle.load(requests)
        try:
            if verb == "begin":
                names, seat, seed = details
                state = game.state_class(game, names, 0)
                player.begin(state, seat, seed)
                reply(None)
            else:
                state.load(details[0])
                reply(player.pick(state))
        except Forfeit as forfeit:
            confess(forfeit)


def main() -> None:
    # The pipes move aside, so that the bot can neither print into the replies nor read the requests by accident.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        serve(requests, replies)
    except EOFError:
        return


if __name__ == "__main__":
    main()
