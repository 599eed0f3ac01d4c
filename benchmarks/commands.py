"""Runs the installed command, and says what it cost."""

import json
import os
import select
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from dicecourt.support.processes import descendants, peak_memory

DICECOURT = Path(sys.executable).with_name("dicecourt")
BOTS = Path(__file__).with_name("bots")
GAMES = ("switchboard", "ireland")


class Cost(NamedTuple):
    seconds: float  # by the wall clock, from start to exit
    cpu: float  # of all its processes
    main_cpu: float
    peak_memory: int  # of all its processes; 0 unless `weigh` was asked for
    output: str

    def count(self, key):
        return json.loads(self.output)[key]

    def rate(self, key):
        return self.count(key) / self.cpu


def cost_of(*command, cores=1, weigh=False, cwd=None):
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        text=True,
        cwd=cwd,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    peak = 0
    with process.stdout:
        # ru_maxrss will not do, because a child's starts at the size of this process with its yardsticks.
        while weigh and not select.select([process.stdout], [], [], 0.02)[0]:
            peak = max(peak, sum(map(peak_memory, [process.pid, *descendants(process.pid)])))
        output = process.stdout.read()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    seconds = time.perf_counter() - start
    main = psutil.Process(process.pid).cpu_times()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return Cost(seconds, usage.ru_utime + usage.ru_stime, main.user + main.system, peak, output)


def run(game, bot, games, *more, **how):
    games = 2 * max(1, round(games / 2))  # whole deals
    return cost_of(DICECOURT, "run", game, bot, bot, "--games", games, "--seed", 1, "--format", "json", *more, **how)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
