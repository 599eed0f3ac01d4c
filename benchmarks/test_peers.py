"""Our rates against other engines'. Times are CPU times."""

import time
from functools import partial

import numpy as np
import pytest
import yardsticks
from commands import BOTS, DICECOURT, cost_of, run

import dicecourt
from dicecourt.rl import VectorEnv

pytestmark = pytest.mark.peer


def decisions_a_second(game, bot, games):
    return lambda: run(game, bot, games).rate("decisions")


def test_random_to_pig(ratio, game, size):
    """`run GAME random random`, decisions a second, to OpenSpiel's Pig with C++ bots."""
    theirs = partial(yardsticks.openspiel_decisions, "pig")
    ratio(
        decisions_a_second(game, "random", 15_000 * size),
        theirs,
        at_least={"switchboard": 1.6, "ireland": 1.1}[game],
        is_rate=True,
    )


def test_random_to_backgammon(ratio, game, size):
    """The same, to its backgammon with C++ bots."""
    theirs = partial(yardsticks.openspiel_decisions, "backgammon")
    ratio(decisions_a_second(game, "random", 15_000 * size), theirs, at_least=30, is_rate=True)


def test_python_bot_reading(ratio, game, size):
    """`run` with Python bots that read the position, to its backgammon with Python bots."""
    ours = decisions_a_second(game, BOTS / "reader.py", 4000 * size)
    ratio(ours, yardsticks.python_bot_decisions, at_least={"switchboard": 17, "ireland": 12}[game], is_rate=True)


def test_python_bot(ratio, game, size):
    """The same, with bots that read nothing."""
    ours = decisions_a_second(game, BOTS / "python_random.py", 4000 * size)
    ratio(ours, yardsticks.python_bot_decisions, at_least=10, is_rate=True)


def test_clone(ratio, game, size):
    """`clone()`, to OpenSpiel's on backgammon."""
    state = dicecourt.load_game(game).start(["a", "b"])
    for _ in range(40):
        state.apply(state.legal[len(state.legal) // 2])
    ours = partial(yardsticks.clones, state, round(2_000_000 * size))
    ratio(ours, yardsticks.backgammon_clones, at_least=8, is_rate=True)


@pytest.mark.parametrize(
    ("bot", "games", "form", "target"),
    [
        ("greedy", 50_000, "txt", 0.95),
        ("random", 4000, "txt", 0.95),
        ("greedy", 50_000, "jsonl", 0.85),
        ("random", 4000, "jsonl", 0.85),
        ("greedy", 500_000, "txt", 1.2),
    ],
)
def test_check(ratio, game, size, tmp_path, bot, games, form, target):
    """`check` of {games:,} `{bot}` games in a `.{form}`, events a second, to shakmaty's moves."""
    log = tmp_path / f"log.{form}"
    run(game, bot, games * size, "--log", log, cores=2)

    def ours():
        return cost_of(DICECOURT, "check", log, "--format", "json").rate("events")

    ratio(ours, yardsticks.shakmaty_moves, at_least=target, is_rate=True)
    log.unlink()


def vector_env_steps(game, size, batch=128):
    """Count only the learner's steps, not the opponent's or restarts. Picking the actions is not timed."""
    envs = VectorEnv(game, batch, "random")
    rng = np.random.default_rng(0)
    seen = envs.reset(seed=0)[0]
    ended = 0
    steps = 0
    spent = 0.0
    for _ in range(round(1500 * size) + 1):
        rows, legal = np.divmod(np.flatnonzero(seen["action_mask"].view(bool)), envs.single_action_space.n)
        counts = np.bincount(rows)
        actions = legal[counts.cumsum() - counts + rng.integers(counts)]
        start = time.process_time()
        seen, _, terminated, truncated, _ = envs.step(actions)
        spent += time.process_time() - start
        steps += batch - ended
        ended = int((terminated | truncated).sum())
    return steps / spent


def test_learning_to_openspiel(ratio, game, size):
    """`VectorEnv`, steps a second, to OpenSpiel's `rl_environment` on backgammon."""
    ratio(partial(vector_env_steps, game, size), yardsticks.backgammon_steps, at_least=20, is_rate=True)


# This comes last of all, because once JAX has started its threads it is not safe to fork.
def test_learning_to_pgx(ratio, game, size):
    """The same, to Pgx's connect four in batches of 1,024."""
    ratio(partial(vector_env_steps, game, size), yardsticks.connect_four_steps, is_rate=True)
