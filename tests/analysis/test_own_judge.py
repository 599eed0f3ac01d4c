"""`--judge`, and what becomes of stored and published figures when the judge is another."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, cli, cli_json, row_of, write_bot

import dicecourt
from dicecourt.core.engine.network import read_weights
from dicecourt.games.switchboard import judge as switchboard

RUN = (
    "run",
    "ireland",
    "a=greedy",
    "b=greedy",
    "--games",
    4,
    "--seed",
    1,
    "--jobs",
    1,
    "--max-turns",
    12,
    "--adjust-luck",
)
SAMPLES_1_1 = ROOT / "tests/release/samples/1.1"


def write_judge(body="return state.estimate()", top="", path="mine.py"):
    Path(path).write_text(
        f"from dicecourt import Judge\n{top}\nclass Mine(Judge):\n    def chances(self, state):\n        {body}\n"
    )


def publish(*words):
    results = cli_json(*words, "--log", "log.txt")
    Path("results.json").write_text(json.dumps(results))
    return results


def test_it_is_used_recorded_and_repeated():
    write_judge("print('thinking'); return state.estimate()")
    more = "--no-pairing", "--games", 6
    own, usual = cli_json(*RUN, *more, "--judge", "mine.py", "--jobs", 2), cli_json(*RUN, *more)
    assert own["digest"] == usual["digest"]
    assert own["setup"]["judge"].startswith("sha256:")
    assert row_of(own, "a")["adjusted_score"] not in (row_of(usual, "a")["adjusted_score"], row_of(own, "a")["score"])
    assert "--adjust-luck --judge mine.py" in own["command"]


def test_what_it_prints_is_not_taken_for_an_entrants():
    write_judge("print('peeking'); print('peeking', file=sys.stderr); return state.estimate()", "import sys")
    done = cli(*RUN, "--max-turns", 1, "--judge", "mine.py", "--out", "run")
    assert "peeking" in done.stderr
    assert "[a] " not in done.stderr
    assert "[b] " not in done.stderr
    assert b"peeking" not in Path("run/run.sqlite").read_bytes()


@pytest.mark.slow
def test_a_judge_that_favours_one_entrant_adds_no_bias():
    write_judge(
        "mine = state.view(state.names.index('a')).tokens[state.names.index('a')]\n"
        "        return [(0.9 if mine and '-' in mine else 0.2) * (name == 'a') for name in state.names]"
    )
    more = "--games", 300, "--max-turns", 4, "--no-pairing", "--judge", "mine.py"
    row = row_of(cli_json(*RUN, *more), "a")
    assert row["score"] == 0.5 != row["adjusted_score"]
    assert row["adjusted_low"] < 0.5 < row["adjusted_high"]


def test_the_hash_covers_its_helpers_and_data_but_not_its_name():
    def version(file="mine.py"):
        return cli_json(*RUN, "--max-turns", 1, "--judge", file)["setup"]["judge"]

    Path("helper.py").write_text("DATA = 'weights.txt'\n")
    Path("weights.txt").write_text("1")
    write_judge(top="import helper")
    versions = [version()]
    assert version(shutil.copy("mine.py", "renamed.py")) == versions[0]
    for file in ("weights.txt", "helper.py", "mine.py"):
        Path(file).write_text(Path(file).read_text() + "\n")
        versions.append(version())
    assert len(set(versions)) == 4


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "mine.py:5: ZeroDivisionError"),
        ("raise SystemExit", "mine.py:5: SystemExit"),
        ("return (", "mine.py:5: SyntaxError"),
        ("return 0.5", "chances() must give a number for each seat, not 0.5"),
        ("return [1.0]", "a number for each seat, not [1.0]"),
        ("return ['a', 'b']", "a number for each seat"),
        ("return [float('nan')] * 2", "a number for each seat"),
        ("return {0: 0.5, 1: 0.5}", "a number for each seat"),
        ("return [60, 40]", "from 0 to 1"),
    ],
)
def test_a_faulty_judge_stops_the_work_and_is_named(body, message):
    write_judge(body)
    complaint = cli(*RUN, "--judge", "mine.py", status=2).stderr
    assert message in complaint
    assert complaint.startswith(f"error: {Path('mine.py').absolute()}")
    cli(*RUN, "--log", "log.txt")
    assert message in cli("analyse", "log.txt", "--game", 1, "--judge", "mine.py", status=2).stderr


def test_misuse_is_refused():
    assert "mine.py: no such file" in cli(*RUN, "--judge", "mine.py", status=2).stderr
    write_bot("mine.py")
    assert "no subclass of dicecourt.Judge" in cli(*RUN, "--judge", "mine.py", status=2).stderr
    write_judge(top="class Other(Judge):\n    def chances(self, state): ...")
    assert "2 judges, Other and Mine" in cli(*RUN, "--judge", "mine.py", status=2).stderr
    write_judge()
    assert "--judge goes with --adjust-luck" in cli(*RUN[:-1], "--judge", "mine.py", status=2).stderr
    assert "--judge goes with --analyse" in cli("replay", "log.txt", "--judge", "mine.py", status=2).stderr
    cli(*RUN, "--judge", "mine.py", "--log", "mine.py", status=2)
    assert "class Mine" in Path("mine.py").read_text()


def test_a_slow_judge_is_not_charged_to_a_bot_and_cannot_change_the_game():
    write_bot("first.py", "return view.legal[0]")
    run = "run", "ireland", "first.py", "greedy", "--games", 2, "--seed", 1, "--max-turns", 1, "--move-time", 0.1
    write_judge(
        "time.sleep(0.002); state.outcomes() or state.apply(state.legal[0], False); return [0.5, 0.5]", "import time"
    )
    assert cli_json(*run, "--adjust-luck", "--judge", "mine.py", "--strict")["digest"] == cli_json(*run)["digest"]


def test_analysis_uses_it():
    cli(*RUN, "--log", "log.txt", "--max-turns", 6, "--games", 2)
    write_judge("return [0.25, 0.75]")
    game = cli_json("analyse", "log.txt", "--judge", "mine.py", "--jobs", 2)["games"][0]
    assert game["judge"].startswith("sha256:")
    assert game["steps"][-2]["chances"] == [0.25, 0.75]
    cli("replay", "log.txt", "--analyse", "--judge", "mine.py", "--html", "own.html")
    assert "[0.25,0.75]" in Path("own.html").read_text().replace(" ", "")


def test_a_stored_run_keeps_its_own_judge():
    write_judge()
    cli(*RUN, "--judge", "mine.py", "--out", "out")
    assert cli_json("run", "--out", "out")["setup"]["judge"].startswith("sha256:")
    write_judge("return [0.5, 0.5]")
    assert "the judge of --adjust-luck is sha256:" in cli(*RUN, "--judge", "mine.py", "--out", "out", status=2).stderr


@pytest.mark.parametrize(
    "words",
    [
        RUN,
        pytest.param(
            (
                "run",
                "switchboard",
                "frail.py",
                "greedy",
                "random",
                "--games",
                6,
                "--on-forfeit",
                "play-on",
                "--adjust-luck",
            ),
            marks=pytest.mark.slow,
        ),
        pytest.param(("run", "ireland", "frail.py", "greedy", "--games", 4, "--adjust-luck"), marks=pytest.mark.slow),
        ("league", "ireland", "frail.py", "greedy", "expert", "--rounds", 2, "--out", "league", "--adjust-luck"),
    ],
)
def test_verify_recomputes_adjusted_figures_and_catches_an_edit(words):
    write_bot("frail.py", "assert view.turns < 9; return view.legal[0]")
    results = publish(*words, "--seed", 1, "--max-turns", 60)
    assert not any("luck" in note for note in cli_json("verify", "log.txt", "results.json", "--jobs", 2)["notes"])
    results["standings"][0]["adjusted_score"] += 0.001
    Path("results.json").write_text(json.dumps(results))
    assert "adjusted_score" in cli("verify", "log.txt", "results.json", status=1).stdout
    assert "not confirmed: --skip-luck" in cli("verify", "log.txt", "results.json", "--skip-luck").stdout


def test_verify_needs_the_runs_own_judge():
    write_judge()
    publish(*RUN, "--judge", "mine.py")
    assert "give its file with --judge" in cli("verify", "log.txt", "results.json").stdout
    assert cli_json("verify", "log.txt", "results.json", "--judge", "mine.py")["notes"] == []
    write_judge("return [0.5, 0.5]")
    assert "this judge is sha256:" in cli("verify", "log.txt", "results.json", "--judge", "mine.py", status=2).stderr


def test_verify_says_that_it_lacks_release_1_1s_judge():
    found = dicecourt.verify_log(SAMPLES_1_1 / "league/log.txt.gz", SAMPLES_1_1 / "league/results.json")
    assert found.ok
    assert "they come from the judge 'switchboard-1-" in found.notes[0]


def test_shards_of_two_built_in_judges_merge(monkeypatch):
    run = {"games": 8, "seed": 1, "jobs": 1, "max_turns": 30, "adjust_luck": True}
    one = dicecourt.run_tournament("switchboard", ["greedy", "random"], shard=(1, 2), out="one", **run)
    Path("other.weights").write_bytes(b"\1\0" + read_weights(switchboard.WEIGHTS)[2:])
    monkeypatch.setattr(switchboard, "WEIGHTS", Path("other.weights").absolute())
    two = dicecourt.run_tournament("switchboard", ["greedy", "random"], shard=(2, 2), out="two", **run)
    merged = dicecourt.load_results(["one", "two"])
    assert merged.setup.judge == "+".join(sorted([one.setup.judge, two.setup.judge]))
    scores = [next(row.adjusted_score for row in each.standings if row.name == "greedy") for each in (one, two, merged)]
    assert scores[2] == pytest.approx((scores[0] + scores[1]) / 2)


@pytest.mark.slow
def test_a_judge_that_ends_its_process_costs_no_bot_a_game():
    write_bot("first.py", "return view.legal[0]")
    write_judge("return os._exit(3) if state.turns > 3 else [0.5, 0.5]", "import os")
    run = "run", "ireland", "first.py", "greedy", "--games", 2, "--jobs", 1, "--adjust-luck", "--judge", "mine.py"
    assert "no bot is to blame" in cli(*run, status=2).stderr


def test_data_that_changes_between_two_calls_is_read_again():
    write_judge("return [FIRST, 1 - FIRST]", "FIRST = float(open('first.txt').read())")
    cli(*RUN, "--log", "log.txt", "--max-turns", 2)
    for first in (0.25, 0.75):
        Path("first.txt").write_text(str(first))
        (game,) = dicecourt.analyse_transcripts("log.txt", game=1, judge="mine.py").games
        assert game.steps[-2].chances[0] == first
