import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import cli, cli_json, write_bot

import dicecourt
from dicecourt.tournament.statistics import sequential

FIRST = "return view.legal[0]"
CRASH = "raise ValueError('no')"


def suite_of(*words, status):
    return ElementTree.fromstring(cli(*words, "--format", "junit", status=status).stdout)[0]


@pytest.mark.parametrize("log", ["log.txt", "log.jsonl"])
@pytest.mark.slow_after_first
def test_a_comparison_resumes_to_the_same_verdict_and_logs_just_its_games(log):
    whole = dicecourt.compare_bots("ireland", "greedy", "random", seed=1, jobs=1)
    assert dicecourt.compare_bots("ireland", "greedy", "random", seed=1, jobs=1, out="d", max_games=20).passed is None
    for _ in range(2):
        assert dicecourt.compare_bots("ireland", "greedy", "random", jobs=1, out="d", log=log, html="p.html") == whole
        assert dicecourt.check_transcripts(log).legal == whole.games
    assert f"--games {whole.games}" in Path("p.html").read_text()
    with pytest.raises(dicecourt.DicecourtError, match="another run"):
        dicecourt.compare_bots("ireland", "random", "greedy", out="d")


@pytest.mark.parametrize("form", ["table", "markdown", "junit", "github", "csv", "json"])
def test_every_format_says_that_the_old_bot_forfeited(form):
    write_bot("old.py", CRASH)
    words = "compare ireland random old=old.py --max-games 6 --seed 1 --jobs 1 --format"
    expected = {"json": '"old_forfeits": 6', "csv": ",6,"}.get(form, "old forfeited 6 times")
    text = cli(*words.split(), form, status=3).stdout
    assert expected in text
    assert form != "csv" or "old_forfeits" in text


@pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_work_done_in_a_child_process_is_too_slow(isolate):
    child = f"subprocess.run([{sys.executable!r}, '-S', '-c', 'sum(range(10**6))'])"
    write_bot("new.py", f"import subprocess\nif not hasattr(self, 'ran'): self.ran = {child}\n{FIRST}")
    write_bot("old.py", FIRST)
    gate = {"elo0": -400, "elo1": 0, "max_slowdown": 100, "max_turns": 8, "isolate": isolate}
    found = dicecourt.compare_bots("ireland", "a=new.py", "b=old.py", seed=1, jobs=1, **gate)
    assert (found.verdict, found.passed, found.fast_enough) == ("too slow", False, False)


@pytest.mark.slow
def test_the_gate_waits_for_the_times(monkeypatch):
    monkeypatch.setattr(sequential, "AMPLE_DEALS", 30)  # these bots are so quick that it would need them all
    gate = {"elo0": -1000, "elo1": 0, "max_slowdown": 10**6, "seed": 1, "jobs": 1, "max_turns": 20}
    early = dicecourt.compare_bots("ireland", "random", "random", max_games=16, **gate)
    assert early.llr > early.llr_high
    assert early.passed is None
    assert dicecourt.compare_bots("ireland", "random", "random", **gate).passed


def test_a_competitions_config_gives_its_rules_and_keeps_its_outputs():
    Path("c.toml").write_text('game="ireland"\nbots=["random","greedy"]\nlog="l.txt"\ngames=9\nmax-games=4\nseed=5')
    found = cli_json("compare", "--config", "c.toml", "greedy", "random", status=3)
    assert (found["new"], found["games"], found["seed"]) == ("greedy", 4, "5")
    assert not Path("l.txt").exists()
    assert cli_json("compare", "--config", "c.toml", "--max-games", 2, status=3)["games"] == 2
    assert dicecourt.check_transcripts("l.txt").legal == 2


def test_one_broken_entry_does_not_stop_the_test_of_a_field():
    write_bot("a.py", FIRST)
    write_bot("b.py", CRASH)
    Path("c.py").write_text("def (")
    Path("c.toml").write_text('game="ireland"\nbots=["*.py"]\nplayers=3\nmax-turns=9\ngames=5000\nout="d"')
    found = cli_json("test-bot", "--config", "c.toml", "--games", 1, status=1)
    assert [(each["fit"], each["table_sizes"]) for each in found["entries"]] == [(True, [3]), (False, [3]), (False, [])]
    suite = suite_of("test-bot", "--config", "c.toml", "b.py", "--games", 1, status=1)
    assert [case.get("name") for case in suite if case[0].tag == "failure"] == ["crashes"]
    assert not cli("test-bot", "ireland", "a.py", "b.py", "--players", 40, status=2).stdout


def test_check_as_junit():
    dicecourt.run_tournament("ireland", ["random", "random"], games=2, seed=1, jobs=1, log="l.txt")
    assert suite_of("check", "l.txt", status=0).get("failures") == "0"
    Path("l.txt").write_text(Path("l.txt").read_text().replace("roll ", "roll 9", 1))
    suite = suite_of("check", "l.txt", "missing.txt", status=2)
    assert [case[0].tag for case in suite] == ["failure", "error", "failure"]
    assert suite[0].get("file") == "l.txt"
