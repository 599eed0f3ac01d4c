"""The views of a recorded game's positions have the events that its bots were shown."""

import json
import pickle
from pathlib import Path

import pytest
from helpers import PIG, write_bot

import dicecourt

DIARIST = """
with open("seen.jsonl", "a") as file:
    print(__import__("json").dumps(view.events), file=file)
return self.rng.choice(view.legal)
"""


def play(game, *others):
    write_bot("diarist.py", DIARIST)
    dicecourt.run_tournament(game, ["diarist.py", *others], only=1, seed=3, max_turns=40, log="log.txt", plugins=PIG)
    (transcript,) = dicecourt.read_transcripts("log.txt", plugins=PIG)
    return transcript


@pytest.mark.filterwarnings("ignore::dicecourt.DicecourtWarning")
@pytest.mark.parametrize("game", ["ireland", "switchboard", "pig"])
def test_they_are_those_that_the_bot_saw(game):
    write_bot("quitter.py", "assert view.turns < 5\nreturn view.legal[0]")
    transcript = play(game, "quitter.py", "random")
    seat = transcript.players.index("diarist")
    asked = [state for state, _ in transcript.positions() if state.seat == seat and len(state.legal) > 1]
    seen = [tuple(json.loads(line)) for line in Path("seen.jsonl").read_text().splitlines()]
    assert [state.view().events for state in asked] == seen
    assert "quitter forfeit crash" in seen[-1]


def test_each_seat_sees_its_own_cards_and_a_state_that_is_played_on_has_no_stale_events():
    state, action = list(play("ireland", "greedy").positions())[20]
    for seat, name in enumerate(state.names):
        hidden = [event.split()[0] for event in state.view(seat).events if "towns ?" in event]
        assert hidden == [other for other in state.names if other != name]
    assert pickle.loads(pickle.dumps(state.view())).events == state.view().events
    state.apply(action)
    assert state.view().events == ()
