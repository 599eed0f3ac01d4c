"""A game's events as one seat may know them."""

from dicecourt.core.pen import Pen, as_json_item
from dicecourt.core.player import Recorder
from dicecourt.core.state import State


class Feed(Recorder):
    """`pen` holds those that the seat has not been sent yet, as the items of a JSON array."""

    def __init__(self, seat: int, names: tuple[str, ...]) -> None:
        self.seat = seat
        self.pen = Pen()
        self.openings = [as_json_item(f"{name} ").removesuffix(b'",') for name in names]

    def note(self, state: State, code: int) -> None:
        item = state.lexicon.json_item(code, state.names)
        if state.chance and state.lexicon.is_card(code, state.names):  # it joins the event that deals it
            self.pen.length -= 2
            self.pen.put(b" ")
            self.pen.put(item if state.seat == self.seat else b'"?",', 1)
        else:
            self.pen.put(self.openings[state.seat])
            self.pen.put(item, 1)
