"""Entrants given from Python as a class with its parameters."""

import numpy
import pytest

from dicecourt import Bot, DicecourtError, compare_bots, run_league, run_tournament
from dicecourt.entrants.entries.resolving import entry_of_class


class Nth(Bot):
    def __init__(self, n=0, weights=()):
        assert type(n) is int
        assert type(weights) is tuple
        self.n = n

    def choose(self, view):
        return view.legal[self.n % len(view.legal)]


class Last(Bot):
    def choose(self, view):
        return view.legal[-1]


def play(*bots, **more):
    return run_tournament("ireland", bots, games=2, seed=3, jobs=1, max_turns=30, pairing=False, strict=True, **more)


@pytest.mark.parametrize("hosting", [{}, pytest.param({"isolate": True}, marks=pytest.mark.slow)])
def test_the_values_reach_the_bot_of_a_pytest_module(hosting, tmp_path):
    def moves(bot):
        label = next(
            row.name
            for row in play(bot, "greedy", log=tmp_path / "log.txt", **hosting).standings
            if row.name != "greedy"
        )
        lines = (tmp_path / "log.txt").read_text().replace(label, "me").splitlines()
        return [line.split() for line in lines if " move " in line]

    assert moves((Nth, {"n": numpy.int64(-1), "weights": numpy.ones(2)})) == moves(Last) != moves((Nth, {"n": 0}))


def test_labels_and_hashes_tell_the_values():
    rows = play((Nth, {"weights": [0.5, 2], "n": 1}), (Nth, {"n": 2})).standings
    assert {row.name for row in rows} == {"nth_n-1_weights-0.5_2", "nth_n-2"}
    assert rows[0].entry_hash != rows[1].entry_hash


def test_values_that_a_label_cannot_spell_still_get_labels_of_their_own():
    values = [[1 / 3] * 9, [1 / 3] * 8 + [0.3], "a b", "a/b", 1e30]
    labels = {entry_of_class((Nth, {"weights": value})).label for value in values}
    assert len(labels) == len(values)
    assert max(map(len, labels)) <= 60


def test_a_store_refuses_values_that_only_look_alike(tmp_path):
    play((Nth, {"weights": [1]}), "greedy", out=tmp_path / "run")
    play((Nth, {"weights": (1,)}), "greedy", out=tmp_path / "run")
    with pytest.raises(DicecourtError, match="another run"):
        play((Nth, {"weights": [1.0]}), "greedy", out=tmp_path / "run")


def test_compare_and_league_take_them(tmp_path):
    one, two = (Nth, {"n": 1}), (Nth, {"n": 2})
    assert not compare_bots("ireland", one, "greedy", seed=1, max_games=4, jobs=1).passed
    league = run_league("ireland", [two, one], rounds=2, seed=1, jobs=1, max_turns=20, out=tmp_path / "league")
    assert {row.name for row in league.standings} == {"nth_n-1", "nth_n-2"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((Nth, {"depth": 1}), "Nth takes n and weights"),
        ((Nth, {"n": object()}), "parameter n is a object"),
        ((Nth, {"weights": [[1]]}), "flat list"),
        ((Nth, {1: 1}), "name of a parameter"),
        ((Nth, 1), "an entrant is"),
        ((Nth(), {}), "an entrant is"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(DicecourtError, match=message):
        play(given, "greedy")
