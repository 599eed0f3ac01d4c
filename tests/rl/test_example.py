import importlib

import pytest
from helpers import ROOT


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    return importlib.import_module("learn_switchboard")


def test_the_example_trains_a_bot_that_can_play(example):
    assert example.standing(example.train(1, 1), "random", 2).games == 2


@pytest.mark.slow
def test_the_example_learns_to_beat_random(example):
    """The whole example beats `greedy`, but takes most of a minute."""
    untrained, trained = (example.standing(example.train(rounds, 20), "random", 20) for rounds in (0, 2))
    assert untrained.score < 0.8 < trained.score
