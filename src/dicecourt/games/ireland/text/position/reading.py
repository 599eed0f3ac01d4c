"""From a position's fields to a state. The engine trusts its state, so all is checked here."""

from dicecourt.core.engine import dice
from dicecourt.core.engine.position_fields import NONE, Fields, require, set_of, whole_number
from dicecourt.games.ireland.rules import arranging, codes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.games.ireland.text.notation import Notation
from dicecourt.games.ireland.text.position.set_up import SetUp
from dicecourt.games.ireland.text.position.writing import STEP_NAMES, STEPS
from dicecourt.support import bitsets
from dicecourt.support.words import counted, quoted, unknown

_RESUMED = {name: STEPS[name] for name in ("before-roll", "move", "lift", "end")}
_AFTER_A_CARD = {codes.GOING_FORWARD: "forward", codes.SENDING: "send", codes.TURN_END: None}


class PositionReader:
    """Call `arrange`. A block in hand and a lift are reached by playing the events that lead to them."""

    def __init__(self, state: IrelandState, notation: Notation, fields: Fields) -> None:
        self.state, self.notation, self.fields = state, notation, fields
        self.set_up, self.names = SetUp(state, notation, fields), notation.square_names
        self.seat, self.turns, self.over, self.winner = state.seat, state.turns, state.over, state.winner
        self.step = codes.THROW if self.over else fields.choice("step", STEPS, codes.THROW)
        self.hands = fields.lists("hands", notation.read_square)
        self.ports = fields.lists("ports", notation.read_square)
        self.tokens = fields.each_seat("tokens", notation.read_square, codes.NOWHERE)
        self.blocks = fields.items("blocks", notation.read_square)

    def arrange(self) -> None:
        state, is_playing = self.state, self.step > codes.ENTERING
        returned = self.fields.lists("returned", self.notation.read_square) if is_playing else [[] for _ in self.hands]
        state.set_progress(0, codes.NOBODY, 0, False, codes.NOBODY)
        dealt = [held + gone for held, gone in zip(self.hands, returned, strict=True)]
        self.set_up.deal(dealt, self.ports, self.step, self.seat)
        if self.step == codes.START_THROW:
            self.set_up.throw_part()
        elif self.step > codes.START_THROW:
            self.set_up.throw_until(bitsets.only(self.fields.seat("starter", 0)))
        if is_playing:
            self._arrange_play(returned)
        else:
            require(not self.turns, "no turn has ended during the set-up")
            self.set_up.place_blocks(self.blocks, self.step)
            self.set_up.enter(self.tokens)
            state.give_way(self.seat)
        stated, reached = f"step={STEP_NAMES[self.step]} seat={self.seat}", self.set_up.reached()
        require(self.over or reached == stated, f"its fields lead to {reached}, not {stated}")
        state.set_progress(self.seat, codes.NOBODY, self.turns, self.over, self.winner)

    def _arrange_play(self, returned: list[list[int]]) -> None:
        state, fields, seat, is_putting = self.state, self.fields, self.seat, self.step == codes.PUTTING_BLOCK
        step = fields.choice("then", _RESUMED, codes.NOBODY) if is_putting else self.step
        require(step != codes.NOBODY, "step=block needs the step that follows it, as in then=move")
        self.waits = fields.each_seat("waits", lambda text: whole_number(text, 0, state.atlas.waits), 0)
        self.visited = fields.lists("visited", self.notation.read_square)
        self.pile, self.kept = fields.items("pile", self._read_card), fields.lists("kept", self._read_card)
        self._check_players()
        self._check_blocks(is_putting)
        self._check_chance_cards()
        throw = 0 if step in (codes.BEFORE_THROW, codes.THROW) else self._read_throw(step)
        card = fields.take("card", self._read_card, codes.NOBODY) if step in _AFTER_A_CARD else codes.NOBODY
        owes = self._owing(card)
        events: list[tuple[int, int]] = []
        if step == codes.LIFTING:
            events, step = self._undo_move(returned[seat], throw, is_putting), codes.MOVING
        elif is_putting:
            events = [(step, self._undo_clear())]
        self._check_step(step, card)

        for each, token in enumerate(self.tokens):
            visited = set_of([town for town in (*self.visited[each], *returned[each], token) if town < codes.MAX_TOWNS])
            arranging.set_player(state, each, token, self.waits[each], returned[each], visited)
        arranging.set_blocks(state, self.blocks)
        arranging.set_chance_cards(state, self.pile, self.kept)
        state.set_progress(seat, codes.NOBODY, self.turns, False, codes.NOBODY)
        arranging.set_turn(state, step, throw, card, owes)
        for due, code in events:
            self.set_up.play(due, seat, code)

    def _check_players(self) -> None:
        for seat, (token, hand) in enumerate(zip(self.tokens, self.hands, strict=True)):
            require(token != codes.NOWHERE, f"seat {seat} has no square in tokens, though the set-up is over")
            for town in self.visited[seat]:
                require(codes.is_in(self.state.atlas.town_cards, town), f"in visited, {self.names[town]} has no card")
            for town in (token, *self.visited[seat]):
                require(town not in hand, f"seat {seat} has been to {self.names[town]}, and so cannot hold its card")
            is_home = not hand and token == self.ports[seat][1]
            require(is_home == (seat == self.winner), "the winner, and no other, is at their exit with no Town card")

    def _check_blocks(self, is_putting: bool) -> None:
        players = self.state.players
        count = players * codes.blocks_each(players) - is_putting
        hint = ", beside the one in hand" if is_putting else ""
        require(len(self.blocks) == count, f"{players} players have {count} blocks{hint}, not {len(self.blocks)}")
        anywhere = self.state.atlas.blocks_anywhere
        for square in self.blocks:
            colour, name = self._colour(square), self.names[square]
            require(self.blocks.count(square) == 1, f"{name} has two blocks")
            is_fit = colour != codes.TOWN if anywhere else colour == codes.RED
            require(is_fit, f"a block is on {name}, which is no {'road' if anywhere else 'red'} square")

    def _check_chance_cards(self) -> None:
        kept = [kind for kinds in self.kept for kind in kinds]
        for kind, card in enumerate(self.notation.board.chance):
            seen = self.pile.count(kind) + kept.count(kind)
            require(seen <= card.count, f"pile and kept have {counted(seen, 'card')} {card.id}, of {card.count} in all")
            require(kind not in kept or card.effect == "keep", f"{card.id} is no card to keep")

    def _owing(self, card: int) -> int:
        owes, misses = self.fields.seats("owes"), self._effect(card) == "miss"
        require(not owes or "miss" in map(self._effect, self.pile), "a turn is owed, but pile has no miss card")
        is_owing = bitsets.has(owes, self.seat)
        require(misses or not is_owing, f"seat {self.seat} is to play, so owes a turn only by this turn's card")
        return bitsets.plus(owes, self.seat) if misses else owes

    def _check_step(self, step: int, card: int) -> None:
        seat, name, kept = self.seat, f"step={STEP_NAMES[step]}", self.kept[self.seat]
        if step in (codes.BEFORE_THROW, codes.TURN_END):
            require(kept, f"{name} offers a kept card, and seat {seat} has none")
        if step in (codes.DRAWING, codes.GOING_FORWARD, codes.SENDING):
            require(self._colour(self.tokens[seat]) == codes.BLUE, f"at {name}, the token is on a blue square")
            require(not self.waits[seat], f"at {name}, the token has just moved, and so has no waits")
        if step == codes.DRAWING:
            cards = sum([each.count for each in self.notation.board.chance])
            require(cards > sum(map(len, self.kept)), "there is no Chance card to draw")
        if effect := _AFTER_A_CARD.get(step):
            is_drawn = self._effect(card) == effect and self.pile[-1:] == [card]
            require(is_drawn, f"at {name}, card names a {effect} card, which is also the last in pile")
        require(card == codes.NOBODY or card in self.pile + kept, "the card just drawn is in neither pile nor kept")

    def _undo_clear(self) -> int:
        """Go back to before the kept card was played, with the block on any free square."""
        is_played = self.pile and self._effect(self.pile[-1]) == "keep"
        require(is_played, "a block is in hand, so the last card in pile is the kept card that cleared it")
        self.kept[self.seat].insert(0, self.pile.pop())
        self.blocks.append(min(set(range(self.state.atlas.towns, self.state.atlas.squares)) - set(self.blocks)))
        return codes.CLEAR + self.blocks[-1]

    def _undo_move(self, returned: list[int], throw: int, is_putting: bool) -> list[tuple[int, int]]:
        """Go back to before the move. Returns the steps and events from there."""
        seat, end = self.seat, self.tokens[self.seat]
        origin = self.fields.take("from", self.notation.read_square, codes.NOWHERE)
        require(origin != codes.NOWHERE, "a lift needs the square that the move began on, as in from=Sligo")
        require(codes.passes_blocks(dice.total_of(throw)), "a block is lifted only on a 6 or 8")
        require(not self.waits[seat], "a token that has just moved has no waits")
        if self.fields.flag("just-returned"):
            require(end in returned, f"just-returned is set, but {self.names[end]} is not in returned")
            returned.remove(end)
            self.hands[seat].append(end)
        require(origin not in self.hands[seat], f"seat {seat} cannot have left {self.names[origin]} with its card")
        require(self.hands[seat] or origin != self.ports[seat][1], f"seat {seat} had won before this move")
        self.tokens[seat] = origin

        lifted = self.fields.items("lifted", self._read_lift)
        in_hand = [old for old, new in lifted if new == codes.NOWHERE]
        require(len(in_hand) == is_putting, "lifted has one block in hand (SQUARE@-) at step=block, and otherwise none")
        moved = [(old, new) for old, new in lifted if new != codes.NOWHERE]
        for _, new in moved:
            require(new in self.blocks, f"a block was lifted to {self.names[new]}, which is not in blocks")
            self.blocks.remove(new)
        self.blocks += [old for old, _ in lifted]
        self._check_blocks(False)
        events = [(codes.MOVING, codes.MOVE + end)]
        while moved:  # a block that went to another's old square was lifted after that one
            olds = [old for old, _ in moved]
            old, new = next((pair for pair in moved if pair[1] == pair[0] or pair[1] not in olds), moved[0])
            moved.remove((old, new))
            events += [(codes.LIFTING, codes.LIFT + old), (codes.PUTTING_BLOCK, codes.BLOCK + new)]
        return events + [(codes.LIFTING, codes.LIFT + old) for old in in_hand]

    def _read_throw(self, step: int) -> int:
        thrown = self.fields.items("dice", lambda text: whole_number(text, 1, 12))
        if len(thrown) == 1 and thrown[0] > 1:
            return dice.TOTAL_ONLY + thrown[0]
        needs = f"step={STEP_NAMES[step]} needs two dice or their total, as in dice=2+3 or dice=5"
        require(len(thrown) == 2 and max(thrown) <= 6, needs)
        return dice.throw_of(thrown[0], thrown[1])

    def _read_lift(self, text: str) -> tuple[int, int]:
        old, at, new = text.partition("@")
        require(at, f"{quoted(text)} is not written OLD@NEW")
        return self.notation.read_square(old), codes.NOWHERE if new == NONE else self.notation.read_square(new)

    def _read_card(self, text: str) -> int:
        if text not in self.notation.cards:
            raise unknown("card", text, self.notation.cards)
        return self.notation.cards[text]

    def _colour(self, square: int) -> int:
        return self.notation.board.squares[square].colour

    def _effect(self, card: int) -> str:
        return "" if card == codes.NOBODY else self.notation.board.chance[card].effect
