"""The ways in which a player can finish a turn, for a learner that values positions and not actions."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from dicecourt.core.action import Action
from dicecourt.core.engine.evaluation import Encoder
from dicecourt.core.engine.state import EngineState

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MAX_NUMBERS = 1 << 25  # 128 MB
_MAX_ACTIONS = 64


class _Actions(Sequence[tuple[Action, ...]]):
    """A learner reads one row in hundreds, so a row's actions are made only when it is read."""

    def __init__(self, state: EngineState, ways: list[tuple[int, ...]]) -> None:
        self._lexicon = state.lexicon
        self._names = state.names
        self._ways = ways

    def __len__(self) -> int:
        return len(self._ways)

    @overload
    def __getitem__(self, index: SupportsIndex) -> tuple[Action, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[Action, ...]]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        return tuple([self._lexicon.action(code, self._names) for code in self._ways[index]])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def __repr__(self) -> str:
        return f"<{len(self):,} ways to finish the turn>"


@dataclass(frozen=True, eq=False)
class Afterstates:
    """What `view.afterstates()` gives. Each row is one position that the turn can end in."""

    actions: _Actions  # that lead to it, forced ones included
    observations: "NDArray[np.float32]"  # of it, by the player who chose
    won: "NDArray[np.bool_]"  # whether that player has won the game in it
    is_whole: bool  # false if there were too many ways, so that some stop before the turn's end

    def __len__(self) -> int:
        return len(self.actions)


def afterstates_of(masked: EngineState, encoder: Encoder, can_act: bool, limit: int | None) -> Afterstates:
    import numpy as np

    limit = _MAX_NUMBERS // encoder.afterstate_size if limit is None else operator.index(limit)
    ways = encoder.ways_to_finish(masked, _MAX_ACTIONS, limit) if can_act else []
    is_whole = ways is not None
    if ways is None:  # go as far as the limit allows, but at least one action
        ways = encoder.ways_to_finish(masked, 1, _MAX_NUMBERS) or []
        for depth in range(2, _MAX_ACTIONS):
            if (further := encoder.ways_to_finish(masked, depth, limit)) is None:
                break
            ways = further
    observations = np.zeros((len(ways), encoder.afterstate_size), np.float32)
    won = np.zeros(len(ways), np.bool_)
    if ways:
        encoder.observe_ways(masked, ways, observations, won)
    return Afterstates(_Actions(masked, ways), observations, won, is_whole)
