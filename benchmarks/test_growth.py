"""Ten times the games may take eleven times as long, and a tenth more memory."""

import pytest
from commands import DICECOURT, GAMES, cost_of, run

SIZES = 10_000, 100_000


@pytest.fixture(scope="module", params=GAMES)
def costs(request, tmp_path_factory):
    game, found = request.param, {"run": [], "check": [], "report": []}
    for games in SIZES:
        folder = tmp_path_factory.mktemp(game)
        found["run"].append(run(game, "greedy", games, "--log", folder / "log", "--out", folder, weigh=True))
        found["check"].append(cost_of(DICECOURT, "check", folder / "log", weigh=True))
        found["report"].append(cost_of(DICECOURT, "report", folder, weigh=True))
    return game, found


@pytest.mark.parametrize("command", ["run", "check", "report"])
@pytest.mark.parametrize(("what", "most"), [("seconds", 11), ("peak_memory", 1.1)])
def test_growth(compare, costs, command, what, most):
    game, found = costs
    few, many = (getattr(cost, what) for cost in found[command])
    work = f"`{command}` of ten times the games: {what.replace('_', ' ')}"
    compare(work, game, lambda: many, lambda: few, at_most=most, rounds=1)
