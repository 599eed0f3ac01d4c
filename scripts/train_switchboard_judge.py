"""Trains Switchboard's judge from nothing, rewrites its weights file, and prints its calibration on unseen games.

    OPENBLAS_NUM_THREADS=1 .venv/bin/python scripts/train_switchboard_judge.py

Random weights are first fitted to games of a slightly careless `greedy` against itself, which are cheap, and then
also to games of the network against itself. Targets are TD(lambda), worked out afresh before each round of fitting.
The games come from `Game.start`, whose dice no tournament seed shares.
"""

import json
import random
import sys
from array import array
from typing import NamedTuple

import numpy as np

import dicecourt
from dicecourt.core.engine.player import Player
from dicecourt.core.state import engine_state_of
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.evaluation import JUDGE_WEIGHTS, Features
from dicecourt.games.switchboard.players import ExpertPlayer, GreedyPlayer

SEED = 1966
BATCH = 512
STEPS = 1200
CARELESSNESS = 0.04
GREEDY_GAMES = {2: 10000, 3: 1500, 4: 1200}
OWN_GAMES = {2: 400}
UNSEEN_GAMES = {2: 1500, 3: 250, 4: 250}
SHAPE = codes.FEATURES + 2, codes.HIDDEN


class Games(NamedTuple):
    """The positions between turns of games at one size of table."""

    inputs: np.ndarray  # by position, seat and feature
    scores: np.ndarray  # how each position's game ended
    turns_left: np.ndarray


def play(player: Player, seats: int, count: int, rng: random.Random) -> Games:
    game = dicecourt.load_game("switchboard")
    features = Features()
    inputs = []
    scores = []
    lengths = []
    for _ in range(count):
        state = engine_state_of(game.start("abcd"[:seats], rng.getrandbits(64), max_turns=300))
        seen = array("f")
        while not state.over:
            if state.step == codes.ROLL:
                seen.fromlist(features.of(state))
                state.settle()
            elif (choices := state.count_legal()) == 1 or rng.random() < CARELESSNESS:
                state.push(state.nth_legal(rng.randrange(choices)))
            else:
                state.push(player.pick(state))
        inputs.append(np.array(seen, np.float16).reshape(-1, seats, codes.FEATURES))
        scores.append(state.scores())
        lengths.append(len(inputs[-1]))
    turns_left = np.concatenate([np.arange(length)[::-1] for length in lengths])
    return Games(np.concatenate(inputs), np.repeat(np.float32(scores), lengths, 0), turns_left)


def forward(weights: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The inputs and the hidden units, a row for each token, and the chances."""
    rows = inputs.reshape(-1, codes.FEATURES).astype(np.float32)
    units = np.maximum(rows @ weights[:-2] + weights[-2], 0)
    odds = (1 + (units @ weights[-1]).reshape(len(inputs), -1) / 64) ** 64  # as `exponential` in core
    return rows, units, odds / odds.sum(1, keepdims=True)


def chances(weights: np.ndarray, games: Games) -> np.ndarray:
    return np.concatenate([forward(weights, part)[2] for part in np.array_split(games.inputs, 200)])


def targets_of(weights: np.ndarray, games: Games, decay: float) -> np.ndarray:
    guesses = chances(weights, games)
    targets = games.scores.copy()
    for left in range(1, games.turns_left.max() + 1):
        at = np.flatnonzero(games.turns_left == left)
        targets[at] = decay * targets[at + 1] + (1 - decay) * guesses[at + 1]
    return targets


def fit(weights: np.ndarray, sets: list[Games], decay: float, rate: float, rng: np.random.Generator) -> None:
    """Adam on the cross-entropy."""
    targets = [targets_of(weights, games, decay) for games in sets]
    total = sum(map(len, targets))
    mean = np.zeros(SHAPE, np.float32)
    square = np.zeros(SHAPE, np.float32)
    for step in range(1, STEPS + 1):
        slope = 1e-5 * weights
        for games, target in zip(sets, targets, strict=True):
            batch = rng.integers(len(target), size=1 + BATCH * len(target) // total)
            rows, units, guesses = forward(weights, games.inputs[batch])
            error = (guesses - target[batch]).reshape(-1) / BATCH
            back = np.outer(error, weights[-1]) * (units > 0)
            slope += np.vstack([rows.T @ back, back.sum(0), error @ units])
        mean = 0.9 * mean + 0.1 * slope
        square = 0.99 * square + 0.01 * slope**2
        weights -= rate * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)


def print_calibration(weights: np.ndarray, sets: list[Games]) -> None:
    said = np.concatenate([chances(weights, games).ravel() for games in sets])
    scored = np.concatenate([games.scores.ravel() for games in sets])
    print("| Chance | Cases | Mean chance | Mean score |\n|---|--:|--:|--:|")
    for tenth in range(10):
        if (chosen := (said * 10).astype(int) == tenth).any():
            means = f"{said[chosen].mean():.3f} | {scored[chosen].mean():.3f}"
            print(f"| {tenth / 10} to {(tenth + 1) / 10} | {chosen.sum():,} | {means} |")


def main() -> None:
    seeds = random.Random(SEED)
    rng = np.random.default_rng(SEED)
    weights = rng.normal(0, 0.1, SHAPE).astype(np.float32)
    weights[[codes.OWN_FEATURES - 1, codes.FEATURES - 1]] = 0  # the judge has no favourite
    sets = [play(GreedyPlayer(), seats, count, seeds) for seats, count in GREEDY_GAMES.items()]
    print(f"{sum(len(games.inputs) for games in sets):,} positions", file=sys.stderr)
    for decay in (0.9, 0.7, 0.6, 0.5, 0.5):
        fit(weights, sets, decay, 0.005, rng)
    itself = ExpertPlayer(weights.ravel().tolist(), 1)
    sets += [play(itself, seats, count, seeds) for seats, count in OWN_GAMES.items()]
    for rate in (0.004, 0.003, 0.002):
        fit(weights, sets, 0.5, rate, rng)
    rounded = [round(weight, 4) for weight in weights.ravel().tolist()]
    JUDGE_WEIGHTS.write_text(json.dumps(rounded) + "\n")
    print_calibration(weights, [play(GreedyPlayer(), seats, count, seeds) for seats, count in UNSEEN_GAMES.items()])


if __name__ == "__main__":
    main()
