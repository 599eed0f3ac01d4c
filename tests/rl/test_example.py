import importlib

from helpers import ROOT


def test_the_example_learns_to_beat_random(monkeypatch):
    """The whole example beats `greedy`, but takes most of a minute."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    example = importlib.import_module("learn_switchboard")
    untrained, trained = (example.standing(example.train(rounds, 20), "random", 20) for rounds in (0, 2))
    assert untrained.score < 0.8 < trained.score
