"""Discovering Ireland's changes: to tokens, Town cards, blocks and kept cards."""

import re

from dicecourt.core.engine.changes import Change, Changes, require_possible
from dicecourt.core.engine.constants import UNSEEN
from dicecourt.games.ireland import codes
from dicecourt.games.ireland.notation import Notation
from dicecourt.games.ireland.rules import IrelandState
from dicecourt.support import bitsets


class IrelandChanges(Changes):
    examples = {
        "put": "put bob Sligo",
        "owes": "owes bob 2",
        "again": "again",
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
        self.any_card = next((at for at, town in enumerate(notation.board.towns) if not town.port), 0)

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

    def is_delicate(self, state: IrelandState) -> bool:
        return state.turn_step() == codes.LIFTING or state.step == codes.PUTTING_BLOCK

    def move_pieces(self, state: IrelandState, seat: int, change: Change) -> None:
        verb, player, argument = change
        if verb == "put":
            state.put_token(player, argument)
        elif verb in ("give", "take"):
            self._change_hand(state, change)
        elif verb in ("add", "remove"):
            self._change_blocks(state, verb, argument)
        elif verb == "keep":
            is_drawn = seat == state.seat and state.card != codes.NOBODY and state.known_pile()[-1:] == [state.card]
            require_possible(is_drawn, f"{state.names[seat]} has drawn no card in this turn that is still to be kept")
            state.put_card_aside(seat)
        else:
            card = self.spell_argument(verb, argument)
            hint = "; that card is played with 'clear'" if argument in state.kept_by(seat) else ""
            require_possible(argument in state.aside_of(seat), f"{state.names[seat]} keeps no card {card} to use{hint}")
            state.use_card(seat, argument)

    def check_has_card(self, state: IrelandState, town: int) -> None:
        require_possible(
            codes.is_in(state.atlas.town_cards, town), f"{self.notation.square_names[town]} has no Town card"
        )

    def _change_hand(self, state: IrelandState, change: Change) -> None:
        """A card is given from the deck or from those returned, and a card that is taken goes back to the deck."""
        verb, player, town = change
        name = self.notation.square_names[town]
        self.check_has_card(state, town)
        if verb == "take":
            require_possible(bitsets.has(state.hand[player], town), f"{state.names[player]} holds no card for {name}")
        for seat in range(state.players if verb == "give" else 0):
            is_held = bitsets.has(state.hand[seat], town)
            require_possible(not is_held, f"{state.names[seat]} holds the card for {name}; take it first")
        for seat in range(state.players):
            hand = state.hand[seat] ^ bitsets.only(town) if seat == player else state.hand[seat]
            visited = bitsets.minus(state.visited[seat], town) if seat == player else state.visited[seat]
            state.set_towns(seat, hand, bitsets.size(hand), bitsets.minus(state.returned[seat], town), visited)

    def _change_blocks(self, state: IrelandState, verb: str, square: int) -> None:
        name = self.notation.square_names[square]
        has_block = square in state.blocked_squares()
        if verb == "remove":
            require_possible(has_block, f"{name} has no block")
            state.remove_block(square)
            return
        require_possible(square >= state.atlas.towns, f"{name} is a town, where no block can stand")
        require_possible(not has_block, f"{name} has a block already")
        require_possible(state.block_count < codes.MAX_BLOCKS, f"all {codes.MAX_BLOCKS} blocks are on the board")
        state.add_block(square)
