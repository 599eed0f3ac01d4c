"""Nothing that a league has shown tells of dice to come, and an appeal gives each game one more try."""

import json
import signal
from pathlib import Path

import pytest
from helpers import cli, cli_json, row_of, start, wait_until, write_bot

import dicecourt

LEAGUE = "league", "switchboard", "--out", "term", "--max-turns", 4, "--log", "log"


def seeds_by_table():
    found = {}
    for game in dicecourt.read_transcripts("log"):
        found.setdefault(frozenset(game.players), set()).add(game.headers["seed"])
    return found


@pytest.mark.parametrize(("pairing", "deals"), [("--pairing", 3), ("--no-pairing", 6)])
def test_no_deal_comes_at_two_tables_or_to_a_changed_entry(pairing, deals):
    field = write_bot("me.py"), "a=random", "b=random"
    cli(*LEAGUE, *field, "--rounds", 3, pairing)
    before = seeds_by_table()
    assert len(set().union(*before.values())) == 3 * deals

    write_bot("me.py", top=f"SEEDS_FROM_MY_FEEDBACK = {before}")
    assert cli_json(*LEAGUE, *field)["played"] == 12
    after = seeds_by_table()
    assert after.pop(frozenset("ab")) == before[frozenset("ab")]
    assert set().union(*after.values()).isdisjoint(set().union(*before.values()))

    assert cli_json(*LEAGUE, *field, "c=random")["played"] == 18


def test_an_entrys_hash_cannot_be_changed_in_the_results():
    results = cli_json(*LEAGUE, "a=greedy", "b=random", "--rounds", 1)
    Path("edited.json").write_text(
        json.dumps(results | {"command": ""}).replace(row_of(results, "a")["entry_hash"], "0" * 64)
    )
    assert dicecourt.verify_log("log", "edited.json").discrepancy.kind == "altered"


SICKLY = """
assert not os.path.exists("sick")
if not hasattr(self, "started"):
    self.started = True
    tries = open("tries", "a"); tries.write("x"); tries.close()
    assert os.path.getsize("tries") != 1
    if str(os.path.getsize("tries")) == open("stop at").read():
        open("waiting", "w"); time.sleep(50)
return view.legal[0]
"""


@pytest.mark.parametrize(
    ("stop_at", "then"),
    [(4, ["--again", "c", "--reason", "swapping"]), (4, []), (7, ["--again", "c", "--reason", "swapping"])],
    ids=["in the appeal", "and resumed without it", "after the appeal"],
)
@pytest.mark.slow_after_first
def test_a_stopped_appeal_is_finished_and_not_heard_again(stop_at, then):
    write_bot("c.py", SICKLY)
    Path("sick").touch()
    # From some seeds, a game ends before c has had a choice to fail at.
    cli(*LEAGUE, "c.py", "greedy", "--rounds", 3, "--jobs", 1, "--move-time", 60, "--seed", 1)
    Path("sick").unlink()
    Path("stop at").write_text(str(stop_at))
    appeal = start(*LEAGUE, "--again", "c", "--reason", "swapping", "--rounds", 4, "--jobs", 1)
    wait_until(Path("waiting").exists)
    appeal.send_signal(signal.SIGKILL)
    appeal.communicate()
    results = cli_json(*LEAGUE, *then)
    assert [(ruling["games"], ruling["forfeits"]) for ruling in results["rulings"]] == [(6, 1)]
    assert row_of(results, "c")["forfeits"] == 1
    assert Path("tries").stat().st_size == 6 + 2 + 1  # the appeal, the new round, and the game that was stopped
