import base64
import re
import warnings
import zlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import cli, write_bot

import dicecourt
from dicecourt.reports import site
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.schedule.outcomes import win_by
from dicecourt.tournament.stored import StoredGame

SEED = "918273645546372819"


def pages(folder="site"):
    """Each page's text, with a replay's game unpacked."""

    def unpacked(found):
        return zlib.decompress(base64.b64decode(found[1])).decode()

    texts = {path.name: path.read_text("utf-8") for path in Path(folder).glob("*.html")}
    return {name: re.sub(r'application/json">"(.*?)"', unpacked, text) for name, text in texts.items()}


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


@pytest.mark.parametrize(
    ("seats", "count"),
    [(2, 20), pytest.param(2, 120, marks=pytest.mark.slow), pytest.param(3, 120, marks=pytest.mark.slow)],
)
@pytest.mark.slow
def test_each_pair_has_its_score_by_seat_and_games_to_replay(seats, count, open_page):
    store(*[f"{label}=greedy" for label in "abcde"], "--players", seats, "--log", "log", "--no-pairing", games=count)
    dicecourt.write_site("run", "site")
    games = list(dicecourt.read_transcripts("log"))
    page = open_page("site/entrant-c.html")
    assert page.locator(".pair").count() == 4
    for pair in page.locator(".pair").all():
        rival = pair.locator("summary span").first.inner_text()
        met = [game for game in games if {"c", rival} <= set(game.players)]
        wins = [sum(game.headers["result"] == label for game in met) for label in ("c", rival)]
        verb, word = (
            ("Won", "against") if wins[0] > wins[1] else ("Lost", "to") if wins[0] < wins[1] else ("Drew", "with")
        )
        assert f"{verb} {wins[0]}\u2013{wins[1]} {word} {rival} in {len(met)} games" in pair.inner_text()
        pair.locator("summary").click()
        assert [text.strip() for text in pair.locator("td").all_inner_texts()] == [
            f"{sum(game.headers['result'] == label for game in seated)} of {len(seated)}"
            for seat in range(seats)
            for label in ("c", rival)
            for seated in [[game for game in met if game.players[seat] == label]]
        ]
        assert [text.strip() for text in pair.locator("li").all_inner_texts()] == [
            f"{'Won' if game.headers['result'] == 'c' else 'Lost'} game {game.headers['number']}" for game in met
        ]
        assert pair.locator("li a").count()


@pytest.mark.slow
def test_replays_share_their_files_and_lead_back_on_a_phone(open_page):
    store(games=2)
    dicecourt.write_site("run", "site")
    assert len(list(Path("site").glob("board-*.js"))) == len(list(Path("site").glob("replay-*.js"))) == 1
    page = open_page("site/game-1.html")
    page.set_viewport_size({"width": 390, "height": 720})
    page.wait_for_selector("#event:not(:empty)")
    page.click("#last")
    assert " wins after " in page.inner_text("#outcome")
    assert page.locator(".town-name").count() > 40
    page.click("#menu a >> text=Games")
    page.wait_for_url("**/games.html")


@pytest.mark.parametrize(
    ("game", "on_forfeit"),
    [
        ("ireland", "share"),
        ("switchboard", "play-on"),
        pytest.param("ireland", "play-on", marks=pytest.mark.slow),
        pytest.param("switchboard", "share", marks=pytest.mark.slow),
    ],
)
def test_a_forfeited_game_has_one_length_and_its_cause_in_words(game, on_forfeit):
    write_bot("crash.py", choose="return view.legal[0] if self.rng.random() < 0.8 else 1 / 0")
    bots = "crash.py", "greedy", "greedy"
    cli("run", game, *bots, "--games", 12, "--seed", 1, "--on-forfeit", on_forfeit, "--out", "run")
    dicecourt.write_site("run", "site")
    site = pages()
    listed = re.findall(r'href="(game-\d+.html)".*?([\d,]+ turns?)<', site["games.html"], re.DOTALL)
    assert len(listed) > 2
    assert all(f" after {turns}." in site[name] for name, turns in listed)
    assert any("games because it crashed" in page for page in site.values())


def test_a_league_with_one_update_says_so_and_draws_no_chart():
    cli("league", "ireland", "greedy", "random", "--out", "term", "--rounds", 3)
    dicecourt.write_site("term", "site")
    for name in ("ratings.html", "entrant-greedy.html"):
        assert "from 3 rounds" in pages()[name]
        assert 'class="chart"' not in pages()[name]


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


def test_the_choice_is_bounded_and_reaches_everyone(monkeypatch):
    monkeypatch.setattr(site, "MAX_REPLAYS", 200)
    store()
    row = replace(dicecourt.load_results("run").standings[0], games=1000, wins=500, draws=0, forfeits=0)
    labels = [f"b{at}" for at in range(150)]
    games = (
        StoredGame(at + 1, (labels[at // 4 % 150], labels[(at // 4 + 1) % 150]), win_by(at % 2), 9, 9, lambda: "text")
        for at in range(10**6)
    )
    chosen = site.choose_games(games, [replace(row, name=label) for label in labels])
    assert len(chosen) <= 200
    assert {game.labels[game.ending - 1] for game, _ in chosen} == set(labels)
    assert next(games).number < 1000
