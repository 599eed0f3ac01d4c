"""The strongest built-in bot: `Forecast` decides where it goes, and `Ambush` where its blocks go."""

from typing import Any

from dicecourt.core.player import Strategy
from dicecourt.games.ireland import codes, engine
from dicecourt.games.ireland import routes as roads
from dicecourt.games.ireland.ambush import Ambush
from dicecourt.games.ireland.atlas import Atlas
from dicecourt.games.ireland.engine import IrelandState
from dicecourt.games.ireland.forecast import Forecast

# What things are worth, in thousandths of a turn.
_KEPT_CARD = 1200
_SENDING = 700
_LIFTING = 700
_STEP = 140
_WORTH_CLEARING = 600
_NEVER = 1 << 30


class ExpertPlayer(Strategy):
    def __init__(self) -> None:
        Strategy.__init__(self)
        self.atlas: Atlas | None = None
        self.surveyed_in = codes.NOBODY

    def begin(self, state: Any, seat: int, seed: int) -> None:
        if state.atlas is not self.atlas:
            self.atlas, self.forecast, self.ambush = state.atlas, Forecast(state.atlas), Ambush(state.atlas)
        self.forecast.exit = self.surveyed_in = codes.NOBODY
        self.ambush.begin(seed)

    def decide(self, view: Any) -> int:
        state: IrelandState = view
        self.ambush.watch(state)
        if state.step == codes.MOVING or state.step == codes.GOING_FORWARD:
            return self._best_move(state)
        if state.step == codes.ENTERING:
            return self._best_entry(state)
        if state.step == codes.SENDING:
            return self._best_send(state)
        if state.step == codes.BEFORE_THROW:
            return codes.PASS
        if state.step == codes.LIFTING:
            return state.nth_legal(0)  # it can always go back
        if state.turns != self.surveyed_in:
            self.surveyed_in = state.turns
            self.ambush.survey(state, 0)
        return self._last_ditch(state) if state.step == codes.TURN_END else self._best_block(state)

    def _best_move(self, state: IrelandState) -> int:
        seat, here = state.seat, state.token[state.seat]
        self.forecast.update(state.routes, state.cards.hand[seat], here, state.cards.port[seat * 2 + 1])
        best = self._cheapest_action(state)
        best_cost = self._cost(state, best) - _WORTH_CLEARING
        if state.step == codes.MOVING and state.cards.keeping[seat] and not roads.passes_blocks(state.total):
            for block in range(state.routes.block_count):
                square = state.routes.block[block]
                state.routes.take_block(square)
                cost = self._cost(state, self._cheapest_action(state))
                state.routes.put_block(block, square)
                if cost < best_cost:
                    best, best_cost = codes.CLEAR + square, cost
        return best

    def _cheapest_action(self, state: IrelandState) -> int:
        best, best_cost = codes.PASS, _NEVER
        state.choice_count = codes.STALE
        for index in range(state.count_legal()):
            code = state.choices[index]
            if engine.verb_of(code) != codes.CLEAR:
                cost = self._cost(state, code)
                if cost < best_cost:
                    best, best_cost = code, cost
        return best

    def _cost(self, state: IrelandState, code: int) -> int:
        """The turns still to go after a move, a wait or a pass."""
        here, square = state.token[state.seat], code & codes.ARGUMENT
        if engine.verb_of(code) != codes.MOVE:
            return self.forecast.turns_from(here, state.waited[state.seat] + 1 if code == codes.WAIT else 0)
        cost = self.forecast.turns_from(square, 0)
        if cost == 0:
            return -codes.FAR * codes.TURN
        if state.step == codes.MOVING and state.atlas.colour[square] == codes.BLUE:
            cost += self._cost_of_drawing(state, cost)
        if state.step == codes.MOVING and roads.passes_blocks(state.total):
            for block in range(state.routes.block_count):
                at = state.routes.block[block]
                if at != here and state.atlas.distance(here, at) + state.atlas.distance(
                    at, square
                ) == state.atlas.distance(here, square):
                    cost -= _LIFTING
        return cost

    def _cost_of_drawing(self, state: IrelandState, turns: int) -> int:
        cards = state.cards
        if not cards.unseen_count:
            return self._cost_of_card(state.atlas, cards.pile[cards.pile_top], turns) if cards.pile_count else 0
        gain = loss = 0  # kept apart, since C and Python divide negative numbers differently
        for kind in range(state.atlas.kinds):
            cost = cards.unseen[kind] * self._cost_of_card(state.atlas, kind, turns)
            gain, loss = gain + max(-cost, 0), loss + max(cost, 0)
        return loss // cards.unseen_count - gain // cards.unseen_count

    def _cost_of_card(self, atlas: Atlas, kind: int, turns: int) -> int:
        effect, argument = atlas.card_effect[kind], atlas.card_argument[kind]
        if effect == codes.GO:
            return self.forecast.turns_from(argument, 0) - turns
        if effect == codes.MISS or effect == codes.AGAIN:
            return codes.TURN if effect == codes.MISS else -codes.TURN
        if effect == codes.FORWARD:
            return -_STEP * argument
        return -_KEPT_CARD if effect == codes.KEEP else -_SENDING

    def _best_entry(self, state: IrelandState) -> int:
        hand, one, other = (
            state.cards.hand[state.seat],
            state.cards.port[state.seat * 2],
            state.cards.port[state.seat * 2 + 1],
        )
        self.forecast.update(state.routes, hand, other, one)
        from_other = self.forecast.turns_from(other, 0)
        self.forecast.update(state.routes, hand, one, other)
        return codes.ENTER + (one if self.forecast.turns_from(one, 0) <= from_other else other)

    def _best_send(self, state: IrelandState) -> int:
        ambush, best, best_harm = self.ambush, codes.NOBODY, 0.0
        ambush.survey(state, state.atlas.card_argument[state.card])
        for seat in range(state.players):
            harm = ambush.threat[seat] * (ambush.steps_if_sent[seat] - ambush.steps_left[seat])
            if seat != state.seat and (best == codes.NOBODY or harm > best_harm):
                best, best_harm = seat, harm
        return codes.SEND + best

    def _worth(self, state: IrelandState, square: int) -> float:
        """A block close behind another adds less: one throw of 6 or 8, or one detour, deals with both."""
        worth, crowd = self.ambush.worth[square], 1.0
        for block in range(state.routes.block_count):
            other = state.routes.block[block]
            if other != codes.NOWHERE and other != square and state.atlas.distance(square, other) <= 6:
                crowd += 0.5
        return worth / crowd if worth > 0 else worth

    def _best_block(self, state: IrelandState) -> int:
        best, best_worth = codes.NOBODY, 0.0
        for index in range(state.count_legal()):
            worth = self._worth(state, state.choices[index] & codes.ARGUMENT)
            if best == codes.NOBODY or worth > best_worth:
                best, best_worth = state.choices[index], worth
        return best

    def _last_ditch(self, state: IrelandState) -> int:
        """A kept card is for the throw that a block would spoil, until someone is close to winning."""
        nearest, gain, idlest = 1e9, 0.0, state.routes.block[0]
        for seat in range(state.players):
            nearest = min(nearest, self.ambush.steps_left[seat])
        for block in range(state.routes.block_count):
            if self._worth(state, state.routes.block[block]) < self._worth(state, idlest):
                idlest = state.routes.block[block]
        for red in range(state.atlas.reds):
            if not state.routes.has_block(state.atlas.red_squares[red]):
                gain = max(gain, self._worth(state, state.atlas.red_squares[red]) - self._worth(state, idlest))
        return codes.CLEAR + idlest if gain > 1 and gain * 5 > nearest else codes.PASS
