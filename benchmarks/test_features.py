"""What each feature costs, against the same work without it. Times are CPU times, unless waiting is the cost."""

import itertools
import random
from functools import partial

import pytest
import yardsticks
from commands import BOTS, DICECOURT, cost_of, run, timed

import dicecourt
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.limits import Limits
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.tournament.schedule.tables import Schedule
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.jobs import Job, Plan

ireland_only = pytest.mark.parametrize("game", ["ireland"])


def test_verify(ratio, game, size, tmp_path):
    """`verify` of a `greedy` run's log, to `check` of it."""
    log = tmp_path / "log.txt"
    results = tmp_path / "results.json"
    results.write_text(run(game, "greedy", 40_000 * size, "--log", log, cores=2).output)

    def seconds(*words):
        return cost_of(DICECOURT, *words).cpu

    ratio(partial(seconds, "verify", log, results), partial(seconds, "check", log), at_most=2)


def test_greedy(ratio, game, size):
    """A `greedy` decision's time, to a `random` one's."""

    def seconds(bot, games):
        return 1 / run(game, bot, games * size).rate("decisions")

    target = {"switchboard": 30, "ireland": 10}[game]
    ratio(partial(seconds, "greedy", 8000), partial(seconds, "random", 6000), at_most=target)


def test_with_log(ratio, game, size, tmp_path):
    """A `random` run's time with `--log`, to without."""

    def seconds(*more):
        return run(game, "random", 6000 * size, *more).cpu

    ratio(partial(seconds, "--log", tmp_path / "log"), seconds, at_most=2)


@ireland_only
def test_with_store(ratio, game, size, tmp_path):
    """A `greedy` run's time on two cores with `--out`, to without."""
    folders = (tmp_path / str(number) for number in itertools.count())

    def seconds(*more):
        return run(game, "greedy", 80_000 * size, *more, cores=2).seconds

    ratio(lambda: seconds("--out", next(folders)), seconds, at_most=1.1, rounds=2)


def test_two_jobs(ratio, game, size):
    """`--jobs 2` on two cores, games a second, to `--jobs 1`."""

    def speed(cores):
        return 1 / run(game, "random", 30_000 * size, cores=cores).seconds

    ratio(partial(speed, 2), partial(speed, 1), at_least=1.8, rounds=2)


def test_main_process(ratio, game, size):
    """The main process's CPU time in 100,000 `random` games, to that of all the processes."""
    cost = partial(run, game, "random", 100_000 * size, cores=2)
    ratio(lambda: cost().main_cpu, lambda: cost().cpu, at_most=0.02, rounds=2)


def test_clock(ratio, game):
    """A Python bot's time with the clock watched, to without."""

    def seconds(is_watched):
        entries = (Entry("", path=BOTS / "python_random.py"),) * 2
        runner = GameRunner(Lineup(dicecourt.load_game(game), entries, Limits(10, 120, 2**40, 60)))
        play = partial(runner.play, Plan(Schedule(2, 2, 1), ("a", "b"), (0, 1), 1000), Job(range(20), range(40)))
        play()
        for player in runner.players.values():
            player.instant = not is_watched
        return min(timed(play) for _ in range(5))

    ratio(partial(seconds, True), partial(seconds, False), at_most=1.05, rounds=10)


@ireland_only
def test_tour(ratio, game):
    """The exact tour of 12 towns, to the same by Held and Karp's method in plain Python."""

    def new_view():  # a game remembers its tours
        return dicecourt.load_game(game, options={"town-cards": 12}).start(["a", "b"]).view()

    def ours():
        return timed(partial(new_view().tour, start, towns, end))

    view = new_view()
    (start, end), towns = view.ports, view.hand
    theirs = partial(yardsticks.shortest_tour, view.distance, start, towns, end)
    assert theirs() == view.tour(start, towns, end).steps
    ratio(ours, partial(timed, theirs), at_most=0.1, rounds=10)


def test_afterstates(ratio, game):
    """A row of `view.afterstates()`, to an action's `clone`, `apply` and `observation` from Python."""
    rng = random.Random(1)
    states = []
    for seed in range(4):
        state = dicecourt.load_game(game).start(["a", "b"], seed, max_turns=80)
        while not state.over:
            states.append(state.clone())
            state.apply(rng.choice(state.legal))
    views = [state.view() for state in states]
    rows = sum(len(view.afterstates()) for view in views)
    actions = [(state, action) for state in states for action in state.legal]

    def one_by_one():
        for state, action in actions:
            after = state.clone()
            after.apply(action)
            after.view(state.seat).observation()

    def seconds_a_row():
        return timed(lambda: [len(view.afterstates()) for view in views]) / rows

    ratio(seconds_a_row, lambda: timed(one_by_one) / len(actions), at_most=0.5)
