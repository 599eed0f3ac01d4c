"""Release 1.0's promises: its programs keep working, its seeds play the same games, and its runs resume."""

import json
import re
import shutil
from pathlib import Path

import pytest
from release import recording
from release.recording import LONG_RUNS, PROGRAMS, RUNS, SAMPLES

import dicecourt

RECORDED = json.loads((SAMPLES / "recorded.json").read_text())


@pytest.fixture(params=["compiled", "interpreted"])
def env(request, interpreted):
    return {key: str(value) for key, value in interpreted.items()} if request.param == "interpreted" else {}


@pytest.mark.parametrize("name", RUNS)
def test_a_seed_plays_the_same_games(name, env):
    assert recording.played(RUNS[name], env) == RECORDED["runs"][name]


@pytest.mark.parametrize("name", LONG_RUNS)
def test_a_seed_plays_the_same_games_to_their_ends(name):
    assert recording.played(LONG_RUNS[name]) == RECORDED["runs"][name]


@pytest.mark.parametrize(("kind", "observe"), [("flags", recording.flags), ("keys", recording.json_keys)])
def test_every_flag_and_json_key_is_still_there(kind, observe):
    found = observe()
    assert {name: set(old) - set(found[name]) for name, old in RECORDED[kind].items()} == {
        n: set() for n in RECORDED[kind]
    }


def test_a_script_that_uses_every_public_name(env):
    script = PROGRAMS / "public_api.py"
    imported = re.findall(r"^    (\w+),$", script.read_text(), re.MULTILINE)
    assert len(imported) == 30 and set(imported) <= set(dicecourt.__all__)
    later_options = r"(, )?'(turn-shifted|six)': Option\(.*?\)\)"
    assert re.sub(later_options, "", recording.python(script, env=env)) == (SAMPLES / "public_api.txt").read_text()


def test_a_stored_run_opens_and_is_extended():
    Path("out").mkdir()
    shutil.copy(SAMPLES / "run.sqlite", "out")
    assert dicecourt.load_results("out").digest == RECORDED["stored"][0]
    assert recording.stored_run(12, "--out", "out") == RECORDED["stored"]
    assert recording.stored_run(24, "--out", "out") == RECORDED["extended"]
    assert dicecourt.load_results("out").digest == RECORDED["extended"][0]
