"""When the bots of a recorded game were told of a forfeit that did not end it."""

from collections.abc import Iterator

from dicecourt.core.engine.constants import PASS
from dicecourt.core.engine.state import EngineState


class UntoldForfeits:
    """A bot forfeits when it is asked for a choice. Passes are not written, so some may come before that choice."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, str]] = []

    def add(self, seat: int, reason: str) -> None:
        self._waiting.append((seat, reason))

    def due_before(self, state: EngineState, code: int) -> Iterator[tuple[int, str]]:
        """Yield and forget the seat and reason of each forfeit that was made before this event."""
        while self._waiting and (code != PASS or is_choice(state, self._waiting[0][0])):
            yield self._waiting.pop(0)


def is_choice(state: EngineState, seat: int) -> bool:
    """Say whether this seat's bot is asked here. It is not asked if it has only one legal action."""
    return not state.over and not state.chance and state.seat == seat and state.count_legal() > 1
