"""Trains the evaluation of Switchboard's expert further, and rewrites its weights file.

    OPENBLAS_NUM_THREADS=1 .venv/bin/python scripts/tune_switchboard.py GENERATIONS

Each generation plays with the latest weights, and fits them to TD(lambda) targets. In most games one expert, the
favourite, meets `greedy`; in the others all are experts. The games come from `Game.start`, whose dice no tournament
seed shares. If the features have changed in number, it starts from random weights, and needs some 30 generations.
"""

import json
import random
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import dicecourt
from dicecourt.core.state import engine_state_of
from dicecourt.games.switchboard import codes, evaluation
from dicecourt.games.switchboard.players import ExpertPlayer, GreedyPlayer

GAMES = 6400
LAMBDA = 0.6
EXPLORATION = 0.01
SELF_PLAY = 0.2
BATCH = 1024
SHAPE = codes.FEATURES + 2, codes.HIDDEN


def play(seed: int, weights: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """Return each position's features and its target, with room for four seats. An empty seat's target is -1."""
    rng = random.Random(seed)
    game = dicecourt.load_game("switchboard")
    judge = evaluation.Evaluation(weights)
    expert = ExpertPlayer(weights, 1)
    greedy = GreedyPlayer()
    inputs = []
    targets = []
    for _ in range(GAMES // 8):
        seats = rng.choice([2] * 8 + [3, 4])
        judge.features.favourite = favourite = codes.NOBODY if rng.random() < SELF_PLAY else rng.randrange(seats)
        players = [expert if favourite in (seat, codes.NOBODY) else greedy for seat in range(seats)]
        state = engine_state_of(game.start("abcd"[:seats], rng.getrandbits(64), max_turns=200))
        guesses = []
        while not state.over:
            is_shift = state.step == codes.SHIFT
            explores = (rng.random() < EXPLORATION and state.step != codes.MOVE) or state.count_legal() == 1
            state.push(rng.choice(state.legal_codes()) if explores else players[state.seat].pick(state))
            if is_shift:
                inputs.append(judge.features.of(state) + [0.0] * codes.FEATURES * (4 - seats))
                guesses.append(np.array(judge.chances(state)))
            state.settle()
        target = np.array(state.scores())
        backwards = []
        for guess in reversed(guesses):
            backwards.append([*target, *[-1] * (4 - seats)])
            target = LAMBDA * target + (1 - LAMBDA) * guess
        targets += reversed(backwards)
    return np.array(inputs, np.float32).reshape(-1, 4, codes.FEATURES), np.array(targets, np.float32)


def fit(weights: np.ndarray, inputs: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> None:
    """Fit the weights by Adam on the cross-entropy."""
    mean = np.zeros(SHAPE, np.float32)
    square = np.zeros(SHAPE, np.float32)
    steps = 2500
    for step in range(1, steps + 1):
        batch = rng.integers(len(inputs), size=BATCH)
        x = inputs[batch].reshape(-1, codes.FEATURES)
        seated = targets[batch] >= 0
        units = np.maximum(x @ weights[:-2] + weights[-2], 0)
        odds = np.exp((units @ weights[-1]).reshape(-1, 4)) * seated
        error = ((odds / odds.sum(1, keepdims=True) - targets[batch]) * seated).reshape(-1) / BATCH
        back = np.outer(error, weights[-1]) * (units > 0)
        slope = np.vstack([x.T @ back, back.sum(0), error @ units]) + 2e-5 * weights
        mean = 0.9 * mean + 0.1 * slope
        square = 0.99 * square + 0.01 * slope**2
        weights -= 0.002 * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)


def main(generations: int) -> None:
    weights = np.array(evaluation.read_weights(evaluation.EXPERT_WEIGHTS), np.float32)
    history = []
    rng = np.random.default_rng(zlib.crc32(weights.tobytes()))  # so that a further run plays other games
    weights = weights.reshape(SHAPE) if weights.size == np.prod(SHAPE) else np.float32(rng.normal(0, 0.12, SHAPE))
    with ProcessPoolExecutor() as pool:
        for generation in range(generations):
            history += pool.map(play, rng.integers(2**62, size=8).tolist(), [weights.ravel().tolist()] * 8)
            history = history[-32:]
            inputs, targets = map(np.concatenate, zip(*history, strict=True))
            fit(weights, inputs, targets, rng)
            print(f"generation {generation}: {len(inputs):,} positions", file=sys.stderr)
            rounded = [round(weight, 4) for weight in weights.ravel().tolist()]
            evaluation.EXPERT_WEIGHTS.write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
