import importlib

import numpy as np
from helpers import ROOT


def test_the_example_learns_to_beat_random(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    example = importlib.import_module("learn_ireland")
    assert example.score(np.zeros(example.SHAPE), games=20) < 0.8 < example.score(example.train(4, 48), games=40)
