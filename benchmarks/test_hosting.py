"""A question to a bot in another process, against a bare echo of it. Times are by the wall clock."""

import os
import random
import subprocess
import sys
from functools import partial

from commands import BOTS, DICECOURT, cost_of, run, timed

import dicecourt
from dicecourt.core.state import engine_state_of
from dicecourt.entrants.hosting.isolated import frame

PROGRAM_BOT = f"exec:{sys.executable} {BOTS / 'first.py'}"
ECHO = "import os, sys\nfor line in sys.stdin.buffer: os.write(1, line)"


def seconds_to_echo(messages):
    """Return the time to echo one message, on the same single core that a command is given."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(allowed)])
    with subprocess.Popen([sys.executable, "-c", ECHO], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as echo:

        def exchange():
            for message in messages:
                os.write(echo.stdin.fileno(), message)
                echo.stdout.readline()

        seconds = min(timed(exchange) for _ in range(3))
    os.sched_setaffinity(0, allowed)
    return seconds / len(messages)


def test_program_bot(ratio, game, size, tmp_path):
    """A question to an `exec:` bot, to a bare echo of it."""
    games = 2 * max(1, round(100 * size))
    records = tmp_path / "a", tmp_path / "b"
    cost_of(DICECOURT, "run", game, *[f"{PROGRAM_BOT} {record}" for record in records], "--seed", 1, "--games", games)
    messages = [line for record in records for line in record.read_bytes().splitlines(keepends=True)]

    def seconds_to_ask():
        return run(game, PROGRAM_BOT, games).seconds / len(messages)

    ratio(seconds_to_ask, partial(seconds_to_echo, messages[:10_000]), at_most=3)


def test_isolated_bot(ratio, game, size):
    """A question to an `--isolate` bot, to a bare echo of it."""
    rng = random.Random(1)
    rules = dicecourt.load_game(game)
    messages = []
    decisions = 0
    for seed in range(30):
        state = rules.start(["a", "b"], seed)
        while not state.over:
            decisions += 1
            if len(state.legal) > 1:
                dumped = engine_state_of(state).masked().dump()
                messages.append((frame(True, len(dumped)) + dumped).replace(b"\n", b" ") + b"\n")
            state.apply(rng.choice(state.legal))

    def seconds_to_ask():
        cost = run(game, BOTS / "python_random.py", 400 * size, "--isolate")
        return cost.seconds / (cost.count("decisions") * len(messages) / decisions)

    ratio(seconds_to_ask, partial(seconds_to_echo, messages[:10_000]), at_most=2)
