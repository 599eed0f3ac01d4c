"""However a run is broken up, its digest, standings and log are those of an unbroken one."""

import json
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import SAMPLES, cli, cli_json, start, wait_until, without_times, write_bot

RUN = "run", "ireland", "greedy", "mine.py", "random", "--players", 2, "--games", 600, "--seed", 4, "--max-turns", 80


@pytest.fixture
def unbroken():
    write_bot(
        "mine.py",
        "PAUSE and time.sleep(PAUSE)\nreturn self.rng.choice(view.legal)",
        top="import helper\nPAUSE = helper.pause()",
    )
    Path("helper.py").write_text("import os\ndef pause(): return float(os.environ.get('PAUSE', 0))")
    return without_times(cli_json(*RUN, "--log", "unbroken")), Path("unbroken").read_bytes()


def stored_games(folder="out"):
    try:
        with sqlite3.connect(f"file:{folder}/run.sqlite?mode=ro", uri=True) as database:
            return database.execute("SELECT total(deals) * 2 FROM batches").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def resumed(*more):
    return without_times(cli_json(*RUN, "--out", "out", "--log", "log", *more)), Path("log").read_bytes()


@pytest.mark.slow
def test_after_kills_at_random_moments(unbroken, monkeypatch):
    rng = random.Random(1)
    with monkeypatch.context() as slowly:
        slowly.setenv("PAUSE", "0.002")
        for number in range(6):
            before, process = stored_games(), start(*RUN, "--out", "out", "--log", "log")
            if number:
                wait_until(lambda before=before: stored_games() > before)
            time.sleep(rng.uniform(0, 0.4))
            process.send_signal(signal.SIGINT if number == 3 else signal.SIGKILL)
            process.communicate()
            assert process.returncode == (130 if number == 3 else -9)
    assert "not complete" in cli("report", "out").stderr
    assert resumed() == unbroken
    assert without_times(cli_json("report", "out")) == unbroken[0]


@pytest.mark.parametrize("room", [5_000, 60_000, 400_000])
@pytest.mark.slow
def test_after_a_full_disk(unbroken, room):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert "error: " in cli(*RUN, "--out", "out", "--log", "log", status=2, preexec_fn=fill_up).stderr
    assert resumed() == unbroken


def test_extending_with_the_stored_seed_and_a_log_that_was_not_kept(unbroken):
    cli(*RUN, "--games", 120, "--out", "out")
    assert cli_json(*RUN[:7], "--max-turns", 80, "--out", "out")["games"] == 120
    assert resumed() == resumed() == unbroken


def test_shards_join_up(unbroken):
    for shard in (1, 2, 3):
        cli(*RUN, "--shard", f"{shard}/3", "--out", f"s{shard}")
    assert without_times(cli_json("report", "s3", "s1", "s2")) == unbroken[0]
    cli(*RUN, "--seed", 5, "--shard", "3/3", "--out", "other")
    errors = cli("report", "s1", "s1", "other", status=2).stderr
    for problem in (
        "shard 1/3 is repeated",
        "shards 2/3 and 3/3 are missing",
        "other is of another run than s1: --seed is 5",
    ):
        assert problem in errors


def test_another_run_is_refused_with_the_difference_named(unbroken):
    cli(*RUN, "--out", "out", "--log", "log")
    for change, named in (
        (("--max-turns", 81), "--max-turns is 81, not 80"),
        (("--set", "waits=1"), "--set is waits=1, not nothing"),
        (("--games", 6), "--games 6 is fewer"),
        (("--shard", "1/2"), "--shard is 1/2, not 1/1"),
    ):
        assert named in cli(*RUN, *change, "--out", "out", "--log", "log", status=2).stderr
    Path("helper.py").write_text("def pause(): return 0")
    assert "bot mine have changed" in cli(*RUN, "--out", "out", status=2).stderr
    assert Path("log").read_bytes() == unbroken[1]


def test_a_second_run_at_the_same_time_is_refused():
    process = start("run", "ireland", "random", "random", "--games", 10**8, "--jobs", 1, "--out", "out")
    try:
        wait_until(stored_games)
        assert "another run is using" in cli("run", "ireland", "random", "random", "--out", "out", status=2).stderr
        assert cli_json("report", "out")["games"] > 0
    finally:
        process.kill()
        process.communicate()


def test_a_stored_sample_still_opens_and_extends():
    shutil.copytree(SAMPLES / "run-v1", "out")
    run = "run", "switchboard", "greedy", "random", "--seed", 7
    fresh = without_times(cli_json(*run, "--games", 20, "--on-forfeit", "share"))
    fresh["command"] = fresh["command"].replace(" --on-forfeit share", "") + " --on-forfeit share"
    fresh["standings"] = [row | {"entry_hash": ""} for row in fresh["standings"]]  # which version 1 did not keep
    fresh["setup"]["load_time"] = None
    assert without_times(cli_json("report", "out")) == fresh
    assert cli_json(*run, "--games", 40, "--out", "out")["digest"] == cli_json(*run, "--games", 40)["digest"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 5", "stored in format 5"),
        ("UPDATE batches SET outcomes = zeroblob(length(outcomes))", "missing or altered"),
        ("UPDATE manifest SET json = '{}'", "damaged"),
    ],
)
def test_a_damaged_or_newer_store_is_refused(statement, message):
    shutil.copytree(SAMPLES / "run-v1", "out")
    with sqlite3.connect("out/run.sqlite") as database:
        database.execute(statement)
    assert message in cli("report", "out", status=2).stderr


@pytest.fixture
def dask(tmp_path):
    """Starts real Dask processes on the loopback address, in a folder that has none of the bots' files."""
    processes, elsewhere = [], tmp_path / "elsewhere"
    elsewhere.mkdir()

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield dask
    for process in reversed(processes):
        process.kill()
        process.wait()


@pytest.mark.slow
def test_on_a_cluster_that_loses_a_worker(unbroken, dask, monkeypatch):
    monkeypatch.setenv("PAUSE", "0.0005")
    dask("scheduler", "--port", "0")
    doomed = dask("worker", "--nthreads", "2", "--no-nanny")
    details = Path("elsewhere/scheduler.json")
    address = wait_until(lambda: details.exists() and re.search(r"tcp://[\d.:]+", details.read_text()))[0]
    process = start(*RUN, "--out", "out", "--log", "log", "--scheduler", address, "--format", "json")
    wait_until(stored_games)
    Path("mine.py").rename("moved.py")  # the next worker can only have it from the run itself
    doomed.kill()
    assert stored_games() < 600
    dask("worker", "--nthreads", "2")
    output, errors = process.communicate(timeout=200)
    assert process.returncode == 0, errors
    assert (without_times(json.loads(output)), Path("log").read_bytes()) == unbroken
