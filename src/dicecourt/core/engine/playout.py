"""A play-out in which a compiled bot takes every seat."""

from collections.abc import Callable

from dicecourt.core.engine import constants
from dicecourt.core.engine.player import Player
from dicecourt.core.engine.state import EngineState
from dicecourt.support import native


def play_out(state: EngineState, new_player: Callable[[], Player] | None, last_turn: int) -> None:
    """Until the game is over or `last_turn` turns have ended. With no player, as `play_at_random` plays."""
    source, events = state.own_source(), 0
    players = [] if new_player is None else [new_player() for _ in range(state.players)]
    for seat, player in enumerate(players):
        player.begin(state, seat, source.word(constants.STREAMS - 1))
    while not state.over and state.turns < last_turn:
        if state.chance:
            state.push(state.draw(source))
        elif not players:
            state.push(state.nth_legal(source.below(constants.STREAMS - 1, state.count_legal())))
        elif state.count_legal() == 1:
            state.push(state.nth_legal(0))
        else:
            player = players[state.seat]
            state.push(player.pick(state))
        events += 1
        if events == 1000:
            events = native.check_signals()
    state.settles_on_demand = state.chance and not state.over
