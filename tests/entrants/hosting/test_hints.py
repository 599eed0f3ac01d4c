"""A bot that fails here is told the true cause."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import cli, cli_json, need, row_of, write_bot

import dicecourt

SMALL = "--games", 2, "--max-turns", 6, "--jobs", 1, "--no-pairing"


@pytest.mark.parametrize(
    "level",
    [(), pytest.param(("--isolate",), marks=pytest.mark.slow), pytest.param(("--sandbox",), marks=pytest.mark.slow)],
)
def test_a_timeout_says_how_long_when_and_where(level):
    need("bwrap")
    write_bot(
        "slow.py", "think(view)\nreturn view.legal[0]", top="def think(view):\n    time.sleep(9 * (view.turns > 1))"
    )
    results = cli_json("run", "ireland", "slow.py", "random", *SMALL, "--move-time", 0.3, "--out", "out", *level)
    assert 0.3 <= row_of(results, "slow")["longest_time"] < 9
    cli("report", "out", "--feedback", "feedback")
    told = Path("feedback/slow/forfeits.txt").read_text()
    assert "--move-time 0.3, at turn " in told
    assert "that call had taken" in told
    assert told.rstrip().endswith('slow.py", line 4, in think')
    assert "in choose" in told
    assert "hosting" not in told


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("open('{here}/elsewhere.txt')", "--sandbox hid {here}/elsewhere.txt"),
        pytest.param("open('notes.txt', 'w')", "--sandbox lets it write only to /tmp", marks=pytest.mark.slow),
        pytest.param(
            "os.environ['MY_MODEL']", "--sandbox hid the environment variable MY_MODEL", marks=pytest.mark.slow
        ),
    ],
)
def test_the_sandbox_owns_up(line, hint, monkeypatch):
    need("bwrap")
    monkeypatch.setenv("MY_MODEL", "x")
    Path("elsewhere.txt").touch()
    write_bot("mine/bot.py", line.format(here=Path.cwd()))
    said = cli("run", "ireland", "mine", "random", *SMALL, "--sandbox").stderr
    assert hint.format(here=Path.cwd()) in said
    assert "warning: mine may fail only because of --sandbox" in said


def test_a_bot_that_would_do_without_its_hidden_data_is_refused():
    need("bwrap")
    Path("weights.txt").touch()
    write_bot("mine.py", top="TRAINED = os.path.exists('weights.txt')")
    said = cli("run", "ireland", "mine.py", "random", *SMALL, "--sandbox", status=2).stderr
    assert "it names weights.txt, which the sandbox hides" in said


@pytest.mark.slow
def test_a_linked_python_with_a_user_site_plays_in_the_sandbox():
    need("bwrap")
    Path("links").mkdir()
    Path("links/python").symlink_to(os.path.realpath(sys.executable))
    subprocess.run(["links/python", "-m", "venv", "--without-pip", "--system-site-packages", "env"], check=True)
    site = Path("user/lib/python{}.{}/site-packages".format(*sys.version_info))
    site.mkdir(parents=True)
    (site / "own_library.py").write_text("FIRST = 0")
    write_bot("mine.py", "import own_library\nreturn view.legal[own_library.FIRST]")
    path = [str(Path(dicecourt.__file__).parent.parent), *[each for each in sys.path if "site-packages" in each]]
    environment = os.environ | {"PYTHONUSERBASE": os.path.abspath("user"), "PYTHONPATH": os.pathsep.join(path)}
    command = ["env/bin/python", "-m", "dicecourt", "run", "ireland", "mine.py", "random", "--sandbox", "--strict"]
    done = subprocess.run([*command, *map(str, SMALL)], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
