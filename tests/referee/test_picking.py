"""Picking games in `convert`."""

from pathlib import Path

import pytest
from helpers import cli, rulebook

from dicecourt import DicecourtError
from dicecourt.referee.convert import Selection, picked_games

GAMES = [
    "players: Ann, bob\noptions: target=10\nAnn roll 6; continue; roll 6",
    "players: ann, bob\nann forfeit resign",
    "players: ann, bob, cat\nbob forfeit crash",
    "players: ann, bob\nmax-turns: 1\nann roll 1",
    "players: ann, bob, cat\noptions: target=10\non-forfeit: play-on\nbob forfeit crash\nann roll 6; continue; roll 6",
    "players: ann, bob, cat\noptions: target=10\non-forfeit: play-on\nann forfeit crash\nann roll 6; continue; roll 6",
    "players: bob, cat\nresult: cat",
    "players: ann, cat\nann roll 2",
]


@pytest.fixture(autouse=True)
def games_file():
    Path("g.txt").write_text("".join(f"game: pig\nid: {n}\n{text}\n\n" for n, text in enumerate(GAMES, 1)))


def picked(**selection):
    return [int(game.headers["id"]) for game in picked_games("g.txt", Selection(**selection), rulebook())]


@pytest.mark.parametrize(
    ("selection", "numbers"),
    [
        ({"players": ("CAT",)}, [3, 5, 6, 7, 8]),
        ({"players": ("ann",), "won": True}, [1, 5]),
        ({"players": ("bob", "cat"), "won": True}, [2, 7]),
        ({"players": ("ann",), "lost": True}, [2, 6]),
        ({"players": ("bob",), "lost": True}, [1, 3, 5, 7]),
        ({"forfeited": True}, [2, 3, 5, 6]),
        ({"players": ("bob",), "forfeited": True, "numbers": frozenset({1, 2, 5})}, [5]),
    ],
)
def test_games_are_picked(selection, numbers):
    assert picked(**selection) == numbers


def test_what_cannot_be_picked_is_said():
    with pytest.raises(DicecourtError, match=r"no game matches.*did you mean Ann"):
        picked(players=("anne",))
    with pytest.raises(DicecourtError, match="no game 9; it holds 8"):
        picked(numbers=frozenset({9}))
    with pytest.raises(DicecourtError, match="--won needs --player"):
        picked(won=True)


def test_reading_stops_after_the_last_wanted_game():
    Path("g.txt").write_text("game: switchboard\nplayers: a, b\n\n" * 2 + "game: nonsense\n")
    assert cli("convert", "g.txt", "--to", "text", "--game", 2).stdout.count("game:") == 1
    assert "nonsense" in cli("convert", "g.txt", "--to", "text", status=2).stderr
