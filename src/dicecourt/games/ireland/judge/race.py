"""Each seat's chance of winning the race, from a few measures of what it still has to do."""

from collections.abc import Sequence

from dicecourt.core.engine import evaluation
from dicecourt.core.engine.evaluation import Judge
from dicecourt.games.ireland.bots.greedy import GreedyPlayer
from dicecourt.games.ireland.judge.journey import Journey
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets, native

_MEASURES = 12  # of a seat; each is a term twice, as it is and scaled by how near the end is
_DRAWING, _LIFTING, _WAITING = 450, 600, 350  # what `reply` takes them to be worth, in thousandths of a turn


class RaceJudge(Judge):
    """The chances are a softmax of each seat's weighted terms. Until all cards are dealt they are even."""

    def __init__(self, atlas: Atlas, version: str, weights: Sequence[float]) -> None:
        Judge.__init__(self, version)
        self.atlas, self.journey, self.greedy = atlas, Journey(atlas), GreedyPlayer()
        self.scratch: IrelandState | None = None
        self.urgency = 0.0
        if not native.COMPILED:
            self.weight = native.zero_floats(2 * _MEASURES)
            self.measure = native.zero_floats(codes.MAX_PLAYERS * _MEASURES)
        for index in range(2 * _MEASURES):
            self.weight[index] = weights[index]

    def weigh(self, state: IrelandState) -> None:
        position = state
        if position.step >= codes.START_THROW:
            position = self._after_moving(position)
        if position.over or position.step < codes.START_THROW:
            for seat in range(position.players):
                self.chance[seat] = position.scores()[seat] if position.over else 1.0 / position.players
            return
        self._measure_all(position)
        best, total = -1e9, 0.0
        for seat in range(position.players):
            strength = 0.0
            for index in range(_MEASURES):
                weight = self.weight[index] + self.urgency * self.weight[_MEASURES + index]
                strength += weight * self.measure[seat * _MEASURES + index]
            self.chance[seat], best = strength, max(best, strength)
        for seat in range(position.players):
            self.chance[seat] = evaluation.exponential(self.chance[seat] - best)
            total += self.chance[seat]
        for seat in range(position.players):
            self.chance[seat] /= total

    def terms(self, state: IrelandState) -> list[float]:
        """What the weights multiply, seat after seat, where no move is pending. For training."""
        self._measure_all(state)
        terms = []
        for seat in range(state.players):
            for index in range(2 * _MEASURES):
                scale = self.urgency if index >= _MEASURES else 1.0
                terms.append(scale * self.measure[seat * _MEASURES + index % _MEASURES])
        return terms

    def _after_moving(self, state: IrelandState) -> IrelandState:
        """The position once `reply` has used a throw or a card."""
        if not self._owes_move(state):
            return state
        if self.scratch is None:
            self.scratch = state.clone()
        self.scratch.copy_from(state)
        while self._owes_move(self.scratch):
            self.scratch.push(self.reply(self.scratch))
        return self.scratch

    def _owes_move(self, state: IrelandState) -> bool:
        step = state.resume if state.step == codes.PUTTING_BLOCK else state.step
        return not state.over and (step == codes.MOVING or step == codes.GOING_FORWARD or step == codes.SENDING)

    def _measure_all(self, state: IrelandState) -> None:
        journey, nearest = self.journey, 1e9
        journey.see_blocks(state.routes)
        step = state.resume if state.step == codes.PUTTING_BLOCK else state.step
        has_moved = step > codes.MOVING
        next_seat = state.starter if state.setting_up else state.seat
        next_seat += has_moved and not state.again
        for seat in range(state.players):
            at, square = seat * _MEASURES, self._plan(state, seat)
            journey.itemise(square)
            place = (seat + state.players - next_seat) % state.players
            turns = journey.open_turns / float(codes.TURN)
            is_lifting = seat == state.seat and step == codes.LIFTING
            draws = seat == state.seat and (
                step == codes.DRAWING or (is_lifting and self.atlas.colour[square] == codes.BLUE)
            )
            self.measure[at] = turns
            self.measure[at + 1] = journey.next_delay
            self.measure[at + 2] = journey.later_delay
            self.measure[at + 3] = state.cards.hand_size[seat]
            self.measure[at + 4] = 0 if step == codes.START_THROW else place / float(state.players)
            self.measure[at + 5] = bitsets.has(state.owing, seat)
            self.measure[at + 6] = state.cards.keeping[seat]
            self.measure[at + 7] = state.waited[seat] if journey.next_delay else 0
            self.measure[at + 8] = native.count_bits(state.liftable) if is_lifting else 0
            self.measure[at + 9] = draws
            self.measure[at + 10] = self._setback(state, square) / float(codes.TURN) if draws else 0
            self.measure[at + 11] = min(journey.next_delay + journey.later_delay, 8) if state.cards.keeping[seat] else 0
            unplanned = state.cards.hand_size[seat] - journey.tour.count
            self.measure[at] += 1.5 * unplanned
            nearest = min(nearest, self.measure[at] + 0.1 * (journey.next_delay + journey.later_delay))
        self.urgency = 4 / (2 + nearest)

    def _plan(self, state: IrelandState, seat: int) -> int:
        """Returns the token's square or, before it has entered, the better port."""
        journey, hand = self.journey, state.cards.hand[seat]
        entry, exit = state.cards.entry[seat], state.cards.exit[seat]
        if state.token[seat] != codes.NOWHERE:
            journey.plan(hand, state.token[seat], exit)
            return state.token[seat]
        journey.plan(hand, exit, entry)
        backwards = journey.cost_from(exit)
        journey.plan(hand, entry, exit)
        if journey.cost_from(entry) <= backwards:
            return entry
        journey.plan(hand, exit, entry)
        return exit

    def _setback(self, state: IrelandState, square: int) -> int:
        """The mean cost, to the planned tour, of being carried off by the next Chance card."""
        here, total, count = self.journey.cost_from(square), 0, 0
        for kind in range(self.atlas.kinds):
            if state.cards.could_be_top(kind):
                copies = max(state.cards.unseen[kind], 1)
                count += copies
                if self.atlas.card_effect[kind] == codes.GO:
                    total += copies * (self.journey.cost_from(self.atlas.card_argument[kind]) - here)
        return int(total / float(max(count, 1)))

    def reply(self, state: IrelandState) -> int:
        """The move that leaves the fewest turns. All other decisions are `greedy`'s."""
        position = state
        is_moving = position.step == codes.MOVING or position.step == codes.GOING_FORWARD
        if not is_moving or position.cards.keeping[position.seat]:
            self.greedy.begin(position, position.seat, 0)  # so that no earlier plan bears on the answer
            best = self.greedy.decide(position)
            if not is_moving or codes.verb_of(best) == codes.CLEAR:
                return best
        self.journey.see_blocks(position.routes)
        self._plan(position, position.seat)
        best, best_cost = codes.NOBODY, 0
        for index in range(position.count_legal()):
            code = position.choices[index]
            if codes.verb_of(code) != codes.CLEAR:
                cost = self._cost_after(position, code)
                if best == codes.NOBODY or cost < best_cost:
                    best, best_cost = code, cost
        return best

    def _cost_after(self, state: IrelandState, code: int) -> int:
        atlas, here, square = self.atlas, state.token[state.seat], codes.argument_of(code)
        if codes.verb_of(code) != codes.MOVE:
            return self.journey.cost_from(here) - (_WAITING * (state.waited[state.seat] + 1) if code else 0)
        if not state.cards.hand[state.seat] and square == state.cards.exit[state.seat]:
            return -codes.FAR * codes.TURN
        cost = self.journey.cost_from(square)
        if state.step == codes.MOVING and atlas.colour[square] == codes.BLUE:
            cost += self._setback(state, square) - _DRAWING
        if state.step == codes.MOVING and codes.passes_blocks(state.total):
            for block in range(state.routes.block_count):
                at = state.routes.block[block]
                if at != here and atlas.distance(here, at) + atlas.distance(at, square) == atlas.distance(here, square):
                    cost -= _LIFTING
        return cost
