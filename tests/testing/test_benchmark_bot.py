import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import PIG, run_pytest, write_bot

from dicecourt import Bot, DicecourtError
from dicecourt.testing.timing import time_bot

KINDS = {
    "switchboard": {"move", "bump", "turn", "shift"},
    "ireland": {"block", "enter", "clear", "move", "lift", "forward", "send"},
}
AUTHORS = """
import os
from dicecourt import Bot
class Mine(Bot):
    def choose(self, view):
        sum(range(int(os.environ.get("WORK", 1000))))
        return view.legal[0]
def test_speed(benchmark_bot):
    benchmark_bot("ireland", Mine, games=1)
def test_other():
    pass
"""


class Once:
    """Stands in for pytest-benchmark's fixture."""

    def __init__(self):
        self.extra_info = {}

    def __call__(self, work):
        work()


def views_shown(game, answer=0, **options):
    seen = []

    class Watcher(Bot):
        def choose(self, view):
            seen.append(view)
            return view.legal[answer]

    time_bot(benchmark := Once(), game, Watcher, **options)
    assert benchmark.extra_info["decisions"] == len(seen)
    return seen


@pytest.mark.slow_after_first
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("game", KINDS)
def test_the_positions_cover_every_kind_of_decision(game, players):
    kinds = KINDS[game] - {"send"} if players == 2 else KINDS[game]  # with one rival, there is no choice of whom
    assert {view.decision for view in views_shown(game, players=players)} == kinds


def test_the_positions_have_their_events_and_do_not_depend_on_the_bot():
    first, last = ([(view.events, view.as_dict()) for view in views_shown("ireland", at)] for at in (0, -1))
    assert first == last
    assert all(any("towns ? ?" in event for event in events) for events, _ in first)
    assert len(first) == 142  # a change to the positions would spoil every author's saved runs


def test_a_plugins_game_has_positions_too():
    assert views_shown("pig", plugins=PIG)


@pytest.mark.slow_after_first
@pytest.mark.parametrize("bot", ["folder", "mine.py:n=1", Path("mine.py"), "greedy", "search:playouts=1"])
def test_a_bot_is_timed_in_every_form(bot):
    write_bot("mine.py", members="def __init__(self, n=0): pass")
    write_bot("folder/bot.py", "return view.legal[int(open('n.txt').read())]")
    Path("folder/n.txt").write_text("1")
    time_bot(benchmark := Once(), "ireland", bot)
    assert benchmark.extra_info["decisions"] > 100


def test_a_faulty_bot_gets_no_time():
    write_bot("crashes.py", "return 1 / 0")
    write_bot("cheats.py", "return 'move Narnia'")
    with pytest.raises(ZeroDivisionError):
        time_bot(Once(), "ireland", "crashes.py")
    with pytest.raises(DicecourtError, match=r"not legal.*Narnia"):
        time_bot(Once(), "ireland", "cheats.py")


@pytest.mark.slow
def test_pytest_benchmarks_own_options_work_on_a_bot():
    Path("test_mine.py").write_text(AUTHORS)
    _, outcomes = run_pytest("--benchmark-only", "--benchmark-autosave", "--benchmark-max-time=0.01")
    assert outcomes == {"test_speed": "PASSED", "test_other": "SKIPPED"}
    (saved,) = Path(".benchmarks").rglob("*.json")
    assert set(json.loads(saved.read_text())["benchmarks"][0]["extra_info"]["kinds"]) == KINDS["ireland"] - {"send"}
    gate = "--benchmark-compare", "--benchmark-compare-fail=min:99%", "--benchmark-max-time=0.01"
    assert "Performance has regressed" in run_pytest(*gate, env={"WORK": "50000"})[0]


def test_it_says_what_to_install():
    Path("test_mine.py").write_text(AUTHORS)
    printed, outcomes = run_pytest("-p", "no:benchmark")
    assert outcomes == {"test_speed": "ERROR", "test_other": "PASSED"}
    assert "pip install pytest-benchmark" in printed


def test_the_plugin_loads_next_to_nothing():
    script = "import sys, dicecourt.testing.pytest_plugin; print(*sorted(x for x in sys.modules if 'dicecourt' in x))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert loaded == ["dicecourt", "dicecourt.testing", "dicecourt.testing.pytest_plugin"]
