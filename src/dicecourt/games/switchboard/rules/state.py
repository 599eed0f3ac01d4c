"""The rules of Switchboard, S1 to S9."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.core.state import State
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules import layout as geometry
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.paths import Reach
from dicecourt.support import native

if TYPE_CHECKING:
    from dicecourt.games.switchboard.game import Switchboard


def step_of(code: int) -> int:
    if code >= codes.BUMP:
        return codes.SHIFT if code >= codes.SHIFT else codes.BUMP
    if code >= codes.TURN:
        return codes.MOVE if code >= codes.MOVE else codes.TURN
    return codes.ROLL if code >= codes.ROLL else codes.PASS


def shift_code(tile: int, placing: int) -> int:
    return codes.SHIFT + tile * codes.CELLS * 4 + placing


def shift_parts(code: int) -> tuple[int, int, int]:
    """The tile, the cell and the quarter turns."""
    return (code - codes.SHIFT) >> 12, code >> 2 & (codes.CELLS - 1), code & 3


class SwitchboardState(State):
    def __init__(self, game: "Switchboard", names: Sequence[str], max_turns: int) -> None:
        State.__init__(self, game, names, max_turns)
        self._allocate()
        self.layout: Layout = game.opening.copy()
        for seat in range(codes.MAX_PLAYERS):
            self.token[seat] = codes.OFF_BOARD
        self.losing_turn = 0  # a bit for each seat that landed on red
        self.again = False
        self.low_die = self.high_die = 0
        self.bumped = codes.NOBODY
        self.choice_count = self.low_tile_placings = 0
        self._begin(codes.ROLL)

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.token = native.zeros(codes.MAX_PLAYERS)
            self.choices = native.zeros(codes.MAX_CHOICES)
            self.reach: Reach | None = None  # made when it is first needed, so that a copy is cheap

    def _begin(self, step: int) -> None:
        self.step = step
        self.chance = step == codes.ROLL
        self.choice_count = codes.STALE

    def low_tile(self) -> int:
        """The first of the two tiles that the dice name (S7). On a double they are one."""
        return (self.low_die - 1) * 6 + self.high_die - 1

    def high_tile(self) -> int:
        return (self.high_die - 1) * 6 + self.low_die - 1

    def seat_on(self, spot: int) -> int:
        for seat in range(self.players):
            if self.token[seat] == spot:
                return seat
        return codes.NOBODY

    # What is legal. Shifts are counted; all other actions are listed in `choices`, in order, `pass` last.

    def count_legal(self) -> int:
        if self.choice_count != codes.STALE:
            return self.choice_count
        self.choice_count = 0
        if self.step == codes.SHIFT:
            self.low_tile_placings = self.layout.count_placings(self.low_tile())
            self.choice_count = self.low_tile_placings + 1
            if self.low_die != self.high_die:
                self.choice_count += self.layout.count_placings(self.high_tile())
        elif self.step == codes.MOVE:
            self._list_moves()
            if self.choice_count == 0:  # S3
                self._append(codes.PASS)
        elif self.step == codes.BUMP:
            for spot in range(codes.SPOTS):
                if self.layout.colour(spot) == codes.YELLOW and self.seat_on(spot) == codes.NOBODY:  # S5
                    self._append(codes.BUMP + spot)
        elif self.step == codes.TURN:
            for quarters in range(1, 4):  # S6
                self._append(codes.TURN + quarters)
            self._append(codes.PASS)
        else:
            for code in range(codes.ROLL, codes.TURN):
                if self.allows(code):
                    self._append(code)
        return self.choice_count

    def nth_legal(self, index: int) -> int:
        count = self.count_legal()
        if not 0 <= index < count:
            raise IndexError(index)
        if self.step != codes.SHIFT:
            return self.choices[index]
        if index == count - 1:
            return codes.PASS
        tile = self.low_tile()
        if index >= self.low_tile_placings:
            tile, index = self.high_tile(), index - self.low_tile_placings
        return shift_code(tile, self.layout.nth_placing(tile, index))

    def legal_codes(self) -> list[int]:
        if self.step != codes.SHIFT:
            return [self.choices[index] for index in range(self.count_legal())]
        legal = []
        for tile in sorted({self.low_tile(), self.high_tile()}):
            for placing in self.layout.placings(tile):
                legal.append(shift_code(tile, placing))
        legal.append(codes.PASS)
        return legal

    def allows(self, code: int) -> bool:
        if self.step == codes.ROLL:
            return step_of(code) == codes.ROLL and 1 <= code >> 3 & 7 <= 6 and 1 <= code & 7 <= 6
        if self.step == codes.SHIFT:
            if code < codes.SHIFT:
                return code == codes.PASS
            tile, cell, quarters = shift_parts(code)
            if tile != self.low_tile() and tile != self.high_tile():  # S7
                return False
            return self.layout.fits(tile, cell) >> quarters & 1 == 1  # S8
        for index in range(self.count_legal()):
            if self.choices[index] == code:
                return True
        return False

    def offers(self, code: int) -> bool:
        return step_of(code) == self.step

    def draw(self, luck: RandomSource) -> int:
        return codes.ROLL + luck.two_dice(self.seat)

    def _append(self, code: int) -> None:
        self.choices[self.choice_count] = code
        self.choice_count += 1

    def _list_moves(self) -> None:
        if self.reach is None:
            self.reach = Reach()
        total = self.low_die + self.high_die
        self.reach.explore(self.layout, self.token[self.seat], total)
        for index in range(self.reach.count):
            spot = self.reach.spots[index]
            if self.reach.totals[spot] >> total:
                self.choice_count = native.insert(self.choices, self.choice_count, codes.MOVE + spot)

    # What an event does.

    def push(self, code: int) -> None:
        if self.step == codes.ROLL:
            self.low_die, self.high_die = min(code >> 3 & 7, code & 7), max(code >> 3 & 7, code & 7)
            self._begin(codes.MOVE)
        elif self.step == codes.SHIFT:
            if code != codes.PASS:
                tile, cell, quarters = shift_parts(code)
                self.place(tile, cell, quarters)
            self._next_turn()
        elif code == codes.PASS:
            self._begin(codes.SHIFT)
        elif self.step == codes.MOVE:
            self._land(code - codes.MOVE)
        elif self.step == codes.BUMP:
            self.token[self.bumped] = code - codes.BUMP
            self._begin(codes.TURN)
        else:
            tile = geometry.tile_of(self.token[self.bumped])
            self.place(tile, self.layout.cell[tile], code - codes.TURN)
            self._begin(codes.SHIFT)

    def _land(self, spot: int) -> None:
        self.bumped = self.seat_on(spot)
        self.token[self.seat] = spot
        self._begin(codes.SHIFT if self.bumped == codes.NOBODY else codes.BUMP)  # S5
        colour = self.layout.colour(spot)
        if colour == codes.FINISH:  # S9
            self.win(self.seat)
        elif colour == codes.GREEN:  # S1
            self.again = True
        elif colour == codes.RED:
            self.losing_turn |= 1 << self.seat

    def place(self, tile: int, cell: int, quarters: int) -> None:
        """Move and turn a tile, with the tokens on it."""
        self.layout.lift(tile)
        self.layout.put(tile, cell, quarters)
        for seat in range(self.players):
            spot = self.token[seat]
            if spot != codes.OFF_BOARD and geometry.tile_of(spot) == tile and geometry.side_of(spot) != codes.CENTRE:
                self.token[seat] = geometry.spot_of(tile, (geometry.side_of(spot) + quarters) & 3)

    def _next_turn(self) -> None:  # S1
        seat = self.seat
        if not self.again:
            seat = self.seat_after(seat)
            while self.losing_turn >> seat & 1:
                self.losing_turn ^= 1 << seat
                seat = self.seat_after(seat)
        self.again = False
        self.low_die = self.high_die = 0
        self.bumped = codes.NOBODY
        self._begin(codes.ROLL)
        self.end_turn(seat)

    # Copies.

    def clone(self) -> State:
        twin = SwitchboardState.__new__(SwitchboardState)
        twin._allocate()
        twin.layout = self.layout.copy()
        twin._copy_play(self)
        return twin

    def copy_from(self, other: Any) -> None:
        source = other
        self.layout.copy_from(source.layout)
        self._copy_play(source)

    def _copy_play(self, other: "SwitchboardState") -> None:
        self._copy_basics(other)
        self.token[:] = other.token
        self.step, self.low_die, self.high_die = other.step, other.low_die, other.high_die
        self.losing_turn, self.again, self.bumped = other.losing_turn, other.again, other.bumped
        self.choice_count, self.low_tile_placings = other.choice_count, other.low_tile_placings
        if other.step != codes.SHIFT:
            for index in range(other.choice_count):
                self.choices[index] = other.choices[index]

    def _tape_position(self, tape: StateCodec) -> None:
        self.layout.tape(tape)
        for seat in range(self.players):
            self.token[seat] = tape.number(self.token[seat])
        self.low_die, self.high_die = tape.number(self.low_die), tape.number(self.high_die)
        self.losing_turn, self.bumped = tape.number(self.losing_turn), tape.number(self.bumped)
        self.again = tape.flag(self.again)
        self._begin(tape.number(self.step))
