import gzip
import os
import pty
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND, GAMES, cli, cli_json, row_of, write_bot

import dicecourt


@pytest.mark.parametrize("game", GAMES)
def test_greedy_beats_random(game):
    results = dicecourt.run_tournament(game, ["greedy", "random"], games=4000, seed=11)
    assert results.standings[0].name == "greedy"
    assert results.standings[0].score_low >= 0.95


def test_greedy_finishes_ireland_quickly():
    results = dicecourt.run_tournament("ireland", ["greedy", "greedy"], games=4000, seed=11)
    assert statistics.median(turns for turns, games in results.lengths.items() for _ in range(games)) <= 37


def test_json_has_the_promised_keys_and_rounding_is_announced():
    done = cli("run", "ireland", "greedy", "random", "random", "--games", 10, "--seed", 7, "--format", "json")
    assert "rounded up to 12" in done.stderr
    results = cli_json("run", "ireland", "greedy", "random", "random", "--games", 10, "--seed", 7)
    assert {"game": "ireland", "seed": "7", "games": 12}.items() <= results.items()
    assert {"decisions", "seconds", "engine", "digest"} <= set(results)
    assert sum(row["score"] for row in results["standings"]) == pytest.approx(1)
    assert all(0 <= row["score_low"] <= row["score"] <= row["score_high"] <= 1 for row in results["standings"])


def test_a_random_seed_is_printed_and_repeats_the_run():
    first = cli_json("run", "ireland", "greedy", "random", "--games", 4)
    assert int(first["seed"]) > 2**64
    assert (
        cli_json("run", "ireland", "greedy", "random", "--games", 4, "--seed", first["seed"])["digest"]
        == first["digest"]
    )


def test_max_turns_draws_and_options_reach_the_log():
    run = "run", "ireland", "random", "random", "--games", 4, "--seed", 1, "--max-turns", 5, "--set", "town-cards=7"
    assert row_of(cli_json(*run, "--log", "log.gz"), "random")["draws"] == 4
    assert gzip.decompress(Path("log.gz").read_bytes()).count(b"options: town-cards=7\n") == 4
    assert "4 legal" in cli("check", "log.gz").stdout


@pytest.mark.parametrize(("choose", "reason"), [("1 / 0", "crash"), ("return 'move nowhere'", "illegal")])
def test_a_bad_bot_forfeits_and_the_run_goes_on(choose, reason):
    write_bot("bad.py", choose)
    results = cli_json("run", "switchboard", "bad.py", "random", "--games", 10, "--seed", 1, "--log", "log")
    assert row_of(results, "bad")["forfeit_reasons"][reason] == row_of(results, "bad")["forfeits"] == 10
    assert row_of(results, "random")["score"] == 1
    assert "10 legal" in cli("check", "log").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("irland random random", "did you mean ireland?"),
        ("ireland gredy random", "did you mean greedy?"),
        ("ireland random", "at least two bots"),
        ("ireland random random --players 7", "takes 2 to 6 players, not 7"),
        ("ireland random random --players 3", "needs 3 entrants"),
        ("ireland random random --set town-cards=4", "takes 5 to 32, not '4'"),
        ("ireland random random --set town-cards=24", "need 48 Town cards"),
        ("ireland random random --set wait=1", "did you mean waits?"),
        ("ireland random random --games 0", "--games takes a whole number"),
        ("ireland random random --move-time nan", "--move-time takes seconds"),
        ("ireland random random --log nowhere/log", "there is no folder"),
        ("ireland random random --board switchboard-standard", "is for switchboard"),
        ("ireland random random:depth=3", "takes no parameters"),
        ("ireland random gone.py", "no such file"),
    ],
)
def test_wrong_usage_gets_its_cause(arguments, message):
    done = cli("run", *arguments.split(), status=2)
    assert message in done.stderr
    assert not done.stdout


def test_a_log_never_overwrites_a_bot():
    source = write_bot("mine.py").read_text()
    assert "would be overwritten" in cli("run", "ireland", "mine.py", "random", "--log", "mine.py", status=2).stderr
    assert Path("mine.py").read_text() == source


@pytest.mark.parametrize("arguments", [["run", "ireland", "greedy", "random", "--seed", "1"], ["check", "log"]])
def test_a_progress_bar_shows_on_a_terminal_only(arguments):
    dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, log="log")
    assert cli(*arguments).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run(["stty", "cols", "80", "rows", "24"], stdin=theirs, check=True)
    subprocess.run([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"0%|" in os.read(ours, 1000)


@pytest.mark.parametrize("command", [("run", "--games", 2), ("league", "--rounds", 1, "--out", "out")], ids=str)
def test_bots_may_follow_a_config_that_names_the_game(command):
    Path("cup.toml").write_text('game = "ireland"\nbots = ["nowhere/*"]')
    found = cli_json(*command, "--config", "cup.toml", "greedy", "random")
    assert found["game"] == "ireland"
    assert {row["name"] for row in found["standings"]} == {"greedy", "random"}


def test_the_command_line_names_another_game_than_the_config():
    Path("cup.toml").write_text('game = "ireland"\nbots = ["greedy", "random"]\ngames = 2')
    assert cli_json("run", "--config", "cup.toml", "switchboard")["game"] == "switchboard"


@pytest.mark.parametrize("hosting", [(), ("--isolate",)])
@pytest.mark.slow_after_first
def test_cpu_time_leaves_out_waiting(hosting):
    work = "end = time.process_time() + 0.002\nwhile time.process_time() < end: pass\n"
    write_bot("napper.py", f"{work}time.sleep(0.02); return view.legal[0]")
    results = cli_json("run", "ireland", "napper.py", "random", "--games", 2, "--max-turns", 8, "--jobs", 1, *hosting)
    row = row_of(results, "napper")
    assert 0.0015 < row["mean_cpu_time"] < row["mean_time"] - 0.015


THREADED = """
import threading, dicecourt

threading.Thread(target=threading.Event().wait, daemon=True).start()
print(dicecourt.run_tournament("ireland", ["greedy", "random"], games=4, seed=1, jobs=1).games)
"""


def test_a_program_with_threads_gets_no_warning_about_forks():
    """Python 3.12 to 3.14 show that warning, and 3.15 raises it under `-W error`."""
    done = subprocess.run([sys.executable, "-W", "always", "-c", THREADED], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("4\n", "")
