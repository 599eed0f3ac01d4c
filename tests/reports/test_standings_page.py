import re
import shlex
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from helpers import PIG, cli

import dicecourt
from dicecourt.reports.pages.standings import Masthead, standings_page, write_page
from dicecourt.tournament.schedule.seals import Seal
from dicecourt.tournament.stored import load_results

SIZES = (360, 640), (390, 720), (844, 390), (1366, 657)


def stored_run(*flags):
    cli("run", "switchboard", "greedy", "random", "--games", 8, "--seed", 1, "--jobs", 1, "--out", "out", *flags)
    return load_results(["out"], anchor="random")


def test_sixty_long_labels_fit_sort_and_link(open_page):
    results = stored_run("--adjust-luck")
    reasons = {"crash": 12, "illegal": 0, "timeout": 3}
    rows = [
        replace(results.standings[0], name=f"{'w' * 47}{n:02}", rank=n // 2 * 2 + 1, wins=n * 37 % 60 * 100)
        for n in range(60)
    ]
    rows[7] = replace(rows[7], forfeits=15, forfeit_reasons=reasons)
    seal = Seal.of("5" * 64)
    results = replace(results, standings=rows, setup=replace(results.setup, seal=seal))
    Path("page.html").write_bytes(standings_page(results, Masthead(), links={rows[0].name: "first.html"}))
    page = open_page("page.html")
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.eval_on_selector_all(
            "#standings tbody tr > *", "all => all.every(cell => cell.scrollWidth <= cell.clientWidth + 1)"
        )
    assert page.get_attribute("#standings a", "href") == "first.html"
    assert page.locator("tbody .place").all_inner_texts()[:3] == ["1=", "1=", "3="]
    assert "random is the anchor" in page.inner_text("#key")
    assert seal.commitment in page.inner_text("#verify")
    assert seal.secret not in page.content()
    for descending in (True, False):
        page.get_by_role("button", name="Wins").press("Enter")
        wins = [int(text.replace(",", "")) for text in page.locator("[data-label=Wins]").all_inner_texts()]
        assert wins == sorted((row.wins for row in rows), reverse=descending)
    page.get_by_role("button", name="Forfeits").click()
    assert page.locator(".forfeits").first.inner_text() == "12 crash, 3 timeout"
    assert page.locator("#lengths .count").all_text_contents()[:2] == ["0", "1"]


def test_a_shard_says_so():
    cli("run", "switchboard", "greedy", "random", "--games", 8, "--seed", 1, "--shard", "2/2", "--html", "page.html")
    assert "shard 2 of 2" in Path("page.html").read_text()


def test_a_comparison_gives_its_verdict():
    dicecourt.compare_bots("ireland", "greedy", "random", seed=1, jobs=1, html="page.html")
    assert "greedy against random: stronger" in Path("page.html").read_text()


@pytest.mark.slow
def test_thirty_entrants_fit_on_paper(open_page, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can be told to lay a page out for print")
    dicecourt.run_league("ireland", [f"entrant-{n}=greedy" for n in range(30)], out="term", rounds=1)
    history = [replace(dicecourt.league_history("term")[0]) for _ in range(30)]
    write_page(load_results("term"), "page.html", Masthead(), history)
    page = open_page("page.html")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1032})  # A4, less its margins
    assert page.eval_on_selector_all(
        "body *",
        "all => all.every(node => node.getBoundingClientRect().right <= 703 && getComputedStyle(node).position != 'sticky')",  # noqa: E501
    )
    assert page.eval_on_selector(".scroll", "box => box.scrollHeight == box.clientHeight")
    assert page.eval_on_selector_all(
        "table :is(td, th)",
        "all => all.every(cell => cell.scrollWidth <= cell.clientWidth + 1 && parseFloat(getComputedStyle(cell).fontSize) >= 10)",  # noqa: E501
    )
    assert page.locator(".on-paper .history thead th").count() == 30


def test_a_phone_shows_the_title_the_winner_and_ten_entrants_and_finds_any_other(open_page):
    field = ["Seán=greedy", *[f"entrant-{n}=random" for n in range(13)]]
    cli("run", "ireland", *field, "--players", 2, "--max-turns", 60, "--seed", 1, "--title", "<b>Cup</b>", "--out", "o")
    cli("report", "o", "--site", "site")
    page = open_page("site/index.html")
    page.set_viewport_size({"width": 390, "height": 720})
    assert page.inner_text("h1") == "<b>Cup</b>"
    assert page.inner_text("time") == date.today().isoformat()
    assert page.inner_text("#leader h2") == "Seán wins"
    assert page.eval_on_selector("#standings tbody tr >> nth=9", "row => row.getBoundingClientRect().bottom") <= 720
    page.fill("#search", "SEAN")
    assert page.locator("#standings tbody tr:visible a").all_inner_texts() == ["Seán"]
    page.fill("#search", "nobody")
    assert page.is_visible("#unfound")
    cli("report", "o", "--html", "page.html", "--title", "Plate")
    assert "<h1>Plate</h1>" in Path("page.html").read_text()


def test_the_command_on_the_page_verifies_a_plugins_game_once_its_files_are_at_hand():
    flags = "--plugins", PIG, "--set", "target=20", "--games", 4, "--log", "games.txt", "--html", "page.html"
    Path("results.json").write_text(cli("run", "pig", "holder", "random", *flags, "--format", "json").stdout)
    page = Path("page.html").read_text()
    assert "Options: target=20" in page
    assert str(PIG) not in page
    shutil.copytree(PIG, "plugins")
    assert "verified" in cli(*shlex.split(re.search('id="verify">dicecourt(.*?)<', page)[1])).stdout


def test_a_leagues_report_has_its_history_once_there_is_one():
    for rounds in (1, 2):
        cli("league", "ireland", "greedy", "random", "--out", "term", "--rounds", rounds)
        cli("report", "term", "--html", "page.html")
        assert ("last 2 updates" in Path("page.html").read_text()) == (rounds == 2)
