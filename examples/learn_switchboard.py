"""Learns Switchboard by playing itself, with NumPy alone, and then plays `greedy` in a tournament.

    python examples/learn_switchboard.py [ROUNDS]

The bot gives each way to finish its turn a value, which is a weighted sum of that afterstate's numbers, and takes the
best. After each round of games, the weights are fitted by least squares to what came of the afterstates that it took.
"""

import sys

import numpy as np

import dicecourt

GAME = dicecourt.load_game("switchboard")
LIMIT = 2000  # a bump gives tens of thousands of ways, so such a turn is planned in two parts
LAMBDA = 0.7  # how much of an afterstate's target comes from the targets after it, and not from the next one's value


def best_way(view, weights):
    """Return the best actions, and the numbers of the afterstate that they lead to."""
    ways = view.afterstates(LIMIT)
    row = np.argmax(ways.observations @ weights + 100 * ways.won)
    return ways.actions[row], ways.observations[row].copy()


def self_play(weights, seed):
    """Return one game's afterstates, and a target for each: 1 is a win for the player who chose it, and -1 a loss."""
    state, taken = GAME.start(["a", "b"], seed, max_turns=150), []
    while not state.over:
        view = state.view()
        actions, numbers = best_way(view, weights)
        taken.append((numbers, 1 - 2 * view.seat))
        for action in actions:
            state.apply(action)
    target, targets = state.scores[0] - state.scores[1], []
    for numbers, side in reversed(taken):
        targets.append(side * target)
        target = LAMBDA * target + (1 - LAMBDA) * (side * numbers @ weights if len(targets) > 1 else target)
    return [numbers for numbers, _ in taken[:-1]], targets[:0:-1]  # the last one ends the game, and needs no value


def train(rounds, games=60):
    size = GAME.start(["a", "b"], 0).view().afterstates().observations.shape[1]
    weights = np.random.default_rng(0).normal(0, 0.01, size).astype(np.float32)
    products, sums = np.zeros((size, size)), np.zeros(size)
    for number in range(rounds):
        played = [self_play(weights, number * games + game) for game in range(games)]
        rows, targets = (np.concatenate(part) for part in zip(*filter(all, played), strict=True))
        products = 0.8 * products + rows.T @ rows  # older rounds count for less, since they were played worse
        sums = 0.8 * sums + rows.T @ targets
        weights = np.linalg.solve(products + 10 * np.eye(size), sums).astype(np.float32)
        print(f"round {number + 1}: a game took {len(rows) / games:.0f} turns", flush=True)
    return weights


class Learner(dicecourt.Bot):
    def __init__(self, weights):
        self.weights = np.array(weights, np.float32)

    def choose(self, view):
        actions, _ = best_way(view, self.weights)
        return actions[0]  # it is asked again at its next choice


def standing(weights, opponent="greedy", games=400):
    """Return the learner's standing in a tournament, whose dice are not those of `GAME.start`."""
    bots = [(Learner, {"weights": weights}), opponent]
    results = dicecourt.run_tournament("switchboard", bots, games=games, seed=1, max_turns=300, strict=True)
    return next(row for row in results.standings if row.name != opponent)


if __name__ == "__main__":
    row = standing(train(int(sys.argv[1]) if sys.argv[1:] else 12))
    print(f"score against greedy: {row.score:.2f} ({row.score_low:.2f} to {row.score_high:.2f})")
