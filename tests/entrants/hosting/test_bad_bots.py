"""Each kind of bad bot, in each mode: it forfeits its own games only, and nothing of it is left behind."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest
from helpers import cli, cli_json, need, row_of, start, wait_until, write_bot

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.hosting.limits import SECOND
from dicecourt.entrants.hosting.remote import Channel
from dicecourt.support import clock

MODES = {"shared": [], "isolate": ["--isolate"], "sandbox": ["--sandbox"]}
RUN = "run", "ireland", "--players", 2, "--games", 6, "--seed", 2**70, "--no-pairing", "--max-turns", 40
GROW = "hoard = []\nwhile True: hoard.append(b'x' * 2**22)"
BAD = {
    "raises": ("raise ValueError('no')", "crash", "ValueError: no"),
    "exits": ("sys.exit(0)", "crash", "SystemExit"),
    "interrupts": ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
    "dies": ("os._exit(3)", "crash", "exited with status 3"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "crash", "its process"),
    "is killed": ("os.kill(os.getpid(), 9)", "crash", "its process"),
    "answers wrongly": ("return 'move Atlantis'", "illegal", "it answered 'move Atlantis'; legal: "),
    "forges an action": ("return type(view.legal[0])(2**30, 'win')", "illegal", "it answered 'win'"),
    "loops": ("while True: pass", "timeout", "--move-time 1"),
    "hangs in C": ("sum(range(10**15))", "timeout", "--move-time 1"),
    "prints for ever": ("while True: print('\\x1b[2J' * 99)", "timeout", "output is cut after 64 KiB"),
    "swells": (GROW, "crash", "--memory 100 MB"),
}


@pytest.fixture
def mode(request):
    if request.param == "sandbox":
        need("bwrap")
    return MODES[request.param]


@pytest.fixture(autouse=True)
def survivors(tmp_path, monkeypatch):
    """Lists the processes that came of this test: they carry its mark, or name its folder."""
    mark = uuid.uuid4().hex
    monkeypatch.setenv("TEST_MARK", mark)

    def survivors():
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_ours = process.environ().get("TEST_MARK") == mark or str(tmp_path) in " ".join(process.cmdline())
                found += [process] if is_ours and process.pid != os.getpid() else []
        return found

    yield survivors
    wait_until(lambda: not survivors(), 10)


def games_without(name, log):
    return [game for game in Path(log).read_text().split("game: ")[1:] if name not in game.splitlines()[1]]


def every_mode(*quick):
    """Run a test in each mode. It is slow in all but these."""
    modes = [pytest.param(mode, marks=() if mode in quick else pytest.mark.slow) for mode in MODES]
    return pytest.mark.parametrize("mode", modes, indirect=True)


def every_kind_and_mode(kinds, modes, quick):
    """Run a test for each kind in each mode. It is slow for all but the pairs in `quick`."""
    pairs = itertools.product(kinds, modes)
    cases = [pytest.param(*pair, marks=() if pair in quick else pytest.mark.slow) for pair in pairs]
    return pytest.mark.parametrize(("kind", "mode"), cases, indirect=["mode"])


@pytest.fixture(scope="module")
def calm_games(tmp_path_factory):
    """The other bots' games, when the bad one behaves."""
    folder = tmp_path_factory.mktemp("calm")
    cli(*RUN, write_bot(folder / "bad.py"), write_bot(folder / "good.py"), "greedy", "--log", folder / "log")
    return games_without("bad", folder / "log")


@every_kind_and_mode(
    BAD, MODES, quick=[("raises", "shared"), ("dies", "shared"), ("answers wrongly", "sandbox"), ("swells", "isolate")]
)
def test_it_forfeits_its_own_games_only(kind, mode, calm_games):
    misdeed, reason, message = BAD[kind]
    write_bot("good.py")
    write_bot("bad.py", "if view.turns < 4 or view.seat: return view.legal[0]\n" + misdeed)
    done = cli(
        *RUN, "bad.py", "good.py", "greedy", *mode, "--move-time", 1, "--memory", 100, "--log", "log", "--format", "csv"
    )
    assert games_without("bad", "log") == calm_games != []
    assert [line for line in Path("log").read_text().splitlines() if " forfeit " in line] == [
        f"bad forfeit {reason}"
    ] * 2
    assert message in done.stderr
    assert done.stderr.count(" forfeits (") == 1
    assert "--only 1" in done.stderr
    assert len(done.stderr) < 200_000
    assert "\x1b" not in done.stderr
    assert len(done.stdout.splitlines()) == 4
    assert cli_json("check", "log")["seed_verified"] == 6


@every_mode("isolate")
@pytest.mark.slow
def test_game_time_and_construction_are_limited(mode):
    write_bot("slow.py", "time.sleep(0.1)\nreturn view.legal[0]")
    write_bot(
        "late.py", top="made = []", members="def __init__(self):\n    made.append(1)\n    while len(made) > 1: pass"
    )
    limits = "--players", 2, "--games", 6, "--game-time", 0.2, "--jobs", 1, "--no-pairing"
    done = cli("run", "ireland", "slow.py", "late.py", "random", *limits, *mode)
    assert "slow forfeits (timeout): it outlasted --game-time 0.2" in done.stderr
    assert "late forfeits (timeout)" in done.stderr


@every_mode()
def test_imports_are_limited_and_every_failure_is_listed(mode):
    write_bot("hangs.py", top="while True: pass")
    write_bot("dies.py", top="os._exit(4)")
    write_bot("swells.py", top=GROW)
    write_bot("raises.py", members="def __init__(self): 1 / 0")
    bots = "hangs.py", "dies.py", "swells.py", "raises.py"
    errors = cli("run", "ireland", *bots, "--load-time", 2, "--memory", 100, *mode, status=2).stderr.splitlines()
    for line, cause in zip(
        errors, ("2 s to load", "status 4", "--memory 100", "raises.py:6: ZeroDivision"), strict=True
    ):
        assert cause in line


@pytest.mark.slow
def test_a_slow_leak_in_a_shared_process_is_the_leakers_forfeit_alone():
    write_bot("leaks.py", top="hoard = []", members="def __init__(self): hoard.append(b'x' * 2**24)")
    results = cli_json(*RUN, "leaks.py", write_bot("tight.py"), "--games", 40, "--memory", 100)
    assert row_of(results, "leaks")["forfeit_reasons"]["crash"] > 0
    assert row_of(results, "tight")["forfeits"] == 0


@every_mode("shared")
def test_meddling_with_a_view_changes_nothing(mode):
    meddle = """
        choice = self.rng.choice(view.legal)
        for thing, name in ((view, "seat"), (view, "hand"), (choice, "verb"), (view.deck[0], "count")):
            try: setattr(thing, name, 1)
            except AttributeError: pass
            else: return None
        view.options.clear(); view.unseen_cards.clear(); view.as_dict().clear()
        view.sample(__import__("random").Random(1)).playout()
        return choice
    """
    write_bot("a/mine.py", meddle)
    write_bot("b/mine.py")
    assert cli_json(*RUN, "a/mine.py", "greedy", *mode)["digest"] == cli_json(*RUN, "b/mine.py", "greedy")["digest"]


@every_mode("shared")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_an_interrupt_or_a_kill(mode, number, survivors, tmp_path):
    child = [sys.executable, "-c", "import time; time.sleep(600)", str(tmp_path)]
    write_bot(
        "spawns.py", f"subprocess.Popen({child}, start_new_session=True)\nsum(range(10**15))", top="import subprocess"
    )
    process = start("run", "ireland", "spawns.py", "random", "--move-time", 100, "--jobs", 2, *mode, process_group=0)

    def children():
        with contextlib.suppress(psutil.Error):
            return [each for each in survivors() if "time.sleep" in " ".join(each.cmdline())]

    wait_until(children)
    os.killpg(process.pid, number)
    _, errors = process.communicate(timeout=30)
    assert process.returncode == (130 if number == signal.SIGINT else -9)
    assert "forfeit" not in errors
    assert "Traceback" not in errors


@pytest.mark.slow
def test_a_worker_killed_from_outside_costs_no_game():
    write_bot(
        "mine.py", "time.sleep(0.003)\nopen('pid', 'w').write(f'{os.getpid()}.')\nreturn self.rng.choice(view.legal)"
    )
    process = start(*RUN, "mine.py", "greedy", "--games", 20, "--format", "json")
    os.kill(int(wait_until(lambda: Path("pid").exists() and Path("pid").read_text().partition(".")[0])), signal.SIGKILL)
    assert cli_json(*RUN, "mine.py", "greedy", "--games", 20)["digest"] in process.communicate()[0]


PROGRAM = """
import json, os, subprocess, sys, time
def say(text): sys.stdout.write(text); sys.stdout.flush()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "choose":
        first = message["legal"][0]
        if message["view"]["turns"] > 3 and message["view"]["seat"] == 0:
            {}
        else:
            say(first + "\\n")
"""
PROGRAMS = {
    "partial lines and CRLF": ("say(first[:2]); time.sleep(0.03); say(first[2:] + '\\r\\n')", None),
    "no line end": ("say(first)", "timeout"),
    "a huge line": ("[say('x' * 9999) for _ in iter(int, 1)]", "illegal"),
    "two lines": ("say(f'thinking\\n{first}\\n')", "illegal"),
    "no text": ("os.write(1, b'\\xff\\x00\\n')", "illegal"),
    "closed output": ("os.close(1); time.sleep(600)", "crash"),
    "a child that outlives it": ("subprocess.Popen(['sleep', '600'], start_new_session=True); sys.exit()", "crash"),
    "swelling": ("hoard = [b'x' * 2**22 for _ in iter(int, 1)]", "crash"),
}


@every_kind_and_mode(
    PROGRAMS,
    ["shared", "sandbox"],
    quick=[("two lines", "shared"), ("a child that outlives it", "sandbox"), ("swelling", "shared")],
)
@pytest.mark.slow_after_first
def test_a_bad_program_forfeits_and_is_restarted(kind, mode):
    misdeed, reason = PROGRAMS[kind]
    if kind == "closed output" and mode:
        reason = "timeout"  # bubblewrap holds the pipe open
    Path("bad.py").write_text(PROGRAM.format(misdeed))
    results = cli_json(
        *RUN, f"exec:{sys.executable} bad.py", "greedy", "--games", 4, "--move-time", 1, "--memory", 100, *mode
    )
    assert {key: n for key, n in row_of(results, "bad")["forfeit_reasons"].items() if n} == (
        {reason: 2} if reason else {}
    )
    assert row_of(results, "greedy")["forfeits"] == 0


@pytest.mark.slow
def test_a_program_that_never_reads_cannot_block_the_run():
    write_bot("quits.py", "1 / 0")
    Path("sleep.sh").write_text("test -e tried && exec sleep 600\ntouch tried; echo pass; exec sleep 600\n")
    results = cli_json(*RUN, "exec:sh sleep.sh", "quits.py", "--games", 6, "--move-time", 0.2, "--jobs", 1)
    assert row_of(results, "sleep")["forfeit_reasons"]["timeout"] + row_of(results, "quits")["forfeits"] == 6


def test_a_question_that_is_never_read_times_out():
    process = subprocess.Popen(["sleep", "600"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
    with pytest.raises(Forfeit, match="timeout"):
        Channel(process, 0).ask(b"x" * 2**20, clock.now() + SECOND // 10)
    assert process.poll() is not None


def test_programs_that_cannot_start_are_listed_before_any_game():
    errors = cli(*RUN, "exec:no-such-program", f"exec:{sys.executable} missing.py", "exec:'", status=2).stderr
    assert all(cause in errors for cause in ("cannot start no-such-program", "exited with status 2", "No closing"))
