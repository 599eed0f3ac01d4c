"""A game's events as one seat may know them."""

from dicecourt.core.action import ByteWriter, as_json_item
from dicecourt.core.engine.player import SeatRecorder
from dicecourt.core.engine.state import EngineState


class Feed(SeatRecorder):
    """`writer` holds those that the seat has not been sent yet, as the items of a JSON array."""

    def __init__(self, seat: int, names: tuple[str, ...]) -> None:
        SeatRecorder.__init__(self, seat)
        self.writer = ByteWriter()
        self.openings = [as_json_item(f"{name} ").removesuffix(b'",') for name in names]

    def note(self, state: EngineState, code: int) -> None:
        is_card = state.chance and state.lexicon.is_card(code, state.names)
        if is_card and self.writer.length:  # it joins its deal, whose closing quote and comma are taken back
            self.writer.length -= 2
        self.writer.put(b" " if is_card else self.openings[state.seat])
        if is_card and state.seat != self.seat:
            self.writer.put(b'?",')
        else:
            state.lexicon.write_json(self.writer, code, state.names)

    def note_forfeit(self, seat: int, reason: str) -> None:
        self.writer.put(self.openings[seat] + f'forfeit {reason}",'.encode())
