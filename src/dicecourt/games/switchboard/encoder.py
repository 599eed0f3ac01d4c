"""Switchboard for a learner. docs/learning.md specifies it; any change of meaning raises the version."""

from dicecourt.core.engine.evaluation import Encoder
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.support import bitsets, native

_VERSION = 1
_PLACES = codes.TILES * 5  # the spots, with no gaps in their numbers

# Where each kind of action starts. Index 0 is `pass`, and 1 to 3 are the turns.
_MOVES = 4
_BUMPS = _MOVES + _PLACES
_SHIFTS = _BUMPS + _PLACES
_PLACINGS = codes.TILES * 4 * 4  # of one tile: the tile that it joins, on which side, and how far it is turned

# Where each part of an observation starts.
_DICE = 4
_AGAIN = 16
_CLOCK = 17
_TILES = 18
_PER_TILE = 8
_COLOURS = _TILES + codes.TILES * _PER_TILE
_NEARNESS = _COLOURS + 3 * _PLACES
_ENTRY = _NEARNESS + _PLACES
_SEATS = _ENTRY + _PLACES
_PER_SEAT = 5 + _PLACES


def _place_of(spot: int) -> int:
    return codes.tile_of(spot) * 5 + codes.side_of(spot)


def _spot_at(place: int) -> int:
    return codes.spot_of(place // 5, place % 5)


def _placing_index(layout: Layout, tile: int, cell: int, quarters: int) -> int:
    """A placing may join several tiles. It goes by the one at its first joined arm, so that it has one index."""
    joins = codes.arms_turned(layout.arms[tile], quarters) & layout.facing[cell]
    while joins:
        side = native.lowest_bit(joins)
        anchor = layout.tile_at[codes.beside(cell, side)]
        if anchor != tile:
            return (anchor * 4 + codes.opposite(side)) * 4 + quarters
        joins &= joins - 1
    return -1


class SwitchboardEncoder(Encoder):
    def __init__(self, players: int) -> None:
        Encoder.__init__(self, _VERSION, _SEATS + players * _PER_SEAT, _SHIFTS + 2 * _PLACINGS)
        if not native.COMPILED:
            self.queue = native.zeros(codes.SPOTS)
            self.steps = native.zeros(codes.SPOTS)

    def index_of(self, state: SwitchboardState, code: int) -> int:
        position, step = state, codes.step_of(code)
        if step == codes.SHIFT:
            tile = codes.tile_in(code)
            first = _SHIFTS if tile == position.low_tile() else _SHIFTS + _PLACINGS
            return first + _placing_index(position.layout, tile, codes.cell_in(code), codes.quarters_in(code))
        if step == codes.MOVE or step == codes.BUMP:
            return (_MOVES if step == codes.MOVE else _BUMPS) + _place_of(code - step)
        return code - step

    def code_at(self, state: SwitchboardState, index: int) -> int:  # type: ignore[override]
        position = state
        if index >= _SHIFTS:
            tile = position.low_tile() if index < _SHIFTS + _PLACINGS else position.high_tile()
            placing = (index - _SHIFTS) % _PLACINGS
            cell = codes.beside(position.layout.cell[placing >> 4], placing >> 2 & 3)
            code = codes.shift_code(tile, codes.placing_of(cell, placing & 3))
        elif index >= _BUMPS:
            code = codes.BUMP + _spot_at(index - _BUMPS)
        elif index >= _MOVES:
            code = codes.MOVE + _spot_at(index - _MOVES)
        else:
            code = codes.TURN + index if index else codes.PASS
        return code if position.allows(code) and self.index_of(position, code) == index else -1

    def mark_legal(self, state: SwitchboardState, out: "native.Flags") -> None:  # type: ignore[override]
        position = state
        if position.step != codes.SHIFT:
            for index in range(position.count_legal()):
                out[self.index_of(position, position.choices[index])] = 1
        else:
            out[0], shifts = 1, native.flags_from(out, _SHIFTS)
            self._mark_placings(position.layout, position.low_tile(), shifts)
            if position.low_die != position.high_die:
                self._mark_placings(position.layout, position.high_tile(), native.flags_from(shifts, _PLACINGS))

    def _mark_placings(self, layout: Layout, tile: int, out: "native.Flags") -> None:
        layout.lift(tile)
        cell = layout.next_open(0)
        while cell < codes.CELLS:
            fits = layout.fits_lifted(tile, cell)
            while fits:
                out[_placing_index(layout, tile, cell, native.lowest_bit(fits))] = 1
                fits &= fits - 1
            cell = layout.next_open(cell + 1)
        layout.put(tile, layout.cell[tile], 0)

    def observe(self, state: SwitchboardState, seat: int, out: "native.Floats") -> None:
        position = state
        layout, step = position.layout, position.step
        if step != codes.ROLL:
            out[0 if step == codes.MOVE else 1 if step == codes.BUMP else 2 if step == codes.TURN else 3] = 1
            out[_DICE + position.low_die - 1] = out[_DICE + 6 + position.high_die - 1] = 1
            out[_TILES + position.low_tile() * _PER_TILE + 6] = out[_TILES + position.high_tile() * _PER_TILE + 7] = 1
        out[_AGAIN] = position.again
        if position.max_turns:
            out[_CLOCK] = min(1.0, position.turns / float(position.max_turns))
        for tile in range(codes.TILES):
            self._observe_tile(layout, tile, out)
        self._observe_nearness(layout, native.floats_from(out, _NEARNESS))
        entry = layout.entry()
        if entry != codes.OFF_BOARD:
            out[_ENTRY + _place_of(entry)] = 1
        for later in range(position.players):
            other, at = (seat + later) % position.players, _SEATS + later * _PER_SEAT
            token = position.token[other]
            start = entry if token == codes.OFF_BOARD else token
            out[at] = other == position.seat
            out[at + 1] = bitsets.has(position.losing_turn, other)
            out[at + 2] = other == position.bumped
            if start != codes.OFF_BOARD:
                out[at + 3] = out[_NEARNESS + _place_of(start)]
            out[at + 4 if token == codes.OFF_BOARD else at + 5 + _place_of(token)] = 1

    def _observe_tile(self, layout: Layout, tile: int, out: "native.Floats") -> None:
        at, cell = _TILES + tile * _PER_TILE, layout.cell[tile]
        out[at] = (codes.row_of(cell) - codes.FIRST_LINE) / float(codes.LAST_LINE - codes.FIRST_LINE)
        out[at + 1] = (codes.column_of(cell) - codes.FIRST_LINE) / float(codes.LAST_LINE - codes.FIRST_LINE)
        for side in range(4):
            out[at + 2 + side] = (layout.arms[tile] & layout.facing[cell]) >> side & 1
        for side in range(5):
            colour = layout.colour(codes.spot_of(tile, side))
            if codes.YELLOW <= colour <= codes.RED:
                out[_COLOURS + (colour - codes.YELLOW) * _PLACES + tile * 5 + side] = 1

    def _observe_nearness(self, layout: Layout, out: "native.Floats") -> None:
        self.queue[0], self.steps[0] = layout.finish, 0
        out[_place_of(layout.finish)] = 1
        done, reached = 0, 1
        while done < reached:
            onward, steps = layout.neighbours(self.queue[done]), self.steps[done] + 1
            done += 1
            while onward:
                spot = (onward & 511) - 1
                onward >>= 9
                if out[_place_of(spot)] == 0:
                    out[_place_of(spot)] = 12.0 / (12 + steps)
                    self.queue[reached], self.steps[reached] = spot, steps
                    reached += 1
