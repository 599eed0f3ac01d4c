import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import awkward
import psutil
import pytest
from helpers import COMMAND, ROOT, cli, cli_json, need, wait_until, write_bot

from dicecourt.entrants.entries.entry import Bundle, Entry, EntryChanged
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.tournament.workers.cluster import Package

BOT = """
import pathlib, time
from dicecourt import Bot
class Mine(Bot):
    def choose(self, view):
        {}
        return view.legal[0]
"""
RUN = "run", "ireland", "mine.py", "random", "--games", "4", "--seed", "1", "--max-turns", "20"


@contextlib.contextmanager
def started_cluster(folder, *worker_options):
    processes = []

    def start(*arguments, **environment):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        environment = os.environ | environment | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
        environment.pop("PYTHONHASHSEED", None)
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, env=environment))
        return processes[-1]

    try:
        start("scheduler", "--port", "0")
        worker, details = start("worker", "--nthreads", "1", *worker_options), folder / "scheduler.json"
        address = wait_until(lambda: details.exists() and re.search(r"tcp://[\d.:]+", details.read_text()))[0]
        yield address, folder, psutil.Process(worker.pid)
    finally:
        for process in processes:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started_cluster(tmp_path_factory.mktemp("cluster"), "--no-nanny") as started:
        yield started


def test_a_copy_is_sent_whole_and_a_changed_file_is_not_sent(tmp_path):
    root = tmp_path / "copy"
    (root / "built").mkdir(parents=True)
    (root / "built/bot").write_text("program")
    (root / "built/bot").chmod(0o755)
    entry = Entry("copy", command=(str(root / "built/bot"),), folder=root, bundle=Bundle(root, {}, True))
    (there,) = Package.of(Lineup(None, (entry,))).unpack(tmp_path / "worker").entries
    assert there.folder == there.bundle.root
    assert there.folder.is_relative_to(tmp_path / "worker")
    assert there.command == (str(there.folder / "built/bot"),)
    assert os.access(there.command[0], os.X_OK)
    lone = Entry("lone", bundle=Bundle.in_place(root, [root / "built/bot"]))
    (root / "built/bot").write_text("another")
    with pytest.raises(EntryChanged):
        Package.of(Lineup(None, (lone,)))


@pytest.mark.slow
def test_a_helper_is_sent_and_data_that_is_not_is_named(cluster):
    Path("helper.py").write_text("")
    Path("mine.py").write_text("import helper" + BOT.format("pass"))
    assert cli_json(*RUN, "--scheduler", cluster[0])["digest"] == cli_json(*RUN)["digest"]
    Path("data").write_text("")
    Path("mine.py").write_text(BOT.format("pathlib.Path(__file__).with_name('data').read_text()"))
    assert "data, which was not sent" in cli(*RUN, "--scheduler", cluster[0], status=2).stderr


def test_prints_on_a_cluster_reach_the_feedback(cluster):
    Path("mine.py").write_text(BOT.format("print('far away'); raise ValueError"))
    cli("run", "ireland", "mine=mine.py", *RUN[3:], "--scheduler", cluster[0], "--out", "out")
    cli("report", "out", "--feedback", "fb")
    assert Path("fb/mine/prints.txt").read_text() == "far away\n" * 4


@pytest.mark.slow
def test_a_killed_run_leaves_nothing_on_the_worker(cluster, tmp_path):
    address, folder, worker = cluster
    Path("mine.py").write_text(BOT.format(f"open({json.dumps(str(tmp_path / 'busy'))}, 'w'); time.sleep(500)"))
    run = subprocess.Popen([*COMMAND, *RUN, "--move-time", "600", "--scheduler", address])
    try:
        wait_until(Path("busy").exists)
        playing = [child for child in worker.children(recursive=True) if "spawn_main" in str(child.cmdline())]
        assert playing
        assert list(folder.glob("*/*/dicecourt-*"))
    finally:
        run.kill()
        run.wait()
    wait_until(lambda: not list(folder.glob("*/*/dicecourt-*")))
    assert not any(process.is_running() for process in playing)


@pytest.mark.parametrize(
    ("answer", "message"), [("'0.1'", "has dicecourt 0.1: install"), ("__import__('absent')", "lacks dicecourt")]
)
@pytest.mark.slow
def test_a_worker_without_this_version_is_named(cluster, monkeypatch, answer, message):
    import dicecourt

    monkeypatch.setattr("dicecourt.tournament.workers.cluster._VERSION", answer)
    with pytest.raises(dicecourt.DicecourtError, match=message):
        dicecourt.run_tournament("ireland", ["random", "random"], games=2, scheduler=cluster[0])


@pytest.mark.parametrize("mode", [[], ["--sandbox"]])
@pytest.mark.slow
def test_folders_programs_and_named_files_play_as_they_do_here(cluster, mode, tmp_path):
    need("bwrap"), need("cc")
    for name, step in (("one", 1), ("two", 2)):
        Path(name, "lib").mkdir(parents=True)
        Path(name, "lib/steps.py").write_text("STEP = int(open('step.txt').read())")
        Path(name, "step.txt").write_text(str(step))
        write_bot(f"{name}/bot.py", "from .lib.steps import STEP\nreturn view.legal[STEP % len(view.legal)]")
    Path("weights").write_text("1")
    write_bot(
        "lone.py", "return view.legal[self.at]", members="def __init__(self, file): self.at = int(open(file).read())"
    )
    bots = "one", "two", "lone.py:file=weights", ROOT / "plugins" / "c"
    run = "run", "ireland", *bots, "--games", 4, "--seed", 1, "--max-turns", 9, "--strict", *mode
    cache = {"XDG_CACHE_HOME": tmp_path / "cache"}
    cli(*run, "--log", "here", env=cache)
    cli(*run, "--log", "there", "--scheduler", cluster[0], env=cache)
    assert Path("here").read_text() == Path("there").read_text()


@pytest.mark.slow
def test_awkward_entries_play_the_same_games_at_all_four_levels(tmp_path, monkeypatch):
    need("bwrap"), need("make")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    entries, plain = awkward.write_all()
    options = "--gauntlet", "--players", 2, "--games", 2, "--seed", 1, "--max-turns", 8, "--no-pairing", "--strict"

    def play(bots, *level):
        results = cli_json("run", "ireland", "random", *bots, *options, "--log", "log.txt", "--jobs", 1, *level)
        return results["digest"], Path("log.txt").read_text(), sorted(row["entry_hash"] for row in results["standings"])

    here = play(entries)
    assert here[:2] == play(plain)[:2]
    assert here == play(entries, "--isolate") == play(entries, "--sandbox")
    with started_cluster(tmp_path) as (address, _, _):  # with the nanny that the docs' command has
        assert here == play(entries, "--scheduler", address)


@pytest.mark.slow
def test_an_own_judge_is_sent_with_its_data(cluster):
    Path("lean.txt").write_text("0.5")
    Path("judge.py").write_text(
        "from dicecourt import Judge\nclass Mine(Judge):\n    lean = float(open('lean.txt').read())\n"
        "    def chances(self, state):\n        return [self.lean * each for each in state.estimate()]\n"
    )
    run = "run", "ireland", "greedy", "random", "--games", 4, "--seed", 1, "--adjust-luck", "--judge", "judge.py"
    there, here = cli_json(*run, "--scheduler", cluster[0]), cli_json(*run)
    assert there["standings"][0]["adjusted_elo"] == here["standings"][0]["adjusted_elo"] is not None


@pytest.mark.slow
def test_settling_plays_the_same_stages_on_a_cluster(cluster):
    run = "run", "ireland", "greedy", "random", "b=greedy", "--players", 2, "--settle", 1, "--margin", 60, "--seed", 1
    there, here = cli_json(*run, "--scheduler", cluster[0]), cli_json(*run)
    assert len(there["setup"]["settling"]["stages"]) > 1
    assert there["digest"] == here["digest"]
