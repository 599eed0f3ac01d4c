"""Train a built-in game's judge by self-play, and rewrite its weights file as it goes.

    .venv/bin/python scripts/train_judge.py switchboard --rounds 1000

It goes on from the weights in that file, so a run that is stopped loses little. `--fresh` starts from random weights.

In each round the judge plays itself, and the network is then fitted to the latest rounds. A position's target is its
TD(lambda) return with the luck taken out: each roll or card counts at its mean over all that could have come. `greedy`
takes some seats, so that the network also learns what a position is worth to plain players. The dice come from
`Game.start`, so no tournament's seed shares them. A round takes about ten seconds, for 7,000 positions of Switchboard
or 27,000 of Ireland.

If the error that it prints stops falling, more rounds will not help: the network cannot learn what its measures do not
show. Look at the positions in which the judge most disagrees with itself one roll later, and add a measure for them.

It is seeded, but another processor or NumPy may round differently, and so end with other weights. A judge's version
holds a checksum of its weights.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # more threads would add up in another order, and give other weights

import argparse
import math
import random
import time
from collections import deque
from pathlib import Path

import numpy as np

import dicecourt
from dicecourt.analysis.luck import luck_meter
from dicecourt.core.engine import constants
from dicecourt.core.state import engine_state_of
from dicecourt.games.ireland import codes as ireland_codes
from dicecourt.games.ireland import judge as ireland
from dicecourt.games.ireland.champion import ChampionPlayer
from dicecourt.games.switchboard import judge as switchboard

LAMBDA = 0.4
EXPLORING = 0.02  # the share of random actions, which show the network the positions of weak play too
MIXED, PLAIN = 0.3, 0.75  # the share of games that `greedy` may sit in, and its chance of each seat in those
MAX_TURNS = 150  # a longer game is cut short, and its last position counts at the judge's value
REMEMBERED = 100  # rounds
BATCH = 1024
STEPS = 100  # of Adam, in each round
AVERAGED = 20  # the weights that play, and are written, are a running mean over about this many rounds
UNITS, POOLED = 128, 32
ONE = 1024  # in the weights file


class SwitchboardPlay:
    weights_file = switchboard.WEIGHTS
    positions = {2: 5_000, 3: 700, 4: 1_300}  # that a round plays, at each size of table

    def __init__(self, game, weights):
        self.judge = switchboard.SwitchboardJudge(weights, glance_width=10)

    def begin(self, state, rng):
        pass

    def choose(self, state):
        """Return the next actions of a strong player. They are the judge's quick reply, so they add no noise."""
        self.judge.glance(state)
        return self.judge.ending(0)


class IrelandPlay:
    """The judge moves. It sees every hand, so the blocks are placed by a small `champion`, which has to guess."""

    weights_file = ireland.WEIGHTS
    positions = {2: 16_000, 3: 3_000, 4: 5_000, 5: 1_500, 6: 1_500}

    def __init__(self, game, weights):
        self.judge = ireland.IrelandJudge(game._atlas, weights)
        self.champions = [ChampionPlayer(240, 8, 5, weights) for _ in range(ireland_codes.MAX_PLAYERS)]

    def begin(self, state, rng):
        for seat in range(state.players):
            self.champions[seat].begin(state, seat, rng.getrandbits(64))

    def choose(self, state):
        champion = self.champions[state.seat]
        if state.step != ireland_codes.MOVING:
            return [champion.pick(state)]
        champion.watch(state)
        return [self.judge.reply(state)]


PLAYS = {"switchboard": SwitchboardPlay, "ireland": IrelandPlay}


def play_game(game, play, meter, seats, rng):
    """Play one game, and return the measures and the targets of its positions."""
    share = PLAIN if rng.random() < MIXED else 0
    plain = {seat: game._policies["greedy"]() for seat in range(seats) if rng.random() < share}
    styles = sum(1 << seat for seat in plain)
    state = engine_state_of(game.start("abcdef"[:seats], rng.getrandbits(64)))
    play.begin(state, rng)
    meter.begin(state, 0)
    meter.plainness[:] = [math.inf if seat in plain else -math.inf for seat in range(seats)]  # it need not guess
    for seat, player in plain.items():
        player.begin(state, seat, rng.getrandbits(64))
    events = []  # a position's measures, and then a mean and a luck if a roll or card came, or a mean if it explored
    while not state.over and (state.turns < MAX_TURNS or not state.chance):
        play.judge.plain_seats = styles
        measures, mean, luck = play.judge.measures(state), None, None
        if state.chance:
            codes = [state.draw(state.source)]
            if not state.setting_up:
                luck, mean = meter.measure(state, codes[0]), meter.expected
        elif state.count_legal() == 1:
            codes = [state.nth_legal(0)]
        elif rng.random() < EXPLORING:  # what follows says nothing about the best play before it
            codes, mean = [state.nth_legal(rng.randrange(state.count_legal()))], play.judge.chances(state)
        else:
            codes = [plain[state.seat].pick(state)] if state.seat in plain else play.choose(state)
        events.append((measures, mean, luck))
        for code in codes:
            state.push(code)
    play.judge.plain_seats = styles
    return returns(events, play.judge.chances(state))


def returns(events, target):
    """Work back from a game's last value, and return the measures and the targets of its positions."""
    rows, targets = [], []
    for measures, mean, luck in reversed(events):
        if luck:
            target = [
                usual + LAMBDA * (end - usual - gift) for usual, end, gift in zip(mean, target, luck, strict=True)
            ]
        elif mean:
            target = mean
            continue
        if measures:
            rows.append(measures)
            targets.append(target)
    return rows, targets


def play_round(game, weights, rng):
    """Return, for each size of table, the measures by position and seat, and the targets."""
    play, played = PLAYS[game.name](game, weights), {}
    meter = luck_meter(game, play.judge)
    for seats, wanted in play.positions.items():
        rows, targets = [], []
        while len(rows) < wanted:
            more_rows, more_targets = play_game(game, play, meter, seats, rng)
            rows += more_rows
            targets += more_targets
        measures = np.frombuffer(b"".join(rows), np.int16).reshape(len(rows), seats, -1)
        played[seats] = measures, np.array(targets, np.float32)
    return played


class Learner:
    """The network of core/engine/network.py in floating point, and Adam's state for it.

    It learns the step from each knot's row to the next, so that what holds for one knot starts out true of those above.
    """

    def __init__(self, scales, sample, packed, rng):
        """Start from these packed weights, or from random ones. The inputs are centred on the `sample` of measures."""
        self.rng = rng
        self.scales = scales
        self.knot = np.concatenate([64 * np.arange(scale) for scale in scales]).astype(np.int16)
        self.centre = np.float32(0)
        self.centre = self.inputs(sample).mean(0)
        self.weights = self.unpacked(packed) if packed else self.random_weights()
        self.average = [each.copy() for each in self.weights]
        self.means = [np.zeros_like(each) for each in self.weights]
        self.squares = [np.zeros_like(each) for each in self.weights]
        self.steps = 0

    def random_weights(self):
        shapes = (len(self.knot), UNITS), (UNITS,), (UNITS, 2 * POOLED), (POOLED,), (POOLED,)
        spreads = 0.04, 0, 0.08, 0, 0.05
        return [self.rng.normal(0, *each).astype(np.float32) for each in zip(spreads, shapes, strict=True)]

    def inputs(self, measures):
        inputs = np.repeat(measures.reshape(-1, measures.shape[-1]), self.scales, 1)
        inputs -= self.knot
        inputs = np.clip(inputs, np.int16(0), np.int16(64), out=inputs) * np.float32(1 / 64)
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
            self.step([sum(parts) / BATCH for parts in zip(*slopes, strict=True)], rate)
        share = max(1 / AVERAGED, STEPS / self.steps)
        for average, weights in zip(self.average, self.weights, strict=True):
            average += share * (weights - average)

    def step(self, slopes, rate):
        self.steps += 1
        for weights, mean, square, slope in zip(self.weights, self.means, self.squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope * slope - square)
            weights *= 1 - 0.02 * rate
            weights -= rate * mean / (np.sqrt(square / (1 - 0.995**self.steps)) + 2e-6)
        for weights in self.weights[2:]:
            np.clip(weights, -3.9, 3.9, out=weights)  # so that no sum can pass 32 bits

    def packed(self):
        first, first_bias, second, second_bias, last = self.average
        knots = [np.cumsum(steps, 0) for steps in np.split(first, np.cumsum(self.scales)[:-1])]
        last_row = np.pad(np.concatenate([second_bias, last]), (0, UNITS - 2 * POOLED))
        rows = np.vstack([second.T, first_bias - self.centre @ first, last_row, *knots])
        assert np.abs(rows[constants.FIRST_KNOT_ROW :]).max() < 16
        return np.round(rows * ONE).astype("<i2").tobytes()

    def unpacked(self, packed):
        rows = np.frombuffer(packed, "<i2").reshape(-1, UNITS) / np.float32(ONE)
        second, (first_bias, last_row), knots = np.split(rows, [2 * POOLED, constants.FIRST_KNOT_ROW])
        by_measure = np.split(knots, np.cumsum(self.scales)[:-1])
        first = np.vstack([np.diff(each, axis=0, prepend=np.float32(0)) for each in by_measure])
        second_bias, last = last_row[: 2 * POOLED].reshape(2, POOLED)
        return [first, first_bias + self.centre @ first, second.T.copy(), second_bias, last]


def of_rivals(by_seat):
    return (by_seat.sum(1, keepdims=True) - by_seat) / (by_seat.shape[1] - 1)


def new_learner(game, packed, seed):
    """Make a learner whose inputs are centred on a few quick games."""
    judge = PLAYS[game.name](game, packed or bytes(1 << 20)).judge
    rng, sample = random.Random(seed), []
    for _ in range(50):
        state = engine_state_of(game.start("ab", rng.getrandbits(64), max_turns=60))
        while not state.over:
            if measures := judge.measures(state):
                sample.append(measures)
                scales = judge.scales()
            state.push(state.draw(state.source) if state.chance else judge.reply(state))
    sample = np.frombuffer(b"".join(sample), np.int16).reshape(-1, len(scales))
    return Learner(scales, sample, packed, np.random.default_rng(seed))


def train(game, start, out, rounds, rate, seed):
    learner, recent = new_learner(game, start, seed), deque(maxlen=REMEMBERED)
    for number in range(1, rounds + 1):
        recent.append(play_round(game, learner.packed(), random.Random(f"{seed}/{number}")))
        error = math.sqrt(learner.slopes(*recent[-1][2])[1].mean())
        learner.fit(recent, rate * min(number / 10, 0.03 + 0.97 * (1 - number / rounds)))
        print(f"round {number}: error {error:.4f} on new positions, {time.process_time():.0f} s", flush=True)
        if number % 10 == 0 or number == rounds:
            out.with_suffix(".new").write_bytes(learner.packed())
            out.with_suffix(".new").replace(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=PLAYS)
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--rate", type=float, default=1e-3, help="Adam's, which falls in a line over the rounds")
    parser.add_argument("--seed", type=int, default=1, help="give each run on the same weights another")
    parser.add_argument("--weights", type=Path, help="default: the game's own weights file")
    parser.add_argument("--fresh", action="store_true")
    given = parser.parse_args()
    file = given.weights or PLAYS[given.game].weights_file
    start = b"" if given.fresh else file.read_bytes()
    train(dicecourt.load_game(given.game), start, file, given.rounds, given.rate, given.seed)
