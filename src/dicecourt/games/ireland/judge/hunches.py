"""Likely hands for the opponents, from where their tokens have been."""

from dicecourt.core.engine import evaluation
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.tours import Tour
from dicecourt.support import bitsets, native

_GUESSES = 1500  # hands dealt to the opponents together
_STRETCHES = 8  # remembered for each seat
_DOUBT = 4.0  # steps of progress that make a hand e times as likely


class Hunches:
    """A hand is believed as far as the token's travels have shortened that hand's tour.

    The travels are stretches, parted where a Chance card may have carried the token off. Each is two marks,
    its start and its end, and a mark is a square and the towns returned by then.
    """

    def __init__(self, atlas: Atlas, count: int) -> None:
        self.atlas, self.count, self.tour, self.source = atlas, count, Tour(codes.PLANNED), QuickSource(0)
        self.landings = 0
        for kind in range(atlas.kinds):
            if atlas.card_effect[kind] == codes.GO or atlas.card_effect[kind] == codes.SEND_AWAY:
                self.landings = bitsets.plus(self.landings, atlas.card_argument[kind])
        if not native.COMPILED:
            self.marks = native.zeros(codes.MAX_PLAYERS)
            self.square = native.zeros(codes.MAX_PLAYERS * 2 * _STRETCHES)
            self.returned = native.zeros(codes.MAX_PLAYERS * 2 * _STRETCHES)
            self.hand, self.entry, self.exit = native.zeros(_GUESSES), native.zeros(_GUESSES), native.zeros(_GUESSES)
            self.belief = native.zero_floats(_GUESSES)
            self.chosen = native.zeros(_GUESSES)

    def begin(self, seed: int) -> None:
        self.source.counter = seed
        for seat in range(codes.MAX_PLAYERS):
            self.marks[seat] = 0

    def watch(self, state: IrelandState) -> None:
        for seat in range(state.players):
            token, first = state.token[seat], seat * 2 * _STRETCHES
            if token == codes.NOWHERE:
                continue
            if not self.marks[seat]:
                self._start_stretch(seat, state.cards.entry[seat], 0)
            last = self.square[first + self.marks[seat] - 1]
            has_landed = token != last and codes.is_in(self.landings, token)
            if has_landed or self.atlas.distance(token, last) > codes.MAX_STEPS:
                self._start_stretch(seat, token, state.cards.returned[seat])
            at = first + self.marks[seat] - 1
            self.square[at], self.returned[at] = token, state.cards.returned[seat]

    def _start_stretch(self, seat: int, square: int, returned: int) -> None:
        self.marks[seat] = min(self.marks[seat] + 2, 2 * _STRETCHES)
        at = seat * 2 * _STRETCHES + self.marks[seat] - 2
        self.square[at] = self.square[at + 1] = square
        self.returned[at] = self.returned[at + 1] = returned

    def guess(self, state: IrelandState) -> None:
        """Deals many hands in a masked state, and chooses `count` for each opponent in proportion to belief."""
        each = _GUESSES // (state.players - 1)
        for index in range(each):
            state.redeal(self.source)
            for rival in range(state.players - 1):
                seat, at = (state.seat + 1 + rival) % state.players, rival * each + index
                self.hand[at] = state.cards.hand[seat]
                self.entry[at], self.exit[at] = state.cards.entry[seat], state.cards.exit[seat]
                self.belief[at] = evaluation.exponential(self._progress(state, seat) / _DOUBT)
                if index:
                    self.belief[at] += self.belief[at - 1]  # a running total
            state.hide()
        for rival in range(state.players - 1):
            at, total = rival * each, self.belief[rival * each + each - 1]
            for index in range(self.count):
                while self.belief[at] < total * (index + 0.5) / self.count:
                    at += 1
                self.chosen[rival * self.count + index] = at

    def deal(self, state: IrelandState, index: int) -> None:
        """Gives each opponent one of the chosen hands. Two may share a town, so the state is only fit to be judged."""
        for rival in range(state.players - 1):
            seat, at = (state.seat + 1 + rival) % state.players, self.chosen[rival * self.count + index]
            state.cards.hand[seat] = self.hand[at]
            state.cards.entry[seat], state.cards.exit[seat] = self.entry[at], self.exit[at]

    def _progress(self, state: IrelandState, seat: int) -> int:
        if not self.marks[seat]:
            return 0
        tour, progress = self.tour, 0
        towns = bitsets.union(state.cards.hand[seat], state.cards.returned[seat])
        tour.choose(self.atlas, towns, codes.PLANNED, state.token[seat], state.cards.exit[seat])
        tour.solve_in_steps(self.atlas)
        for mark in range(self.marks[seat]):
            at, left = seat * 2 * _STRETCHES + mark, 0
            for stop in range(tour.count):
                if not bitsets.has(self.returned[at], tour.stop[stop]):
                    left |= 1 << stop
            steps = tour.steps_from(self.atlas, self.square[at], left)
            progress += -steps if mark % 2 else steps
        return progress
