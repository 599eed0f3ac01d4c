"""What any stored run offers its readers, and the step from a batch to its games."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple, Protocol

import msgspec

from dicecourt.scheduling.batch import Batch
from dicecourt.scheduling.outcomes import OUTCOME, Incident
from dicecourt.scheduling.schedule import Table, rotated
from dicecourt.tournament.results.standings import Results
from dicecourt.transcripts.model import Transcript
from dicecourt.transcripts.write.run_log import games_in_log


class StoredGame(NamedTuple):
    number: int  # from 1
    labels: tuple[str, ...]  # by seat
    ending: int  # see `scheduling.outcomes`
    turns: int
    decisions: int
    transcript: Callable[[], str | None]  # as text, or None if it is lost. Call it while the games are being read


class StoredRun(Protocol):
    def results(self, anchor: str | None = None) -> Results: ...

    def games(self) -> Iterator[StoredGame]:
        """In the order of their numbers."""

    def prints(self, label: str) -> bytes | None:
        """One byte over `MOST_PRINTED` if they were cut. None if the store is too old to hold any."""

    def incidents(self, label: str) -> list[Incident]:
        """The first of each kind, at least."""


def games_in(
    batch: Batch, seatings: Iterable[Table], labels: Sequence[str], log: Callable[[], bytes]
) -> Iterator[StoredGame]:
    """`log` gives the batch's log in either form, or nothing. It is called only if a transcript is wanted."""

    @cache
    def texts() -> list[str]:
        return [game.decode() for game in games_in_log(log())]

    def transcript(index: int, number: int) -> str | None:
        if len(texts()) * OUTCOME.size != len(batch.outcomes):  # a game too long for a transcript is left out
            return next((text for text in texts() if f"\nnumber: {number}\n" in text), None)
        text = texts()[index]
        return msgspec.json.decode(text, type=Transcript).text() if text.startswith("{") else text

    outcomes = enumerate(OUTCOME.iter_unpack(batch.outcomes))
    for deal, seating in zip(batch.deals, seatings, strict=True):
        for rotation in range(len(seating)):
            index, (ending, turns, decisions) = next(outcomes)
            names = tuple(labels[entrant] for entrant in rotated(seating, rotation))
            number = deal * len(seating) + rotation + 1
            yield StoredGame(number, names, ending, turns, decisions, partial(transcript, index, number))
