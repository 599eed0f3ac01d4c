"""No output replaces anything but an earlier one of its kind, and a repeat command plays the same games or refuses."""

import json
import os
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import cli, write_bot

import dicecourt
from dicecourt.cli import main
from dicecourt.support.files import LOG, check_outputs, writing

RUN = "run ireland mine.py random --games 4 --seed 1 --jobs 1 --max-turns 20"
QUICK_RUN = RUN.replace("mine.py", "greedy")  # built-in bots need no process of their own


def call(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line.removeprefix("dicecourt ")), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def results_of(line):
    return json.loads(call(f"{line} --format json").stdout)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.fixture(autouse=True)
def mine():
    write_bot("mine.py", top="import helper")
    Path("helper.py").write_text("")


@pytest.fixture
def cup(mine):
    """A stored run, with its config, its log and its page."""
    Path("cup.toml").write_text(
        'game = "ireland"\nbots = ["mine.py", "random"]\ngames = 4\njobs = 1\nmax-turns = 20\n'
        'out = "cup"\nlog = "log.gz"\nhtml = "page"'
    )
    call("run --config cup.toml")


@pytest.mark.usefixtures("cup")
def test_refusals_lose_nothing():
    Path("other.py").touch()
    Path("notes").write_text("game: ireland\nplayers: ann, bob\n")
    os.link("cup/run.sqlite", "hard")
    os.symlink("new", "soft")
    before = files()
    for line in (
        *[f"{RUN} --log {name}" for name in ("helper.py", "other.py", "cup.toml", "notes", "hard", "page", "cup/lock")],
        f"{RUN} --log new --html soft",
        f"{RUN} --out new --log new/run.sqlite",
        f"{RUN} --out new --log soft",
        "report cup --html cup/run.sqlite",
        "replay log.gz --html mine.py",
        "bench --save cup.toml",
    ):
        assert "error: " in call(line, 2).stderr
        assert files() == before, line
    with pytest.raises(dicecourt.DicecourtError, match="no earlier"):
        dicecourt.write_transcripts([], "mine.py")
    with pytest.raises(dicecourt.DicecourtError, match="would change cup"):
        check_outputs([("cup/new", LOG)], ["cup"])


def test_earlier_outputs_and_streams_are_written():
    for name in ("log.gz", "log.gz", "log.jsonl", "log.jsonl", "/dev/null"):
        call(f"{QUICK_RUN} --log {name} --html page")
    assert len(list(dicecourt.read_transcripts("log.jsonl"))) == 4
    assert cli(*QUICK_RUN.split(), "--log", "/dev/stdout").stdout.startswith("game: ireland")


def test_a_failure_keeps_the_earlier_log():
    call(f"{QUICK_RUN} --log log.gz")
    before = files()
    with pytest.raises(KeyboardInterrupt), writing("log.gz") as write:
        write(b"game")
        raise KeyboardInterrupt
    assert files() == before


@pytest.mark.usefixtures("cup")
def test_only_is_the_stored_game_and_leaves_the_outputs():
    before = files()
    call("run --config cup.toml --only 3")
    assert "--max-turns is 1000, not 20" in call("run --out cup --only 3 --max-turns 1000", 2).stderr
    assert files() == before
    call("run --config cup.toml --only 3 --log one")
    assert next(iter(dicecourt.read_transcripts("one"))).text() == list(dicecourt.read_transcripts("log.gz"))[2].text()


def test_the_command_repeats_a_shard_with_labels_and_a_mended_entrant():
    first = results_of(f"{RUN} late.py zed=greedy --skip-broken --games 12 --shard 2/2")
    write_bot("late.py")
    again = results_of(first["command"])
    assert (again["digest"], again["pairs"]) == (first["digest"], first["pairs"])
    Path("helper.py").write_text("X = 1")
    assert "has changed" in call(first["command"], 2).stderr


def test_the_command_of_a_class_refuses():
    class Impostor(dicecourt.Bot):
        name = "greedy"

        def choose(self, view):
            return view.legal[0]

    results = dicecourt.run_tournament("ireland", [Impostor, "random"], games=2, jobs=1, max_turns=20)
    assert "entered from Python" in call(results.command, 2).stderr


def test_json_is_utf_8_and_a_closed_output_is_an_error():
    done = cli(
        *QUICK_RUN.split(), "Zoë=random", "--format", "json", env={"PYTHONIOENCODING": "latin-1"}, encoding="utf-8"
    )
    assert '"Zoë"' in done.stdout
    assert "standard output is closed" in cli("list", status=2, preexec_fn=lambda: os.close(1)).stderr
