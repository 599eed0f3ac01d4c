"""Reaches a position's set-up by playing it, so that the engine itself checks every card and block."""

from dicecourt.core.engine import dice
from dicecourt.core.engine.position_fields import Fields, PositionError, members_of, require, whole_number
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.text.faults import Inquiry
from dicecourt.games.ireland.text.notation import Notation
from dicecourt.games.ireland.text.position.writing import STEP_NAMES
from dicecourt.support import bitsets


class SetUp:
    def __init__(self, state: IrelandState, notation: Notation, fields: Fields) -> None:
        self.state, self.notation, self.fields = state, notation, fields
        self.seats = range(state.players)

    def play(self, step: int, seat: int, code: int) -> None:
        state = self.state
        is_due = not state.over and state.step == step and (seat == state.seat or state.give_way(seat))
        require(is_due, f"its fields lead to {self.reached()}, and no further")
        if not state.allows(code):
            raise PositionError(Inquiry(state, self.notation, seat, code).fault().message)
        state.push(code)

    def reached(self) -> str:
        return "the end" if self.state.over else f"step={STEP_NAMES[self.state.step]} seat={self.state.seat}"

    def deal(self, towns: list[list[int]], ports: list[list[int]], step: int, dealing_to: int) -> None:
        for seat, hand in enumerate(towns):
            is_partial = step == codes.TOWN_CARD and seat == dealing_to
            size = len(hand) + (self.fields.number("due", 1, codes.MAX_TOWNS, 1) if is_partial else 0)
            require(size or step <= codes.TOWN_CARD, f"seat {seat} has no Town cards, in hands or in returned")
            self._deal(codes.DEAL_TOWNS, seat, codes.TOWNS, size, hand)
        for seat, pair in enumerate(ports):
            size = 2 if step == codes.PORT_CARD and seat == dealing_to and len(pair) < 2 else len(pair)
            require(size or step <= codes.PORT_CARD, f"seat {seat} has no Entry/Exit cards in ports")
            self._deal(codes.DEAL_PORTS, seat, codes.PORTS, size, pair)

    def _deal(self, step: int, seat: int, verb: int, size: int, cards: list[int]) -> None:
        if size:
            self.play(step, seat, verb + min(size, codes.ARGUMENT))
        for card in cards:
            self.play(step + 1, seat, codes.CARD + card)

    def throw_until(self, winners: int) -> None:
        """A first round in which these seats tie for highest."""
        for seat in self.seats:
            self._throw(seat, 12 if bitsets.has(winners, seat) else 2)

    def _throw(self, seat: int, total: int) -> None:
        self.play(codes.START_THROW, seat, codes.ROLL + dice.TOTAL_ONLY + total)

    def throw_part(self) -> None:
        everyone = bitsets.all_below(self.state.players)
        to_roll, leading = self.fields.seats("to-roll") or everyone, self.fields.seats("leading")
        best = self.fields.number("best", 2, 12, 0)
        require(bool(best) == bool(leading), "best is the total of those in leading: give both, or neither")
        require(not to_roll & leading, "a seat is in both to-roll and leading")
        if to_roll | leading != everyone:
            self.throw_until(to_roll | leading)
        for seat in members_of(leading):
            self._throw(seat, best)

    def place_blocks(self, blocks: list[int], step: int) -> None:
        state, each = self.state, codes.blocks_each(self.state.players)
        order = [(state.starter + number) % state.players for number in range(len(blocks))]
        if state.atlas.free_setup and step == codes.FIRST_BLOCKS:
            placed = self.fields.each_seat("placed", lambda text: whole_number(text, 0, each), 0)
            require(sum(placed) == len(blocks), f"placed adds up to {sum(placed)}, and blocks has {len(blocks)}")
            order = [seat for seat in self.seats for _ in range(placed[seat])]
        for seat, square in zip(order, blocks, strict=True):
            self.play(codes.FIRST_BLOCKS, seat, codes.BLOCK + square)

    def enter(self, tokens: list[int]) -> None:
        for number in self.seats:
            seat = (self.state.starter + number) % self.state.players
            if tokens[seat] != codes.NOWHERE:
                self.play(codes.ENTERING, seat, codes.ENTER + tokens[seat])
