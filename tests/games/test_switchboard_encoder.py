"""Switchboard's observation and action index, against what a view says and docs/reference/learning.md specifies."""

import hashlib
import random

import numpy as np
import pytest
from helpers import NAMES, game_of

from dicecourt.games.switchboard.board import TILE_NAMES, Board
from dicecourt.games.switchboard.game import Switchboard

SPOTS = [f"{tile}:{side}" for tile in TILE_NAMES for side in "NESWC"]


def crossroads():
    tiles = {name: dict.fromkeys("NESWC", "Y") for name in TILE_NAMES}
    return Switchboard(Board("crossroads", tiles | {"6-6": {"N": "G", "C": "F"}}))


def views(game, players, games):
    for seed in range(games):
        state, rng = game.start(NAMES[:players], seed, 60), random.Random(seed)
        while not state.over:
            yield state.view()
            state.apply(state.legal[int(rng.random() * len(state.legal))])


@pytest.mark.parametrize(("game", "players"), [(game_of("switchboard"), 4), (crossroads(), 2)])
def test_legal_actions_and_unmasked_indices_are_one_to_one(game, players):
    decisions = set()
    for number, view in enumerate(views(game, players, 6)):
        mask, indices = view.action_mask(), [view.action_index(action) for action in view.legal]
        assert sorted(indices) == list(mask.nonzero()[0])
        assert len(mask) == 1516
        assert [view.action_at(index) for index in indices] == list(view.legal)
        decisions.add(view.decision)
        if number % 25 == 0:
            for index in [-1, 1516, 2**70, *(mask == 0).nonzero()[0]]:
                with pytest.raises(ValueError, match="no legal action has the index"):
                    view.action_at(index)
    assert decisions == {"move", "bump", "turn", "shift"}


def test_the_observation_agrees_with_the_view():
    for view in views(game_of("switchboard"), 3, 4):
        seen = view.observation()
        assert seen.shape == (1206 + 3 * 185,)
        assert seen.min() >= 0
        assert seen.max() <= 1
        assert ["move", "bump", "turn", "shift"][seen[:4].argmax()] == view.decision
        assert (seen[4:10].argmax() + 1, seen[10:16].argmax() + 1) == view.dice
        assert (seen[16], seen[17]) == (view.again, pytest.approx(view.turns / 60))
        assert SPOTS[seen[846:1026].argmax()] == view.finish
        assert [SPOTS[place] for place in seen[1026:1206].nonzero()[0]] == [view.entry] * bool(view.entry)
        for later, part in enumerate(seen[1206:].reshape(3, 185)):
            seat = (view.seat + later) % 3
            assert list(part[:3]) == [later == 0, view.losing_turn[seat], view.bumped == seat]
            assert [[None, *SPOTS][place] for place in part[4:].nonzero()[0]] == [view.tokens[seat]]
            if view.tokens[seat]:
                steps = view.distance_to_finish(seat)
                assert part[3] == pytest.approx(0 if steps is None else 12 / (12 + steps))


def test_version_1_never_changes():
    digest = hashlib.sha256()
    for view in views(game_of("switchboard"), 2, 2):
        digest.update(np.rint(view.observation() * 997).astype("<i2").tobytes() + view.action_mask().tobytes())
    assert (view.encoding_version(), digest.hexdigest()[:16]) == (1, "2ac2bec4fe59e471")


def test_a_waiting_seat_has_no_action_and_sees_who_is_to_act():
    view = game_of("switchboard").start(NAMES[:2]).view(1)
    assert not view.action_mask().any()
    assert (view.observation()[1206], view.observation()[1206 + 185]) == (0, 1)
    with pytest.raises(ValueError, match="no legal action"):
        view.action_at(0)
