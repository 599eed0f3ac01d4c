"""The verdicts of `scripts/bench`, on made-up figures."""

import importlib
import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, run_pytest

# Our figures come in this order, and the last one repeats. The yardstick's is 10, and the recorded ratio is 10 too.
CASES = {
    "a_little_lower": ([81], {"at_least": 1}, "PASSED"),
    "lower": ([79], {"at_least": 1}, "FAILED"),
    "far_higher": ([300], {"at_least": 1}, "PASSED"),
    "a_little_longer": ([119], {"at_most": 99}, "PASSED"),
    "longer": ([121], {"at_most": 99}, "FAILED"),
    "far_shorter": ([30], {"at_most": 99}, "PASSED"),
    "spoilt_rounds": ([50] * 8 + [100], {"at_least": 1}, "PASSED"),
    "missed_target": ([90, 100, 95], {"at_least": 40}, "PASSED"),
    "unrecorded": ([100], {}, "FAILED"),
}
BENCHMARKS = f"""
import itertools, pytest
CASES = {CASES!r}
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("game", ["ireland"])
def test_work(ratio, game, case):
    "{{case}}."
    figures, target, _ = CASES[case]
    ratio(itertools.chain(figures, itertools.repeat(figures[-1])).__next__, lambda: 10, **target)
"""
RECORDED = {"size": 1, "ratios": {f"test_work[ireland-{case}]": 10 for case in CASES if case != "unrecorded"}}
STUDIES = [path.stem for path in sorted((ROOT / "benchmarks").glob("*.py")) if "__main__" in path.read_text()]


@pytest.fixture
def harness():
    for name in ("conftest.py", "ratios.py"):
        shutil.copy(ROOT / "benchmarks" / name, name)
    Path("test_work.py").write_text(BENCHMARKS)
    Path("ratios.json").write_text(json.dumps(RECORDED))


def test_only_a_regression_or_a_ratio_with_no_recorded_value_fails(harness):
    printed, outcomes = run_pytest()
    assert outcomes == {f"test_work[ireland-{case}]": outcome for case, (_, _, outcome) in CASES.items()}
    assert "10, **75% short**" in printed
    assert json.loads(Path("ratios.json").read_text()) == RECORDED


@pytest.mark.slow
def test_the_json_has_the_ratio_and_its_spread(harness):
    run_pytest("-k", "missed", "--benchmark-json", "out.json")
    (found,) = json.loads(Path("out.json").read_text())["benchmarks"]
    assert [found["extra_info"][key] for key in ("ratio", "ratio_low", "ratio_high")] == [10, 9, 10]
    assert found["stats"]["rounds"] == 3


@pytest.mark.slow
def test_what_is_recorded_then_passes_but_only_at_that_size(harness):
    run_pytest("--record")
    assert set(run_pytest()[1].values()) == {"PASSED"}
    assert "is of --size 1" in run_pytest("--size", 0.1)[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_each_study_still_imports(name):
    assert importlib.import_module(name).__doc__
