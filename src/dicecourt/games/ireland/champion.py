"""The player of the bot `champion`, and how it reads its rivals' hands."""

from dicecourt.core.engine.player import Strategy
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland import codes, judge
from dicecourt.games.ireland.judge import IrelandJudge
from dicecourt.games.ireland.master import HandGuesser
from dicecourt.games.ireland.players import Survey
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.games.ireland.tours import Detours, QuickForecast
from dicecourt.support import bitsets, native

# How likely a hand is, by the steps that a move wasted on its tour, and by those that a block adds to it. These are
# smoothed from a conditional logit, which told the true hands of `expert`, `champion` and `greedy` from random ones.
_BY_WASTE = 1, 0.25, 0.2, 0.18, 0.16, 0.15, 0.14, 0.12, 0.04, 0.025
_BY_DELAY = 1, 0.3, 0.06, 0.04, 0.02, 0.015, 0.015, 0.015, 0.01, 0.01
_MOST_STEPS = 9  # that those tell apart


class HandReader(HandGuesser):
    """Takes each move that a rival makes, and each block that it places, as a clue to its hand.

    A hand is the less likely, the more steps the move wasted on that hand's tour, or the more the block delays it.
    """

    def __init__(self, atlas: Atlas, guesses: int, count: int) -> None:
        HandGuesser.__init__(self, atlas, guesses, count)
        self.forecast = QuickForecast(atlas)
        self.detours = Detours(atlas)
        self.own_block = codes.NOWHERE  # where this player has just put one, which is no clue
        if not native.COMPILED:
            self.by_waste = native.zero_floats(_MOST_STEPS + 1)
            self.by_delay = native.zero_floats(_MOST_STEPS + 1)
            self.last_token = native.zeros(codes.MAX_PLAYERS)
            self.last_returned = native.zeros(codes.MAX_PLAYERS)
            self.last_block = native.zeros(codes.MAX_BLOCKS)
            self.clues = native.zeros(codes.MAX_PLAYERS)  # how many each seat has given; the oldest are overwritten
            room = codes.MAX_PLAYERS * codes.MAX_CLUES
            self.clue_square = native.zeros(room)  # where the token stood, or NOWHERE before it entered
            self.clue_returned = native.zeros(room)
            self.clue_red = native.zeros(room)  # which red square got the block, or NOWHERE for a move
            self.clue_best = native.zeros(room)  # the most steps that a move gained towards any town
            self.steps_before = native.zeros(room * codes.MAX_TOWNS)  # to each town, with the blocks as they were then
            self.steps_after = native.zeros(room * codes.MAX_TOWNS)
        for steps in range(_MOST_STEPS + 1):
            self.by_waste[steps], self.by_delay[steps] = _BY_WASTE[steps], _BY_DELAY[steps]

    def begin(self, seed: int) -> None:
        self.source.counter = seed
        for seat in range(codes.MAX_PLAYERS):
            self.clues[seat] = 0
            self.last_token[seat] = codes.NOWHERE
        for block in range(codes.MAX_BLOCKS):
            self.last_block[block] = codes.NOWHERE

    def watch(self, state: IrelandState) -> None:
        self.forecast.see_blocks(state)
        for seat in range(state.players):
            start, end = self.last_token[seat], state.token[seat]
            start = state.entry[seat] if start == codes.NOWHERE else start
            if seat != state.seat and end != codes.NOWHERE and end != start:
                was_carried = codes.is_in(self.atlas.landings & ~state.returned[seat], end)
                if not was_carried and self.atlas.distance(start, end) <= codes.MAX_STEPS:
                    self._note_move(seat, start, end)
            self.last_token[seat], self.last_returned[seat] = end, state.returned[seat]
        for block in range(state.block_count):
            square = state.block[block]
            if square != self.last_block[block] and square != codes.NOWHERE and square != self.own_block:
                placer = self._placer(state, block)
                if placer != codes.NOBODY and self.atlas.colour[square] == codes.RED:
                    self._note_block(placer, state.token[placer], square)
            self.last_block[block] = square
        self.own_block = codes.NOWHERE

    def _placer(self, state: IrelandState, block: int) -> int:
        """Return the rival who has just placed this block, or NOBODY if that is not certain."""
        if state.setting_up:
            seat = (state.starter + block) % state.players
            return codes.NOBODY if seat == state.seat else seat
        return 1 - state.seat if state.players == 2 else codes.NOBODY

    def _new_clue(self, seat: int, square: int, red: int) -> int:
        clue = seat * codes.MAX_CLUES + self.clues[seat] % codes.MAX_CLUES
        self.clues[seat] += 1
        self.clue_square[clue], self.clue_red[clue] = square, red
        self.clue_returned[clue] = self.last_returned[seat] if square != codes.NOWHERE else 0
        return clue

    def _note_move(self, seat: int, start: int, end: int) -> None:
        clue = self._new_clue(seat, start, codes.NOWHERE)
        row = clue * codes.MAX_TOWNS
        self.clue_best[clue] = 0
        for town in range(self.atlas.towns):
            self.steps_before[row + town] = self.forecast.steps_to(town, start)
            self.steps_after[row + town] = self.forecast.steps_to(town, end)
            gain = self.steps_before[row + town] - self.steps_after[row + town]
            self.clue_best[clue] = max(self.clue_best[clue], gain)

    def _note_block(self, seat: int, token: int, square: int) -> None:
        for red in range(self.atlas.reds):
            if self.atlas.red_squares[red] == square:
                self._new_clue(seat, token, red)

    def _likelihood(self, state: IrelandState, seat: int) -> float:
        if not self.clues[seat]:
            return 1
        tour = self.tour
        token = state.entry[seat] if state.token[seat] == codes.NOWHERE else state.token[seat]
        towns = bitsets.union(state.hand[seat], state.returned[seat])
        tour.choose(self.atlas, towns, codes.PLANNED, token, state.exit[seat])
        tour.solve_in_steps(self.atlas)
        likelihood = 1.0
        first = seat * codes.MAX_CLUES
        for clue in range(first, first + min(self.clues[seat], codes.MAX_CLUES)):
            left = 0
            for stop in range(tour.count):
                left |= (not bitsets.has(self.clue_returned[clue], tour.stop[stop])) << stop
            if self.clue_red[clue] == codes.NOWHERE:
                likelihood *= self.by_waste[self._waste(clue, left)]
            else:
                start = state.entry[seat] if self.clue_square[clue] == codes.NOWHERE else self.clue_square[clue]
                likelihood *= self.by_delay[self._delay(start, left, self.clue_red[clue])]
        return likelihood

    def _waste(self, clue: int, left: int) -> int:
        """Return how many fewer steps a move gained on the tour than on the way to the town that it suited best."""
        tour = self.tour
        row = clue * codes.MAX_TOWNS
        for stop in range(tour.count + 1):
            tour.start[stop] = self.steps_before[row + tour.stop[stop]]
        before = tour.cheapest(left)
        for stop in range(tour.count + 1):
            tour.start[stop] = self.steps_after[row + tour.stop[stop]]
        return min(self.clue_best[clue] - before + tour.cheapest(left), _MOST_STEPS)

    def _delay(self, square: int, left: int, red: int) -> int:
        """Return the steps that a block on this red square adds to the tour."""
        tour = self.tour
        delay = 0
        while True:
            tour.steps_from(self.atlas, square, left)
            delay += self.detours.to(tour.stop[tour.first])[square * self.detours.width + red]
            if not left:
                return min(delay, _MOST_STEPS)
            square = tour.stop[tour.first]
            left &= ~(1 << tour.first)


_FEW = 24  # plans. Any more are the squares for a block
_CLOSE = 0.015  # in chances. A move that the judge puts further behind its best is not played on, to save time
_MOVES_PLAYED_ON = 3
_PLAYED_TURNS = 256  # for each of those, over all its play-outs
_PLAYED_SHARE = 0.4  # of a move's value. The rest is the judge's own, which has no noise from the dice


class ChampionPlayer(Strategy):
    """Weighs each plan on the same likely deals, and drops the worse half of the plans whenever the deals are doubled.

    A plan is an action, or a `clear` and its `block`. It deals the opponents `guesses` hands to find up to `deals`
    likely ones, and tries a block on the `blocks` squares that `expert` would like best.
    """

    def __init__(self, guesses: int, deals: int, blocks: int, weights: bytes = b"") -> None:
        Strategy.__init__(self)
        self.guesses = guesses
        self.deals = deals
        self.blocks = blocks
        self.weights = weights
        self.atlas: Atlas | None = None
        self.dice = QuickSource(0)

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        opening = state
        if opening.atlas is not self.atlas:
            self.atlas = opening.atlas
            self.judge = IrelandJudge(opening.atlas, self.weights)
            self.guesser = HandReader(opening.atlas, self.guesses, self.deals)
            self.survey = Survey(opening.atlas)
        self.guesser.begin(seed)
        self.survey.begin(seed)
        self.guessed_in = self.surveyed_in = codes.NOBODY
        self.trial = opening.clone()

    def watch(self, state: IrelandState) -> None:
        """Note where the tokens and the blocks are."""
        self.guesser.watch(state)
        self.survey.watch(state)

    def decide(self, masked: IrelandState) -> int:
        state = masked
        self.watch(state)
        if state.step == codes.BEFORE_THROW:
            return codes.PASS  # a kept card is best played once the throw is known
        if state.step == codes.LIFTING:
            return state.nth_legal(0)  # lifting costs nothing, since the block can be put back
        self._guess(state, codes.is_placing(state.step) or state.step == codes.TURN_END)
        if codes.is_placing(state.step):
            code = self._race(state, [(block,) for block in self._best_blocks(state)], self.deals)[0]
            self.guesser.own_block = codes.argument_of(code)
            return code
        if state.step == codes.MOVING:
            return self._best_move(state)[0]
        return self._race(state, self._plans(state), self.deals // 4)[0]

    def _best_move(self, state: IrelandState) -> tuple[int, ...]:
        """Let the judge rank the moves, and settle a close call by playing on from each."""
        plans = self._plans(state)
        if len(plans) == 1:  # the other legal actions are clears that can wait
            return plans[0]
        deals = self.deals // 16
        values = {plan: self._chances_after(state, plan, 0, deals, True) / deals for plan in plans}
        ranked = sorted(values, key=values.__getitem__, reverse=True)[:_MOVES_PLAYED_ON]
        close = [plan for plan in ranked if values[plan] > values[ranked[0]] - _CLOSE]
        if len(close) > 1:
            seed = self.guesser.source.word(0)
            for plan in close:
                values[plan] += _PLAYED_SHARE * (self._chances_a_round_later(state, plan, seed) - values[plan])
        return max(close, key=values.__getitem__)

    def _race(self, state: IrelandState, plans: list[tuple[int, ...]], most_deals: int) -> tuple[int, ...]:
        totals = dict.fromkeys(plans, 0.0)
        is_careful = len(plans) <= _FEW and self.deals >= 16  # the trainer's small player only glances
        done, deals = 0, max(most_deals // (8 if len(plans) <= _FEW else 32), 2)
        while deals <= max(most_deals, 4) and len(plans) > 1:
            for plan in plans:
                totals[plan] += self._chances_after(state, plan, done, deals, is_careful)
            plans = sorted(plans, key=totals.__getitem__, reverse=True)[: (len(plans) + 1) // 2]
            done, deals = deals, 2 * deals
        return plans[0]

    def _guess(self, state: IrelandState, is_about_blocks: bool) -> None:
        """Bring the deals up to date. Only a block is worth many guesses, since a move seldom depends on them."""
        guesses = self.guesses if is_about_blocks else self.guesses // 8
        if self.guessed_in != _moment(state) or self.guesser.guesses < guesses:
            self.guessed_in, self.guesser.guesses = _moment(state), guesses
            self.guesser.guess(state)

    def _plans(self, state: IrelandState) -> list[tuple[int, ...]]:
        if state.step == codes.OBEYING:
            return [(code,) for code in state.legal_codes()]
        plans: list[tuple[int, ...]] = [(code,) for code in state.legal_codes() if codes.verb_of(code) != codes.CLEAR]
        plans += [(clear,) for clear in judge.clears_for_throw(state)]
        if state.step == codes.TURN_END and state.keeping[state.seat] and state.block_count:
            clear = self._race(state, [(codes.CLEAR + square,) for square in state.blocked_squares()], self.deals // 8)
            moves: list[tuple[int, ...]] = [(clear[0], block) for block in self._best_blocks(state)]
            plans += [self._race(state, moves, self.deals // 4)] if moves else []
        return plans

    def _best_blocks(self, state: IrelandState) -> list[int]:
        """Return the blocks that are worth trying, with the one that would help most on an empty board first."""
        if self.surveyed_in != _moment(state):
            self.surveyed_in = _moment(state)
            self.survey.start(state)
            self.trial.copy_from(state)
            for index in range(self.deals):
                self.guesser.deal(self.trial, index)
                self.survey.add_deal(self.trial)
            self.survey.finish(state)
        free = [square for square in range(state.atlas.squares) if state.atlas.colour[square] == codes.RED]
        ranked = sorted([(-self.survey.worth[square], square) for square in free if not state.blocked[square]])
        return [codes.BLOCK + pair[1] for pair in ranked[: self.blocks]]

    def _chances_after(self, state: IrelandState, plan: tuple[int, ...], first: int, last: int, careful: bool) -> float:
        """Return the sum of this player's chances after a plan, over the deals from `first` up to `last`."""
        total = 0.0
        for index in range(first, last):
            trial = self._after(state, plan, index)
            if careful:
                self.judge.weigh(trial)
            else:
                self.judge.glance(trial)
            total += self.judge.chance[state.seat]
        return total

    def _chances_a_round_later(self, state: IrelandState, plan: tuple[int, ...], seed: int) -> float:
        """Return this player's mean chances after a plan and one more turn for each seat.

        One seed gives every plan the same dice. A play-out stops where a block is due, which the judge never places.
        """
        count = _PLAYED_TURNS // state.players
        total = 0.0
        for index in range(count):
            trial = self._after(state, plan, index)
            while not (trial.over or trial.turns > state.turns + state.players or codes.is_placing(trial.step)):
                if trial.chance:  # each turn's throw has a place of its own, or a card would shift the later ones
                    place = (index * _PLAYED_TURNS + trial.turns - state.turns) * 2 + (trial.step == codes.THROW)
                    self.dice.counter = seed + place
                trial.push(trial.draw(self.dice) if trial.chance else self.judge.reply(trial))
            self.judge.weigh(trial)
            total += self.judge.chance[state.seat]
        return total / count

    def _after(self, state: IrelandState, plan: tuple[int, ...], deal: int) -> IrelandState:
        trial = self.trial
        trial.copy_from(state)
        trial.is_only_refereed = True
        self.guesser.deal(trial, deal * 37 % self.deals)  # out of order, since neighbouring deals are alike
        for code in plan:
            trial.push(code)
        return trial


def _moment(state: IrelandState) -> int:
    """Return a number that changes whenever there may be something new to guess from."""
    moment = state.block_count if state.setting_up else codes.MAX_BLOCKS + state.turns
    for seat in range(state.players):
        moment += (state.token[seat] != codes.NOWHERE) - (0 if seat == state.seat else state.hand_size[seat])
    return moment + codes.MAX_TOWNS
