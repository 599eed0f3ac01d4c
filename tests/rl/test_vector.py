"""The compiled batch."""

import gymnasium
import numpy as np
import pytest
from helpers import game_of

from dicecourt import Bot, DicecourtError
from dicecourt.rl import VectorEnv

both_games = pytest.mark.parametrize("game", ["switchboard", "ireland"])


def at_random(seen, rng):
    return (rng.random(seen["action_mask"].shape, np.float32) + seen["action_mask"] * 2).argmax(axis=1)


def history(envs, seed, steps=60):
    seen, rng = envs.reset(seed=seed)[0], np.random.default_rng(0)
    for _ in range(steps):
        seen, *rest = envs.step(at_random(seen, rng))
        yield seen, *rest


@both_games
@pytest.mark.parametrize("players", [2, 3])
def test_it_keeps_to_its_spaces_and_starts_again(game, players):
    envs = VectorEnv(game_of(game), 4, "random", players=players, max_turns=12)
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    ended, endings, seats = np.zeros(4, bool), 0, set()
    for seen, rewards, terminated, truncated, infos in history(envs, 1, 150):
        assert seen in envs.observation_space
        assert (abs(rewards) == terminated).all()
        assert not (terminated & truncated).any()
        assert not (ended & (terminated | truncated)).any()
        ended = terminated | truncated
        assert ((seen["action_mask"].sum(axis=1) == 1) == ended).all()
        endings += ended.sum()
        seats.update(infos["seat"])
    assert endings > 8
    assert seats == set(range(players))


@both_games
def test_a_seed_repeats_and_kept_arrays_do_not_change(game):
    envs = VectorEnv(game_of(game), 3, max_turns=20)
    first, again, other = [[step[0]["observation"] for step in history(envs, seed)] for seed in (5, 5, 6)]
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert not np.array_equal(first[0], first[-1])


@both_games
def test_a_random_learner_loses_to_greedy(game):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(VectorEnv(game_of(game), 16))
    steps = list(history(envs, 2, 500))
    returns = np.concatenate([info["episode"]["r"][info["_episode"]] for *_, info in steps if "episode" in info])
    assert len(returns) >= 10
    assert returns.mean() < -0.7


@both_games
def test_a_bot_on_views_sees_what_the_batch_shows_and_wins_are_paid(game):
    from dicecourt.core.view import ViewContext, view_of
    from dicecourt.games.catalog import Catalog

    envs, greedy = VectorEnv(game_of(game), 1, "random", seat=1), Catalog().bot("greedy", game)
    seen, bot, rewards, ended = envs.reset(seed=3)[0], greedy(), [], False
    while len(rewards) < 5:
        action = 0
        if not ended:
            view = view_of(envs._batch.games[0].state, ViewContext(game_of(game)))
            assert view.seat == 1
            assert np.array_equal(view.observation(), seen["observation"][0])
            assert np.array_equal(view.action_mask(), seen["action_mask"][0])
            action = view.action_index(bot.choose(view))
        seen, reward, terminated, truncated, _ = envs.step([action])
        if ended := terminated[0] or truncated[0]:
            bot, rewards = greedy(), [*rewards, reward[0]]
    assert sum(rewards) >= 3


@pytest.mark.parametrize("wrong", [-1, 1, 1516, 2**40])
def test_a_masked_action_moves_no_game(wrong):
    envs, twin = [VectorEnv(game_of("switchboard"), 2) for _ in range(2)]
    actions = envs.reset(seed=0)[0]["action_mask"].argmax(axis=1)
    twin.reset(seed=0)
    with pytest.raises(ValueError, match=f"action {wrong} is not legal in game 1"):
        envs.step([actions[0], wrong])
    assert np.array_equal(envs.step(actions)[0]["observation"], twin.step(actions)[0]["observation"])


def test_misuse_is_refused():
    game = game_of("switchboard")
    for wrong in {"num_envs": 0}, {"num_envs": 10**9}, {"players": 9}, {"seat": 2}, {"opponent": "gredy"}:
        with pytest.raises(DicecourtError):
            VectorEnv(game, **{"num_envs": 2} | wrong)
    envs = VectorEnv(game, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    for actions in [0], [0.0, 0.0], [[0, 0]], None:
        with pytest.raises(ValueError, match="actions are 2 integers"):
            envs.step(actions)


def test_a_python_opponent_plays_and_is_held_to_the_rules():
    class Tiring(Bot):
        def __init__(self):
            self.left = self.rng.randint(3, 5)

        def choose(self, view):
            self.left -= 1
            return view.legal[0] if self.left else "fly"

    envs = VectorEnv(game_of("switchboard"), 2, Tiring, seat=0)
    with pytest.raises(DicecourtError, match=r"not legal: it answered .fly."):
        list(history(envs, 0))
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])


def test_a_python_opponents_own_exception_reaches_the_caller():
    class Broken(Bot):
        def choose(self, view):
            return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        list(history(VectorEnv(game_of("switchboard"), 2, Broken), 0))
    assert caught.traceback[-1].name == "choose"


def test_a_python_opponent_is_told_the_events_of_its_own_game():
    told = []

    class Listening(Bot):
        def choose(self, view):
            told.append((view.events, view.dice, view.players[view.seat]))
            return view.legal[0]

    list(history(VectorEnv(game_of("switchboard"), 2, Listening, max_turns=6), 0))
    assert len(told) > 10
    for events, dice, name in told:
        rolls = [event.split() for event in events if " roll " in event]
        assert len(rolls) <= 6
        assert rolls[-1][0] == name
        assert sorted(map(int, rolls[-1][2:])) == sorted(dice)
