"""The gate's logic. How steady its timings are is measured by benchmarks/steadiness.py, not here."""

import json
from pathlib import Path

import pytest
from helpers import SAMPLES, cli, cli_json

from dicecourt.cli import bench
from dicecourt.tournament.results.gates import Benchmark, Rate


@pytest.fixture
def one_round(monkeypatch):
    """Time each kind of work only once, since no test here needs a steady rate."""
    monkeypatch.setattr(bench, "_SECONDS", 0)
    monkeypatch.setattr(bench, "_FEWEST_ROUNDS", 1)


@pytest.mark.usefixtures("one_round")
def test_a_baseline_is_saved_and_only_a_fall_fails_the_gate():
    found = cli_json("bench", "--save", "base.json")
    baseline = json.loads(Path("base.json").read_text())
    assert baseline["scaled"] == {rate["name"]: rate["scaled"] for rate in found["rates"]}
    assert len(found["rates"]) == 16
    baseline["scaled"] = {"ireland check": 1e12, "ireland clone": 1e-9}
    Path("base.json").write_text(saved := json.dumps(baseline))
    assert cli("bench", "--against", "base.json", "--save", "base.json", status=1).stdout.endswith(
        "REGRESSION in ireland check\n"
    )
    assert Path("base.json").read_text() == saved


@pytest.mark.parametrize(
    ("low_at_each_try", "regressed"),
    [([""], ""), (["a", "b"], ""), (["ab", "b", ""], ""), (["ab", "b", "ab"], "b")],
)
def test_only_a_rate_that_is_low_at_three_tries_fails(monkeypatch, low_at_each_try, regressed):
    tries = [
        Benchmark("compiled", "3.11.0", not low, [Rate(name, "games", 1, 1.0, 0.0, name in low) for name in "ab"])
        for low in low_at_each_try
    ]
    monkeypatch.setattr(bench, "measure", lambda *_: tries.pop(0))
    found = bench.bench(None, None, 15, print)
    assert "".join(rate.name for rate in found.rates if rate.regressed) == regressed
    assert found.passed == (not regressed)
    assert not tries


@pytest.mark.usefixtures("one_round")
def test_the_stored_sample_still_opens():
    lines = cli(
        "bench", "--against", SAMPLES / "baseline-v1.json", "--tolerance", 99.9, "--format", "csv"
    ).stdout.splitlines()
    assert lines[0] == "name,unit,per_second,scaled,change,regressed"
    new = [line for line in lines if line.endswith(",,False")]  # with no change to show
    assert len(lines) == 17
    assert len(new) == 4
    assert all("python bot, " in line for line in new)


@pytest.mark.parametrize(
    "text", ["", "[]", '{"version": 2}', '{"version": 1, "engine": "", "python": "", "scaled": {"other": 1}}']
)
def test_a_file_that_is_no_baseline_is_refused(text):
    Path("base.json").write_text(text)
    assert "baseline" in cli("bench", "--against", "base.json", status=2).stderr
