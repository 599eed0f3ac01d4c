"""Against release 1.0, which is built from this repository's history."""

import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest
from commands import GAMES, PYTHON_BOT, cost_of

RELEASE = "f547a30"
ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.parametrize("game", GAMES)


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """Both run in one bare environment: each other package slows the search for plugins."""
    folder = tmp_path_factory.mktemp("release")
    python, needs = folder / "env/bin/python", tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    subprocess.run(["git", "archive", RELEASE, "-o", folder / "release.tar"], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", folder / "release.tar", *needs["dependencies"]], check=True)

    def play(is_today, game, bot, games):
        command = "env", f"PYTHONPATH={ROOT / 'src' if is_today else ''}", python, "-m", "dicecourt"
        return cost_of(*command, "run", game, bot, bot, "--games", games, "--seed", 1, "--format", "json")

    return play


def test_looking_ahead(compare, game, play):
    def seconds(is_today):
        games = {"switchboard": 300, "ireland": 1500}[game]
        return play(is_today, game, PYTHON_BOT.with_name("looking_ahead.py"), games).seconds

    work = "A Python bot that clones, applies and estimates every action: time, to 1.0's"
    compare(work, game, partial(seconds, True), partial(seconds, False), at_most=0.5, best=min)


def test_two_games(compare, game, play):
    ours, theirs = lambda: play(True, game, "random", 2).cpu, lambda: play(False, game, "random", 2).cpu
    compare("A run of two games: CPU time, to 1.0's", game, ours, theirs, at_most=0.5, best=min, rounds=15)
