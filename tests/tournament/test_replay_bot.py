import os
import sys
from pathlib import Path

import pytest
from helpers import cli, write_bot

import dicecourt
from dicecourt.tournament.replay_bot import replay_bot

pytestmark = pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
CRASHES = "if self.rng.random() < 0.1:\n    raise ValueError('oops')\nreturn self.rng.choice(view.legal)"
BIDS = """
from dicecourt import Game, State, hookimpl
class Bidding(State):
    def legal_codes(self):
        return [0, 1]
    def push(self, code):
        self.end_turn((self.seat + 1) % self.players)
class Bids(Game):
    name, seats, state_class, events = "bids", range(2, 3), Bidding, ("pass", "bid")
@hookimpl
def dicecourt_games():
    return [Bids]
"""


def play(game, *bots, **keywords):
    keywords = {"games": 12, "seed": 1, "jobs": 1, "log": "log", "out": "out", "max_turns": 60} | keywords
    return dicecourt.run_tournament(game, bots, **keywords)


def again(number, entry="mine.py", results="out"):
    return replay_bot("log", number, f"ann={entry}", results, None, (), {}, ())


@pytest.mark.parametrize("game", ["switchboard", "ireland"])
@pytest.mark.parametrize("on_forfeit", ["share", "play-on"])
@pytest.mark.slow_after_first
def test_every_choice_and_crash_comes_again_with_no_rival(game, on_forfeit):
    write_bot("mine.py", CRASHES), write_bot("rival.py", CRASHES)
    results = play(game, "ann=mine.py", "rival.py", "random", on_forfeit=on_forfeit, players=3)
    os.remove("rival.py")
    found = [again(number) for number in range(1, 13)]
    assert [each.differences for each in found] == [[]] * 12
    (ann,) = [row for row in results.standings if row.name == "ann"]
    assert sum("ValueError: oops" in each.forfeit for each in found) == ann.forfeits > 0


def test_another_bot_differs_and_runs_in_this_process():
    write_bot("mine.py")
    play("ireland", "ann=mine.py", "greedy", games=2)
    assert again(1, results=None).differences
    write_bot("mine.py", "open('pid', 'w').write(str(os.getpid()))\nreturn view.legal[0]")
    with pytest.warns(dicecourt.DicecourtWarning, match="hash differs"):
        assert again(1).differences
    assert Path("pid").read_text() == str(os.getpid())


def test_a_program_follows_a_game():
    Path("first.py").write_text(
        "import json, sys\nfor line in sys.stdin:\n    legal = json.loads(line).get('legal')\n"
        "    if legal:\n        print(legal[0], flush=True)\n"
    )
    entry = f"exec:{sys.executable} first.py"
    play("ireland", f"ann={entry}", "greedy", games=2)
    found = again(2, entry)
    assert found.choices > 3
    assert not found.differences
    assert not found.forfeit


def test_the_command():
    run = ["run", "ireland", "ann=random", "greedy", "--games", 2, "--jobs", 1, "--format", "json"]
    Path("other.json").write_text(cli(*run, "--seed", 2).stdout)
    Path("run.json").write_text(cli(*run, "--seed", 1, "--log", "log").stdout)
    replay = ["replay", "log", "--game", 2, "--bot"]
    assert "all as logged" in cli(*replay, "ann=random", "--results", "run.json").stdout
    assert "unless you give --results" in cli(*replay, "ann=random", status=1).stderr
    assert "not a game of those" in cli(*replay, "ann=random", "--results", "other.json", status=2).stderr
    assert "not the JSON" in cli(*replay, "ann=random", "--results", "log", status=2).stderr
    assert "no player" in cli(*replay, "bob=random", status=2).stderr


def test_a_bot_hears_of_a_forfeit_after_the_passes_that_came_before_it():
    eager = "return self.rng.choice([each for each in view.legal if str(each) != 'pass'])"
    write_bot("rival.py", f"assert self.rng.random() > 0.1\n{eager}")
    write_bot("mine.py", "print(view.events, file=open('seen', 'a'))\nreturn min(view.legal, key=lambda a: a.code)")
    play("switchboard", "ann=mine.py", "rival.py", "random", max_turns=30, isolate=True, pairing=False)
    Path("seen").rename("seen in the run")
    assert not any(again(number).differences for number in range(1, 13))
    assert Path("seen").read_text() == Path("seen in the run").read_text()


def test_a_bot_that_fails_as_it_begins_differs_even_if_it_is_never_asked():
    Path("log").write_text("game: switchboard\nplayers: bob, ann\nbob roll 2 3\nbob forfeit crash\n")
    write_bot("mine.py", top="made = []", members="def __init__(self):\n    assert not made\n    made.append(1)")
    assert [each.chosen for each in again(1, results=None).differences] == ["forfeit crash"]


@pytest.mark.parametrize(("choice", "differences"), [("min", 0), ("max", 1)])
def test_a_pass_just_before_a_rivals_forfeit_must_be_the_bots_choice(choice, differences):
    Path("plugins").mkdir()
    Path("plugins/bids.py").write_text(BIDS)
    Path("log").write_text("game: bids\nplayers: bob, ann\nbob bid\nbob forfeit crash\n")
    write_bot("mine.py", f"return {choice}(view.legal, key=lambda action: action.code)")
    found = replay_bot("log", 1, "ann=mine.py", None, None, (), {}, ["plugins"])
    assert (found.choices, len(found.differences)) == (1, differences)
