"""Discovering Ireland's observation and action index. docs/learning.md has the layout."""

from typing import Any

from dicecourt.core.engine.evaluation import Encoder
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets, native

VERSION = 1


class IrelandEncoder(Encoder):
    """Seats are counted from the observer's, so that one policy serves in any."""

    def __init__(self, atlas: Atlas, players: int) -> None:
        self.atlas, self.players = atlas, players
        self.hand_at = (2 + players) * atlas.squares
        self.seats_at = self.hand_at + atlas.towns
        self.seat_size = 4 * atlas.towns + 6
        self.turn_at = self.seats_at + players * self.seat_size
        self.chance_at = self.turn_at + 22
        Encoder.__init__(self, VERSION, self.chance_at + 3 * atlas.kinds, 3 * atlas.squares + 1 + players)
        self.chance_cards = sum([self.atlas.card_count[kind] for kind in range(atlas.kinds)])
        if not native.COMPILED:
            self.nearest = native.zeros(codes.MAX_SQUARES)

    def index_of(self, state: Any, code: int) -> int:
        verb, argument, squares = codes.verb_of(code), codes.argument_of(code), self.atlas.squares
        if verb == codes.MOVE or verb == codes.ENTER:
            return argument
        if verb == codes.BLOCK:
            return squares + argument
        if verb == codes.LIFT or verb == codes.CLEAR:  # no decision offers both
            return 2 * squares + argument
        if verb == codes.SEND:
            return 3 * squares + 1 + (argument + self.players - state.seat) % self.players  # type: ignore[no-any-return]
        return 3 * squares + (verb == codes.WAIT)

    def mark_legal(self, state: Any, out: "native.Flags") -> None:
        position = state
        for choice in range(position.count_legal()):
            out[self.index_of(position, position.choices[choice])] = 1

    def code_at(self, state: Any, index: int) -> int:
        position: IrelandState = state
        for choice in range(position.count_legal()):
            if self.index_of(position, position.choices[choice]) == index:
                return position.choices[choice]
        return -1

    def observe(self, state: Any, seat: int, out: "native.Floats") -> None:
        position, squares = state, self.atlas.squares
        self._write_nearness(position, seat, out)
        for block in range(position.routes.block_count):
            square = position.routes.block[block]
            if square != codes.NOWHERE:  # not while it is in hand
                out[squares + square] = 1
        self._write_towns(position.cards.hand[seat], native.floats_from(out, self.hand_at))
        for place in range(self.players):
            other = (seat + place) % self.players
            if position.token[other] != codes.NOWHERE:
                out[(2 + place) * squares + position.token[other]] = 1
            at = self.seats_at + place * self.seat_size
            self._write_seat(position, other, place == 0, native.floats_from(out, at))
        self._write_turn(position, seat, native.floats_from(out, self.turn_at))
        self._write_chance(position, native.floats_from(out, self.chance_at))

    def _write_nearness(self, state: IrelandState, seat: int, out: "native.Floats") -> None:
        if not state.cards.hand_size[seat] and state.cards.exit[seat] == codes.NOWHERE:  # not yet dealt
            return
        atlas, stops, squares = self.atlas, state.cards.stops(seat), self.atlas.squares
        for square in range(squares):
            self.nearest[square] = codes.FAR
        while stops:
            row = bitsets.first(stops) * codes.MAX_SQUARES
            for square in range(squares):
                self.nearest[square] = min(self.nearest[square], atlas.distances[row + square])
            stops = bitsets.after_first(stops)
        for square in range(squares):
            out[square] = 1.0 / (1 + self.nearest[square])

    def _write_towns(self, towns: int, out: "native.Floats") -> None:
        while towns:
            out[bitsets.first(towns)] = 1
            towns = bitsets.after_first(towns)

    def _write_seat(self, state: IrelandState, seat: int, is_own: bool, out: "native.Floats") -> None:
        cards, towns, has_entered = state.cards, self.atlas.towns, state.token[seat] != codes.NOWHERE
        if (is_own or has_entered) and cards.entry[seat] != codes.NOWHERE:
            out[cards.entry[seat]] = 1
        if (is_own or (has_entered and not cards.hand_size[seat])) and cards.exit[seat] != codes.NOWHERE:  # I14
            out[towns + cards.exit[seat]] = 1
        self._write_towns(cards.returned[seat], native.floats_from(out, 2 * towns))
        self._write_towns(cards.visited[seat], native.floats_from(out, 3 * towns))
        at = 4 * towns
        out[at] = _share(cards.hand_size[seat], cards.hand_size[seat] + bitsets.size(cards.returned[seat]))
        out[at + 1] = _share(state.waited[seat], self.atlas.waits)
        out[at + 2] = _share(cards.keeping[seat], self.chance_cards)
        out[at + 3] = bitsets.has(state.owing, seat)
        out[at + 4] = seat == state.starter
        out[at + 5] = seat == state.seat and not state.over

    def _write_turn(self, state: IrelandState, seat: int, out: "native.Floats") -> None:
        # What another seat may decide can depend on its hand.
        if seat == state.seat and not state.over and not state.chance:
            step = state.step
            out[step - codes.FIRST_BLOCKS - (step > codes.THROW) - (step > codes.DRAWING)] = 1
        if state.total:
            out[9 + state.total - 2] = 1
        out[20] = state.again
        out[21] = _share(state.turns, state.max_turns)

    def _write_chance(self, state: IrelandState, out: "native.Floats") -> None:
        cards, kinds = state.cards, self.atlas.kinds
        if state.card != codes.NOBODY:
            out[state.card] = 1
        for kind in range(kinds):
            out[kinds + kind] = _share(cards.unseen[kind], self.atlas.card_count[kind])
        if cards.pile_count:
            out[2 * kinds + cards.pile[cards.pile_top]] = 1


def _share(part: int, whole: int) -> float:
    return 1.0 * min(part, whole) / whole if whole else 0.0
