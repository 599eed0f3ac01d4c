"""The suite that every game must pass, at every table size."""

import random

import pytest
from helpers import PIG, ROOT, decisions

import dicecourt
from dicecourt.testing import check_game

PLUGINS = [PIG, ROOT / "tests" / "core" / "hidden_game"]
SIZES = {"switchboard": (2, 3, 4), "ireland": (2, 3, 4, 5, 6), "pig": (2, 3, 4, 5, 6), "high-card": (2, 3, 4)}
QUICK_SIZES = {"switchboard": (4,), "ireland": (3,), "pig": (2,), "high-card": (2, 3, 4)}
TABLES = [
    pytest.param(name, size, marks=() if size in QUICK_SIZES[name] else pytest.mark.slow)
    for name in SIZES
    for size in SIZES[name]
]
pytestmark = pytest.mark.parametrize(("name", "players"), TABLES)


def test_the_game_passes_the_shipped_check(name, players):
    game = dicecourt.load_game(name, plugins=PLUGINS)
    check_game(game, players=players, games=1, seed=players, max_turns=300 if players == 2 else 120)


def test_a_started_game_refuses_a_roll_and_shows_its_samples_alike(name, players):
    rng = random.Random(1)
    for state in decisions(dicecourt.load_game(name, plugins=PLUGINS), players, seed=30 + players, max_turns=300):
        before, view = state.dump(), state.view()
        for answer in ("roll 1 1", dicecourt.Action(10**9, "move nowhere")):
            with pytest.raises(ValueError, match="is not legal"):
                state.apply(answer)
        assert state.dump() == before
        assert view.sample(rng).view()._state.dump() == view._state.dump()


def test_a_tournaments_log_checks(name, players):
    bots = ["random"] * players
    results = dicecourt.run_tournament(name, bots, games=players * 10, seed=1, log="log", plugins=PLUGINS)
    checked = dicecourt.check_transcripts("log", plugins=PLUGINS, require_seed=True)
    assert (checked.faults, checked.legal, checked.seed_verified) == ([], results.games, results.games)
