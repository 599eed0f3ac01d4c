"""Leagues, finals, anchors and ratings of transcripts."""

import dataclasses
import shlex
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import ROOT, cli, cli_json, write_bot

import dicecourt
from dicecourt import DicecourtError, DicecourtWarning
from dicecourt.tournament.results.places import places
from dicecourt.tournament.stored import open_stored

FIELD = ["a=greedy", "b=random", "c=random"]
SAMPLE = Path(__file__).parents[1] / "samples" / "league-1"


def league(bots=FIELD, out="league", **more):
    return dicecourt.run_league("ireland", bots, out=out, **{"rounds": 3, "seed": 7, "jobs": 1} | more)


def untimed(results):
    return results.digest, [
        dataclasses.replace(row, mean_time=0, longest_time=0, mean_cpu_time=0) for row in results.standings
    ]


def repeated(results):
    """The digest of the same league, played afresh by its own command."""
    return cli_json(*shlex.split(results.command)[1:])["digest"]


@pytest.mark.slow
def test_a_resubmission_among_twenty_plays_nineteen_tables_a_round():
    others = [f"e{number}=random" for number in range(19)]
    assert league([*others, "e55=random"], rounds=2).played == 190 * 2 * 2
    again = league([*others, "e55=greedy"], rounds=2, log="again.txt")
    fresh = league(["e55=greedy", *others[::-1]], "fresh", rounds=2, log="fresh.txt")
    assert (again.played, fresh.played) == (19 * 2 * 2, 760)
    assert untimed(again) == untimed(fresh) == untimed(dicecourt.load_results("league"))
    assert Path("again.txt").read_text() == Path("fresh.txt").read_text()


@pytest.mark.parametrize("more", [{}, {"pairing": False}, {"players": 3}, {"mirror": True}])
@pytest.mark.slow_after_first
def test_arrivals_withdrawals_and_rounds_give_a_fresh_league(more):
    league(["b=random", "c=random", "z=greedy"], rounds=5, **more)
    with pytest.warns(DicecourtWarning, match="left out of the standings: z"):
        grown = league([*FIELD, "bb=greedy"], log="grown.jsonl", html="page.html", **more)
    assert untimed(grown) == untimed(league([*FIELD, "bb=greedy"], "fresh", log="fresh.jsonl", **more))
    assert Path("grown.jsonl").read_text() == Path("fresh.jsonl").read_text()
    games = list(dicecourt.read_transcripts("grown.jsonl"))
    assert [int(game.headers["number"]) for game in games] == list(range(1, grown.games + 1))
    assert len({game.headers["seed"] for game in games}) == grown.games // (
        grown.setup.seats if grown.setup.pairing else 1
    )
    assert [call.rounds for call in dicecourt.league_history("league")] == [5, 3]
    assert "Ratings over time" in Path("page.html").read_text()
    assert league([*FIELD, "bb=greedy"], rounds=None, seed=None, **more).played == 0


def test_labels_do_not_depend_on_the_order_of_listing():
    bots = ["search:playouts=1", "search:playouts=2"]
    first = league(bots, rounds=1, max_turns=4)
    assert untimed(league(bots[::-1], rounds=1, max_turns=4)) == untimed(first)


def test_what_would_mix_two_leagues_is_refused():
    league()
    for change in {"seed": 8}, {"max_turns": 9}, {"players": 3}, {"on_forfeit": "share"}:
        with pytest.raises(DicecourtError, match="holds another league"):
            league(**change)
    with pytest.raises(DicecourtError, match="holds a league"):
        dicecourt.run_tournament("ireland", FIELD, out="league", jobs=1)
    dicecourt.run_tournament("ireland", FIELD, games=6, out="run", jobs=1)
    with pytest.raises(DicecourtError, match="holds a run"):
        league(out="run")
    with sqlite3.connect("league/run.sqlite") as database:
        database.execute("UPDATE deals SET outcomes = zeroblob(24) WHERE round = 1")
    with pytest.raises(DicecourtError, match="damaged"):
        league()


def test_forfeits_follow_their_entrant_as_the_field_grows():
    Path("bad.py").write_text("from dicecourt import Bot\nclass Bad(Bot):\n    def choose(self, view): 1 / 0\n")
    with pytest.warns(DicecourtWarning, match="forfeits"):
        league(["m=bad.py", "z=random"])
        league(["m=bad.py", "z=random", "a=random"])
    stored = open_stored("league")
    games = {game.number: game.transcript() for game in stored.games()}
    assert stored.incidents("m")
    assert not stored.incidents("a")
    assert all("m forfeit crash" in games[incident.game] for incident in stored.incidents("m"))


def test_a_killed_league_resumes():
    words = ["league", "ireland", *FIELD, "--out", "league", "--rounds", "2000", "--seed", "7", "--jobs", "1"]
    with subprocess.Popen([sys.executable, "-m", "dicecourt", *words], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and sum(file.stat().st_size for file in Path().glob("league/*.sqlite")) < 30_000:
            time.sleep(0.01)
        process.kill()
    assert untimed(league(rounds=40)) == untimed(league(out="fresh", rounds=40))


def test_format_1_still_opens_and_is_what_is_played_today():
    shutil.copytree(SAMPLE, "league")
    stored = league(rounds=2)
    assert stored.played == 0
    assert stored.digest == repeated(stored)


def test_an_anchor_moves_every_rating_alike():
    plain, anchored = league(), league(anchor="b")
    zero = next(row.elo for row in plain.standings if row.name == "b")
    assert [row.elo for row in anchored.standings] == pytest.approx([row.elo - zero for row in plain.standings])
    assert [(row.elo_low, row.elo_high) for row in anchored.standings if row.name == "b"] == [(0, 0)]
    with pytest.raises(DicecourtError, match="no entrant is labelled"):
        league(anchor="nobody")


def test_a_final_takes_the_best_as_they_were_and_splits_no_tie():
    Path("mine.py").write_text(
        "from dicecourt import Bot\nclass Mine(Bot):\n    def choose(self, view): return view.legal[0]\n"
    )
    league(["a=greedy", "b=mine.py"], rounds=1)
    final = dicecourt.run_tournament("ireland", [], top=2, from_="league", games=2, jobs=1)
    assert {row.name for row in final.standings} == {"a", "b"}
    Path("mine.py").write_text(Path("mine.py").read_text().replace("[0]", "[-1]"))
    with pytest.raises(DicecourtError, match=r"changed or missing .* b \(mine.py\)"):
        dicecourt.run_tournament("ireland", [], top=2, from_="league", jobs=1)
    assert places(league(out="drawn", max_turns=1).standings) == ["1=", "1=", "1="]
    with pytest.warns(DicecourtWarning, match="a, b and c are tied, so 3 play the final"):
        assert len(dicecourt.run_tournament("ireland", [], top=2, from_="drawn", games=6, jobs=1).standings) == 3


def test_transcripts_are_rated_as_their_run_was_and_nothing_passes_in_silence():
    run = dicecourt.run_tournament("ireland", FIELD, players=2, games=60, seed=1, jobs=1, log="two.txt")
    rated = dicecourt.rate_transcripts("two.txt")
    for ours, theirs in zip(rated.standings, run.standings, strict=True):
        assert (ours.name, ours.wins, ours.games) == (theirs.name, theirs.wins, theirs.games)
        assert (ours.elo, ours.elo_low) == pytest.approx((theirs.elo, theirs.elo_low), abs=1e-3)
    dicecourt.run_tournament("ireland", FIELD, games=6, seed=2, jobs=1, log="three.txt")
    shutil.copy("two.txt", "copy.txt")
    with pytest.warns(DicecourtWarning, match="60 repeated games"):
        assert dicecourt.rate_transcripts(["two.txt", "three.txt", "copy.txt"]).games == 66
    dicecourt.run_tournament("switchboard", FIELD[:2], games=2, seed=2, jobs=1, log="other.txt")
    with pytest.raises(DicecourtError, match="among games of ireland"):
        dicecourt.rate_transcripts(["two.txt", "other.txt"])
    Path("forged.txt").write_text(Path("two.txt").read_text().replace("result: a", "result: b", 1))
    with pytest.raises(DicecourtError, match="nothing is rated"):
        dicecourt.rate_transcripts("forged.txt")


@pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
@pytest.mark.slow
def test_two_hundred_at_six_seats_play_equally_and_a_newcomer_costs_its_own_share():
    field = [f"e{number}=random" for number in range(200)]
    big = {"players": 6, "rounds": 2, "max_turns": 2}
    assert {row.games for row in league(field, **big).standings} == {2 * 6 * 6}
    grown = league([*field, "new=random"], log="log.txt", **big)
    assert grown.played == 2 * 6 * 6
    assert grown.setup.ring
    assert dicecourt.verify_log("log.txt", grown).ok
    assert league(field[:10], **big).games == 2 * 10 * 6  # it stays on its ring


def test_a_league_that_outgrows_its_tables_keeps_their_games():
    league(five := [f"e{number}=random" for number in range(5)], players=3)
    assert league(five, players=3, ring=True).played == 0


@pytest.mark.slow
@pytest.mark.parametrize("are_small", [False, True])
def test_a_large_field_of_programs_is_started_a_few_times_each(monkeypatch, are_small):
    if not are_small:
        monkeypatch.setattr("dicecourt.tournament.workers.game_runner._ROOM_FOR_SMALL", -1)
    monkeypatch.setattr("dicecourt.tournament.workers.game_runner.MAX_LIVE", 8)
    monkeypatch.setattr("dicecourt.tournament.ledgers.MAX_LIVE", 8)
    Path("bot.sh").write_text("echo >> starts\n" + r"""exec grep --line-buffered -oP '"legal":\["\K[^"]*' """)
    results = league([f"e{number}=exec:sh bot.sh" for number in range(14)], rounds=1, max_turns=2)
    assert not any(row.forfeits for row in results.standings)
    starts = len(Path("starts").read_text())
    assert starts <= (1 + 2 * 2) * 14  # its trial, and twice for each rotation
    assert (starts <= (1 + 2) * 14) == are_small


@pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
def test_an_appeal_plays_only_the_forfeited_games_again(monkeypatch):
    write_bot("m.py", "assert not (view.seat and os.environ.get('OUTAGE'))\nreturn view.legal[0]")
    field = ["m.py", "a=random", "z=random"]
    short = {"max_turns": 30, "rounds": 2, "adjust_luck": True}
    fair = league(field, "fair", **short)
    with pytest.raises(DicecourtError, match="m has forfeited no stored game"):
        league(field, "fair", again="m", reason="none", **short)
    monkeypatch.setenv("OUTAGE", "1")
    assert league(field, **short).digest != fair.digest
    monkeypatch.delenv("OUTAGE")
    appealed = league(field, again="m", reason="<b>a power cut</b>", log="log.txt", **short)
    assert untimed(appealed) == untimed(fair)
    assert appealed.played == 4
    (ruling,) = league(field, **short).rulings
    assert (ruling.label, ruling.games, ruling.forfeits) == ("m", 4, 0)
    assert str(ruling) in dicecourt.verify_log("log.txt", "league").notes[0]
    dicecourt.write_site("league", "site")
    assert all("&lt;b&gt;a power cut" in Path("site", page).read_text() for page in ("index.html", "entrant-m.html"))


def test_format_2_still_opens_and_is_what_is_played_today():
    shutil.copytree(SAMPLE.with_name("league-2"), "league")
    field = [*FIELD, "d=random"]
    more = {"rounds": 2, "players": 3, "max_turns": 5, "ring": True, "reference": ["a"]}
    stored = league(field, **more)
    assert stored.played == 0
    assert stored.digest == repeated(stored)


def test_format_3_still_opens_verifies_and_is_what_is_played_today():
    shutil.copytree(SAMPLE.with_name("league-3"), "league")
    assert dicecourt.verify_log("league/log.txt.gz", "league/results.json").ok
    stored = dicecourt.run_league(out="league")
    assert stored.played == 0
    assert untimed(stored) == untimed(league(out="fresh", rounds=2, max_turns=9))


def test_the_games_of_an_own_champion_do_not_pass_to_the_built_in_bot():
    shutil.copytree(ROOT / "tests/release/samples/1.2/own-champion", ".", dirs_exist_ok=True)
    assert "now means the built-in bot" in cli("league", "--out", "league", status=2).stderr
    assert dicecourt.run_league("switchboard", ["champion=./champion", "random"], out="league").played == 0
