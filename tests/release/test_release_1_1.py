"""Release 1.1's promises: its programs keep working, its seeds play the same games, and what it stored still serves."""

import json
import re
import shutil

import pytest
from release import recording, recording_1_1
from release.marks import with_slow_marks
from release.recording_1_1 import LATER_CALL, OBSERVED, SAMPLES, STORED, plain, played

import dicecourt

RECORDED = json.loads((SAMPLES / "recorded.json").read_text())


@pytest.fixture(autouse=True)
def entries(in_scratch_folder):
    recording_1_1.lay_out_entries()


def as_recorded(found, recorded):
    """`found` without the keys that later releases have added."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {key: as_recorded(found.get(key), value) for key, value in recorded.items()}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return list(map(as_recorded, found, recorded))
    if str(found).startswith("dicecourt ") and found != recorded:
        return recorded if without_later_words(found) == without_later_words(recorded) else found
    return found


def without_later_words(command):
    """A command now spells out a league's labels, has another default for forfeits, and leaves a live folder alone."""
    return re.sub(r"(?<= )\w+=(?=\w+\.py)| --on-forfeit \S+| --out league", "", command)


def assert_same(found, recorded):
    assert as_recorded(found, recorded) == recorded


def without_luck(value):
    """New games are measured by today's judge. Stored ones keep their figures, and are compared whole."""
    if isinstance(value, dict):
        is_judged = value.get("judge") is not None
        left_out = [key for key in value if key.startswith("adjusted_") or (is_judged and key in ("judge", "llr"))]
        return {key: item is None if key in left_out else without_luck(item) for key, item in value.items()}
    return list(map(without_luck, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    "name",
    with_slow_marks(
        OBSERVED, slow=r"(master|expert) [346]|switchboard master|ireland a|limits|compare adjusted|folder|positions 4"
    ),
)
def test_a_seed_gives_the_same_games_and_figures(name):
    expected = without_luck(RECORDED["observed"][name])
    if isinstance(expected, dict) and "setup" in expected:
        expected["setup"]["on_forfeit"] = "play-on"  # the default has changed, and none of these games with it
    if name == "limits":  # its entry has a label of its own
        expected = json.loads(json.dumps(expected).replace("a=helped.py", "'a=<withheld>'").replace("helped.py", ""))
    assert_same(without_luck(OBSERVED[name]()), expected)


def test_every_name_and_parameter_in_the_manual_is_still_there():
    assert set(RECORDED["api"]) - set(recording_1_1.public_api()) == set()


def test_every_flag_is_still_there():
    assert recording.lost(RECORDED["flags"], recording.flags()) == []


def test_every_json_key_is_still_there():
    recorded = {name: keys for name, keys in RECORDED["keys"].items() if name != "bench"}
    assert recording.lost(recorded, recording.json_keys()) == []


@pytest.mark.slow
def test_every_json_key_of_bench_is_still_there():
    assert recording.lost({"bench": RECORDED["keys"]["bench"]}, recording.bench_keys()) == []


@pytest.mark.parametrize("name", ["sealed", "league", "comparison"])
def test_published_results_still_verify(name):
    shutil.copytree(SAMPLES / name, name)
    published = json.loads((SAMPLES / name / "results.json").read_text())
    reported = json.loads(recording.command("report", name, "--format", "json"))
    expected = plain(published)
    if name == "sealed":  # that release's `report` forgot the run's --anchor, which moves every rating
        assert (reported["setup"]["anchor"], expected["setup"].pop("anchor")) == ("greedy", None)
        expected["standings"] = [{key: row[key] for key in row if "elo" not in key} for row in expected["standings"]]
    assert_same(plain(reported), expected)
    for results in (f"{name}/results.json", name):
        found = dicecourt.verify_log(f"{name}/log.txt.gz", results)
        assert (found.ok, found.games) == (True, published["games"])


def test_a_seal_and_an_entry_still_verify():
    results = SAMPLES / "sealed" / "results.json"
    commitment = json.loads(results.read_text())["setup"]["seal"]["commitment"]
    for bot in ("packed=packed", "fragile=fragile.py"):
        assert dicecourt.verify_log(results.with_name("log.txt.gz"), results, bot=bot, commitment=commitment).ok


@pytest.mark.parametrize("name", with_slow_marks(STORED, slow="half"))
def test_the_same_command_resumes(name):
    shutil.copytree(SAMPLES / name, name)
    expected = RECORDED["stored"][name] | ({"played": 0} if name == "league" else {})
    assert_same(played(STORED[name][-1], "--out", name), expected)


def test_the_unfinished_run_is_unfinished():
    shutil.copytree(SAMPLES / "half", "half")
    with pytest.warns(dicecourt.DicecourtWarning, match="not complete"):
        assert 0 < dicecourt.load_results("half").games < 200


@pytest.mark.slow
def test_a_league_goes_on():
    shutil.copytree(SAMPLES / "league", "league")
    later = played(LATER_CALL, "--out", "league")
    assert_same(without_luck(later), without_luck(RECORDED["later call"]))
    judges = RECORDED["later call"]["setup"]["judge"], dicecourt.load_judge("switchboard").version
    assert later["setup"]["judge"] == "+".join(judges)
    assert [call.rounds for call in dicecourt.league_history("league")] == [2, 3, 4]


@pytest.mark.slow
def test_a_baseline_is_compared():
    words = "bench", "--against", SAMPLES / "baseline.json", "--tolerance", 99.9, "--format", "json"
    compared = {rate["name"] for rate in json.loads(recording.command(*words))["rates"] if rate["change"] is not None}
    assert compared == set(json.loads((SAMPLES / "baseline.json").read_text())["scaled"])
