"""Trains the evaluation of Switchboard's expert by self-play, and rewrites its weights file.

    .venv/bin/python scripts/tune_switchboard.py

Each generation plays with the latest weights, and fits them to TD(lambda) targets. The games come from
`Game.start`, whose dice no tournament seed shares.
"""

import json
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import dicecourt
from dicecourt.games.switchboard import codes, evaluation
from dicecourt.games.switchboard.expert import ExpertPlayer
from dicecourt.games.switchboard.features import Features
from dicecourt.games.switchboard.greedy import GreedyPlayer

GENERATIONS, GAMES, LAMBDA, EXPLORATION = 14, 2400, 0.8, 0.03
SHAPE = codes.FEATURES + 2, codes.HIDDEN


def play(seed: int, weights: list[float], generation: int) -> tuple[np.ndarray, np.ndarray]:
    """Each position's features and its target, with room for four seats. An empty seat's target is -1."""
    rng, game, features = random.Random(seed), dicecourt.load_game("switchboard"), Features()
    judge, expert, greedy = evaluation.Evaluation(weights), ExpertPlayer(weights, 1), GreedyPlayer()
    inputs, targets = [], []
    for _ in range(GAMES // 8):
        seats = rng.choice([2, 2, 2, 2, 3, 4])
        players = [expert if generation and rng.random() < 0.8 else greedy for _ in range(seats)]
        state, guesses = game.start("abcd"[:seats], rng.getrandbits(64), max_turns=200), []
        while not state.over:
            is_shift = state.step == codes.SHIFT
            explores = (rng.random() < EXPLORATION and state.step != codes.MOVE) or state.count_legal() == 1
            state.push(rng.choice(state.legal_codes()) if explores else players[state.seat].pick(state))
            if is_shift:
                inputs.append(features.of(state) + [0.0] * codes.FEATURES * (4 - seats))
                guesses.append(np.array(judge.chances(state)))
            state.settle()
        target, backwards = np.array(state.scores), []
        for guess in reversed(guesses):
            backwards.append([*target, *[-1] * (4 - seats)])
            target = LAMBDA * target + (1 - LAMBDA) * guess if generation else target
        targets += reversed(backwards)
    return np.array(inputs, np.float32).reshape(-1, 4, codes.FEATURES), np.array(targets, np.float32)


def fit(weights: np.ndarray, inputs: np.ndarray, targets: np.ndarray, rate: float, rng: np.random.Generator) -> None:
    """Adam on the cross-entropy."""
    mean, square, steps = np.zeros(SHAPE), np.zeros(SHAPE), 4000
    for step in range(1, steps + 1):
        batch = rng.integers(len(inputs), size=512)
        x, seated = inputs[batch].reshape(-1, codes.FEATURES), targets[batch] >= 0
        units = np.maximum(x @ weights[:-2] + weights[-2], 0)
        odds = np.exp((units @ weights[-1]).reshape(-1, 4)) * seated
        error = ((odds / odds.sum(1, keepdims=True) - targets[batch]) * seated).reshape(-1) / 512
        back = np.outer(error, weights[-1]) * (units > 0)
        slope = np.vstack([x.T @ back, back.sum(0), error @ units]) + 2e-5 * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= rate * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)


def main() -> None:
    rng = np.random.default_rng(1)
    weights, history = rng.normal(0, 0.2, SHAPE).astype(np.float32), []
    with ProcessPoolExecutor() as pool:
        for generation in range(GENERATIONS):
            flat = weights.ravel().tolist()
            history += pool.map(play, range(8 * generation, 8 * generation + 8), [flat] * 8, [generation] * 8)
            inputs, targets = map(np.concatenate, zip(*history[-8 * (1 + generation // 3) :], strict=True))
            fit(weights, inputs, targets, 0.004, rng)
            print(f"generation {generation}: {len(inputs):,} positions", file=sys.stderr)
            rounded = [round(weight, 4) for weight in weights.ravel().tolist()]
            Path(evaluation.__file__).with_name(evaluation.WEIGHTS_FILE).write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    main()
