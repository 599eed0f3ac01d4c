"""What a Switchboard bot sees: a view to read, and the same view as numbers to learn from."""

import operator
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec

from dicecourt.core.engine.evaluation import Encoder
from dicecourt.core.engine.network import NetworkJudge
from dicecourt.core.view import View, fields_of
from dicecourt.games.switchboard import codes, rules
from dicecourt.games.switchboard.board import COLOUR_NAMES, SIDES, TILE_NAMES
from dicecourt.games.switchboard.notation import spot_name
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.support import bitsets, native

_DECISIONS = {codes.ROLL: "roll", codes.MOVE: "move", codes.BUMP: "bump", codes.TURN: "turn", codes.SHIFT: "shift"}
# Steps are multiples of 64, so this is indexed by `step >> 6`. A tuple is quicker than the dictionary.
_DECISION_NAMES = tuple([_DECISIONS.get(step, "") for step in range(0, codes.SHIFT + 1, 64)])
_SPOT_NAMES = tuple([spot_name(spot) if codes.side_of(spot) <= codes.CENTRE else "" for spot in range(codes.SPOTS)])
_TILE_NAMES = TILE_NAMES  # as a C variable, which is quicker to look up


class Tile(NamedTuple):
    cell: tuple[int, int]  # row and column
    turned: int  # degrees clockwise from how it lay at the start
    spots: Mapping[str, str]  # `yellow`, `green`, `red` or `finish`, by the side that the spot faces now


def _as_dict(tile: Tile) -> dict[str, Any]:
    return {"cell": tile.cell, "turned": tile.turned, "spots": tile.spots.copy()}  # type: ignore[attr-defined]


class TileCache:
    """Each tile in each way that it has lain so far, both as a view shows it and as JSON."""

    def __init__(self) -> None:
        self._made: dict[int, tuple[Tile, msgspec.Raw]] = {}  # by the code of the shift that would put it there
        self._last: tuple[SwitchboardState | None, dict[str, Tile]] = None, {}

    def tiles_of(self, state: SwitchboardState) -> dict[str, Tile]:
        """Return the view's tiles.

        The last answer is kept, since a view's state never changes. Each caller gets a copy of it.
        """
        asked, tiles = self._last
        if asked is not state:
            tiles = {_TILE_NAMES[tile]: self._tile(state, tile)[0] for tile in range(codes.TILES)}
            self._last = state, tiles
        return tiles.copy()

    def json(self, state: SwitchboardState) -> dict[str, msgspec.Raw]:
        return {_TILE_NAMES[tile]: self._tile(state, tile)[1] for tile in range(codes.TILES)}

    def _tile(self, state: SwitchboardState, tile: int) -> tuple[Tile, msgspec.Raw]:
        key = codes.shift_code(tile, codes.placing_of(state.cell[tile], state.quarters[tile]))
        described = self._made.get(key)
        if described is None:
            described = self._made[key] = _describe_tile(state, tile)
        return described


def _describe_tile(state: SwitchboardState, tile: int) -> tuple[Tile, msgspec.Raw]:
    spots = {}
    for side in range(len(SIDES)):
        if colour := state.colour(codes.spot_of(tile, side)):
            spots[SIDES[side]] = COLOUR_NAMES[colour]
    cell = codes.row_of(state.cell[tile]), codes.column_of(state.cell[tile])
    described = Tile(cell, state.quarters[tile] * 90, MappingProxyType(spots))
    return described, msgspec.Raw(msgspec.json.encode(_as_dict(described)))


def _spot_or_none(spot: int) -> str | None:
    return None if spot == codes.OFF_BOARD else _SPOT_NAMES[spot]


class SwitchboardView(View):
    def _position(self) -> SwitchboardState:
        return self._masked  # type: ignore[return-value]

    def _tile_cache(self) -> TileCache:
        return self._context.game._tile_cache  # type: ignore[attr-defined, no-any-return]

    @property
    def decision(self) -> str:
        """`move`, `bump`, `turn` or `shift`."""
        return _DECISION_NAMES[self._position().step >> 6]

    @property
    def dice(self) -> tuple[int, int]:
        """This turn's dice, the lower first."""
        state = self._position()
        return state.low_die, state.high_die

    @property
    def tokens(self) -> tuple[str | None, ...]:
        """Each seat's spot, or None while it is off the board."""
        state = self._position()
        spots = native.new_tuple(state.players)
        for seat in range(state.players):
            spots = native.filled(spots, seat, _spot_or_none(state.token[seat]))
        return spots

    @property
    def entry(self) -> str | None:
        """The entry spot, or None while nobody can enter."""
        return _spot_or_none(self._position().entry())

    @property
    def finish(self) -> str:
        return spot_name(self._position().finish)

    @property
    def losing_turn(self) -> tuple[bool, ...]:
        """For each seat, whether red has cost it its next turn."""
        return tuple([bitsets.has(self._position().losing_turn, seat) for seat in range(self._masked.players)])

    @property
    def again(self) -> bool:
        """Has this player landed on green, and so earned another turn?"""
        return self._position().again

    @property
    def bumped(self) -> int | None:
        """The seat whose token was landed on in this turn, if any."""
        return None if self._position().bumped == codes.NOBODY else self._position().bumped

    @property
    def tiles(self) -> dict[str, Tile]:
        return self._tile_cache().tiles_of(self._position())

    def _token(self, seat: int | None) -> int:
        index = self._masked.seat if seat is None else operator.index(seat)
        if not 0 <= index < self._masked.players:
            raise ValueError(f"there is no seat {seat}")
        return self._position().token[index]

    def reach(self, total: int, seat: int | None = None) -> tuple[str, ...]:
        """Return the spots on which a token, by default this player's, could end a move of this total."""
        total = operator.index(total)
        if not 2 <= total <= 12:
            raise ValueError(f"two dice total 2 to 12, not {total}")
        return tuple(map(spot_name, rules.moves_with(self._position(), self._token(seat), total)))

    def distance_to_finish(self, seat: int | None = None) -> int | None:
        """Return the steps along the shortest pathway, or None if there is none."""
        steps = rules.steps_to_finish(self._position(), self._token(seat))
        return None if steps == codes.FAR else steps

    def winning_chance(self, seat: int | None = None) -> float:
        """Return the chance of winning with the next roll, if the tiles and the token stay as they are."""
        return rules.winning_throws(self._position(), self._token(seat)) / 36.0

    def as_dict(self) -> dict[str, Any]:
        return self._fields_with({name: _as_dict(tile) for name, tile in self.tiles.items()})

    def _as_message(self) -> object:
        return self._fields_with(self._tile_cache().json(self._position()))

    def _fields_with(self, tiles: object) -> dict[str, Any]:
        return View.as_dict(self) | {key: getattr(self, key) for key in _FIELDS} | {"tiles": tiles}


_FIELDS = fields_of(SwitchboardView, but=["tiles"])


# The view as numbers.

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


def _placing_index(state: SwitchboardState, tile: int, cell: int, quarters: int) -> int:
    """A placing may join several tiles. It is indexed by the one at its first joined arm, so it has one index."""
    joins = codes.arms_turned(state.arms[tile], quarters) & state.facing[cell]
    while joins:
        side = native.lowest_bit(joins)
        anchor = state.tile_at[codes.beside(cell, side)]
        if anchor != tile:
            return (anchor * 4 + codes.opposite(side)) * 4 + quarters
        joins &= joins - 1
    return -1


class SwitchboardEncoder(Encoder):
    """docs/reference/learning.md specifies the numbers. Any change to what they mean must raise `_VERSION`."""

    def __init__(self, players: int, judge: NetworkJudge) -> None:
        Encoder.__init__(self, _VERSION, _SEATS + players * _PER_SEAT, _SHIFTS + 2 * _PLACINGS)
        self.judge = judge
        self.afterstate_size = players * codes.MEASURES
        if not native.COMPILED:
            self.scale = native.zero_floats(codes.MEASURES)  # what brings each measure into 0 to 1
            self.queue = native.zeros(codes.SPOTS)
            self.steps = native.zeros(codes.SPOTS)

    def index_of(self, state: SwitchboardState, code: int) -> int:
        position = state
        step = codes.step_of(code)
        if step == codes.SHIFT:
            tile = codes.tile_in(code)
            first = _SHIFTS if tile == position.low_tile() else _SHIFTS + _PLACINGS
            return first + _placing_index(position, tile, codes.cell_in(code), codes.quarters_in(code))
        if step == codes.MOVE or step == codes.BUMP:
            return (_MOVES if step == codes.MOVE else _BUMPS) + _place_of(code - step)
        return code - step

    def code_at(self, state: SwitchboardState, index: int) -> int:  # type: ignore[override]
        position = state
        if index >= _SHIFTS:
            tile = position.low_tile() if index < _SHIFTS + _PLACINGS else position.high_tile()
            placing = (index - _SHIFTS) % _PLACINGS
            cell = codes.beside(position.cell[placing >> 4], placing >> 2 & 3)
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
            self._mark_placings(position, position.low_tile(), shifts)
            if position.low_die != position.high_die:
                self._mark_placings(position, position.high_tile(), native.flags_from(shifts, _PLACINGS))

    def _mark_placings(self, state: SwitchboardState, tile: int, out: "native.Flags") -> None:
        state.lift(tile)
        cell = state.next_open(0)
        while cell < codes.CELLS:
            fits = state.fits_lifted(tile, cell)
            while fits:
                out[_placing_index(state, tile, cell, native.lowest_bit(fits))] = 1
                fits &= fits - 1
            cell = state.next_open(cell + 1)
        state.put(tile, state.cell[tile], 0)

    def observe(self, state: SwitchboardState, seat: int, out: "native.Floats") -> None:
        position = state
        step = position.step
        if step != codes.ROLL:
            out[0 if step == codes.MOVE else 1 if step == codes.BUMP else 2 if step == codes.TURN else 3] = 1
            out[_DICE + position.low_die - 1] = out[_DICE + 6 + position.high_die - 1] = 1
            out[_TILES + position.low_tile() * _PER_TILE + 6] = out[_TILES + position.high_tile() * _PER_TILE + 7] = 1
        out[_AGAIN] = position.again
        if position.max_turns:
            out[_CLOCK] = min(1.0, position.turns / float(position.max_turns))
        for tile in range(codes.TILES):
            self._observe_tile(position, tile, out)
        self._observe_nearness(position, native.floats_from(out, _NEARNESS))
        entry = position.entry()
        if entry != codes.OFF_BOARD:
            out[_ENTRY + _place_of(entry)] = 1
        for later in range(position.players):
            other = (seat + later) % position.players
            at = _SEATS + later * _PER_SEAT
            token = position.token[other]
            start = entry if token == codes.OFF_BOARD else token
            out[at] = other == position.seat
            out[at + 1] = bitsets.has(position.losing_turn, other)
            out[at + 2] = other == position.bumped
            if start != codes.OFF_BOARD:
                out[at + 3] = out[_NEARNESS + _place_of(start)]
            out[at + 4 if token == codes.OFF_BOARD else at + 5 + _place_of(token)] = 1

    def observe_afterstate(self, state: SwitchboardState, seat: int, out: "native.Floats") -> None:
        """A turn has hundreds of afterstates, so each gets only the first of the judge's measures."""
        judge = self.judge
        judge.measure(state, True)
        for index in range(0 if self.scale[0] else codes.MEASURES):
            self.scale[index] = 1 / (64.0 * judge.knots[index])
        for later in range(state.players):
            first = (seat + later) % state.players * (judge.measured // state.players)
            for index in range(codes.MEASURES):
                out[later * codes.MEASURES + index] = judge.values[first + index] * self.scale[index]

    def digest(self, state: SwitchboardState) -> int:
        position = state
        digest = native.mixed(position.step, (position.losing_turn * 8 + position.seat) * 2 + position.again)
        for seat in range(position.players):
            digest = native.mixed(digest, position.token[seat] + 1)
        for tile in range(codes.TILES):
            digest = native.mixed(digest, codes.placing_of(position.cell[tile], position.quarters[tile]))
        return digest

    def _observe_tile(self, state: SwitchboardState, tile: int, out: "native.Floats") -> None:
        at = _TILES + tile * _PER_TILE
        cell = state.cell[tile]
        out[at] = (codes.row_of(cell) - codes.FIRST_LINE) / float(codes.LAST_LINE - codes.FIRST_LINE)
        out[at + 1] = (codes.column_of(cell) - codes.FIRST_LINE) / float(codes.LAST_LINE - codes.FIRST_LINE)
        for side in range(4):
            out[at + 2 + side] = (state.arms[tile] & state.facing[cell]) >> side & 1
        for side in range(5):
            colour = state.colour(codes.spot_of(tile, side))
            if codes.YELLOW <= colour <= codes.RED:
                out[_COLOURS + (colour - codes.YELLOW) * _PLACES + tile * 5 + side] = 1

    def _observe_nearness(self, state: SwitchboardState, out: "native.Floats") -> None:
        self.queue[0] = state.finish
        self.steps[0] = 0
        out[_place_of(state.finish)] = 1
        done = 0
        reached = 1
        while done < reached:
            onward = state.neighbours(self.queue[done])
            steps = self.steps[done] + 1
            done += 1
            while onward:
                spot = (onward & 511) - 1
                onward >>= 9
                if out[_place_of(spot)] == 0:
                    out[_place_of(spot)] = 12.0 / (12 + steps)
                    self.queue[reached] = spot
                    self.steps[reached] = steps
                    reached += 1
