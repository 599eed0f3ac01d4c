"""Against other engines."""

from functools import partial

import pytest
import yardsticks
from commands import DICECOURT, GAMES, PYTHON_BOT, cost_of, run

import dicecourt

pytestmark = pytest.mark.parametrize("game", GAMES)


def test_random_play(compare, game):
    compare(
        "`run GAME random random`, decisions a second, to OpenSpiel's backgammon with C++ bots",
        game,
        lambda: run(game, "random", 15_000).rate(),
        lambda: yardsticks.openspiel_decisions("backgammon", in_python=False),
        at_least=30,
        unit="/s",
    )


def test_random_play_against_pig(compare, game):
    compare(
        "The same, to OpenSpiel's Pig with C++ bots",
        game,
        lambda: run(game, "random", 15_000).rate(),
        lambda: yardsticks.openspiel_decisions("pig", in_python=False),
        at_least=1.5,
        unit="/s",
        rounds=8,
    )


def test_python_bot_that_reads(compare, game):
    compare(
        "`run` with Python bots that read the position, to OpenSpiel's backgammon with Python bots",
        game,
        lambda: run(game, PYTHON_BOT.with_name("reader.py"), 4000).rate(),
        lambda: yardsticks.openspiel_decisions("backgammon", in_python=True),
        at_least={"switchboard": 15, "ireland": 10}[game],
        unit="/s",
    )


def test_python_bot(compare, game):
    compare(
        "`run` with random Python bots, to OpenSpiel with Python bots",
        game,
        lambda: run(game, PYTHON_BOT, 4000).rate(),
        lambda: yardsticks.openspiel_decisions("backgammon", in_python=True),
        at_least=10,
        unit="/s",
    )


def test_check(compare, game, tmp_path):
    run(game, "random", 5000, "--log", tmp_path / "log")
    compare(
        "`check`, events a second, to python-chess's PGN moves",
        game,
        lambda: cost_of(DICECOURT, "check", tmp_path / "log", "--format", "json").rate("events"),
        yardsticks.pgn_moves,
        at_least=20,
        unit="/s",
    )


def test_clone(compare, game):
    state = dicecourt.load_game(game).start(["a", "b"])
    for _ in range(40):
        state.apply(state.legal[len(state.legal) // 2])
    ours = partial(yardsticks.clones, state)
    compare("`clone()`, to OpenSpiel's", game, ours, yardsticks.backgammon_clones, at_least=8, unit="/s")
