"""A game as data. transcript.schema.json describes the same."""

from typing import Annotated, Literal

import msgspec

TRANSCRIPT_VERSION = 1

# Each must be able to stand in the text form and mean the same there.
Word = Annotated[str, msgspec.Meta(pattern=r"^[^\s,;:#]+(?!\n)$")]
Phrase = Annotated[str, msgspec.Meta(pattern=r"^[^\s;#][^\n\r;#]*(?!\n)$")]
Key = Annotated[str, msgspec.Meta(pattern=r"^[^\s0-9:;#][^\n\r:;#]*(?!\n)$", max_length=80)]
Value = Annotated[str, msgspec.Meta(pattern=r"^[^\n\r]*(?!\n)$")]


def with_unicode_line_ends_as(replacement: str, text: str) -> str:
    """These end a line of text, but are ordinary characters in JSON."""
    for line_end in "" if text.isascii() else "\x85\u2028\u2029":
        text = text.replace(line_end, replacement)
    return text


class Turn(msgspec.Struct, forbid_unknown_fields=True):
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
        """The text form, with the blank line that ends it."""
        lines = [f"game: {self.game}", f"players: {', '.join(self.players)}"]
        for key, values in self.headers.items():
            lines += [f"{key}: {value}".rstrip() for value in ([values] if isinstance(values, str) else values)]
        lines += ["", *map(line_of, self.turns)]
        return with_unicode_line_ends_as(" ", "\n".join(lines)) + "\n\n"

    def json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"
