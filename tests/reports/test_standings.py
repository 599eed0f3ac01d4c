import csv
import io
import json
import re
from pathlib import Path

import pytest
from helpers import cli, cli_json, row_of, write_bot

from dicecourt.cli import terminal

RUN = "run", "ireland", "greedy", "random", "_x_=random", "--players", 2, "--games", 120, "--seed", 1


def test_pairs_seats_and_times():
    write_bot("slow.py", "time.sleep(0.02 if view.turns == 0 else 0)\nreturn view.legal[0]")
    results = cli_json(*RUN[:4], "slow.py", "--players", 2, "--games", 6, "--max-turns", 50, "--seed", 1)
    assert [(pair["a"], pair["b"], pair["games"]) for pair in results["pairs"]] == [
        ("greedy", "random", 2),
        ("greedy", "slow", 2),
        ("random", "slow", 2),
    ]
    assert all(pair["a_points"] + pair["b_points"] == 2 for pair in results["pairs"])
    assert sum(results["seats"]) == pytest.approx(1)
    assert sum(row["elo"] for row in results["standings"]) == pytest.approx(0, abs=1e-4)
    assert row_of(results, "slow")["longest_time"] >= 0.02 > row_of(results, "greedy")["mean_time"] > 0


def test_every_format_has_the_same_figures():
    best = cli_json(*RUN)["standings"][0]
    rows = list(csv.DictReader(io.StringIO(cli(*RUN, "--format", "csv").stdout)))
    assert (rows[0]["name"], float(rows[0]["elo"]), rows[0]["vs_random"]) == ("greedy", best["elo"], "1.0")
    assert len(rows) == 3
    assert float(rows[0]["seat_1"]) + float(rows[0]["seat_2"]) == pytest.approx(1)
    for form in ("table", "markdown"):
        text = cli(*RUN, "--format", form).stdout
        assert all(
            part in text for part in (f"{best['elo']:+.0f}", f"{best['score_low']:.3f}", "head to head", "seat 2")
        )
    assert "\\_x\\_" in text


@pytest.mark.parametrize("command", ["run", pytest.param("report", marks=pytest.mark.slow)])
def test_the_page(open_page, command):
    hostile = "<img src=x onerror=alert(1)>.py"
    run = *RUN, hostile, "--skip-broken", "--out", "out"
    results = cli_json(*run, "--html", "run.html")
    cli("report", "out", "--html", "report.html")
    page = open_page(f"{command}.html")
    assert page.locator("#standings tbody th").all_inner_texts() == [row["name"] for row in results["standings"]]
    dots = [dot.bounding_box()["x"] for dot in page.locator("#intervals circle").all()]
    assert len(dots) == 3
    assert dots == sorted(dots, reverse=True)
    assert dots[0] > dots[1] + 100
    assert page.locator("#heat td[title='greedy against random']").inner_text() == "100"
    assert sum(int(text.split()[0]) for text in page.locator("#lengths title").all_text_contents()) == 120
    assert page.inner_text("#command") == results["command"]
    assert hostile not in results["command"]  # it did not play
    assert "<img src: it could not be loaded" in page.inner_text("#skipped")
    assert page.locator("img").count() == 0
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def widest(text):
    return max(map(len, text.splitlines()))


@pytest.mark.slow_after_first
@pytest.mark.parametrize(
    "words",
    [
        ("greedy", "random", "--games", 4),
        ("greedy", f"{'long' * 15}=random", "--adjust-luck", "--games", 2, "--max-turns", 20),
        (*["random"] * 6, "--games", 6, "--max-turns", 20),
        (*[f"entrant-number-{number}=random" for number in range(30)], "--players", 2, "--max-turns", 5),
    ],
)
def test_the_table_fits_80_columns_and_starts_with_the_place(monkeypatch, words):
    monkeypatch.setenv("COLUMNS", "80")
    text = cli("run", "ireland", *words).stdout
    assert widest(text) <= 80
    assert text.split("\n\n")[1].split()[:5] == ["#", "range", "bot", "elo", "score"]
    assert ("adj. elo" in text.split("\n\n")[1]) == ("--adjust-luck" in words)


def test_times_come_when_there_is_room(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "mean time" not in cli(*RUN).stdout
    assert "mean cpu" in cli(*RUN, "--format", "markdown").stdout
    monkeypatch.setenv("COLUMNS", "140")
    assert "mean cpu" in cli(*RUN).stdout


def test_ranges_do_not_depend_on_the_anchor_and_a_sentence_says_who_leads():
    def ranges(*more):
        return [(row["rank_low"], row["rank_high"]) for row in cli_json(*RUN, *more)["standings"]]

    assert ranges() == ranges("--anchor", "random") == [(1, 1), (2, 3), (2, 3)]
    assert ranges("--reference", "greedy") == [(None, None), (1, 2), (1, 2)]
    assert "greedy is the clear leader." in cli(*RUN).stdout
    assert "There is no clear leader" in cli(*RUN, "--reference", "greedy").stdout


def test_a_rosters_reference_leaves_ranges_that_verify():
    cli(*RUN, "--out", "out", "--log", "log.txt")
    Path("roster.csv").write_text("label,entry,role\nGreedy,greedy,reference\n")
    for source in ("log.txt", "out"):
        results = cli_json("report", source, "--roster", "roster.csv")
        assert [row["rank_high"] for row in results["standings"]] == [None, 2, 2]
    Path("results.json").write_text(json.dumps(results))
    cli("verify", "log.txt", "results.json")


def test_head_to_heads_numbers_are_the_places():
    bots = [f"entrant{number}=random" for number in range(10)]
    words = "run", "ireland", "greedy", *bots, "--reference", "greedy", "--players", 2, "--games", 110, "--seed", 1
    results = cli_json(*words, "--max-turns", 100)
    matrix = cli(*words, "--max-turns", 100).stdout.split("\n\n")[3].splitlines()
    assert matrix[0].split()[-11:] == [*map(str, range(1, 11)), "R1"]
    assert [line.split()[1] for line in matrix[2:]] == [row["name"] for row in results["standings"][1:]] + ["greedy"]


@pytest.mark.slow_after_first
@pytest.mark.parametrize("command", [("run", "--games", 2), ("league", "--rounds", 1, "--out", "out")])
@pytest.mark.parametrize("is_absolute", [False, True])
def test_entrants_that_differ_only_in_their_parameters_get_a_key(command, is_absolute):
    path = write_bot("bot.py", members="def __init__(self, width): pass")
    path = path.absolute() if is_absolute else path
    done = cli(command[0], "ireland", f"{path}:width=1", f"{path}:width=3", *command[1:], "--max-turns", 4)
    text = " ".join(done.stdout.split())
    assert "bot has width=1." in text
    assert "bot_2 has width=3." in text
    assert "bot.py" not in text


def test_with_no_terminal_a_long_run_says_how_far_it_is(monkeypatch):
    assert "progress" not in cli(*RUN).stderr
    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LINES", 0)
    assert re.search(r"(?m)^progress: \d+ of 120 games in \d+ s$", cli(*RUN).stderr)


@pytest.mark.slow
def test_one_config_serves_a_league_and_its_final():
    cli("seal", "final.seal")
    Path("all.toml").write_text(
        'game = "ireland"\nbots = ["a=greedy", "b=greedy", "c=random"]\nanchor = "c"\nmax-turns = 99\n'
        'rounds = 2\ngames = 8\nsettle = 1\ntop = 2\nfrom = "term"\nsealed = "final.seal"\n'
    )
    assert cli_json("league", "--config", "all.toml", "--out", "term")["games"] == 12
    final = cli_json("run", "--config", "all.toml")
    assert (final["games"], len(final["standings"])) == (8, 2)
