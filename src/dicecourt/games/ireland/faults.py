"""Says which rule an illegal event broke. The engine has already refused the event, so speed does not matter."""

from functools import partial

from dicecourt.games.ireland import codes
from dicecourt.games.ireland.board import COLOUR_NAMES
from dicecourt.games.ireland.notation import WORDS, Notation
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support.errors import RuleError
from dicecourt.support.words import counted, listing

RULES = {
    "I6": "A turn is: throw, move or wait, lift blocks, draw a card. Play passes down the list, and a player who "
    "owes a turn is skipped once.",
    "I1": "Each player, in listed order, is dealt the same number of Town cards, at least 5.",
    "I2": "Each player, in listed order, is dealt two Entry/Exit cards. There are two for each port.",
    "I3": "Each player, in listed order, throws for the start. Those tied for highest throw again.",
    "I4": "Blocks go on red squares that have none: at the start one at a time, in turn from the starter.",
    "I5": "Each player, in turn from the starter, puts the token on one of their two ports. The other is their exit.",
    "I7": "The token goes the dice total and enters no square twice. It stops at a town whose card is held, at the "
    "exit once none is held, and at a dead end; it may stop next to a block that bars its way.",
    "I8": "A block bars the way into its square, unless the throw is 6 or 8, or the token has waited (I9).",
    "I9": "A token next to a block that bars its way may wait. After two waits its first step may enter a block.",
    "I10": "After moving on a 6 or 8, the player may move the blocks whose squares the move entered, each once.",
    "I11": "A thrown move that ends on blue draws the top Chance card, which then goes to the bottom of the pile.",
    "I12": "A Chance card is obeyed: each of its steps is done in turn. One that starts with `may` can be declined, "
    "and that ends the card.",
    "I13": "A kept card moves any one block in its holder's own turn, and then goes to the bottom of the pile.",
    "I14": "Arriving at a town returns its card. Arriving at the exit with no Town card left wins at once.",
}
# For each step: its rule, the verb that it waits for, and what the player has to do.
_DUE = {
    codes.DEAL_TOWNS: ("I1", codes.TOWNS, "be dealt Town cards"),
    codes.TOWN_CARD: ("I1", codes.CARD, "be dealt Town cards"),
    codes.DEAL_PORTS: ("I2", codes.PORTS, "be dealt Entry/Exit cards"),
    codes.PORT_CARD: ("I2", codes.CARD, "be dealt Entry/Exit cards"),
    codes.START_THROW: ("I3", codes.ROLL, "throw for the start"),
    codes.FIRST_BLOCKS: ("I4", codes.BLOCK, "place a block"),
    codes.ENTERING: ("I5", codes.ENTER, "enter at a port"),
    codes.BEFORE_THROW: ("I6", codes.CLEAR, "play a kept card or throw"),
    codes.THROW: ("I6", codes.ROLL, "throw"),
    codes.MOVING: ("I7", codes.MOVE, "move"),
    codes.LIFTING: ("I10", codes.LIFT, "lift a block or go on"),
    codes.DRAWING: ("I11", codes.DRAW, "draw a Chance card"),
    codes.GOING_FORWARD: ("I12", codes.MOVE, "go forward or pass"),
    codes.SENDING: ("I12", codes.SEND, "send an opponent"),
    codes.TURN_END: ("I6", codes.CLEAR, "play a kept card or end the turn"),
    codes.PUTTING_BLOCK: ("I4", codes.BLOCK, "put down the block in hand"),
    codes.OBEYING: ("I12", codes.MOVE, "do as the card says"),
    codes.DRAWING_TOWN: ("I12", codes.GIVE, "do as the card says"),
}
# For each verb: its rule, the step at which it belongs, and when it is allowed.
_ALLOWED = {
    codes.TOWNS: ("I1", codes.DEAL_TOWNS, "Town cards are dealt once, at the start"),
    codes.PORTS: ("I2", codes.DEAL_PORTS, "Entry/Exit cards are dealt once, at the start"),
    codes.BLOCK: ("I4", codes.FIRST_BLOCKS, "a block is placed at the start, or after one's own lift or clear"),
    codes.ENTER: ("I5", codes.ENTERING, "a token enters once, at the start"),
    codes.MOVE: ("I7", codes.MOVING, "a token moves once on its own throw"),
    codes.WAIT: ("I9", codes.MOVING, "a wait takes the place of the move on one's own throw"),
    codes.LIFT: ("I10", codes.LIFTING, "a block is lifted straight after one's own move past it on a 6 or 8, once"),
    codes.DRAW: ("I11", codes.DRAWING, "one card is drawn, when one's own thrown move ends on blue"),
    codes.SEND: ("I12", codes.SENDING, "a player is sent only by a send card just drawn"),
    codes.CHOOSE: ("I12", codes.SENDING, "a rival is chosen only for a card just drawn"),
    codes.REMOVE: ("I12", codes.SENDING, "a block is removed only by a card just drawn"),
    codes.GIVE: ("I12", codes.SENDING, "a Town card is given only by a card just drawn"),
    codes.TAKE: ("I12", codes.SENDING, "a Town card is taken only by a card just drawn"),
    codes.USE: ("I13", codes.TURN_END, "a kept card is used at the end of its holder's turn"),
    codes.CLEAR: ("I13", codes.TURN_END, "a block is cleared with a kept card, in its holder's own turn"),
    codes.ROLL: ("I6", codes.TURN_END, "it is not that player's throw"),
    codes.PASS: ("I6", codes.TURN_END, "that player has nothing to decline"),
}


def rule_of(code: int) -> str:
    """Return the rule that says when an event is allowed."""
    return _ALLOWED[codes.verb_of(code)][0]


class Refusal:
    """An event that the engine refused. `fault` finds the rule that it broke."""

    def __init__(self, state: IrelandState, notation: Notation, seat: int, code: int) -> None:
        self.state = state
        self.notation = notation
        self.seat = seat
        self.verb, self.argument = codes.verb_of(code), codes.argument_of(code)
        self.name = state.names[seat]

    def fault(self) -> RuleError:
        state = self.state
        rule, due_verb, due = _DUE[state.step]
        if codes.is_card_step(state.step):
            due_verb = state.card_event()
        if state.step in (codes.OBEYING, codes.DRAWING_TOWN) or due_verb == codes.CHOOSE:
            due = f"obey {self.notation.board.chance[state.card].words}".rstrip(".")
            if self.seat == state.seat and self.verb == due_verb:
                return self._wrong_answer(due)
        offered = (codes.MOVE, codes.WAIT, codes.CLEAR) if state.step == codes.MOVING else (due_verb,)
        if self.seat == state.seat and self.verb in offered:
            return self._wrong_choice()
        pending = f"it is for {state.names[state.seat]} to {due}"
        if not self._skips_owed_step():
            rule, _, when = _ALLOWED[self.verb]
            return RuleError(rule, f"{self.name} cannot {WORDS[self.verb]} here: {when}; {pending}")
        if state.step == codes.PUTTING_BLOCK:
            rule = "I10" if state.resume == codes.LIFTING else "I13"
        legal = f": {self._ends()}" if state.step == codes.MOVING else ""
        return RuleError(rule, f"'{self.name} {WORDS[self.verb]}' is out of turn; first {pending}{legal}")

    def _skips_owed_step(self) -> bool:
        """Say whether the event belongs to a later step, so that its real fault is that it skips the pending one."""
        state = self.state
        if state.setting_up:
            return self.verb not in (codes.TOWNS, codes.PORTS) or _ALLOWED[self.verb][1] >= state.step
        if not state.owes_event():
            return False
        if self.verb in (codes.ROLL, codes.PASS):
            return True
        if self.verb == codes.CLEAR:
            return state.keeping[self.seat] > 0 and self._has_block()
        if self.verb == codes.LIFT and not state.throw_passes_blocks():
            return False
        step = codes.SENDING if state.is_obeying() and state.step != codes.GOING_FORWARD else state.turn_step()
        return self.seat == state.seat and _ALLOWED[self.verb][1] >= step

    def _wrong_answer(self, due: str) -> RuleError:
        state = self.state
        text = self.notation.spell(self.verb + self.argument, state.names)
        legal = listing(self.notation.spell(code, state.names) for code in state.legal_codes())
        return RuleError("I12", f"'{text}' does not {due}; it allows {legal}", text)

    def _wrong_choice(self) -> RuleError:
        return {
            codes.TOWNS: self._wrong_hand_size,
            codes.PORTS: self._wrong_port_count,
            codes.CARD: self._wrong_card,
            codes.BLOCK: self._wrong_block,
            codes.ENTER: self._wrong_entry,
            codes.MOVE: self._wrong_move,
            codes.WAIT: self._wrong_wait,
            codes.LIFT: self._wrong_lift,
            codes.DRAW: self._wrong_draw,
            codes.SEND: self._wrong_send,
            codes.CLEAR: self._wrong_clear,
        }[self.verb]()

    @property
    def square(self) -> str:
        return self.notation.square_names[self.argument]

    def _has_block(self) -> bool:
        return self.argument in self.state.blocked_squares()

    def _legal(self, verb: int) -> list[int]:
        return [code - verb for code in self.state.legal_codes() if codes.verb_of(code) == verb]

    def _legal_squares(self, verb: int) -> str:
        return listing(self.notation.square_names[square] for square in self._legal(verb))

    def _ends(self) -> str:
        state = self.state
        steps, *_ = state.move_terms()
        start = f"{steps} from {self.notation.square_names[state.token[state.seat]]}"
        wait = ", or the token may wait" if state.allows(codes.WAIT) else ""
        return f"{start} ends on {self._legal_squares(codes.MOVE)}{wait}"

    def _wrong_hand_size(self) -> RuleError:
        sizes = self._legal(codes.TOWNS)
        allowed = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else listing(sizes)
        dealt = counted(self.argument, "Town card")
        return RuleError("I1", f"{self.name} is dealt {dealt}, where this deal must be of {allowed}")

    def _wrong_port_count(self) -> RuleError:
        return RuleError("I2", f"each player gets two Entry/Exit cards, not {self.argument}")

    def _wrong_card(self) -> RuleError:
        is_port = codes.is_in(self.state.atlas.ports, self.argument)
        if self.state.step == codes.TOWN_CARD:
            problem = "is a port, and has no Town card" if is_port else "has one Town card, which is already dealt"
            return RuleError("I1", f"{self.square} {problem}", self.square)
        problem = "has two Entry/Exit cards, both already dealt" if is_port else "is not a port"
        return RuleError("I2", f"{self.square} {problem}; the deck has {self._legal_squares(codes.CARD)}", self.square)

    def _wrong_block(self) -> RuleError:
        colour = COLOUR_NAMES[self.notation.board.squares[self.argument].colour]
        problem = "has a block already" if self._has_block() else f"is a {colour} square"
        where = "road" if self.state.blocks_go_anywhere() else "red"
        return RuleError("I4", f"{self.square} {problem}; a block goes on a {where} square that has none", self.square)

    def _wrong_entry(self) -> RuleError:
        ports = self._legal_squares(codes.ENTER)
        return RuleError("I5", f"{self.name} may enter at {ports}, not at {self.square}", self.square)

    def _wrong_move(self) -> RuleError:
        state = self.state
        steps, stops, blocks_bar, _ = state.move_terms()
        routes = partial(state.routes_to, self.argument, steps)
        rule, problem = "I7", f"{self.name} cannot reach {self.square}"
        if state.waited[self.seat] and routes(stops, blocks_bar, True):
            rule, problem = "I9", f"{self.name} has waited only once, so a block still bars the way to {self.square}"
        elif routes(stops, False, False) or routes(stops, blocks_bar, True):
            rule, problem = "I8", f"a block bars the way to {self.square}"
        elif routes(0, blocks_bar, False):
            problem = f"the way to {self.square} passes a town at which {self.name} must stop"
        return RuleError(rule if state.step == codes.MOVING else "I12", f"{problem}; {self._ends()}", self.square)

    def _wrong_wait(self) -> RuleError:
        state = self.state
        if state.throw_passes_blocks():
            throw = f"a throw of {state.total}" if codes.passes_blocks(state.total) else "a six on either die"
            problem = f"{throw} passes every block"
        elif set(self.notation.board.squares[state.token[self.seat]].neighbours) & set(state.blocked_squares()):
            problem = f"after {counted(state.waited[self.seat], 'wait')} the block lets the token through"
        else:
            problem = "no block is next to the token"
        return RuleError("I9", f"{self.name} cannot wait, since {problem}; {self._ends()}")

    def _wrong_lift(self) -> RuleError:
        has_block = self._has_block()
        problem = "has a block that was not on this move's route, or was moved already" if has_block else "has no block"
        legal = self._legal_squares(codes.LIFT)
        return RuleError("I10", f"{self.square} {problem}; {self.name} may lift {legal}", self.square)

    def _wrong_draw(self) -> RuleError:
        deck = self.notation.board.chance
        card = deck[self.argument].id
        possible = listing(deck[kind].id for kind in self._legal(codes.DRAW))
        why = "every copy has been drawn" if self.state.unseen_count else "the cards come round in order"
        return RuleError("I11", f"{card} cannot be on top of the pile, since {why}; the top card is {possible}", card)

    def _wrong_send(self) -> RuleError:
        opponents = listing(self.state.names[seat] for seat in self._legal(codes.SEND))
        return RuleError("I12", f"{self.name} must send an opponent: {opponents}")

    def _wrong_clear(self) -> RuleError:
        if not self.state.keeping[self.seat]:
            return RuleError("I13", f"{self.name} holds no kept card")
        legal = self._legal_squares(codes.CLEAR)
        return RuleError("I13", f"{self.square} has no block; {self.name} may clear {legal}", self.square)
