"""Plays a game again after its worker died, from the choices that the worker left in its heartbeat.

The bot that was to blame is not called again. A player that repeats its choices and then forfeits takes its seat.
"""

from collections.abc import Iterator, MutableSequence, Sequence
from typing import NamedTuple

from dicecourt.core.engine.player import REASONS, Forfeit, Player
from dicecourt.core.engine.state import EngineState
from dicecourt.workers import heartbeat as slot


class Recovery(NamedTuple):
    """The choices made in a game, by all seats, up to the point at which the bot in `seat` failed."""

    choices: list[int]
    seat: int
    forfeit: Forfeit
    earlier: "Recovery | None" = None  # an earlier forfeit in the same game
    is_after_game: bool = False  # the bot failed in `on_game_end`, which does not change the result

    def player_for(self, seat: int, plays_on: bool, heartbeat: Sequence[int]) -> Player | None:
        """Return the player that repeats this seat's choices, or None if its own bot has to play."""
        if self.is_after_game:
            # If the choices run out before the game does, the last forfeit ended it.
            whole_game = (self.earlier or self)._replace(choices=self.choices)
            source: Recovery | None = next((each for each in _chain(self.earlier) if each.seat == seat), whole_game)
        elif plays_on:
            source = next((each for each in _chain(self) if each.seat == seat), None)
        else:
            source = self
        return None if source is None else _RepeatingPlayer(source, heartbeat)

    def seat_of(self, forfeit: Forfeit, default: int) -> int:
        """Say whose forfeit this is. The player of any seat may have raised it, on running out of choices."""
        return next((each.seat for each in _chain(self) if each.forfeit is forfeit), default)


def _chain(recovery: Recovery | None) -> Iterator[Recovery]:
    while recovery:
        yield recovery
        recovery = recovery.earlier


class _RepeatingPlayer(Player):
    """Repeats the recorded choices for as long as the game goes as it did, and then forfeits."""

    def __init__(self, recovery: Recovery, heartbeat: Sequence[int]) -> None:
        super().__init__()
        self.instant = True
        self._recovery = recovery
        self._heartbeat = heartbeat
        self._compared = 0  # how many of the game's choices are known to be the recorded ones

    def pick(self, state: EngineState) -> int:
        choices = self._recovery.choices
        made = self._heartbeat[slot.CHOICE_COUNT]
        since = [self._heartbeat[slot.CHOICES + index] for index in range(self._compared, made)]
        if made >= len(choices) or since != choices[self._compared : made] or not state.allows(choices[made]):
            raise self._recovery.forfeit
        self._compared = made
        return choices[made]


def packed_forfeit(choices: int, seat: int, reason: str) -> int:
    """Pack a forfeit that came after this many choices into one number, which is never 0."""
    return choices << 8 | seat << 4 | 1 + REASONS.index(reason)


def note_game_end(heartbeat: MutableSequence[int], packed_forfeits: list[int]) -> None:
    """Keep the game's forfeits in the heartbeat, so that its result survives a worker that dies in `on_game_end`."""
    for index, packed in enumerate([*packed_forfeits, 0]):
        heartbeat[slot.FORFEITS + index] = packed
    heartbeat[slot.ENDED] = 1


def recovery_from(heartbeat: Sequence[int], failure: Forfeit, earlier: Recovery | None) -> Recovery:
    """Read a dead worker's heartbeat. `earlier` is the recovery that it was playing, if any."""
    choices = list(heartbeat[slot.CHOICES : slot.CHOICES + heartbeat[slot.CHOICE_COUNT]])
    if heartbeat[slot.ENDED]:
        earlier = None
        for packed in heartbeat[slot.FORFEITS : slot.CHOICES]:
            if not packed:
                break
            forfeit = Forfeit(REASONS[(packed & 15) - 1], "the details were lost with its worker")
            earlier = Recovery(choices[: packed >> 8], packed >> 4 & 15, forfeit, earlier)
    return Recovery(choices, heartbeat[slot.SEAT], failure, earlier, bool(heartbeat[slot.ENDED]))
