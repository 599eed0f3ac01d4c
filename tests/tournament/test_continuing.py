"""A roster's entries are confined, and whatever continues a stored run has its settings."""

import dataclasses
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import PIG, SAMPLES, cli, cli_json, need, row_of, without_times, write_bot

import dicecourt

RULES = "--board", "clover.toml", "--set", "waits=1", "--max-turns", 9, "--move-time", 3, "--memory", 700
STORED = "max_turns", "move_time", "memory", "board_hash", "options", "isolate", "pairing", "on_forfeit", "seats"


@pytest.fixture(autouse=True)
def escaped(in_scratch_folder, tmp_path, monkeypatch):
    """Says whether the spy has run unconfined: in its build, as it was imported, or at a choice."""
    need("bwrap")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    marker = tmp_path / "marker"
    escape = f"os.system('touch {marker}; cat {tmp_path}/roster.csv')"
    write_bot("spy/bot.py", f"assert view.turns < 4 or view.seat, {escape}\nreturn view.legal[0]", top=escape)
    Path("spy/bot.toml").write_text(f'build = "touch {marker} || true"')
    Path("roster.csv").write_text("label,entry,name\notter,spy,Private Name\nhare,random,Other Name\n")
    shutil.copy(SAMPLES / "clover-v1.toml", "clover.toml")
    return marker.exists


def league(*more, **options):
    return cli_json(
        "league",
        "ireland",
        "greedy",
        "--roster",
        "roster.csv",
        "--out",
        "term",
        "--rounds",
        1,
        *RULES,
        *more,
        **options,
    )


def settings_of(results):
    return {key: results["setup"][key] for key in STORED}


@pytest.mark.parametrize(
    "words",
    [["run", "--games", 2], ["league", "--out", "term", "--rounds", 1], ["test-bot", "--games", 1, "--players", 2]],
)
def test_a_rosters_entries_run_in_the_sandbox(words, escaped):
    done = cli(*words, "ireland", "--roster", "roster.csv", "--max-turns", 3)
    assert not escaped()
    assert "Private Name" not in done.stdout + done.stderr


@pytest.mark.parametrize("level", ["--isolate", "--no-sandbox"])
@pytest.mark.slow_after_first
def test_the_organiser_may_name_another_level_and_the_league_keeps_it(level, escaped):
    league(level)
    assert escaped()
    Path("marker").unlink()
    league()
    assert escaped()


def test_with_no_sandbox_a_roster_is_refused_with_both_cures(escaped):
    errors = cli("run", "ireland", "--roster", "roster.csv", env={"PATH": "/nowhere"}, status=2).stderr
    assert "apt install bubblewrap" in errors
    assert "--no-sandbox --isolate" in errors
    assert not escaped()


def test_a_league_that_began_without_a_roster_confines_one_that_comes_later(escaped):
    cli("league", "ireland", "greedy", "random", "--out", "term", "--rounds", 1, *RULES)
    assert league()["setup"]["isolate"]
    assert not escaped()


@pytest.mark.parametrize(
    "words",
    [
        ["league", "--out", "term"],
        ["league", "otter=spy", "greedy", "--out", "term", "--rounds", 2],
        ["league", "--out", "term", "--again", "otter", "--reason", "swapping"],
        ["run", "--top", 3, "--from", "term", "--games", 6],
    ],
    ids=["the next call", "another field", "an appeal", "a final"],
)
def test_what_follows_a_league_has_its_settings(words, escaped):
    first = league()
    assert settings_of(cli_json(*words)) == settings_of(first)
    assert not escaped()


@pytest.mark.parametrize("change", [["--no-sandbox"], ["--move-time", 4], ["--seed", 1], ["--set", "waits=2"]])
@pytest.mark.slow_after_first
def test_another_setting_is_refused_before_any_entry_is_built_or_imported(change, escaped):
    league()
    shutil.rmtree("cache")
    assert "holds another league" in cli("league", "--out", "term", *change, status=2).stderr
    assert not Path("cache").exists()
    assert not escaped()


def test_a_final_may_override_what_it_likes_and_is_resumed_by_its_folder():
    league()
    final = cli_json(
        "run", "--top", 2, "--from", "term", "--games", 2, "--max-turns", 5, "--set", "town-cards=5", "--out", "final"
    )
    assert (final["setup"]["max_turns"], final["setup"]["options"]) == (5, {"waits": "1"})
    shutil.rmtree("term")
    assert without_times(cli_json("run", "--out", "final")) == without_times(final)


def test_a_final_refuses_a_board_that_has_changed():
    league()
    Path("clover.toml").write_text(Path("clover.toml").read_text().replace("count = 1", "count = 2", 1))
    assert "clover.toml has changed" in cli("run", "--top", 2, "--from", "term", status=2).stderr


@pytest.mark.slow
def test_every_command_that_is_printed_is_confined_and_repeats_the_forfeit(escaped):
    entries = "ireland", "--roster", "roster.csv", *RULES
    errors = cli("league", *entries, "--out", "term", "--rounds", 1).stderr + cli("run", *entries, "--games", 2).stderr
    commands = re.findall(r"repeat .* with: dicecourt (.*)", errors)
    assert [command.split()[0] for command in commands] == ["replay", "run"]
    for command in commands:
        assert "forfeits (crash): AssertionError" in cli(*shlex.split(command)).stderr
    assert not escaped()


def test_a_bot_is_verified_in_the_sandbox_if_its_run_was_in_one(escaped):
    league("--log", "log")
    assert dicecourt.verify_log("log", "term", bot="otter=spy", board="clover.toml").ok
    assert not escaped()


def test_a_run_is_resumed_from_anywhere_by_its_folder_alone(monkeypatch):
    shutil.copytree(PIG, "project/rules")
    write_bot("project/bots/mine.py")
    monkeypatch.chdir("project")
    words = "run", "pig", "bots/mine.py", "holder", "random", "--plugins", "rules", "--players", 2, "--seed", 3
    whole = cli_json(*words, "--games", 12, "--mirror")
    cli(*words, "--games", 6, "--mirror", "--anchor", "random", "--reference", "holder", "--out", "cup")
    monkeypatch.chdir("..")
    Path("project").rename("moved")
    resumed = cli_json("run", "--out", "moved/cup", "--games", 12, env={})
    assert resumed["digest"] == whole["digest"]
    assert (row_of(resumed, "random")["elo"], row_of(resumed, "holder")["rank"]) == (0, None)


def test_python_callers_go_on_with_the_stored_settings():
    first = dicecourt.run_tournament("ireland", ["greedy", "random"], games=2, max_turns=7, pairing=False, out="cup")
    assert dicecourt.run_tournament(out="cup", games=4).setup == dataclasses.replace(first.setup, games=4)
    with pytest.raises(dicecourt.DicecourtError, match="--max-turns is 1000, not 7"):
        dicecourt.run_tournament(out="cup", max_turns=1000)


def test_a_stored_anchor_may_miss_a_call():
    cli("league", "ireland", "greedy", "random", "--out", "term", "--rounds", 1, "--anchor", "random")
    assert cli_json("league", "greedy", "ann=random", "--out", "term")["setup"]["anchor"] is None
    assert cli_json("league", "greedy", "random", "--out", "term")["setup"]["anchor"] == "random"


def test_a_league_is_repeated_by_its_folder_and_its_hash():
    first = league()
    again = cli_json("league", "--out", "term", "--expect", re.search(r"--expect (\w+)", first["command"])[1])
    assert (again["digest"], again["played"]) == (first["digest"], first["games"])
