"""Puts a new state into a given position. Nothing is checked here: `text/position.py` does that."""

from dicecourt.games.switchboard.rules import codes
from dicecourt.games.switchboard.rules.state import SwitchboardState


def lay_tiles(state: SwitchboardState, cells: list[int], quarters: list[int]) -> None:
    for tile in range(codes.TILES):
        state.layout.lift(tile)
    for tile in range(codes.TILES):
        state.layout.put(tile, cells[tile], quarters[tile])


def set_tokens(state: SwitchboardState, tokens: list[int], losing_turn: int) -> None:
    for seat in range(state.players):
        state.token[seat] = tokens[seat]
    state.losing_turn = losing_turn


def set_turn(state: SwitchboardState, step: int, low_die: int, high_die: int, bumped: int, again: bool) -> None:
    state.step, state.low_die, state.high_die, state.bumped, state.again = step, low_die, high_die, bumped, again
    state.load(state.dump())  # which works out all that follows from the step
