import shlex
from pathlib import Path

import pytest
from helpers import cli, cli_json

import dicecourt
from dicecourt.tournament.schedule import pace

FIELD = "ireland", "a=greedy", "b=random", "c=greedy", "--players", 2, "--max-turns", 60, "--seed", 1


@pytest.mark.slow_after_first
@pytest.mark.parametrize(("command", "extent"), [("run", "--games"), ("league", "--rounds")])
def test_it_ends_at_a_whole_round_as_if_no_more_had_been_asked_for(command, extent):
    results = cli_json(command, *FIELD, extent, 600_000, "--stop-after", 0.3, "--out", "out", "--log", "log.txt")
    assert 0 < results["games"] < 600_000
    assert results["games"] % 6 == 0
    assert dicecourt.verify_log("log.txt", "out").games == results["games"]
    assert "--stop-after" not in results["command"]
    assert cli_json(*shlex.split(results["command"])[1:], "--log", "again.txt")["digest"] == results["digest"]
    assert Path("again.txt").read_text() == Path("log.txt").read_text()
    report = cli("report", "out")
    assert not report.stderr
    assert cli_json(command, "--out", "out", "--stop-after", 0.001)["games"] == results["games"] + 6


@pytest.mark.slow
def test_what_is_stored_counts_and_the_next_call_still_aims_for_all():
    cli("league", *FIELD, "--rounds", 9, "--out", "out")
    assert cli_json("league", "--out", "out", "--rounds", 12, "--stop-after", 0.001)["games"] == 60
    last = cli_json("league", "--out", "out")
    assert (last["games"], last["played"]) == (72, 12)


def test_portions_end_soon_after_the_time_although_the_first_rounds_cost_nothing(monkeypatch):
    now = 0
    monkeypatch.setattr(pace.time, "monotonic", lambda: now)
    played = []
    for rounds in pace.Pace(1000).portions(
        range(10**6), lambda rounds: 3 * len(range(max(500, rounds.start), rounds.stop))
    ):
        played += rounds
        now += 3 * sum(each >= 500 for each in rounds)
    assert played == list(range(500 + 334))
