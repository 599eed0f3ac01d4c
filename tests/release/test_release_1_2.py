"""Release 1.2's promises: its seeds play the same games, and what it stored still opens, resumes and verifies."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import cli_json, need
from release import recording_1_1, recording_1_2
from release.marks import with_slow_marks
from release.recording_1_2 import COMMANDS, LATER_CALL, SAMPLES, STORED, played

import dicecourt

RECORDED = json.loads((SAMPLES / "recorded.json").read_text())
PUBLISHED = ["run", "ring", "term"]


@pytest.fixture(autouse=True)
def stored(in_scratch_folder):
    recording_1_1.lay_out_entries()
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("name", with_slow_marks(COMMANDS, slow="twice|sandbox"))
def test_a_seed_plays_the_same_games(name):
    need("bwrap")
    assert played(COMMANDS[name]) == RECORDED["observed"][name]


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_folder_gives_the_figures_that_were_published(name):
    def figures(results):
        changed = "source", "rank_low", "rank_high"  # one may now be withheld, and the others are new
        rows = [{key: value for key, value in row.items() if key not in changed} for row in results["standings"]]
        return recording_1_1.plain([results["digest"], rows, results["pairs"], results["rulings"]])

    assert figures(cli_json("report", name)) == figures(json.loads(Path(name, "results.json").read_text()))


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("results", ["results.json", pytest.param(".", marks=pytest.mark.slow)])
def test_published_results_still_verify(name, results):
    assert dicecourt.verify_log(
        f"{name}/log.txt.gz", Path(name, results), board="clover.toml" if name == "run" else ()
    ).ok


@pytest.mark.parametrize("name", with_slow_marks(STORED, slow="half"))
def test_the_same_command_resumes(name):
    assert played(STORED[name][0], "--out", name) == RECORDED["stored"][name]


@pytest.mark.slow
def test_a_league_goes_on_with_its_own_schedule():
    assert played(LATER_CALL, "--out", "ring") == RECORDED["later call"]


@pytest.mark.slow
def test_a_leagues_published_command_repeats_it():
    published = json.loads(Path("term/results.json").read_text())
    assert cli_json(*shlex.split(published["command"])[1:])["digest"] == published["digest"]


def test_intake_knows_the_hand_ins_on_its_record():
    roster = Path("class/roster.csv").read_bytes()
    recording_1_2.lay_out_download()
    taken = cli_json("intake", "download", "--out", "class")["hand_ins"]
    assert [each["status"] for each in taken] == ["unchanged", "unchanged"]
    assert Path("class/roster.csv").read_bytes() == roster
