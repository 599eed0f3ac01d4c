"""The rules of Switchboard, S1 to S9."""

from collections.abc import Sequence

from dicecourt.core.action import Lexicon
from dicecourt.core.engine import dice
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import EngineState, StateCodec
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.paths import Walk
from dicecourt.support import bitsets, native


class SwitchboardState(EngineState):
    def __init__(self, lexicon: Lexicon, opening: Layout, names: Sequence[str], max_turns: int) -> None:
        EngineState.__init__(self, lexicon, names, max_turns)
        if self.players > codes.MAX_PLAYERS:
            raise ValueError(f"switchboard has at most {codes.MAX_PLAYERS} seats")
        self._allocate()
        self.layout: Layout = opening.copy()
        for seat in range(codes.MAX_PLAYERS):
            self.token[seat] = codes.OFF_BOARD
        self.losing_turn = 0  # the set of seats that landed on red
        self.again = False
        self.low_die = self.high_die = 0
        self.bumped = codes.NOBODY
        self.choice_count = self.low_tile_placings = 0
        self._begin(codes.ROLL)

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.token = native.zeros(codes.MAX_PLAYERS)
            self.choices = native.zeros(codes.MAX_CHOICES)
            self.walk: Walk | None = None  # made when it is first needed, so that a copy is cheap

    def _begin(self, step: int) -> None:
        self.step = step
        self.chance = step == codes.ROLL
        self.choice_count = codes.STALE

    def low_tile(self) -> int:
        """The first of the two tiles that the dice name (S7). On a double they are one."""
        return codes.tile_at_start(self.low_die, self.high_die)

    def high_tile(self) -> int:
        return codes.tile_at_start(self.high_die, self.low_die)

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
        return codes.shift_code(tile, self.layout.nth_placing(tile, index))

    def legal_codes(self) -> list[int]:
        if self.step != codes.SHIFT:
            return [self.choices[index] for index in range(self.count_legal())]
        legal = []
        for tile in sorted({self.low_tile(), self.high_tile()}):
            for placing in self.layout.placings(tile):
                legal.append(codes.shift_code(tile, placing))
        legal.append(codes.PASS)
        return legal

    def allows(self, code: int) -> bool:
        if self.step == codes.ROLL:
            return code >= codes.ROLL and dice.is_two_dice(code - codes.ROLL)
        if self.step == codes.SHIFT:
            if code < codes.SHIFT:
                return code == codes.PASS
            tile = codes.tile_in(code)
            if tile != self.low_tile() and tile != self.high_tile():  # S7
                return False
            return bitsets.has(self.layout.fits(tile, codes.cell_in(code)), codes.quarters_in(code))  # S8
        for index in range(self.count_legal()):
            if self.choices[index] == code:
                return True
        return False

    def offers(self, code: int) -> bool:
        return codes.step_of(code) == self.step

    def draw(self, source: RandomSource) -> int:
        return codes.ROLL + source.two_dice(self.seat)

    def _append(self, code: int) -> None:
        self.choices[self.choice_count] = code
        self.choice_count += 1

    def _list_moves(self) -> None:
        if self.walk is None:
            self.walk = Walk()
        total = self.low_die + self.high_die
        self.choice_count = self.walk.list_moves(self.layout, self.token[self.seat], total, self.choices, codes.MOVE)

    # What an event does.

    def push(self, code: int) -> None:
        if self.step == codes.ROLL:
            first, second = dice.first_die(code - codes.ROLL), dice.second_die(code - codes.ROLL)
            self.low_die, self.high_die = min(first, second), max(first, second)
            self._begin(codes.MOVE)
        elif self.step == codes.SHIFT:
            if code != codes.PASS:
                self.place(codes.tile_in(code), codes.cell_in(code), codes.quarters_in(code))
            self._next_turn()
        elif code == codes.PASS:
            self._begin(codes.SHIFT)
        elif self.step == codes.MOVE:
            self._land(code - codes.MOVE)
        elif self.step == codes.BUMP:
            self.token[self.bumped] = code - codes.BUMP
            self._begin(codes.TURN)
        else:
            tile = codes.tile_of(self.token[self.bumped])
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
            self.losing_turn = bitsets.plus(self.losing_turn, self.seat)

    def place(self, tile: int, cell: int, quarters: int) -> None:
        """Move and turn a tile, with the tokens on it."""
        self.layout.lift(tile)
        self.layout.put(tile, cell, quarters)
        for seat in range(self.players):
            spot = self.token[seat]
            if spot != codes.OFF_BOARD and codes.tile_of(spot) == tile:
                self.token[seat] = codes.spot_of(tile, codes.side_turned(codes.side_of(spot), quarters))

    def _next_turn(self) -> None:  # S1
        seat = self.seat
        if not self.again:
            seat = self.seat_after(seat)
            while bitsets.has(self.losing_turn, seat):
                self.losing_turn = bitsets.minus(self.losing_turn, seat)
                seat = self.seat_after(seat)
        self.again = False
        self.low_die = self.high_die = 0
        self.bumped = codes.NOBODY
        self._begin(codes.ROLL)
        self.end_turn(seat)

    def force(self, seat: int, code: int) -> bool:
        step = codes.step_of(code)
        if step == codes.ROLL and self.step != codes.BUMP:
            if self.step != codes.ROLL:  # whatever was owed is left out
                self._next_turn()
            self.seat, self.losing_turn = seat, bitsets.minus(self.losing_turn, seat)
        elif seat != self.seat or self.step == codes.ROLL:
            return False
        elif step == self.step and (step == codes.MOVE or step == codes.BUMP):
            if self.layout.colour(code - step) == codes.NO_SPOT:
                return False
            if step == codes.MOVE:
                self.token[seat] = codes.OFF_BOARD  # so that it does not land on itself
            elif self.seat_on(code - step) != codes.NOBODY:
                return False
        elif step == codes.SHIFT and self.step != codes.BUMP:
            holder = self.layout.tile_at[codes.cell_in(code)]
            if holder != codes.EMPTY and holder != codes.tile_in(code):
                return False
            self._begin(codes.SHIFT)
        else:
            return False
        if not self.over:
            self.push(code)
        return True

    # Copies.

    def clone(self) -> "SwitchboardState":
        twin = SwitchboardState.__new__(SwitchboardState)
        twin._allocate()
        twin.layout = self.layout.copy()
        twin._copy_play(self)
        return twin

    def copy_from(self, other: "SwitchboardState") -> None:
        original = other
        self.layout.copy_from(original.layout)
        self._copy_play(original)

    def _copy_play(self, other: "SwitchboardState") -> None:
        self.copy_basics(other)
        self.token[:] = other.token
        self.step, self.low_die, self.high_die = other.step, other.low_die, other.high_die
        self.losing_turn, self.again, self.bumped = other.losing_turn, other.again, other.bumped
        self.choice_count, self.low_tile_placings = other.choice_count, other.low_tile_placings
        if other.step != codes.SHIFT:
            for index in range(other.choice_count):
                self.choices[index] = other.choices[index]

    def transfer(self, codec: StateCodec) -> None:
        self.layout.transfer(codec)
        for seat in range(self.players):
            self.token[seat] = codec.number(self.token[seat])
        self.low_die, self.high_die = codec.number(self.low_die), codec.number(self.high_die)
        self.losing_turn, self.bumped = codec.number(self.losing_turn), codec.number(self.bumped)
        self.again = codec.flag(self.again)
        self._begin(codec.number(self.step))
