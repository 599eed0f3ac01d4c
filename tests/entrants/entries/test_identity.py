"""Nothing that one entrant does, and no arrival or departure, changes another's label or hands over a history."""

import glob
import shlex
import shutil
import warnings
from pathlib import Path

import pytest
from awkward import bot, zip_of
from helpers import cli, cli_json, write_bot

import dicecourt
from dicecourt import DicecourtError
from dicecourt.tournament.stored import stored_manifest

pytestmark = pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
SMALL = {"seed": 1, "jobs": 1, "max_turns": 4, "pairing": False}


def league(*bots, **more):
    results = dicecourt.run_league("ireland", bots, out="term", rounds=1, skip_broken=True, **SMALL | more)
    run_info = stored_manifest("term").run_info  # the results withhold the paths
    return dict(zip(run_info.sources, run_info.labels, strict=True)), results.played


def hand_in(path, step=1):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(zip_of({"bot.py": bot(step)}))


def test_a_broken_or_renamed_entry_renames_nobody():
    for name in ("ann", "bob"):
        Path(f"{name}.py").write_text(bot(1))
    assert league("ann.py", "bob.py", "greedy")[0] == {"ann.py": "ann", "bob.py": "bob", "greedy": "greedy"}
    Path("bob.py").write_text("def (")
    assert league("ann.py", "bob.py", "greedy") == ({"ann.py": "ann", "greedy": "greedy"}, 0)
    write_bot("bob.py", members="name = 'ann'")
    assert league("./ann.py", "bob.py", "greedy")[0] == {"./ann.py": "ann", "bob.py": "bob", "greedy": "greedy"}


@pytest.mark.slow
def test_arrivals_and_departures_hand_over_nothing():
    for name in ("bob", "cat"):
        hand_in(f"in/{name}/bot.zip")
    first = league(*glob.glob("in/*/bot.zip"), "random")[0]
    hand_in("in/ann/bot.zip")
    second = league(*glob.glob("in/*/bot.zip"), "random")[0]
    assert first.items() < second.items()
    shutil.rmtree("in/bob")
    hand_in("in/abe/bot.zip")
    assert league(*glob.glob("in/*/bot.zip"), "random")[0]["in/abe/bot.zip"] not in second.values()
    with pytest.raises(DicecourtError, match=r"bot_2 is given to in/abe/bot\.zip, but it is in/cat/bot\.zip"):
        league("bot_2=in/abe/bot.zip", "in/cat/bot.zip")


@pytest.mark.slow
def test_a_class_that_moves_together_keeps_its_labels():
    for week in (1, 2):
        for name in ("ann", "bob"):
            hand_in(f"week{week}/{name}.zip", week)
        assert sorted(league(*glob.glob(f"week{week}/*"))[0].values()) == ["ann", "bob"]


def test_a_student_cannot_be_the_anchor():
    write_bot("a/bot.py")
    Path("a/bot.toml").write_text("name = 'greedy'")
    assert league("./a", "greedy", anchor="greedy")[0] == {"./a": "greedy_2", "greedy": "greedy"}
    shutil.rmtree("term")
    league("./a", "random")
    with pytest.raises(DicecourtError, match=r"greedy is the label of \./a, and not of the bot greedy"):
        league("./a", "random", "greedy", anchor="greedy")


@pytest.mark.slow
def test_finalists_keep_their_own_sources_and_the_anchor_is_none():
    for name in ("ann", "bob"):
        hand_in(f"{name}.zip")
    field = ["ann.zip", "bob.zip", "greedy"]
    heats = dicecourt.run_tournament(
        "ireland", field, games=6, out="heats", anchor="greedy", **SMALL | {"max_turns": 300}
    )
    assert heats.standings[0].name == "greedy"
    for bots in ([], field):
        final = dicecourt.run_tournament("ireland", bots, top=2, from_="heats", games=2, **SMALL)
        assert {row.name: row.source for row in final.standings} == {"ann": "ann.zip", "bob": "bob.zip"}
    hand_in("ann.zip", 2)
    with pytest.raises(DicecourtError, match=r"changed or missing .* ann"):
        dicecourt.run_tournament("ireland", field, top=2, from_="heats", games=2, **SMALL)


def test_repeating_an_old_call_changes_nothing_that_is_stored():
    old = cli_json("league", "ireland", "greedy", "random", "--out", "term", "--rounds", 1, "--jobs", 1)
    cli("league", "ireland", "greedy", "random", "c=random", "--out", "term", "--rounds", 2, "--jobs", 1)
    stored = Path("term/run.sqlite").read_bytes()
    for more in ([], ["--out", "term"]):
        assert cli_json(*shlex.split(old["command"])[1:], *more)["digest"] == old["digest"]
    assert Path("term/run.sqlite").read_bytes() == stored


def test_the_columns_add_up():
    write_bot("bad.py", "1 / 0")
    with warnings.catch_warnings(action="ignore"):
        rows = dicecourt.run_tournament("ireland", ["greedy", "bad.py"], games=4, **SMALL).standings
    assert [(row.wins, row.rival_forfeits, row.forfeits, row.score) for row in rows] == [(0, 4, 0, 1), (0, 0, 4, 0)]
    assert "rival forfeits" in cli("run", "ireland", "greedy", "bad.py", "--games", 2).stdout
