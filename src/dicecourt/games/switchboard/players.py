"""How Switchboard's built-in bots choose, except `champion`."""

from collections.abc import Sequence

from dicecourt.core.engine import dice
from dicecourt.core.engine.player import Strategy
from dicecourt.games.switchboard import codes
from dicecourt.games.switchboard.evaluation import Evaluation
from dicecourt.games.switchboard.rules import SwitchboardState
from dicecourt.support import native


class GreedyPlayer(Strategy):
    """Looks one action ahead, and scores its own way to FINISH less most of its opponents'.

    It is the baseline, so its play must never change. The *places* are the tiles that the tokens are on, by seat, and
    then the FINISH tile. `hops` has a row for each place.
    """

    def __init__(self) -> None:
        Strategy.__init__(self)
        self.instant = True
        self.seat = self.goal = 0
        if not native.COMPILED:
            self.place = native.zeros(codes.MAX_PLAYERS + 1)
            self.gap = native.zeros(codes.MAX_PLAYERS)
            self.hops = native.zeros((codes.MAX_PLAYERS + 1) * codes.TILES)
            self.queue = native.zeros(codes.TILES)

    def decide(self, masked: SwitchboardState) -> int:
        state = masked
        self.seat = state.seat
        self.goal = state.players
        self._locate(state)
        self._survey(state, codes.NOBODY)
        if state.step == codes.SHIFT:
            return self._best_shift(state)
        best, best_score = codes.PASS, -(1 << 30)
        for index in range(state.count_legal()):
            code = state.nth_legal(index)
            if state.step == codes.MOVE:
                score = self._score_move(state, code - codes.MOVE)
            elif state.step == codes.BUMP:
                score = -self._worth_of_spot(state, code - codes.BUMP)
            else:
                score = self._score_turn(state, codes.quarters_in(code))
            if score > best_score:
                best, best_score = code, score
        return best

    def _locate(self, state: SwitchboardState) -> None:
        for seat in range(state.players):
            spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else state.entry()
            self.place[seat] = codes.NOBODY if spot == codes.OFF_BOARD else codes.tile_of(spot)
        self.place[self.goal] = codes.tile_of(state.finish)

    def _survey(self, state: SwitchboardState, lifted: int) -> None:
        """Count the hops from each place to every tile, and how near each token's pathway comes to FINISH."""
        finish = state.cell[self.place[self.goal]]
        for place in range(self.goal + 1):
            row = place * codes.TILES
            start = self.place[place]
            reached = 0
            gap = 60
            for tile in range(codes.TILES):
                self.hops[row + tile] = codes.FAR
            if start != codes.NOBODY and start != lifted:
                self.hops[row + start] = 0
                self.queue[0] = start
                reached = 1
            done = 0
            while done < reached:
                tile = self.queue[done]
                done += 1
                gap = min(gap, codes.cells_apart(state.cell[tile], finish))
                joins = state.arms[tile] & state.facing[state.cell[tile]]
                while joins:
                    neighbour = state.tile_at[codes.beside(state.cell[tile], native.lowest_bit(joins))]
                    joins &= joins - 1
                    if self.hops[row + neighbour] == codes.FAR:
                        self.hops[row + neighbour] = self.hops[row + tile] + 1
                        self.queue[reached] = neighbour
                        reached += 1
            if place < self.goal:
                self.gap[place] = gap if self.place[self.goal] != lifted else 60

    def _weight(self, seat: int) -> int:
        return 5 * (self.goal - 1) if seat == self.seat else -4

    def _score_position(self) -> int:
        score = 0
        for seat in range(self.goal):
            score += self._weight(seat) * _worth(self.hops[seat * codes.TILES + self.place[self.goal]], self.gap[seat])
        return score

    def _worth_of_spot(self, state: SwitchboardState, spot: int) -> int:
        tile = codes.tile_of(spot)
        gap = codes.cells_apart(state.cell[tile], state.cell[self.place[self.goal]])
        return _worth(self.hops[self.goal * codes.TILES + tile], gap)

    def _score_move(self, state: SwitchboardState, spot: int) -> int:
        colour = state.colour(spot)
        if colour == codes.FINISH:
            return 1 << 20
        score = self._worth_of_spot(state, spot) + 6 * (colour == codes.GREEN) - 6 * (colour == codes.RED)
        return score + 10 * (state.seat_on(spot) != codes.NOBODY)

    def _score_turn(self, state: SwitchboardState, quarters: int) -> int:
        tile = codes.tile_of(state.token[state.bumped])
        state.shift_tile(tile, state.cell[tile], quarters)
        self._survey(state, codes.NOBODY)
        state.shift_tile(tile, state.cell[tile], -quarters & 3)
        return self._score_position()

    def _best_shift(self, state: SwitchboardState) -> int:
        best, best_score = codes.PASS, self._score_position()
        for which in range(1 if state.low_die == state.high_die else 2):
            tile = state.high_tile() if which else state.low_tile()
            state.lift(tile)
            self._survey(state, tile)
            cell = state.next_open(0)
            while cell < codes.CELLS:
                fits = state.fits_lifted(tile, cell)
                scored = 0
                while fits:
                    quarters = native.lowest_bit(fits)
                    fits &= fits - 1
                    joins = codes.arms_turned(state.arms[tile], quarters) & state.facing[cell]
                    if joins != scored:  # the same joins score the same
                        scored = joins
                        score = self._score_placing(state, tile, cell, joins)
                        if score > best_score:
                            best, best_score = codes.shift_code(tile, codes.placing_of(cell, quarters)), score
                cell = state.next_open(cell + 1)
            state.put(tile, state.cell[tile], 0)
        return best

    def _score_placing(self, state: SwitchboardState, tile: int, cell: int, joins: int) -> int:
        finish = self.place[self.goal]
        finish_cell = cell if finish == tile else state.cell[finish]
        to_finish = self._hops_to_placed(state, self.goal, tile, cell, joins)
        score = 0
        for seat in range(self.goal):
            to_token = self._hops_to_placed(state, seat, tile, cell, joins)
            gap = self.gap[seat]
            if to_token < codes.FAR:
                gap = min(gap, codes.cells_apart(cell, finish_cell))
            elif to_finish < codes.FAR and self.place[seat] != codes.NOBODY:
                gap = min(gap, codes.cells_apart(cell, state.cell[self.place[seat]]))
            hops = min(self.hops[seat * codes.TILES + finish], to_token + to_finish)
            score += self._weight(seat) * _worth(hops, gap)
        return score

    def _hops_to_placed(self, state: SwitchboardState, place: int, tile: int, cell: int, joins: int) -> int:
        if self.place[place] == tile:
            return 0
        hops = codes.FAR
        while joins:
            neighbour = state.tile_at[codes.beside(cell, native.lowest_bit(joins))]
            hops = min(hops, self.hops[place * codes.TILES + neighbour] + 1)
            joins &= joins - 1
        return hops


def _worth(hops: int, gap: int) -> int:
    """Score a token that is `hops` tiles from FINISH along a pathway or, with no pathway, `gap` cells short of one."""
    if hops >= codes.FAR:
        return -2 * gap
    return 100 - 4 * abs(hops - 2)  # two tiles away is about a roll of 7


class ExpertPlayer(Strategy):
    """Ranks every action by the evaluation, and averages the best `width` of them over the next player's 21 rolls."""

    def __init__(self, weights: Sequence[float], width: int) -> None:
        Strategy.__init__(self)
        self.evaluation = Evaluation(weights)
        self.width = width
        self.shifter = GreedyPlayer()  # plays the next player's turn, at a fiftieth of the cost
        self.seat = 0

    def decide(self, masked: SwitchboardState) -> int:
        state = masked
        self.seat = self.evaluation.features.favourite = state.seat
        self.trial = state.clone()
        ranked = sorted([(-self._first_look(state, code), code) for code in state.legal_codes()])
        if self.width == 1 or ranked[0][0] == -1 or state.step != codes.SHIFT:
            return ranked[0][1]
        self.reply = state.clone()
        best = codes.PASS
        best_chance = -1.0
        looked = 0
        last = 1.0
        for minus_chance, code in ranked:
            if minus_chance != last and looked < self.width:  # of equal scores, look at only one
                looked = looked + 1
                last = minus_chance
                chance = self._second_look(state, code) - minus_chance
                if chance > best_chance:
                    best, best_chance = code, chance
        return best

    def _chance(self, state: SwitchboardState, seat: int) -> float:
        if state.winner != codes.NOBODY:
            return state.winner == seat
        self.evaluation.judge(state)
        return self.evaluation.chance[seat]

    def _first_look(self, state: SwitchboardState, code: int) -> float:
        trial = self.trial
        trial.copy_from(state)
        trial.push(code)
        if state.step == codes.MOVE and trial.step == codes.SHIFT and not trial.over and self.width > 1:
            return self._best_chance(trial)
        if trial.step == codes.TURN or (trial.step == codes.BUMP and not trial.over):
            return self._best_chance(trial)
        return self._chance(trial, self.seat)

    def _best_chance(self, state: SwitchboardState) -> float:
        """Return this player's chance after the best action of the pending decision."""
        after = state.clone()
        best = 0.0
        for code in state.legal_codes():
            after.copy_from(state)
            after.push(code)
            best = max(best, self._chance(after, self.seat))
        return best

    def _second_look(self, state: SwitchboardState, code: int) -> float:
        trial = self.trial
        reply = self.reply
        weighted = 0.0
        trial.copy_from(state)
        trial.push(code)
        if trial.over:
            return self._chance(trial, self.seat)
        for low in range(1, 7):
            for high in range(low, 7):
                reply.copy_from(trial)
                reply.push(codes.ROLL + dice.throw_of(low, high))
                while reply.step != codes.ROLL and not reply.over:
                    reply.push(reply.nth_legal(0) if reply.count_legal() == 1 else self.shifter.decide(reply))
                weighted += self._chance(reply, self.seat) * (1 if low == high else 2)
        return weighted / 36


class MasterPlayer(Strategy):
    """Expectimax over the next 21 rolls, in which the evaluation chooses every reply.

    Each action is ranked by how the turn would end. The best `width`, if they are within `margin` of the first, are
    then averaged over the next turn. Inside the search, a shift must join a tile within `hops` of a token or of FINISH.
    """

    def __init__(self, weights: Sequence[float], width: int, hops: int, margin: float, favoured: bool) -> None:
        Strategy.__init__(self)
        self.evaluation = Evaluation(weights)
        self.width = width
        self.hops = hops
        self.margin = margin
        self.favoured = favoured
        self.seat = self.best_code = 0
        self.best_chance = 0.0

    def decide(self, masked: SwitchboardState) -> int:
        state = masked
        self.seat = state.seat
        self.evaluation.features.favourite = state.seat if self.favoured else codes.NOBODY
        self.line = state.clone()
        self.reply = state.clone()
        self.trial = state.clone()
        ranked = sorted([(-self._play_turn(state, code), code) for code in state.legal_codes()])
        contenders = self._contenders(ranked)
        if len(contenders) == 1:
            return ranked[0][1]
        best, best_chance = codes.PASS, -1.0
        for code in contenders:
            chance = 0.25 * self._play_turn(state, code)
            chance += 0.75 * self._after_next_turn(self.line)
            if chance > best_chance:
                best, best_chance = code, chance
        return best

    def _contenders(self, ranked: list[tuple[float, int]]) -> list[int]:
        """Return the actions that get a deeper look.

        Only one of those with the same score is kept, and a win stands alone.
        """
        top = ranked[0][0]
        last = 1.0
        contenders = []
        for minus_chance, code in ranked:
            if minus_chance != last:
                last = minus_chance
                contenders.append(code)
            if len(contenders) == self.width or top == -1 or minus_chance > top + self.margin:
                break
        return contenders

    def _chance(self, state: SwitchboardState, seat: int) -> float:
        if state.over:
            return state.scores()[seat]
        self.evaluation.judge(state)
        return self.evaluation.chance[seat]

    def _play_turn(self, state: SwitchboardState, code: int) -> float:
        """Return this player's chance after the action and the rest of the turn, whose end is left in `line`."""
        self.line.copy_from(state)
        self.line.push(code)
        self._finish_turn(self.line)
        return self._chance(self.line, self.seat)

    def _after_next_turn(self, state: SwitchboardState) -> float:
        if state.over:
            return self._chance(state, self.seat)
        weighted = 0.0
        for low in range(1, 7):
            for high in range(low, 7):
                self.reply.copy_from(state)
                self.reply.push(codes.ROLL + dice.throw_of(low, high))
                self._finish_turn(self.reply)
                weighted += self._chance(self.reply, self.seat) * (1 if low == high else 2)
        return weighted / 36

    def _finish_turn(self, state: SwitchboardState) -> None:
        while state.step != codes.ROLL and not state.over:
            self.best_chance = -1.0
            if state.step == codes.SHIFT:
                self._try(state, codes.PASS)
                self._try_shifts(state, state.low_tile())
                if state.low_die != state.high_die:
                    self._try_shifts(state, state.high_tile())
            elif state.count_legal() == 1:
                self.best_code = state.nth_legal(0)
            else:
                for index in range(state.count_legal()):
                    self._try(state, state.nth_legal(index))
            state.push(self.best_code)

    def _try(self, state: SwitchboardState, code: int) -> None:
        self.trial.copy_from(state)
        self.trial.push(code)
        chance = self._chance(self.trial, state.seat)
        if chance > self.best_chance:
            self.best_code, self.best_chance = code, chance

    def _try_shifts(self, state: SwitchboardState, tile: int) -> None:
        """Try the shifts near the play, and one that takes the tile away from it."""
        near = self._near_tiles(state)
        has_left = False
        cell = state.next_open(0)
        while cell < codes.CELLS:
            has_left = self._try_cell(state, tile, cell, near, has_left)
            cell = state.next_open(cell + 1)
        if near & native.bit(tile):
            self._try_cell(state, tile, state.cell[tile], near, True)

    def _try_cell(self, state: SwitchboardState, tile: int, cell: int, near: int, has_left: bool) -> bool:
        """Try the shifts to one cell. Return whether a shift away from the play has now been tried."""
        sides = 0
        shapes = 0
        for side in range(4):
            if state.facing[cell] >> side & 1:
                neighbour = state.tile_at[codes.beside(cell, side)]
                if neighbour != tile and near & native.bit(neighbour):
                    sides |= 1 << side
        if has_left and not sides:
            return True
        fits = state.fits(tile, cell)
        for quarters in range(4):
            arms = codes.arms_turned(state.arms[tile], quarters)
            if fits >> quarters & 1 and not shapes >> arms & 1 and (arms & sides or not has_left):
                shapes |= 1 << arms
                has_left = has_left or not arms & sides
                self._try(state, codes.shift_code(tile, codes.placing_of(cell, quarters)))
        return has_left

    def _near_tiles(self, state: SwitchboardState) -> int:
        near = native.bit(codes.tile_of(state.finish))
        for seat in range(state.players):
            spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else state.entry()
            if spot != codes.OFF_BOARD:
                near |= native.bit(codes.tile_of(spot))
        for _ in range(self.hops):
            near = _with_joined(state, near)
        return near


def _with_joined(state: SwitchboardState, tiles: int) -> int:
    """Return a set of tiles, together with all those that are joined to one of them."""
    grown = tiles
    while tiles:
        tile = native.lowest_bit(tiles)
        tiles &= tiles - 1
        for side in range(4):
            if state.joined(tile, side) != codes.NOBODY:
                grown |= native.bit(state.joined(tile, side))
    return grown
