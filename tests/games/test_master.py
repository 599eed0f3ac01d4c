import random
from pathlib import Path

import pytest
from helpers import cli_json, decisions, game_of
from secret_worlds import SECRETS, twin_decisions

import dicecourt
from dicecourt.games.ireland import game as ireland
from dicecourt.games.switchboard.bots import Master

UNUSUAL = {"town-cards": 9, "moved-blocks": "anywhere", "waits": 1}


@pytest.mark.slow
def test_master_cannot_foresee_the_dice():
    rng, compared = random.Random(1), 0
    for state in decisions(game_of("switchboard"), 3, seed=6, max_turns=30):
        if len(state.legal) > 1:
            assert Master().choose(state.view().sample(rng).view()) == Master().choose(state.view())
            compared += 1
    assert compared > 20


@pytest.mark.slow
def test_master_beats_greedy():
    results = dicecourt.run_tournament("switchboard", ["master", "greedy"], games=20, seed=2026, strict=True, jobs=1)
    assert next(row for row in results.standings if row.name == "master").score_low > 0.5


@pytest.mark.slow
def test_master_plays_the_same_interpreted(interpreted):
    run = "run", "switchboard", "master", "greedy", "--seed", 3, "--max-turns", 2, "--games", 2, "--jobs", 1
    cli_json(*run, "--log", "fast")
    cli_json(*run, "--log", "slow", env=interpreted)
    assert Path("fast").read_text() == Path("slow").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("secret", SECRETS)
def test_hidden_cards_cannot_change_masters_choice(secret):
    twins = [
        (ireland.Master().choose(one.view()), ireland.Master().choose(other.view()))
        for one, other in twin_decisions(secret, 3, 0)
        if len(one.legal) > 1 and one.game.name == "ireland"
    ]
    assert twins
    assert all(one == other for one, other in twins)


@pytest.mark.parametrize(
    ("players", "options"),
    [(2, {}), pytest.param(6, {}, marks=pytest.mark.slow), pytest.param(3, UNUSUAL, marks=pytest.mark.slow)],
)
def test_master_plays_legally_and_repeats_its_games(players, options):
    bots = ["master", *["greedy"] * (players - 1)]
    settings = {"games": players, "seed": 3, "options": options, "max_turns": 50, "strict": True}
    one, other = (dicecourt.run_tournament("ireland", bots, **settings) for _ in range(2))
    assert one.digest == other.digest
