"""What the store records, its versions, and damage to any."""

import contextlib
import os
import random
import shutil
import sqlite3
import warnings
from pathlib import Path

import pytest
from helpers import PIG, SAMPLES, start, wait_until, write_bot

from dicecourt import DicecourtError, DicecourtWarning, Option, load_game, load_results, run_tournament


def sample_run(**more):
    return run_tournament("switchboard", ["greedy", "random"], seed=7, jobs=1, **more)


def query(statement):
    with contextlib.closing(sqlite3.connect("out/run.sqlite", timeout=2)) as database, database:
        return database.execute(statement).fetchone()


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_version_opens_and_extends(version):
    shutil.copytree(SAMPLES / f"run-v{version}", "out")
    assert (load_results("out").standings[0].mean_cpu_time is None) == (version == 2)
    assert load_results("out").digest == sample_run(games=20).digest
    assert sample_run(games=40, out="out", log="a").digest == sample_run(games=40, log="b").digest
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert query("PRAGMA user_version") == (4,)
    assert load_results("out").standings[0].mean_cpu_time > 0


def test_version_1_changes_only_on_resuming():
    shutil.copytree(SAMPLES / "run-v1", "out")
    digest = load_results("out").digest
    sample_run(out="out", only=3)
    with pytest.raises(DicecourtError, match="--on-forfeit is play-on, not share"):
        sample_run(out="out", on_forfeit="play-on")
    assert Path("out/run.sqlite").read_bytes() == (SAMPLES / "run-v1/run.sqlite").read_bytes()
    with pytest.warns(DicecourtWarning, match="Format 1 did not record"):
        sample_run(out="out", load_time=5)
    assert (query("PRAGMA user_version"), load_results("out").digest) == ((4,), digest)
    with pytest.raises(DicecourtError, match="--load-time is 6, not 5"):
        sample_run(out="out", load_time=6)


@pytest.mark.parametrize("file", ["helper.py", "pig/dicecourt_pig.py"])
def test_an_edit_is_refused_by_name(file):
    shutil.copytree(PIG, "pig")
    Path("helper.py").write_text("")
    write_bot("mine.py", top="import helper")
    run_tournament("pig", ["mine.py", "random"], games=2, jobs=1, plugins="pig", out="out")
    Path(file).write_text(Path(file).read_text() + "\nX = 1\n")
    with pytest.raises(DicecourtError, match=f"changed .{Path(file).name}"):
        run_tournament("pig", ["mine.py", "random"], games=4, jobs=1, plugins="pig", out="out")


def test_a_lost_last_batch_is_damage():
    shutil.copytree(SAMPLES / "run-v2", "out")
    query("DELETE FROM batches WHERE position = (SELECT max(position) FROM batches)")
    with pytest.raises(DicecourtError, match="damaged"):
        load_results("out")


def report(version):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = load_results("out")
    # Version 1 has no checksum for times and descriptions.
    return results if version == 2 else (results.digest, results.pairs, results.seed)


@pytest.mark.parametrize("version", [1, 2])
def test_damage_is_an_error_or_changes_nothing(version):
    shutil.copytree(SAMPLES / f"run-v{version}", "out")
    file, rng, refused = Path("out/run.sqlite"), random.Random(version), 0
    whole, expected = file.read_bytes(), report(version)
    used = [at for at, byte in enumerate(whole) if byte or at < 120]
    for number in range(int(os.environ.get("CORRUPTIONS", "200"))):
        data = bytearray(whole)
        if number % 10:
            data[rng.choice(used)] ^= 1 << rng.randrange(8)
        else:
            del data[rng.randrange(len(data)) :]
        file.write_bytes(data)
        try:
            assert report(version) == expected, number
        except DicecourtError:
            refused += 1
    assert refused > 20


def test_a_folder_named_like_a_uri():
    assert sample_run(games=2, out="file:x").digest == load_results("file:x").digest
    assert os.listdir() == ["file:x"]


def test_finished_games_are_stored_while_a_bot_thinks():
    choose = "if os.path.exists('stall'): open('stalled', 'w'); time.sleep(50)\nreturn view.legal[0]"
    write_bot("mine.py", choose)
    run = "run", "ireland", "mine.py", "random", "--games", 10**7, "--jobs", 1, "--move-time", 60
    process = start(*run, "--out", "out", "--log", "log")
    try:
        wait_until(lambda: os.path.exists("log") and os.path.getsize("log") > 1 << 20)
        Path("stall").touch()
        wait_until(Path("stalled").exists)
        with pytest.warns(DicecourtWarning, match="not complete"):
            wait_until(lambda: load_results("out").games >= Path("log").read_text().count("game: ireland"), 10)
        query("BEGIN EXCLUSIVE")
    finally:
        process.kill()
        process.communicate()


def test_a_changed_default_option_is_named(monkeypatch):
    run = {"game": "ireland", "bots": ["random", "random"], "games": 2, "jobs": 1, "max_turns": 9, "out": "out"}
    run_tournament(**run)
    options = load_game("ireland").known_options
    monkeypatch.setitem(options, "town-cards", Option(3, options["town-cards"].values))
    with pytest.raises(DicecourtError, match="option town-cards is 3, not"):
        run_tournament(**run)
