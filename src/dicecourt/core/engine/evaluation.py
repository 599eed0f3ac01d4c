"""The two ways to turn a position into numbers: an `EngineJudge` weighs it, an `Encoder` describes it."""

from typing import TYPE_CHECKING, Any

from dicecourt.core.engine import constants
from dicecourt.core.engine.state import EngineState
from dicecourt.support import native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MAX_REPLIES = 8


class EngineJudge:
    """Says how a position stands, for luck, analysis and the searching bots.

    Its answers depend on the position alone and are the same on every machine, and it changes no state. `weigh` and
    `reply` get their game's own kind of `EngineState`.
    """

    def __init__(self, version: str) -> None:
        self.version = version  # changes whenever any answer would
        self.finishes_turns = False  # `weigh` allows for the rest of the turn by itself
        self.plain_seats = 0  # a bit for each seat that is expected to play as `greedy` does, and not well
        if not native.COMPILED:
            self.chance = native.zero_floats(constants.MAX_SEATS)

    def weigh(self, state: Any) -> None:
        """Fill `chance` with each seat's expected points, in a game that is not over. All cards are known."""
        raise NotImplementedError

    def reply(self, state: Any) -> int:
        """Return a quick and good choice for the pending decision."""
        raise NotImplementedError

    def glance(self, state: Any) -> None:
        """Fill `chance` quickly, straight after a roll or card. This alone may change the state."""
        turns = state.turns
        for _ in range(_MAX_REPLIES):
            if state.over or state.chance or state.turns != turns:
                break
            state.push(state.nth_legal(0) if state.count_legal() == 1 else self.reply(state))
        self.weigh_any(state)

    def weigh_any(self, state: EngineState) -> None:
        """Do as `weigh` does, for a game that may be over."""
        if not state.over:
            self.weigh(state)
            return
        for seat in range(state.players):
            self.chance[seat] = 1.0 / state.players if state.winner == constants.NOBODY else seat == state.winner

    def chances(self, state: EngineState) -> list[float]:
        """Return each seat's expected points, in any position."""
        self.weigh_any(state)
        return [self.chance[seat] for seat in range(state.players)]

    def chances_after(self, state: EngineState, codes: list[int]) -> list[float]:
        """Return the mover's expected points after each of these legal actions."""
        trial = state.clone()
        found = []
        for code in codes:
            trial.copy_from(state)
            trial.push(code)
            self.weigh_any(trial)
            found.append(self.chance[state.seat])
        return found


def exponential(power: float) -> float:
    """Close to `math.exp` for a small power and never 0. Unlike `math.exp`, it is the same on every machine."""
    value = max(1 + power / 64, 0.5)
    for _ in range(6):
        value *= value
    return value


def order_turns(state: EngineState, seat: int, is_due: bool, owing: int, turns_away: list[int]) -> None:
    """Fill `turns_away` with the rolls that come before each seat's next, from this seat on.

    A seat that is `owing` a turn is skipped once, unless it is this seat and its roll `is_due`.
    """
    rolls = placed = 0
    while placed != (1 << state.players) - 1:
        if owing >> seat & 1 and (rolls or not is_due):
            owing ^= 1 << seat
        else:
            if not placed >> seat & 1:
                turns_away[seat] = rolls
            placed |= 1 << seat
            rolls += 1
        seat = state.seat_after(seat)


class Encoder:
    """Gives a learner its observations and action indices, for one game, board, options and number of players.

    Like an `EngineState`, it checks nothing. `version` goes up with any change to what a number or an index means,
    since trained policies depend on both.
    """

    def __init__(self, version: int, observation_size: int, action_count: int) -> None:
        self.version = version
        self.observation_size = observation_size
        self.action_count = action_count
        self.afterstate_size = observation_size

    # What each game defines. `state` is its own kind of `EngineState`, and each `out` is all 0 beforehand.

    def observe(self, state: Any, seat: int, out: "native.Floats") -> None:
        """Write what `seat` may know and no more. The state may be full or masked, and anyone may be next to act."""
        raise NotImplementedError

    def index_of(self, state: Any, code: int) -> int:
        """Return the index of a legal action."""
        raise NotImplementedError

    def digest(self, state: Any) -> int:
        """Return a 64-bit hash that tells apart the positions that one turn can lead to."""
        raise NotImplementedError

    # What a game may define, to be quicker.

    def observe_afterstate(self, state: Any, seat: int, out: "native.Floats") -> None:
        """Do as `observe` does, in `afterstate_size` numbers."""
        self.observe(state, seat, out)

    # These two are called only when a decision is due.

    def mark_legal(self, state: EngineState, out: "native.Flags") -> None:
        for code in state.legal_codes():
            out[self.index_of(state, code)] = 1

    def code_at(self, state: EngineState, index: int) -> int:
        """Return the legal action with this index, or -1 if there is none. The index must be below `action_count`."""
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
        """Return an array with 1 at the index of each legal action, if this seat has a decision to make, and otherwise
        all 0.
        """
        import numpy

        array = numpy.zeros(self.action_count, numpy.int8)
        if seat == state.seat and not state.over and not state.chance:
            self.mark_legal(state, native.flags(array))
        return array

    def ways_to_finish(self, state: EngineState, depth: int, limit: int) -> list[tuple[int, ...]] | None:
        """Return the codes that lead to each position in which this turn can end, or stand after `depth` actions.

        It is None if there are more than `limit`.
        """
        ways: dict[int, tuple[int, ...]] = {}
        return list(ways.values()) if self._add_ways(state, (), depth, ways, limit) else None

    def _add_ways(self, state: EngineState, way: tuple[int, ...], depth: int, ways: dict[int, Any], limit: int) -> bool:
        trial = state.clone()
        for code in state.legal_codes():
            trial.copy_from(state)
            trial.push(code)
            longer = way + (code,)  # noqa: RUF005, since Cython would make a list first
            is_own = trial.seat == state.seat and trial.turns == state.turns
            if is_own and not (trial.over or trial.chance or len(longer) == depth):
                if not self._add_ways(trial, longer, depth, ways, limit):
                    return False
            else:
                ways.setdefault(self.digest(trial), longer)
        return len(ways) <= limit

    def observe_ways(self, state: EngineState, ways: list[tuple[int, ...]], observations: Any, won: Any) -> None:
        """Fill a row of each array, which must be all 0, for each of `ways_to_finish`."""
        values = native.floats(observations)
        flags = native.flags(won)
        trial = state.clone()
        for row in range(len(ways)):
            trial.copy_from(state)
            for code in ways[row]:
                trial.push(code)
            flags[row] = trial.winner == state.seat
            self.observe_afterstate(trial, state.seat, native.floats_from(values, row * self.afterstate_size))
