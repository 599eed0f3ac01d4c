"""The player of the bot `master`: how it weighs a position, and how it guesses the opponents' hands."""

import json
from pathlib import Path

from dicecourt.core.engine import evaluation
from dicecourt.core.engine.evaluation import EngineJudge
from dicecourt.core.engine.random_source import QuickSource
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.outlook import Outlook
from dicecourt.games.ireland.players import ExpertPlayer, GreedyPlayer
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.games.ireland.tours import QuickForecast, TourPlanner
from dicecourt.support import bitsets, native

_WEIGHTS = Path(__file__).with_name("master-weights.json")  # fitted to games of `reply`; they must never change
_MEASURES = 12  # for each seat. Each gives two terms: one as it is, and one scaled by how near the end is.
_DRAWING, _LIFTING, _WAITING = 450, 600, 350  # what `reply` takes them to be worth, in thousandths of a turn


class RaceJudge(EngineJudge):
    """Gives each seat's chance of winning the race, from a few measures of what it still has to do.

    The chances are a softmax of each seat's weighted terms. Until all the cards are dealt they are even.
    """

    def __init__(self, atlas: Atlas) -> None:
        EngineJudge.__init__(self, "master")
        weights = json.loads(_WEIGHTS.read_text(encoding="utf-8"))
        self.atlas = atlas
        self.forecast = QuickForecast(atlas)
        self.greedy = GreedyPlayer()
        self.outlook = Outlook(atlas)
        self.scratch: IrelandState | None = None
        self.urgency = 0.0
        if not native.COMPILED:
            self.weight = native.zero_floats(2 * _MEASURES)
            self.measure = native.zero_floats(codes.MAX_PLAYERS * _MEASURES)
        for index in range(2 * _MEASURES):
            self.weight[index] = weights[index]

    def weigh(self, state: IrelandState) -> None:
        position = state
        position = self._after_moving(position)
        if position.over or position.is_dealing():
            for seat in range(position.players):
                self.chance[seat] = position.scores()[seat] if position.over else 1.0 / position.players
            return
        self._measure_all(position)
        best = -1e9
        total = 0.0
        for seat in range(position.players):
            strength = 0.0
            for index in range(_MEASURES):
                weight = self.weight[index] + self.urgency * self.weight[_MEASURES + index]
                strength += weight * self.measure[seat * _MEASURES + index]
            self.chance[seat] = strength
            best = max(best, strength)
        for seat in range(position.players):
            self.chance[seat] = evaluation.exponential(self.chance[seat] - best)
            total += self.chance[seat]
        for seat in range(position.players):
            self.chance[seat] /= total

    def _after_moving(self, state: IrelandState) -> IrelandState:
        """Return the position after `reply` has made any move that a throw or a card has left pending."""
        if not self._owes_move(state):
            return state
        if self.scratch is None:
            self.scratch = state.clone()
        self.scratch.copy_from(state)
        while self._owes_move(self.scratch):
            self.scratch.push(self.scratch.nth_legal(0) if self.scratch.chance else self.reply(self.scratch))
        return self.scratch

    def _owes_move(self, state: IrelandState) -> bool:
        step = state.turn_step()
        return not state.over and (step == codes.MOVING or codes.is_card_step(step))

    def _measure_all(self, state: IrelandState) -> None:
        forecast = self.forecast
        nearest = 1e9
        forecast.see_blocks(state)
        step = state.turn_step()
        has_moved = step in (codes.LIFTING, codes.DRAWING, codes.TURN_END)
        next_seat = state.starter if state.setting_up else state.seat
        next_seat += has_moved and not state.again
        for seat in range(state.players):
            at = seat * _MEASURES
            square = self._plan(state, seat)
            forecast.itemise(square)
            place = (seat + state.players - next_seat) % state.players
            turns = forecast.open_turns / float(codes.TURN)
            is_lifting = seat == state.seat and step == codes.LIFTING
            draws = seat == state.seat and (
                step == codes.DRAWING or (is_lifting and self.atlas.colour[square] == codes.BLUE)
            )
            self.measure[at] = turns
            self.measure[at + 1] = forecast.next_delay
            self.measure[at + 2] = forecast.later_delay
            self.measure[at + 3] = state.hand_size[seat]
            self.measure[at + 4] = 0 if step == codes.START_THROW else place / float(state.players)
            self.measure[at + 5] = state.turns_owed_in(state.owing, seat)
            self.measure[at + 6] = state.keeping[seat]
            self.measure[at + 7] = state.waited[seat] if forecast.next_delay else 0
            self.measure[at + 8] = native.count_bits(state.liftable) if is_lifting else 0
            self.measure[at + 9] = draws
            self.measure[at + 10] = self._setback(state, square) / float(codes.TURN) if draws else 0
            self.measure[at + 11] = min(forecast.next_delay + forecast.later_delay, 8) if state.keeping[seat] else 0
            unplanned = state.hand_size[seat] - forecast.tour.count
            self.measure[at] += 1.5 * unplanned
            nearest = min(nearest, self.measure[at] + 0.1 * (forecast.next_delay + forecast.later_delay))
        self.urgency = 4 / (2 + nearest)

    def _plan(self, state: IrelandState, seat: int) -> int:
        """Plan this seat's tour, and return its start: the token's square or, until it enters, the better port."""
        forecast = self.forecast
        hand = state.hand[seat]
        entry, exit = state.entry[seat], state.exit[seat]
        if state.token[seat] != codes.NOWHERE:
            forecast.plan(hand, state.token[seat], exit)
            return state.token[seat]
        forecast.plan(hand, exit, entry)
        backwards = forecast.cost_from(exit)
        forecast.plan(hand, entry, exit)
        if forecast.cost_from(entry) <= backwards:
            return entry
        forecast.plan(hand, exit, entry)
        return exit

    def _setback(self, state: IrelandState, square: int) -> int:
        """Return the mean cost, to the planned tour, of being carried off by the next Chance card."""
        self.outlook.update(state, state.seat, square)
        here = self.forecast.cost_from(square)
        total = 0
        count = 0
        for kind in range(self.atlas.kinds):
            if state.could_be_top(kind):
                copies = max(state.unseen[kind], 1)
                count += copies
                if self.outlook.goes_to[kind] != codes.NOWHERE:
                    total += copies * (self.forecast.cost_from(self.outlook.goes_to[kind]) - here)
        return int(total / float(max(count, 1)))

    def reply(self, state: IrelandState) -> int:
        """Return the move that leaves the fewest turns. All other decisions are `greedy`'s."""
        position = state
        if position.count_legal() == 1:
            return position.choices[0]
        is_moving = codes.is_move(position.step)
        if not is_moving or position.keeping[position.seat]:
            self.greedy.begin(position, position.seat, 0)  # so that no earlier plan bears on the answer
            best = self.greedy.decide(position)
            if not is_moving or codes.verb_of(best) == codes.CLEAR:
                return best
        self.forecast.see_blocks(position)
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
        atlas = self.atlas
        here = state.token[state.seat]
        square = codes.argument_of(code)
        if codes.verb_of(code) != codes.MOVE:
            return self.forecast.cost_from(here) - (_WAITING * (state.waited[state.seat] + 1) if code else 0)
        if not state.hand[state.seat] and square == state.exit[state.seat]:
            return -codes.FAR * codes.TURN
        cost = self.forecast.cost_from(square)
        if state.step == codes.MOVING and atlas.colour[square] == codes.BLUE:
            cost += self._setback(state, square) - _DRAWING
        if state.step == codes.MOVING and state.passes_blocks():
            for block in range(state.block_count):
                at = state.block[block]
                if at != here and atlas.distance(here, at) + atlas.distance(at, square) == atlas.distance(here, square):
                    cost -= _LIFTING
        return cost


_DEALS = 64  # how many deals the last candidates are judged on
_FIRST_DEALS = 8
_MAX_CANDIDATES = 48


class MasterPlayer(ExpertPlayer):
    """Moves as `expert` does, and lets the judge choose where blocks go and whom to send.

    The candidates are all judged on the same likely deals. The worse half is dropped whenever the deals are doubled.
    """

    def __init__(self) -> None:
        ExpertPlayer.__init__(self)
        self.guessed_in = codes.NOBODY
        if not native.COMPILED:
            self.total = native.zero_floats(codes.MAX_SQUARES + 1)

    def begin(self, state: IrelandState, seat: int, seed: int) -> None:
        opening = state
        if opening.atlas is not self.atlas:
            self.judge = RaceJudge(opening.atlas)
            self.guesser = HandGuesser(opening.atlas, _GUESSES, _DEALS)
        ExpertPlayer.begin(self, state, seat, seed)
        self.guesser.begin(seed)
        self.guessed_in = codes.NOBODY
        self.trial = opening.clone()

    def decide(self, masked: IrelandState) -> int:
        state = masked
        self.guesser.watch(state)
        if not codes.is_placing(state.step) and state.step != codes.SENDING:
            return ExpertPlayer.decide(self, state)
        if self.guessed_in != state.turns:
            self.guessed_in = codes.NOBODY if state.setting_up and state.blocks_due[state.seat] == 1 else state.turns
            self.guesser.guess(state)
        candidates = state.legal_codes()
        if len(candidates) > _MAX_CANDIDATES:
            candidates = self._nearest_to_rivals(state, candidates)
        for code in candidates:
            self.total[_slot(code)] = 0
        done, deals = 0, _FIRST_DEALS
        while deals <= _DEALS and len(candidates) > 1:
            ranked = []
            for code in candidates:
                self.total[_slot(code)] += self._chances_after(state, code, done, deals)
                ranked.append((-self.total[_slot(code)], code))
            ranked.sort()
            candidates = [pair[1] for pair in ranked[: (len(ranked) + 1) // 2]]
            done, deals = deals, 2 * deals
        return candidates[0]

    def _nearest_to_rivals(self, state: IrelandState, candidates: list[int]) -> list[int]:
        """Keep the work within bounds where blocks may go on very many squares."""
        ranked = []
        for code in candidates:
            nearest = codes.FAR
            for seat in range(state.players):
                if seat != state.seat and state.token[seat] != codes.NOWHERE:
                    nearest = min(nearest, state.atlas.distance(state.token[seat], codes.argument_of(code)))
            ranked.append((nearest, code))
        ranked.sort()
        return [pair[1] for pair in ranked[:_MAX_CANDIDATES]]

    def _chances_after(self, state: IrelandState, code: int, first: int, last: int) -> float:
        """Return the sum of this player's chances after an action, over the deals from `first` up to `last`."""
        trial = self.trial
        total = 0.0
        for index in range(first, last):
            trial.copy_from(state)
            self.guesser.deal(trial, index * 37 % _DEALS)  # out of order, since neighbouring deals are alike
            trial.push(code)
            self.judge.weigh(trial)
            total += self.judge.chance[state.seat]
        return total


def _slot(code: int) -> int:
    """Return a place for each action of one decision. Only `pass` can have the argument of another, 0."""
    return codes.argument_of(code) if code else codes.MAX_SQUARES


_GUESSES = 1500  # how many hands are dealt, to all the opponents together
_STRETCHES = 8  # how many are remembered for each seat
_DOUBT = 4.0  # the steps of progress that make a hand e times as likely


class HandGuesser:
    """Guesses the opponents' hands. A hand is the likelier, the more a token's travels have shortened its tour.

    The travels are split into stretches wherever a Chance card may have carried the token off. A stretch is two
    marks, for its start and its end. A mark holds a square, and the towns that had been returned by then.
    """

    def __init__(self, atlas: Atlas, guesses: int, count: int) -> None:
        self.atlas = atlas
        self.guesses = guesses
        self.count = count
        self.tour = TourPlanner(codes.PLANNED)
        self.source = QuickSource(0)
        if not native.COMPILED:
            self.marks = native.zeros(codes.MAX_PLAYERS)
            self.square = native.zeros(codes.MAX_PLAYERS * 2 * _STRETCHES)
            self.returned = native.zeros(codes.MAX_PLAYERS * 2 * _STRETCHES)
            self.hand = native.zeros(codes.MAX_GUESSES)
            self.entry = native.zeros(codes.MAX_GUESSES)
            self.exit = native.zeros(codes.MAX_GUESSES)
            self.belief = native.zero_floats(codes.MAX_GUESSES)
            self.chosen = native.zeros(codes.MAX_GUESSES)

    def begin(self, seed: int) -> None:
        self.source.counter = seed
        for seat in range(codes.MAX_PLAYERS):
            self.marks[seat] = 0

    def watch(self, state: IrelandState) -> None:
        for seat in range(state.players):
            token = state.token[seat]
            first = seat * 2 * _STRETCHES
            if token == codes.NOWHERE:
                continue
            if not self.marks[seat]:
                self._start_stretch(seat, state.entry[seat], 0)
            last = self.square[first + self.marks[seat] - 1]
            has_landed = token != last and codes.is_in(self.atlas.landings, token)
            if has_landed or self.atlas.distance(token, last) > codes.MAX_STEPS:
                self._start_stretch(seat, token, state.returned[seat])
            at = first + self.marks[seat] - 1
            self.square[at] = token
            self.returned[at] = state.returned[seat]

    def _start_stretch(self, seat: int, square: int, returned: int) -> None:
        self.marks[seat] = min(self.marks[seat] + 2, 2 * _STRETCHES)
        at = seat * 2 * _STRETCHES + self.marks[seat] - 2
        self.square[at] = self.square[at + 1] = square
        self.returned[at] = self.returned[at + 1] = returned

    def guess(self, state: IrelandState) -> None:
        """Deal many hands in a masked state, and choose `count` for each opponent in proportion to belief."""
        each = self.guesses // (state.players - 1)
        for index in range(each):
            state.redeal(self.source)
            for rival in range(state.players - 1):
                seat = (state.seat + 1 + rival) % state.players
                at = rival * each + index
                self.hand[at] = state.hand[seat]
                self.entry[at], self.exit[at] = state.entry[seat], state.exit[seat]
                self.belief[at] = self._likelihood(state, seat)
                if index:
                    self.belief[at] += self.belief[at - 1]  # a running total
            state.hide()
        for rival in range(state.players - 1):
            at = rival * each
            total = self.belief[rival * each + each - 1]
            for index in range(self.count):
                while self.belief[at] < total * (index + 0.5) / self.count:
                    at += 1
                self.chosen[rival * self.count + index] = at

    def deal(self, state: IrelandState, index: int) -> None:
        """Give each opponent one of the chosen hands. Two may share a town, so the state is only fit to be judged."""
        for rival in range(state.players - 1):
            seat = (state.seat + 1 + rival) % state.players
            at = self.chosen[rival * self.count + index]
            state.hand[seat] = self.hand[at]
            state.entry[seat], state.exit[seat] = self.entry[at], self.exit[at]

    def _likelihood(self, state: IrelandState, seat: int) -> float:
        """Return how well the cards that this seat has been dealt explain its play."""
        return evaluation.exponential(self._progress(state, seat) / _DOUBT)

    def _progress(self, state: IrelandState, seat: int) -> int:
        if not self.marks[seat]:
            return 0
        tour = self.tour
        progress = 0
        towns = bitsets.union(state.hand[seat], state.returned[seat])
        tour.choose(self.atlas, towns, codes.PLANNED, state.token[seat], state.exit[seat])
        tour.solve_in_steps(self.atlas)
        for mark in range(self.marks[seat]):
            at = seat * 2 * _STRETCHES + mark
            left = 0
            for stop in range(tour.count):
                if not bitsets.has(self.returned[at], tour.stop[stop]):
                    left |= 1 << stop
            steps = tour.steps_from(self.atlas, self.square[at], left)
            progress += -steps if mark % 2 else steps
        return progress
