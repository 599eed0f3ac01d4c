"""Train a built-in game's judge by self-play, from random weights, and rewrite its weights file.

    .venv/bin/python scripts/train_judge.py switchboard

In each round `champion`, on a small budget, plays itself with the latest weights, and the network is then fitted to the
last few rounds. A position's target is its TD(lambda) return with the luck taken out: each roll or card counts at its
mean over all that could have come. `greedy` takes some seats, so that the network also learns what a position is worth
to plain players. A run that is stopped goes on from its checkpoint. The dice come from `Game.start`, so no tournament's
seed shares them.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # more threads would add up in another order, and give other weights

import argparse
import math
import pickle
import random
import time
from pathlib import Path

import numpy as np

import dicecourt
from dicecourt.analysis.luck import luck_meter
from dicecourt.core.engine import constants
from dicecourt.core.state import engine_state_of
from dicecourt.games.ireland import judge as ireland
from dicecourt.games.switchboard import judge as switchboard

ROUNDS = {"switchboard": 250, "ireland": 200}
# The positions that a round plays at each size of table.
POSITIONS = {
    "switchboard": {2: 11_000, 3: 2_000, 4: 3_000},
    "ireland": {2: 16_000, 3: 3_000, 4: 5_000, 5: 1_500, 6: 1_500},
}
LAMBDA = {"switchboard": 0.7, "ireland": 0.75}
EXPLORING = 0.02  # the share of random actions, which show the network the positions of weak play too
MIXED, PLAIN = 0.3, 0.75  # the share of games that `greedy` may sit in, and its chance of each seat in those
MAX_TURNS = 150  # a longer game is cut short, and its last position counts at the judge's value
BATCH = 512
STEPS = 400  # of Adam, in each round
RATE = 1.2e-3
UNITS, POOLED = 128, 32
ONE = 1024  # in the weights file


def judge_and_player(game, weights):
    if game.name == "switchboard":
        judge = switchboard.SwitchboardJudge(weights)
        return judge, lambda: switchboard.ChampionPlayer(switchboard.SwitchboardJudge(weights), width=30, shortlist=1)
    judge = ireland.IrelandJudge(game._atlas, weights)
    return judge, lambda: ireland.ChampionPlayer(guesses=240, deals=4, blocks=4, weights=weights)


def play(game, meter, champions, rng):
    """Play one game, and return the measures and the targets of its positions."""
    share = PLAIN if rng.random() < MIXED else 0
    plain = [seat for seat in range(len(champions)) if rng.random() < share]
    greedy = game._policies["greedy"]
    players = [greedy() if seat in plain else champion for seat, champion in enumerate(champions)]
    state = engine_state_of(game.start("abcdef"[: len(players)], rng.getrandbits(64)))
    meter.begin(state, 0)
    for seat, player in enumerate(players):
        player.begin(state, seat, rng.getrandbits(64))
        meter.plainness[seat] = math.inf if seat in plain else -math.inf  # it need not guess
    events = []  # a position's measures, and then a mean and a luck if a roll or card came, or whether it explored
    while not state.over and (state.turns < MAX_TURNS or not state.chance):
        meter.judge.plain_seats = sum(1 << seat for seat in plain)
        measures, mean, luck = meter.judge.measures(state), None, None
        if state.chance:
            code = state.draw(state.source)
            if not state.setting_up:
                luck, mean = meter.measure(state, code), meter.expected
        elif state.count_legal() == 1:
            code = state.nth_legal(0)
        elif rng.random() < EXPLORING:  # what follows says nothing about the best play before it
            code, mean = state.nth_legal(rng.randrange(state.count_legal())), meter.judge.chances(state)
        else:
            code = players[state.seat].pick(state)
        events.append((measures, mean, luck))
        state.push(code)
    meter.judge.plain_seats = sum(1 << seat for seat in plain)
    target, rows, targets = meter.judge.chances(state), [], []
    for measures, mean, luck in reversed(events):
        if luck:
            decay = LAMBDA[game.name]
            target = [usual + decay * (end - usual - gift) for usual, end, gift in zip(mean, target, luck, strict=True)]
        elif mean:
            target = mean
            continue
        if measures:
            rows.append(measures)
            targets.append(target)
    return rows, targets


def play_round(game, weights, rng):
    """Return, for each size of table, the measures by position and seat, and the targets."""
    judge, new_player = judge_and_player(game, weights)
    meter = luck_meter(game, judge)
    played = {}
    for seats, wanted in POSITIONS[game.name].items():
        players, rows, targets = [new_player() for _ in range(seats)], [], []
        while len(rows) < wanted:
            more_rows, more_targets = play(game, meter, players, rng)
            rows += more_rows
            targets += more_targets
        played[seats] = np.array(rows, np.int16).reshape(len(rows), seats, -1), np.array(targets, np.float32)
    return played


class Learner:
    """The network of core/engine/network.py in floating point, and Adam's state for it.

    It learns the step from each knot's row to the next, so that what holds for one knot starts out true of those above.
    """

    def __init__(self, scales, sample, rng):
        self.rng = rng
        self.scales = scales
        self.measure_of = np.repeat(np.arange(len(scales)), scales)
        self.knot = np.concatenate([np.arange(scale) for scale in scales]).astype(np.float32)
        self.centre = 0
        self.centre = self.inputs(sample).mean(0)
        shapes = (len(self.knot), UNITS), (UNITS,), (UNITS, 2 * POOLED), (POOLED,), (POOLED,)
        spreads = 0.04, 0, 0.08, 0, 0.05
        self.weights = [rng.normal(0, *each).astype(np.float32) for each in zip(spreads, shapes, strict=True)]
        self.means = [np.zeros_like(each) for each in self.weights]
        self.squares = [np.zeros_like(each) for each in self.weights]
        self.steps = 0

    def inputs(self, measures):
        inputs = np.take(measures.reshape(-1, measures.shape[-1]) / np.float32(64), self.measure_of, 1)
        inputs -= self.knot
        np.clip(inputs, 0, 1, out=inputs)
        inputs -= self.centre
        return inputs

    def slopes(self, measures, targets):
        """Return the slopes of the cross-entropy, summed over positions of one size of table, and the squared error."""
        first, first_bias, second, second_bias, last = self.weights
        count, seats = targets.shape
        inputs = self.inputs(measures)
        units = np.clip(inputs @ first + first_bias, 0, 4)
        outputs = (units @ second).reshape(count, seats, -1)
        levels = np.clip(outputs[..., :POOLED] + of_rivals(outputs[..., POOLED:]) + second_bias, 0, 16)
        strengths = levels @ last
        odds = np.exp(strengths - strengths.max(1, keepdims=True))
        error = odds / odds.sum(1, keepdims=True) - targets
        by_level = error[..., None] * last * ((levels > 0) & (levels < 16))
        by_output = np.concatenate([by_level, of_rivals(by_level)], 2).reshape(count * seats, -1)
        by_unit = by_output @ second.T * ((units > 0) & (units < 4))
        by_last = error.reshape(-1) @ levels.reshape(-1, POOLED)
        return [inputs.T @ by_unit, by_unit.sum(0), units.T @ by_output, by_level.sum((0, 1)), by_last], error**2

    def fit(self, rounds, rate):
        tables = [[np.concatenate(parts) for parts in zip(*(each[seats] for each in rounds), strict=True)]
                  for seats in rounds[0]]  # fmt: skip
        total = sum(len(targets) for _, targets in tables)
        for _ in range(STEPS):
            slopes = []
            for measures, targets in tables:
                batch = self.rng.integers(len(targets), size=1 + BATCH * len(targets) // total)
                slopes.append(self.slopes(measures[batch], targets[batch])[0])
            self.steps += 1
            for weights, mean, square, *parts in zip(self.weights, self.means, self.squares, *slopes, strict=True):
                slope = sum(parts) / BATCH
                mean += 0.1 * (slope - mean)
                square += 0.005 * (slope * slope - square)
                weights *= 1 - 0.1 * rate
                weights -= rate * mean / (np.sqrt(square / (1 - 0.995**self.steps)) + 2e-6)
            for weights in self.weights[2:]:
                np.clip(weights, -3.9, 3.9, out=weights)  # so that no sum can pass 32 bits

    def packed(self):
        first, first_bias, second, second_bias, last = self.weights
        knots = [np.cumsum(steps, 0) for steps in np.split(first, np.cumsum(self.scales)[:-1])]
        last_row = np.pad(np.concatenate([second_bias, last]), (0, UNITS - 2 * POOLED))
        rows = np.vstack([second.T, first_bias - self.centre @ first, last_row, *knots])
        assert np.abs(rows[constants.FIRST_KNOT_ROW :]).max() < 16
        return np.round(rows * ONE).astype("<i2").tobytes()


def of_rivals(by_seat):
    return (by_seat.sum(1, keepdims=True) - by_seat) / (by_seat.shape[1] - 1)


def new_learner(game, seed):
    """Make a learner whose inputs are centred on a few random games."""
    judge, _ = judge_and_player(game, bytes(1 << 20))
    rng, sample = random.Random(seed), []
    for _ in range(50):
        state = engine_state_of(game.start("ab", rng.getrandbits(64), max_turns=60))
        while not state.over:
            if measures := judge.measures(state):
                sample.append(measures)
                scales = judge.scales()
            state.push(state.draw(state.source) if state.chance else judge.reply(state))
    return Learner(scales, np.array(sample, np.int16).reshape(-1, len(scales)), np.random.default_rng(seed))


def train(name, rounds, seed, checkpoint, out):
    game = dicecourt.load_game(name)
    done, learner, recent = pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else (0, None, [])
    learner = learner or new_learner(game, seed)
    for number in range(done + 1, rounds + 1):
        recent.append(play_round(game, learner.packed(), random.Random(f"{seed}/{number}")))
        error = math.sqrt(learner.slopes(*recent[-1][2])[1].mean())
        recent = recent[-(1 + number // 5) :]
        learner.fit(recent, RATE * (0.02 + 0.98 * (1 - number / rounds) ** 2))
        print(f"round {number}: error {error:.4f} on new positions, {time.process_time():.0f} s", flush=True)
        if number % 10 == 0:
            checkpoint.with_suffix(".new").write_bytes(pickle.dumps((number, learner, recent)))
            checkpoint.with_suffix(".new").replace(checkpoint)
    out.write_bytes(learner.packed())
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=ROUNDS)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="default: the game's own weights file")
    given = parser.parse_args()
    rounds = given.rounds or ROUNDS[given.game]
    Path("build").mkdir(exist_ok=True)
    own_file = {"switchboard": switchboard, "ireland": ireland}[given.game].WEIGHTS
    train(
        given.game,
        rounds,
        given.seed,
        Path("build", f"{given.game}-{given.seed}-{rounds}.pickle"),
        given.out or own_file,
    )
