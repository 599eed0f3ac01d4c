"""A Discovering Ireland position as fields of text, and back. docs/reference/positions.md lists the fields."""

from collections.abc import Iterable

from dicecourt.core.engine import constants, dice
from dicecourt.core.engine.positions import (
    NONE,
    Fields,
    PositionError,
    members_of,
    require,
    set_of,
    spell_list,
    spell_seats,
    spell_set,
    whole_number,
)
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.faults import Refusal
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support import bitsets
from dicecourt.support.words import counted, quoted

STEPS = {
    "towns": codes.DEAL_TOWNS,
    "town-card": codes.TOWN_CARD,
    "ports": codes.DEAL_PORTS,
    "port-card": codes.PORT_CARD,
    "start": codes.START_THROW,
    "first-blocks": codes.FIRST_BLOCKS,
    "enter": codes.ENTERING,
    "before-roll": codes.BEFORE_THROW,
    "roll": codes.THROW,
    "move": codes.MOVING,
    "lift": codes.LIFTING,
    "draw": codes.DRAWING,
    "forward": codes.GOING_FORWARD,
    "send": codes.SENDING,
    "end": codes.TURN_END,
    "block": codes.PUTTING_BLOCK,
    "obey": codes.OBEYING,
    "draw-town": codes.DRAWING_TOWN,
}
STEP_NAMES = {step: name for name, step in STEPS.items()}


def fields_of(state: IrelandState) -> dict[str, object]:
    """Return the position's fields. A field is left out where it is empty, or follows from the others."""
    seats = range(state.players)
    tokens = state.token[: state.players]
    fields: dict[str, object] = {}
    if not state.over and state.step != codes.THROW:
        fields = {"step": STEP_NAMES[state.step]} | (_set_up_fields(state) if state.setting_up else _turn_fields(state))
    evident = [_evident_visits(state, state.returned[seat], tokens[seat]) for seat in seats]
    more_owed = [max(state.turns_owed_in(state.owing, seat) - 1, 0) for seat in seats]
    return fields | {
        "starter": state.starter,
        "tokens": spell_seats([_squares(state, [token]) for token in tokens]),
        "hands": spell_seats([_squares(state, members_of(state.hand[seat])) for seat in seats]),
        "returned": spell_seats([_squares(state, members_of(state.returned[seat])) for seat in seats]),
        "ports": spell_seats([_squares(state, [state.entry[seat], state.exit[seat]]) for seat in seats]),
        "blocks": _squares(state, state.blocked_squares()),
        "waits": spell_seats(state.waited[: state.players]),
        "owes": spell_set(state.owing),
        "owes-more": spell_seats(more_owed),
        "kept": spell_seats([_cards(state, state.kept_by(seat) + state.aside_of(seat)) for seat in seats]),
        "pile": _cards(state, state.known_pile()),
        "visited": spell_seats([_squares(state, members_of(state.visited[seat] & ~evident[seat])) for seat in seats]),
    }


def _evident_visits(state: IrelandState, returned: int, token: int) -> int:
    """Return the towns for which a seat plainly has no card. A Chance card may deal it that of its token's town."""
    if token == codes.NOWHERE or (not state.atlas.has_usual_cards and state.atlas.board.has_step(codes.DO_GIVE)):
        return returned
    return returned | (1 << token & state.atlas.town_cards)


def _set_up_fields(state: IrelandState) -> dict[str, object]:
    if state.step == codes.TOWN_CARD:
        return {"due": state.cards_due}
    if state.step == codes.START_THROW:
        is_fresh = state.throwing == bitsets.all_below(state.players)
        leading = state.leading if state.best_throw else 0
        to_roll = 0 if is_fresh else state.throwing
        return {"to-roll": spell_set(to_roll), "leading": spell_set(leading), "best": state.best_throw}
    if state.step == codes.FIRST_BLOCKS and state.atlas.free_setup:
        dues = state.blocks_due[: state.players]
        return {"placed": spell_seats([codes.blocks_each(state.players) - due for due in dues])}
    return {}


def _turn_fields(state: IrelandState) -> dict[str, object]:
    throw = state.dice_thrown
    is_putting = state.step == codes.PUTTING_BLOCK
    thrown = [state.total] if dice.is_total_only(throw) else [dice.first_die(throw), dice.second_die(throw)]
    fields: dict[str, object] = {
        "then": is_putting and STEP_NAMES[state.resume],
        "dice": throw and spell_list(thrown),
        "card": state.card != codes.NOBODY and state.atlas.card_names[state.card],
    }
    if state.turn_step() == codes.LIFTING:
        lifted = sorted((state.block_was[block], state.block[block]) for block in members_of(state.lifted))
        moved = [f"{_squares(state, [old])}@{_squares(state, [new]) or NONE}" for old, new in lifted]
        fields |= {"from": _squares(state, [state.origin]), "just-returned": state.returned_card}
        fields["lifted"] = spell_list(moved)
    elif not state.atlas.has_usual_cards:
        fields["again"] = state.again
        if state.is_obeying():
            fields["done"] = state.card_step - state.atlas.first_step[state.card]
            fields["rival"] = spell_set(0 if state.rival == codes.NOBODY else 1 << state.rival)
            fields["passing"] = _squares(state, [state.passed_on])
        if _may_go_back(state, state.turn_step()):
            fields["from"] = _squares(state, [state.origin])
    return fields


def _may_go_back(state: IrelandState, step: int) -> bool:
    return (step == codes.DRAWING or codes.is_card_step(step)) and state.atlas.board.has_step(codes.DO_BACK)


def _squares(state: IrelandState, squares: Iterable[int]) -> str:
    return spell_list([state.atlas.square_names[square] for square in squares if square != codes.NOWHERE])


def _cards(state: IrelandState, kinds: Iterable[int]) -> str:
    return spell_list([state.atlas.card_names[kind] for kind in kinds])


class SetUp:
    """Reaches a position's set-up by playing it, so that the engine itself checks every card and block."""

    def __init__(self, state: IrelandState, notation: Notation, fields: Fields) -> None:
        self.state = state
        self.notation = notation
        self.fields = fields
        self.seats = range(state.players)

    def play(self, step: int, seat: int, code: int) -> None:
        state = self.state
        is_due = not state.over and state.step == step and (seat == state.seat or state.give_way(seat))
        require(is_due, f"its fields lead to {self.reached()}, and no further")
        if not state.allows(code):
            raise PositionError(Refusal(state, self.notation, seat, code).fault().message)
        state.push(code)

    def reached(self) -> str:
        return "the end" if self.state.over else f"step={STEP_NAMES[self.state.step]} seat={self.state.seat}"

    def deal(self, towns: list[list[int]], ports: list[list[int]], step: int, dealing_to: int) -> None:
        for seat, hand in enumerate(towns):
            is_partial = step == codes.TOWN_CARD and seat == dealing_to
            size = len(hand) + (self.fields.number("due", 1, codes.MAX_TOWNS, 1) if is_partial else 0)
            require(size or step <= codes.TOWN_CARD, f"seat {seat} has no Town cards, in hands or in returned")
            self._deal(codes.DEAL_TOWNS, codes.TOWN_CARD, seat, codes.TOWNS, size, hand)
        for seat, pair in enumerate(ports):
            size = 2 if step == codes.PORT_CARD and seat == dealing_to and len(pair) < 2 else len(pair)
            require(size or step <= codes.PORT_CARD, f"seat {seat} has no Entry/Exit cards in ports")
            self._deal(codes.DEAL_PORTS, codes.PORT_CARD, seat, codes.PORTS, size, pair)

    def _deal(self, step: int, card_step: int, seat: int, verb: int, size: int, cards: list[int]) -> None:
        if size:
            self.play(step, seat, verb + min(size, codes.ARGUMENT))
        for card in cards:
            self.play(card_step, seat, codes.CARD + card)

    def throw_until(self, winners: int) -> None:
        """Play a first round of throws in which these seats tie for highest."""
        for seat in self.seats:
            self._throw(seat, 12 if bitsets.has(winners, seat) else 2)

    def _throw(self, seat: int, total: int) -> None:
        self.play(codes.START_THROW, seat, codes.ROLL + dice.TOTAL_ONLY + total)

    def throw_part(self) -> None:
        """Play the throws for the start as far as the fields say."""
        everyone = bitsets.all_below(self.state.players)
        to_roll = self.fields.seats("to-roll") or everyone
        leading = self.fields.seats("leading")
        best = self.fields.number("best", 2, 12, 0)
        require(bool(best) == bool(leading), "best is the total of those in leading: give both, or neither")
        require(not to_roll & leading, "a seat is in both to-roll and leading")
        if to_roll | leading != everyone:
            self.throw_until(to_roll | leading)
        for seat in members_of(leading):
            self._throw(seat, best)

    def place_blocks(self, blocks: list[int], step: int) -> None:
        state = self.state
        each = codes.blocks_each(self.state.players)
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


_RESUMED = {name: STEPS[name] for name in ("before-roll", "move", "lift", "end", "obey")}


class PositionReader:
    """Puts a new state into a position. The engine trusts its state, so every field is checked here.

    A position in which a block is being moved, or may be lifted, is reached by playing the events that lead to it.
    """

    def __init__(self, state: IrelandState, notation: Notation, fields: Fields) -> None:
        self.state = state
        self.notation = notation
        self.fields = fields
        self.set_up = SetUp(state, notation, fields)
        self.names = notation.square_names
        self.board = notation.board
        self.is_usual = state.atlas.has_usual_cards  # other cards can lead to far more positions
        self.deals_towns = self.board.has_step(codes.DO_GIVE, codes.DO_TAKE)
        self.seat = state.seat
        self.turns = state.turns
        self.over = state.over
        self.winner = state.winner
        self.step = codes.THROW if self.over else fields.choice("step", STEPS, codes.THROW)
        self.hands = fields.lists("hands", notation.read_square)
        self.ports = fields.lists("ports", notation.read_square)
        self.tokens = fields.each_seat("tokens", notation.read_square, codes.NOWHERE)
        self.blocks = fields.items("blocks", notation.read_square)

    def arrange(self) -> None:
        state = self.state
        is_playing = self.step > codes.ENTERING
        returned = self.fields.lists("returned", self.notation.read_square) if is_playing else [[] for _ in self.hands]
        state.set_progress(0, codes.NOBODY, 0, False, codes.NOBODY)
        dealt = [held + gone for held, gone in zip(self.hands, returned, strict=True)]
        if is_playing and self.deals_towns:
            dealt = self._stand_ins(dealt)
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
        stated = f"step={STEP_NAMES[self.step]} seat={self.seat}"
        reached = self.set_up.reached()
        require(self.over or reached == stated, f"its fields lead to {reached}, not {stated}")
        state.set_progress(self.seat, codes.NOBODY, self.turns, self.over, self.winner)

    def _stand_ins(self, hands: list[list[int]]) -> list[list[int]]:
        """Check hands that cards may have changed, and return some that could have been dealt."""
        towns = [town for hand in hands for town in hand]
        cards = members_of(self.state.atlas.town_cards)
        for town in towns:
            require(town in cards, f"{self.names[town]} has no Town card")
            require(towns.count(town) == 1, f"{self.names[town]} has only one Town card")
        size = self.state.atlas.hand_size
        return [cards[size * seat : size * (seat + 1)] for seat in range(len(hands))]

    def _arrange_play(self, returned: list[list[int]]) -> None:
        state = self.state
        fields = self.fields
        seat = self.seat
        is_putting = self.step == codes.PUTTING_BLOCK
        step = fields.choice("then", _RESUMED, codes.NOBODY) if is_putting else self.step
        require(step != codes.NOBODY, "step=block needs the step that follows it, as in then=move")
        self.waits = fields.each_seat("waits", lambda text: whole_number(text, 0, state.atlas.waits), 0)
        self.visited = fields.lists("visited", self.notation.read_square)
        self.pile = fields.items("pile", self._read_card)
        self.kept = fields.lists("kept", self._read_card)
        self._check_players()
        self._check_blocks(is_putting)
        self._check_chance_cards()
        throw = 0 if step in (codes.BEFORE_THROW, codes.THROW) else self._read_throw(step)
        is_after_card = codes.is_card_step(step) or step == codes.TURN_END
        card = fields.take("card", self._read_card, codes.NOBODY) if is_after_card else codes.NOBODY
        owed = self._turns_owed(card)
        events: list[tuple[int, int]] = []
        if step == codes.LIFTING:
            events = self._undo_move(returned[seat], throw, is_putting)
        elif is_putting:
            events = [(step, self._undo_clear(step))]
        self._check_step(step, card)

        self._set_pieces(returned)
        state.set_progress(seat, codes.NOBODY, self.turns, False, codes.NOBODY)
        state.set_turn(codes.MOVING if step == codes.LIFTING else step, throw, card)
        for each, turns in enumerate(owed):
            state.set_turns_owed(each, turns)
        if self._has_effect(card, "again") if self.is_usual else is_after_card and fields.flag("again"):
            state.set_again()
        if step == codes.DRAWING or codes.is_card_step(step):
            self._set_card_step(step, card)
        for due, code in events:
            self.set_up.play(due, seat, code)

    def _set_card_step(self, step: int, card: int) -> None:
        """Say how far the card has been obeyed, and see that the engine would wait there."""
        state, fields = self.state, self.fields
        origin = fields.take("from", self.notation.read_square, codes.NOWHERE) if _may_go_back(state, step) else -1
        if step == codes.DRAWING:
            state.set_card_step(0, codes.NOBODY, codes.NOWHERE, origin)
            return
        name = STEP_NAMES[step]
        steps = self.board.plans[card].steps if card != codes.NOBODY and self.pile[-1:] == [card] else ()
        is_drawn = (
            f"at step={name}, card names a {name if self.is_usual else 'fitting'} card, which is also the last in pile"
        )
        require(steps, is_drawn)
        done = fields.number("done", 0, len(steps) - 1, 0)
        rival = fields.seat("rival", codes.NOBODY)
        has_chosen = any(each.verb == codes.DO_CHOOSE for each in steps[:done])
        require(has_chosen == (rival != codes.NOBODY) and rival != self.seat, "rival is whom the player has chosen")
        passing = fields.take("passing", self.notation.read_square, codes.NOWHERE)
        if passing != codes.NOWHERE:
            is_free = not any(passing in members_of(each) for each in (*state.hand, *state.returned))
            is_passed = (steps[done].verb, steps[done].argument) == (codes.DO_GIVE, codes.PASSED_ON)
            is_card = codes.is_in(state.atlas.town_cards, passing)
            require(is_free and is_passed and is_card, "passing is a Town card between two hands")
        state.set_card_step(state.atlas.first_step[card] + done, rival, passing, origin)
        require(state.awaited(self.seat) == step, is_drawn)

    def _set_pieces(self, returned: list[list[int]]) -> None:
        state = self.state
        for kind in self.pile:
            state.set_card_seen(kind, codes.NOBODY)
        for seat, token in enumerate(self.tokens):
            hand = set_of(self.hands[seat])
            visited = set_of(self.visited[seat]) | _evident_visits(state, set_of(returned[seat]), token)
            state.set_towns(seat, hand, bitsets.size(hand), set_of(returned[seat]), visited)
            state.set_token(seat, token, self.waits[seat])
            for kind in self.kept[seat]:
                state.set_card_seen(kind, seat)
        for square in self.blocks:
            state.add_block(square)

    def _check_players(self) -> None:
        for seat, (token, hand) in enumerate(zip(self.tokens, self.hands, strict=True)):
            require(token != codes.NOWHERE, f"seat {seat} has no square in tokens, though the set-up is over")
            for town in self.visited[seat]:
                require(codes.is_in(self.state.atlas.town_cards, town), f"in visited, {self.names[town]} has no card")
            for town in self.visited[seat] if self.deals_towns else (token, *self.visited[seat]):
                require(town not in hand, f"seat {seat} has been to {self.names[town]}, and so cannot hold its card")
            is_home = not hand and token == self.ports[seat][1]
            is_right = is_home == (seat == self.winner) or (is_home and self.deals_towns)  # it must arrive there again
            require(is_right, "the winner, and no other, is at their exit with no Town card")

    def _check_blocks(self, is_putting: bool) -> None:
        players = self.state.players
        count = players * codes.blocks_each(players) - is_putting
        hint = ", beside the one in hand" if is_putting else ""
        is_fewer = len(self.blocks) < count and self.board.has_step(codes.DO_REMOVE_BLOCK)
        require(
            len(self.blocks) == count or is_fewer,
            f"{players} players have {count} blocks{hint}, not {len(self.blocks)}",
        )
        anywhere = self.state.atlas.blocks_anywhere
        for square in self.blocks:
            colour = self._colour(square)
            name = self.names[square]
            require(self.blocks.count(square) == 1, f"{name} has two blocks")
            is_fit = colour != codes.TOWN if anywhere else colour == codes.RED
            require(is_fit, f"a block is on {name}, which is no {'road' if anywhere else 'red'} square")

    def _check_chance_cards(self) -> None:
        kept = [kind for kinds in self.kept for kind in kinds]
        for kind, card in enumerate(self.notation.board.chance):
            seen = self.pile.count(kind) + kept.count(kind)
            require(seen <= card.count, f"pile and kept have {counted(seen, 'card')} {card.id}, of {card.count} in all")
            require(kind not in kept or self.board.plans[kind].fate != codes.OBEYED, f"{card.id} is no card to keep")

    def _turns_owed(self, card: int) -> list[int]:
        owes = self.fields.seats("owes")
        more = self.fields.each_seat("owes-more", lambda text: whole_number(text, 0, constants.MAX_TURNS_OWED - 1), 0)
        require(all(bitsets.has(owes, seat) for seat, turns in enumerate(more) if turns), "owes-more adds to owes")
        if self.is_usual:
            misses = self._has_effect(card, "miss")
            has_missed = any(self._has_effect(kind, "miss") for kind in self.pile)
            require(not owes or has_missed, "a turn is owed, but pile has no miss card")
            require(not any(more), "no card of this deck costs more than one turn")
            is_owing = bitsets.has(owes, self.seat)
            require(misses or not is_owing, f"seat {self.seat} is to play, so owes a turn only by this turn's card")
            owes |= misses << self.seat
        return [bitsets.has(owes, seat) + turns for seat, turns in enumerate(more)]

    def _check_step(self, step: int, card: int) -> None:
        seat = self.seat
        name = f"step={STEP_NAMES[step]}"
        kept = self.kept[self.seat]
        if step in (codes.BEFORE_THROW, codes.TURN_END):
            playable = kept if step == codes.TURN_END else [kind for kind in kept if self._has_effect(kind, "keep")]
            require(playable, f"{name} offers a kept card, and seat {seat} has none")
        if step == codes.DRAWING or (self.is_usual and codes.is_card_step(step)):
            require(self._colour(self.tokens[seat]) == codes.BLUE, f"at {name}, the token is on a blue square")
            require(not self.waits[seat], f"at {name}, the token has just moved, and so has no waits")
        if step == codes.DRAWING:
            require(self.state.atlas.deck_size > sum(map(len, self.kept)), "there is no Chance card to draw")
        require(card == codes.NOBODY or card in self.pile + kept, "the card just drawn is in neither pile nor kept")

    def _undo_clear(self, step: int) -> int:
        """Go back to before the block was picked up, with it on any free square."""
        if step != codes.OBEYING:
            is_played = self.pile and self._has_effect(self.pile[-1], "keep")
            require(is_played, "a block is in hand, so the last card in pile is the kept card that cleared it")
            self.kept[self.seat].insert(0, self.pile.pop())
        self.blocks.append(min(set(range(self.state.atlas.towns, self.state.atlas.squares)) - set(self.blocks)))
        return codes.CLEAR + self.blocks[-1]

    def _undo_move(self, returned: list[int], throw: int, is_putting: bool) -> list[tuple[int, int]]:
        """Go back to before the move, and return the steps and events that lead on from there."""
        seat = self.seat
        end = self.tokens[self.seat]
        origin = self.fields.take("from", self.notation.read_square, codes.NOWHERE)
        require(origin != codes.NOWHERE, "a lift needs the square that the move began on, as in from=Sligo")
        has_six = self.state.atlas.either_six and dice.shows_six(throw)
        require(has_six or codes.passes_blocks(dice.total_of(throw)), "a block is lifted only on a 6 or 8")
        require(not self.waits[seat], "a token that has just moved has no waits")
        if self.fields.flag("just-returned"):
            require(end in returned, f"just-returned is set, but {self.names[end]} is not in returned")
            returned.remove(end)
            self.hands[seat].append(end)
        if not self.deals_towns:
            require(origin not in self.hands[seat], f"seat {seat} cannot have left {self.names[origin]} with its card")
            require(self.hands[seat] or origin != self.ports[seat][1], f"seat {seat} had won before this move")
        self.tokens[seat] = origin

        lifted = self.fields.items("lifted", self._read_lift)
        picked_up = [old for old, new in lifted if new == codes.NOWHERE]
        require(
            len(picked_up) == is_putting, "lifted has one block in hand (SQUARE@-) at step=block, and otherwise none"
        )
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
        return events + [(codes.LIFTING, codes.LIFT + old) for old in picked_up]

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
        return self.notation.read_card(text)

    def _colour(self, square: int) -> int:
        return self.notation.board.squares[square].colour

    def _has_effect(self, card: int, effect: str) -> bool:
        return card != codes.NOBODY and self.board.chance[card].effect == effect
