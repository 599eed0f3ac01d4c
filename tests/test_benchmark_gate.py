"""The verdicts of `scripts/bench`, on made-up figures."""

import itertools

import pytest
from gate import Measure, main


def bench(figures, *arguments, higher_is_better=True, target=None):
    """Our figures come in this order and the last one repeats. The figure that they are divided by is 10."""

    def work(game, size):
        return itertools.chain(figures, itertools.repeat(figures[-1])).__next__, lambda: 10

    return main([Measure("Work", "ireland", work, higher_is_better, target)], ["--file", "ratios.json", *arguments])


@pytest.mark.parametrize(
    ("higher_is_better", "figure", "status"),
    [(True, 81, 0), (True, 79, 1), (True, 300, 0), (False, 119, 0), (False, 121, 1), (False, 30, 0)],
)
def test_only_a_change_for_the_worse_beyond_the_tolerance_fails(higher_is_better, figure, status):
    assert bench([100], "--record", higher_is_better=higher_is_better) == 0
    assert bench([figure], higher_is_better=higher_is_better) == status


def test_a_few_spoilt_rounds_are_no_regression_and_a_failure_is_not_recorded():
    bench([100], "--record")
    assert bench([50] * 8 + [100]) == 0
    assert [bench([50]), bench([50])] == [1, 1]


def test_a_missed_target_is_reported_and_passes(capsys):
    bench([100], "--record")
    assert bench([100], target=40) == 0
    assert "10, **75% short**" in capsys.readouterr().out


def test_nothing_passes_without_a_value_to_compare_with():
    assert bench([100]) == 1
    bench([100], "--record")
    for arguments in ["--size", "0.1"], ["misspelt"]:
        with pytest.raises(SystemExit, match="2"):
            bench([100], *arguments)
