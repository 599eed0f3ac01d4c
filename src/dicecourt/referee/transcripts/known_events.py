"""Remembers what typed events meant, since a long file says the same few things again and again."""

from collections.abc import Sequence
from functools import lru_cache

from dicecourt.core.game import Game
from dicecourt.referee.transcripts.model import Turn, line_of
from dicecourt.support.words import fold

_MAX_EVENTS = 100_000
_MAX_EVENT_CHARACTERS = 100
_MAX_LINE_CHARACTERS = 2000


class KnownEvents:
    """The folded events of one game that mean the same wherever they stand, and whoever plays."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}
        self.spellings: dict[int, str] = {}  # the clean text of each code

    def add(self, event: str, code: int, spelling: str) -> None:
        if len(self.codes) < _MAX_EVENTS and len(event) <= _MAX_EVENT_CHARACTERS:
            self.codes[event] = code
            self.spellings[code] = spelling

    def in_line(self, written: str | Turn, folded_names: Sequence[str]) -> tuple[int, list[int]] | None:
        """Return the seat and the codes of a line that holds only a player's name and known events."""
        line = line_of(written)
        if len(line) > _MAX_LINE_CHARACTERS:
            return None
        name, _, rest = fold(line.partition("#")[0]).partition(" ")
        codes = self.codes
        try:
            seat = folded_names.index(name.removesuffix(":"))
            return seat, [codes[event.strip()] for event in rest.removesuffix(";").removesuffix(".").split(";")]
        except (ValueError, KeyError):
            return None


@lru_cache(8)
def known_events(game: Game) -> KnownEvents:
    return KnownEvents()
