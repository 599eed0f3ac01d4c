"""The players that stand in for a bot whose game is played again because its worker did not survive it."""

from collections.abc import Iterator, Sequence

from dicecourt.core.engine.player import Player
from dicecourt.core.engine.state import EngineState
from dicecourt.workers import heartbeat as slot
from dicecourt.workers.jobs import Ruling


class RuledPlayer(Player):
    """Repeats the recorded choices for as long as the game has gone as it did, and then forfeits."""

    def __init__(self, ruling: Ruling, heartbeat: Sequence[int]) -> None:
        super().__init__()
        self.instant = True
        self._ruling, self._heartbeat = ruling, heartbeat
        self._agreed = 0

    def begin(self, state: EngineState, seat: int, seed: int) -> None:
        self._agreed = 0

    def pick(self, state: EngineState) -> int:
        choices, made = self._ruling.choices, self._heartbeat[slot.CHOICE_COUNT]
        since = [self._heartbeat[slot.CHOICES + index] for index in range(self._agreed, made)]
        if made >= len(choices) or since != choices[self._agreed : made] or not state.allows(choices[made]):
            raise self._ruling.forfeit
        self._agreed = made
        return choices[made]


def rulings_in(ruling: Ruling | None) -> Iterator[Ruling]:
    while ruling:
        yield ruling
        ruling = ruling.earlier
