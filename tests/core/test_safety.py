"""Nothing public on a state, view, action or game can crash or hang the interpreter."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import GAMES, game_of

import dicecourt

MISUSE = """
import random, resource, dicecourt
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
rng = random.Random(1)
state = dicecourt.load_game("ireland").start(["ann", "bob"], seed=1)
while state.turns < 4 or state.seat != 1:
    state.apply(rng.choice(state.legal))
state = state.view().sample(rng)
try:
    {}
except Exception:
    print("refused")
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    ("game", "tries"),
    [("ireland", "1"), *[pytest.param(game, "16", marks=pytest.mark.slow) for game in (*GAMES, "pig")]],
)
def test_misuse_ends_only_in_results_and_exceptions(game, tries):
    done = python(Path(__file__).with_name("safety_driver.py"), game, "1", tries)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.fullmatch(r"(\d+) members, 0 failures\n", done.stdout)[1]) > 50


@pytest.mark.parametrize(
    "misuse",
    [
        "state.seat += 1; state.playout()",
        "state.seat = -1; state.playout()",
        "state.push(10**6); state.playout()",
        "state.copy_from(None)",
        "state.draw(None)",
        "state.end_turn(2**31 - 1); state.playout()",
        "state.hide(); state.playout()",
    ],
)
def test_a_misused_sample_raises(misuse):
    done = python("-c", MISUSE.format(misuse))
    assert (done.returncode, done.stdout) == (0, "refused\n"), done.stderr


@pytest.mark.parametrize("game", [*GAMES, "pig"])
def test_two_players_of_one_name_are_refused_at_once(game):
    with pytest.raises((dicecourt.DicecourtError, ValueError), match=r"\bp\b"):
        game_of(game).start(["p", "p"])


@pytest.mark.parametrize("seat", [-3, -2, -1, 2**31 - 2])
def test_no_number_in_a_dump_passes_for_an_error(seat):
    state, twin = (game_of("pig").start(["ann", "bob"], seed) for seed in (1, 2))
    state.seat, state.at_stake = seat, 77
    twin.load(state.dump())
    assert (twin.seat, twin.at_stake) == (seat, 77)


@pytest.mark.parametrize("game", [*GAMES, "pig"])
def test_no_public_attribute_of_a_game_is_one_of_the_engines_objects(game):
    values = [getattr(game_of(game), name) for name in dir(game_of(game)) if not name.startswith("_")]
    ours = [type(value).__name__ for value in values if type(value).__module__.startswith("dicecourt.")]
    assert ours in ([], ["Board"])


def test_a_built_in_games_state_says_what_to_use_in_place_of_a_plugins_methods():
    state = game_of("ireland").start(["ann", "bob"])
    for call in (state.legal_codes, state.hide, lambda: state.push(0), lambda: state.copy_from(state)):
        with pytest.raises(AttributeError, match="use legal and apply"):
            call()
    assert {"push", "apply"} & set(dir(state)) == {"apply"}
