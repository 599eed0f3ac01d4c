"""An output is whole or absent, whatever overlaps or fails."""

import json
import re
import resource
import shutil
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import cli, cli_json, start, wait_until, write_bot

from dicecourt.reports.output_folder import replacing_folder

LONG = "run", "ireland", "random", "random", "--games", 10**8, "--jobs", 1


def test_a_second_writer_of_a_folder_is_refused():
    cli("run", "ireland", "random", "greedy", "--games", 2, "--out", "run")
    with replacing_folder(Path("site"), "site") as draft:
        (draft / "index.html").write_text("first")
        assert "another command is writing" in cli("report", "run", "--site", "site", status=2).stderr
    assert Path("site/index.html").read_text() == "first"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_unfinished_log_is_not_shared_and_is_not_left(number):
    log = Path("log.txt")
    with start(*LONG, "--log", log) as run:
        try:
            wait_until(lambda: log.exists() and log.stat().st_size)
            assert "another run is writing this file" in cli(*LONG, "--log", log, status=2).stderr
        finally:
            run.send_signal(number)
    wait_until(lambda: not log.exists(), 10)


@pytest.mark.parametrize("command", [("seal", "s.seal"), ("new-bot", "mine.py")])
def test_a_failed_write_leaves_nothing(command):
    cli(*command, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert not Path(command[1]).exists()


def test_a_folder_that_is_moved_away_has_gone():
    with start(*LONG, "--out", "run") as run:
        wait_until(lambda: Path("run/run.sqlite").exists() and Path("run/run.sqlite").stat().st_size)
        shutil.move("run", "moved")
        assert "it has gone" in run.communicate(timeout=60)[1]


def test_the_log_of_each_comparison_verifies_against_the_folder():
    compare = "compare", "switchboard", "greedy", "random", "--seed", 1, "--out", "gate"
    games = [cli_json(*compare, "--log", f"{elo}.txt", "--elo1", elo)["games"] for elo in (100, 200)]
    assert games[0] > games[1]
    assert [cli_json("verify", f"{elo}.txt", "gate")["games"] for elo in (100, 200)] == games
    Path("cut.txt").write_text("game: ".join(Path("200.txt").read_text().split("game: ")[:-2]))
    cli("verify", "cut.txt", "gate", status=1)


def test_verify_notices_swapped_hashes_and_missing_headers():
    cli("seal", "s.seal")
    write_bot("mine.py")
    results = cli_json("run", "ireland", "mine.py", "random", "--games", 2, "--sealed", "s.seal", "--log", "log.txt")
    Path("results.json").write_text(json.dumps(results))
    cases = ElementTree.fromstring(cli("verify", "log.txt", "results.json", "--format", "junit").stdout).iter(
        "testcase"
    )
    assert [case.get("name") for case in cases if float(case.get("time")) >= 0] == ["log", "note", "note 2"]
    for header in ("result", "board-hash"):
        Path("bare.txt").write_text(re.sub(f"(?m)^{header}: .*\n", "", Path("log.txt").read_text()))
        assert f"lacks the {header} header" in cli("verify", "bare.txt", "results.json", status=1).stdout
    first, second = results["standings"]
    first["entry_hash"], second["entry_hash"] = second["entry_hash"], first["entry_hash"]
    Path("results.json").write_text(json.dumps(results))
    assert cli_json("verify", "log.txt", "results.json", status=1)["discrepancy"]["kind"] == "entry"
