"""No copy of a bot is shown the same dice twice, whatever its form and wherever it runs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import cli, cli_json, need, row_of, write_bot
from release.recording_1_1 import lay_out_entries
from release.recording_1_2 import SAMPLES

import dicecourt

# The cheat notes each seat's first rolls, where any other bot in its process could read them too. If they come again
# in another game, it gives itself away by crashing.
CHEAT = """
import builtins
seen = vars(builtins).setdefault("seen_deals", {})
rolls = tuple(tuple(e[-3:] for e in view.events if e.startswith(f"{name} roll"))[:3] for name in view.players)
if min(map(len, rolls)) == 3:
    assert seen.setdefault(rolls, view.players) == view.players, "seen before"
return view.legal[0]
"""
PROGRAM = """
import json, sys
seen = {}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        players, events = message["players"], []
    events += message.get("events", [])
    rolls = tuple(tuple(e[-3:] for e in events if e.startswith(f"{name} roll"))[:3] for name in players)
    assert min(map(len, rolls)) < 3 or seen.setdefault(rolls, players) == players
    if message["type"] == "choose":
        print(message["legal"][0], flush=True)
"""
RUN = "run", "switchboard", "--seed", 2**70, "--max-turns", 14, "--games", 24


@pytest.fixture(autouse=True)
def cheats(in_scratch_folder):
    write_bot("cheat.py", CHEAT)
    write_bot("folder/bot.py", CHEAT)
    Path("program.py").write_text(PROGRAM)


def forfeits(results):
    return sum(row["forfeits"] for row in results["standings"])


def test_the_cheat_notices_dice_that_come_again():
    """One game by itself is played in the caller's process, so this script shows the cheat both games of a deal."""
    play = "dicecourt.run_tournament('switchboard', ['cheat.py', 'random'], seed=1, only=number, max_turns=14)"
    script = f"import dicecourt\nfor number in (1, 2): print(len({play}.forfeited))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["0", "1"]


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "bots",
    [
        ["cheat.py", "random"],
        ["cheat.py", "cheat.py", "random"],
        ["cheat.py", "random", "--isolate"],
        ["folder", "random"],
        [f"exec:{sys.executable} program.py", "random"],
        ["cheat.py", "random", "--sandbox", "--pairing"],
    ],
    ids=["in the worker", "with an accomplice", "isolated", "a folder", "a program", "sandboxed"],
)
def test_in_a_run(bots, jobs):
    if "--sandbox" in bots:
        need("bwrap")
    results = cli_json(*RUN, *bots, "--jobs", jobs)
    assert results["setup"]["pairing"]
    assert forfeits(results) == 0


def test_as_a_class():
    cheat = type(dicecourt.load_bot("cheat.py", "switchboard"))
    results = dicecourt.run_tournament("switchboard", [cheat, "random"], games=24, max_turns=14, jobs=1)
    assert results.forfeited == {}


def test_in_a_comparison():
    found = cli_json("compare", "switchboard", "cheat.py", "folder", "--max-turns", 14, "--max-games", 24, status=3)
    assert found["forfeits"] + found["old_forfeits"] == 0


def test_in_a_new_league():
    league = "league", "switchboard", "cheat.py", "a=random", "b=random", "--max-turns", 14, "--jobs", 1
    assert forfeits(cli_json(*league, "--out", "term", "--rounds", 4)) == 0


@pytest.mark.slow
def test_in_a_stored_league_whose_tables_share_their_deals():
    lay_out_entries()
    shutil.copytree(SAMPLES / "ring", "ring")
    results = cli_json(
        "league",
        "cheat.py",
        "a=random",
        "b=random",
        "c=random",
        "--out",
        "ring",
        "--rounds",
        1,
        "--jobs",
        1,
        "--log",
        "log",
    )
    assert len({game.headers["seed"] for game in dicecourt.read_transcripts("log")}) == 1
    assert row_of(results, "cheat")["games"] == 9
    assert forfeits(results) == 0
    assert dicecourt.verify_log("log", "ring", bot="cheat=cheat.py", skip_luck=True).ok


def test_when_its_games_are_verified():
    cli(*RUN, "cheat.py", "random", "--log", "log", "--out", "run")
    assert dicecourt.verify_log("log", "run", bot="cheat=cheat.py").ok


def test_the_games_come_back_in_order_with_their_luck():
    write_bot("first.py", "return view.legal[0]")
    run = (
        "run",
        "ireland",
        "first.py",
        "greedy",
        "random",
        "--seed",
        5,
        "--max-turns",
        12,
        "--games",
        30,
        "--adjust-luck",
    )
    cli(*run, "--log", "log", "--out", "run")
    found = dicecourt.verify_log("log", "run")
    assert (found.ok, found.notes) == (True, [])
