"""The whole `check` command on one core, by CPU time, against chess's validators."""

import json
from functools import cache

import pytest
import yardsticks
from commands import DICECOURT, GAMES, cost_of, run

GAMES_IN_LOG = {"greedy": 60_000, "random": 5000}
FORMS = {"text": ("txt", 2), "JSON Lines": ("jsonl", 1)}


@cache
def pgn_extract():
    return max(yardsticks.pgn_extract_moves() for _ in range(3))


shakmaty = cache(yardsticks.shakmaty_moves)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("bot", GAMES_IN_LOG)
@pytest.mark.parametrize("form", FORMS)
def test_check_rate(compare, game, bot, form, tmp_path, request):
    suffix, target = FORMS[form]
    log = tmp_path / f"log.{suffix}"
    run(game, bot, GAMES_IN_LOG[bot], "--log", log, cores=2)
    request.addfinalizer(log.unlink)

    def rate():
        cost = cost_of(DICECOURT, "check", log, "--format", "json")
        return json.loads(cost.output)["events"] / cost.cpu

    work = f"`check` of `{bot}` games as {form}, events a second, to pgn-extract's moves"
    work += f" ({pgn_extract() / 1e6:.2f} M/s; shakmaty's are {shakmaty() / pgn_extract():.1f} times that)"
    compare(work, game, rate, pgn_extract, at_least=target, unit="/s")
