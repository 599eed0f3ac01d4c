"""The suite that every game must pass, at every table size."""

import copy
import pickle
import random

import pytest
from helpers import PIG, decisions, game_of

import dicecourt

TABLES = [("switchboard", n) for n in (2, 3, 4)] + [("ireland", n) for n in (2, 3, 4, 5, 6)] + [("pig", 2), ("pig", 5)]
pytestmark = pytest.mark.parametrize(("name", "players"), TABLES)


def test_offered_actions_apply_and_round_trip(name, players):
    game = game_of(name)
    for state in decisions(game, players, seed=players):
        legal = list(state.legal)
        assert legal == [state.legal[index] for index in range(len(state.legal))]
        assert len(set(legal)) == len(legal) > 0
        for action in legal:
            assert list(game.read(str(action), state.names)) == [action.code]
            assert action.verb == str(action).split()[0]
            by_text, by_action = state.clone(), state.clone()
            by_text.apply(str(action))
            by_action.apply(action)
            assert by_text.dump() == by_action.dump() != state.dump()


def test_all_other_actions_are_refused(name, players):
    game = game_of(name)
    every_code = [-1, -(2**31), *range(game.code_count() + 4096), 2**31 - 1]
    for number, state in enumerate(decisions(game, players, seed=10 + players, max_turns=60)):
        if number % 7 == 0:
            assert {code for code in every_code if state.allows(code)} == {action.code for action in state.legal}
            before = state.dump()
            for answer in ("", "nonsense", "roll 1 1", None, 0, dicecourt.Action(10**9, "move nowhere")):
                with pytest.raises(ValueError, match="is not legal"):
                    state.apply(answer)
            assert state.dump() == before


def test_copies_are_independent_and_alike(name, players):
    for number, state in enumerate(decisions(game_of(name), players, seed=20 + players)):
        if number % 25 == 0:
            before, legal = state.dump(), state.legal
            copies = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
            assert all(list(twin.legal) == list(legal) for twin in copies)
            scores = {twin.playout() for twin in copies}
            assert len(scores) == 1 and sum(scores.pop()) == pytest.approx(1)
            assert all(twin.over and twin.dump() == copies[0].dump() for twin in copies)
            assert state.dump() == before


def test_a_kept_view_never_changes(name, players):
    kept = [(view := state.view(), view.as_dict(), list(view.legal)) for state in decisions(game_of(name), players, 3)]
    for view, shown, legal in kept:
        assert (view.as_dict(), list(view.legal)) == (shown, legal)
    twin = pickle.loads(pickle.dumps(kept[-1][0]))
    assert (twin.as_dict(), list(twin.legal)) == kept[-1][1:]
    with pytest.raises(AttributeError):
        twin.seat = 1


def test_a_sample_agrees_with_its_view(name, players):
    rng = random.Random(1)
    for state in decisions(game_of(name), players, seed=30 + players, max_turns=300):
        view = state.view()
        sample = view.sample(rng)
        assert sample.view()._state.dump() == view._state.dump()
        assert list(sample.legal) == list(view.legal)


def test_the_log_checks(name, players):
    results = dicecourt.run_tournament(name, ["random"] * players, games=players * 10, seed=1, log="log", plugins=[PIG])
    checked = dicecourt.check_transcripts("log", plugins=[PIG], require_seed=True)
    assert (checked.faults, checked.legal, checked.seed_verified) == ([], results.games, results.games)
