"""The shared worker is only a faster way to the result of `--isolate`."""

import os
from pathlib import Path

import pytest
from helpers import cli_json, row_of, write_bot

import dicecourt
from dicecourt import Bot

RUN = "run", "switchboard", "--games", 4, "--seed", 1, "--max-turns", 12, "--jobs", 1
SPIN = "threading.Thread(target=lambda: [0 for _ in iter(int, 1) if 0], daemon=True).start()"
# What the cheat does at each choice, what its victim does, and the limits.
CHEATS = {
    "breaks a shared module": ("textwrap.dedent = None", "textwrap.dedent('')", []),
    "fills the memory": (
        "CACHE[:] = CACHE or [b'x' * (180 << 20)]",
        "CACHE[:] = CACHE or [b'x' * (60 << 20)] * (view.turns > 3)",
        ["--memory", 260],
    ),
    "starves it with threads": (
        f"sys.setswitchinterval(0.3); CACHE[:] = CACHE or [{SPIN}]",
        "time.sleep(0.001)",
        ["--move-time", 0.25, "--max-turns", 3],
    ),
    "lowers the recursion limit": ("sys.setrecursionlimit(90)", "(deep := lambda n: n and deep(n - 1))(200)", []),
    "sets an alarm for its turn": (
        "signal.signal(signal.SIGUSR1, lambda *_: os._exit(9))",
        "signal.getsignal(signal.SIGUSR1) and signal.raise_signal(signal.SIGUSR1)",
        [],
    ),
    "seeds their generator": (
        "random.seed(0)",
        "view.turns < 2 and random.seed(view.seat); return random.choice(view.legal)",
        [],
    ),
}


@pytest.mark.slow_after_first
@pytest.mark.parametrize("kind", CHEATS)
def test_a_cheat_cannot_harm_its_rival(kind):
    misdeed, victim, limits = CHEATS[kind]
    top = "import random, signal, textwrap, threading\nCACHE = []"
    write_bot("cheat.py", f"{misdeed}\nreturn view.legal[0]", top)
    write_bot("victim.py", f"{victim}\nreturn view.legal[-1]", top)
    shared = cli_json(*RUN, "cheat.py", "victim.py", *limits, "--log", "shared")
    cli_json(*RUN, "cheat.py", "victim.py", *limits, "--log", "isolated", "--isolate")
    assert row_of(shared, "victim")["forfeits"] == 0
    if kind != "starves it with threads":  # that cheat may starve itself, at any move
        assert Path("shared").read_text() == Path("isolated").read_text()


@pytest.mark.slow
def test_a_helper_process_counts_towards_its_bots_memory():
    hoard = "hoard = b'x' * (200 << 20); print(flush=True); input()"
    start = f"subprocess.Popen([sys.executable, '-c', {hoard!r}], stdin=-1, stdout=-1)"
    write_bot(
        "cheat.py",
        "time.sleep(0.1)\nreturn view.legal[0]",
        f"import subprocess\nhelper = {start}\nhelper.stdout.readline()",
    )
    results = cli_json(*RUN, "cheat.py", "random", "random", "--players", 2, "--memory", 150, "--skip-broken")
    assert results["skipped"] or row_of(results, "cheat")["forfeits"]


def test_well_behaved_bots_stay_in_the_worker():
    for name in ("one", "two"):
        write_bot(f"{name}.py", f"open('{name}.pid', 'a').write(f'{{os.getpid()}} ')\nreturn view.legal[0]")
    cli_json(*RUN, "one.py", "two.py")
    assert set(Path("one.pid").read_text().split()) == set(Path("two.pid").read_text().split())


def test_a_class_that_is_moved_out_keeps_what_its_caller_set():
    class Dying(Bot):
        def choose(self, view):
            if view.turns > 3 and view.seat:
                os._exit(3)
            return view.legal[0]

    class Tuned(Bot):
        place = None

        def choose(self, view):
            return view.legal[self.place]

    Tuned.place = -1
    with pytest.warns(dicecourt.DicecourtWarning, match="exited with status 3"):
        results = dicecourt.run_tournament("switchboard", [Dying, Tuned], games=4, seed=1, max_turns=12, jobs=1)
    assert {row.name: row.forfeits for row in results.standings} == {"dying": 2, "tuned": 0}


def test_a_built_in_bot_that_overruns_forfeits_and_the_run_goes_on():
    results = cli_json(*RUN, "search:playouts=10000000", "greedy", "--games", 2, "--move-time", 0.2)
    assert row_of(results, "search")["forfeit_reasons"]["timeout"] == 2


def test_an_isolated_bot_that_kills_its_worker_forfeits_and_the_run_goes_on():
    write_bot("killer.py", "if view.seat: os.kill(os.getppid(), 9); time.sleep(5)\nreturn view.legal[0]")
    results = cli_json(*RUN, "killer.py", "greedy", "--isolate")
    assert (row_of(results, "killer")["forfeits"], row_of(results, "greedy")["forfeits"]) == (2, 0)


@pytest.mark.slow
def test_the_slowdown_gate_charges_a_thread_to_its_own_bot():
    work = "sum(range(20_000))\nreturn view.legal[0]"
    write_bot("old.py", work)
    write_bot(
        "new.py",
        f"THREADS[:] = THREADS or [{SPIN}]\n{work}",
        "import threading\nTHREADS = []\nsys.setswitchinterval(1e-4)",
    )
    gate = "compare", "switchboard", "new.py", "old.py", "--no-worse", "--elo0", -200, "--max-turns", 4, "--seed", 1
    assert cli_json(*gate, "--max-slowdown", 50, status=1)["verdict"] == "too slow"
