"""The view as a program gets it, written straight from the state. The tests hold it equal to `as_dict`."""

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.games.ireland.rules.state import IrelandState
from dicecourt.support import native
from dicecourt.support.byte_writer import ByteWriter, as_json_item


def write_view(pen: ByteWriter, state: IrelandState, decision: str) -> None:
    """`state` is masked already."""
    atlas = state.atlas
    pen.put(b'"decision":')
    pen.put(as_json_item(decision))
    if state.roll:
        pen.put(b'"dice":[')
        pen.number(state.roll >> 3 & 7)
        pen.number(state.roll & 7)
        pen.close(b"],")
    else:
        pen.put(b'"dice":null,')
    pen.put(b'"card":')
    pen.put(b"null," if state.card == codes.NOBODY else atlas.cards_in_json[state.card])
    pen.put(b'"hand":')
    _towns(pen, atlas, state.cards.hand[state.seat])
    pen.put(b'"ports":[')
    _square(pen, atlas, state.cards.port[state.seat * 2])
    _square(pen, atlas, state.cards.port[state.seat * 2 + 1])
    pen.close(b'],"blocks":[')
    for square in state.routes.blocked_squares():
        _square(pen, atlas, square)
    pen.close(b'],"again":')
    pen.flag(state.again)
    pen.put(b'"starter":')
    pen.number(state.starter)
    _seats(pen, state)
    _pile(pen, state)
    pen.close(b"},")


def _seats(pen: ByteWriter, state: IrelandState) -> None:
    atlas, cards = state.atlas, state.cards
    pen.put(b'"tokens":[')
    for seat in range(state.players):
        _square(pen, atlas, state.token[seat])
    for which in range(2):
        pen.close(b'],"exits":[' if which else b'],"entries":[')
        for seat in range(state.players):
            _square(pen, atlas, codes.NOWHERE if state.token[seat] == codes.NOWHERE else cards.port[seat * 2 + which])
    pen.close(b'],"hand_sizes":[')
    for seat in range(state.players):
        pen.number(cards.hand_size[seat])
    pen.close(b'],"returned":[')
    for seat in range(state.players):
        _towns(pen, atlas, cards.returned[seat])
    pen.close(b'],"visited":[')
    for seat in range(state.players):
        _towns(pen, atlas, cards.visited[seat])
    pen.close(b'],"waits":[')
    for seat in range(state.players):
        pen.number(state.waited[seat])
    pen.close(b'],"owing_turn":[')
    for seat in range(state.players):
        pen.flag(state.owing >> seat & 1 == 1)
    pen.close(b'],"kept_cards":[')
    for seat in range(state.players):
        pen.number(cards.keeping[seat])
    pen.close(b"],")


def _pile(pen: ByteWriter, state: IrelandState) -> None:
    atlas, cards = state.atlas, state.cards
    pen.put(b'"unseen_cards":{')
    for kind in range(atlas.kinds):
        if cards.unseen[kind]:
            pen.put(atlas.cards_in_json[kind])
            pen.close(b":")
            pen.number(cards.unseen[kind])
    pen.close(b'},"known_pile":[')
    for kind in cards.known_pile():
        pen.put(atlas.cards_in_json[kind])
    pen.close(b"],")


def _square(pen: ByteWriter, atlas: Atlas, square: int) -> None:
    pen.put(b"null," if square == codes.NOWHERE else atlas.squares_in_json[square])


def _towns(pen: ByteWriter, atlas: Atlas, towns: int) -> None:
    pen.put(b"[")
    while towns:
        _square(pen, atlas, native.lowest_bit(towns))
        towns &= towns - 1
    pen.close(b"],")
