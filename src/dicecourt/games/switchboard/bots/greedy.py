"""The baseline bot. Its play is fixed for good, so that results against it stay comparable."""

from dicecourt.core.engine.player import Strategy
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.support import native


def _worth(hops: int, gap: int) -> int:
    """Of a token `hops` tiles from FINISH along a pathway or, with none, `gap` cells short of one."""
    if hops >= codes.FAR:
        return -2 * gap
    return 100 - 4 * abs(hops - 2)  # two tiles away is about a roll of 7


class GreedyPlayer(Strategy):
    """Looks one action ahead: its own way to FINISH, less most of its opponents'.

    The *places* are the tokens' tiles by seat, then the FINISH tile. `hops` has a row for each place.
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
        self.seat, self.goal = state.seat, state.players
        self._locate(state)
        self._survey(state.layout, codes.NOBODY)
        if state.step == codes.SHIFT:
            return self._best_shift(state)
        best, best_score = codes.PASS, -(1 << 30)
        for index in range(state.count_legal()):
            code = state.nth_legal(index)
            if state.step == codes.MOVE:
                score = self._score_move(state, code - codes.MOVE)
            elif state.step == codes.BUMP:
                score = -self._worth_of_spot(state.layout, code - codes.BUMP)
            else:
                score = self._score_turn(state, codes.quarters_in(code))
            if score > best_score:
                best, best_score = code, score
        return best

    def _locate(self, state: SwitchboardState) -> None:
        for seat in range(state.players):
            spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else state.layout.entry()
            self.place[seat] = codes.NOBODY if spot == codes.OFF_BOARD else codes.tile_of(spot)
        self.place[self.goal] = codes.tile_of(state.layout.finish)

    def _survey(self, layout: Layout, lifted: int) -> None:
        """Count hops from each place, and how near each token's pathway comes to FINISH."""
        finish = layout.cell[self.place[self.goal]]
        for place in range(self.goal + 1):
            row, start, reached, gap = place * codes.TILES, self.place[place], 0, 60
            for tile in range(codes.TILES):
                self.hops[row + tile] = codes.FAR
            if start != codes.NOBODY and start != lifted:
                self.hops[row + start], self.queue[0], reached = 0, start, 1
            done = 0
            while done < reached:
                tile = self.queue[done]
                done += 1
                gap = min(gap, codes.cells_apart(layout.cell[tile], finish))
                for side in range(4):
                    neighbour = layout.joined(tile, side)
                    if neighbour != codes.NOBODY and self.hops[row + neighbour] == codes.FAR:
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

    def _worth_of_spot(self, layout: Layout, spot: int) -> int:
        tile = codes.tile_of(spot)
        gap = codes.cells_apart(layout.cell[tile], layout.cell[self.place[self.goal]])
        return _worth(self.hops[self.goal * codes.TILES + tile], gap)

    def _score_move(self, state: SwitchboardState, spot: int) -> int:
        colour = state.layout.colour(spot)
        if colour == codes.FINISH:
            return 1 << 20
        score = self._worth_of_spot(state.layout, spot) + 6 * (colour == codes.GREEN) - 6 * (colour == codes.RED)
        return score + 10 * (state.seat_on(spot) != codes.NOBODY)

    def _score_turn(self, state: SwitchboardState, quarters: int) -> int:
        tile = codes.tile_of(state.token[state.bumped])
        state.place(tile, state.layout.cell[tile], quarters)
        self._survey(state.layout, codes.NOBODY)
        state.place(tile, state.layout.cell[tile], -quarters & 3)
        return self._score_position()

    def _best_shift(self, state: SwitchboardState) -> int:
        layout = state.layout
        best, best_score = codes.PASS, self._score_position()
        for which in range(1 if state.low_die == state.high_die else 2):
            tile = state.high_tile() if which else state.low_tile()
            layout.lift(tile)
            self._survey(layout, tile)
            cell = layout.next_open(0)
            while cell < codes.CELLS:
                fits, scored = layout.fits_lifted(tile, cell), 0
                while fits:
                    quarters = native.lowest_bit(fits)
                    fits &= fits - 1
                    joins = codes.arms_turned(layout.arms[tile], quarters) & layout.facing[cell]
                    if joins != scored:  # the same joins score the same
                        scored, score = joins, self._score_placing(layout, tile, cell, joins)
                        if score > best_score:
                            best, best_score = codes.shift_code(tile, codes.placing_of(cell, quarters)), score
                cell = layout.next_open(cell + 1)
            layout.put(tile, layout.cell[tile], 0)
        return best

    def _score_placing(self, layout: Layout, tile: int, cell: int, joins: int) -> int:
        finish = self.place[self.goal]
        finish_cell = cell if finish == tile else layout.cell[finish]
        to_finish = self._hops_to_placed(layout, self.goal, tile, cell, joins)
        score = 0
        for seat in range(self.goal):
            to_token = self._hops_to_placed(layout, seat, tile, cell, joins)
            gap = self.gap[seat]
            if to_token < codes.FAR:
                gap = min(gap, codes.cells_apart(cell, finish_cell))
            elif to_finish < codes.FAR and self.place[seat] != codes.NOBODY:
                gap = min(gap, codes.cells_apart(cell, layout.cell[self.place[seat]]))
            hops = min(self.hops[seat * codes.TILES + finish], to_token + to_finish)
            score += self._weight(seat) * _worth(hops, gap)
        return score

    def _hops_to_placed(self, layout: Layout, place: int, tile: int, cell: int, joins: int) -> int:
        if self.place[place] == tile:
            return 0
        hops = codes.FAR
        while joins:
            neighbour = layout.tile_at[codes.beside(cell, native.lowest_bit(joins))]
            hops = min(hops, self.hops[place * codes.TILES + neighbour] + 1)
            joins &= joins - 1
        return hops
