"""The rules of Discovering Ireland, I1 to I14. The cards are in `cards`, and the ways between blocks in `routes`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state_codec import StateCodec
from dicecourt.core.state import State
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules import routes as roads
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.cards import Cards
from dicecourt.games.ireland.rules.routes import Routes
from dicecourt.support import native

if TYPE_CHECKING:
    from dicecourt.games.ireland.game import Ireland


def verb_of(code: int) -> int:
    return code & ~codes.ARGUMENT


def total_of(roll: int) -> int:
    return roll & 63 if roll & codes.TOTAL_ONLY else (roll >> 3 & 7) + (roll & 7)


def blocks_each(players: int) -> int:  # I4
    return 4 if players == 2 else 3 if players <= 4 else 2


class IrelandState(State):
    def __init__(self, game: "Ireland", names: Sequence[str], max_turns: int) -> None:
        State.__init__(self, game, names, max_turns)
        self._allocate()
        self.atlas: Atlas = game.atlas
        self.cards = Cards(self.atlas, self.players)
        self.routes = Routes(self.atlas)
        for seat in range(codes.MAX_PLAYERS):
            self.token[seat] = codes.NOWHERE
        self.setting_up = True
        self.cards_due = 0  # of the deal in hand
        self.throwing = self.leading = self.best_throw = 0  # I3; the first two have a bit for each seat
        self.starter = 0
        self.owing = 0  # a bit for each seat that owes a turn
        self.choice_count = 0
        self._forget_turn()
        self._begin(codes.DEAL_TOWNS)

    def _allocate(self) -> None:
        if not native.COMPILED:
            self.token = native.zeros(codes.MAX_PLAYERS)
            self.waited = native.zeros(codes.MAX_PLAYERS)
            self.blocks_due = native.zeros(codes.MAX_PLAYERS)
            self.choices = native.zeros(codes.MAX_CHOICES)

    def _forget_turn(self) -> None:
        self.roll = self.total = 0
        self.origin = codes.NOWHERE
        self.returned_card = self.again = False
        self.lifted = self.liftable = 0  # a bit for each block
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
                if self.liftable >> block & 1:
                    self._insert(codes.LIFT + self.routes.block[block])
            self._append(codes.PASS)
        elif self.step == codes.SENDING:
            for seat in range(self.players):
                if seat != self.seat:
                    self._append(codes.SEND + seat)
        elif self.step == codes.ENTERING:
            self._insert(codes.ENTER + self.cards.port[self.seat * 2])
            self._insert(codes.ENTER + self.cards.port[self.seat * 2 + 1])
        else:
            self._list_outcomes()
        return self.choice_count

    def may_wait(self) -> bool:  # I9
        if roads.passes_blocks(self.total) or self.waited[self.seat] >= self.atlas.waits:
            return False
        return self.routes.next_to_block(self.token[self.seat])

    def steps(self) -> int:
        """How far the pending move goes."""
        return self.total if self.step == codes.MOVING else self.atlas.card_argument[self.card]

    def _plan_move(self) -> None:
        thrown, seat = self.step == codes.MOVING, self.seat
        blocks_bar = not (thrown and roads.passes_blocks(self.total))  # I8, I12
        has_waited = self.waited[seat] >= self.atlas.waits  # I9
        self.routes.plan(self.token[seat], self.steps(), self.cards.stops(seat), blocks_bar, has_waited)

    def _list_moves(self) -> None:
        self._plan_move()
        self.choice_count = self.routes.list_ends(self.choices, codes.MOVE)

    def _list_clears(self) -> None:  # I13
        if self.cards.keeping[self.seat]:
            for block in range(self.routes.block_count):
                self._insert(codes.CLEAR + self.routes.block[block])

    def _list_block_squares(self) -> None:  # I4
        anywhere = self.atlas.blocks_anywhere and not self.setting_up
        for index in range(self.atlas.squares - self.atlas.towns if anywhere else self.atlas.reds):
            square = self.atlas.towns + index if anywhere else self.atlas.red_squares[index]
            self.choices[self.choice_count] = codes.BLOCK + square
            self.choice_count += not self.routes.blocked[square]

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
                self._append(codes.CARD + native.lowest_bit(towns))
                towns &= towns - 1
        elif self.step == codes.DEAL_PORTS:
            self._append(codes.PORTS + 2)
        elif self.step == codes.PORT_CARD:
            for index in self.cards.ports_in_deck():
                self._insert(codes.CARD + index)
        else:
            for index in range(codes.ROLL, codes.ROLL + codes.TOTAL_ONLY):
                if self.allows(index):
                    self._append(index)

    def _may_be_dealt(self, size: int) -> bool:  # I1
        in_deck, later_seats = native.count_bits(self.cards.towns_in_deck()), self.players - self.seat - 1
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
            if code >> 6 == (codes.ROLL + codes.TOTAL_ONLY) >> 6:
                return 2 <= total_of(code) <= 12
            return code >> 6 == codes.ROLL >> 6 and 1 <= code >> 3 & 7 <= 6 and 1 <= code & 7 <= 6
        for index in range(self.count_legal()):
            if self.choices[index] == code:
                return True
        return False

    def offers(self, code: int) -> bool:
        verb = verb_of(code)
        if self.step == codes.MOVING:
            return (
                verb == codes.MOVE or verb == codes.WAIT or (verb == codes.CLEAR and self.cards.keeping[self.seat] > 0)
            )
        if self.step == codes.GOING_FORWARD:
            return verb == codes.MOVE
        return verb == verb_of(self.nth_legal(0))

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

    def draw(self, luck: RandomSource) -> int:
        if self.step == codes.THROW or self.step == codes.START_THROW:
            return codes.ROLL + luck.two_dice(self.seat)
        if self.step == codes.DRAWING:
            return codes.DRAW + self.cards.pick_chance(luck)
        if self.step == codes.TOWN_CARD:
            return codes.CARD + self.cards.pick_town(luck, self.cards.towns_in_deck())
        if self.step == codes.PORT_CARD:
            return codes.CARD + self.cards.pick_port(luck)
        return codes.TOWNS + self.atlas.hand_size if self.step == codes.DEAL_TOWNS else codes.PORTS + 2

    # What an event does.

    def push(self, code: int) -> None:
        verb, argument = verb_of(code), code & codes.ARGUMENT
        if self.setting_up:
            self._set_up(argument)
        elif verb == codes.ROLL:
            self.roll, self.total = code, total_of(code)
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
        self.returned_card = roads.is_in(self.cards.hand[seat], end)
        self.routes.block_was[:] = self.routes.block
        self._plan_move()
        unvisited = self.atlas.town_cards & ~self.cards.visited[seat]
        self.routes.trace(end, roads.is_in(self.routes.stops, end), 0, unvisited)
        self.cards.visited[seat] |= self.routes.sure_towns
        self._arrive(seat, end)
        if thrown and not self.over:
            self._offer_lift()
        else:
            self._offer_clear(codes.TURN_END)

    def _arrive(self, seat: int, square: int) -> None:  # I14
        self.token[seat] = square
        self.waited[seat] = 0  # I9
        if square >= self.atlas.towns:
            return
        town = native.bit(square)
        self.cards.visited[seat] |= town & self.atlas.town_cards
        if self.cards.hand[seat] & town:
            self.cards.hand[seat] ^= town
            self.cards.hand_size[seat] -= 1
            self.cards.returned[seat] |= town
        elif self.cards.hand_size[seat] == 0 and square == self.cards.port[seat * 2 + 1]:
            self.win(seat)

    def _offer_lift(self) -> None:  # I10, after `routes.trace`
        self.liftable = self.routes.liftable
        if self.liftable:
            self._begin(codes.LIFTING)
        else:
            self._draw_if_blue()

    def _pick_up_block(self, square: int) -> None:
        self.block_in_hand, self.resume = self.routes.take_block(square), self.step
        if self.step == codes.LIFTING:
            self.lifted |= 1 << self.block_in_hand
        else:
            self.cards.play_kept(self.seat)
        self._begin(codes.PUTTING_BLOCK)

    def _put_down_block(self, square: int) -> None:
        self.routes.put_block(self.block_in_hand, square)
        self.block_in_hand = codes.NOBODY
        if self.resume == codes.LIFTING:
            # Had the move just returned the last card, the exit was not yet one of its stops.
            stops = self.cards.hand[self.seat] if self.returned_card else self.cards.stops(self.seat)
            self.routes.plan(self.origin, self.total, stops, False, False)
            self.routes.trace(self.token[self.seat], self.returned_card, self.lifted, 0)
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
            self.owing |= 1 << self.seat
        elif effect == codes.AGAIN:
            self.again = True
        elif effect == codes.GO:
            self._arrive(self.seat, self.atlas.card_argument[card])
        self._offer_clear(codes.TURN_END)

    def _next_turn(self) -> None:  # I6
        seat = self.seat
        if not self.again:
            seat = self.seat_after(seat)
            while self.owing >> seat & 1:
                self.owing ^= 1 << seat
                seat = self.seat_after(seat)
        self._forget_turn()
        self.end_turn(seat)
        self._offer_clear(codes.BEFORE_THROW)

    # Set-up.

    def _set_up(self, argument: int) -> None:
        self.previous_seat = seat = self.seat
        if self.step == codes.DEAL_TOWNS or self.step == codes.DEAL_PORTS:
            self.cards_due = argument
            self._begin(self.step + 1)
        elif self.step == codes.TOWN_CARD:  # I1
            self.cards.hand[seat] |= native.bit(argument)
            self.cards.hand_size[seat] += 1
            self._count_card()
        elif self.step == codes.PORT_CARD:  # I2
            self.cards.port[seat * 2 + 2 - self.cards_due] = argument
            self._count_card()
        elif self.step == codes.START_THROW:
            self._throw_for_start(total_of(argument))
        elif self.step == codes.FIRST_BLOCKS:  # I4
            self.routes.put_block(self.routes.block_count, argument)
            self.blocks_due[seat] -= 1
            self._next_to_set_up()
        else:  # I5
            if argument != self.cards.port[seat * 2]:
                self.cards.port[seat * 2 + 1] = self.cards.port[seat * 2]
            self.token[seat] = self.cards.port[seat * 2] = argument
            self._next_to_set_up()

    def _count_card(self) -> None:
        self.cards_due -= 1
        if self.cards_due:
            self._begin(self.step)
            return
        self.seat = self.seat_after(self.seat)
        self.throwing = (1 << self.players) - 1
        self._begin(self.step - 1 if self.seat else self.step + 1)

    def _throw_for_start(self, total: int) -> None:  # I3
        if total > self.best_throw:
            self.best_throw, self.leading = total, 0
        if total == self.best_throw:
            self.leading |= 1 << self.seat
        self.throwing ^= 1 << self.seat
        if not self.throwing and native.count_bits(self.leading) > 1:
            self.throwing, self.best_throw = self.leading, 0
        if self.throwing:
            self.seat = native.lowest_bit(self.throwing)
            return
        self.seat = self.starter = native.lowest_bit(self.leading)
        for seat in range(self.players):
            self.blocks_due[seat] = blocks_each(self.players)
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

    def hide(self) -> None:
        for seat in range(self.players):
            if seat != self.seat:
                self.cards.hide(seat, self.token[seat] != codes.NOWHERE)

    def redeal(self, luck: RandomSource) -> None:
        self.cards.redeal(luck)

    def clone(self) -> State:
        twin = IrelandState.__new__(IrelandState)
        twin._allocate()
        twin.cards, twin.routes = self.cards.copy(), self.routes.copy()
        twin._copy_play(self)
        return twin

    def copy_from(self, other: Any) -> None:
        source = other
        self.cards.copy_from(source.cards)
        self.routes.copy_from(source.routes)
        self._copy_play(source)

    def _copy_play(self, other: "IrelandState") -> None:
        self._copy_basics(other)
        self.atlas = other.atlas
        self.token[:] = other.token
        self.waited[:] = other.waited
        self.blocks_due[:] = other.blocks_due
        self.cards_due, self.throwing, self.leading = other.cards_due, other.throwing, other.leading
        self.best_throw, self.starter, self.owing = other.best_throw, other.starter, other.owing
        self.step, self.roll, self.total, self.origin = other.step, other.roll, other.total, other.origin
        self.returned_card, self.again, self.card = other.returned_card, other.again, other.card
        self.lifted, self.liftable = other.lifted, other.liftable
        self.block_in_hand, self.resume = other.block_in_hand, other.resume
        self.choice_count = other.choice_count
        for index in range(other.choice_count):
            self.choices[index] = other.choices[index]

    def _tape_position(self, tape: StateCodec) -> None:
        self.cards.tape(tape)
        self.routes.tape(tape)
        for seat in range(self.players):
            self.token[seat], self.waited[seat] = tape.number(self.token[seat]), tape.number(self.waited[seat])
            self.blocks_due[seat] = tape.number(self.blocks_due[seat])
        self.cards_due, self.starter = tape.number(self.cards_due), tape.number(self.starter)
        self.throwing, self.leading = tape.number(self.throwing), tape.number(self.leading)
        self.best_throw, self.owing = tape.number(self.best_throw), tape.number(self.owing)
        self.roll, self.total = tape.number(self.roll), tape.number(self.total)
        self.origin, self.card = tape.number(self.origin), tape.number(self.card)
        self.returned_card, self.again = tape.flag(self.returned_card), tape.flag(self.again)
        self.lifted, self.liftable = tape.number(self.lifted), tape.number(self.liftable)
        self.block_in_hand, self.resume = tape.number(self.block_in_hand), tape.number(self.resume)
        self._begin(tape.number(self.step))
