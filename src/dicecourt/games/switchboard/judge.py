"""Switchboard's judge, which searches the rest of a turn with its network, and the player of `champion`."""

from pathlib import Path

from dicecourt.core.engine import dice
from dicecourt.core.engine.network import NetworkJudge, read_weights
from dicecourt.core.engine.player import Strategy
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.measures import Group, Measures
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.support import bitsets, native

WEIGHTS = Path(__file__).with_name("judge.weights")

# The width of a search is how many shifts the network weighs. It weighs three times as many when one promises much.
_QUICK = 4
_CAREFUL = 100
_MUCH = 50  # a shift's promise is a guess at what it gains, in thousandths of a win

_NAME = "switchboard-3"  # the number goes up with any change to the search or the measures, or to `champion`


class SwitchboardJudge(NetworkJudge):
    """The network weighs a position between turns. Within a turn, the position is worth its best ending.

    A turn has hundreds of endings, so the search guesses each shift's promise, and weighs only the most promising.
    An ending is four actions: the move, the bump, the turn and the shift. Those that it does not have are NOBODY.
    """

    def __init__(self, weights: bytes = b"", glance_width: int = _QUICK, is_brief: bool = False) -> None:
        """A brief judge only takes measures for the learning encoding, and cannot weigh a position."""
        NetworkJudge.__init__(self, _NAME, weights or read_weights(WEIGHTS))
        self.glance_width = glance_width
        self.measurer = Measures(is_brief)
        self.goal = Group()
        self.own = Group()
        self.rivals = Group()
        self.has_line = False
        self.seat = self.width = self.kept = self.room = self.shift_count = 0
        if not native.COMPILED:
            self.actions = native.zeros(4)  # the ending that is being weighed
            self.endings = native.zeros(4 * (codes.SHORTLIST + 1))  # the `kept` best, with the best first
            self.worth = native.zero_floats(codes.SHORTLIST + 1)  # of each of those, to the player
            self.best_chances = native.zero_floats(codes.MAX_PLAYERS)
            self.openings = native.zeros(3 * codes.MAX_CHOICES)  # each move, with its bump and turn
            self.opening_worth = native.zero_floats(codes.MAX_CHOICES)
            self.shifts = native.zeros(codes.MAX_SHIFTS + 1)  # each packs a promise, an opening and a code

    def describe(self, state: SwitchboardState) -> bool:
        position = state
        self.measurer.describe(position, self)
        return True

    def key_of(self, state: SwitchboardState) -> int:
        position = state
        key = native.mixed(abs(hash(position.colours)), position.more_turns_owed)
        key = native.mixed(key, position.losing_turn << 16 | position.players << 8 | position.seat)
        key = native.mixed(key, 2 * (position.step == codes.ROLL) + position.again)
        for seat in range(position.players):
            key = native.mixed(key, position.token[seat] + 1)
        for first in range(0, codes.TILES, 4):
            placings = 0
            for tile in range(first, first + 4):
                placings = placings << 16 | codes.placing_of(position.cell[tile], position.quarters[tile])
            key = native.mixed(key, placings)
        return key

    def measures(self, state: SwitchboardState) -> bytes:
        return NetworkJudge.measures(self, state) if state.chance else b""

    def weigh(self, state: SwitchboardState) -> None:
        self.search(state, _CAREFUL, 1)

    def glance(self, state: SwitchboardState) -> None:
        self.search(state, self.glance_width, 1)

    def reply(self, state: SwitchboardState) -> int:
        if state.count_legal() == 1:
            return state.nth_legal(0)
        self.search(state, _CAREFUL, 1)
        return self.ending(0)[0]

    def ending(self, place: int) -> list[int]:
        """Return the actions of one of the endings that the last search kept."""
        return [self.endings[at] for at in range(4 * place, 4 * place + 4) if self.endings[at] != codes.NOBODY]

    def search(self, state: SwitchboardState, width: int, room: int) -> None:
        """Keep up to `room` of the best endings of this turn, and fill `chance` for the best of all."""
        self.kept = 0
        if state.over:
            self.weigh_any(state)
            return
        if state.step == codes.ROLL or state.step == codes.HELD:
            self.run_network(state)
            return
        if not self.has_line:
            self.line, self.has_line = state.clone(), True  # the position at the end of `actions`
        self.seat = state.seat
        self.width = width
        self.room = room
        count = state.count_legal() if state.step == codes.MOVE else 1
        for opening in range(count):
            self._open(state, opening, state.choices[opening] if state.step == codes.MOVE else codes.NOBODY)
        if self.worth[0] < 1:
            self._weigh_shifts(state, count)
        for seat in range(state.players):
            self.chance[seat] = self.best_chances[seat]

    def _open(self, state: SwitchboardState, opening: int, move: int) -> None:
        """Weigh a move with no shift after it. Of the hundreds of ways to bump and turn, an even spread is tried."""
        self.actions[0] = move
        self.actions[1] = self.actions[2] = self.actions[3] = codes.NOBODY
        self.opening_worth[opening] = -1
        line = self._follow(state)
        if line.over or line.step == codes.SHIFT:
            self._weigh_opening(opening)
            return
        is_bumping = line.step == codes.BUMP
        bumps = line.legal_codes() if is_bumping else [codes.NOBODY]
        for index in range(0, 4 * len(bumps), len(bumps) * 2 // self.width | 1 if is_bumping else 1):
            self.actions[1] = bumps[index >> 2]
            self.actions[2] = codes.TURN + (index & 3) if index & 3 else codes.PASS
            self._follow(state)
            self._weigh_opening(opening)

    def _follow(self, state: SwitchboardState) -> SwitchboardState:
        """Return the position after the move, the bump and the turn of `actions`."""
        self.line.copy_from(state)
        for index in range(3):
            if self.actions[index] != codes.NOBODY:
                self.line.push(self.actions[index])
        return self.line

    def _weigh_opening(self, opening: int) -> None:
        self.actions[3] = codes.NOBODY if self.line.over else codes.PASS
        self._weigh_ending()
        if self.chance[self.seat] > self.opening_worth[opening]:
            self.opening_worth[opening] = self.chance[self.seat]
            for index in range(3):
                self.openings[3 * opening + index] = self.actions[index]

    def _weigh_ending(self) -> None:
        """Weigh `line`, and keep `actions` if they are among the best. Of endings worth the same, only one is kept."""
        if self.line.over:
            self.weigh_any(self.line)
        else:
            self.run_network(self.line)
        worth = self.chance[self.seat]
        place = self.kept
        while place and self.worth[place - 1] < worth:
            place -= 1
        if place == self.room or (place and self.worth[place - 1] == worth):
            return
        for index in range(self.kept, place, -1):
            self.worth[index] = self.worth[index - 1]
        for index in range(4 * self.kept - 1, 4 * place - 1, -1):
            self.endings[index + 4] = self.endings[index]
        self.kept = min(self.kept + 1, self.room)
        self.worth[place] = worth
        for index in range(4):
            self.endings[4 * place + index] = self.actions[index]
        for index in range(self.line.players if place == 0 else 0):
            self.best_chances[index] = self.chance[index]

    def _weigh_shifts(self, state: SwitchboardState, openings: int) -> None:
        self.shift_count = 0
        for opening in range(openings):
            line = self._follow_opening(state, opening)
            self._spread(line, codes.NOBODY)
            promise = -native.whole(1000 * (self.worth[0] - self.opening_worth[opening]))
            promise -= _promise(self._hops_to_goal(self.own, line)) - _promise(self._hops_to_goal(self.rivals, line))
            near = self._near_tiles()
            self._list_shifts(line, line.low_tile(), near, opening, promise)
            if line.low_die != line.high_die:
                self._list_shifts(line, line.high_tile(), near, opening, promise)
        is_sharp = self.shift_count and self.shifts[0] >> 32 >= 2000 + _MUCH
        for index in range(self.shift_count if is_sharp else min(self.shift_count, self.width)):
            line = self._follow_opening(state, self.shifts[index] >> 20 & 255)
            self.actions[3] = code = self.shifts[index] & 0xFFFFF
            line.shift_tile(codes.tile_in(code), codes.cell_in(code), codes.quarters_in(code))
            self._weigh_ending()

    def _follow_opening(self, state: SwitchboardState, opening: int) -> SwitchboardState:
        for index in range(3):
            self.actions[index] = self.openings[3 * opening + index]
        return self._follow(state)

    def _spread(self, state: SwitchboardState, lifted: int) -> None:
        """Find the groups of FINISH, of the player's token and of the rivals' tokens, while this tile is lifted."""
        self.on_goal = bitsets.only(codes.tile_of(state.finish))
        self.on_own = self.on_rivals = 0
        for seat in range(state.players):
            spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else state.entry()
            if spot != codes.OFF_BOARD and seat == self.seat:
                self.on_own = bitsets.only(codes.tile_of(spot))
            elif spot != codes.OFF_BOARD:
                self.on_rivals = bitsets.plus(self.on_rivals, codes.tile_of(spot))
        away = 0 if lifted == codes.NOBODY else bitsets.only(lifted)
        self.goal.spread(state, bitsets.without(self.on_goal, away))
        self.own.spread(state, bitsets.without(self.on_own, away))
        self.rivals.spread(state, bitsets.without(self.on_rivals, away))

    def _hops_to_goal(self, group: Group, state: SwitchboardState) -> int:
        return group.hops[codes.tile_of(state.finish)]

    def _near_tiles(self) -> int:
        near = 0
        for tile in range(codes.TILES):
            is_near = min(self.goal.hops[tile], self.own.hops[tile], self.rivals.hops[tile]) <= 4
            near |= bitsets.only(tile) * is_near
        return near

    def _list_shifts(self, state: SwitchboardState, tile: int, near: int, opening: int, promise: int) -> None:
        """Offer the shifts of one tile. Of those that put a bare tile far from the play, one stands for all."""
        state.lift(tile)
        self._spread(state, tile)
        is_laden = bitsets.has(self.on_goal | self.on_own | self.on_rivals, tile)
        may_leave = bitsets.has(near, tile)
        promise += 10 * may_leave
        near = self._near_tiles()
        cell = state.next_open(0)
        while cell < codes.CELLS:
            interest = self._interest(state, cell, near)
            if interest or is_laden or may_leave:
                fits = state.fits_lifted(tile, cell)
                may_leave = may_leave and (interest > 0 or not fits)
                if not interest and not is_laden:
                    fits &= -fits
                    interest = 12
                shapes = 0
                while fits:
                    quarters = native.lowest_bit(fits)
                    fits &= fits - 1
                    arms = codes.arms_turned(state.arms[tile], quarters)
                    gain = self._gain(state, tile, cell, arms & state.facing[cell])
                    if shapes >> arms & 1 and not is_laden:  # it differs from an earlier turning only in its colours
                        gain -= 30
                    shapes |= 1 << arms
                    code = codes.shift_code(tile, codes.placing_of(cell, quarters))
                    self._offer(promise + interest + gain, opening, code)
            cell = state.next_open(cell + 1)
        state.put(tile, state.cell[tile], 0)

    def _interest(self, state: SwitchboardState, cell: int, near: int) -> int:
        """Return what it may be worth to fill a cell, by whose arms point at it.

        A rival's gap to FINISH is worth most.
        """
        goal = own = rivals = 5
        sides = state.facing[cell]
        while sides:
            neighbour = state.tile_at[codes.beside(cell, native.lowest_bit(sides))]
            sides &= sides - 1
            if bitsets.has(near, neighbour):
                goal = min(goal, self.goal.hops[neighbour])
                own = min(own, self.own.hops[neighbour])
                rivals = min(rivals, self.rivals.hops[neighbour])
        return 3 * (5 - goal) + 2 * (5 - own) + 2 * (5 - rivals) + 30 * (goal < 5 and rivals < 5 and goal + rivals < 6)

    def _gain(self, state: SwitchboardState, tile: int, cell: int, joins: int) -> int:
        """Return the promise of the player's way to FINISH less the rivals', once the lifted tile has these joins."""
        goal = 0 if bitsets.has(self.on_goal, tile) else codes.APART
        own = 0 if bitsets.has(self.on_own, tile) else codes.APART
        rivals = 0 if bitsets.has(self.on_rivals, tile) else codes.APART
        closeness = 0
        if self.on_own and (goal == 0 or own == 0):
            other = bitsets.first(self.on_goal if goal else self.on_own)
            closeness = 12 - 2 * codes.cells_apart(cell, state.cell[other])
        elif rivals == 0:
            closeness = codes.cells_apart(cell, state.cell[bitsets.first(self.on_goal)])
        while joins:
            neighbour = state.tile_at[codes.beside(cell, native.lowest_bit(joins))]
            joins &= joins - 1
            goal = min(goal, self.goal.hops[neighbour] + 1)
            own = min(own, self.own.hops[neighbour] + 1)
            rivals = min(rivals, self.rivals.hops[neighbour] + 1)
        own = min(own + goal, self._hops_to_goal(self.own, state))
        rivals = min(rivals + goal, self._hops_to_goal(self.rivals, state))
        return _promise(own) - _promise(rivals) + closeness

    def _offer(self, promise: int, opening: int, code: int) -> None:
        """Keep `shifts` sorted, with the most promising first."""
        shift = max(promise + 2000, 0)
        shift = shift << 32 | opening << 20 | code
        place = self.shift_count
        while place and self.shifts[place - 1] >> 32 < shift >> 32:
            self.shifts[place] = self.shifts[place - 1]
            place -= 1
        self.shifts[place] = shift
        self.shift_count = min(self.shift_count + 1, 3 * self.width, codes.MAX_SHIFTS)


def _promise(hops: int) -> int:
    """Return what a pathway of this length to FINISH is roughly worth. Two hops are about a roll of 7."""
    return 0 if hops >= codes.APART else max(150 - 35 * abs(hops - 2), 30)


_CLOSE = 0.01  # an ending that is worth this much less than the best is hardly ever better a roll later
_REPLY = 50  # the width of the search for the next player's turn


class ChampionPlayer(Strategy):
    """Finds the judge's `shortlist` of ways to end the turn, and weighs each again after all 21 rolls of the next."""

    def __init__(self, judge: SwitchboardJudge, width: int, shortlist: int) -> None:
        Strategy.__init__(self)
        self.judge = judge
        self.width = width
        self.shortlist = shortlist

    def decide(self, masked: SwitchboardState) -> int:
        state = masked
        judge = self.judge
        judge.search(state, self.width, self.shortlist)
        worths = [judge.worth[place] for place in range(judge.kept) if judge.worth[place] >= judge.worth[0] - _CLOSE]
        endings = [judge.ending(place) for place in range(len(worths))]  # the judge is about to search again
        best, best_worth = endings[0][0], -1.0
        if worths[0] == 1 or len({ending[0] for ending in endings}) == 1:
            return best
        for place in range(len(endings)):
            after = state.clone()
            for code in endings[place]:
                after.push(code)
            worth = 0.2 * worths[place] + 0.8 * self._after_next_turn(after, state.seat)
            if worth > best_worth:
                best, best_worth = endings[place][0], worth
        return best

    def _after_next_turn(self, state: SwitchboardState, seat: int) -> float:
        if state.step != codes.ROLL or state.over:
            self.judge.weigh_any(state)
            return self.judge.chance[seat]
        rolled = state.clone()
        weighted = 0.0
        for low in range(1, 7):
            for high in range(low, 7):
                rolled.copy_from(state)
                rolled.push(codes.ROLL + dice.throw_of(low, high))
                self.judge.search(rolled, _REPLY, 1)
                weighted += self.judge.chance[seat] * (1 if low == high else 2)
        return weighted / 36
