"""Release 1.0's promises: its programs keep working, its seeds play the same games, and its runs resume."""

import json
import re
import shutil
from pathlib import Path

import pytest
from release import recording
from release.marks import with_slow_marks
from release.recording import LONG_RUNS, PROGRAMS, RUNS, SAMPLES

import dicecourt

RECORDED = json.loads((SAMPLES / "recorded.json").read_text())


@pytest.fixture(params=["compiled", pytest.param("interpreted", marks=pytest.mark.slow)])
def env(request):
    if request.param == "compiled":
        return {}
    return {key: str(value) for key, value in request.getfixturevalue("interpreted").items()}


@pytest.mark.parametrize("name", with_slow_marks(RUNS, slow=r" [46]$|switchboard reader"))
def test_a_seed_plays_the_same_games(name, env):
    assert recording.played(RUNS[name], env) == RECORDED["runs"][name]


@pytest.mark.parametrize("name", ["switchboard greedy 2", "ireland greedy 2"])
@pytest.mark.parametrize("env", ["interpreted"], indirect=True)
def test_the_interpreted_engine_plays_each_game_alike(name, env):
    assert recording.played(RUNS[name], env) == RECORDED["runs"][name]


@pytest.mark.parametrize("name", with_slow_marks(LONG_RUNS, slow=r" 4|expert|search|reader"))
def test_a_seed_plays_the_same_games_to_their_ends(name):
    assert recording.played(LONG_RUNS[name]) == RECORDED["runs"][name]


def test_every_flag_is_still_there():
    assert recording.lost(RECORDED["flags"], recording.flags()) == []


def test_every_json_key_is_still_there():
    recorded = {name: keys for name, keys in RECORDED["keys"].items() if name != "bench"}
    assert recording.lost(recorded, recording.json_keys()) == []


@pytest.mark.slow
def test_every_json_key_of_bench_is_still_there():
    assert recording.lost({"bench": RECORDED["keys"]["bench"]}, recording.bench_keys()) == []


def test_a_script_that_uses_every_public_name(env):
    script = PROGRAMS / "public_api.py"
    imported = re.findall(r"^    (\w+),$", script.read_text(), re.MULTILINE)
    assert len(imported) == 30
    assert set(imported) <= set(dicecourt.__all__)
    later_options = r"(, )?'(turn-shifted|six)': (Option\(.*?\)\)|'\w+')"
    assert re.sub(later_options, "", recording.python(script, env=env)) == (SAMPLES / "public_api.txt").read_text()


def test_a_stored_run_opens_and_is_extended():
    Path("out").mkdir()
    shutil.copy(SAMPLES / "run.sqlite", "out")
    assert dicecourt.load_results("out").digest == RECORDED["stored"][0]
    assert recording.stored_run(12, "--out", "out") == RECORDED["stored"]
    assert recording.stored_run(24, "--out", "out") == RECORDED["extended"]
    assert dicecourt.load_results("out").digest == RECORDED["extended"][0]
