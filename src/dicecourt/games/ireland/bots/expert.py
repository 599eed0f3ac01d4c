"""The strongest built-in bot: `Forecast` tells how far it has to go, and `Ambush` how far the others have."""

from dicecourt.core.engine import evaluation
from dicecourt.core.engine.player import Strategy
from dicecourt.games.ireland.bots.ambush import Ambush
from dicecourt.games.ireland.bots.forecast import Forecast
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets

# What things are worth, in turns.
_KEPT_CARD = 1.0
_LIFTING = 0.7
_WORTH_CLEARING = 0.4
_STEP = 0.15
_STOP = 0.45  # the part of a throw that is lost at a town


class ExpertPlayer(Strategy):
    """Moves are judged by the chance of winning the race, so it takes more Chance cards when behind."""

    def __init__(self) -> None:
        Strategy.__init__(self)
        self.atlas: Atlas | None = None
        self.surveyed_in = codes.NOBODY

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        opening = state
        if opening.atlas is not self.atlas:
            self.atlas, self.forecast, self.ambush = opening.atlas, Forecast(opening.atlas), Ambush(opening.atlas)
        self.forecast.exit = self.surveyed_in = codes.NOBODY
        self.ambush.begin(seed)

    def decide(self, masked: IrelandState) -> int:
        state = masked
        if state.step == codes.ENTERING:
            return self._best_entry(state)
        if state.step == codes.BEFORE_THROW:
            return codes.PASS
        if state.step == codes.LIFTING:
            return state.nth_legal(0)  # it can always go back
        self.ambush.watch(state)
        is_moving = state.step == codes.MOVING or state.step == codes.GOING_FORWARD
        if self.surveyed_in != state.turns * 2 + is_moving:
            self.surveyed_in = state.turns * 2 + is_moving
            self.ambush.survey(state)
        if is_moving:
            return self._best_move(state)
        if state.step == codes.SENDING:
            return codes.SEND + self._best_to_send(state, state.card)
        return self._last_ditch(state) if state.step == codes.TURN_END else self._best_block(state)

    def _best_entry(self, state: IrelandState) -> int:
        hand, one = state.cards.hand[state.seat], state.cards.entry[state.seat]
        other = state.cards.exit[state.seat]
        self.forecast.update(state.routes, hand, other, one)
        from_other = self.forecast.turns_from(other, 0)
        self.forecast.update(state.routes, hand, one, other)
        return codes.ENTER + (one if self.forecast.turns_from(one, 0) <= from_other else other)

    # Moving.

    def _best_move(self, state: IrelandState) -> int:
        seat, here = state.seat, state.token[state.seat]
        self.forecast.update(state.routes, state.cards.hand[seat], here, state.cards.exit[seat])
        best = self._best_without_clearing(state)
        best_chance = self._chance_after(state, best, 0)
        if state.step == codes.MOVING and state.cards.keeping[seat] and not codes.passes_blocks(state.total):
            for block in range(state.routes.block_count):
                square = state.routes.block[block]
                state.routes.take_block(square)
                chance = self._chance_after(state, self._best_without_clearing(state), _WORTH_CLEARING)
                state.routes.put_block(block, square)
                if chance > best_chance:
                    best, best_chance = codes.CLEAR + square, chance
        return best

    def _best_without_clearing(self, state: IrelandState) -> int:
        best, best_chance = codes.PASS, -1.0
        state.choice_count = codes.STALE
        for index in range(state.count_legal()):
            code = state.choices[index]
            if codes.verb_of(code) != codes.CLEAR:
                chance = self._chance_after(state, code, 0)
                if chance > best_chance:
                    best, best_chance = code, chance
        return best

    def _turns_from(self, square: int, waits: int) -> float:
        return self.forecast.turns_from(square, waits) / float(codes.TURN)

    def _chance_after(self, state: IrelandState, code: int, cost: float) -> float:
        """Of winning, after a move, a wait or a pass that also costs so many turns."""
        atlas, here, square = state.atlas, state.token[state.seat], codes.argument_of(code)
        if codes.verb_of(code) != codes.MOVE:
            waits = state.waited[state.seat] + 1 if code == codes.WAIT else 0
            return self._chance(state, self._turns_from(here, waits) + cost, codes.NOBODY)
        if not state.cards.hand[state.seat] and square == self.forecast.exit:
            return 2.0 - cost
        if state.step == codes.MOVING and codes.passes_blocks(state.total):
            for block in range(state.routes.block_count):
                at = state.routes.block[block]
                if at != here and atlas.distance(here, at) + atlas.distance(at, square) == atlas.distance(here, square):
                    cost -= _LIFTING
        if state.step == codes.MOVING and atlas.colour[square] == codes.BLUE:
            return self._chance_on_blue(state, self._turns_from(square, 0), cost)
        return self._chance(state, self._turns_from(square, 0) + cost, codes.NOBODY)

    def _chance_on_blue(self, state: IrelandState, turns: float, cost: float) -> float:
        atlas, cards, total, count = state.atlas, state.cards, 0.0, 0
        for kind in range(atlas.kinds):
            if cards.could_be_top(kind):
                effect, argument, after = atlas.card_effect[kind], atlas.card_argument[kind], turns
                if effect == codes.GO:
                    after = self._turns_from(argument, 0)
                elif effect == codes.MISS or effect == codes.AGAIN:
                    after += 1 if effect == codes.MISS else -1
                elif effect != codes.SEND_AWAY:
                    after -= _KEPT_CARD if effect == codes.KEEP else _STEP * argument
                copies = max(cards.unseen[kind], 1)
                total += copies * self._chance(state, after + cost, kind if effect == codes.SEND_AWAY else codes.NOBODY)
                count += copies
        return total / count if count else self._chance(state, turns + cost, codes.NOBODY)

    def _chance(self, state: IrelandState, turns: float, send_card: int) -> float:
        """Of winning with this many turns to go. The less of the race is left, the surer a lead is."""
        sent = codes.NOBODY if send_card == codes.NOBODY else self._best_to_send(state, send_card)
        odds_against = 0.0
        for seat in range(state.players):
            if seat != state.seat:
                steps = self.ambush.steps_left[seat]
                if seat == sent:
                    steps = self.ambush.steps_if_sent[seat * codes.MAX_KINDS + send_card]
                theirs = steps * _STEP + _STOP * (state.cards.hand_size[seat] + 1) + bitsets.has(state.owing, seat)
                scale = 0.7 + 0.06 * (theirs + self.ambush.steps_left[state.seat] * _STEP)
                odds_against += evaluation.exponential((turns - theirs + 0.5) / scale)
        return 1 / (1 + odds_against)

    def _best_to_send(self, state: IrelandState, card: int) -> int:
        ambush, best, best_harm = self.ambush, codes.NOBODY, 0.0
        for seat in range(state.players):
            harm = ambush.threat[seat] * (ambush.steps_if_sent[seat * codes.MAX_KINDS + card] - ambush.steps_left[seat])
            if seat != state.seat and (best == codes.NOBODY or harm > best_harm):
                best, best_harm = seat, harm
        return best

    # Blocking.

    def _best_block(self, state: IrelandState) -> int:
        best, best_worth = codes.NOBODY, 0.0
        for index in range(state.count_legal()):
            worth = self.ambush.worth[codes.argument_of(state.choices[index])]
            if best == codes.NOBODY or worth > best_worth:
                best, best_worth = state.choices[index], worth
        return best

    def _last_ditch(self, state: IrelandState) -> int:
        """A kept card is for the throw that a block would spoil, until someone is close to winning."""
        nearest, gain, idlest = 1e9, 0.0, state.routes.block[0]
        for seat in range(state.players):
            nearest = min(nearest, self.ambush.steps_left[seat])
        for block in range(state.routes.block_count):
            if self.ambush.worth[state.routes.block[block]] < self.ambush.worth[idlest]:
                idlest = state.routes.block[block]
        for red in range(state.atlas.reds):
            if not state.routes.has_block(state.atlas.red_squares[red]):
                gain = max(gain, self.ambush.worth[state.atlas.red_squares[red]] - self.ambush.worth[idlest])
        return codes.CLEAR + idlest if gain > 1 and gain * 4 > nearest else codes.PASS
