"""The two ways in which a game turns a position into numbers: a `Judge` weighs it, and an `Encoder` describes it."""

from typing import TYPE_CHECKING, Any

from dicecourt.core.engine import constants
from dicecourt.core.engine.state import EngineState
from dicecourt.support import native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Judge:
    """Says how a position stands, for luck, analysis and `master`.

    Its answers depend on the position alone and are the same on every machine, and it changes no state. `weigh` and
    `reply` get their game's own kind of `EngineState`.
    """

    def __init__(self, version: str) -> None:
        self.version = version  # changes whenever any answer would
        if not native.COMPILED:
            self.chance = native.zero_floats(constants.MAX_SEATS)

    def weigh(self, state: Any) -> None:
        """Fill `chance` with each seat's expected points, in a game that is not over. All cards are known."""
        raise NotImplementedError

    def reply(self, state: Any) -> int:
        """A quick and good choice for the pending decision."""
        raise NotImplementedError

    def chances(self, state: EngineState) -> list[float]:
        """Each seat's expected points, in any position."""
        if state.over:
            return list(state.scores())
        self.weigh(state)
        return [self.chance[seat] for seat in range(state.players)]


def exponential(power: float) -> float:
    """Close to `math.exp` for a small power and never 0. Unlike `math.exp`, it is the same on every machine."""
    value = max(1 + power / 64, 0.5)
    for _ in range(6):
        value *= value
    return value


class Encoder:
    """Gives a learner its observations and action indices, for one game, board, options and number of players.

    Like an `EngineState`, it checks nothing. `version` goes up with any change to what a number or an index means,
    since trained policies depend on both.
    """

    def __init__(self, version: int, observation_size: int, action_count: int) -> None:
        self.version = version
        self.observation_size = observation_size
        self.action_count = action_count

    # What each game defines. `state` is its own kind of `EngineState`, and each `out` is all 0 beforehand.

    def observe(self, state: Any, seat: int, out: "native.Floats") -> None:
        """Write what `seat` may know and no more. The state may be full or masked, and anyone may be next to act."""
        raise NotImplementedError

    def index_of(self, state: Any, code: int) -> int:
        """The index of a legal action."""
        raise NotImplementedError

    # What a game may define, to be quicker. These are called only when a decision is due.

    def mark_legal(self, state: EngineState, out: "native.Flags") -> None:
        for code in state.legal_codes():
            out[self.index_of(state, code)] = 1

    def code_at(self, state: EngineState, index: int) -> int:
        """The legal action with this index, or -1 if there is none. The index must be below `action_count`."""
        for code in state.legal_codes():
            if self.index_of(state, code) == index:
                return code
        return -1

    # The same for every game.

    def observation(self, state: EngineState, seat: int) -> "NDArray[np.float32]":
        import numpy

        array = numpy.zeros(self.observation_size, numpy.float32)
        self.observe(state, seat, native.floats(array))
        return array

    def mask(self, state: EngineState, seat: int) -> "NDArray[np.int8]":
        """1 at the index of each legal action, if this seat has a decision to make, and otherwise all 0."""
        import numpy

        array = numpy.zeros(self.action_count, numpy.int8)
        if seat == state.seat and not state.over and not state.chance:
            self.mark_legal(state, native.flags(array))
        return array
