"""A game's events as one seat may know them."""

from dicecourt.core.player import Recorder
from dicecourt.core.state import State


class Feed(Recorder):
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.events: list[str] = []

    def note(self, state: State, code: int) -> None:
        text: str = state.lexicon.action(code, state.names)._text
        if state.chance and state.lexicon.game.is_card(code):
            self.events.append(f"{self.events.pop()} {text if state.seat == self.seat else '?'}")
        else:
            self.events.append(f"{state.names[state.seat]} {text}")

    def take(self) -> list[str]:
        """The events since the last call."""
        events, self.events = self.events, []
        return events
