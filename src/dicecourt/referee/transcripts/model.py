"""A transcript as data, and the limits on its size. docs/reference/transcript.schema.json has the same structure."""

from typing import Annotated, Literal

import msgspec

TRANSCRIPT_VERSION = 1

MAX_LINE_BYTES = 64 * 1024
MAX_EVENTS = 1_000_000
MAX_GAME_CHARACTERS = 48_000_000
MAX_SKIPPED_CHARACTERS = 32_000_000  # how far to look for the next game, once one has passed a limit
MAX_HEADERS = 1000
MAX_VALUE_CHARACTERS = 2000  # in a header that the referee checks
MAX_FAULTS = 100  # that are reported for one game
MAX_RULINGS = 1000  # in one game
MAX_REPLAY_EVENTS = 50_000  # lower than MAX_EVENTS, because a replay keeps every position

# These patterns admit only strings that would mean the same in the text form.
Word = Annotated[str, msgspec.Meta(pattern=r"^[^\s,;:#]+(?!\n)$")]
Phrase = Annotated[str, msgspec.Meta(pattern=r"^[^\s;#][^\n\r;#]*(?!\n)$")]
Key = Annotated[str, msgspec.Meta(pattern=r"^[^\s0-9:;#][^\n\r:;#]*(?!\n)$", max_length=80)]
Value = Annotated[str, msgspec.Meta(pattern=r"^[^\n\r]*(?!\n)$")]


def with_unicode_line_ends_as(replacement: str, text: str) -> str:
    """Replace the characters that end a line in the text form but are ordinary characters in JSON."""
    if text.isascii():
        return text
    for line_end in "\x85\u2028\u2029":
        text = text.replace(line_end, replacement)
    return text


class Turn(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """One line of events."""

    player: Word
    events: Annotated[list[Phrase], msgspec.Meta(min_length=1)]


def line_of(turn: Turn | str) -> str:
    return turn if isinstance(turn, str) else f"{turn.player} {'; '.join(turn.events)}"


class Transcript(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """One game. A header that is given more than once has a list of values."""

    version: Literal[1] = 1
    game: Phrase
    players: list[Word]
    headers: dict[Key, Value | list[Value]] = {}
    turns: list[Turn] = []

    def text(self) -> str:
        """Return the text form, with the blank line that ends it."""
        lines = [f"game: {self.game}", f"players: {', '.join(self.players)}"]
        for key, values in self.headers.items():
            lines += [f"{key}: {value}".rstrip() for value in ([values] if isinstance(values, str) else values)]
        lines += ["", *map(line_of, self.turns)]
        return with_unicode_line_ends_as(" ", "\n".join(lines)) + "\n\n"

    def json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"
