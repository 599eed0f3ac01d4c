"""Each entrant gets all that is its own, and nothing of a rival's."""

import csv
import re
import shutil
import sqlite3
import sys
from pathlib import Path

import pytest
from helpers import ROOT, cli, write_bot

from dicecourt import DicecourtError, DicecourtWarning, check_transcripts, run_league, run_tournament, write_feedback
from dicecourt.referee.transcripts.record import LogWriter
from dicecourt.reports.output_folder import folder_names
from dicecourt.tournament.schedule.prints import MAX_PRINTED
from dicecourt.tournament.stored import open_stored

pytestmark = pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
PLAY = "return self.rng.choice(view.legal)"


def run(*bots, **more):
    return run_tournament("ireland", bots, **{"seed": 2**100 + 7, "games": 6, "players": 2, "out": "out"} | more)


def row_of(results, name):
    return next(row for row in results.standings if row.name == name)


def everything_in(folder):
    return "".join(path.read_text() for path in Path(folder).iterdir())


def games_of(log, label):
    games = ["game: " + game for game in Path(log).read_text().split("game: ")[1:]]
    return "".join(game for game in games if label in game.split("\n")[1])


@pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_entrant_gets_its_own_and_nothing_of_a_rivals(isolate):
    write_bot(Path("chatty.py"), f"print('CHATTER' * 9000)\n{PLAY}")
    write_bot(Path("shaky.py"), "print('LAST WORDS \\x1b[2J')\nraise ValueError('PRIVATE')", top="print('LOADING')")
    Path("broken.py").write_text("UNDEFINED")
    results = run("chatty.py", "shaky.py", "greedy", "broken.py", skip_broken=True, isolate=isolate)
    cli("report", "out", "--feedback", "fb")
    chatter = Path("fb/chatty/prints.txt").read_text()
    assert chatter.endswith("[cut after 64 KiB]\n")
    assert MAX_PRINTED < len(chatter) < MAX_PRINTED + 30
    words = Path("fb/shaky/prints.txt").read_text()
    assert "LOADING" in words
    assert words.count("LAST WORDS \\x1b") == row_of(results, "shaky").forfeits == 4
    assert "raise ValueError('PRIVATE')" in Path("fb/shaky/forfeits.txt").read_text()
    assert Path("fb/shaky/games.tsv").read_text().count("forfeit crash") == 4
    assert "UNDEFINED" in Path("fb/broken/summary.txt").read_text()
    own = {"chatty": ["CHATTER"], "shaky": ["PRIVATE", "WORDS", "shaky.py"], "broken": ["UNDEFINED"], "greedy": []}
    for label in own:
        secrets = [results.seed, "chatty.py", *[word for rival in own if rival != label for word in own[rival]]]
        assert [word for word in secrets if word in everything_in(f"fb/{label}")] == []


def test_a_programs_last_words_are_kept():
    Path("talker.py").write_text(
        "import sys\n"
        "class Loud:\n"
        "    def __init__(self, stream): self.stream, self.flush = stream, stream.flush\n"
        "    def write(self, text): sys.stderr.write('SPOKE\\n'); sys.stderr.flush(); self.stream.write(text)\n"
        "sys.stdout = Loud(sys.stdout)\n" + (ROOT / "tests/release/programs/reader_program.py").read_text()
    )
    run(f"talker=exec:{sys.executable} talker.py", "greedy", games=2)
    assert b"SPOKE" in open_stored("out").prints("talker")
    assert open_stored("out").prints("greedy") == b""


def test_prints_add_up_over_resumes_to_one_cap():
    write_bot(Path("a.py"), "print('x' * 9999)\nraise ValueError")
    for games, kept in (2, 20_000), (6, 60_000), (12, MAX_PRINTED + 1):
        run("a.py", "random", games=games)
        assert len(open_stored("out").prints("a")) == kept
    with sqlite3.connect("out/run.sqlite") as database:
        assert database.execute("SELECT sum(length(data)) FROM prints").fetchone() == (MAX_PRINTED + 1,)
        database.execute("UPDATE prints SET entrant = 1")
    with pytest.raises(DicecourtError, match="prints are altered"):
        write_feedback("out", "fb")


@pytest.mark.parametrize(
    ("first", "log"),
    [
        ("random", None),
        pytest.param("mine.py", None, marks=pytest.mark.slow),
        pytest.param("random", "log.jsonl", marks=pytest.mark.slow),
        pytest.param("mine.py", "log.jsonl", marks=pytest.mark.slow),
    ],
)
def test_its_games_are_those_of_the_log(first, log):
    write_bot(Path("mine.py"))
    bots, options = (f"me={first}", "greedy", "other=greedy"), {"town-cards": 6}
    run(*bots, games=12, log="whole.txt", out=None, options=options)
    for shard in 1, 2:
        run(*bots, games=12, log=log, out=f"s{shard}", shard=(shard, 2), options=options)
    row = row_of(write_feedback(["s2", "s1"], "fb"), "me")
    assert Path("fb/me/games.txt").read_text() == games_of("whole.txt", " me")
    assert check_transcripts("fb/me/games.txt").legal == row.games == 8
    listed = list(csv.DictReader(Path("fb/me/games.tsv").read_text().splitlines(), delimiter="\t"))
    assert sum(float(game["points"]) for game in listed) == pytest.approx(row.score * 8)
    pages = [int(page.stem.removeprefix("loss-")) for page in Path("fb/me").glob("*.html")]
    assert [listed[place - 1]["result"] for place in pages] == ["loss"] * 3


def test_it_replaces_earlier_feedback_and_nothing_else():
    run("gone=random", "greedy", games=2)
    write_feedback("out", "fb")
    run("random", "greedy", out="later", games=2)
    write_feedback("later", "fb")
    assert sorted(path.name for path in Path("fb").iterdir()) == [".dicecourt-feedback", "greedy", "random"]
    Path("fb/random/marks.txt").write_text("7/10")
    for out in "fb", "out", ".", "fb/random/marks.txt":
        with pytest.raises(DicecourtError, match=r"no earlier feedback|cannot be written here"):
            write_feedback("later", out)
    assert Path("fb/random/marks.txt").read_text() == "7/10"
    assert Path("fb/random/games.txt").exists()


def test_the_index_of_version_1_is_read():
    Path("fb/old").mkdir(parents=True)
    Path("fb/.dicecourt-feedback").write_text('{"version": 1, "paths": ["old"]}')
    run("random", "greedy", games=2)
    write_feedback("out", "fb")
    assert not Path("fb/old").exists()


def test_any_label_makes_a_folder_of_its_own():
    wanted = ["..", "bot", ".a", "_a", "A/b", "a_B", "x" * 300]
    assert folder_names(wanted) == ["bot_2", "bot", "_a_2", "_a", "A_b_2", "a_B", "x" * 60]


def test_what_the_release_did_not_store_is_said():
    Path("old").mkdir()
    shutil.copy(ROOT / "tests/samples/run-v1/run.sqlite", "old")
    name = write_feedback("old", "fb").standings[0].name
    assert "kept no prints" in Path("fb", name, "summary.txt").read_text()


def test_a_plugins_game_has_pages_only_with_its_plugin():
    plugin = ROOT / "plugins/pig"
    run_tournament("pig", ["a=random", "b=random"], games=10, seed=1, out="out", plugins=plugin)
    assert "of losses" in cli("report", "out", "--feedback", "fb").stderr
    write_feedback("out", "fb", plugins=plugin)
    assert list(Path("fb/a").glob("loss-*.html"))


def test_a_game_too_long_for_a_transcript_does_not_stop_a_stored_run(monkeypatch):
    class Writer(LogWriter):
        def transcript(self, game, state, number, *more):
            if number == 3:
                raise DicecourtError("too long")
            return super().transcript(game, state, number, *more)

    monkeypatch.setattr("dicecourt.tournament.workers.game_runner.LogWriter", Writer)
    monkeypatch.setenv("PYTHONHASHSEED", "1")  # so that the workers are forked, and keep the patch
    write_bot(Path("mine.py"))
    run("mine.py", "greedy")
    with pytest.warns(DicecourtWarning, match="lacks 1 transcript:"):
        write_feedback("out", "fb")
    assert "no transcript of 1 game " in Path("fb/mine/summary.txt").read_text()
    assert re.findall(r"number: (.)", Path("fb/mine/games.txt").read_text()) == list("12456")
    with pytest.raises(DicecourtError, match="too long"):  # and a log never has a hole
        run("mine.py", "greedy", log="log.txt")


@pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_leagues_feedback_is_of_todays_entries(isolate):
    write_bot(Path("a.py"), "print('OLD')\nraise ValueError('FIRST')")
    write_bot(Path("b.py"), "print('BEE')\nraise ValueError('STILL')")
    run_league("ireland", ["a.py", "b.py", "gone=random"], out="out", rounds=1, seed=1, isolate=isolate)
    write_bot(Path("a.py"), f"print('NEWER')\n{PLAY}")
    run_league("ireland", ["greedy", "b.py", "a.py"], out="out", log="log.txt", isolate=isolate)
    write_feedback("out", "fb")
    assert set(Path("fb/a/prints.txt").read_text().split()) == {"NEWER"}
    assert not Path("fb/a/forfeits.txt").exists()
    assert Path("fb/b/prints.txt").read_text() == "BEE\n" * 4
    assert "STILL" in Path("fb/b/forfeits.txt").read_text()
    assert Path("fb/greedy/games.txt").read_text() == games_of("log.txt", "greedy")
    assert not Path("fb/gone").exists()
