"""A slow start, a pause or a limit of the machine is no bot's fault; and what a bot prints bears its label."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import cli, cli_json, row_of, start, wait_until, write_bot

import dicecourt
from dicecourt.support.processes import cpu_quotas

RUN = "run", "switchboard", "--players", 2, "--games", 2, "--seed", 1, "--jobs", 1, "--max-turns", 6
LEVELS = pytest.mark.parametrize("level", [[], pytest.param(["--isolate"], marks=pytest.mark.slow)])


def program(name, top="", before_answer="pass"):
    Path(f"{name}.py").write_text(
        f"import json, sys, time\n{top}\nfor message in map(json.loads, sys.stdin):\n"
        "    if message['type'] == 'start': trial = 'trial' in message\n"
        f"    if message['type'] == 'choose':\n        {before_answer}\n        print(message['legal'][0], flush=1)\n"
    )
    return f"{name}=exec:{sys.executable} {name}.py"


def forfeits(results):
    return sum(row["forfeits"] for row in results["standings"])


@pytest.mark.slow
def test_a_slow_start_is_not_charged_even_after_a_restart():
    slow = program("slow", "time.sleep(0.6)", "if not trial and message['view']['seat'] == 0: sys.exit()")
    limits = "--move-time", 0.4, "--game-time", 0.5
    row = row_of(cli_json(*RUN, slow, "random", "--games", 4, *limits, "--no-pairing"), "slow")
    assert row["forfeits"] == row["forfeit_reasons"]["crash"] == 2


@pytest.mark.slow
def test_a_program_that_hangs_gets_only_what_it_was_seen_to_need():
    hangs = program("hangs", before_answer="trial or time.sleep(600)")
    assert forfeits(cli_json(*RUN, hangs, "random", "--move-time", 0.1, "--load-time", 500)) == 2


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("time.sleep(0.3); sys.exit(3)", "exited with status 3"),
        ("print('no heap', flush=True); sys.exit(1)", "exited with status 1"),
        ("print('no\\nheap', flush=True); sys.exit(1)", "exited with status 1"),
        ("time.sleep(600)", "1 s to load"),
    ],
)
@pytest.mark.slow_after_first
def test_a_program_that_cannot_start_gives_no_free_wins(top, cause):
    limits = "--load-time", 1, "--move-time", 0.1
    done = cli(*RUN, program("dud", top), "random", "greedy", "--skip-broken", *limits, "--format", "json")
    assert cause in done.stderr
    assert {row["name"] for row in json.loads(done.stdout)["standings"]} == {
        "random",
        "greedy",
    }


@LEVELS
@pytest.mark.parametrize("whole_run", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_a_pause_is_nobodys_forfeit(level, whole_run):
    think = "if not os.path.exists('in'):\n    open('in','w');time.sleep(.4); print('x' * 10**6)\nreturn view.legal[0]"
    write_bot("mine.py", think)
    run = start(*RUN, "mine.py", "random", "--move-time", 1, "--format", "json", *level)
    wait_until(Path("in").exists)
    paused = [psutil.Process(run.pid), *(psutil.Process(run.pid).children(recursive=True) if whole_run else ())]
    for process in paused:
        process.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    for process in reversed(paused):
        if process.is_running():
            process.send_signal(signal.SIGCONT)
    assert forfeits(json.loads(run.communicate(timeout=30)[0])) == 0


@pytest.mark.slow
@LEVELS
def test_a_bot_cannot_buy_time_by_stopping_itself(level):
    write_bot("mine.py", f"os.killpg(0, {signal.SIGSTOP:d})")
    results = cli_json(*RUN, "mine.py", "random", "--move-time", 0.2, "--no-pairing", *level)
    assert row_of(results, "mine")["forfeit_reasons"]["timeout"] == 2


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, [2]),
        ("3:cpu,cpuacct:/docker/x", {"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}, [1]),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_quotas_are_read(membership, files, quotas, tmp_path):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(cpu_quotas(tmp_path / "membership", tmp_path)) == quotas


def test_too_many_jobs_get_a_warning():
    assert "--jobs 4000 exceeds the cores" in cli(*RUN, "random", "random", "--jobs", 4000).stderr


@pytest.mark.parametrize("pairing", ["--no-pairing", pytest.param("--pairing", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_more_programs_than_open_files_all_play_the_same_games(pairing):
    program("first")
    programs = [f"p{number}=exec:{sys.executable} -S first.py" for number in range(20)]
    run = *RUN, *programs, "--gauntlet", "--games", 38, pairing
    scarce = cli_json(*run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
    assert len(scarce["standings"]) == 20
    assert scarce["digest"] == cli_json(*run)["digest"]


@pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches a worker by fork")
@pytest.mark.parametrize("number", [errno.EMFILE, errno.ENOMEM, errno.EAGAIN])
def test_a_shortage_is_the_hosts_error(number, monkeypatch):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(subprocess.Popen, "_execute_child", fail)
    with pytest.raises(dicecourt.DicecourtError, match="this machine cannot start"):
        dicecourt.run_tournament("switchboard", [program("fine"), "random", "greedy"], games=2, skip_broken=True)


@pytest.mark.slow
def test_shared_pages_count_once():
    top = "table = b'x' * 60 * 2**20\nfor _ in range(3):\n    if not os.fork(): time.sleep(60); os._exit(0)"
    write_bot("forks.py", "time.sleep(0.06)\nreturn view.legal[0]", top=top)
    assert forfeits(cli_json(*RUN, "forks.py", "random", "--isolate", "--memory", 200)) == 0
    write_bot("hogs.py", top=top.replace("time.sleep(60)", "own = table + b'y'; time.sleep(60)") + "\ntime.sleep(5)")
    assert "--memory 200" in cli(*RUN, "hogs.py", "random", "--isolate", "--memory", 200, status=2).stderr


@pytest.mark.parametrize(
    "level",
    [
        [],
        pytest.param(["--isolate"], marks=pytest.mark.slow),
        pytest.param(["--only", 1], marks=pytest.mark.slow),
        pytest.param(["--only", 1, "--isolate"], marks=pytest.mark.slow),
    ],
)
def test_each_line_bears_its_bots_label(level):
    write_bot("a.py", "print('::a\\r::a', end='')\nprint()\nreturn view.legal[0]", top="print('::loading')")
    write_bot(
        "b.py",
        "print('::b', file=sys.stderr)\nif view.turns > 3: raise E('x\\n::b')\nreturn view.legal[0]",
        top="from dicecourt import DicecourtError as E",
    )
    talker = program("c", before_answer="print('::c', file=sys.stderr)")
    run = "run", "ireland", "a.py", "b.py", talker, "--games", 3, "--seed", 1, "--jobs", 1
    lines = {line for line in cli(*run, *level).stderr.splitlines() if "::" in line}
    assert lines >= {"[a.py] ::loading", "[a] ::a\\r::a", "[b] ::b", "[c] ::c"}
    assert all(line.startswith("[") for line in lines)
    assert not lines & {"[a] ::b", "[b] ::c", "[b] ::a\\r::a"}


@LEVELS
def test_each_bot_has_its_own_cap(level):
    write_bot("loud.py", "print('x' * 10**5)\nreturn view.legal[0]")
    write_bot("soft.py", "view.turns > 3 and print('late')\nreturn view.legal[0]")
    errors = cli(*RUN, "loud.py", "soft.py", *level).stderr
    assert errors.count("[loud] its output is cut") == 1
    assert "[soft] late" in errors
    assert len(errors) < 70_000
