"""Writes a game's events as it is played."""

from dicecourt.core import codes, native
from dicecourt.core.player import Recorder
from dicecourt.core.state import State


class Scribe(Recorder):
    """One turn to a line. Each line in `text` starts with its line end."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.text = bytearray()
        self.line_starts = [f"\n{name}".encode() for name in names]
        self.seat = self.turns = codes.NOBODY

    def note(self, state: State, code: int) -> None:
        if code == codes.PASS:
            return
        event = state.lexicon.encoded(code, state.names)
        is_card = event[0] == 32
        if not is_card and (state.setting_up or state.turns != self.turns or state.seat != self.seat):
            self.seat, self.turns = state.seat, codes.NOBODY if state.setting_up else state.turns
            native.append(self.text, self.line_starts[state.seat], 0)
            native.append(self.text, event, 1)  # without its semicolon
        else:
            native.append(self.text, event, 0)

    def note_forfeit(self, seat: int, reason: str) -> None:
        self.text += self.line_starts[seat] + f" forfeit {reason}".encode()
