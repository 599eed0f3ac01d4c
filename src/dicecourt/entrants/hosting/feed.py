"""A game's events as one seat may know them."""

from dicecourt.core.engine.player import Recorder
from dicecourt.core.state import State
from dicecourt.support.byte_writer import ByteWriter, as_json_item


class Feed(Recorder):
    """`pen` holds those that the seat has not been sent yet, as the items of a JSON array."""

    def __init__(self, seat: int, names: tuple[str, ...]) -> None:
        self.seat = seat
        self.pen = ByteWriter()
        self.openings = [as_json_item(f"{name} ").removesuffix(b'",') for name in names]

    def note(self, state: State, code: int) -> None:
        is_card = state.chance and state.lexicon.is_card(code, state.names)
        if is_card and self.pen.length:  # it joins its deal, whose closing quote and comma are taken back
            self.pen.length -= 2
        self.pen.put(b" " if is_card else self.openings[state.seat])
        if is_card and state.seat != self.seat:
            self.pen.put(b'?",')
        else:
            state.lexicon.write_json(self.pen, code, state.names)
