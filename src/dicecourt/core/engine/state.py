"""A position as the engine plays it. It takes and gives integer codes, and checks nothing."""

import math
import pickle
from collections.abc import Sequence
from typing import Any, Self

from dicecourt.core.action import Lexicon
from dicecourt.core.engine import constants
from dicecourt.core.engine.random_source import QuickSource, RandomSource, SeededSource, StreamSource
from dicecourt.support import native

ENGINE = "compiled" if native.COMPILED else "interpreted"

# Limits on listing the outcomes of one roll or card.
_MAX_WAYS = 50_000
_MAX_NUMBERS = 64  # without this, a `draw` that retries until it likes the result could be followed for ever


class StateCodec:
    """Writes a state as bytes or, if it is given bytes, reads one.

    So `self.x = codec.number(self.x)` both saves and loads, and a state lists its fields only once.
    """

    def __init__(self, written: bytes = b"") -> None:
        self.data = native.new_buffer(256)
        self.restart(written, 0)

    def restart(self, written: bytes, position: int) -> None:
        """Begin again at this position, in the same buffer."""
        if len(written) > len(self.data):
            self.data = native.new_buffer(len(written))
        self.size = native.copy_bytes(self.data, 0, written, 0)
        self.is_reading = self.size > 0
        self.position = position

    def bits(self, word: int) -> int:
        """Write or read up to 64 bits. They go seven to a byte, and the byte's top bit says that more follow."""
        if not self.is_reading:
            if self.position + 10 > len(self.data):
                self.data += bytes(256)
            rest = word
            while rest >> 7:
                self.data[self.position] = rest & 127 | 128
                self.position += 1
                rest >>= 7
            self.data[self.position] = rest
            self.position += 1
            return word
        word = 0
        for index in range(self.position, min(self.position + 10, self.size)):
            rest = self.data[index] & 127
            word |= native.wrap64(rest << 7 * (index - self.position))
            if self.data[index] < 128:
                self.position = index + 1
                return word
        raise ValueError("this is no state of this game")

    def number(self, value: int) -> int:
        """Write or read a number that is -1 or more."""
        above = self.bits(value + 1)
        return above - 1

    def flag(self, value: bool) -> bool:
        return self.bits(value) == 1

    def rest(self, value: Any) -> Any:
        """Write or read anything that pickles. It must be the last item."""
        if self.is_reading:
            return pickle.loads(self.data[self.position : self.size])
        self.data[self.position :] = pickle.dumps(value)
        self.position = len(self.data)
        return value

    def written(self) -> bytes:
        return native.first_bytes(self.data, self.position)


def _transfer_source(source: QuickSource | None, codec: StateCodec) -> StreamSource:
    """Pass a seeded source through the codec, and return the one that was written or read."""
    result = source if isinstance(source, StreamSource) else StreamSource(SeededSource(0))
    seeded = result.seeded
    for index in range(4):
        seeded.key[index] = codec.bits(seeded.key[index])
    for stream in range(constants.STREAMS):
        used = codec.bits(seeded.words_used[stream])
        seeded.words_used[stream] = used
        if used & 15:
            seeded.words_used[stream] = used - (used & 15)
            seeded.word(stream)  # this refills the current block
            seeded.words_used[stream] = used
    return result


class EngineState:
    """A position of any game. The next event is `seat`'s: a roll or card if `chance` is set, and otherwise a decision.

    It holds no future dice and no order of unseen cards. Those are drawn from a `RandomSource` when they are needed. A
    wrong argument here can crash the process, so users get a `State`, which wraps one of these.
    """

    def __init__(self, lexicon: Lexicon, names: Sequence[str], max_turns: int) -> None:
        self.lexicon = lexicon
        self.names = tuple(names)
        self.players = len(names)
        self.max_turns = max_turns  # 0 for no limit
        self.seat = 0
        self.previous_seat = constants.NOBODY
        self.turns = 0
        self.chance = False
        self.setting_up = False
        self.over = False
        self.winner = constants.NOBODY
        self.is_masked = False  # hidden cards have been wiped, so play cannot go on from it
        self.source: QuickSource | None = None  # a sample has dice of its own; a tournament's state does not
        self.settles_on_demand = False  # a roll or card that is due is drawn when a decision is first asked for
        self.was_hidden = False  # a plugin's `hide` has run; unlike `is_masked`, this does not stop play
        # It will only be asked whether events are legal, so a game may skip what lists and views would need.
        self.is_only_refereed = False
        # The rest are for records of games at a table; see changes.py.
        self.holds_turn = False  # the turn waits at its end for a `pass`, so that a change can still be made in it
        self.changer = constants.NOBODY  # the seat whose card calls for changes
        self.more_turns_owed = 0  # beyond the first, in 8 bits for each seat

    # What each game defines.

    def legal_codes(self) -> list[int]:
        """Return the actions open to `seat` or, when `chance` is set, the outcomes."""
        raise NotImplementedError

    def count_legal(self) -> int:
        raise NotImplementedError

    def nth_legal(self, index: int) -> int:
        raise NotImplementedError

    def allows(self, code: int) -> bool:
        """Say whether this event is legal now. `code` may be any number at all."""
        raise NotImplementedError

    def offers(self, code: int) -> bool:
        """Say whether the pending decision offers this event's verb."""
        raise NotImplementedError

    def draw(self, source: RandomSource) -> int:
        """Return the roll or card that comes next."""
        raise NotImplementedError

    def push(self, code: int) -> None:
        """Play one event that `allows` accepts."""
        raise NotImplementedError

    def clone(self) -> Self:
        raise NotImplementedError

    def copy_from(self, other: Self) -> None:
        raise NotImplementedError

    def transfer(self, codec: StateCodec) -> None:
        """Pass each of the game's own fields through the codec."""
        raise NotImplementedError

    # What a game may define.

    def owes_event(self) -> bool:
        """Say whether some event must be played now, so that a stray `pass` is a fault."""
        return not self.chance and not self.allows(constants.PASS)

    def give_way(self, seat: int) -> bool:
        """Let this seat act now if the rules leave the order open, and return whether they do."""
        return False

    def force(self, seat: int, code: int) -> bool:
        """Play an illegal event as it was written, and return whether the game can go on from there."""
        return False

    def is_held(self) -> bool:
        """Say whether the turn is waiting only because of `holds_turn`."""
        return False

    def hide(self) -> None:
        """Forget all that `seat` may not know."""

    def redeal(self, source: RandomSource) -> None:
        """Fill in what `hide` forgot, in a way that agrees with the rest."""

    # What a game calls.

    def seat_after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self.players else 0

    def miss_turn(self, owing: int, seat: int) -> int:
        """Make a seat miss a turn that it owes. Given the set of seats that owe any, return that set afterwards."""
        if self.more_turns_owed >> 8 * seat & 255:
            self.more_turns_owed -= native.bit(8 * seat)
            return owing
        return owing & ~(1 << seat)

    def turns_owed_in(self, owing: int, seat: int) -> int:
        return (owing >> seat & 1) + (self.more_turns_owed >> 8 * seat & 255)

    def with_turns_owed(self, owing: int, seat: int, turns: int) -> int:
        """Make a seat owe this many turns. Given the set of seats that owe any, return that set afterwards."""
        self.more_turns_owed &= ~(native.bit(8 * seat) * 255)
        self.more_turns_owed |= native.bit(8 * seat) * max(turns - 1, 0)
        return owing & ~(1 << seat) | (turns > 0) << seat

    def end_turn(self, next_seat: int) -> None:
        self.previous_seat = self.seat
        self.seat = next_seat
        self.turns += 1
        if self.turns == self.max_turns:
            self.over = True

    def win(self, seat: int) -> None:
        self.turns += 1
        self.winner = seat
        self.over = True

    def set_progress(self, seat: int, previous_seat: int, turns: int, over: bool, winner: int) -> None:
        self.seat = seat
        self.previous_seat = previous_seat
        self.turns = turns
        self.over = over
        self.winner = winner

    def copy_basics(self, other: "EngineState") -> None:
        self.lexicon = other.lexicon
        self.names = other.names
        self.players = other.players
        self.max_turns = other.max_turns
        self.turns = other.turns
        self.seat = other.seat
        self.previous_seat = other.previous_seat
        self.chance = other.chance
        self.setting_up = other.setting_up
        self.over = other.over
        self.winner = other.winner
        self.is_masked = other.is_masked
        self.source = None if other.source is None else other.source.copy()
        self.settles_on_demand = other.settles_on_demand
        self.was_hidden = other.was_hidden
        self.is_only_refereed = other.is_only_refereed
        self.holds_turn = other.holds_turn
        self.changer = other.changer
        self.more_turns_owed = other.more_turns_owed

    # The same for every game.

    def scores(self) -> tuple[float, ...]:
        if self.over and self.winner == constants.NOBODY:
            return (1.0 / self.players,) * self.players
        return tuple([float(seat == self.winner) for seat in range(self.players)])

    def own_source(self) -> QuickSource:
        if self.source is None:
            raise ValueError("this state has no dice of its own; take one from view.sample(rng)")
        return self.source

    def settle(self) -> None:
        """Play rolls and cards until a decision is due."""
        self.settles_on_demand = False
        while self.chance and not self.over:
            self.push(self.draw(self.own_source()))

    def masked(self) -> Self:
        """Return a copy that holds only what `seat` may know."""
        twin = self.clone()
        twin.source = None
        twin.settles_on_demand = False
        twin.hide()
        return twin

    def become_masked(self, other: Self) -> None:
        """Turn this state into `other.masked()`, without allocating a new one."""
        self.copy_from(other)
        self.source = None
        self.settles_on_demand = False
        self.hide()

    def dump(self) -> bytes:
        """Return the state without its game and names."""
        codec = StateCodec()
        self.transfer_all(codec)
        return codec.written()

    def load(self, dumped: bytes) -> None:
        self.transfer_all(StateCodec(dumped))

    def transfer_all(self, codec: StateCodec) -> None:
        self.max_turns = codec.number(self.max_turns)
        self.turns = codec.number(self.turns)
        self.seat = codec.number(self.seat)
        self.previous_seat = codec.number(self.previous_seat)
        self.chance = codec.flag(self.chance)
        self.setting_up = codec.flag(self.setting_up)
        self.over = codec.flag(self.over)
        self.winner = codec.number(self.winner)
        self.is_masked = codec.flag(self.is_masked)
        self.settles_on_demand = codec.flag(self.settles_on_demand)
        self.was_hidden = codec.flag(self.was_hidden)
        self.changer = codec.number(self.changer)
        self.more_turns_owed = codec.bits(self.more_turns_owed)
        if not codec.flag(self.source is not None):
            self.source = None
        elif codec.flag(type(self.source) is QuickSource):
            self.source = QuickSource(codec.bits(0 if self.source is None else self.source.counter))
        else:
            self.source = _transfer_source(self.source, codec)
        self.transfer(codec)


def weighted_outcomes(state: EngineState) -> list[tuple[int, int]]:
    """Return each roll or card that can come next, in order of code, with a whole number in proportion to its chance.

    They are found by running the game's own `draw` on every sequence of random numbers.
    """
    if state.over or not state.chance:
        return []
    odometer = _Odometer()
    scratch = state.clone()
    ways: list[tuple[int, int]] = []  # a code, and n if it comes this way one time in n
    ways.append((scratch.draw(odometer), math.prod(odometer.bounds)))
    while odometer.advance():
        if len(ways) == _MAX_WAYS:
            raise _too_many()
        scratch.copy_from(state)  # a plugin's `draw` may have changed it
        ways.append((scratch.draw(odometer), math.prod(odometer.bounds)))
    total = math.lcm(*{one_in for _, one_in in ways})
    weights: dict[int, int] = {}
    for code, one_in in ways:
        weights[code] = weights.get(code, 0) + total // one_in
    return sorted(weights.items())


class _Odometer(RandomSource):
    """A source that gives each possible sequence of answers to `below` in turn."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.bounds: list[int] = []
        self.used = 0

    def word(self, stream: int) -> int:
        raise ValueError("the outcomes cannot be listed: this game's draw uses word(), not below()")

    def below(self, stream: int, bound: int) -> int:
        if bound < 1:
            raise ValueError(f"cannot draw below {bound}")
        if self.used == len(self.numbers):
            if self.used == _MAX_NUMBERS or bound > _MAX_WAYS:
                raise _too_many()
            self.numbers.append(0)
            self.bounds.append(bound)
        self.used += 1
        return self.numbers[self.used - 1]

    def advance(self) -> bool:
        self.used = 0
        while self.numbers and self.numbers[-1] + 1 == self.bounds[-1]:
            self.numbers.pop()
            self.bounds.pop()
        if not self.numbers:
            return False
        self.numbers[-1] += 1
        return True


def _too_many() -> ValueError:
    return ValueError(f"the outcomes cannot be listed: this game's draw can go over {_MAX_WAYS:,} ways")
