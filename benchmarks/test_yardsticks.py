"""Against other engines."""

import pytest
import yardsticks
from commands import GAMES, PYTHON_BOT, run

pytestmark = pytest.mark.parametrize("game", GAMES)


def test_random_play(compare, game):
    compare(
        "`run GAME random random`, decisions a second, to OpenSpiel's backgammon with C++ bots",
        game,
        lambda: run(game, "random", 20_000).rate(),
        lambda: yardsticks.backgammon_decisions(in_python=False),
        at_least=30,
        unit="/s",
    )


def test_python_bot(compare, game):
    compare(
        "`run` with random Python bots, to OpenSpiel with Python bots",
        game,
        lambda: run(game, PYTHON_BOT, 5000).rate(),
        lambda: yardsticks.backgammon_decisions(in_python=True),
        at_least=10,
        unit="/s",
    )
