"""Runs the installed command, and says what it cost."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DICECOURT = Path(sys.executable).with_name("dicecourt")
PYTHON_BOT = Path(__file__).with_name("bots") / "python_random.py"
GAMES = ("switchboard", "ireland")


class Cost(NamedTuple):
    seconds: float  # by the wall clock, from start to exit
    cpu: float  # of all its processes
    peak_memory: int  # of its largest process
    output: str

    def rate(self, key="decisions"):
        return json.loads(self.output)[key] / self.seconds


def cost_of(*command, cores=1):
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
    )
    with process.stdout:
        output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, output)


def run(game, bot, games, *more, cores=1):
    return cost_of(
        DICECOURT, "run", game, bot, bot, "--games", games, "--seed", 1, "--format", "json", *more, cores=cores
    )
