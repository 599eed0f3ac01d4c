import itertools
import pickle

import numpy as np
import pytest
from helpers import GAMES, decisions, game_of
from secret_worlds import SECRETS, twin_decisions

from dicecourt import DicecourtError, load_bot


def after(state, actions):
    state = state.clone()
    for action in actions:
        state.apply(action, settle=False)
    return state


def every_ending(state):
    """The slow way, through the public API."""
    for action in state.legal:
        then = after(state, [action])
        if then.over or then.outcomes() or (then.seat, then.turns) != (state.seat, state.turns):
            yield then
        else:
            yield from every_ending(then)


@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("switchboard", 2),
        pytest.param("switchboard", 4, marks=pytest.mark.slow),
        ("ireland", 2),
        pytest.param("ireland", 3, marks=pytest.mark.slow),
    ],
)
def test_each_position_that_the_turn_can_end_in_comes_once(game, players):
    verbs = set()
    for state in decisions(game_of(game), players, seed=3, max_turns=100):
        found = state.view().afterstates(1500)
        if found.is_whole and (game == "ireland" or state.turns % 5 == 0):
            endings = [after(state, actions).position() for actions in found.actions]
            assert sorted(endings) == sorted({each.position() for each in every_ending(state)})
            assert len(found.observations) == len(endings)
            assert found.observations.min() >= 0
            assert found.observations.max() <= 1
            verbs |= {action.verb for actions in found.actions for action in actions}
    assert verbs >= ({"move", "shift"} if game == "switchboard" else {"move", "enter", "block", "lift", "clear"})


def test_irelands_rows_are_the_observations_of_the_positions():
    for state in decisions(game_of("ireland"), 3, seed=1, max_turns=30):
        found = state.view().afterstates(200)
        if found.actions[-1][-1].verb != "send":  # the real state would show whether the rival held that town
            assert (found.observations[-1] == after(state, found.actions[-1]).view(state.seat).observation()).all()


def test_switchboards_rows_put_the_player_first():
    turns_away = 1  # the second measure
    for state in decisions(game_of("switchboard"), 2, seed=2, max_turns=30):
        found = state.view().afterstates(1000)
        own, rival = found.observations[0].reshape(2, -1)
        if found.is_whole:
            assert (own[turns_away] < rival[turns_away]) == (after(state, found.actions[0]).seat == state.seat)


@pytest.mark.parametrize("secret", SECRETS)
def test_no_hidden_card_shows(secret):
    twins = list(
        itertools.chain.from_iterable(
            [[state.view().afterstates(300) for state in pair] for pair in twin_decisions(secret, 3, seed)]
            for seed in range(4)
        )
    )
    assert len(twins) > 20
    for one, other in twins:
        assert one.actions == other.actions
        assert (one.observations == other.observations).all()
        assert (one.won == other.won).all()


@pytest.mark.parametrize("game", GAMES)
def test_a_win_is_marked(game):
    state, greedy = game_of(game).start("ab", 1), load_bot("greedy", game)
    while not state.over:
        before = state.clone()
        state.apply(greedy.choose(state.view()))
    found = before.view().afterstates()
    assert found.won.any()
    assert found.won.tolist() == [after(before, each).over for each in found.actions]
    assert len(state.view().afterstates()) == 0


def test_a_limit_shortens_the_ways_and_drops_no_first_action():
    view = game_of("switchboard").start("ab", 1).view()
    whole, cut = view.afterstates(), view.afterstates(5)
    assert whole.is_whole
    assert not cut.is_whole
    assert len(cut) < len(whole)
    assert cut.actions[:] == [(action,) for action in view.legal]
    assert np.array_equal(pickle.loads(pickle.dumps(whole)).observations, whole.observations)


def test_a_waiting_player_has_none_and_a_plugins_game_is_refused():
    state = game_of("switchboard").start("ab", 1)
    assert state.view(1 - state.seat).afterstates().observations.shape == (0, 140)
    with pytest.raises(DicecourtError, match="only the built-in games"):
        game_of("pig").start("ab", 1).view().afterstates()
