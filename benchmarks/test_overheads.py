"""What each feature costs, against the same work without it."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from commands import DICECOURT, GAMES, PYTHON_BOT, cost_of, run

import dicecourt
from dicecourt.core.authoring.state_rules import engine_state_of
from dicecourt.entries.entry import Entry
from dicecourt.hosting.isolated import frame
from dicecourt.hosting.limits import Limits
from dicecourt.hosting.lineup import Lineup
from dicecourt.schedule.tables import Schedule
from dicecourt.workers.game_runner import GameRunner
from dicecourt.workers.jobs import Job, Plan

each_game = pytest.mark.parametrize("game", GAMES)
FIRST = f"exec:{sys.executable} {Path(__file__).with_name('bots') / 'first.py'}"
ECHO = "import os, sys\nfor line in sys.stdin.buffer: os.write(1, line)"


@pytest.mark.parametrize(("game", "most"), [("switchboard", 30), ("ireland", 10)])
def test_greedy(compare, game, most):
    ours, theirs = lambda: 1 / run(game, "greedy", 15_000).rate(), lambda: 1 / run(game, "random", 6000).rate()
    compare("A `greedy` decision's cost, to a `random` one's", game, ours, theirs, at_most=most, best=min)


@each_game
def test_log(compare, game, tmp_path):
    def seconds(*more):
        (tmp_path / "log").unlink(missing_ok=True)
        return run(game, "random", 6000, *more).seconds

    work = "A `random` run's time with `--log`, to without"
    compare(work, game, lambda: seconds("--log", tmp_path / "log"), seconds, at_most=2, best=min)


@each_game
def test_two_jobs(compare, game):
    ours, theirs = lambda: run(game, "random", 30_000, cores=2).rate(), lambda: run(game, "random", 30_000).rate()
    compare("`--jobs 2` on two cores, to `--jobs 1`", game, ours, theirs, at_least=1.8)


@each_game
def test_main_process(compare, game):
    cost = run(game, "random", 100_000, cores=2)
    work = "The main process's share of the CPU time"
    compare(work, game, lambda: cost.main_cpu, lambda: cost.cpu, at_most=0.02, rounds=1)


def test_store(compare, tmp_path):
    def seconds(*more):
        return run("ireland", "greedy", 1_000_000, *more, cores=2).seconds

    work = "A million `greedy` games on two cores with `--out`, to without"
    compare(work, "ireland", lambda: seconds("--out", tmp_path / "out"), seconds, at_most=1.1, rounds=1)


def test_help(compare):
    def seconds(*command):
        return lambda: cost_of(*command).seconds

    ours, theirs = seconds(DICECOURT, "--help"), seconds(sys.executable, "-c", "import click, pluggy")
    work = "`dicecourt --help`, to importing click and pluggy"
    compare(work, "switchboard", ours, theirs, at_most=2, best=min, rounds=20)


@each_game
def test_clock(compare, game):
    def seconds(watched):
        runner = GameRunner(
            Lineup(dicecourt.load_game(game), (Entry("", path=PYTHON_BOT),) * 2, Limits(10, 120, 2**40, 60))
        )
        plan, job = Plan(Schedule(2, 2, 1), ("a", "b"), (0, 1), 1000), Job(range(20), range(40))
        runner.play(plan, job)
        for player in runner.players.values():
            player.instant = not watched
        return min(timed(lambda: runner.play(plan, job)) for _ in range(5))

    work = "A Python bot's time with the clock watched, to without"
    compare(work, game, lambda: seconds(True), lambda: seconds(False), at_most=1.05, best=min, rounds=15)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_to_echo(messages):
    """Each, on the one core that the command gets too."""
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


@each_game
def test_program(compare, game, tmp_path):
    records = tmp_path / "one", tmp_path / "two"
    cost_of(DICECOURT, "run", game, *[f"{FIRST} {record}" for record in records], "--seed", 1, "--games", 200)
    messages = [line for record in records for line in record.read_bytes().splitlines(keepends=True)]
    ours, theirs = lambda: run(game, FIRST, 200).seconds / len(messages), lambda: seconds_to_echo(messages[:10_000])
    compare("A question to an `exec:` bot, to a bare echo of it", game, ours, theirs, at_most=3, best=min)


@each_game
def test_isolation(compare, game):
    rng, rules, messages, decisions = random.Random(1), dicecourt.load_game(game), [], 0
    for seed in range(30):
        state = rules.start(["a", "b"], seed)
        while not state.over:
            decisions += 1
            if len(state.legal) > 1:
                dumped = engine_state_of(state).masked().dump()
                messages.append((frame(True, len(dumped)) + dumped).replace(b"\n", b" ") + b"\n")
            state.apply(rng.choice(state.legal))

    def seconds_to_ask():
        return decisions / len(messages) / run(game, PYTHON_BOT, 400, "--isolate").rate()

    work = "A question to an `--isolate` bot, to a bare echo of it"
    compare(work, game, seconds_to_ask, lambda: seconds_to_echo(messages[:10_000]), at_most=3, best=min)


def test_twelve_town_tour(compare):
    view = dicecourt.load_game("ireland", options={"town-cards": 12}).start(["a", "b"]).view()
    compare(
        "The exact tour of 12 towns, to 50 ms", "ireland", lambda: timed(view.tour), lambda: 0.05, at_most=1, best=min
    )
