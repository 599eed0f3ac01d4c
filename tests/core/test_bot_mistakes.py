"""What a bot's author is likely to try either works or names the cause."""

import numpy
import pytest

from dicecourt import DicecourtWarning, load_game


def view_of(name):
    return load_game(name).start(["a", "b"], seed=1).view()


def test_actions_settle_a_tie():
    legal = view_of("ireland").legal
    assert max((0, action) for action in legal)[1].code == max(action.code for action in legal)
    with pytest.raises(TypeError):
        sorted([legal[0], "pass"])


def test_comparing_an_action_with_its_text_warns():
    legal = view_of("ireland").legal
    with pytest.warns(DicecourtWarning, match="str.action") as caught:
        assert str(legal[0]) not in list(legal)
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize("make", [numpy.random.default_rng, numpy.random.RandomState])
def test_numpy_generators_serve(make):
    view = view_of("ireland")
    assert view.sample(make(1)).position() == view.sample(make(1)).position() != view.sample(make(2)).position()
    assert sum(view.sample(make(1)).playout(make(1))) == 1


def test_wrong_arguments_name_the_cause():
    view = view_of("ireland")
    with pytest.raises(TypeError, match="rng is a random"):
        view.sample(7)
    with pytest.raises(TypeError, match="not yet entered"):
        view.distance(view.tokens[0], "Sligo")
    with pytest.raises(TypeError, match="not list"):
        view.distances(["Sligo"])
    assert view.tour(towns="Sligo") == view.tour(towns=["Sligo"])


def test_changing_an_answer_spoils_no_later_one():
    view = view_of("ireland")
    view.distances("Sligo").clear()
    assert view.distances("Sligo") == {name: view.distance("Sligo", name) for name in view.squares}
    state = load_game("switchboard").start(["a", "b"], seed=1)
    first = state.view()
    tiles = dict(first.tiles)
    first.tiles.clear()
    first.as_dict()["tiles"]["2-1"]["spots"].clear()
    assert first.tiles == tiles
    assert first.as_dict()["tiles"]["2-1"]["spots"]
    while state.view().tiles == tiles and not state.over:
        state.apply(state.legal[0])
    assert state.view().tiles != tiles == first.tiles
