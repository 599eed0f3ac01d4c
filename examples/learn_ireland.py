"""Learns Discovering Ireland from wins and losses, with NumPy alone, and then plays `random` in a tournament.

    python examples/learn_ireland.py [GENERATIONS]

The policy scores an action by what the observation holds for that action's square. The cross-entropy method finds
the weights: play one game with each of many guesses, and draw the next guesses around those that won.
"""

import sys

import numpy as np

import dicecourt
from dicecourt.rl import VectorEnv

PLANES = 4  # the observation starts with these, a number for each square: nearness, blocks, and the two tokens
KINDS = 3  # the actions start with these, an index for each square: go there, put a block, pick up a block
SHAPE = KINDS, PLANES + 1  # the last weight is the kind's own, against passing or waiting


def choose(weights, observations, masks, rng):
    """An action for each row, by that row's weights."""
    rows, squares = len(masks), masks.shape[1] // KINDS - 1
    planes = observations[:, : PLANES * squares].reshape(rows, PLANES, squares)
    scores = 1e-4 * rng.random(masks.shape)  # breaks ties
    scores[:, : KINDS * squares] += (weights[:, :, :PLANES] @ planes + weights[:, :, PLANES:]).reshape(rows, -1)
    return np.where(masks, scores, -np.inf).argmax(axis=1)


def play(envs, weights, rng):
    """The reward of each row's first game."""
    seen, _ = envs.reset(seed=int(rng.integers(2**32)))
    rewards, playing = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while playing.any():
        seen, reward, won, drawn, _ = envs.step(choose(weights, seen["observation"], seen["action_mask"], rng))
        rewards += reward * playing
        playing &= ~(won | drawn)
    return rewards


def train(generations, guesses=128, seed=0):
    rng, envs = np.random.default_rng(seed), VectorEnv("ireland", guesses, opponent="random", max_turns=200)
    mean, spread = np.zeros(SHAPE), np.ones(SHAPE)
    for generation in range(generations):
        weights = rng.normal(mean, spread, (guesses, *SHAPE))
        rewards = play(envs, weights, rng)
        print(f"generation {generation + 1}: won {np.mean(rewards > 0):.0%}")
        winners = weights[rewards == rewards.max()]
        mean, spread = winners.mean(axis=0), np.maximum(winners.std(axis=0), 0.1)
    return mean


class Learner(dicecourt.Bot):
    def __init__(self, weights):
        self.weights = np.reshape(weights, (1, *SHAPE))
        self.noise = np.random.default_rng(self.rng.getrandbits(64))

    def choose(self, view):
        return view.action_at(choose(self.weights, view.observation()[None], view.action_mask()[None], self.noise)[0])


def score(weights, games=200):
    """Against `random`, on dice that training never saw."""
    bots = [(Learner, {"weights": weights.ravel()}), "random"]
    results = dicecourt.run_tournament("ireland", bots, games=games, seed=1, jobs=1, strict=True)
    return next(row.score for row in results.standings if row.name != "random")


if __name__ == "__main__":
    learnt = train(int(sys.argv[1]) if sys.argv[1:] else 15)
    print(f"score against random: {score(np.zeros(SHAPE)):.0%} untrained, {score(learnt):.0%} trained")
