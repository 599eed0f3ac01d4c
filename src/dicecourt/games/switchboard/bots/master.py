"""Expectimax over the next 21 rolls, with every reply chosen by the evaluation."""

from collections.abc import Sequence

from dicecourt.core.engine import dice
from dicecourt.core.engine.player import Strategy
from dicecourt.games.switchboard.bots.evaluation import Evaluation
from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.layout import Layout
from dicecourt.games.switchboard.rules.state import SwitchboardState
from dicecourt.support import native


class MasterPlayer(Strategy):
    """Each action is ranked by how the turn would end. The best `width`, if within `margin` of the first, are
    averaged over the next turn. Inside the search, a shift must join a tile within `hops` of a token or of FINISH.
    """

    def __init__(self, weights: Sequence[float], width: int, hops: int, margin: float, favoured: bool) -> None:
        Strategy.__init__(self)
        self.evaluation = Evaluation(weights)
        self.width, self.hops, self.margin, self.favoured = width, hops, margin, favoured
        self.seat = self.best_code = 0
        self.best_chance = 0.0

    def decide(self, masked: SwitchboardState) -> int:
        state = masked
        self.seat = state.seat
        self.evaluation.features.favourite = state.seat if self.favoured else codes.NOBODY
        self.line, self.reply, self.trial = state.clone(), state.clone(), state.clone()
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
        """Actions that score alike are taken to be alike. A win has no rival."""
        top, last, contenders = ranked[0][0], 1.0, []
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
        """Leaves the end of the turn in `line`."""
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
        """Those near the play, and one that takes the tile away from it."""
        layout, near, has_left = state.layout, self._near_tiles(state), False
        cell = layout.next_open(0)
        while cell < codes.CELLS:
            has_left = self._try_cell(state, tile, cell, near, has_left)
            cell = layout.next_open(cell + 1)
        if near & native.bit(tile):
            self._try_cell(state, tile, layout.cell[tile], near, True)

    def _try_cell(self, state: SwitchboardState, tile: int, cell: int, near: int, has_left: bool) -> bool:
        """Returns whether a shift away from the play has been tried by now."""
        layout, sides, shapes = state.layout, 0, 0
        for side in range(4):
            if layout.facing[cell] >> side & 1:
                neighbour = layout.tile_at[codes.beside(cell, side)]
                if neighbour != tile and near & native.bit(neighbour):
                    sides |= 1 << side
        if has_left and not sides:
            return True
        fits = layout.fits(tile, cell)
        for quarters in range(4):
            arms = codes.arms_turned(layout.arms[tile], quarters)
            if fits >> quarters & 1 and not shapes >> arms & 1 and (arms & sides or not has_left):
                shapes |= 1 << arms
                has_left = has_left or not arms & sides
                self._try(state, codes.shift_code(tile, codes.placing_of(cell, quarters)))
        return has_left

    def _near_tiles(self, state: SwitchboardState) -> int:
        near = native.bit(codes.tile_of(state.layout.finish))
        for seat in range(state.players):
            spot = state.token[seat] if state.token[seat] != codes.OFF_BOARD else state.layout.entry()
            if spot != codes.OFF_BOARD:
                near |= native.bit(codes.tile_of(spot))
        for _ in range(self.hops):
            near = _with_joined(state.layout, near)
        return near


def _with_joined(layout: Layout, tiles: int) -> int:
    grown = tiles
    while tiles:
        tile = native.lowest_bit(tiles)
        tiles &= tiles - 1
        for side in range(4):
            if layout.joined(tile, side) != codes.NOBODY:
                grown |= native.bit(layout.joined(tile, side))
    return grown
