"""What tells how a position stands: the base of luck, analysis and `master`."""

from typing import Any

from dicecourt.core.engine import constants
from dicecourt.core.engine.state import EngineState
from dicecourt.support import native


class Judge:
    """Its answers depend on the position alone, and are the same on every machine. It changes no state.

    `weigh` and `reply` get their game's own kind of `EngineState`.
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
