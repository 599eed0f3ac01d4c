"""`check_game` passes a sound game, and names what is wrong with a broken one."""

import subprocess
import sys

import pytest
from helpers import ROOT

import dicecourt
from dicecourt.testing import check_game

HighCard = type(dicecourt.load_game("high-card", plugins=[ROOT / "tests" / "core" / "hidden_game"]))
State, View = HighCard.state_class, HighCard.view_class
push, redeal, copy_from = State.push, State.redeal, State.copy_from


class Uninstalled(HighCard):
    name = "uninstalled"


def share_raises(self, other):
    copy_from(self, other)
    self.raises = other.raises


def redeal_own_card(self, luck):
    self.cards = [None] * self.players
    redeal(self, luck)


def never_end_a_turn(self, code):
    if self.chance:
        push(self, code)


def count_looks(self, looks=[]):  # noqa: B006
    looks.append(1)
    return {"looks": len(looks)}


def draw_unseeded(self, luck, draws=[]):  # noqa: B006
    draws.append(1)
    return self.legal_codes()[len(draws) % len(self.legal_codes())]


BREAKAGES = {
    "leaky hide": (State, "hide", lambda self: None, "hidden cards do not reach the view"),
    "shared list": (State, "copy_from", share_raises, "copies are independent"),
    "bad redeal": (State, "redeal", redeal_own_card, "samples agree"),
    "ambiguous text": (HighCard, "events", ("pass", "pass", *HighCard.events[2:]), "events round-trip"),
    "endless turn": (State, "push", never_end_a_turn, "games end.*a turn never ends"),
    "no such winner": (State, "scores", property(lambda self: (0.0,) * self.players), "games end.*scores are"),
    "lax allows": (State, "allows", lambda self, code: code in [*self.legal_codes(), 99], "other actions.*99"),
    "offered twice": (State, "legal_codes", lambda self, own=State.legal_codes: own(self) * 2, "offered actions"),
    "set in a view": (View, "as_dict", lambda self: {"seen": {1}}, "views are JSON.*TypeError"),
    "changing view": (View, "as_dict", count_looks, "views are JSON.*has changed"),
    "unseeded cards": (State, "draw", draw_unseeded, "the log is legal.*G6"),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_game_fails_by_name(breakage, monkeypatch):
    *patch, expected = BREAKAGES[breakage]
    monkeypatch.setattr(*patch)
    with pytest.raises(AssertionError, match=f"^high-card breaks '{expected}"):
        check_game(HighCard)


def test_a_failure_says_how_to_repeat_it(monkeypatch):
    monkeypatch.setattr(State, "hide", lambda self: None)
    messages = []
    for settings in ({"players": [3, 4], "seed": 8}, {"players": 3, "seed": 8, "games": 1, "max_turns": 100}):
        with pytest.raises(AssertionError) as raised:
            check_game(HighCard(), **settings)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]
    assert "With players=3, seed=8, games=1, max_turns=100. The events so far:\n  p1 deal c" in messages[0]


def test_every_table_size_is_played_of_a_game_that_is_no_plugin(monkeypatch):
    sizes = set()
    monkeypatch.setattr(State, "push", lambda self, code: (sizes.add(self.players), push(self, code))[1])
    check_game(Uninstalled)
    assert sizes == {2, 3, 4}


def test_a_games_own_options_judge_its_log():
    check_game(dicecourt.load_game("ireland", options={"town-cards": 7}), players=2, games=1, max_turns=5)


@pytest.mark.parametrize("settings", [{"games": 0}, {"players": []}, {"max_turns": 0}, {"seed": -1}])
def test_settings_that_would_check_nothing_are_refused(settings):
    with pytest.raises(ValueError, match="check_game needs"):
        check_game(HighCard, **settings)


def test_what_is_no_game_or_table_is_refused():
    with pytest.raises(TypeError, match="takes a Game"):
        check_game("ireland")
    with pytest.raises(dicecourt.DicecourtError, match="takes 2 to 4 players"):
        check_game(HighCard, players=5)


def test_it_needs_no_pytest():
    subprocess.run(
        [sys.executable, "-c", "import sys; sys.modules['pytest'] = None; import dicecourt.testing"], check=True
    )
