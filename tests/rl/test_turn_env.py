import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from dicecourt import DicecourtError, load_game
from dicecourt.rl import env

TABLES = [("ireland", 2), ("ireland", 6), ("switchboard", 2), ("switchboard", 3)]


@pytest.mark.filterwarnings("ignore::UserWarning")  # it advises against a dict for any game but its own
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pettingzoo_accepts_it(game, players):
    api_test(env(game, players, max_turns=30), num_cycles=300)
    seed_test(lambda: env(game, players, max_turns=30), num_cycles=100)


def play(table, seed):
    """Each agent's last reward and flags, and the final position."""
    table.reset(seed=seed)
    rng, ends = np.random.default_rng(0), {}
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, _ = table.last()
        if terminated or truncated:
            ends[agent] = reward, terminated, truncated
            table.step(None)
        else:
            assert reward == 0
            assert seen["action_mask"].sum() > 1
            table.step(rng.choice(np.flatnonzero(seen["action_mask"])))
    return ends, table.render()


def test_the_winner_is_rewarded_and_a_seed_decides_the_game():
    table = env("ireland", 3, max_turns=0, render_mode="ansi")
    ends, position = play(table, 1)
    winner = load_game("ireland").from_position(position).winner
    assert ends == {f"player_{seat}": (1 if seat == winner else -1, True, False) for seat in range(3)}
    assert play(table, 2)[1] != position == play(table, 1)[1] != play(table, None)[1]


def test_the_turn_limit_truncates():
    assert set(play(env("ireland", max_turns=3, render_mode="ansi"), 1)[0].values()) == {(0, False, True)}


def test_a_masked_action_changes_nothing():
    table = env("ireland", render_mode="ansi")
    table.reset(seed=1)
    before, mask = table.render(), table.last()[0]["action_mask"]
    for action in (-1, None, 2**70, len(mask), mask.argmin()):
        with pytest.raises(ValueError, match="not legal"):
            table.step(action)
    assert table.render() == before
    assert not table.observe(next(each for each in table.agents if each != table.agent_selection))["action_mask"].any()


@pytest.mark.parametrize("keywords", [{"players": 1}, {"players": 7}, {"render_mode": "rgb_array"}])
def test_refusals(keywords):
    with pytest.raises(DicecourtError):
        env("ireland", **keywords)
