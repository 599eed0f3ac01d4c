"""`run --settle`, with real games."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import SAMPLES, cli, cli_json, row_of, without_times, write_bot

import dicecourt

BOTS = "a=greedy", "random", "b=greedy", "weak=search:playouts=1", "dud=random"
RUN = "run", "ireland", *BOTS, "--players", 2, "--max-turns", 100, "--seed", 1, "--settle", 2, "--margin", 40


def stages_of(results):
    return results["setup"]["settling"]["stages"]


def verify_edited(results, edit):
    edited = json.loads(json.dumps(results))
    edit(edited)
    Path("edited.json").write_text(json.dumps(edited))
    return dicecourt.verify_log("log.txt", "edited.json")


def test_it_plays_where_the_order_is_open_and_stops_when_it_is_settled():
    results = cli_json(*RUN, "--log", "log.txt", "--out", "out")
    assert (results["settled"], results["open_places"]) == (True, [])
    assert {row["name"] for row in results["standings"][:2]} == {"a", "b"}
    assert row_of(results, "a")["games"] > 2 * row_of(results, "dud")["games"]
    assert row_of(results, "a")["rank_low"] == row_of(results, "b")["rank_low"] == 1
    assert verify_edited(results, lambda _: None)
    assert dicecourt.verify_log("log.txt", "out")
    assert without_times(cli_json("report", "out")) == without_times(results)
    assert len(list(dicecourt.read_games("out"))) == results["games"] == results["setup"]["games"]

    table = cli("report", "out").stdout
    assert "The first 2 places are settled" in " ".join(table.split())
    assert "score" not in table.splitlines()[2]


@pytest.mark.slow
def test_the_games_depend_on_neither_the_jobs_nor_a_stop_on_the_way():
    whole = cli_json(*RUN, "--jobs", 1, "--log", "whole.txt")
    assert cli_json(*shlex.split(whole["command"])[1:], "--jobs", 2)["digest"] == whole["digest"]
    cut = cli_json(*RUN, "--games", 75, "--out", "out", "--log", "log.txt")
    assert (cut["games"], cut["settled"], cut["open_places"]) == (74, False, [1, 2])
    assert verify_edited(cut, lambda _: None)
    assert "Not settled: places 1 and 2 are still open" in " ".join(cli("run", "--out", "out").stdout.split())
    cli("run", "--out", "out", "--games", 10**6, "--stop-after", 0.001)
    assert cli_json("run", "--out", "out", "--log", "log.txt")["digest"] == whole["digest"]
    assert Path("log.txt").read_text() == Path("whole.txt").read_text()
    assert "--margin is 20.0, not 40.0" in cli("run", "--out", "out", "--margin", 20, status=2).stderr
    assert "reference bots are others" in cli("run", "--out", "out", "--reference", "dud", status=2).stderr


@pytest.mark.slow
def test_verify_confirms_the_stages_the_stop_and_the_verdict():
    cut = cli_json(*RUN, "--games", 200, "--log", "log.txt")
    assert "for settled" in verify_edited(cut, lambda each: each.update(settled=True)).discrepancy.message
    found = verify_edited(cut, lambda each: each["standings"][0].update(rank_high=1))
    assert "rank_high" in found.discrepancy.message

    results = cli_json(*RUN, "--log", "log.txt")
    found = verify_edited(results, lambda each: each["setup"]["settling"].update(margin=2000.0))
    assert "the places were settled after 60 games, but the run goes on" in found.discrepancy.message
    found = verify_edited(results, lambda each: stages_of(each)[1].update(entrants=[0, 2]))
    assert "is not the one that --settle plays" in found.discrepancy.message
    with pytest.raises(dicecourt.DicecourtError, match=r"setup\.settling"):
        verify_edited(results, lambda each: stages_of(each)[0].update(entrants=[0, 99]))


def test_a_stored_sample_still_opens_and_verifies():
    shutil.copytree(SAMPLES / "settled", "out")
    assert dicecourt.verify_log("out/log.txt.gz", "out/results.json")
    assert cli_json("run", "--out", "out")["digest"] == json.loads(Path("out/results.json").read_text())["digest"]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_any_game_can_be_repeated_by_itself(players):
    write_bot("shaky.py", "assert view.turns < 20 or view.seat != 1\nreturn view.legal[0]")
    done = cli(*RUN[:7], "shaky.py", *RUN[7:], "--players", players, "--games", 120, "--log", "log.txt", "--out", "out")
    command = shlex.split(re.search("repeat it with: (.*)", done.stderr)[1])
    number = command[command.index("--only") + 1]
    logged = cli("convert", "log.txt", "--to", "text", "--game", number).stdout
    for words in command[1:], ["run", "--out", "out", "--only", number]:
        cli(*words, "--log", "one.txt")
        assert cli("convert", "one.txt", "--to", "text").stdout == logged
    assert "known only to the --out folder" in cli(*RUN, "--only", 3, status=2).stderr


@pytest.mark.slow
def test_a_reference_bot_takes_no_place_and_so_is_not_settled_against():
    results = cli_json(*RUN, "--settle", 1, "--reference", "b", "--log", "log.txt")
    assert results["settled"]
    assert row_of(results, "b")["games"] == 24  # the first stage is three rounds
    assert row_of(results, "a")["rank"] == 1
    assert verify_edited(results, lambda _: None)


@pytest.mark.slow
def test_a_sealed_final_with_the_luck_taken_out_goes_by_the_adjusted_ratings():
    cli("league", "ireland", *BOTS, "--rounds", 3, "--max-turns", 100, "--seed", 1, "--out", "term")
    commitment = cli("seal", "final.seal").stdout.strip()
    final = "--top", 3, "--from", "term", "--sealed", "final.seal", "--settle", 1, "--margin", 100, "--adjust-luck"
    results = cli_json("run", *final, "--log", "log.txt", "--out", "final")
    assert results["settled"]
    ratings = [row["adjusted_elo"] for row in results["standings"]]
    assert ratings == sorted(ratings, reverse=True)
    assert dicecourt.verify_log("log.txt", "final", commitment=commitment)
    unsure = dicecourt.verify_log("log.txt", "final", skip_luck=True)
    assert unsure.ok
    assert any("its stop and the places are not confirmed" in note for note in unsure.notes)


@pytest.mark.slow
def test_bots_that_beat_each_other_in_a_circle_end_with_no_leader():
    write_bot(
        "bot.py",
        "return 'resign' if self.victor in view.players else view.legal[0]",
        members="def __init__(self, victor): self.victor = victor",
    )
    circle = [f"{name}=bot.py:victor={victor}" for name, victor in ("ab", "bc", "ca")]
    words = "run", "ireland", *circle, "--players", 2, "--settle", 1, "--margin", 100, "--seed", 1, "--out", "out"
    results = cli_json(*words)
    assert results["settled"]
    assert {(row["rank"], row["rank_low"], row["rank_high"]) for row in results["standings"]} == {(1, 1, 3)}
    text = " ".join(cli("report", "out").stdout.split())
    assert "There is no clear leader: a, b or c could be the best." in text
    assert "a loses head to head to b" in text


@pytest.mark.slow
def test_a_gradebook_has_no_score_that_would_mislead():
    cli(*RUN, "--out", "out")
    Path("roster.csv").write_text("label,entry\na,greedy\n")
    cli("report", "out", "--roster", "roster.csv", "--gradebook", "marks.csv")
    (row,) = csv.DictReader(Path("marks.csv").read_text().splitlines())
    assert row["score"] == ""
    assert float(row["elo"]) > 100


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --margin 5", "--margin goes with --settle"),
        ("run --settle 1 --gauntlet", "takes no --gauntlet"),
        ("run --settle 1 --shard 1/2", "shards would disagree"),
        ("run --stop-after 1 --shard 1/2", "shards would disagree"),
        ("run --settle 1 --games 1", "less than one deal"),
        ("league --settle 1 --out out", "settle its final"),
    ],
)
def test_what_cannot_work_is_refused(words, message):
    command, *flags = words.split()
    assert message in cli(command, "ireland", "greedy", "random", *flags, status=2).stderr
