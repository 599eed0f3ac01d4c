"""By default a forfeit costs the forfeiter and nobody else."""

import re
import sys
from pathlib import Path

import pytest
from helpers import PIG, cli_json, fault_in, row_of, write_bot

from dicecourt.tournament.schedule import outcomes

TABLE = "run", "ireland", "--seed", 3
LATE = "if view.turns > 5: {}\nreturn self.rng.choice(view.legal)"


def test_a_spoiler_cannot_rob_a_rival():
    write_bot("spoiler.py", "assert view.hand_sizes[view.players.index('victim')]\nreturn view.legal[0]")
    run = "run", "ireland", "victim=greedy", "other=greedy", "spoiler.py", "--seed", 1, "--games", 300
    robbed, kept = cli_json(*run, "--on-forfeit", "share"), cli_json(*run, "--log", "log")
    assert row_of(robbed, "victim")["score_high"] < row_of(robbed, "other")["score_low"]
    assert row_of(kept, "victim")["score_high"] > 0.5 > row_of(kept, "victim")["score_low"]
    assert row_of(kept, "spoiler")["score"] == 0
    assert row_of(kept, "spoiler")["forfeits"] > 100
    assert cli_json("check", "log")["seed_verified"] == 300


@pytest.mark.slow
def test_the_games_are_the_same_however_the_bots_fail():
    """Two of the four forfeit. When they kill their worker, the others must go on as if it had lived."""
    logs = []
    for misdeed, mode in (("1 / 0", []), ("os._exit(3)", []), ("os._exit(3)", ["--isolate"])):
        bots = [write_bot(f"{name}.py", LATE.format(misdeed)) for name in ("one", "two")]
        bots.append(write_bot("sound.py"))
        results = cli_json(*TABLE, *bots, "greedy", "--games", 4, "--log", "log", *mode)
        assert [row_of(results, name)["forfeits"] for name in ("one", "two", "sound")] == [4, 4, 0]
        assert sum(row["score"] for row in results["standings"]) == pytest.approx(1)
        assert cli_json("check", "log")["seed_verified"] == 4
        logs.append(Path("log").read_text())
    assert logs[0] == logs[1] == logs[2]
    assert "result: forfeit" in logs[0]
    assert "result: greedy" in logs[0]


def test_it_ends_when_one_entrant_is_left_and_a_program_hears_of_each_forfeit():
    early = write_bot(
        "early.py", top="made = []", members="def __init__(self):\n    made.append(1); assert len(made) < 2"
    )
    Path("listener.py").write_text(
        "import json, sys\nfor line in sys.stdin:\n    message = json.loads(line)\n"
        "    print(*message.get('events', []), sep='\\n', file=open('heard', 'a'))\n"
        "    if 'legal' in message: print(message['legal'][0], flush=True)"
    )
    program = f"me=exec:{sys.executable} listener.py"
    results = cli_json(
        *TABLE, early, write_bot("late.py", LATE.format("1 / 0")), program, "--games", 3, "--jobs", 1, "--log", "log"
    )
    assert row_of(results, "me")["score"] == 1
    assert row_of(results, "me")["draws"] == 0
    assert re.findall(r"\w+ forfeit", Path("heard").read_text()) == ["early forfeit", "late forfeit"] * 3
    assert cli_json("check", "log")["legal"] == 3


def test_two_seats_play_as_with_share_and_a_plugin_game_has_a_stand_in():
    bad = write_bot("bad.py", LATE.format("1 / 0"))
    duel = "run", "ireland", bad, "random", "--games", 4, "--seed", 1
    assert cli_json(*duel)["digest"] == cli_json(*duel, "--on-forfeit", "share")["digest"]
    pig = "run", "pig", bad, "holder", "holder", "--plugins", PIG, "--games", 6, "--seed", 1, "--on-forfeit", "play-on"
    assert sum(row["wins"] for row in cli_json(*pig)["standings"]) > 3


@pytest.mark.parametrize(
    ("winner", "forfeits", "shares", "is_draw"),
    [
        (0, {1: "crash"}, (12, 0, 0, 0), False),
        (1, {1: "timeout"}, (4, 0, 4, 4), False),
        (-1, {0: "illegal", 3: "crash"}, (0, 6, 6, 0), True),
        (-1, {0: "crash", 1: "crash", 3: "timeout"}, (0, 0, 12, 0), False),
    ],
)
def test_who_takes_the_point(winner, forfeits, shares, is_draw):
    ending = outcomes.played_on(winner, forfeits)
    assert (outcomes.shares(ending, 4), outcomes.forfeits_in(ending), outcomes.is_draw(ending, 4)) == (
        shares,
        forfeits,
        is_draw,
    )


@pytest.mark.parametrize(
    ("header", "events", "rule"),
    [
        ("on-forfeit: play-on", "a roll 1 1", None),
        ("", "a roll 1 1", "G4"),
        ("on-forfeit: play-on", "b forfeit crash", "G4"),
        ("on-forfeit: play-on", "c forfeit crash\na roll 1 1", "G4"),
        ("on-forfeit: maybe", "", "G2"),
    ],
)
def test_the_referee_plays_on_only_under_the_header(header, events, rule):
    fault = fault_in(f"game: switchboard\nplayers: a, b, c\nresult: unfinished\n{header}\nb forfeit crash\n{events}\n")
    assert (fault and fault.rule) == rule
