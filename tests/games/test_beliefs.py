"""What an author needs to reason about hidden cards: a view's history, and samples with believed cards."""

import itertools
import pickle
import random
import re

import pytest
from helpers import GAMES, ROOT, decisions, game_of

import dicecourt

POSITION = (
    "ireland/1 turns=27 seat=1 step=move dice=5+6 starter=1 tokens=Knock/F18-Dublin:3 hands=Enniskillen+Cavan/Tullow "
    "returned=Westport+Knock+Limerick/Derry+Strabane+Tullamore+Galway ports=Larne+Cork/Larne+Dublin "
    "blocks=F21+F31+F32+F18-Dublin:4+Roscrea-F27:5+Kilkenny-F30:4+F28-Waterford:1+Clonmel-Youghal:2 visited=Tralee/-"
)


def test_a_sample_has_the_believed_cards_and_agrees_with_the_view():
    rng = random.Random(1)
    for state in itertools.islice(decisions(game_of("ireland"), 3, seed=2, max_turns=60), 0, None, 4):
        view, seat = state.view(), (state.seat + 1) % 3
        hand, exit = state.view(seat).hand, state.view(seat).ports[1]
        sample = view.sample(rng, hands={seat: hand}, exits={seat: exit})
        assert (sample.view(seat).hand, sample.view(seat).ports[1]) == (hand, exit)
        assert sample.view().as_dict() == view.as_dict()
        assert not set(hand) & set(sample.view((seat + 1) % 3).hand)


def test_the_true_cards_of_every_seat_give_the_true_position():
    state = game_of("ireland").from_position(POSITION)
    hands = {0: ["cavan", "Enniskillen"], 1: "Tullow"}
    assert state.view().sample(random.Random(1), hands=hands, exits={0: "Cork", 1: "Dublin"}).key() == state.key()


@pytest.mark.parametrize(
    ("belief", "message"),
    [
        ({"hands": {0: ["Cavan"]}}, "holds 2 different towns, not 1"),
        ({"hands": {0: ["Cavan", "Cavan"]}}, "holds 2 different towns, not 1"),
        ({"hands": {0: ["Cavan", "Tullow"]}}, "cannot hold Tullow"),
        ({"hands": {0: ["Cavan", "Derry"]}}, "cannot hold Derry"),
        ({"hands": {0: ["Cavan", "Tralee"]}}, "cannot hold Tralee"),
        ({"hands": {0: ["Cavan", "Cork"]}}, "cannot hold Cork"),
        ({"hands": {0: ["Cavan", "F21"]}}, "F21 is not a town"),
        ({"hands": {1: ["Cavan"]}}, "is known"),
        ({"hands": {2: ["Cavan"]}}, "no seat 2"),
        ({"exits": {-1: "Cork"}}, "no seat -1"),
        ({"exits": {0: "Cavan"}}, "cannot leave by Cavan"),
        ({"exits": {0: "Larne"}}, "cannot leave by Larne"),
        ({"exits": {1: "Cork"}}, "is known"),
    ],
)
def test_a_belief_that_cannot_be_true_is_refused(belief, message):
    view = game_of("ireland").from_position(POSITION).view()
    with pytest.raises(ValueError, match=message):
        view.sample(random.Random(1), **belief)


@pytest.mark.parametrize("name", GAMES)
def test_the_history_is_the_events_without_the_hidden_cards(name):
    dicecourt.run_tournament(name, ["greedy", "random"], games=2, seed=3, jobs=1, max_turns=12, log="log.txt")
    views = [state.view() for state, _ in next(iter(dicecourt.read_transcripts("log.txt"))).positions()]
    for view in views:
        deals = [text.split() for text in view.events if text.split()[1] in ("towns", "ports")]
        cards = [str(action) for _, action in view.history if game_of(name).is_card(action.code)]
        assert cards == [card for deal in deals for card in deal[2:] if card != "?"]
        others = [(seat, action) for seat, action in view.history if not game_of(name).is_card(action.code)]
        told = [re.sub(r" (towns|ports) .*", r" \1", text) for text in view.events]
        assert [f"{view.players[seat]} {action}" for seat, action in others] == told
    assert len(views[-1].history) > len(views[0].history)
    assert pickle.loads(pickle.dumps(views[3])).history == views[3].history


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_the_example_plays(seats):
    bots = [ROOT / "examples/mind_reader.py", *["random"] * (seats - 1)]
    results = dicecourt.run_tournament("ireland", bots, games=seats, seed=1, strict=True)
    assert (results.standings[0].name, results.standings[0].score) == ("mindreader", 1)
