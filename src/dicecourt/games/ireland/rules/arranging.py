"""Puts a state whose cards are dealt into a given position. Nothing is checked here: `text/` does that."""

from dicecourt.core.engine import dice
from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.state import IrelandState


def set_player(state: IrelandState, seat: int, token: int, waited: int, returned: list[int], visited: int) -> None:
    state.token[seat], state.waited[seat], state.blocks_due[seat] = token, waited, 0
    for town in returned:
        state.cards.hand_back(seat, town)
    state.cards.note_visits(seat, visited)


def set_blocks(state: IrelandState, squares: list[int]) -> None:
    for square in squares:
        state.routes.put_block(state.routes.block_count, square)


def set_chance_cards(state: IrelandState, pile: list[int], kept: list[list[int]]) -> None:
    for kind in pile:
        state.cards.take(kind, 0)
        if state.cards.kept_count:
            state.cards.play_kept(0)
    for seat in range(state.players):
        for kind in kept[seat]:
            state.cards.take(kind, seat)


def set_turn(state: IrelandState, step: int, throw: int, card: int, owing: int) -> None:
    state.setting_up, state.step, state.card, state.owing = False, step, card, owing
    state.dice_thrown, state.total = throw, dice.total_of(throw)
    state.again = card != codes.NOBODY and state.atlas.card_effect[card] == codes.AGAIN
    state.load(state.dump())  # which works out all that follows from the step


def lifted_blocks(state: IrelandState) -> list[tuple[int, int]]:
    """Where each block lifted in this turn was, and where it is: NOWHERE for the one in hand."""
    moved = []
    for block in range(state.routes.block_count):
        if state.lifted >> block & 1:
            moved.append((state.routes.block_was[block], state.routes.block[block]))
    return sorted(moved)
