"""Where a block would cost the opponents most, and this player least."""

from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.tours import Ruler, Tour
from dicecourt.support import native

_GUESSES = 400  # hands dealt to the opponents together, for one survey
_BLOCK_STEPS = 6  # what a block costs in steps, less the chance to lift it; a shorter detour is taken instead
_LATER_LEG = 0.75  # a block may have been moved by the time that a later leg is travelled


class Ambush:
    """Guesses the opponents' hands, believes each guess as far as it explains how their token has been moving,
    and adds up the delay that a block on each red square would cause along those tours.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.ruler, self.tour = atlas, Ruler(atlas), Tour(5)
        self.source = QuickSource(0)
        self.delays: list[bytearray | None] = [None] * atlas.towns
        if not native.COMPILED:
            self.worth = native.zero_floats(codes.MAX_SQUARES)  # of a block, in steps, by square
            self.delay = native.zero_floats(codes.MAX_PLAYERS * codes.MAX_SQUARES)  # by seat and red square
            self.belief = native.zero_floats(codes.MAX_PLAYERS)
            self.steps_left = native.zero_floats(codes.MAX_PLAYERS)
            self.steps_if_sent = native.zero_floats(codes.MAX_PLAYERS * codes.MAX_KINDS)  # by seat and card
            self.threat = native.zero_floats(codes.MAX_PLAYERS)
            self.anchor = native.zeros(codes.MAX_PLAYERS)
            self.last_seen = native.zeros(codes.MAX_PLAYERS)
            self.last_size = native.zeros(codes.MAX_PLAYERS)

    def begin(self, seed: int) -> None:
        self.source.counter = seed
        for seat in range(codes.MAX_PLAYERS):
            self.last_size[seat] = codes.NOBODY

    def watch(self, state: IrelandState) -> None:
        """A token's anchor is where it was seen after it last returned a card or was carried off."""
        for seat in range(state.players):
            token, size = state.token[seat], state.cards.hand_size[seat]
            if token != codes.NOWHERE:
                if size != self.last_size[seat] or self.atlas.distance(token, self.last_seen[seat]) > codes.MAX_STEPS:
                    self.anchor[seat] = token
                self.last_seen[seat], self.last_size[seat] = token, size

    def survey(self, state: IrelandState) -> None:
        """Fills `worth`, `threat`, `steps_left` and `steps_if_sent`."""
        atlas, me = self.atlas, state.seat
        for seat in range(state.players):
            self.belief[seat] = self.steps_left[seat] = 0
            for kind in range(atlas.kinds):
                self.steps_if_sent[seat * codes.MAX_KINDS + kind] = 0
            for red in range(atlas.reds):
                self.delay[seat * codes.MAX_SQUARES + red] = 0
        self._follow(state, me)
        for _ in range(_GUESSES // (state.players - 1)):
            state.redeal(self.source)
            for seat in range(state.players):
                if seat != me:
                    self._follow(state, seat)
            state.hide()
        total = 0.0
        for seat in range(state.players):
            self.steps_left[seat] /= self.belief[seat]
            for kind in range(atlas.kinds):
                self.steps_if_sent[seat * codes.MAX_KINDS + kind] /= self.belief[seat]
            closeness = 1 / (self.steps_left[seat] + 20)
            self.threat[seat] = 0 if seat == me else closeness * closeness * closeness * closeness
            total += self.threat[seat]
        for square in range(atlas.squares):
            self.worth[square] = 0
        for seat in range(state.players):
            self.threat[seat] /= total
            weight = (-1 if seat == me else self.threat[seat]) / self.belief[seat]
            for red in range(atlas.reds):
                self.worth[atlas.red_squares[red]] += weight * self.delay[seat * codes.MAX_SQUARES + red]

    def _follow(self, state: IrelandState, seat: int) -> None:
        """Add one seat's shortest tour, as this deal has it, to the sums."""
        atlas, tour, here = self.atlas, self.tour, state.token[seat]
        here = state.cards.entry[seat] if here == codes.NOWHERE else here
        tour.choose(atlas, state.cards.hand[seat], 5, here, state.cards.exit[seat])
        tour.solve_in_steps(atlas)
        left, weight = tour.everything(), 1.0
        steps, unplanned = tour.steps_from(atlas, here, left), 10 * (state.cards.hand_size[seat] - tour.count)
        if state.token[seat] != codes.NOWHERE:
            wasted = atlas.distance(self.anchor[seat], here) + steps - tour.steps_from(atlas, self.anchor[seat], left)
            weight = 1 / (1 + wasted * wasted * wasted / 64.0)
        self.belief[seat] += weight
        self.steps_left[seat] += weight * (steps + unplanned)
        for kind in range(atlas.kinds):
            if atlas.card_effect[kind] == codes.SEND_AWAY:
                steps = tour.steps_from(atlas, atlas.card_argument[kind], left)
                self.steps_if_sent[seat * codes.MAX_KINDS + kind] += weight * (steps + unplanned)
        for _ in range(tour.count + 1):
            tour.steps_from(atlas, here, left)
            delays = self._delays_to(tour.stop[tour.first])
            for red in range(atlas.reds):
                self.delay[seat * codes.MAX_SQUARES + red] += weight * delays[here * atlas.reds + red]
            here, left, weight = tour.stop[tour.first], left & ~(1 << tour.first), weight * _LATER_LEG

    def _delays_to(self, town: int) -> bytearray:
        """For each square and each red square, the steps that a block there adds to the way to this town."""
        delays = self.delays[town]
        if delays is None:
            atlas = self.atlas
            self.delays[town] = delays = bytearray(atlas.squares * atlas.reds)
            for red in range(atlas.reds):
                self.ruler.measure(town, None, atlas.red_squares[red])
                for square in range(atlas.squares):
                    if square != atlas.red_squares[red]:
                        detour = self.ruler.steps[square] - atlas.distance(town, square)
                        delays[square * atlas.reds + red] = min(detour, _BLOCK_STEPS)
        return delays
