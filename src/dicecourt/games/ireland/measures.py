"""What Ireland's judge sees of a position: each player's way home, and what the next throws and cards can do to it.

Times are in thousandths of a turn.
"""

from dicecourt.core.engine import dice, evaluation
from dicecourt.core.engine.network import NetworkJudge
from dicecourt.games.ireland import codes, tours
from dicecourt.games.ireland.outlook import Outlook
from dicecourt.games.ireland.rules import Atlas, IrelandState
from dicecourt.games.ireland.tours import Detours, QuickForecast, TourPlanner
from dicecourt.support import bitsets, native

_UNPLANNED = 1500  # the time for each town that a tour leaves out
_WAITING = 350  # what one wait at a block gains
_LAST_THROWS = 5  # how far ahead the race is worked out throw by throw
_FORESEEN = 7  # how many of the coming Chance cards count


class Journey:
    """One player's cheapest way to the exit. It is worked out again only when the player or a block has moved."""

    def __init__(self, atlas: Atlas, forecast: QuickForecast, detours: Detours) -> None:
        self.atlas = atlas
        self.detours = detours
        self.forecast = forecast  # all the players share it, each with a tour of their own
        self.tour = TourPlanner(codes.PLANNED)
        self.outlook = Outlook(atlas)
        self.towns = self.hand = self.layout = 0
        self.exit = self.start = self.waited = codes.NOWHERE
        self.head_start = 0  # 1 if `start` is a town that the next throw is sure to reach
        if not native.COMPILED:
            self.unfinished = native.zeros(_LAST_THROWS + 1)  # in 256ths, the chance of that after so many throws
            self.setback = native.zeros(codes.MAX_KINDS)  # the time lost if each card carries the token off now
            self.way_back = native.zeros(codes.MAX_KINDS)  # the time from that card's town to the exit
            self.ends = native.zeros(codes.MAX_SQUARES)
            self.time_after = native.zeros(13)  # the time that is left after the best move with each total

    def plan(self, hand: int, near: int, exit: int) -> None:
        """Make `forecast` answer for this player."""
        self.forecast.tour = self.tour
        towns = tours.nearest(self.atlas, hand, codes.PLANNED, near)
        if towns != self.towns or exit != self.exit or self.layout != self.forecast.layouts:
            self.forecast.plan(towns, near, exit)
            self.towns, self.exit, self.layout = towns, exit, self.forecast.layouts
            self.start = codes.NOWHERE

    def follow(self, state: IrelandState, seat: int) -> None:
        forecast = self.forecast
        hand = state.hand[seat]
        start, exit = state.token[seat], state.exit[seat]
        if start == codes.NOWHERE:  # it will enter by the better port
            start = state.entry[seat]
            self.plan(hand, exit, start)
            backwards = forecast.cost_from(exit)
            self.plan(hand, start, exit)
            if backwards < forecast.cost_from(start):
                start, exit = exit, start
        town = self._town_in_reach(hand, start)
        self.head_start = town != codes.NOWHERE
        waited = state.waited[seat]
        if self.head_start:
            start, hand, waited = town, bitsets.minus(hand, town), 0
        self.plan(hand, start, exit)
        is_as_before = start == self.start and hand == self.hand and waited == self.waited
        if is_as_before and self.atlas.has_usual_cards:
            return
        here = forecast.cost_from(start)
        self.outlook.update(state, seat, start)
        for kind in range(self.atlas.kinds):
            square = self.outlook.goes_to[kind]
            square = self.outlook.sends_to[kind] if square == codes.NOWHERE else square
            self.setback[kind] = 0 if square == codes.NOWHERE else forecast.cost_from(square) - here
            self.way_back[kind] = 0 if square == codes.NOWHERE else forecast.turns[exit * codes.MAX_SQUARES + square]
        if is_as_before:
            return
        self.start, self.hand, self.waited = start, hand, waited
        self.time = min(here + _UNPLANNED * bitsets.size(bitsets.without(hand, self.towns)), 200 * codes.TURN)
        self._try_throws(state, here)
        self._walk()
        self.unfinished[0] = 256
        self.unfinished[1] = 256 if hand else 256 - 256 * self.arrivals // 36
        for throws in range(2, _LAST_THROWS + 1):
            finished = self.share_within(codes.TURN * throws - 500, 250 * throws) // 9
            self.unfinished[throws] = min(256 - finished, self.unfinished[throws - 1])

    def _town_in_reach(self, hand: int, square: int) -> int:
        """Return a town of this hand that any throw can reach, or NOWHERE."""
        while hand:
            town = bitsets.first(hand)
            if self.atlas.distance(town, square) <= 2 and self.forecast.steps_to(town, square) <= 2:
                return town
            hand = bitsets.after_first(hand)
        return codes.NOWHERE

    def unfinished_after(self, throws: int) -> int:
        return self.unfinished[max(0, min(throws - self.head_start, _LAST_THROWS))]

    def _try_throws(self, state: IrelandState, here: int) -> None:
        """Count what the next throw does, by the rules, with the blocks where they are."""
        atlas = self.atlas
        stops = self.hand if self.hand else bitsets.only(self.exit)
        has_waited = self.waited >= atlas.waits
        may_wait = not has_waited and atlas.is_next_to(self.start, state.blocked)
        self.progress = self.stuck = self.arrivals = self.blue_gain = self.blue_free = self.lifts = 0
        for total in range(2, 13):
            passes = codes.passes_blocks(total)
            ways = atlas.ways_from(self.start, has_waited and not passes)
            best = here - _WAITING * (self.waited + 1) if may_wait and not passes else here + 3 * codes.TURN
            best_blue = here + 9 * codes.TURN
            best_end = self.start
            count = ways.list_ends(total, stops, state.block, 0 if passes else state.block_count, self.ends, 0)
            for index in range(count):
                end = self.ends[index]
                cost = self.forecast.cost_from(end)
                best_blue = min(best_blue, cost) if atlas.colour[end] == codes.BLUE else best_blue
                best_end = end if cost < best else best_end
                best = min(best, cost)
            throws = dice.ways_to_throw(total)
            self.time_after[total] = best + self.time - here
            self.progress += throws * (here - best)
            self.stuck += throws * (here - best < 400)
            self.arrivals += throws * codes.is_in(stops, best_end)
            self.blue_free += throws * (best_blue - best < 200)
            self.blue_gain += throws * max(0, codes.TURN + best - best_blue)
            for block in range(state.block_count if passes else 0):
                square = state.block[block]
                if square != codes.NOWHERE and square != self.start:
                    through = atlas.distance(self.start, square) + atlas.distance(best_end, square)
                    self.lifts += through <= min(total, atlas.distance(self.start, best_end) + 1)

    def _walk(self) -> None:
        """Count what lies along the way."""
        forecast = self.forecast
        square = self.start
        forecast.itemise(square)
        self.next_delay, self.later_delay = forecast.next_delay, forecast.later_delay
        self.to_block = self.to_second_block = codes.FAR
        self.blocks = self.blues = self.near_blues = self.near_reds = self.reds = steps = 0
        self.last_leg = self.exposure = 0
        for leg in range(self.tour.count + 1):
            self.last_leg = steps
            self.last_exposure = self.detours.worst(square, forecast.order[leg])
            self.exposure += self.last_exposure
            while square != forecast.order[leg]:
                square = forecast.step_towards(square, forecast.order[leg])
                steps += 1
                colour = self.atlas.colour[square]
                self.blues += colour == codes.BLUE
                self.reds += colour == codes.RED
                self.near_blues += colour == codes.BLUE and steps <= 18
                self.near_reds += colour == codes.RED and steps <= 7
                if forecast.blocked[square]:
                    self.to_second_block = steps if self.blocks == 1 else self.to_second_block
                    self.to_block = min(self.to_block, steps)
                    self.blocks += 1
            if leg == 0:
                self.first_leg, self.first_exposure = steps, self.last_exposure
        self.steps = steps
        self.last_leg = steps - self.last_leg

    def share_within(self, time: int, spread: int) -> int:
        """Return roughly the share of throws, in 2304ths, after which this time is enough, give or take `spread`."""
        share = 0
        for total in range(2, 13):
            margin = max(0, min(time + spread - self.time_after[total], 2 * spread))
            share += dice.ways_to_throw(total) * margin
        return 32 * share // spread


class Measures:
    """Gives a judge each player's measures. The trained weights depend on the order and the scale of every one."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.forecast = QuickForecast(atlas)
        detours = Detours(atlas)
        self.journeys = [Journey(atlas, self.forecast, detours) for _ in range(codes.MAX_PLAYERS)]
        self.placer = codes.NOBODY  # a seat that has moved on, and has yet to place the block that it cleared
        if not native.COMPILED:
            self.odds = native.zeros(2 * codes.MAX_KINDS)  # in 256ths: of being the next card, and of being a later one
            self.arrival = native.zeros(codes.MAX_PLAYERS)  # each player's time, with the wait for their turn
            self.closer = native.zeros(codes.MAX_PLAYERS)  # the same, allowing for the next throw and for kept cards
            self.sent = native.zeros(2 * codes.MAX_PLAYERS)  # the time that each may lose by a rival's card

    def describe(self, state: IrelandState, judge: NetworkJudge) -> None:
        step = state.turn_step()
        is_due = state.setting_up or step == codes.BEFORE_THROW or step == codes.THROW
        first = state.seat if is_due or state.again else state.seat_after(state.seat)
        evaluation.order_turns(
            state, state.starter if state.setting_up else first, is_due, state.owing, judge.turns_away
        )
        self.forecast.see_blocks(state)
        self._count_cards(state)
        for seat in range(state.players):
            journey = self.journeys[seat]
            journey.follow(state, seat)
            wait = journey.head_start + max(state.turns_owed_in(state.owing, seat) - 1, 0)
            self.arrival[seat] = journey.time + codes.TURN * wait + codes.TURN * judge.turns_away[seat] // state.players
            self.closer[seat] = self.arrival[seat] + codes.TURN - int(journey.progress / 36.0)
            if state.keeping[seat]:
                self.closer[seat] -= min(120 * (journey.next_delay + journey.later_delay), 900 * state.keeping[seat])
            for later in range(2):
                self.sent[2 * seat + later] = self._mean(journey.setback, journey.outlook.sends_to, later)
        for seat in range(state.players):
            journey = self.journeys[seat]
            self._add_race(state, seat, judge)
            self._add_journey(journey, judge)
            self._add_cards(state, seat, journey, judge)
            self._add_finish(state, seat, journey, judge)
            judge.end_seat()

    def key_of(self, state: IrelandState) -> int:
        """Return a hash of all that `describe` reads, or 0 with unusual cards, which are tried on the whole state."""
        if not self.atlas.has_usual_cards:
            return 0
        key = native.mixed(state.more_turns_owed, state.step << 16 | state.turn_step() << 8 | state.owing)
        key = native.mixed(key, state.seat << 24 | state.players << 16 | (state.starter + 1) << 8 | self.placer + 1)
        key = native.mixed(key, (state.liftable & ~state.lifted) << 2 | state.setting_up << 1 | state.again)
        for seat in range(state.players):
            key = native.mixed(native.mixed(key, state.hand[seat]), state.hand_size[seat] << 8 | state.keeping[seat])
            key = native.mixed(key, (state.token[seat] + 1) << 16 | (state.entry[seat] + 1) << 8 | state.exit[seat] + 1)
            key = native.mixed(key, state.waited[seat] << 8 | state.blocks_due[seat])
        for block in range(state.block_count):
            key = native.mixed(key, state.block[block] + 1)
        for kind in range(self.atlas.kinds):
            key = native.mixed(key, state.unseen[kind])
        for place in range(min(state.pile_count, _FORESEEN) if state.unseen_count < _FORESEEN else 0):
            key = native.mixed(key, state.pile[(state.pile_top + place) % codes.MAX_CARDS])
        return native.mixed(key, state.pile_count)

    def _count_cards(self, state: IrelandState) -> None:
        """Fill `odds`. The later cards are the six after the next, and the sooner of those count for more."""
        unseen = state.unseen_count
        unseen_share = 0
        for kind in range(self.atlas.kinds):
            self.odds[2 * kind] = 256 * state.unseen[kind] // max(unseen, 1)
        for draw in range(1, min(unseen, _FORESEEN)):
            unseen_share += 78 - 10 * draw
        for kind in range(self.atlas.kinds):
            self.odds[2 * kind + 1] = self.odds[2 * kind] * unseen_share >> 8
        for draw in range(unseen, _FORESEEN if state.pile_count else 0):
            kind = state.pile[(state.pile_top + (draw - unseen) % state.pile_count) % codes.MAX_CARDS]
            self.odds[2 * kind + (draw > 0)] += 78 - 10 * draw if draw else 256

    def _mean(self, times: list[int], towns: list[int], later: int) -> int:
        """Return the mean of these times over the next card or the later ones. A card without a town counts as 0."""
        total = 0
        for kind in range(self.atlas.kinds):
            total += self.odds[2 * kind + later] * times[kind] * (towns[kind] != codes.NOWHERE)
        return total >> 8

    def _add_race(self, state: IrelandState, seat: int, judge: NetworkJudge) -> None:
        own = self.arrival[seat]
        first = second = 250 * codes.TURN
        for other in range(state.players):
            if other != seat:
                second = min(second, max(first, self.arrival[other]))
                first = min(first, self.arrival[other])
        is_mover = seat == state.seat and not state.setting_up
        judge.add(state.players - 2, 4)
        judge.add(judge.turns_away[seat], 8)
        judge.blend(own, 0, 400, 10)
        judge.blend(own, 4000, 1500, 16)
        judge.blend(first - own, -12000, 1000, 24)
        judge.blend(
            8000 * (first + 8000) // (own + first + 16000), 2400, 160, 20
        )  # a lead counts for more near the end
        judge.blend(own - second, -6000, 2000, 8)
        judge.blend(min(own, first), 0, 1500, 12)
        judge.add(state.hand_size[seat], 7)
        judge.add(state.keeping[seat], 3)
        judge.add(state.waited[seat], 2)
        judge.add(bitsets.has(state.owing, seat), 1)
        judge.add(state.token[seat] == codes.NOWHERE, 1)
        judge.add(state.blocks_due[seat], 4)
        judge.add(seat == self.placer or (is_mover and state.step == codes.PUTTING_BLOCK), 1)
        judge.add(state.turn_step() == codes.TURN_END if is_mover else seat == self.placer, 1)
        is_lifting = is_mover and state.turn_step() == codes.LIFTING
        judge.add(bitsets.size(bitsets.without(state.liftable, state.lifted)) if is_lifting else 0, 3)

    def _add_journey(self, journey: Journey, judge: NetworkJudge) -> None:
        judge.blend(journey.progress, 0, 6000, 12)
        judge.blend(journey.stuck, 0, 6, 6)
        judge.blend(journey.arrivals, 0, 6, 6)
        judge.blend(0 if journey.hand else journey.arrivals, 0, 4, 9)
        judge.blend(journey.blue_free, 0, 6, 5)
        judge.blend(journey.blue_gain, 0, 6000, 6)
        judge.add(journey.lifts, 4)
        judge.blend(journey.next_delay, 0, 2, 8)
        judge.blend(journey.later_delay, 0, 4, 9)
        judge.add(10 - journey.to_block, 9)
        judge.blend(46 - journey.to_block, 0, 6, 6)
        judge.blend(25 - journey.to_second_block, 0, 4, 6)
        judge.add(journey.blocks, 5)
        judge.blend(journey.blues, 0, 4, 8)
        judge.blend(journey.reds, 0, 4, 8)
        judge.blend(journey.near_blues, 0, 2, 4)
        judge.add(journey.near_reds, 3)
        judge.blend(journey.steps, 0, 10, 12)
        judge.add(journey.first_leg, 12)
        judge.blend(journey.first_leg, 12, 6, 5)
        judge.blend(journey.last_leg, 0, 6, 6)

    def _add_cards(self, state: IrelandState, seat: int, journey: Journey, judge: NetworkJudge) -> None:
        atlas = self.atlas
        cards = journey.outlook
        step = state.turn_step()
        draws = seat == state.seat and state.unseen_count + state.pile_count > 0
        draws = draws and (
            step == codes.DRAWING or (step == codes.LIFTING and atlas.colour[state.token[seat]] == codes.BLUE)
        )
        judge.add(draws, 1)
        judge.blend(state.unseen_count, 0, 4, 6)
        for later in range(2):
            kept = turns = forward = carried = sending = harm = 0
            for kind in range(atlas.kinds):
                odds = self.odds[2 * kind + later]
                kept += odds * cards.kept[kind]
                turns += odds * cards.turns[kind]
                forward += odds * cards.steps[kind]
                carried += odds * (cards.goes_to[kind] != codes.NOWHERE)
                sending += odds * (cards.sends_to[kind] != codes.NOWHERE)
            for other in range(state.players):
                harm += self.sent[2 * other + later] * (other != seat)
            harm = harm * (256 // (state.players - 1)) >> 8
            setback = self._mean(journey.setback, cards.goes_to, later)
            gain = 4 * (kept + turns) + (forward >> 1) + harm - setback
            judge.blend(kept, 0, 64, 4)
            judge.blend(turns, -256, 64, 8)
            judge.blend(carried, 0, 64, 4)
            judge.blend(sending, 0, 64, 4)
            judge.blend(setback, -1500, 500, 10)
            judge.blend(self.sent[2 * seat + later], -1000, 500, 10)
            judge.blend(gain, -2000, 500, 10)
            judge.blend(self._mean(journey.way_back, cards.goes_to, later), 0, 400, 6)
            judge.blend(self._mean(journey.way_back, cards.sends_to, later), 0, 400, 6)
            if not later:
                judge.blend(gain if draws else 0, 0, 500, 10)
                judge.blend(-gain if draws else 0, 0, 700, 7)
                judge.blend(carried + sending if draws else 0, 0, 64, 4)
        shortcut = worst = 0
        for kind in range(atlas.kinds):
            if self.odds[2 * kind] + self.odds[2 * kind + 1]:
                shortcut = max(shortcut, -journey.setback[kind] * (cards.goes_to[kind] != codes.NOWHERE))
                worst = max(worst, journey.setback[kind] * (cards.sends_to[kind] != codes.NOWHERE))
        judge.blend(shortcut, 0, 1000, 4)
        judge.blend(worst, 0, 1500, 6)

    def _add_finish(self, state: IrelandState, seat: int, journey: Journey, judge: NetworkJudge) -> None:
        """Add how soon the player may be home, and how much one more block could put that off."""
        own = max(self.closer[seat], 0)
        rival = 250 * codes.TURN
        for other in range(state.players):
            rival = rival if other == seat else min(rival, max(self.closer[other], 0))
        judge.blend(256 - journey.unfinished_after(2), 0, 32, 8)
        judge.blend(256 - journey.unfinished_after(3), 0, 32, 8)
        judge.blend(256 - journey.unfinished_after(4), 0, 43, 6)
        time_allowed = rival - (self.arrival[seat] - journey.time) - codes.TURN
        judge.blend(journey.share_within(time_allowed, 500 + rival // 3), 0, 192, 12)
        judge.add(journey.first_exposure, 6)
        judge.add(journey.last_exposure, 6)
        judge.blend(journey.exposure, 0, 4, 7)
        judge.add(journey.head_start, 1)
        judge.blend(8000 * (rival + 4000) // (own + rival + 8000), 2400, 200, 16)
        judge.blend(self._chance_of_sprint(state, seat, journey, judge), 0, 16, 16)

    def _chance_of_sprint(self, state: IrelandState, seat: int, journey: Journey, judge: NetworkJudge) -> int:
        """Return the chance, in 256ths, of being home first within a few throws, if no card or block interferes."""
        total = 0
        for throws in range(1, _LAST_THROWS + 1):
            chance = journey.unfinished_after(throws - 1) - journey.unfinished_after(throws)
            for other in range(state.players if chance else 0):
                if other != seat:
                    rival = self.journeys[other]
                    lag = judge.turns_away[seat] - judge.turns_away[other]
                    rounds = (abs(lag) + state.players - 2) // (state.players - 1)
                    chance = chance * rival.unfinished_after(throws - 1 + rounds if lag > 0 else throws - rounds) >> 8
            total += chance
        return total
