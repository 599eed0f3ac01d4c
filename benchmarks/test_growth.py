"""How time and memory grow with the games and with the field."""

import itertools
import subprocess
from functools import cache, partial

import pytest
from commands import BOTS, DICECOURT, cost_of, run

ireland_only = pytest.mark.parametrize("game", ["ireland"])
each_command = pytest.mark.parametrize("command", ["run", "check", "report"])


@pytest.fixture(scope="module")
def cost(tmp_path_factory):
    """Give the cost of a command on so many `greedy` games, with a log and a store."""

    def store(game, games):
        folder = tmp_path_factory.mktemp("run")
        paths = {"check": folder / "log.txt", "report": folder / "out"}
        return run(game, "greedy", games, "--log", paths["check"], "--out", paths["report"], weigh=True), paths

    stored_once = cache(store)

    def cost(command, game, games):
        if command == "run":
            return store(game, games)[0]
        return cost_of(DICECOURT, command, stored_once(game, games)[1][command], weigh=True)

    return cost


@each_command
def test_growth_in_time(ratio, game, size, cost, command):
    """`{command}` of ten times the games: time."""
    of = partial(cost, command, game)
    ratio(lambda: of(40_000 * size).cpu, lambda: of(4000 * size).cpu, at_most=11, rounds=2)


@each_command
def test_growth_in_memory(ratio, game, size, cost, command):
    """`{command}` of ten times the games: peak memory."""
    of = partial(cost, command, game)
    ratio(lambda: of(40_000 * size).peak_memory, lambda: of(4000 * size).peak_memory, at_most=1.1, rounds=2)


def seconds_among(entrants, game, seats, size):
    bots = [f"bot{number}=random" for number in range(max(seats, round(entrants)))]
    return cost_of(DICECOURT, "run", game, *bots, "--players", seats, "--games", round(5040 * size), "--seed", 1).cpu


@ireland_only
def test_field_of_pairs(ratio, game, size):
    """5,040 games among 1,000 entrants, to among 10, at tables of two."""
    seconds = partial(seconds_among, game=game, seats=2, size=size)
    ratio(partial(seconds, 1000 * size), partial(seconds, 10), at_most=10, rounds=2)


@ireland_only
def test_field_of_fours(ratio, game, size):
    """The same, at tables of four."""
    seconds = partial(seconds_among, game=game, seats=4, size=size)
    ratio(partial(seconds, 1000 * size), partial(seconds, 10), at_most=10, rounds=2)


@ireland_only
def test_league_of_programs(ratio, game, size, tmp_path):
    """A game's time in a league round of 200 small programs, to one of 20."""
    program = tmp_path / "bot"
    subprocess.run(["cc", "-O2", "-o", program, BOTS.parent.parent / "plugins/c/bot.c"], check=True)
    folders = (tmp_path / str(number) for number in itertools.count())

    def seconds(entrants):
        bots = [f"bot{number}=exec:{program}" for number in range(max(2, round(entrants * size)))]
        options = "--rounds", 1, "--max-turns", 10, "--seed", 1, "--out", next(folders), "--format", "json"
        cost = cost_of(DICECOURT, "league", game, *bots, *options, cores=2)
        return cost.cpu / cost.count("games")

    ratio(partial(seconds, 200), partial(seconds, 20), at_most=2, rounds=2)
