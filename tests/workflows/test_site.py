import re
import warnings
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import cli, write_bot

import dicecourt
from dicecourt.schedule.outcomes import win_by
from dicecourt.store.reading import StoredGame
from dicecourt.support.errors import DicecourtError
from dicecourt.workflows import site
from dicecourt.workflows import site as site_
from dicecourt.workflows.site import public_results

SEED = "918273645546372819"


def pages(folder="site"):
    return {path.name: path.read_text("utf-8") for path in Path(folder).glob("*.html")}


def links(page):
    return {unquote(link) for link in re.findall(r'<a [^>]*href="([^"#]+)"', page)}


def store(*entrants, games=6):
    cli("run", "ireland", *(entrants or ("greedy", "random")), "--games", games, "--seed", SEED, "--out", "run")


def test_a_leagues_site_is_linked_both_ways_and_keeps_its_secrets(tmp_path, open_page):
    Path("hidden").mkdir()
    write_bot("hidden/crash.py", choose="print('PRIVATE'); raise ValueError('PRIVATE')")
    Path("hidden/broken.py").write_text("raise ValueError('PRIVATE')")
    field = ["ireland", "index=greedy", "Seán=random", f"{'w' * 49}={tmp_path}/hidden/crash.py", "hidden/broken.py"]
    for rounds in (1, 2):
        cli("league", *field, "--skip-broken", "--rounds", rounds, "--seed", SEED, "--out", "term", "--log", "log.txt")
    cli("report", "term", "--site", "site", "--anchor", "Seán")
    site, seeds = pages(), re.findall(r"seed: (\d+)", Path("log.txt").read_text("utf-8"))
    assert seeds
    assert "broken" in site["index.html"]
    assert {"ratings.html", "games.html", "entrant-index.html", "entrant-Seán.html"} <= links(site["index.html"])
    assert links(site["games.html"]) >= {name for name in site if name.startswith("game-")} != set()
    for name, page in site.items():
        assert "index.html" in links(page) <= set(site)
        assert not [secret for secret in (SEED, *seeds, "PRIVATE", "hidden/", str(tmp_path)) if secret in page], name
        if name.startswith("game-"):
            players = [link for link in links(page) if link.startswith("entrant-")]
            assert [name in links(site[player]) for player in players] == [True, True]
    assert re.findall(r"<td>([+-]\d+)", site["entrant-Seán.html"])[-1] == "+0"
    for name in ("ratings.html", "games.html", f"entrant-{'w' * 49}.html"):
        page = open_page(f"site/{name}")
        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_entrants_page_has_its_own_side_of_each_pair():
    store()
    rows = {row.name: row for row in dicecourt.write_site("run", "site").standings}
    assert rows["greedy"].wins != rows["random"].wins
    for own, rival in (("greedy", "random"), ("random", "greedy")):
        assert f"<td>6<td>{rows[own].score * 6:.1f}<td>{rows[rival].score * 6:.1f}" in pages()[f"entrant-{own}.html"]


def test_an_unfinished_run_withholds_its_seed_and_secret():
    cli("seal", "final.seal")
    cli("run", "ireland", "greedy", "random", "--games", 4, "--sealed", "final.seal", "--out", "run")
    results = dicecourt.load_results("run")
    for secret in (results.seed, results.setup.seal.secret):
        assert secret in repr(vars(public_results(results)))
        assert secret not in repr(vars(public_results(replace(results, games=2))))


def test_a_site_replaces_only_an_earlier_site(monkeypatch):
    store()
    dicecourt.write_site("run", "site")
    before = pages()
    Path("site/mine.txt").write_text("mine")
    with pytest.raises(DicecourtError, match=r"mine\.txt, which is no earlier site"):
        dicecourt.write_site("run", "site")
    assert pages() == before
    Path("site/mine.txt").unlink()
    monkeypatch.setattr(site, "_MAX_REPLAY_BYTES", 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        dicecourt.write_site("run", "site")
    assert "replays stop at" in str(caught[0].message)
    assert [name for name in pages() if name.startswith("game-")] == ["game-1.html"]
    assert all(links(page) <= set(pages()) for page in pages().values())
    assert "could not be shown" in pages()["games.html"]


def test_the_choice_is_bounded_and_reaches_everyone():
    store()
    row = replace(dicecourt.load_results("run").standings[0], games=1000, wins=500, draws=0, forfeits=0)
    labels = [f"b{at}" for at in range(150)]
    games = (
        StoredGame(at + 1, (labels[at // 4 % 150], labels[(at // 4 + 1) % 150]), win_by(at % 2), 9, 9, lambda: "text")
        for at in range(10**6)
    )
    chosen = site_.choose_games(games, [replace(row, name=label) for label in labels])
    assert len(chosen) <= site_.MAX_REPLAYS
    assert {game.labels[game.ending - 1] for game, _ in chosen} == set(labels)
    assert next(games).number < 1000
