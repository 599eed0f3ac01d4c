"""What training libraries ask of an environment: a plain one, copies, partial resets, and any opponent."""

import copy
import pickle
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import GAMES, game_of, write_bot

from dicecourt import DicecourtError, DicecourtWarning, load_bot
from dicecourt.rl import SingleEnv, VectorEnv, env

COPIES = [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]


def play_on(envs, seen, steps):
    rows = []
    for _ in range(steps):
        seen, rewards, *_ = envs.step(seen["action_mask"].argmax(axis=1))
        rows.append((seen["observation"].tobytes(), rewards.tolist()))
    return seen, rows


@pytest.mark.filterwarnings("ignore:a masked action", "ignore:.*not having a spec")
@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_accepts_the_single_environment(game):
    check_env(SingleEnv(game))


def test_the_single_environment_plays_the_games_of_a_batch_of_one():
    single, batch = SingleEnv("ireland", "random", players=3), VectorEnv("ireland", 1, "random", players=3)
    observation, info = single.reset(seed=4)
    seen, infos = batch.reset(seed=4)
    is_over = False
    while not is_over:
        assert (observation == seen["observation"][0]).all()
        assert info["seat"] == infos["seat"][0]
        action = single.action_masks().argmax()
        observation, reward, won, drawn, info = single.step(action)
        seen, rewards, *_ = batch.step([action])
        assert reward == rewards[0]
        is_over = won or drawn
    with pytest.raises(gymnasium.error.ResetNeeded):
        single.step(0)


def test_a_masked_action_forfeits_the_single_game():
    single = SingleEnv("switchboard")
    single.reset(seed=1)
    with pytest.warns(DicecourtWarning, match="forfeits"):
        _, reward, terminated, _, info = single.step(single.action_masks().argmin())
    assert (reward, terminated, info["forfeit"]) == (-1, True, True)


@pytest.mark.parametrize("clone", COPIES)
@pytest.mark.parametrize("opponent", ["random", "expert", "counter.py"])
def test_a_copy_of_a_batch_plays_on_alike_whatever_its_opponents_remember(clone, opponent):
    choose = "self.count += self.rng.randrange(3); return view.legal[(self.count + len(view.events)) % len(view.legal)]"
    write_bot("counter.py", choose, members="count = 0")
    envs = VectorEnv("ireland", 2, opponent, max_turns=30)
    assert clone(envs).reset(seed=1)[1]["seat"].tolist() == envs.reset(seed=1)[1]["seat"].tolist()
    seen, _ = play_on(envs, envs.reset(seed=1)[0], 35)
    twin = clone(envs)
    assert play_on(twin, seen, 40)[1] == play_on(envs, seen, 40)[1]


@pytest.mark.parametrize("clone", COPIES)
def test_a_copy_of_a_table_plays_on_alike(clone):
    def turns(table, steps):
        seen = []
        for _ in range(steps):
            seen.append(table.last()[0])
            table.step(int(seen[-1]["action_mask"].argmax()))
        return [each["observation"].tobytes() for each in seen]

    table = env("ireland")
    table.reset(seed=1)
    turns(table, 15)
    assert turns(clone(table), 10) == turns(table, 10)


def test_reset_mask_starts_only_those_rows_again():
    envs, whole = VectorEnv("ireland", 3), VectorEnv("ireland", 3)
    mask = {"reset_mask": np.array([False, True, False])}
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.reset(options=mask)
    before, _ = play_on(envs, envs.reset(seed=1)[0], 10)
    after = envs.reset(seed=7, options=mask)[0]["observation"]
    assert (after[::2] == before["observation"][::2]).all()
    assert (after[1] == whole.reset(seed=7)[0]["observation"][1]).all()
    with pytest.raises(ValueError, match="reset_mask is 3 booleans"):
        envs.reset(options={"reset_mask": [1]})


@pytest.mark.parametrize("name", ["one.py:at=-1", "folder", "folder.zip", "search:playouts=10"])
def test_a_bot_is_named_as_on_the_command_line(name):
    write_bot("one.py", "return view.legal[self.at]", members="def __init__(self, at): self.at = at")
    write_bot("folder/bot.py", "import helper; return view.legal[helper.at()]")
    Path("folder/helper.py").write_text("def at(): return int(open('at.txt').read())")
    Path("folder/at.txt").write_text("-1")
    shutil.make_archive("folder", "zip", "folder")
    view = game_of("ireland").start("ab", 1).view()
    bot = load_bot(name, "ireland")
    assert bot.playouts == 10 if name.startswith("search") else bot.choose(view) == view.legal[-1]
    envs = VectorEnv("ireland", 1, name)
    assert len(play_on(envs, envs.reset(seed=1)[0], 6)[1]) == 6


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.py", "no such file"),
        ("bad.py", "bad.py:3: ZeroDivisionError"),
        ("exec:true", "is a program"),
        ("search:depth=2", "depth"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_named(name, message):
    write_bot("bad.py", top="1 / 0")
    for load in (lambda: load_bot(name, "ireland"), lambda: VectorEnv("ireland", 1, name)):
        with pytest.raises(DicecourtError, match=message):
            load()
