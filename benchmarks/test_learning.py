"""`VectorEnv` against other learning environments. Every step hands Python an observation and a mask."""

import os
import random
import time
from functools import cache

import numpy as np
import pytest
from commands import GAMES
from open_spiel.python import rl_environment
from yardsticks import SECONDS, best_rate

from dicecourt.rl import VectorEnv

pytestmark = pytest.mark.parametrize("game", GAMES)
BATCH = 128


def our_steps(game):
    """The learner's steps alone: neither the opponent's nor a restart counts. Picking the actions is off the clock."""
    envs, rng = VectorEnv(game, BATCH, "random"), np.random.default_rng(0)
    seen, ended, steps, spent = envs.reset(seed=0)[0], 0, 0, 0.0
    while spent < SECONDS:
        rows, legal = np.divmod(np.flatnonzero(seen["action_mask"].view(bool)), envs.single_action_space.n)
        counts = np.bincount(rows)
        actions = legal[counts.cumsum() - counts + rng.integers(counts)]
        start = time.process_time()
        seen, _, terminated, truncated, _ = envs.step(actions)
        spent += time.process_time() - start
        steps += BATCH - ended
        ended = int((terminated | truncated).sum())
    return steps / spent


def backgammon_steps():
    env, rng = rl_environment.Environment("backgammon"), random.Random(0)
    env.seed(0)

    def play():
        now, steps = env.reset(), 0
        while not now.last():
            now = env.step([rng.choice(now.observations["legal_actions"][now.observations["current_player"]])])
            steps += 1
        return lambda: steps

    return best_rate(play)


@cache
def connect_four(batch=1024):
    """Some steps of Pgx, compiled already."""
    os.environ.update(JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("connect_four")
    step = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def advance(states, key):
        key, choosing, starting = jax.random.split(key, 3)
        return step(states, act_randomly(choosing, states.legal_action_mask), jax.random.split(starting, batch)), key

    now = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), batch)), jax.random.PRNGKey(1)

    def play():
        nonlocal now
        for _ in range(5):
            now = advance(*now)
        now[0].observation.block_until_ready()
        return lambda: 5 * batch

    play()
    return play


def test_against_openspiel(compare, game):
    work = "`VectorEnv`, steps a second, to OpenSpiel's `rl_environment` on backgammon"
    compare(work, game, lambda: our_steps(game), backgammon_steps, at_least=20, unit="/s")


def test_against_pgx(compare, game):
    work = "`VectorEnv`, to Pgx's connect four in batches of 1,024"
    compare(work, game, lambda: our_steps(game), lambda: best_rate(connect_four()), unit="/s")
