"""Standings are safe to publish in every format, and `verify` passes over nothing that bears on a place."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import SAMPLES, cli, cli_json, write_bot

import dicecourt

FORMATS = "table", "markdown", "csv", "json"


def every_form(folder):
    forms = {form: cli("report", folder, "--format", form, "--html", "page.html").stdout for form in FORMATS}
    cli("report", folder, "--site", "site")
    results = dicecourt.load_results(folder)
    forms |= {"page": Path("page.html").read_text(), "print": str(results), "notebook": results._repr_html_()}
    return forms | {"site": "".join(path.read_text() for path in Path("site").glob("*.html"))}


@pytest.fixture
def entries(tmp_path):
    write_bot("hand-ins/smith_s1001.py", members="name = 'Smith'")
    write_bot("hand-ins/jones_s1002/bot.py", top="raise SystemExit('Jones, s1002')")
    write_bot("murphy.py")
    Path("roster.csv").write_text("label,entry\notter,hand-ins/smith_s1001.py\nhare,hand-ins/jones_s1002\n")
    shutil.copy(SAMPLES / "clover-v1.toml", "clover.toml")
    rules = "--board", tmp_path / "clover.toml", "--max-turns", 5, "--players", 2, "--skip-broken", "--isolate"
    return "ireland", "ibex=murphy.py", write_bot(tmp_path / "house.py"), "--roster", tmp_path / "roster.csv", *rules


@pytest.mark.parametrize(
    "words", [["run", "--games", 6], pytest.param(["league", "--rounds", 1], marks=pytest.mark.slow)]
)
def test_no_form_has_a_private_name_or_a_local_path(entries, words, tmp_path):
    printed = cli(*words, *entries, "--out", "kept", "--format", "json", "--html", "own.html").stdout
    cli("run", "--top", 3, "--from", "kept", "--games", 6, "--out", "final")
    for text in [printed, Path("own.html").read_text(), *every_form("kept").values(), *every_form("final").values()]:
        assert "otter" in text
        for private in ("smith", "jones", "murphy", "s100", "hand-ins", tmp_path.name.lower()):
            assert private not in text.lower()


def test_the_entrant_and_the_organiser_are_still_told_the_cause(entries):
    assert "Jones, s1002" in cli("league", *entries, "--rounds", 1, "--out", "term").stderr
    cli("report", "term", "--feedback", "feedback")
    assert "Jones, s1002" in Path("feedback/hare/summary.txt").read_text()


def test_only_the_json_has_a_leagues_seed():
    done = cli("league", "ireland", write_bot("bad.py", "1 / 0"), "random", "--rounds", 1, "--out", "term")
    seed = dicecourt.load_results("term").seed
    assert [form for form, text in every_form("term").items() if seed in text] == ["json"]
    assert seed not in done.stdout + done.stderr


def test_only_the_json_has_the_seed_and_secret_of_a_run_that_is_not_over():
    cli("seal", "final.seal")
    write_bot("bad.py", "1 / 0")
    flags = "--games", 900, "--sealed", "final.seal", "--strict", "--out", "run"
    cli("run", "ireland", "bad.py", "random", *flags, status=1)
    with pytest.warns(dicecourt.DicecourtWarning, match="not complete"):
        results = dicecourt.load_results("run")
        forms = every_form("run")
    for secret in (results.seed, results.setup.seal.secret):
        assert [form for form, text in forms.items() if secret in text] == ["json"]


def test_a_command_with_a_withheld_entry_says_so_and_works_once_that_is_filled_in():
    write_bot("private/smith.py")
    results = cli_json("run", "ireland", "otter=private/smith.py", "greedy", "--games", 2, "--max-turns", 5)
    words = shlex.split(results["command"])[1:]
    assert "put its path in place of <withheld>" in cli(*words, status=2).stderr
    assert cli_json(*[word.replace("<withheld>", "private/smith.py") for word in words])["digest"] == results["digest"]


def verified(results):
    Path("edited.json").write_text(json.dumps(results))
    return dicecourt.verify_log("log", "edited.json")


def with_ranks(results, references, ranks):
    rows = [row | {"rank": rank} for row, rank in zip(results["standings"], ranks, strict=True)]
    return results | {"standings": rows, "setup": results["setup"] | {"references": references}}


def test_a_winner_made_a_reference_is_named_and_a_reference_given_a_place_is_refused():
    run = "run", "ireland", "ann=greedy", "bob=random", "--games", 10, "--seed", 7, "--log", "log"
    assert verified(cli_json(*run)).notes == []
    (note,) = verified(with_ranks(cli_json(*run), ["ann"], [None, 1])).notes
    assert note.startswith("not confirmed: that ann should take no place")
    assert not verified(with_ranks(cli_json(*run, "--reference", "ann"), [], [1, 2])).ok


def test_rulings_and_skipped_entrants_are_not_confirmed_whether_invented_or_removed():
    flags = "--skip-broken", "--out", "term", "--rounds", 1, "--log", "log"
    results = cli_json("league", "ireland", "greedy", "random", "gone.py", *flags)
    assert verified(results).notes == [
        "not confirmed: that gone.py could not be loaded, and so did not play",
        "not confirmed: that no ruling had a game played again, and that no entrant was left out",
    ]
    ruling = {"label": "random", "reason": "invented", "time": "2027-01-01", "games": 1, "forfeits": 0}
    assert verified(results | {"rulings": [ruling]}).notes[1].startswith("not confirmed: the ruling of 2027-01-01")


def test_the_commands_on_a_page_and_in_feedback_name_the_runs_board():
    shutil.copy(SAMPLES / "clover-v1.toml", "clover.toml")
    run = "run", "ireland", "greedy", "random", "--board", "clover.toml", "--games", 2, "--out", "cup"
    Path("results.json").write_text(cli(*run, "--log", "games.txt", "--html", "page.html", "--format", "json").stdout)
    cli("report", "cup", "--feedback", "feedback", "--board", "clover.toml")
    assert (
        "verified" in cli(*re.search(r"dicecourt (verify .*)</code>", Path("page.html").read_text())[1].split()).stdout
    )
    assert "YOUR_ENTRY --board clover.toml" in Path("feedback/greedy/summary.txt").read_text()
