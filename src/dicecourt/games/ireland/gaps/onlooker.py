"""The engine's state as an onlooker follows it: no hand ever holds a town or runs out, so nobody stops or wins."""

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import bitsets


def forget_hands(state: IrelandState) -> None:
    for seat in range(state.players):
        state.cards.hand[seat] = state.cards.returned[seat] = state.cards.visited[seat] = 0
        state.cards.hand_size[seat] = codes.MAX_TOWNS


def routes_to(state: IrelandState, end: int, is_stop: bool) -> list[tuple[int, int]]:
    """For each route of the pending move to this square: the towns that it passes, and the blocks that it enters."""
    state.plan_move()
    state.routes.block_was[:] = state.routes.block
    return state.routes.routes_to(end, is_stop)


def hold(state: IrelandState, town: int) -> None:
    """Until the token gets there."""
    state.cards.hand[state.seat] = bitsets.only(town)
    state.choice_count = codes.STALE


def give_ports(state: IrelandState, port: int) -> None:
    state.cards.entry[state.seat] = state.cards.exit[state.seat] = port
    state.choice_count = codes.STALE


def keep_only(state: IrelandState, seat: int, towns: int, size: int, ports: list[int]) -> None:
    """Of a seat's cards, these towns and ports. The state can then be drawn, but not played."""
    state.is_masked = True
    if state.is_dealing():
        size = state.cards.hand_size[seat]
    state.cards.hand[seat] = bitsets.common(state.cards.hand[seat], towns)
    state.cards.returned[seat] = bitsets.common(state.cards.returned[seat], towns)
    state.cards.hand_size[seat] = size - bitsets.size(state.cards.returned[seat])
    left = list(ports)
    if state.cards.entry[seat] in left:
        left.remove(state.cards.entry[seat])
    elif state.token[seat] == codes.NOWHERE:
        state.cards.entry[seat] = codes.NOWHERE
    if state.cards.exit[seat] not in left:
        state.cards.exit[seat] = codes.NOWHERE
