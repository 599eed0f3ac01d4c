"""A game's positions and actions as a learner wants them: numbers from 0 to 1, and a compact index."""

from typing import TYPE_CHECKING, Any

from dicecourt.core.engine.state import EngineState
from dicecourt.support import buffers

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Encoder:
    """For one game, board, options and number of players. Like an `EngineState`, it checks nothing.

    `version` rises with any change to what a number or an index means, since trained policies depend on both.
    """

    def __init__(self, version: int, observation_size: int, action_count: int) -> None:
        self.version = version
        self.observation_size = observation_size
        self.action_count = action_count

    # What each game defines. `state` is its own kind of `EngineState`, and each `out` is all 0 beforehand.

    def observe(self, state: Any, seat: int, out: "buffers.Floats") -> None:
        """Write what `seat` may know, and no more, from a full or masked state, whoever is to act."""
        raise NotImplementedError

    def index_of(self, state: Any, code: int) -> int:
        """Of a legal action."""
        raise NotImplementedError

    # What a game may define, to be quicker. Called only where a decision is due.

    def mark_legal(self, state: EngineState, out: "buffers.Flags") -> None:
        for code in state.legal_codes():
            out[self.index_of(state, code)] = 1

    def code_at(self, state: EngineState, index: int) -> int:
        """The legal action with this index, which is below `action_count`; or -1 if it is masked."""
        for code in state.legal_codes():
            if self.index_of(state, code) == index:
                return code
        return -1

    # The same for every game.

    def observation(self, state: EngineState, seat: int) -> "NDArray[np.float32]":
        import numpy

        array = numpy.zeros(self.observation_size, numpy.float32)
        self.observe(state, seat, buffers.floats(array))
        return array

    def mask(self, state: EngineState, seat: int) -> "NDArray[np.int8]":
        """All 0 unless this seat has a decision to make."""
        import numpy

        array = numpy.zeros(self.action_count, numpy.int8)
        if seat == state.seat and not state.over and not state.chance:
            self.mark_legal(state, buffers.flags(array))
        return array
