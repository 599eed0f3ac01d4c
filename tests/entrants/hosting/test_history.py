"""`view.events`, the clocks and `on_game_end`, at each level of hosting."""

import json
import pickle
import sys
from pathlib import Path

import pytest
from helpers import GAMES, NAMES, cli, game_of, need, without_times, write_bot

from dicecourt.core.engine.player import History
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.core.state import new_engine_state
from dicecourt.core.view import ViewContext, ViewMaker, view_of

DIARY = """
def __init__(self):
    self.kept = []
def on_game_end(self, view, scores):
    import pickle
    assert not view.legal and view.as_dict() and view.events == pickle.loads(pickle.dumps(view)).events
    assert {each.move_time for each in self.kept} == {7}
    left = [each.time_left for each in self.kept]
    assert left == sorted(left, reverse=True) and 40 < left[-1] < left[0] <= 50
    lengths = [len(each.events) for each in self.kept]
    print("diary", digest(lengths, view.events, scores), file=sys.stderr)
"""
DIGEST = """
import hashlib, json, sys
def digest(lengths, events, scores):
    return hashlib.md5(json.dumps([lengths, events, [float(each) for each in scores]]).encode()).hexdigest()
"""
PROGRAM = """
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        events, lengths = [], []
        continue
    events += message["events"]
    if message["type"] == "end":
        print("diary", digest(lengths, events, message["scores"]), file=sys.stderr, flush=True)
    else:
        assert message["move_time"] == 7 and 40 < message["time_left"] <= 50
        lengths.append(len(events))
        print(message["legal"][0], flush=True)
"""


def diaries(game, bot, *more):
    limits = ["--games=3", "--seed=2", "--jobs=1", "--max-turns=30", "--move-time=7", "--game-time=50"]
    limits.append("--no-pairing")  # as --sandbox has it
    errors = cli("run", game, f"me={bot}", *more, *limits).stderr
    assert "failed" not in errors, errors
    return [line.split()[-1] for line in errors.splitlines() if "diary " in line]


@pytest.mark.parametrize(
    ("game", "rivals", "levels"),
    [
        ("switchboard", ["random"], [[], ["--isolate"]]),
        pytest.param(
            "ireland",
            ["random", "quitter.py", "--players", 3, "--on-forfeit", "play-on"],
            [[], ["--sandbox"]],
            marks=pytest.mark.slow,
        ),
        pytest.param("ireland", ["quitter.py"], [[]], marks=pytest.mark.slow),
    ],
)
def test_a_python_bot_is_told_what_a_program_is(game, rivals, levels):
    if ["--sandbox"] in levels:
        need("bwrap")
    write_bot("me.py", "self.kept.append(view)\nreturn view.legal[0]", DIGEST, DIARY)
    write_bot("quitter.py", "return view.legal[0] if view.turns < 9 else 'no'")
    Path("program.py").write_text(DIGEST + PROGRAM)
    told = diaries(game, f"exec:{sys.executable} program.py", *rivals)
    assert len(told) >= 3
    for level in levels:
        assert diaries(game, "me.py", *rivals, *level) == told
    assert diaries(game, "me.py", *rivals, "--only", 2) == told[1:2]


@pytest.mark.parametrize(
    ("failure", "words", "more"),
    [
        ("1 / 0", "ZeroDivisionError", ["random"]),
        pytest.param("time.sleep(99)", "outlasted --move-time", ["random", "--isolate"], marks=pytest.mark.slow),
        pytest.param("time.sleep(99)", "outlasted --move-time", ["random"], marks=pytest.mark.slow),
        pytest.param("os._exit(3)", "its process", ["quitter.py"], marks=pytest.mark.slow),
        pytest.param(
            "os._exit(3)",
            "its process",
            ["quitter.py", "random", "--players", 3, "--on-forfeit", "play-on"],
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_failing_hook_is_reported_and_changes_nothing(failure, words, more):
    write_bot("quitter.py", "return view.legal[0] if view.turns < 9 else 'no'")
    settings = "--games=2", "--seed=2", "--jobs=1", "--max-turns=30", "--move-time=0.5", "--format=json", "--log=log"
    seen = []
    for body in ("pass", failure):
        write_bot("me.py", members=f"def on_game_end(self, view, scores):\n    {body}")
        done = cli("run", "ireland", "me.py", *more, *settings)
        rows = without_times(json.loads(done.stdout))["standings"]
        seen.append(([row | {"entry_hash": ""} for row in rows], Path("log").read_text()))
        Path("log").unlink()
    assert seen[0] == seen[1]
    assert "on_game_end failed after game 2" in done.stderr
    assert words in done.stderr


def test_an_inherited_hook_is_called_whatever_its_parameters_are_named():
    base = "class Base(Bot):\n    def on_game_end(self, last, points): print('scored', len(points))"
    write_bot("me.py", top=base)
    Path("me.py").write_text(Path("me.py").read_text().replace("Mine(Bot)", "Mine(Base)"))
    errors = cli("run", "ireland", "me.py", "random", "--games=2", "--max-turns=2", "--jobs=1").stderr
    assert errors.count("[me] scored 2") == 2


@pytest.mark.parametrize("name", [*GAMES, "pig"])
def test_a_kept_view_never_changes_and_pickles(name):
    game, source, kept = game_of(name), QuickSource(1), []
    state = new_engine_state(game, NAMES[:2], 150)
    context = ViewContext(game, history := History(state, 0))
    while not state.over:
        if not state.chance and state.seat == 0:
            kept.append((view_of(state, context), view_of(state, context).events))
        code = state.draw(source) if state.chance else state.nth_legal(state.count_legal() // 2)
        history.note(state, code)
        state.push(code)
    assert len(kept[0][1]) < len(kept[-1][1])
    copies = [pickle.loads(pickle.dumps(view)) for view, _ in kept]
    assert [view.events for view, _ in kept] == [each.events for each in copies] == [events for _, events in kept]
    assert copies[0]._state.game is copies[-1]._state.game  # building a game takes milliseconds


def test_transcripts_that_differ_only_in_secrets_give_the_same_events_and_views():
    game, seen = game_of("ireland"), []
    for towns, exit in (("Derry Sligo Knock Naas Bantry", "Cork"), ("1 2 3 4 6", "Dublin")):
        state = new_engine_state(game, ["a", "b"], 12)
        mine, theirs, views = ViewContext(game, History(state, 0)), History(state, 1), []
        script = ["towns 40 41 42 43 44", f"towns {towns}", "ports Larne Larne", f"ports Rosslare {exit}"]
        codes = [code for event in [*script, "roll 6 6", "roll 1 1"] for code in game.read(event, state.names)]
        (enter,) = game.read("enter Rosslare", ())
        while not state.over:
            if not state.chance and state.seat == 0:
                views.append(view_of(state, mine))
            code = codes.pop(0) if codes else enter if state.allows(enter) else state.legal_codes()[0]
            mine.history.note(state, code)
            theirs.note(state, code)
            state.push(code)
        seen.append(([(v.events, v.as_dict(), pickle.dumps(v)) for v in views], theirs.events(theirs.count)))
    assert seen[0][0] == seen[1][0]
    assert seen[0][1] != seen[1][1]
    assert seen[0][0][-1][0][1:4] == ("b towns ? ? ? ? ?", "a ports Larne Larne", "b ports ? ?")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("part", ["view", "legal", "state", "nothing"])
def test_what_a_bot_keeps_of_a_view_never_changes_though_views_are_used_again(game, part):
    keep = {"view": lambda view: view, "legal": lambda view: view.legal, "state": lambda view: view._state}
    keep = keep.get(part, lambda view: None)
    rules, source, kept = game_of(game), QuickSource(1), []
    state = new_engine_state(rules, NAMES[:2], 60)
    history, maker = History(state, 0), ViewMaker(rules.view_class)
    context = ViewContext(rules, history)
    while not state.over:
        if not state.chance and state.seat == 0:
            view, fresh = maker.view_of(state, context), view_of(state, context)
            assert (view.as_dict(), view.legal, view.events) == (fresh.as_dict(), fresh.legal, fresh.events)
            if source.below(0, 3) == 0:
                kept.append((keep(view), str(keep(view))))
            del view
        code = state.draw(source) if state.chance else state.nth_legal(source.below(0, state.count_legal()))
        history.note(state, code)
        state.push(code)
    assert len(kept) > 5
    assert all(str(thing) == text for thing, text in kept)
