"""The rules of Discovering Ireland, I1 to I14. The cards are in `cards`, and the ways between blocks in `routes`."""

from collections.abc import Sequence

from dicecourt.core.action import Lexicon
from dicecourt.core.engine import dice
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import EngineState, StateCodec
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.cards import Cards
from dicecourt.games.ireland.rules.routes import Routes
from dicecourt.support import bitsets, native


class IrelandState(EngineState):
    def __init__(self, lexicon: Lexicon, atlas: Atlas, names: Sequence[str], max_turns: int) -> None:
        EngineState.__init__(self, lexicon, names, max_turns)
        atlas.check_players(self.players)
        self._allocate()
        self.atlas = atlas
        self.cards = Cards(self.atlas, self.players)
        self.routes = Routes(self.atlas)
        self.choices = self.routes.room
        for seat in range(codes.MAX_PLAYERS):
            self.token[seat] = codes.NOWHERE
        self.setting_up = True
        self.cards_due = 0  # of the deal in hand
        self.throwing = self.leading = self.best_throw = 0  # I3; the first two are sets of seats
        self.starter = 0
        self.owing = 0  # the set of seats that owe a turn
        self.choice_count = 0
        self._forget_turn()
        self._begin(codes.DEAL_TOWNS)

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.token = native.zeros(codes.MAX_PLAYERS)
            self.waited = native.zeros(codes.MAX_PLAYERS)
            self.blocks_due = native.zeros(codes.MAX_PLAYERS)

    def _forget_turn(self) -> None:
        self.dice_thrown = self.total = 0
        self.origin = codes.NOWHERE
        self.returned_card = self.again = False
        self.lifted = self.liftable = 0  # sets of blocks
        self.card = self.block_in_hand = codes.NOBODY
        self.resume = codes.THROW  # the step to go on with once the block in hand is put down

    def _begin(self, step: int) -> None:
        self.step = step
        self.chance = step <= codes.START_THROW or step == codes.THROW or step == codes.DRAWING
        self.choice_count = codes.STALE

    # What is legal: listed in `choices`, in order of code, `pass` last.

    def count_legal(self) -> int:
        if self.choice_count != codes.STALE:
            return self.choice_count
        self.choice_count = 0
        if self.step == codes.MOVING:
            self._list_moves()
            if self.may_wait():
                self._append(codes.WAIT)
            self._list_clears()  # never `pass`: the way to the nearest stop always gives a move or a wait
        elif self.step == codes.BEFORE_THROW or self.step == codes.TURN_END:
            self._list_clears()
            self._append(codes.PASS)
        elif self.step == codes.PUTTING_BLOCK or self.step == codes.FIRST_BLOCKS:
            self._list_block_squares()
        elif self.step == codes.GOING_FORWARD:
            self._list_moves()
            self._append(codes.PASS)
        elif self.step == codes.LIFTING:
            for block in range(self.routes.block_count):
                if bitsets.has(self.liftable, block):
                    self._insert(codes.LIFT + self.routes.block[block])
            self._append(codes.PASS)
        elif self.step == codes.SENDING:
            for seat in range(self.players):
                if seat != self.seat:
                    self._append(codes.SEND + seat)
        elif self.step == codes.ENTERING:
            self._insert(codes.ENTER + self.cards.entry[self.seat])
            self._insert(codes.ENTER + self.cards.exit[self.seat])
        else:
            self._list_outcomes()
        return self.choice_count

    def may_wait(self) -> bool:  # I9
        if codes.passes_blocks(self.total) or self.waited[self.seat] >= self.atlas.waits:
            return False
        return self.routes.next_to_block(self.token[self.seat])

    def steps(self) -> int:
        """How far the pending move goes."""
        return self.total if self.step == codes.MOVING else self.atlas.card_argument[self.card]

    def plan_move(self) -> None:
        thrown, seat = self.step == codes.MOVING, self.seat
        blocks_bar = not (thrown and codes.passes_blocks(self.total))  # I8, I12
        has_waited = self.waited[seat] >= self.atlas.waits  # I9
        self.routes.plan(self.token[seat], self.steps(), self.cards.stops(seat), blocks_bar, has_waited)

    def squares_to(self, end: int) -> set[tuple[int, ...]]:
        """Each route by which the pending move can end here."""
        self.plan_move()
        return self.routes.squares_to(end)

    def _list_moves(self) -> None:
        self.plan_move()
        self.choice_count = self.routes.list_ends(self.choices, codes.MOVE)

    def _list_clears(self) -> None:  # I13
        if self.cards.keeping[self.seat]:
            for block in range(self.routes.block_count):
                self._insert(codes.CLEAR + self.routes.block[block])

    def _list_block_squares(self) -> None:
        anywhere, count = self._blocks_go_anywhere(), 0
        for index in range(self.atlas.squares - self.atlas.towns if anywhere else self.atlas.reds):
            square = self.atlas.towns + index if anywhere else self.atlas.red_squares[index]
            self.choices[count] = codes.BLOCK + square
            count += self._takes_block(square, anywhere)
        self.choice_count = count

    def _blocks_go_anywhere(self) -> bool:
        return self.atlas.blocks_anywhere and not self.setting_up

    def _takes_block(self, square: int, anywhere: bool) -> bool:  # I4
        colour = self.atlas.colour[square]
        return (colour != codes.TOWN if anywhere else colour == codes.RED) & (self.routes.blocked[square] == 0)

    def _list_outcomes(self) -> None:
        if self.step == codes.DRAWING:
            for index in range(self.atlas.kinds):
                if self.cards.could_be_top(index):
                    self._append(codes.DRAW + index)
        elif self.step == codes.DEAL_TOWNS:
            for index in range(codes.FEWEST_TOWN_CARDS, codes.MAX_TOWNS):
                if self._may_be_dealt(index):
                    self._append(codes.TOWNS + index)
        elif self.step == codes.TOWN_CARD:
            towns = self.cards.towns_in_deck()
            while towns:
                self._append(codes.CARD + bitsets.first(towns))
                towns = bitsets.after_first(towns)
        elif self.step == codes.DEAL_PORTS:
            self._append(codes.PORTS + 2)
        else:
            verb = codes.CARD if self.step == codes.PORT_CARD else codes.ROLL
            for index in range(codes.MAX_TOWNS if self.step == codes.PORT_CARD else dice.TOTAL_ONLY):
                if self.allows(verb + index):
                    self._append(verb + index)

    def _may_be_dealt(self, size: int) -> bool:  # I1
        in_deck, later_seats = bitsets.size(self.cards.towns_in_deck()), self.players - self.seat - 1
        if self.atlas.free_setup:
            return size + later_seats * codes.FEWEST_TOWN_CARDS <= in_deck
        if self.seat > 0:
            return size == self.cards.hand_size[0]
        return size * self.players <= in_deck and (size == self.atlas.hand_size or not self.atlas.hand_size_stated)

    def _append(self, code: int) -> None:
        self.choices[self.choice_count] = code
        self.choice_count += 1

    def _insert(self, code: int) -> None:
        self.choice_count = native.insert(self.choices, self.choice_count, code)

    def nth_legal(self, index: int) -> int:
        if not 0 <= index < self.count_legal():
            raise IndexError(index)
        return self.choices[index]

    def legal_codes(self) -> list[int]:
        return [self.choices[index] for index in range(self.count_legal())]

    def allows(self, code: int) -> bool:
        if self.step == codes.THROW or self.step == codes.START_THROW:
            return code >= codes.ROLL and (dice.is_two_dice(code - codes.ROLL) or dice.is_total(code - codes.ROLL))
        if self.step == codes.TOWN_CARD:
            index = code - codes.CARD
            return 0 <= index < codes.MAX_TOWNS and bitsets.has(self.cards.towns_in_deck(), index)
        if self.step == codes.PORT_CARD:
            index = code - codes.CARD
            return 0 <= index < codes.MAX_TOWNS and self.cards.copies_in_deck(index) > 0
        if self.step == codes.FIRST_BLOCKS or self.step == codes.PUTTING_BLOCK:
            index = code - codes.BLOCK
            return 0 <= index < self.atlas.squares and self._takes_block(index, self._blocks_go_anywhere())
        if self.step == codes.DEAL_TOWNS:
            index = code - codes.TOWNS
            return codes.FEWEST_TOWN_CARDS <= index < codes.MAX_TOWNS and self._may_be_dealt(index)
        for index in range(self.count_legal()):
            if self.choices[index] == code:
                return True
        return False

    def offers(self, code: int) -> bool:
        verb = codes.verb_of(code)
        if self.step == codes.MOVING:
            return (
                verb == codes.MOVE or verb == codes.WAIT or (verb == codes.CLEAR and self.cards.keeping[self.seat] > 0)
            )
        if self.step == codes.GOING_FORWARD:
            return verb == codes.MOVE
        return verb == codes.verb_of(self.nth_legal(0))

    def owes_event(self) -> bool:
        if self.step == codes.DRAWING:
            return True
        return not self.chance and self.step != codes.ENTERING and not self.allows(codes.PASS)

    def give_way(self, seat: int) -> bool:
        if not self.atlas.free_setup or not self._still_setting_up(seat):
            return False
        self.seat = seat
        self.choice_count = codes.STALE
        return True

    def _still_setting_up(self, seat: int) -> bool:
        if self.step == codes.FIRST_BLOCKS:
            return self.blocks_due[seat] > 0
        return self.step == codes.ENTERING and self.token[seat] == codes.NOWHERE

    def draw(self, source: RandomSource) -> int:
        if self.step == codes.THROW or self.step == codes.START_THROW:
            return codes.ROLL + source.two_dice(self.seat)
        if self.step == codes.DRAWING:
            return codes.DRAW + self.cards.pick_chance(source)
        if self.step == codes.TOWN_CARD:
            return codes.CARD + self.cards.pick_town(source, self.cards.towns_in_deck())
        if self.step == codes.PORT_CARD:
            return codes.CARD + self.cards.pick_port(source)
        return codes.TOWNS + self.atlas.hand_size if self.step == codes.DEAL_TOWNS else codes.PORTS + 2

    # What an event does.

    def push(self, code: int) -> None:
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        if self.setting_up:
            self._set_up(argument)
        elif verb == codes.ROLL:
            self.dice_thrown, self.total = argument, dice.total_of(argument)
            self._begin(codes.MOVING)
        elif verb == codes.MOVE:
            self._move(argument)
        elif verb == codes.PASS:
            self._decline()
        elif verb == codes.DRAW:
            self._obey(argument)
        elif verb == codes.WAIT:
            self.waited[self.seat] += 1
            self._offer_clear(codes.TURN_END)
        elif verb == codes.BLOCK:
            self._put_down_block(argument)
        elif verb == codes.SEND:
            self._arrive(argument, self.atlas.card_argument[self.card])
            self._offer_clear(codes.TURN_END)
        else:
            self._pick_up_block(argument)

    def _decline(self) -> None:
        if self.step == codes.BEFORE_THROW:
            self._begin(codes.THROW)
        elif self.step == codes.LIFTING:
            self._draw_if_blue()
        elif self.step == codes.TURN_END:
            self._next_turn()
        else:
            self._offer_clear(codes.TURN_END)

    def _offer_clear(self, step: int) -> None:  # I13
        if self.over:
            return
        self._begin(step)
        if not self.cards.keeping[self.seat]:
            self._decline()

    def _move(self, end: int) -> None:
        seat, thrown = self.seat, self.step == codes.MOVING
        self.origin = self.token[seat]
        self.returned_card = codes.is_in(self.cards.hand[seat], end)
        self.routes.block_was[:] = self.routes.block
        self.plan_move()
        unvisited = bitsets.without(self.atlas.town_cards, self.cards.visited[seat])
        self.routes.trace(end, 0, unvisited)
        self.cards.note_visits(seat, self.routes.sure_towns)
        self._arrive(seat, end)
        self._after_move(thrown)

    def _after_move(self, thrown: bool) -> None:
        if thrown and not self.over:
            self._offer_lift()
        else:
            self._offer_clear(codes.TURN_END)

    def _arrive(self, seat: int, square: int) -> None:  # I14
        self.token[seat] = square
        self.waited[seat] = 0  # I9
        if square >= self.atlas.towns:
            return
        self.cards.note_visits(seat, bitsets.only(square))
        if bitsets.has(self.cards.hand[seat], square):
            self.cards.hand_back(seat, square)
        elif self.cards.hand_size[seat] == 0 and square == self.cards.exit[seat]:
            self.win(seat)

    def _offer_lift(self) -> None:  # I10, after `routes.trace`
        self.liftable = self.routes.liftable
        if self.origin == codes.NOWHERE and codes.passes_blocks(self.total):  # a forced move, whose route is unknown
            self.liftable = bitsets.without(bitsets.all_below(self.routes.block_count), self.lifted)
        if self.liftable:
            self._begin(codes.LIFTING)
        else:
            self._draw_if_blue()

    def _pick_up_block(self, square: int) -> None:
        self.block_in_hand, self.resume = self.routes.take_block(square), self.step
        if self.step == codes.LIFTING:
            self.lifted = bitsets.plus(self.lifted, self.block_in_hand)
        else:
            self.cards.play_kept(self.seat)
        self._begin(codes.PUTTING_BLOCK)

    def _put_down_block(self, square: int) -> None:
        self.routes.put_block(self.block_in_hand, square)
        self.block_in_hand = codes.NOBODY
        if self.resume == codes.LIFTING and self.origin == codes.NOWHERE:
            self._offer_lift()
        elif self.resume == codes.LIFTING:
            # Had the move just returned the last card, the exit was not yet one of its stops.
            end, hand = self.token[self.seat], self.cards.hand[self.seat]
            stops = bitsets.plus(hand, end) if self.returned_card else self.cards.stops(self.seat)
            self.routes.plan(self.origin, self.total, stops, False, False)
            self.routes.trace(end, self.lifted, 0)
            self._offer_lift()
        elif self.resume == codes.MOVING:
            self._begin(codes.MOVING)
        else:
            self._offer_clear(self.resume)

    def _draw_if_blue(self) -> None:  # I11
        self.liftable = 0
        if self.atlas.colour[self.token[self.seat]] == codes.BLUE and self.cards.unseen_count + self.cards.pile_count:
            self._begin(codes.DRAWING)
        else:
            self._offer_clear(codes.TURN_END)

    def _obey(self, card: int) -> None:  # I12
        self.card, effect = card, self.atlas.card_effect[card]
        self.cards.take(card, self.seat)
        if effect == codes.FORWARD or effect == codes.SEND_AWAY:
            self._begin(codes.GOING_FORWARD if effect == codes.FORWARD else codes.SENDING)
            return
        if effect == codes.MISS:
            self.owing = bitsets.plus(self.owing, self.seat)
        elif effect == codes.AGAIN:
            self.again = True
        elif effect == codes.GO:
            self._arrive(self.seat, self.atlas.card_argument[card])
        self._offer_clear(codes.TURN_END)

    def _next_turn(self) -> None:  # I6
        seat = self.seat
        if not self.again:
            seat = self.seat_after(seat)
            while bitsets.has(self.owing, seat):
                self.owing = bitsets.minus(self.owing, seat)
                seat = self.seat_after(seat)
        self._forget_turn()
        self.end_turn(seat)
        self._offer_clear(codes.BEFORE_THROW)

    def force(self, seat: int, code: int) -> bool:
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        if verb == codes.ROLL and not self.setting_up and self.step != codes.PUTTING_BLOCK:
            if self.step != codes.THROW:  # whatever was owed is left out
                self._next_turn()
            self.seat, self.owing = seat, bitsets.minus(self.owing, seat)
            self._begin(codes.THROW)
        elif seat != self.seat:
            return False
        elif verb == codes.MOVE and (self.step == codes.MOVING or self.step == codes.GOING_FORWARD):
            thrown, self.origin, self.routes.liftable = self.step == codes.MOVING, codes.NOWHERE, 0
            self._arrive(seat, argument)
            self._after_move(thrown)
            return True
        elif verb == codes.BLOCK and (self.step == codes.FIRST_BLOCKS or self.step == codes.PUTTING_BLOCK):
            if argument < self.atlas.towns or self.routes.has_block(argument):
                return False
        elif verb == codes.LIFT and self.step == codes.LIFTING:
            if not self.routes.has_block(argument):
                return False
        elif not (verb == codes.WAIT and self.step == codes.MOVING):
            return False
        if not self.over:
            self.push(code)
        return True

    # Set-up.

    def _set_up(self, argument: int) -> None:
        self.previous_seat = seat = self.seat
        if self.step == codes.DEAL_TOWNS or self.step == codes.DEAL_PORTS:
            self.cards_due = argument
            self._begin(self.step + 1)
        elif self.step == codes.TOWN_CARD:  # I1
            self.cards.deal_town(seat, argument)
            self._count_card()
        elif self.step == codes.PORT_CARD:  # I2
            self.cards.deal_port(seat, argument)
            self._count_card()
        elif self.step == codes.START_THROW:
            self._throw_for_start(dice.total_of(argument))
        elif self.step == codes.FIRST_BLOCKS:  # I4
            self.routes.put_block(self.routes.block_count, argument)
            self.blocks_due[seat] -= 1
            self._next_to_set_up()
        else:  # I5
            if argument != self.cards.entry[seat]:
                self.cards.exit[seat] = self.cards.entry[seat]
            self.token[seat] = self.cards.entry[seat] = argument
            self._next_to_set_up()

    def _count_card(self) -> None:
        self.cards_due -= 1
        if self.cards_due:
            self._begin(self.step)
            return
        self.seat = self.seat_after(self.seat)
        self.throwing = bitsets.all_below(self.players)
        self._begin(self.step - 1 if self.seat else self.step + 1)

    def _throw_for_start(self, total: int) -> None:  # I3
        if total > self.best_throw:
            self.best_throw, self.leading = total, 0
        if total == self.best_throw:
            self.leading = bitsets.plus(self.leading, self.seat)
        self.throwing = bitsets.minus(self.throwing, self.seat)
        if not self.throwing and bitsets.size(self.leading) > 1:
            self.throwing, self.best_throw = self.leading, 0
        if self.throwing:
            self.seat = bitsets.first(self.throwing)
            return
        self.seat = self.starter = bitsets.first(self.leading)
        self.leading = self.best_throw = 0
        for seat in range(self.players):
            self.blocks_due[seat] = codes.blocks_each(self.players)
        self._begin(codes.FIRST_BLOCKS)

    def _next_to_set_up(self) -> None:
        for _ in range(self.players):
            self.seat = self.seat_after(self.seat)
            if self._still_setting_up(self.seat):
                self._begin(self.step)
                return
        self.seat = self.starter
        self.setting_up = self.step == codes.FIRST_BLOCKS
        self._begin(codes.ENTERING if self.setting_up else codes.THROW)

    # Secrets and copies.

    def is_dealing(self) -> bool:
        return self.step < codes.START_THROW

    def hide(self) -> None:
        self.is_masked = True
        if self.is_dealing():
            self.choice_count = codes.STALE  # a list of the cards to come would tell of those dealt
        for seat in range(self.players):
            if seat != self.seat:
                self.cards.hide(seat, self.token[seat] != codes.NOWHERE)

    def redeal(self, source: RandomSource) -> None:
        if self.is_dealing():
            raise ValueError("the cards are still being dealt")
        is_lifting = (self.resume if self.step == codes.PUTTING_BLOCK else self.step) == codes.LIFTING
        if is_lifting and self.cards.exit[self.seat] == codes.NOWHERE:  # other cards might not fit the move
            raise ValueError("while a player lifts blocks, only that player's view can be sampled")
        self.cards.redeal(source)
        self.is_masked = False

    def clone(self) -> "IrelandState":
        twin = IrelandState.__new__(IrelandState)
        twin._allocate()
        twin.cards, twin.routes = self.cards.copy(), self.routes.copy()
        twin.choices = twin.routes.room
        twin._copy_play(self)
        return twin

    def copy_from(self, other: "IrelandState") -> None:
        original = other
        self.cards.copy_from(original.cards)
        self.routes.copy_from(original.routes)
        self._copy_play(original)

    def _copy_play(self, other: "IrelandState") -> None:
        self.copy_basics(other)
        self.atlas = other.atlas
        self.token[:] = other.token
        self.waited[:] = other.waited
        self.blocks_due[:] = other.blocks_due
        self.cards_due, self.throwing, self.leading = other.cards_due, other.throwing, other.leading
        self.best_throw, self.starter, self.owing = other.best_throw, other.starter, other.owing
        self.step, self.dice_thrown, self.total, self.origin = other.step, other.dice_thrown, other.total, other.origin
        self.returned_card, self.again, self.card = other.returned_card, other.again, other.card
        self.lifted, self.liftable = other.lifted, other.liftable
        self.block_in_hand, self.resume = other.block_in_hand, other.resume
        self.choice_count = other.choice_count
        for index in range(other.choice_count):
            self.choices[index] = other.choices[index]

    def transfer(self, codec: StateCodec) -> None:
        self.cards.transfer(codec)
        self.routes.transfer(codec)
        for seat in range(self.players):
            self.token[seat], self.waited[seat] = codec.number(self.token[seat]), codec.number(self.waited[seat])
            self.blocks_due[seat] = codec.number(self.blocks_due[seat])
        self.cards_due, self.starter = codec.number(self.cards_due), codec.number(self.starter)
        self.throwing, self.leading = codec.number(self.throwing), codec.number(self.leading)
        self.best_throw, self.owing = codec.number(self.best_throw), codec.number(self.owing)
        self.dice_thrown, self.total = codec.number(self.dice_thrown), codec.number(self.total)
        self.origin, self.card = codec.number(self.origin), codec.number(self.card)
        self.returned_card, self.again = codec.flag(self.returned_card), codec.flag(self.again)
        self.lifted, self.liftable = codec.number(self.lifted), codec.number(self.liftable)
        self.block_in_hand, self.resume = codec.number(self.block_in_hand), codec.number(self.resume)
        self._begin(codec.number(self.step))
