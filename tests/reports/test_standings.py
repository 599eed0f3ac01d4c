import csv
import io

import pytest
from helpers import cli, cli_json, row_of, write_bot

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
