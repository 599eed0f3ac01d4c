"""The ratios that `scripts/bench` takes, with their targets.

Each function sets a measurement up, and returns two functions: one gives our figure, and the other the figure to divide
it by. Times are CPU times unless waiting is part of what is measured.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
import yardsticks
from commands import BOTS, DICECOURT, GAMES, cost_of, run
from gate import Measure

import dicecourt
from dicecourt.core.state import engine_state_of
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.isolated import frame
from dicecourt.entrants.hosting.limits import Limits
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.rl import VectorEnv
from dicecourt.tournament.schedule.tables import Schedule
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.jobs import Job, Plan

MEASURES = []
PYTHON_BOT = BOTS / "python_random.py"
PROGRAM_BOT = f"exec:{sys.executable} {BOTS / 'first.py'}"
ECHO = "import os, sys\nfor line in sys.stdin.buffer: os.write(1, line)"
SCRATCH = tempfile.TemporaryDirectory()
_file_numbers = itertools.count()


def ratio(title, at_least=None, at_most=None, games=GAMES, **more):
    """Register a function as a measure of each game. A target is a number, or a tuple with one for each game."""

    def register(prepare):
        target = at_most or at_least
        for game, own in zip(games, target if isinstance(target, tuple) else [target] * len(games), strict=True):
            MEASURES.append(Measure(title, game, prepare, at_most is None, own, **more))
        return prepare

    return register


def new_path(suffix=""):
    return Path(SCRATCH.name, f"{next(_file_numbers)}{suffix}")


def decisions_a_second(game, bot, games):
    return lambda: run(game, bot, games).rate("decisions")


# Against other engines.


@ratio("`run GAME random random`, decisions a second, to OpenSpiel's Pig with C++ bots", 1.5, shows_rate=True)
def random_to_pig(game, size):
    return decisions_a_second(game, "random", 15_000 * size), partial(yardsticks.openspiel_decisions, "pig")


@ratio("The same, to its backgammon with C++ bots", 30, shows_rate=True)
def random_to_backgammon(game, size):
    return decisions_a_second(game, "random", 15_000 * size), partial(yardsticks.openspiel_decisions, "backgammon")


@ratio("`run` with Python bots that read the position, to its backgammon with Python bots", (20, 15), shows_rate=True)
def python_bot_reading(game, size):
    return decisions_a_second(game, BOTS / "reader.py", 4000 * size), yardsticks.python_bot_decisions


@ratio("The same, with bots that read nothing", 10, shows_rate=True)
def python_bot(game, size):
    return decisions_a_second(game, PYTHON_BOT, 4000 * size), yardsticks.python_bot_decisions


@ratio("`clone()`, to OpenSpiel's on backgammon", 8, shows_rate=True)
def clone(game, size):
    state = dicecourt.load_game(game).start(["a", "b"])
    for _ in range(40):
        state.apply(state.legal[len(state.legal) // 2])
    return partial(yardsticks.clones, state), yardsticks.backgammon_clones


def check_to_shakmaty(game, bot, games, suffix):
    log = new_path(suffix)
    run(game, bot, games, "--log", log, cores=2)
    return lambda: cost_of(DICECOURT, "check", log, "--format", "json").rate("events"), yardsticks.shakmaty_moves


@ratio("`check` of `greedy` games as text, events a second, to shakmaty's moves", 1, shows_rate=True)
def check_greedy_text(game, size):
    return check_to_shakmaty(game, "greedy", 40_000 * size, ".txt")


@ratio("The same, of `random` games", 1, shows_rate=True)
def check_random_text(game, size):
    return check_to_shakmaty(game, "random", 5000 * size, ".txt")


@ratio("The same, of `greedy` games as JSON Lines", 0.7, shows_rate=True)
def check_greedy_json(game, size):
    return check_to_shakmaty(game, "greedy", 20_000 * size, ".jsonl")


@ratio("The same, of `random` games as JSON Lines", 0.7, shows_rate=True)
def check_random_json(game, size):
    return check_to_shakmaty(game, "random", 5000 * size, ".jsonl")


# What each feature costs, against the same work without it.


@ratio("`verify` of a `greedy` run's log, to `check` of it", at_most=2)
def verify(game, size):
    log, folder = new_path(".txt"), new_path()
    run(game, "greedy", 40_000 * size, "--log", log, "--out", folder, cores=2)
    results = new_path(".json")
    results.write_bytes(subprocess.check_output([DICECOURT, "report", folder, "--format", "json"]))
    return lambda: cost_of(DICECOURT, "verify", log, results).cpu, lambda: cost_of(DICECOURT, "check", log).cpu


@ratio("A `greedy` decision's time, to a `random` one's", at_most=(30, 10))
def greedy(game, size):
    def seconds(bot, games):
        return 1 / run(game, bot, games * size).rate("decisions")

    return partial(seconds, "greedy", 8000), partial(seconds, "random", 6000)


@ratio("A `random` run's time with `--log`, to without", at_most=2)
def with_log(game, size):
    log = new_path()
    games = 6000 * size
    return lambda: run(game, "random", games, "--log", log).cpu, lambda: run(game, "random", games).cpu


@ratio("A `greedy` run's time on two cores with `--out`, to without", at_most=1.1, games=["ireland"], rounds=2)
def with_store(game, size):
    def seconds(*more):
        return run(game, "greedy", 80_000 * size, *more, cores=2).seconds

    return lambda: seconds("--out", new_path()), seconds


@ratio("`--jobs 2` on two cores, games a second, to `--jobs 1`", 1.8, rounds=2)
def two_jobs(game, size):
    def speed(cores):
        return 1 / run(game, "random", 30_000 * size, cores=cores).seconds

    return partial(speed, 2), partial(speed, 1)


@ratio("The main process's share of the CPU time of 100,000 `random` games", at_most=0.02, rounds=1)
def main_process(game, size):
    def share():
        cost = run(game, "random", 100_000 * size, cores=2)
        return cost.main_cpu / cost.cpu

    return share, lambda: 1


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@ratio("A Python bot's time with the clock watched, to without", at_most=1.05, rounds=10)
def clock(game, size):
    def seconds(is_watched):
        entries = (Entry("", path=PYTHON_BOT),) * 2
        runner = GameRunner(Lineup(dicecourt.load_game(game), entries, Limits(10, 120, 2**40, 60)))
        play = partial(runner.play, Plan(Schedule(2, 2, 1), ("a", "b"), (0, 1), 1000), Job(range(20), range(40)))
        play()
        for player in runner.players.values():
            player.instant = not is_watched
        return min(timed(play) for _ in range(5))

    return partial(seconds, True), partial(seconds, False)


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


@ratio("A question to an `exec:` bot, to a bare echo of it", at_most=3)
def program_bot(game, size):
    games = 2 * round(100 * size)
    records = new_path(), new_path()
    cost_of(DICECOURT, "run", game, *[f"{PROGRAM_BOT} {record}" for record in records], "--seed", 1, "--games", games)
    messages = [line for record in records for line in record.read_bytes().splitlines(keepends=True)]
    return lambda: run(game, PROGRAM_BOT, games).seconds / len(messages), partial(seconds_to_echo, messages[:10_000])


@ratio("A question to an `--isolate` bot, to a bare echo of it", at_most=2)
def isolated_bot(game, size):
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
        cost = run(game, PYTHON_BOT, 400 * size, "--isolate")
        return cost.seconds / (cost.count("decisions") * len(messages) / decisions)

    return seconds_to_ask, partial(seconds_to_echo, messages[:10_000])


@ratio("The exact tour of 12 towns, to 50 ms", at_most=1, games=["ireland"], rounds=10)
def tour(game, size):
    def seconds():
        return timed(dicecourt.load_game(game, options={"town-cards": 12}).start(["a", "b"]).view().tour)

    return seconds, lambda: 0.05


# Growth.


def cost_of_storing(game, games, folder):
    return run(game, "greedy", games, "--log", f"{folder}.txt", "--out", folder, weigh=True)


@cache
def stored_run(game, games):
    folder = new_path()
    cost_of_storing(game, games, folder)
    return folder


def growth(command, figure):
    def prepare(game, size):
        def take(games):
            if command == "run":
                return getattr(cost_of_storing(game, games, new_path()), figure)
            path = f"{stored_run(game, games)}{'.txt' if command == 'check' else ''}"
            return getattr(cost_of(DICECOURT, command, path, weigh=True), figure)

        return partial(take, 40_000 * size), partial(take, 4000 * size)

    prepare.__name__ = f"growth_{command}_{figure}"
    return prepare


for figure, name, limit in ("cpu", "time", 11), ("peak_memory", "peak memory", 1.1):
    for command in "run", "check", "report":
        ratio(f"`{command}` of ten times the games: {name}", at_most=limit, rounds=1)(growth(command, figure))


def large_field(game, seats):
    def seconds(entrants):
        bots = [f"bot{number}=random" for number in range(entrants)]
        return cost_of(DICECOURT, "run", game, *bots, "--players", seats, "--games", 5040, "--seed", 1).cpu

    return partial(seconds, 1000), partial(seconds, 10)


@ratio("5,040 games among 1,000 entrants, to among 10, at tables of two", at_most=10, games=["ireland"], rounds=1)
def field_of_pairs(game, size):
    return large_field(game, 2)


@ratio("The same, at tables of four", at_most=10, games=["ireland"], rounds=1)
def field_of_fours(game, size):
    return large_field(game, 4)


@ratio("A game's time in a league round of 200 small programs, to one of 20", at_most=2, games=["ireland"], rounds=1)
def league_of_programs(game, size):
    program = new_path()
    subprocess.run(["cc", "-O2", "-o", program, BOTS.parent.parent / "plugins/c/bot.c"], check=True)

    def seconds(entrants):
        bots = [f"bot{number}=exec:{program}" for number in range(entrants)]
        options = "--rounds", 1, "--max-turns", 10, "--seed", 1, "--out", new_path(), "--format", "json"
        cost = cost_of(DICECOURT, "league", game, *bots, *options, cores=2)
        return cost.cpu / cost.count("games")

    return partial(seconds, round(200 * size)), partial(seconds, 20)


# Learning. These come last, because once JAX has started its threads it is not safe to fork.


def vector_env_steps(game, batch=128):
    """Count only the learner's steps, not the opponent's or restarts. Picking the actions is not timed."""
    envs = VectorEnv(game, batch, "random")
    rng = np.random.default_rng(0)
    seen = envs.reset(seed=0)[0]
    ended = 0
    steps = 0
    spent = 0.0
    while spent < yardsticks.SECONDS:
        rows, legal = np.divmod(np.flatnonzero(seen["action_mask"].view(bool)), envs.single_action_space.n)
        counts = np.bincount(rows)
        actions = legal[counts.cumsum() - counts + rng.integers(counts)]
        start = time.process_time()
        seen, _, terminated, truncated, _ = envs.step(actions)
        spent += time.process_time() - start
        steps += batch - ended
        ended = int((terminated | truncated).sum())
    return steps / spent


@ratio("A row of `view.afterstates()`, to 3 µs", at_most=1)
def afterstates(game, size):
    rng = random.Random(1)
    views = []
    for seed in range(4):
        state = dicecourt.load_game(game).start(["a", "b"], seed, max_turns=80)
        while not state.over:
            views.append(state.view())
            state.apply(rng.choice(state.legal))
    rows = sum(len(view.afterstates()) for view in views)
    return lambda: timed(lambda: [len(view.afterstates()) for view in views]) / rows, lambda: 3e-6


@ratio("`VectorEnv`, steps a second, to OpenSpiel's `rl_environment` on backgammon", 20, shows_rate=True)
def learning_to_openspiel(game, size):
    return partial(vector_env_steps, game), yardsticks.backgammon_steps


@ratio("The same, to Pgx's connect four in batches of 1,024", shows_rate=True)
def learning_to_pgx(game, size):
    return partial(vector_env_steps, game), yardsticks.connect_four_steps
