"""Discovering Ireland's changes: to tokens, Town cards, blocks and kept cards."""

import re

from dicecourt.core.engine.changes import Change, Changes, change_of, require_possible
from dicecourt.core.engine.constants import UNSEEN
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.cards import Step
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support import bitsets

# The card's step that each of these changes is.
_STEPS = {
    "put": codes.DO_PUT,
    "miss": codes.DO_MISS,
    "swap": codes.DO_SWAP,
    "give": codes.DO_GIVE,
    "take": codes.DO_TAKE,
    "remove": codes.DO_REMOVE_BLOCK,
}
_MOVES = codes.DO_PUT, codes.DO_MOVE, codes.DO_BACK


class IrelandChanges(Changes):
    examples = {
        "put": "put bob Sligo",
        "owes": "owes bob 2",
        "miss": "miss bob 2",
        "again": "again",
        "swap": "swap bob",
        "give": "give bob Naas",
        "take": "take bob Naas",
        "add": "add block F2",
        "remove": "remove block F2",
        "keep": "keep",
        "use": "use CARD",
    }

    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self.notation = notation
        self.cards = [at for at, town in enumerate(notation.board.towns) if not town.port] or [0]

    def read_argument(self, verb: str, text: str) -> int:
        if verb == "use":
            return self.notation.read_card(text)
        if verb in ("give", "take") and text == "?":
            return UNSEEN
        block = r"(?:(?:a |the )?block )?" if verb in ("add", "remove") else ""
        filler = rf"^{block}(?:(?:to|at|on|in|from) (?![-:]))?"
        return self.notation.read_square(re.sub(filler, "", text, count=1) if " " in text else text)

    def spell_argument(self, verb: str, argument: int) -> str:
        if verb == "use":
            return self.notation.board.chance[argument].id
        square = self.notation.square_names[argument]
        return f"block {square}" if verb in ("add", "remove") else square

    def as_event(self, change: Change) -> int | None:
        """Return the engine's event that is written just as this change is, if there is one."""
        verb, player, argument = change
        if verb in ("give", "take") and argument < codes.MAX_TOWNS:
            return (codes.GIVE if verb == "give" else codes.TAKE) + codes.holding(player, argument)
        return {"remove": codes.REMOVE + argument, "use": codes.USE + argument}.get(verb)

    def as_events(self, state: IrelandState, seat: int, code: int) -> list[int] | None:
        change = change_of(code)
        if seat != state.seat or state.setting_up:
            return None
        if change.verb == "use":
            is_usable = self.notation.board.plans[change.argument].fate == codes.KEPT_TO_USE
            has_moved = state.step in (codes.LIFTING, codes.TURN_END) or codes.is_card_step(state.step)
            is_kept = change.argument in state.aside_of(seat)
            return [codes.USE + change.argument] if is_usable and has_moved and is_kept else None
        if state.card == codes.NOBODY or seat == state.changer:
            return None
        if state.step != codes.SENDING or change.player in (codes.NOBODY, seat) or state.over:
            return self._within_card(state, change)
        choice = state.card_event() + change.player  # to say what became of a rival is to choose that one
        chosen = state.clone()
        chosen.holds_turn = True
        chosen.push(choice)
        events = self._within_card(chosen, change)
        return None if events is None else [choice, *events]

    def _within_card(self, state: IrelandState, change: Change) -> list[int] | None:
        plan = self.notation.board.plans[state.card]
        count = max(state.card_step - state.atlas.first_step[state.card], 0)
        if change.verb == "keep":
            return None if plan.fate == codes.OBEYED else []
        if any(_is_done_by(step, state, change) for step in plan.steps[:count]):
            return []
        for step in plan.steps[count:] if state.is_obeying() else ():
            if step.verb == codes.DO_MOVE_BLOCK and change.verb in ("remove", "add"):
                return [(codes.CLEAR if change.verb == "remove" else codes.BLOCK) + change.argument]
            if step.verb in _MOVES and step.whom == codes.ME and change[:2] == ("put", state.seat):
                return [codes.MOVE + change.argument]
            if step.verb == _STEPS.get(change.verb) and (event := self.as_event(change)):
                return [event]
        return None

    def is_delicate(self, state: IrelandState) -> bool:
        is_asked = state.step in (codes.OBEYING, codes.DRAWING_TOWN)
        return state.turn_step() == codes.LIFTING or state.step == codes.PUTTING_BLOCK or is_asked

    def move_pieces(self, state: IrelandState, seat: int, change: Change) -> None:
        verb, player, argument = change
        if verb == "keep":
            is_drawn = seat == state.seat and state.card != codes.NOBODY and state.known_pile()[-1:] == [state.card]
            is_free = is_drawn and not state.is_obeying() and self.notation.board.plans[state.card].fate == codes.OBEYED
            require_possible(is_free, f"{state.names[seat]} has drawn no card in this turn that is still to be kept")
            state.put_card_aside(seat)
        elif verb == "use":
            card = self.spell_argument(verb, argument)
            hint = "; that card is played with 'clear'" if argument in state.kept_by(seat) else ""
            require_possible(argument in state.aside_of(seat), f"{state.names[seat]} keeps no card {card} to use{hint}")
            state.use_card(seat, argument)
        elif verb == "add":
            self._check_room_for_block(state, argument)
            state.add_block(argument)
        else:
            self._check_possible(state, seat, change)
            state.change(_STEPS[verb], seat, seat if player == codes.NOBODY else player, argument)

    def check_has_card(self, state: IrelandState, town: int) -> None:
        require_possible(
            codes.is_in(state.atlas.town_cards, town), f"{self.notation.square_names[town]} has no Town card"
        )

    def _check_possible(self, state: IrelandState, seat: int, change: Change) -> None:
        """A card is given from the deck or from those returned, and a card that is taken goes back to the deck."""
        verb, player, square = change
        require_possible(verb != "swap" or player != seat, "a player swaps places with a rival")
        if verb not in ("remove", "give", "take"):
            return
        name = self.notation.square_names[square]
        if verb == "remove":
            require_possible(square in state.blocked_squares(), f"{name} has no block")
            return
        self.check_has_card(state, square)
        if verb == "take":
            require_possible(bitsets.has(state.hand[player], square), f"{state.names[player]} holds no card for {name}")
        for other in range(state.players if verb == "give" else 0):
            is_held = bitsets.has(state.hand[other], square)
            require_possible(not is_held, f"{state.names[other]} holds the card for {name}; take it first")

    def _check_room_for_block(self, state: IrelandState, square: int) -> None:
        name = self.notation.square_names[square]
        require_possible(square >= state.atlas.towns, f"{name} is a town, where no block can stand")
        require_possible(square not in state.blocked_squares(), f"{name} has a block already")
        require_possible(state.block_count < codes.MAX_BLOCKS, f"all {codes.MAX_BLOCKS} blocks are on the board")


def _is_done_by(step: Step, state: IrelandState, change: Change) -> bool:
    """Say whether a change only repeats what this step of the card in play has done."""
    verb, player, argument = change
    if verb == "again":
        return step.verb == codes.DO_AGAIN
    if verb == "put" and step.verb == codes.DO_SWAP and player == state.seat:
        return state.token[player] == argument
    whom = state.rival if step.whom == codes.CHOSEN else (state.seat + step.whom) % state.players
    if player != whom or step.whom >= state.players:
        return False
    if verb == "put" and step.verb in (*_MOVES, codes.DO_SWAP):
        return state.token[player] == argument or (step.verb, step.argument) == (codes.DO_PUT, argument)
    if verb == "owes":
        return step.verb in (codes.DO_MISS, codes.DO_OWES) and state.turns_owed_in(state.owing, player) == argument
    return verb in ("miss", "swap") and (step.verb, step.argument) == (_STEPS[verb], argument)
