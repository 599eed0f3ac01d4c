"""The neural network behind each built-in game's judge. It runs in integers, so every machine gets the same numbers."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

from dicecourt.core.engine import constants, evaluation
from dicecourt.core.engine.evaluation import EngineJudge
from dicecourt.support import native


@cache
def read_weights(path: Path) -> bytes:
    return path.read_bytes()


def version_of(name: str, weights: bytes) -> str:
    return f"{name}-{zlib.crc32(weights):08x}"


class NetworkJudge(EngineJudge):
    """A judge that describes each seat by some measures, and turns those into chances with a network.

    A measure is a number on a scale of a few *knots*. Each knot has a row of weights, and a number between two knots
    takes a share of both rows. A seat's rows add up to its first layer, of 128 units. Its second layer, of 32 units,
    reads that and the mean of its rivals' first layers, so one network serves every size of table. The second layer
    gives the seat a strength, and the chances are the softmax of the strengths.

    The weights are 16-bit, in units of 1/1024 and in rows of 128. Rows 0 to 31 feed the seat's own second layer, and 32
    to 63 its rivals'. Row 64 has the first layer's biases. Row 65 has the second layer's, and then the weights of the
    strength. The knots' rows follow; a measure's knot 0 needs none. scripts/train_judge.py writes them.
    """

    def __init__(self, name: str, weights: bytes) -> None:
        EngineJudge.__init__(self, version_of(name, weights))
        self.finishes_turns = True
        self.data = weights
        self.weights = native.shorts(weights)
        self.row_count = len(weights) // 256
        self.described = self.measured = self.inputs = 0
        self.row = constants.FIRST_KNOT_ROW
        if not native.COMPILED:
            self.values = native.zeros(constants.MAX_SEATS * constants.MAX_MEASURES)  # in 64ths of a knot
            self.knots = native.zeros(constants.MAX_SEATS * constants.MAX_MEASURES)
            self.rows = native.zeros(2 * constants.MAX_MEASURES)
            self.shares = native.zeros(2 * constants.MAX_MEASURES)  # in 32768ths
            self.outputs = native.zeros(constants.MAX_SEATS * 64)
            self.turns_away = native.zeros(constants.MAX_SEATS)  # for `describe` to fill and use
            self.pooled = native.zeros(32)
            self.cached_keys = native.zeros(constants.CACHED_POSITIONS)
            self.cached_chances = native.zero_floats(constants.CACHED_POSITIONS * constants.MAX_SEATS)

    def describe(self, state: Any) -> bool:
        """Describe each seat in turn: `add` or `blend` its measures, and call `end_seat`.

        Return False, and do nothing, in a position that is weighed by trying the actions that are open.
        """
        raise NotImplementedError

    def key_of(self, state: Any) -> int:
        """Return a 64-bit hash of all that `describe` reads, or 0 if the answer must not be cached."""
        raise NotImplementedError

    def add(self, count: int, most: int) -> None:
        """Add a measure with a knot for each whole number from 0 to `most`."""
        count = max(0, min(count, most))
        self.rows[self.inputs] = self.row + count - 1
        self.shares[self.inputs] = 32767
        self.inputs += count > 0
        self._note(64 * count, most)

    def blend(self, amount: int, low: int, step: int, knots: int) -> None:
        """Add a measure with knot 0 at `low`, and then `knots` more, `step` apart."""
        value = min(64 * max(amount - low, 0) // step, 64 * knots)
        self.rows[self.inputs] = self.row + (value >> 6) - 1
        self.shares[self.inputs] = 32767 - 512 * (value & 63)
        self.inputs += value >= 64
        self.rows[self.inputs] = self.row + (value >> 6)
        self.shares[self.inputs] = 512 * (value & 63)
        self.inputs += value & 63 != 0
        self._note(value, knots)

    def _note(self, value: int, knots: int) -> None:
        if self.only_measures:
            self.values[self.measured] = value
            self.knots[self.measured] = knots
            self.measured += 1
        self.row += knots

    def end_seat(self) -> None:
        """End a seat's measures. Every seat's last measure is how it plays."""
        self.add(self.plain_seats >> self.described & 1, 1)
        if self.row > self.row_count:
            raise ValueError("these weights were trained for other measures")
        if not self.only_measures:
            native.two_layers(self.weights, self.rows, self.shares, self.inputs, self.outputs, 64 * self.described)
        self.described += 1
        self.inputs = 0
        self.row = constants.FIRST_KNOT_ROW

    def measure(self, state: Any, only_measures: bool) -> bool:
        """Fill `values` and `knots`, and return whether `describe` allowed that."""
        self.described = self.measured = 0
        self.only_measures = only_measures
        return self.describe(state)

    def run_network(self, state: Any) -> bool:
        """Fill `chance` from the network alone, and return whether `describe` allowed that."""
        key = self.key_of(state)
        key = native.mixed(key, self.plain_seats) if key else 0
        slot = key & (constants.CACHED_POSITIONS - 1)
        at = slot * constants.MAX_SEATS
        if key and self.cached_keys[slot] == key:
            for seat in range(state.players):
                self.chance[seat] = self.cached_chances[at + seat]
            return True
        if not self.measure(state, False):
            return False
        self._combine_seats()
        self.cached_keys[slot] = key
        for seat in range(state.players):
            self.cached_chances[at + seat] = self.chance[seat]
        return True

    def _combine_seats(self) -> None:
        """Fill `chance` from the `outputs` of each seat's first layer."""
        players = self.described
        rival_share = 256 // (players - 1)
        for unit in range(32):
            self.pooled[unit] = 0
        for seat in range(players):
            for unit in range(32):
                self.pooled[unit] += self.outputs[64 * seat + 32 + unit]
        best = -1e9
        for seat in range(players):
            strength = 0
            for unit in range(32):
                rivals = (self.pooled[unit] - self.outputs[64 * seat + 32 + unit]) * rival_share >> 8
                level = self.outputs[64 * seat + unit] + rivals + self.weights[65 * 128 + unit]
                strength += max(0, min(level, 16384)) * self.weights[65 * 128 + 32 + unit]
            self.chance[seat] = strength / 1048576.0
            best = max(best, self.chance[seat])
        total = 0.0
        for seat in range(players):
            odds = evaluation.exponential((self.chance[seat] - best) / 16)  # it is close only for a small power
            for _ in range(4):
                odds *= odds
            self.chance[seat] = odds
            total += odds
        for seat in range(players):
            self.chance[seat] /= total

    def measures(self, state: Any) -> bytes:
        """Return every seat's measures for training, or none if the network is not asked here.

        Each is 16 bits, in 64ths of a knot.
        """
        self.measure(state, True)
        return native.bytes_of_shorts(self.values, self.measured)

    def scales(self) -> list[int]:
        """Return, for training, the number of knots of each measure, once a position has been described."""
        return [self.knots[index] for index in range(self.measured // self.described)]
