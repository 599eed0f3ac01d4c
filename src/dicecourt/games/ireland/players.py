"""The compiled players of the bots `greedy` and `expert`."""

from dicecourt.core.engine import evaluation
from dicecourt.core.engine.player import Strategy
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland import codes, outlook
from dicecourt.games.ireland.outlook import Outlook
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.games.ireland.tours import Detours, Forecast, TourPlanner
from dicecourt.support import native

_BLOCK_STEPS = 8  # what a block on the way is reckoned to cost
_TURN_STEPS = 7  # and a turn
_PLANNED = 8


class GreedyPlayer(Strategy):
    """Takes the action that leaves the shortest tour. A hand of more than 8 is planned by its nearest 8 towns.

    This is the baseline. Its play must never change, so that results against it stay comparable.

    `left` has a bit for each of the tour's stops that is still to be visited, and `first` is the one to head for.
    """

    def __init__(self) -> None:
        Strategy.__init__(self)
        self.instant = True
        self.tour = TourPlanner(_PLANNED)
        self.left = self.planned = self.first = 0
        self.exit = codes.NOWHERE
        if not native.COMPILED:
            self.way = native.zeros(_PLANNED + 2)

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        self.exit = codes.NOWHERE

    def decide(self, masked: IrelandState) -> int:
        state = masked
        self.atlas: Atlas = state.atlas
        self.state = state
        if outlook.is_about_card(state):
            return self._best_by_trial(state)
        if state.step == codes.SENDING:
            return codes.SEND + self._leader(state)
        if state.step == codes.ENTERING:
            return self._best_entry(state)
        here = state.token[state.seat] if not state.setting_up else state.entry[state.seat]
        self._plan(state.hand[state.seat], here, state.exit[state.seat])
        if codes.is_move(state.step):
            return self._best_move(state, here)
        if state.step == codes.BEFORE_THROW or state.step == codes.TURN_END:
            return codes.PASS  # a kept card is best played once the throw is known
        if state.step == codes.LIFTING:
            return state.nth_legal(0)
        return self._best_block(state, here)

    def _plan(self, hand: int, here: int, exit: int) -> None:
        tour = self.tour
        if hand & ~self.planned or exit != self.exit:
            self.planned = tour.choose(self.atlas, hand, _PLANNED, here, exit)
            self.exit = exit
            tour.solve_in_steps(self.atlas)
        self.left = 0
        for at in range(tour.count):
            if hand >> tour.stop[at] & 1:
                self.left |= 1 << at

    def _distance(self, start: int, end: int) -> int:
        return self.atlas.distances[start * codes.MAX_SQUARES + end]  # a call into `rules` would not be inlined

    def _blocks_on_way(self, start: int, end: int) -> int:
        """Return the set of the blocks that lie on a shortest way."""
        length = self._distance(end, start)
        blocks = 0
        for block in range(self.state.block_count):
            square = self.state.block[block]
            if square != codes.NOWHERE and square != start:
                blocks |= (self._distance(start, square) + self._distance(end, square) == length) << block
        return blocks

    def _cost_from(self, square: int, left: int, block_steps: int) -> int:
        """Return the cost of finishing from a square. `first` is set to the stop to head for."""
        if not left:
            self.first = self.tour.count
            blocks = native.count_bits(self._blocks_on_way(square, self.exit))
            return self._distance(self.exit, square) + block_steps * blocks
        best = codes.FAR
        others = left
        while others:
            at = native.lowest_bit(others)
            others &= others - 1
            cost = self._distance(self.tour.stop[at], square) + self.tour.after(at, left)
            if cost < best and block_steps:
                cost += block_steps * native.count_bits(self._blocks_on_way(square, self.tour.stop[at]))
            if cost < best:
                best, self.first = cost, at
        return best

    def _cost_after_move(self, square: int) -> int:
        for at in range(self.tour.count):
            if self.tour.stop[at] == square and self.left >> at & 1:
                return self._cost_from(square, self.left ^ 1 << at, _BLOCK_STEPS) - 2 * _BLOCK_STEPS
        return self._cost_from(square, self.left, _BLOCK_STEPS)

    def _best_move(self, state: IrelandState, here: int) -> int:
        best, best_cost = codes.PASS, 2 * codes.FAR
        staying = self._cost_from(here, self.left, _BLOCK_STEPS)
        in_the_way = self._blocks_on_way(here, self.tour.stop[self.first])
        for index in range(state.count_legal()):
            code = state.nth_legal(index)
            verb, square = codes.verb_of(code), codes.argument_of(code)
            if verb == codes.MOVE:
                cost = self._cost_after_move(square)
            elif verb == codes.WAIT:
                cost = staying - 2 - 2 * state.waited[state.seat]
            elif verb == codes.PASS:
                cost = staying
            elif self._bars_this_throw(state, in_the_way, square):
                cost = self._distance(here, square) - codes.FAR
            else:
                continue
            if cost < best_cost:
                best, best_cost = code, cost
        return best

    def _bars_this_throw(self, state: IrelandState, in_the_way: int, square: int) -> bool:
        if state.passes_blocks() or self._distance(state.token[state.seat], square) > state.total:
            return False
        for block in range(self.state.block_count):
            if self.state.block[block] == square:
                return in_the_way >> block & 1 == 1
        return False

    def _best_entry(self, state: IrelandState) -> int:
        one, other = state.entry[state.seat], state.exit[state.seat]
        self._plan(state.hand[state.seat], other, one)
        from_other = self._cost_from(other, self.left, _BLOCK_STEPS)
        self._plan(state.hand[state.seat], one, other)
        return codes.ENTER + (one if self._cost_from(one, self.left, _BLOCK_STEPS) <= from_other else other)

    def _leader(self, state: IrelandState) -> int:
        leader, fewest = codes.NOBODY, codes.FAR
        for seat in range(state.players):
            if seat != state.seat and state.hand_size[seat] < fewest:
                leader, fewest = seat, state.hand_size[seat]
        return leader

    def _best_by_trial(self, state: IrelandState) -> int:
        """Play each action on a copy. Of those that leave the shortest tour, pick on the leader, or else pass."""
        seat = state.seat
        self.state = trial = state.clone()
        preferred = state.card_event() + self._leader(state) if state.step == codes.SENDING else codes.PASS
        best, best_cost = codes.PASS, 4 * codes.FAR
        for index in range(state.count_legal()):
            code = state.choices[index]
            if state.step == codes.TURN_END and codes.verb_of(code) == codes.CLEAR:
                continue
            outlook.try_out(trial, state, code)
            self._plan(trial.hand[seat], trial.token[seat], trial.exit[seat])
            cost = self._cost_from(trial.token[seat], self.left, _BLOCK_STEPS)
            cost += _TURN_STEPS * (trial.turns_owed_in(trial.owing, seat) - trial.again + trial.hand_size[seat])
            if trial.over:
                cost = -codes.FAR if trial.winner == seat else codes.FAR
            if cost < best_cost or (cost == best_cost and code == preferred):
                best, best_cost = code, cost
        return best

    def _best_block(self, state: IrelandState, here: int) -> int:
        """Choose the square nearest to an opponent, among those that are off this player's own tour."""
        self.way[0] = here
        legs = 0
        left = self.left
        while legs == 0 or self.first != self.tour.count:
            self._cost_from(self.way[legs], left, 0)
            left &= ~(1 << self.first)
            legs += 1
            self.way[legs] = self.tour.stop[self.first]
        best, best_cost = codes.PASS, 4 * codes.FAR
        for index in range(state.count_legal()):
            square = codes.argument_of(state.choices[index])
            cost = 0 if state.setting_up else codes.FAR
            for seat in range(state.players):
                if seat != state.seat and state.token[seat] != codes.NOWHERE and state.token[seat] != square:
                    cost = min(cost, self._distance(state.token[seat], square))
            if state.setting_up:
                cost = -self._distance(here, square)
            if cost < best_cost:
                cost += codes.FAR * self._near_way(legs, square)
                if cost < best_cost:
                    best, best_cost = state.choices[index], cost
        return best

    def _near_way(self, legs: int, square: int) -> bool:
        for leg in range(legs):
            start, end = self.way[leg], self.way[leg + 1]
            if self._distance(start, square) + self._distance(end, square) <= self._distance(start, end) + 2:
                return True
        return False


# What things are worth, in turns.
_KEPT_CARD = 1.0
_LIFTING = 0.7
_WORTH_CLEARING = 0.4
_STEP = 0.15
_STOP = 0.45  # the part of a throw that is lost at a town


class ExpertPlayer(Strategy):
    """Judges a move by the chance of winning the race, so it takes more Chance cards when it is behind.

    `Forecast` says how far it has to go, and `Survey` how far the others have.
    """

    def __init__(self) -> None:
        Strategy.__init__(self)
        self.atlas: Atlas | None = None
        self.surveyed_in = codes.NOBODY

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        opening = state
        if opening.atlas is not self.atlas:
            self.atlas = opening.atlas
            self.forecast = Forecast(opening.atlas)
            self.survey = Survey(opening.atlas)
            self.outlook = Outlook(opening.atlas)
        self.forecast.exit = self.surveyed_in = codes.NOBODY
        self.survey.begin(seed)

    def decide(self, masked: IrelandState) -> int:
        state = masked
        if state.step == codes.ENTERING:
            return self._best_entry(state)
        if state.step == codes.BEFORE_THROW:
            return codes.PASS
        if state.step == codes.LIFTING:
            return state.nth_legal(0)  # lifting costs nothing, since the block can be put back
        self.survey.watch(state)
        is_moving = codes.is_move(state.step)
        if self.surveyed_in != state.turns * 2 + is_moving:
            self.surveyed_in = state.turns * 2 + is_moving
            self.survey.update(state)
        if is_moving:
            return self._best_move(state)
        if outlook.is_about_card(state):
            return self._best_by_trial(state)
        if state.step == codes.SENDING:
            return codes.SEND + self._best_to_send(state, state.card)
        return self._clear_or_keep(state) if state.step == codes.TURN_END else self._best_block(state)

    def _best_entry(self, state: IrelandState) -> int:
        hand = state.hand[state.seat]
        one = state.entry[state.seat]
        other = state.exit[state.seat]
        self.forecast.update(state.blocked, hand, other, one)
        from_other = self.forecast.turns_from(other, 0)
        self.forecast.update(state.blocked, hand, one, other)
        return codes.ENTER + (one if self.forecast.turns_from(one, 0) <= from_other else other)

    # Moving.

    def _best_move(self, state: IrelandState) -> int:
        seat = state.seat
        here = state.token[state.seat]
        self.forecast.update(state.blocked, state.hand[seat], here, state.exit[seat])
        best = self._best_without_clearing(state)
        best_chance = self._chance_after(state, best, 0)
        if state.step == codes.MOVING and state.keeping[seat] and not state.passes_blocks():
            for block in range(state.block_count):
                square = state.block[block]
                state.take_block(square)
                chance = self._chance_after(state, self._best_without_clearing(state), _WORTH_CLEARING)
                state.put_block(block, square)
                if chance > best_chance:
                    best, best_chance = codes.CLEAR + square, chance
        return best

    def _best_without_clearing(self, state: IrelandState) -> int:
        best, best_chance = codes.PASS, -1.0
        for index in range(state.count_legal()):
            code = state.choices[index]
            # The `clear` of a block that is taken off for a trial has no square, and is weighed as staying put.
            if codes.verb_of(code) != codes.CLEAR:
                chance = self._chance_after(state, code, 0)
                if chance > best_chance:
                    best, best_chance = code, chance
        return best

    def _turns_from(self, square: int, waits: int) -> float:
        return self.forecast.turns_from(square, waits) / float(codes.TURN)

    def _chance_after(self, state: IrelandState, code: int, cost: float) -> float:
        """Return the chance of winning after a move, a wait or a pass, if that also costs `cost` turns."""
        atlas = state.atlas
        here = state.token[state.seat]
        square = codes.argument_of(code)
        if codes.verb_of(code) != codes.MOVE:
            waits = state.waited[state.seat] + 1 if code == codes.WAIT else 0
            return self._chance(state, self._turns_from(here, waits) + cost, codes.NOBODY, 0)
        if not state.hand[state.seat] and square == self.forecast.exit:
            return 2.0 - cost
        if state.step == codes.MOVING and state.passes_blocks():
            for block in range(state.block_count):
                at = state.block[block]
                if at != here and atlas.distance(here, at) + atlas.distance(at, square) == atlas.distance(here, square):
                    cost -= _LIFTING
        if state.step == codes.MOVING and atlas.colour[square] == codes.BLUE:
            self.outlook.update(state, state.seat, square)
            return self._chance_on_blue(state, self._turns_from(square, 0), cost)
        return self._chance(state, self._turns_from(square, 0) + cost, codes.NOBODY, 0)

    def _chance_on_blue(self, state: IrelandState, turns: float, cost: float) -> float:
        """Return the mean chance of winning, over the cards that could be drawn."""
        total, count = 0.0, 0
        for kind in range(state.atlas.kinds):
            if state.could_be_top(kind):
                copies = max(state.unseen[kind], 1)
                is_sent = self.survey.outlook.sends_to[kind] != codes.NOWHERE
                sent = self._best_to_send(state, kind) if is_sent else codes.NOBODY
                total += copies * self._chance(state, self._turns_after_card(kind, turns) + cost, sent, kind)
                count += copies
        return total / count if count else self._chance(state, turns + cost, codes.NOBODY, 0)

    def _turns_after_card(self, kind: int, turns: float) -> float:
        card = self.outlook
        if card.goes_to[kind] != codes.NOWHERE:
            turns = self._turns_from(card.goes_to[kind], 0)
        return turns - card.turns[kind] - _KEPT_CARD * card.kept[kind] - _STEP * card.steps[kind]

    def _chance(self, state: IrelandState, turns: float, sent: int, card: int) -> float:
        """Return the chance of winning with this many turns to go, if this card moves the rival who is `sent`.

        The less of the race is left, the surer a lead is.
        """
        odds_against = 0.0
        for seat in range(state.players):
            if seat != state.seat:
                steps = self.survey.steps_left[seat]
                if seat == sent:
                    steps = self.survey.steps_if_sent[seat * codes.MAX_KINDS + card]
                theirs = steps * _STEP + _STOP * (state.hand_size[seat] + 1) + state.turns_owed_in(state.owing, seat)
                scale = 0.7 + 0.06 * (theirs + self.survey.steps_left[state.seat] * _STEP)
                odds_against += evaluation.exponential((turns - theirs + 0.5) / scale)
        return 1 / (1 + odds_against)

    def _best_to_send(self, state: IrelandState, card: int) -> int:
        survey = self.survey
        best = codes.NOBODY
        best_harm = 0.0
        for seat in range(state.players):
            harm = survey.threat[seat] * (survey.steps_if_sent[seat * codes.MAX_KINDS + card] - survey.steps_left[seat])
            if seat != state.seat and (best == codes.NOBODY or harm > best_harm):
                best, best_harm = seat, harm
        return best

    def _best_by_trial(self, state: IrelandState) -> int:
        """Play each action on a copy, and take the one that leaves the best chance."""
        seat = state.seat
        trial = state.clone()
        best, best_chance = codes.PASS, -1.0
        for index in range(state.count_legal()):
            code = state.choices[index]
            verb = codes.verb_of(code)
            if state.step == codes.TURN_END and verb == codes.CLEAR:
                continue
            outlook.try_out(trial, state, code)
            self.forecast.update(state.blocked, trial.hand[seat], trial.token[seat], trial.exit[seat])
            turns = self._turns_from(trial.token[seat], 0) + trial.turns_owed_in(trial.owing, seat) - trial.again
            if verb == codes.CLEAR or verb == codes.REMOVE:
                turns += _STEP * self.survey.worth[codes.argument_of(code)]
            elif verb == codes.USE:
                turns += _WORTH_CLEARING
            is_sent = trial.rival != codes.NOBODY and self.survey.outlook.sends_to[trial.card] != codes.NOWHERE
            chance = self._chance(trial, turns, trial.rival if is_sent and code else codes.NOBODY, trial.card)
            if trial.over:
                chance = 1.0 if trial.winner == seat else 0.0
            if chance > best_chance:
                best, best_chance = code, chance
        return self._clear_or_keep(state) if best == codes.PASS and state.step == codes.TURN_END else best

    # Blocking.

    def _best_block(self, state: IrelandState) -> int:
        best, best_worth = codes.NOBODY, 0.0
        for index in range(state.count_legal()):
            worth = self.survey.worth[codes.argument_of(state.choices[index])]
            if best == codes.NOBODY or worth > best_worth:
                best, best_worth = state.choices[index], worth
        return best

    def _clear_or_keep(self, state: IrelandState) -> int:
        """Save a kept card for a throw that a block would spoil, unless someone is close to winning."""
        if not state.keeping[state.seat] or not state.block_count:
            return codes.PASS
        nearest = 1e9
        gain = 0.0
        idlest = state.block[0]
        for seat in range(state.players):
            nearest = min(nearest, self.survey.steps_left[seat])
        for block in range(state.block_count):
            if self.survey.worth[state.block[block]] < self.survey.worth[idlest]:
                idlest = state.block[block]
        for red in range(state.atlas.reds):
            if not state.blocked[state.atlas.red_squares[red]]:
                gain = max(gain, self.survey.worth[state.atlas.red_squares[red]] - self.survey.worth[idlest])
        return codes.CLEAR + idlest if gain > 1 and gain * 4 > nearest else codes.PASS


_GUESSES = 400  # how many hands one survey deals, to all the opponents together
_LATER_LEG = 0.75  # a block may have been moved by the time that a later leg is travelled


class Survey:
    """Finds where a block would cost the opponents most, and this player least.

    It guesses the opponents' hands, and weighs each guess by how well it explains the way their token has been moving.
    It then adds up the delay that a block on each red square would cause along those tours.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.detours = Detours(atlas)
        self.outlook = Outlook(atlas)
        self.tour = TourPlanner(5)
        self.source = QuickSource(0)
        if not native.COMPILED:
            self.worth = native.zero_floats(codes.MAX_SQUARES)  # what a block on each square is worth, in steps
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
        """Note each token's anchor: where it was first seen after it last returned a card or a card moved it."""
        for seat in range(state.players):
            token = state.token[seat]
            size = state.hand_size[seat]
            if token != codes.NOWHERE:
                if size != self.last_size[seat] or self.atlas.distance(token, self.last_seen[seat]) > codes.MAX_STEPS:
                    self.anchor[seat] = token
                self.last_seen[seat] = token
                self.last_size[seat] = size

    def update(self, state: IrelandState) -> None:
        """Fill `worth`, `threat`, `steps_left` and `steps_if_sent`."""
        self.start(state)
        for _ in range(_GUESSES // (state.players - 1)):
            state.redeal(self.source)
            self.add_deal(state)
            state.hide()
        self.finish(state)

    def start(self, state: IrelandState) -> None:
        atlas = self.atlas
        me = state.seat
        self.outlook.update(state, me, state.entry[me] if state.token[me] == codes.NOWHERE else state.token[me])
        for seat in range(state.players):
            self.belief[seat] = self.steps_left[seat] = 0
            for kind in range(atlas.kinds):
                self.steps_if_sent[seat * codes.MAX_KINDS + kind] = 0
            for red in range(atlas.reds):
                self.delay[seat * codes.MAX_SQUARES + red] = 0
        self._follow(state, me)

    def add_deal(self, state: IrelandState) -> None:
        for seat in range(state.players):
            if seat != state.seat:
                self._follow(state, seat)

    def finish(self, state: IrelandState) -> None:
        atlas = self.atlas
        me = state.seat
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
        atlas = self.atlas
        tour = self.tour
        here = state.token[seat]
        here = state.entry[seat] if here == codes.NOWHERE else here
        tour.choose(atlas, state.hand[seat], 5, here, state.exit[seat])
        tour.solve_in_steps(atlas)
        left = tour.everything()
        weight = 1.0
        steps = tour.steps_from(atlas, here, left)
        unplanned = 10 * (state.hand_size[seat] - tour.count)
        if state.token[seat] != codes.NOWHERE:
            wasted = atlas.distance(self.anchor[seat], here) + steps - tour.steps_from(atlas, self.anchor[seat], left)
            weight = 1 / (1 + wasted * wasted * wasted / 64.0)
        self.belief[seat] += weight
        self.steps_left[seat] += weight * (steps + unplanned)
        for kind in range(atlas.kinds):
            if self.outlook.sends_to[kind] != codes.NOWHERE:
                steps = tour.steps_from(atlas, self.outlook.sends_to[kind], left)
                self.steps_if_sent[seat * codes.MAX_KINDS + kind] += weight * (steps + unplanned)
        for _ in range(tour.count + 1):
            tour.steps_from(atlas, here, left)
            table = self.detours.to(tour.stop[tour.first])
            delays, row = table, here * self.detours.width  # compiled, this is a pointer
            for red in range(atlas.reds):
                self.delay[seat * codes.MAX_SQUARES + red] += weight * delays[row + red]
            here = tour.stop[tour.first]
            left = left & ~(1 << tour.first)
            weight = weight * _LATER_LEG
