"""The rules of Discovering Ireland, I1 to I14 of docs/reference/ireland.md.

`IrelandState` comes first and follows the rulebook. After it come the two tables that it reads: `Ways`, which finds
a token's routes, and `Atlas`, which holds the board. They share a module so that the C compiler can inline the calls.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, MutableSequence, Sequence
from operator import itemgetter
from typing import Any

from dicecourt.core.action import Lexicon
from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.random_source import RandomSource
from dicecourt.core.engine.state import EngineState, StateCodec
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.board import Board
from dicecourt.support import bitsets, native
from dicecourt.support.errors import DicecourtError


class IrelandState(EngineState):
    """One position. Sets of towns, seats and blocks are bit sets. Only `hand`, `entry` and `exit` hold secrets.

    When it is compiled, Python code gets a copy of an array. To change one, use the methods named `set_`.
    """

    def __init__(self, lexicon: Lexicon, atlas: Atlas, names: Sequence[str], max_turns: int) -> None:
        EngineState.__init__(self, lexicon, names, max_turns)
        self.atlas = atlas
        self.atlas.check_players(self.players)
        if not native.COMPILED:
            # These have an item for each seat.
            self.hand = native.zeros(codes.MAX_PLAYERS)
            self.hand_size = native.zeros(codes.MAX_PLAYERS)
            self.returned = native.zeros(codes.MAX_PLAYERS)
            self.visited = native.zeros(codes.MAX_PLAYERS)  # the towns that everyone knows the token has entered
            self.entry = native.zeros(codes.MAX_PLAYERS)  # until the token enters, the two ports are in dealt order
            self.exit = native.zeros(codes.MAX_PLAYERS)
            self.token = native.zeros(codes.MAX_PLAYERS)
            self.waited = native.zeros(codes.MAX_PLAYERS)
            self.keeping = native.zeros(codes.MAX_PLAYERS)  # how many Chance cards the seat keeps to clear blocks
            self.usable = native.zeros(codes.MAX_PLAYERS)  # how many it keeps for their own steps
            self.blocks_due = native.zeros(codes.MAX_PLAYERS)  # how many blocks it has still to place at the start
            # The Chance cards.
            self.unseen = native.zeros(codes.MAX_KINDS)  # how many of each kind have never been drawn
            self.pile = native.zeros(codes.MAX_CARDS)  # a ring of the seen cards, which lie under the unseen ones
            self.kept = native.zeros(codes.MAX_CARDS)  # the kinds of the kept cards, oldest first
            self.keeper = native.zeros(codes.MAX_CARDS)  # the seat that holds each of those
            # The blocks are numbered in the order in which they were first placed.
            self.block = native.zeros(codes.MAX_BLOCKS)  # each block's square, or NOWHERE while it is picked up
            self.block_was = native.zeros(codes.MAX_BLOCKS)  # where each was when the last move was made
            self.blocked = native.zeros(codes.MAX_SQUARES)  # 1 for each square that has a block
            self.choices = native.zeros(codes.MAX_CHOICES)
        for seat in range(codes.MAX_PLAYERS):
            self.token[seat] = self.entry[seat] = self.exit[seat] = codes.NOWHERE
        self.unseen[:] = self.atlas.card_count
        self.unseen_count = self.atlas.deck_size
        self.pile_top = self.pile_count = self.kept_count = self.block_count = 0
        self.setting_up = True
        self.is_blind = False
        self.cards_due = 0  # still to come in the current deal
        self.throwing = bitsets.all_below(self.players)  # the seats that have still to throw for the start
        self.leading = 0  # the seats that have thrown `best_throw`
        self.best_throw = 0
        self.starter = 0
        self.owing = 0  # the seats that owe a turn
        self._forget_turn()
        self._begin(codes.DEAL_TOWNS)

    def _forget_turn(self) -> None:
        self.dice_thrown = self.total = 0
        self.origin = codes.NOWHERE  # where this turn's move began
        self.returned_card = False  # whether that move ended by returning a Town card
        self.lifted = self.liftable = 0
        self.card = codes.NOBODY  # the kind of Chance card drawn or used
        self.card_step = 0  # where in the atlas its next step is. The step at 0 is an end
        self.rival = codes.NOBODY  # whom the player has chosen for it
        self.passed_on = codes.NOWHERE  # a Town card on its way from one hand to another
        self.again = False
        self.picked_up = codes.NOBODY  # the block that is being moved
        self.resume = codes.THROW  # the step to go on with once it is put down

    def _begin(self, step: int) -> None:
        self.step = step
        self.chance = codes.is_chance(step)
        self.choice_count: int = codes.STALE

    def turn_step(self) -> int:
        """Return the step that the turn has reached. Putting down a block only interrupts it."""
        return self.resume if self.step == codes.PUTTING_BLOCK else self.step

    def is_obeying(self) -> bool:
        return codes.is_card_step(self.turn_step())

    def is_dealing(self) -> bool:
        return codes.is_deal(self.step)

    # The set-up, I1 to I5.

    def _set_up(self, argument: int) -> None:
        self.previous_seat = seat = self.seat
        if self.step == codes.DEAL_TOWNS:  # I1
            self.cards_due = argument
            self._begin(codes.TOWN_CARD)
        elif self.step == codes.TOWN_CARD:
            self.hand[seat] = bitsets.plus(self.hand[seat], argument)
            self.hand_size[seat] += 1
            self._after_card(codes.DEAL_TOWNS, codes.DEAL_PORTS)
        elif self.step == codes.DEAL_PORTS:  # I2
            self.cards_due = argument
            self._begin(codes.PORT_CARD)
        elif self.step == codes.PORT_CARD:
            if self.entry[seat] == codes.NOWHERE:
                self.entry[seat] = argument
            else:
                self.exit[seat] = argument
            self._after_card(codes.DEAL_PORTS, codes.START_THROW)
            if self.step == codes.START_THROW and not self.throwing:
                self._start_with(self.starter)
        elif self.step == codes.START_THROW:  # I3
            self._throw_for_start(dice.total_of(argument))
        elif self.step == codes.FIRST_BLOCKS:  # I4
            self.add_block(argument)
            self.blocks_due[seat] -= 1
            self._next_to_set_up()
        else:  # I5
            if argument != self.entry[seat]:
                self.exit[seat] = self.entry[seat]
            self.token[seat] = self.entry[seat] = argument
            self._next_to_set_up()

    def _after_card(self, step_for_next_seat: int, step_after_last_seat: int) -> None:
        self.cards_due -= 1
        if self.cards_due:
            self._begin(self.step)
        else:
            self.seat = self.seat_after(self.seat)
            self._begin(step_after_last_seat if self.seat == 0 else step_for_next_seat)

    def _throw_for_start(self, total: int) -> None:  # I3
        if total > self.best_throw:
            self.best_throw = total
            self.leading = 0
        if total == self.best_throw:
            self.leading = bitsets.plus(self.leading, self.seat)
        self.throwing = bitsets.minus(self.throwing, self.seat)
        if not self.throwing and bitsets.size(self.leading) > 1:  # those tied for highest throw again
            self.throwing = self.leading
            self.best_throw = 0
        if self.throwing:
            self.seat = bitsets.first(self.throwing)
            return
        self._start_with(bitsets.first(self.leading))

    def skip_start_throws(self, starter: int) -> None:
        """Let this seat start, in a record of a free set-up whose players chose in their own way."""
        self.throwing = 0
        self.starter = starter

    def _start_with(self, starter: int) -> None:
        self.seat = self.starter = starter
        self.leading = self.best_throw = 0
        for seat in range(self.players):
            self.blocks_due[seat] = codes.blocks_each(self.players)
        self._begin(codes.FIRST_BLOCKS)

    def _next_to_set_up(self) -> None:
        for _ in range(self.players):
            self.seat = self.seat_after(self.seat)
            if self._has_more_to_place(self.seat):
                self._begin(self.step)
                return
        self.seat = self.starter
        if self.step == codes.FIRST_BLOCKS:
            self._begin(codes.ENTERING)
        else:
            self.setting_up = False
            self._begin(codes.THROW)

    def _has_more_to_place(self, seat: int) -> bool:
        if self.step == codes.FIRST_BLOCKS:
            return self.blocks_due[seat] > 0
        return self.step == codes.ENTERING and self.token[seat] == codes.NOWHERE

    def give_way(self, seat: int) -> bool:
        if not self.atlas.free_setup or not self._has_more_to_place(seat):
            return False
        self.seat = seat
        self.choice_count = codes.STALE
        return True

    # A turn, I6 to I14: throw, move or wait, lift blocks, draw a card.

    def push(self, code: int) -> None:
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        self.changer = codes.NOBODY
        if self.setting_up:
            self._set_up(argument)
        elif verb == codes.ROLL:  # I6
            self.dice_thrown = argument
            self.total = dice.total_of(argument)
            self._begin(codes.MOVING)
        elif verb == codes.MOVE:  # I7
            self._move(argument)
        elif verb == codes.PASS:
            self._decline()
        elif verb == codes.DRAW:  # I11
            self._take_top_card(argument, self.seat)
            self.obey(argument, self.atlas.card_fate[argument] == codes.OBEYED)
        elif verb == codes.WAIT:  # I9
            self.waited[self.seat] += 1
            self._offer_kept_card(codes.TURN_END)
        elif verb == codes.LIFT:  # I10
            self._pick_up_block(argument)
            self.lifted = bitsets.plus(self.lifted, self.picked_up)
        elif verb == codes.CLEAR:  # I13
            if self.step != codes.OBEYING:
                self._play_kept_card(self.seat)
            self._pick_up_block(argument)
        elif verb == codes.BLOCK:
            self._put_down_block(argument)
        elif verb == codes.USE:  # I13
            self._give_up_aside(self.seat, argument)
            self.obey(argument, True)
        else:
            self._answer_card(verb, argument)

    def _decline(self) -> None:
        if self.step == codes.BEFORE_THROW:
            self._begin(codes.THROW)
        elif self.step == codes.LIFTING:
            self._draw_if_blue()
        elif self.step == codes.TURN_END:
            self._next_turn()
        elif self.step == codes.MOVING or self.may_decline_card():
            self._offer_kept_card(codes.TURN_END)
        else:  # the card's step cannot be done
            self.next_step()

    def _move(self, end: int) -> None:  # I7
        seat = self.seat
        if not self.is_only_refereed and self.step != codes.OBEYING:
            self._note_visits(seat, self._towns_surely_passed(end))
        self.origin = self.token[seat]
        self.returned_card = codes.is_in(self.hand[seat], end)
        self.block_was[:] = self.block
        self._finish_move(end)

    def _finish_move(self, end: int) -> None:
        self._arrive(self.seat, end)
        if self.step == codes.MOVING and not self.over:
            self._offer_lift()
        elif codes.is_card_step(self.step):  # a move made by a card lifts nothing and draws nothing
            self.next_step()
        else:
            self._offer_kept_card(codes.TURN_END)

    def _arrive(self, seat: int, square: int) -> None:  # I14
        self.token[seat] = square
        self.waited[seat] = 0  # I9
        if square >= self.atlas.towns:
            return
        self._note_visits(seat, bitsets.only(square))
        if bitsets.has(self.hand[seat], square):
            self.hand[seat] = bitsets.minus(self.hand[seat], square)
            self.hand_size[seat] -= 1
            self.returned[seat] = bitsets.plus(self.returned[seat], square)
        elif self.hand_size[seat] == 0 and square == self.exit[seat]:
            self.win(seat)

    def _offer_lift(self) -> None:  # I10
        self.liftable = self._liftable_blocks() if self.passes_blocks() else 0
        if self.liftable:
            self._begin(codes.LIFTING)
        else:
            self._draw_if_blue()

    def _pick_up_block(self, square: int) -> None:
        self.picked_up = self.take_block(square)
        self.resume = self.step
        self._begin(codes.PUTTING_BLOCK)

    def _put_down_block(self, square: int) -> None:
        self.put_block(self.picked_up, square)
        self.picked_up = codes.NOBODY
        if self.resume == codes.LIFTING:
            self._offer_lift()
        elif self.resume == codes.MOVING or self.resume == codes.DRAWING:
            self._begin(self.resume)
        elif self.resume == codes.OBEYING:
            self.next_step()
        else:
            self._offer_kept_card(self.resume)

    def _draw_if_blue(self) -> None:  # I11
        self.liftable = 0
        if self.atlas.colour[self.token[self.seat]] == codes.BLUE and self.unseen_count + self.pile_count:
            self._begin(codes.DRAWING)
        else:
            self._offer_kept_card(codes.TURN_END)

    def _offer_kept_card(self, step: int) -> None:  # I13
        """Begin BEFORE_THROW or TURN_END, and go straight on if the player keeps no card for it."""
        if self.over:
            return
        self._begin(step)
        if self.keeping[self.seat]:
            return
        if step == codes.BEFORE_THROW:
            self._begin(codes.THROW)
        elif not self.holds_turn and not self.usable[self.seat]:
            self._next_turn()

    def is_held(self) -> bool:
        return self.step == codes.TURN_END and not self.keeping[self.seat] and not self.usable[self.seat]

    def _next_turn(self) -> None:  # I6
        seat = self.seat
        if not self.again:
            seat = self.seat_after(seat)
            while bitsets.has(self.owing, seat):
                self.owing = self.miss_turn(self.owing, seat)
                seat = self.seat_after(seat)
        self._forget_turn()
        self.end_turn(seat)
        self._offer_kept_card(codes.BEFORE_THROW)

    # A Chance card's steps, I12. Each is a change, which may first need a choice or a Town card.

    def obey(self, card: int, is_due: bool) -> None:
        """Begin on a card's steps, or pass over them if it is kept for later."""
        self.card = card
        self.card_step = self.atlas.first_step[card] if is_due else 0
        self.rival = codes.NOBODY
        self._go_on()

    def next_step(self) -> None:
        self.card_step += 1
        self._go_on()

    def _go_on(self) -> None:
        awaited = self._make_changes(self.seat)
        if awaited == codes.TURN_END:
            self._offer_kept_card(awaited)
        else:
            self._begin(awaited)

    def _make_changes(self, player: int) -> int:
        """Carry out this player's card as far as it needs no event, and return what it then waits for."""
        while not self.over:
            awaited = self.awaited(player)
            if awaited != codes.NOTHING:
                return awaited
            verb, seat, argument = self.card_verb(), self.whom(player), self.atlas.step_argument[self.card_step]
            if verb < codes.DO_CHOOSE and seat != codes.NOBODY:  # the others come here only if they cannot be done
                self.change(verb, player, seat, bitsets.first(self._towns_for(seat)) if argument < 0 else argument)
            self.card_step += 1
        return codes.TURN_END

    def awaited(self, player: int) -> int:
        """Return the step of the game in which the card's next step is settled, or NOTHING."""
        verb, seat = self.card_verb(), self.whom(player)
        if verb == codes.DO_END:
            return codes.TURN_END
        if verb == codes.DO_MOVE:
            return codes.GOING_FORWARD
        if verb == codes.DO_CHOOSE:
            return codes.SENDING
        if verb == codes.DO_BACK or (
            (verb == codes.DO_MOVE_BLOCK or verb == codes.DO_REMOVE_BLOCK) and self.block_count
        ):
            return codes.OBEYING
        if seat == codes.NOBODY or not self._towns_for(seat):
            return codes.NOTHING
        if verb == codes.DO_PUT:
            has_choice = self.may_decline_card() or bitsets.size(self._towns_for(seat)) > 1
            return codes.OBEYING if seat == player and has_choice else codes.NOTHING
        return codes.OBEYING if verb == codes.DO_TAKE and seat == player else codes.DRAWING_TOWN

    def card_verb(self) -> int:
        return self.atlas.step_verb[self.card_step]

    def may_decline_card(self) -> bool:
        return self.atlas.step_is_optional[self.card_step] == 1

    def whom(self, player: int) -> int:
        """Return the seat that the card's next step touches, or NOBODY if the table has no such seat."""
        places = self.atlas.step_whom[self.card_step]
        if places == codes.CHOSEN:
            return self.rival
        return (player + places) % self.players if places < self.players else codes.NOBODY

    def _towns_for(self, seat: int) -> int:
        """Return the towns on which the card's next step may put this seat, or whose cards it may give or take."""
        verb, argument = self.card_verb(), self.atlas.step_argument[self.card_step]
        if verb == codes.DO_PUT:
            return bitsets.only(argument) if argument >= 0 else self.atlas.nearest(self.token[seat], argument)
        if verb == codes.DO_TAKE:
            return self.hand[seat]
        if verb == codes.DO_GIVE and argument == codes.PASSED_ON:
            return 0 if self.passed_on == codes.NOWHERE else bitsets.only(self.passed_on)
        return self._towns_in_deck() if verb == codes.DO_GIVE else 0

    def _answer_card(self, verb: int, argument: int) -> None:
        if verb == codes.SEND or verb == codes.CHOOSE:
            self.rival = argument
        elif verb == codes.REMOVE:
            self.change(codes.DO_REMOVE_BLOCK, self.seat, self.seat, argument)
        else:
            is_passed = verb == codes.TAKE and self.atlas.step_argument[self.card_step] == codes.PASSED_ON
            self.passed_on = codes.town_in(argument) if is_passed else codes.NOWHERE
            self.change(self.card_verb(), self.seat, codes.holder_in(argument), codes.town_in(argument))
        self.next_step()

    def change(self, verb: int, player: int, seat: int, argument: int) -> None:
        """Do to a seat what a player's card says, or what a record says that it did. Nothing is checked."""
        self.choice_count = codes.STALE
        if verb == codes.DO_PUT:
            self._arrive(seat, argument)
        elif verb == codes.DO_MISS:
            self.set_turns_owed(seat, min(self.turns_owed_in(self.owing, seat) + argument, constants.MAX_TURNS_OWED))
        elif verb == codes.DO_OWES:
            self.set_turns_owed(seat, argument)
        elif verb == codes.DO_AGAIN:
            self.set_again()
        elif verb == codes.DO_SWAP:
            square = self.token[player]
            self._arrive(player, self.token[seat])
            if not self.over:
                self._arrive(seat, square)
        elif verb == codes.DO_GIVE:
            self._give(seat, argument)
        elif verb == codes.DO_TAKE:  # it goes back to the deck
            self.hand[seat] = bitsets.minus(self.hand[seat], argument)
            self.hand_size[seat] -= 1
        elif verb == codes.DO_REMOVE_BLOCK:
            block = self.take_block(argument)
            self.block_count -= 1
            self.block[block] = self.block[self.block_count]
        else:  # only a record can say what happens
            self.changer = player

    def _give(self, seat: int, town: int) -> None:
        for other in range(self.players):
            self.returned[other] = bitsets.minus(self.returned[other], town)
        self.hand[seat] = bitsets.plus(self.hand[seat], town)
        self.hand_size[seat] += 1
        self.visited[seat] = self.returned[seat]  # for all that the others know, it is a town that the token has passed

    # An event that broke a rule, and that the table let stand.

    def force(self, seat: int, code: int) -> bool:
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        if verb == codes.ROLL and not self.setting_up and self.step != codes.PUTTING_BLOCK:
            if self.step != codes.THROW:  # the rest of the current turn is skipped
                self._next_turn()
            self.seat = seat
            self.owing = self.miss_turn(self.owing, seat)
            self._begin(codes.THROW)
        elif self.setting_up:
            if not self._has_more_to_place(seat) or not self._can_be_set_up(verb, argument):
                return False
            self.seat = seat
        elif seat != self.seat:
            return False
        elif verb == codes.MOVE and (self.offers(code) or self.step == codes.TURN_END):
            self.origin = codes.NOWHERE  # an illegal move has no route
            self._finish_move(argument)
            return True
        elif verb == codes.BLOCK and codes.is_placing(self.step):
            if argument < self.atlas.towns or self.blocked[argument]:
                return False
        elif (verb == codes.LIFT or verb == codes.CLEAR) and codes.may_stop_for_block(self.step):
            if not self.blocked[argument]:
                return False
            if verb == codes.CLEAR or self.step != codes.LIFTING:  # with no card to play, or no route to lift it from
                self._pick_up_block(argument)
                return True
        elif verb == codes.DRAW and (self.step == codes.DRAWING or self.step == codes.TURN_END):
            if not self.unseen[argument] and not self._take_back_from_pile(argument):
                return False
        elif not (verb == codes.WAIT and self.step == codes.MOVING):
            return False
        if not self.over:
            self.push(code)
        return True

    def _can_be_set_up(self, verb: int, square: int) -> bool:
        if self.step == codes.FIRST_BLOCKS:
            return verb == codes.BLOCK and square >= self.atlas.towns and not self.blocked[square]
        return verb == codes.ENTER and codes.is_in(self.atlas.ports, square)

    # What is legal. It is listed in `choices` when first asked for, in order of code but with `pass` last.

    def count_legal(self) -> int:
        if self.choice_count == codes.STALE:
            self.choice_count = 0
            if self.chance:
                self._list_outcomes()
            else:
                self._list_actions()
        return self.choice_count

    def _list_actions(self) -> None:
        if self.step == codes.MOVING:  # `pass` is never needed: the way to the nearest stop gives a move or a wait
            self._list_moves()
            if self._may_wait():
                self._append(codes.WAIT)
            self._list_clears()
        elif self.step == codes.BEFORE_THROW or self.step == codes.TURN_END:
            self._list_clears()
            if self.usable[self.seat] and self.step == codes.TURN_END:
                self._list_uses()
            self._append(codes.PASS)
        elif codes.is_placing(self.step):
            self._list_block_squares()
        elif codes.is_card_step(self.step):
            self._list_answers()
        elif self.step == codes.LIFTING:
            for block in range(self.block_count):
                if bitsets.has(self.liftable, block) and self.block[block] != codes.NOWHERE:
                    self._insert(codes.LIFT + self.block[block])
            self._append(codes.PASS)
        else:
            self._insert(codes.ENTER + self.entry[self.seat])
            self._insert(codes.ENTER + self.exit[self.seat])

    def _list_moves(self) -> None:  # I7
        ways = self._ways_of_move()
        stops = self.stops(self.seat)
        self.choice_count = ways.list_ends(self.steps(), stops, self.block, self._barring(), self.choices, codes.MOVE)

    def _may_wait(self) -> bool:  # I9
        if self.passes_blocks() or self.has_waited():
            return False
        return self.atlas.is_next_to(self.token[self.seat], self.blocked)

    def _list_clears(self) -> None:  # I13
        if self.keeping[self.seat]:
            self._list_blocks(codes.CLEAR)

    def _list_blocks(self, verb: int) -> None:
        for block in range(self.block_count):
            if self.block[block] != codes.NOWHERE:
                self._insert(verb + self.block[block])

    def _list_uses(self) -> None:  # I13
        for index in range(self.kept_count):
            if self.keeper[index] == codes.ASIDE + self.seat and self.atlas.card_fate[self.kept[index]]:
                self._insert(codes.USE + self.kept[index])

    def _list_answers(self) -> None:  # I12
        verb, event = self.card_verb(), self.card_event()
        if verb == codes.DO_MOVE:
            self._list_moves()
        elif verb == codes.DO_BACK:
            self._list_ways_back()
        elif verb == codes.DO_CHOOSE:
            for seat in range(self.players):
                if seat != self.seat:
                    self._append(event + seat)
        elif verb == codes.DO_MOVE_BLOCK or verb == codes.DO_REMOVE_BLOCK:
            self._list_blocks(event)
        else:
            seat = self.whom(self.seat)
            towns = self._towns_for(seat)
            while towns:
                self._append(event + codes.holding(0 if verb == codes.DO_PUT else seat, bitsets.first(towns)))
                towns = bitsets.after_first(towns)
        if not self.chance and (self.may_decline_card() or not self.choice_count):
            self._append(codes.PASS)

    def card_event(self) -> int:
        """Return the verb of the event that settles the card's next step."""
        verb = self.card_verb()
        if verb == codes.DO_CHOOSE:
            return self.atlas.step_argument[self.card_step]
        if verb == codes.DO_GIVE or verb == codes.DO_TAKE:
            return codes.GIVE if verb == codes.DO_GIVE else codes.TAKE
        if verb == codes.DO_MOVE_BLOCK or verb == codes.DO_REMOVE_BLOCK:
            return codes.CLEAR if verb == codes.DO_MOVE_BLOCK else codes.REMOVE
        return codes.MOVE

    def _list_ways_back(self) -> None:
        """A record does not give a move's route, so list the squares that lie so far back along any route."""
        atlas = self.atlas
        here = self.token[self.seat]
        steps = self.steps()
        count = atlas.ways_from(here, False).list_ends(steps, 0, self.block, 0, self.choices, codes.MOVE)
        if self.origin == codes.NOWHERE:  # the move was forced
            self.choice_count = count
            return
        is_in_full = atlas.ways_from(self.origin, False).can_end_on(here, self.total, 0, self.block, 0)
        moved = self.total if is_in_full else atlas.distance(self.origin, here)
        for index in range(count):
            if atlas.distance(self.origin, codes.argument_of(self.choices[index])) <= max(moved - steps, steps - moved):
                self._append(self.choices[index])

    def _list_block_squares(self) -> None:
        atlas = self.atlas
        count = 0
        if self.blocks_go_anywhere():
            for square in range(atlas.towns, atlas.squares):
                self.choices[count] = codes.BLOCK + square
                count += self._takes_block(square, True)
        else:
            for index in range(atlas.reds):
                square = atlas.red_squares[index]
                self.choices[count] = codes.BLOCK + square
                count += 1 - self.blocked[square]
        self.choice_count = count

    def blocks_go_anywhere(self) -> bool:
        return self.atlas.blocks_anywhere and not self.setting_up

    def _takes_block(self, square: int, anywhere: bool) -> bool:  # I4
        colour = self.atlas.colour[square]
        return (colour != codes.TOWN if anywhere else colour == codes.RED) & (self.blocked[square] == 0)

    def _may_be_dealt(self, size: int) -> bool:  # I1
        in_deck = bitsets.size(self._towns_in_deck())
        if self.atlas.free_setup:
            later_seats = self.players - self.seat - 1
            return size + later_seats * codes.MIN_TOWN_CARDS <= in_deck
        if self.seat > 0:
            return size == self.hand_size[0]
        return size * self.players <= in_deck and (size == self.atlas.hand_size or not self.atlas.hand_size_stated)

    def _list_outcomes(self) -> None:
        if self.step == codes.DRAWING:
            self._list_allowed(codes.DRAW, self.atlas.kinds)
        elif self.step == codes.DRAWING_TOWN:
            self._list_answers()
        elif self.step == codes.DEAL_TOWNS:
            self._list_allowed(codes.TOWNS, codes.MAX_TOWNS)
        elif self.step == codes.DEAL_PORTS:
            self._append(codes.PORTS + 2)
        elif self.step == codes.TOWN_CARD or self.step == codes.PORT_CARD:
            self._list_allowed(codes.CARD, self.atlas.towns)
        else:
            self._list_allowed(codes.ROLL, dice.TOTAL_ONLY)

    def _list_allowed(self, verb: int, arguments: int) -> None:
        for argument in range(arguments):
            if self.allows(verb + argument):
                self._append(verb + argument)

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
        verb, argument = codes.verb_of(code), codes.argument_of(code)
        if self.step == codes.THROW or self.step == codes.START_THROW:
            return verb == codes.ROLL and (dice.is_two_dice(argument) or dice.is_total(argument))
        if self.step == codes.DRAWING:
            return verb == codes.DRAW and argument < self.atlas.kinds and self.could_be_top(argument)
        if self.step == codes.DEAL_TOWNS:
            is_size = codes.MIN_TOWN_CARDS <= argument < codes.MAX_TOWNS
            return verb == codes.TOWNS and is_size and self._may_be_dealt(argument)
        if self.step == codes.TOWN_CARD:
            return verb == codes.CARD and codes.is_in(self._towns_in_deck(), argument)
        if self.step == codes.PORT_CARD:
            return verb == codes.CARD and self._copies_in_deck(argument) > 0
        if codes.is_placing(self.step):
            is_square = argument < self.atlas.squares
            return verb == codes.BLOCK and is_square and self._takes_block(argument, self.blocks_go_anywhere())
        if codes.is_move(self.step) and verb == codes.MOVE and self.choice_count == codes.STALE:
            return self._ways_of_move().can_end_on(
                argument, self.steps(), self.stops(self.seat), self.block, self._barring()
            )
        if verb == codes.PASS and codes.may_stop_for_block(self.step):
            return code == codes.PASS and self.step != codes.MOVING
        for index in range(self.count_legal()):
            if self.choices[index] == code:
                return True
        return False

    def offers(self, code: int) -> bool:
        verb = codes.verb_of(code)
        if self.step == codes.MOVING:
            return verb == codes.MOVE or verb == codes.WAIT or (verb == codes.CLEAR and self.keeping[self.seat] > 0)
        if self.step == codes.LIFTING:
            return verb == codes.LIFT
        if codes.is_card_step(self.step):
            return verb == self.card_event()
        if self.step == codes.BEFORE_THROW or self.step == codes.TURN_END:
            may_use = verb == codes.USE and self.step == codes.TURN_END and self.usable[self.seat] > 0
            return may_use or (verb == codes.CLEAR and self.keeping[self.seat] > 0)
        return verb == codes.verb_of(self.nth_legal(0))

    def owes_event(self) -> bool:
        if self.step == codes.DRAWING or self.step == codes.DRAWING_TOWN:
            return True
        return not self.chance and self.step != codes.ENTERING and not self.allows(codes.PASS)

    # The routes of the pending move, I7 to I10.

    def steps(self) -> int:
        """Return how far the pending move goes."""
        return self.total if self.step == codes.MOVING else self.atlas.step_argument[self.card_step]

    def stops(self, seat: int) -> int:  # I7 (a)
        """Return the towns at which this seat's token must stop."""
        return self.hand[seat] if self.hand_size[seat] else bitsets.only(self.exit[seat])

    def passes_blocks(self) -> bool:  # I8
        return codes.passes_blocks(self.total) or (self.atlas.either_six and dice.shows_six(self.dice_thrown))

    def throw_passes_blocks(self) -> bool:
        """Give the answer of `passes_blocks` to Python code."""
        return self.passes_blocks()

    def blocks_bar(self) -> bool:  # I8, I12
        return not (self.step == codes.MOVING and self.passes_blocks())

    def has_waited(self) -> bool:  # I9
        return self.waited[self.seat] >= self.atlas.waits

    def move_terms(self) -> tuple[int, int, bool, bool]:
        """Return the four answers above to Python code, which cannot call an inline method."""
        return self.steps(), self.stops(self.seat), self.blocks_bar(), self.has_waited()

    def _barring(self) -> int:
        """Return how many of the blocks bar the way: all of them, or none."""
        return self.block_count if self.blocks_bar() else 0

    def _ways_of_move(self) -> Ways:
        return self.atlas.ways_from(self.token[self.seat], self.blocks_bar() and self.has_waited())

    def _liftable_blocks(self) -> int:  # I10
        """Return the blocks that lay on one legal route of this turn's move, together with all those already lifted."""
        if self.is_blind:
            return 1
        if self.origin == codes.NOWHERE:  # the move was forced, so any block may have been on its route
            return bitsets.without(bitsets.all_below(self.block_count), self.lifted)
        end = self.token[self.seat]
        stops = bitsets.plus(self.hand[self.seat], end) if self.returned_card else self.stops(self.seat)  # as they were
        ways = self.atlas.ways_from(self.origin, False)
        liftable = 0
        for way in range(ways.first_to(end), ways.after_last_to(end)):
            entered = ways.blocks_entered(way, self.block_was, self.block_count)
            fits = entered != 0 and entered & self.lifted == self.lifted
            if fits and ways.is_legal(way, self.total, stops, self.block, 0):
                liftable |= entered
        return bitsets.without(liftable, self.lifted)

    def _towns_surely_passed(self, end: int) -> int:
        """Return the towns on every route to this square that an onlooker, who sees no hand, would think legal."""
        ways = self._ways_of_move()
        if not bitsets.without(ways.towns_near, self.visited[self.seat]):
            return 0
        first, after = ways.first_to(end), ways.after_last_to(end)
        seen_stop = bitsets.only(end) if codes.is_in(self.stops(self.seat), end) else 0
        towns = 0
        for way in range(first, after):
            towns |= ways.towns_passed[way]
        towns = bitsets.without(towns, self.visited[self.seat])  # these are known already, which often leaves none
        for way in range(first, after):
            avoided = bitsets.without(towns, ways.towns_passed[way])
            if avoided and ways.is_legal(way, self.steps(), seen_stop, self.block, self._barring()):
                towns ^= avoided
        return towns

    def _note_visits(self, seat: int, towns: int) -> None:
        self.visited[seat] = bitsets.union(self.visited[seat], bitsets.common(towns, self.atlas.town_cards))

    def routes_to(self, end: int, count: int, stops: int, blocks_bar: bool, has_waited: bool) -> set[tuple[int, ...]]:
        """Return the squares of each route to this square, on these terms.

        It is slow, and meant for messages and pictures.
        """
        towns = [town for town in range(self.atlas.towns) if bitsets.has(stops, town)]
        barred = self.blocked_squares() if blocks_bar else []
        start = (self.token[self.seat],)
        routes = legal_routes(self.atlas.board.squares, start, count, towns, barred, has_waited)
        return {route for route in routes if route[-1] == end}

    # The blocks.

    def blocked_squares(self) -> list[int]:
        return sorted([self.block[block] for block in range(self.block_count) if self.block[block] != codes.NOWHERE])

    def add_block(self, square: int) -> None:
        self.block_count += 1
        self.put_block(self.block_count - 1, square)

    def put_block(self, block: int, square: int) -> None:
        self.block[block] = square
        self.blocked[square] = 1
        self.choice_count = codes.STALE

    def take_block(self, square: int) -> int:
        """Take the block off a square that has one, and return its number."""
        block = 0
        while self.block[block] != square:
            block += 1
        self.block[block] = codes.NOWHERE
        self.blocked[square] = 0
        self.choice_count = codes.STALE
        return block

    # The dice and the cards.

    def draw(self, source: RandomSource) -> int:
        if self.step == codes.THROW or self.step == codes.START_THROW:
            return codes.ROLL + source.two_dice(self.seat)
        if self.step == codes.DRAWING:
            return codes.DRAW + self._pick_chance_card(source)
        if self.step == codes.DRAWING_TOWN:
            count = self.count_legal()
            return self.choices[source.below(constants.CARD_STREAM, count) if count > 1 else 0]
        if self.step == codes.TOWN_CARD:
            return codes.CARD + _pick_town(source, self._towns_in_deck())
        if self.step == codes.PORT_CARD:
            return codes.CARD + self._pick_port(source)
        return codes.TOWNS + self.atlas.hand_size if self.step == codes.DEAL_TOWNS else codes.PORTS + 2

    def _towns_in_deck(self) -> int:
        towns = self.atlas.town_cards
        for seat in range(self.players):
            towns = bitsets.without(towns, bitsets.union(self.hand[seat], self.returned[seat]))
        return towns

    def _copies_in_deck(self, port: int) -> int:  # I2: each port has two Entry/Exit cards
        copies = 2 * codes.is_in(self.atlas.ports, port)
        for seat in range(self.players):
            copies -= (self.entry[seat] == port) + (self.exit[seat] == port)
        return copies

    def _pick_port(self, source: RandomSource) -> int:
        ports = self.atlas.ports
        in_deck = 2 * bitsets.size(ports)
        for seat in range(self.players):
            in_deck -= (self.entry[seat] != codes.NOWHERE) + (self.exit[seat] != codes.NOWHERE)
        index = source.below(constants.CARD_STREAM, in_deck)
        while index >= self._copies_in_deck(bitsets.first(ports)):
            index -= self._copies_in_deck(bitsets.first(ports))
            ports = bitsets.after_first(ports)
        return bitsets.first(ports)

    def could_be_top(self, kind: int) -> bool:  # I11: the unseen cards come first, and then the others in order
        if self.unseen_count:
            return self.unseen[kind] > 0
        return self.pile_count > 0 and self.pile[self.pile_top] == kind

    def _pick_chance_card(self, source: RandomSource) -> int:
        if not self.unseen_count:
            return self.pile[self.pile_top]
        index = source.below(constants.CARD_STREAM, self.unseen_count)
        kind = 0
        while index >= self.unseen[kind]:
            index -= self.unseen[kind]
            kind += 1
        return kind

    def _take_top_card(self, kind: int, seat: int) -> None:
        if self.unseen_count:
            self.unseen[kind] -= 1
            self.unseen_count -= 1
        else:
            self.pile_top = (self.pile_top + 1) % codes.MAX_CARDS
            self.pile_count -= 1
        if self.atlas.card_fate[kind] == codes.OBEYED or seat == codes.NOBODY:
            self._put_under_pile(kind)
        elif self.atlas.card_fate[kind] == codes.KEPT_TO_CLEAR:
            self._keep(kind, seat)
            self.keeping[seat] += 1
        else:
            self._keep(kind, codes.ASIDE + seat)
            self.usable[seat] += 1

    def _keep(self, kind: int, keeper: int) -> None:
        self.kept[self.kept_count] = kind
        self.keeper[self.kept_count] = keeper
        self.kept_count += 1

    def _give_up_aside(self, seat: int, kind: int) -> None:
        card = 0
        while self.keeper[card] != codes.ASIDE + seat or self.kept[card] != kind:
            card += 1
        self.usable[seat] -= self.atlas.card_fate[kind] == codes.KEPT_TO_USE
        self._give_up_kept(card)

    def _play_kept_card(self, seat: int) -> None:  # I13: the oldest is played first
        oldest = 0
        while self.keeper[oldest] != seat:
            oldest += 1
        self.keeping[seat] -= 1
        self._give_up_kept(oldest)

    def _give_up_kept(self, card: int) -> None:
        self._put_under_pile(self.kept[card])
        self.kept_count -= 1
        for index in range(card, self.kept_count):
            self.kept[index], self.keeper[index] = self.kept[index + 1], self.keeper[index + 1]

    def _put_under_pile(self, kind: int) -> None:
        self.pile[(self.pile_top + self.pile_count) % codes.MAX_CARDS] = kind
        self.pile_count += 1

    def _take_back_from_pile(self, kind: int) -> bool:
        """Count a card of the pile as unseen again, so that it can be drawn out of order."""
        pile = self.known_pile()
        if kind not in pile:
            return False
        pile.remove(kind)
        self.pile_count = 0
        for each in pile:
            self._put_under_pile(each)
        self.unseen[kind] += 1
        self.unseen_count += 1
        return True

    def known_pile(self) -> list[int]:
        return [self.pile[(self.pile_top + index) % codes.MAX_CARDS] for index in range(self.pile_count)]

    def kept_by(self, seat: int) -> list[int]:
        return [self.kept[index] for index in range(self.kept_count) if self.keeper[index] == seat]

    # Hiding the opponents' cards, and dealing them again.

    def hide(self) -> None:
        self.is_masked = True
        if codes.is_deal(self.step) or self.step == codes.DRAWING_TOWN:
            self.choice_count = codes.STALE  # a list of the cards left in the deck would give away those dealt
            self.passed_on = codes.NOWHERE
        for seat in range(self.players):
            if seat != self.seat:
                self.hand[seat] = 0
                if self.token[seat] == codes.NOWHERE:
                    self.entry[seat] = codes.NOWHERE
                if self.hand_size[seat]:  # I14: the exit is shown with the last card
                    self.exit[seat] = codes.NOWHERE

    def assume_hand(self, seat: int, hand: int) -> None:
        """Give a seat the Town cards that it is believed to hold, or raise `ValueError` if it cannot hold them."""
        self._check_assumable(seat)
        if hand == self.hand[seat] and bitsets.size(hand) == self.hand_size[seat]:
            return
        if self.hand[seat]:
            raise ValueError(f"the hand of seat {seat} is known, and is another")
        if bitsets.size(hand) != self.hand_size[seat]:
            raise ValueError(f"seat {seat} holds {self.hand_size[seat]} different towns, not {bitsets.size(hand)}")
        unfit = bitsets.without(hand, bitsets.without(self._towns_in_deck(), self.visited[seat]))
        if unfit:
            name = self.atlas.square_names[bitsets.first(unfit)]
            raise ValueError(f"seat {seat} cannot hold {name}: it has been there, or that card is not in the deck")
        self.hand[seat] = hand

    def assume_exit(self, seat: int, port: int) -> None:
        """Do as `assume_hand` does, for a seat's exit."""
        self._check_assumable(seat)
        if port == self.exit[seat]:
            return
        if self.exit[seat] != codes.NOWHERE:
            raise ValueError(f"the exit of seat {seat} is known, and is another")
        if not self._copies_in_deck(port):
            raise ValueError(f"seat {seat} cannot leave by {self.atlas.square_names[port]}: no such card is left")
        self.exit[seat] = port

    def _check_assumable(self, seat: int) -> None:
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat} at a table of {self.players}")
        self._check_redealable()

    def _check_redealable(self) -> None:
        if self.is_dealing() or self.step == codes.DRAWING_TOWN:
            raise ValueError("the cards are still being dealt")
        if self.turn_step() == codes.LIFTING and self.exit[self.seat] == codes.NOWHERE:  # new cards might not fit
            raise ValueError("while a player lifts blocks, only that player's view can be sampled")

    def redeal(self, source: RandomSource) -> None:
        """Deal the hidden cards afresh. Nobody is given a town that their token has entered."""
        self._check_redealable()
        hidden_seats = 0
        for seat in range(self.players):
            if self.entry[seat] == codes.NOWHERE:
                self.entry[seat] = self._pick_port(source)
            if self.exit[seat] == codes.NOWHERE:
                self.exit[seat] = self._pick_port(source)
            if not self.hand[seat]:
                hidden_seats = bitsets.plus(hidden_seats, seat)
        for card in range(codes.MAX_TOWNS):  # one card each in turn, so that no seat has first pick of them all
            dealt = False
            for seat in range(self.players):
                if bitsets.has(hidden_seats, seat) and card < self.hand_size[seat]:
                    self._donors = bitsets.minus(hidden_seats, seat)
                    dealt = self._deal_hidden_card(source, seat)
            if not dealt:
                break
        self.is_masked = False

    def _deal_hidden_card(self, source: RandomSource, seat: int) -> bool:
        """Deal one hidden card. If no town in the deck will do, take one from a seat that can be dealt another.

        `_donors` holds the seats that this search has not yet asked.
        """
        towns = bitsets.without(self._towns_in_deck(), self.visited[seat])
        if towns:
            self.hand[seat] = bitsets.plus(self.hand[seat], _pick_town(source, towns))
            return True
        for other in range(self.players):
            towns = bitsets.without(self.hand[other], self.visited[seat])
            if towns and bitsets.has(self._donors, other):
                self._donors = bitsets.minus(self._donors, other)
                if self._deal_hidden_card(source, other):
                    taken = _pick_town(source, bitsets.common(towns, self.hand[other]))
                    self.hand[other] = bitsets.minus(self.hand[other], taken)
                    self.hand[seat] = bitsets.plus(self.hand[seat], taken)
                    return True
        return False

    # Setting up a position that was not reached by play. Nothing is checked here: the caller must do that.

    def set_towns(self, seat: int, hand: int, hand_size: int, returned: int, visited: int) -> None:
        self.hand[seat] = hand
        self.hand_size[seat] = hand_size
        self.returned[seat] = returned
        self.visited[seat] = visited
        self.choice_count = codes.STALE

    def set_ports(self, seat: int, entry: int, exit: int) -> None:
        self.entry[seat] = entry
        self.exit[seat] = exit
        self.choice_count = codes.STALE

    def set_token(self, seat: int, square: int, waits: int) -> None:
        self.token[seat] = square
        self.waited[seat] = waits
        self.blocks_due[seat] = 0
        self.choice_count = codes.STALE

    def set_card_seen(self, kind: int, keeper: int) -> None:
        """Give an unseen Chance card to a seat to keep or, with NOBODY, put it under the pile."""
        self._take_top_card(kind, keeper)
        self.choice_count = codes.STALE

    def set_turn(self, step: int, throw: int, card: int) -> None:
        self.setting_up = False
        self.dice_thrown = throw
        self.total = dice.total_of(throw)
        self.card = card
        self._begin(step)

    def set_card_step(self, card_step: int, rival: int, passed_on: int, origin: int) -> None:
        self.card_step = card_step
        self.rival = rival
        self.passed_on = passed_on
        self.origin = origin
        self.choice_count = codes.STALE

    def set_masked(self) -> None:
        """Note that cards are missing from this state, so it can be drawn but not played."""
        self.is_masked = True

    # Changes, and blocks that were not seen. Nothing is checked here either.

    def set_turns_owed(self, seat: int, turns: int) -> None:
        self.owing = self.with_turns_owed(self.owing, seat, turns)

    def set_again(self) -> None:
        self.again = True

    def reveal_block(self, square: int) -> None:
        block = 0
        while self.block[block] != codes.NOWHERE or block == self.picked_up:
            block += 1
        self.put_block(block, square)

    def put_card_aside(self, seat: int) -> None:
        """Let the seat keep the card that has just gone under the pile."""
        self.pile_count -= 1
        self._keep(self.card, codes.ASIDE + seat)
        self.card = codes.NOBODY

    def aside_of(self, seat: int) -> list[int]:
        return self.kept_by(codes.ASIDE + seat)

    def use_card(self, seat: int, kind: int) -> None:
        """Play a kept card out of turn. From its first step that needs an event, the record must say what it did."""
        self._give_up_aside(seat, kind)
        pending = self.card_step
        self.card_step = self.atlas.first_step[kind]
        if self._make_changes(seat) != codes.TURN_END:
            self.changer = seat
        self.card_step = pending
        self.choice_count = codes.STALE

    def blindfold(self) -> None:
        """Take the blocks off the board, for the referee to keep track of. Any 6 or 8 may then lift one."""
        self.is_blind = self.is_only_refereed = True
        for square in self.blocked_squares():
            self.take_block(square)

    def forget_pile(self) -> None:
        """Count every card that nobody keeps as unseen."""
        self.unseen[:] = self.atlas.card_count
        for index in range(self.kept_count):
            self.unseen[self.kept[index]] -= 1
        self.unseen_count = self.atlas.deck_size - self.kept_count
        self.pile_top = self.pile_count = 0
        self.choice_count = codes.STALE

    def forget_move(self) -> None:
        """Forget how the token came to its square, so that positions which differ only in that are equal."""
        self.origin = codes.NOWHERE
        self.dice_thrown = self.total = 0

    # Copies.

    def clone(self) -> IrelandState:
        twin = IrelandState.__new__(IrelandState)
        if not native.COMPILED:
            vars(twin).update(vars(self))  # `copy_from` expects the fields to exist
        twin.copy_from(self)
        return twin

    def copy_from(self, other: IrelandState) -> None:
        original = other  # in C this gives it its own type
        native.copy_fields(self, original, self.hand, self.choices)
        for index in range(original.choice_count):
            self.choices[index] = original.choices[index]
        self.atlas = original.atlas
        self.copy_basics(original)

    def transfer(self, codec: StateCodec) -> None:
        for seat in range(self.players):
            self.hand[seat] = codec.bits(self.hand[seat])
            self.hand_size[seat] = codec.number(self.hand_size[seat])
            self.returned[seat] = codec.bits(self.returned[seat])
            self.visited[seat] = codec.bits(self.visited[seat])
            self.entry[seat] = codec.number(self.entry[seat])
            self.exit[seat] = codec.number(self.exit[seat])
            self.token[seat] = codec.number(self.token[seat])
            self.waited[seat] = codec.number(self.waited[seat])
            self.keeping[seat] = codec.number(self.keeping[seat])
            self.usable[seat] = codec.number(self.usable[seat])
            self.blocks_due[seat] = codec.number(self.blocks_due[seat])
        self._transfer_chance_cards(codec)
        self._transfer_blocks(codec)
        self.cards_due = codec.number(self.cards_due)
        self.throwing = codec.number(self.throwing)
        self.leading = codec.number(self.leading)
        self.best_throw = codec.number(self.best_throw)
        self.starter = codec.number(self.starter)
        self.owing = codec.number(self.owing)
        self.dice_thrown = codec.number(self.dice_thrown)
        self.total = codec.number(self.total)
        self.origin = codec.number(self.origin)
        self.returned_card = codec.flag(self.returned_card)
        self.lifted = codec.number(self.lifted)
        self.liftable = codec.number(self.liftable)
        self.card = codec.number(self.card)
        self.card_step = codec.number(self.card_step)
        self.rival = codec.number(self.rival)
        self.passed_on = codec.number(self.passed_on)
        self.again = codec.flag(self.again)
        self.picked_up = codec.number(self.picked_up)
        self.resume = codec.number(self.resume)
        self._begin(codec.number(self.step))

    def _transfer_chance_cards(self, codec: StateCodec) -> None:
        self.unseen_count = codec.number(self.unseen_count)
        for index in range(self.atlas.kinds):
            self.unseen[index] = codec.number(self.unseen[index])
        self.pile_top = codec.number(self.pile_top)
        self.pile_count = codec.number(self.pile_count)
        for index in range(self.pile_top, self.pile_top + self.pile_count):
            self.pile[index % codes.MAX_CARDS] = codec.number(self.pile[index % codes.MAX_CARDS])
        self.kept_count = codec.number(self.kept_count)
        for index in range(self.kept_count):
            self.kept[index] = codec.number(self.kept[index])
            self.keeper[index] = codec.number(self.keeper[index])

    def _transfer_blocks(self, codec: StateCodec) -> None:
        for square in range(codes.MAX_SQUARES):
            self.blocked[square] = 0
        self.block_count = codec.number(self.block_count)
        for block in range(self.block_count):
            self.block[block] = codec.number(self.block[block])
            self.block_was[block] = codec.number(self.block_was[block])
            if self.block[block] != codes.NOWHERE:
                self.blocked[self.block[block]] = 1


def _pick_town(source: RandomSource, towns: int) -> int:
    for _ in range(source.below(constants.CARD_STREAM, bitsets.size(towns))):
        towns = bitsets.after_first(towns)
    return bitsets.first(towns)


def legal_routes(
    squares: Any, route: tuple[Any, ...], count: int, stops: Container[Any], barred: Container[Any], has_waited: bool
) -> list[tuple[Any, ...]]:
    """Return every legal route of a move that begins with these squares, found as the rulebook says (I7 to I9).

    This is the specification of `Ways`, and the tests hold the two equal. Each of `squares` has its `neighbours`.
    """
    here = route[-1]
    steps = len(route) - 1
    neighbours = squares[here].neighbours
    if steps and (steps == count or here in stops or len(neighbours) == 1):  # the full count, a stop or a dead end
        return [route]
    routes = []
    for square in neighbours:
        if square in route:
            continue
        if square not in barred or (has_waited and not steps):
            routes += legal_routes(squares, (*route, square), count, stops, barred, has_waited)
        elif steps:  # the token may stop beside a block that bars its way
            routes.append(route)
    return routes


class Ways:
    """A table that finds the same routes as `legal_routes`, 64 at a time.

    A way is a walk of up to 12 steps from one square that enters no square twice. Ways are numbered in the order of
    their last squares, and a set of them takes `words` words. `sets` has a row for each count, and for each square in
    reach. A row holds two sets: the ways that this count, or a stop or block on this square, cuts off, and the ways
    on which it ends the move. A way is legal if something ends it and nothing cuts it off.
    """

    def __init__(self, atlas: Atlas, origin: int, first_step_is_free: bool) -> None:
        self._use_rows_of(atlas)
        self.origin = origin
        self.towns_near = 0  # the Town cards' towns that any way passes
        walks: list[tuple[int, ...]] = []
        _add_walks(atlas, origin, origin, (), walks)
        walks.sort(key=itemgetter(-1))
        row_count = codes.FIRST_SQUARE_ROW
        for end in dict.fromkeys([walk[-1] for walk in walks]):
            self.rows[codes.place_of_row(end, origin)] = row_count
            row_count += 1
        self.words = (len(walks) + 63) // 64
        self.size = 16 * (row_count * self.words + len(walks))
        self.memory = (
            bytearray(16 * row_count * self.words),
            bytearray(8 * len(walks)),
            bytearray(4 * len(walks)),
            bytearray(4 * (row_count + 1)),
        )
        self.sets = native.words(self.memory[0])
        self.towns_passed = native.words(self.memory[1])  # for each way, the towns before its last square
        self.end = native.small_integers(self.memory[2])  # for each way, its last square
        self.first_way = native.small_integers(self.memory[3])  # for each row, the first way that ends on its square
        numbers = {walks[way]: way for way in range(len(walks))}
        for way in range(len(walks)):
            self._add(atlas, way, walks[way], numbers.get(walks[way][:-1], -1), first_step_is_free)

    def _use_rows_of(self, atlas: Atlas) -> None:
        self.rows = atlas.way_rows

    def _add(self, atlas: Atlas, way: int, walk: tuple[int, ...], one_short: int, first_step_is_free: bool) -> None:
        steps = len(walk)
        end = walk[-1]
        self.end[way] = end
        self.first_way[self._row_of(end) + 1] = way + 1
        for count in range(1, codes.MAX_STEPS + 1):
            if steps > count:
                self._put(count, codes.CUT_OFF, way)
            elif steps == count or atlas.degree[end] == 1:  # I7 (b): a dead end ends the move
                self._put(count, codes.ENDED, way)
        for step in range(steps):
            square = walk[step]
            if square < atlas.towns:  # I7 (a): a stop ends the move on its square
                self._put(self._row_of(square), codes.ENDED if square == end else codes.CUT_OFF, way)
                self.towns_passed[way] |= 0 if square == end else bitsets.only(square)
                self.towns_near |= bitsets.common(self.towns_passed[way], atlas.town_cards)
            elif step or not first_step_is_free:  # I8, I9: a block bars its square
                self._put(self._row_of(square), codes.CUT_OFF, way)
        if end >= atlas.towns and one_short >= 0:  # I7 (c): a block ends the move one square short
            self._put(self._row_of(end), codes.ENDED, one_short)

    def _put(self, row: int, which: int, way: int) -> None:
        self.sets[codes.word_of(row, which, way >> 6, self.words)] |= bitsets.only(way & 63)

    def _word(self, row: int, which: int, word: int) -> int:
        return self.sets[codes.word_of(row, which, word, self.words)]

    def _row_of(self, square: int) -> int:
        """Return a square's row. NOWHERE, and any square out of reach, has the empty row 0."""
        return self.rows[codes.place_of_row(square, self.origin)]

    def _legal_ways(self, word: int, count: int, stops: int, blocks: Sequence[int], barring: int) -> int:
        """Return one word of the routes that end legally: at the full count, at a stop, or beside a block.

        The first `barring` of the squares in `blocks` bar the way.
        """
        cut_off = self._word(count, codes.CUT_OFF, word)
        ended = self._word(count, codes.ENDED, word)
        while stops:
            row = self._row_of(bitsets.first(stops))
            cut_off |= self._word(row, codes.CUT_OFF, word)
            ended |= self._word(row, codes.ENDED, word)
            stops = bitsets.after_first(stops)
        for block in range(barring):
            row = self._row_of(blocks[block])
            cut_off |= self._word(row, codes.CUT_OFF, word)
            ended |= self._word(row, codes.ENDED, word)
        return bitsets.without(ended, cut_off)

    def is_legal(self, way: int, count: int, stops: int, blocks: Sequence[int], barring: int) -> bool:
        return bitsets.has(self._legal_ways(way >> 6, count, stops, blocks, barring), way & 63)

    def list_ends(
        self, count: int, stops: int, blocks: Sequence[int], barring: int, ends: MutableSequence[int], verb: int
    ) -> int:
        """Fill `ends` with the squares on which a move can end, in order, each plus `verb`. Return how many."""
        found = 0
        previous = codes.NOWHERE
        for word in range(self.words):
            ways = self._legal_ways(word, count, stops, blocks, barring)
            while ways:
                end = self.end[64 * word + bitsets.first(ways)]
                found += end != previous
                ends[found - 1] = verb + end
                previous = end
                ways = bitsets.after_first(ways)
        return found

    def can_end_on(self, end: int, count: int, stops: int, blocks: Sequence[int], barring: int) -> bool:
        for way in range(self.first_to(end), self.after_last_to(end)):
            if self.is_legal(way, count, stops, blocks, barring):
                return True
        return False

    def first_to(self, end: int) -> int:
        return self.first_way[self._row_of(end)]

    def after_last_to(self, end: int) -> int:
        return self.first_way[self._row_of(end) + 1]

    def blocks_entered(self, way: int, blocks: Sequence[int], block_count: int) -> int:
        """Return the set of the blocks whose squares this way enters."""
        entered = 0
        for block in range(block_count):
            entered |= bitsets.has(self._word(self._row_of(blocks[block]), codes.CUT_OFF, way >> 6), way & 63) << block
        return entered


def _add_walks(atlas: Atlas, origin: int, square: int, walk: tuple[int, ...], walks: list[tuple[int, ...]]) -> None:
    """Add each longer walk that begins with this one, which leads from `origin` to `square`."""
    for index in range(atlas.degree[square] if len(walk) < codes.MAX_STEPS else 0):
        beyond = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index]
        if beyond != origin and beyond not in walk:
            walks.append((*walk, beyond))
            _add_walks(atlas, origin, beyond, walks[-1], walks)


class Atlas:
    """A board and the game's options as flat tables, which all the states of one game share."""

    def __init__(self, board: Board, options: Mapping[str, Any], hand_size_stated: bool) -> None:
        if not native.COMPILED:
            self.colour = native.zeros(codes.MAX_SQUARES)
            self.degree = native.zeros(codes.MAX_SQUARES)
            self.neighbours = native.zeros(codes.MAX_SQUARES * codes.MAX_NEIGHBOURS)
            self.distances = native.zeros(codes.MAX_SQUARES * codes.MAX_SQUARES)
            self.red_squares = native.zeros(codes.MAX_SQUARES)
            self.no_blocks = native.zeros(codes.MAX_SQUARES)  # a state's `blocked`, for an empty board
            self.way_rows = native.zeros(codes.WAY_ROWS)  # for all the `Ways`
            self.queue = native.zeros(codes.MAX_SQUARES)
            # These have an item for each kind of Chance card.
            self.card_count = native.zeros(codes.MAX_KINDS)
            self.card_fate = native.zeros(codes.MAX_KINDS)
            self.first_step = native.zeros(codes.MAX_KINDS)
            # These have an item for each `cards.Step`, and for the end that follows each card's.
            self.step_verb = native.zeros(codes.MAX_DECK_STEPS)
            self.step_whom = native.zeros(codes.MAX_DECK_STEPS)
            self.step_argument = native.zeros(codes.MAX_DECK_STEPS)
            self.step_is_optional = native.zeros(codes.MAX_DECK_STEPS)
        self.board = board
        self.hand_size: int = options["town-cards"]
        self.hand_size_stated = hand_size_stated
        self.waits: int = options["waits"]
        self.blocks_anywhere: bool = options["moved-blocks"] == "anywhere"
        self.either_six: bool = options.get("six") == "either-die"
        self.free_setup: bool = options["setup"] == "free"
        self.square_names = tuple([node.name for node in board.squares])
        self.card_names = tuple([card.id for card in board.chance])
        self.towns = len(board.towns)
        self.squares = len(board.squares)
        self.kinds = len(board.chance)
        self.ports = self.town_cards = self.reds = self.deck_size = 0
        for square in range(self.squares):
            self._add_square(square)
        for square in range(self.squares):
            self._measure_from(square)
        self.has_usual_cards = "" not in [card.effect for card in board.chance]  # each has one of the named effects
        self.landings = 0  # the towns that Chance cards name
        step = 1
        for kind in range(self.kinds):
            step = self._add_card(kind, step)
        self._ways: list[Ways | None] = [None] * (2 * self.squares)
        self._ways_size = 0

    def _add_square(self, square: int) -> None:
        node = self.board.squares[square]
        self.colour[square] = node.colour
        self.degree[square] = len(node.neighbours)
        for index in range(self.degree[square]):
            self.neighbours[square * codes.MAX_NEIGHBOURS + index] = node.neighbours[index]
        if self.colour[square] == codes.RED:
            self.red_squares[self.reds] = square
            self.reds += 1
        elif square < self.towns and self.board.towns[square].port:
            self.ports = bitsets.plus(self.ports, square)
        elif square < self.towns:
            self.town_cards = bitsets.plus(self.town_cards, square)

    def _add_card(self, kind: int, step: int) -> int:
        """Put a card's steps in the tables from this place on, and return the next free place."""
        plan = self.board.plans[kind]
        self.card_count[kind] = self.board.chance[kind].count
        self.deck_size += self.card_count[kind]
        self.card_fate[kind] = plan.fate
        self.first_step[kind] = step
        for verb, whom, argument, is_optional in plan.steps:
            self.step_verb[step] = verb
            self.step_whom[step] = whom
            self.step_argument[step] = argument
            self.step_is_optional[step] = is_optional
            if verb == codes.DO_PUT and argument >= 0:
                self.landings = bitsets.plus(self.landings, self.step_argument[step])
            step += 1
        return step + 1

    def _measure_from(self, start: int) -> None:
        row = start * codes.MAX_SQUARES
        for square in range(self.squares):
            self.distances[row + square] = codes.FAR
        self.distances[row + start] = 0
        self.queue[0] = start
        reached = 1
        for done in range(self.squares):  # a board is connected, so the queue never runs dry
            square = self.queue[done]
            for index in range(self.degree[square]):
                beyond = self.neighbours[square * codes.MAX_NEIGHBOURS + index]
                if self.distances[row + beyond] == codes.FAR:
                    self.distances[row + beyond] = self.distances[row + square] + 1
                    self.queue[reached] = beyond
                    reached += 1

    def check_players(self, players: int) -> None:
        if players > codes.MAX_PLAYERS:
            raise DicecourtError(f"ireland has at most {codes.MAX_PLAYERS} seats")
        self._check_enough("Town cards", bitsets.size(self.town_cards), players * self.hand_size, players)
        self._check_enough("Entry/Exit cards", bitsets.size(self.ports) * 2, players * 2, players)
        self._check_enough("red squares", self.reds, players * codes.blocks_each(players), players)

    def _check_enough(self, what: str, has: int, needs: int, players: int) -> None:
        if has < needs:
            raise DicecourtError(f"{players} players need {needs} {what}, and board {self.board.name} has {has}")

    def distance(self, start: int, end: int) -> int:
        """Return the steps by the shortest way, ignoring blocks.

        A run of calls is quickest when `start` stays the same.
        """
        return self.distances[start * codes.MAX_SQUARES + end]

    def nearest(self, square: int, which: int) -> int:
        """Return the towns, or with NEAREST_PORT the ports, that are fewest steps from a square."""
        towns = 0
        fewest = codes.FAR
        for town in range(self.towns):
            if which == codes.NEAREST_TOWN or bitsets.has(self.ports, town):
                if self.distance(square, town) < fewest:
                    towns, fewest = 0, self.distance(square, town)
                if self.distance(square, town) == fewest:
                    towns = bitsets.plus(towns, town)
        return towns

    def is_next_to(self, square: int, blocked: Sequence[int]) -> bool:
        """Say whether any neighbour of this square has a block."""
        blocks = 0
        for index in range(codes.MAX_NEIGHBOURS):  # the spare places name a town, where no block ever stands
            blocks |= blocked[self.neighbours[square * codes.MAX_NEIGHBOURS + index]]
        return blocks == 1

    def ways_from(self, origin: int, first_step_is_free: bool) -> Ways:
        """Return the ways from a square.

        Each table is made when it is first needed, and kept. Only a dense board has too many to keep them all.
        """
        ways = self._ways[2 * origin + first_step_is_free]
        return self._new_ways(origin, first_step_is_free) if ways is None else ways

    def _new_ways(self, origin: int, first_step_is_free: bool) -> Ways:
        ways = Ways(self, origin, first_step_is_free)
        self._ways_size += ways.size
        if self._ways_size > codes.MAX_WAYS_BYTES:
            self._ways = [None] * len(self._ways)
            self._ways_size = ways.size
        self._ways[2 * origin + first_step_is_free] = ways
        return ways
