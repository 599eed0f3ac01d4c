"""A position as one line of text."""

import random
import re

import pytest
from helpers import ROOT, SAMPLES, game_of
from position_samples import TABLES, played

import dicecourt
from dicecourt import DicecourtError
from dicecourt.core.state import engine_state_of
from dicecourt.games.ireland.positions import STEPS
from dicecourt.testing import check_game

SAMPLE = (SAMPLES / "positions-v1.txt").read_text().splitlines()
IRELAND = next(text for text in SAMPLE if text.startswith("ireland") and "step=" not in text)
Pig = type(game_of("pig"))


@pytest.mark.slow
def test_every_position_of_a_game_is_read_back_and_goes_on_alike():
    seen = set()
    for table in range(len(TABLES)):
        for record in (played(table, 1), played(table, 2)):
            following = None
            for state in record.positions():
                text = state.position()
                assert following in (None, text)
                assert re.fullmatch(r"[\w =/+@:-]+", text)
                seen |= {(record.game.name, word) for word in re.findall(r"(?:step|then)=\S+", text)}
                twin = record.game.from_position(text, names=record.names, max_turns=record.max_turns)
                assert (twin.position(), twin.scores) == (text, state.scores)
                if not state.over:
                    assert engine_state_of(twin).legal_codes() == engine_state_of(state).legal_codes()
                    assert state.chance or twin.view().as_dict() == state.view().as_dict()
                    engine_state_of(twin).push(record.events[record.reached].code)
                    following = twin.position()
    elsewhere = "roll", "draw-town", "obey"  # the first is not written, and the others need unusual cards
    wanted = [f"step={step}" for step in STEPS if step not in elsewhere] + ["then=lift", "then=move", "then=end"]
    assert {("ireland", word) for word in wanted} | {("switchboard", "step=turn")} <= seen


@pytest.mark.parametrize("text", SAMPLE)
def test_version_1_is_read_and_written(text):
    assert game_of(text.partition("/")[0]).from_position(text).position() == text


@pytest.mark.parametrize("name", ["switchboard", "ireland", "pig"])
def test_a_won_game_keeps_its_winner(name):
    state = game_of(name).start(["ann", "bob"], 3, 0)
    scores = state.playout()
    twin = game_of(name).from_position(state.position())
    assert (twin.over, twin.scores, twin.position()) == (True, scores, state.position())


@pytest.mark.parametrize("name", ["switchboard", "pig"])
def test_a_due_roll_is_drawn_from_the_seed_when_it_is_needed(name):
    game = game_of(name)
    for seed in range(5):
        state, started = game.from_position(f"{name}/1", seed=seed).clone(), game.start(["a", "b"], seed)
        assert state.chance
        assert list(state.legal) == list(started.legal)
        assert state.position() == started.position()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must start with switchboard/1"),
        ("switchboard/2", "version 1, not '2'"),
        ("pig/1", "of the game 'pig'"),
        ("switchboard/1 board=00", "board whose hash"),
        ("switchboard/1 players=5", "2 to 4 players"),
        ("switchboard/1 token=1-1:C/-", "did you mean tokens"),
        ("switchboard/1 tokens=3-4:C/-", "FINISH"),
        ("switchboard/1 tokens=1-1:C/1-1:C", "share a spot"),
        ("switchboard/1 tiles=1-1@2:2", "both on cell 2,2"),
        ("switchboard/1 tiles=1-1@19:2", "-11 to 18"),
        ("switchboard/1 step=move", "needs two dice"),
        ("switchboard/1 step=turn dice=1+2", "follows a bump"),
        (IRELAND + " options=waits:1", "options are waits:1"),
        (IRELAND + " step=end dice=7", "has none"),
        (IRELAND + " step=lift dice=7 from=Sligo", "6 or 8"),
        (re.sub(r"blocks=[^+]+\+", "blocks=", IRELAND), "8 blocks, not 7"),
        (re.sub(r"hands=[^+]+\+", "hands=", IRELAND), "dealt 4 Town cards"),
        (re.sub(r"ports=\S+", "ports=Larne+Larne/Larne+Dublin", IRELAND), "both already dealt"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(DicecourtError, match=cause):
        game_of("ireland" if text.startswith("ireland") else "switchboard").from_position(text)


def test_a_position_past_the_limit_on_turns_is_refused():
    with pytest.raises(DicecourtError, match="drawn at 5"):
        game_of("switchboard").from_position("switchboard/1 turns=5", max_turns=5)


def test_hidden_cards_are_not_made_up():
    high_card = dicecourt.load_game("high-card", plugins=[ROOT / "tests" / "core" / "hidden_game"])
    for game in (game_of("ireland"), high_card):
        state = game.start(["ann", "bob"])
        for masked in (state.masked(), state.view()._state, state.masked().clone()):
            with pytest.raises(DicecourtError, match="everyone's cards"):
                masked.position()
        assert game.from_position(state.view().sample(random.Random(1)).position()).playout()


class OddState(Pig.state_class):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.position, self.notes = 0, None

    def push(self, code):
        self.position += 1
        super().push(code)


class Odd(Pig):
    state_class = OddState


def test_a_plugin_may_have_its_own_position():
    check_game(Odd, players=2, games=1, max_turns=5)


def test_a_plugins_plain_data_is_kept_and_other_data_is_refused():
    state = Odd().start(["ann", "bob"])
    state.notes = {(1, "a, b; #'+\"%é"): [{2, 1}, frozenset(), 1.5, True, None]}
    text = dicecourt.State.position(state)
    assert not set(text) & set(',;#"')
    assert Odd().from_position(text).notes == state.notes
    for notes in (random.Random(), [state.banked]):
        state.notes = notes
        with pytest.raises(DicecourtError, match="notes is not plain data"):
            dicecourt.State.position(state)
    with pytest.raises(DicecourtError, match="cannot go on"):
        Pig().from_position("pig/1 .banked=3")
