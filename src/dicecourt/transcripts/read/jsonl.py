"""The JSON Lines form: one game a line. transcript.schema.json describes the same."""

from typing import Annotated, Literal

import msgspec

from dicecourt.support.documents import key_and_cause
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted, unknown
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.read.typed import KNOWN_HEADERS, header_key

# Each must be able to stand in the text form and mean the same there.
Word = Annotated[str, msgspec.Meta(pattern=r"^[^\s,;:#]+(?!\n)$")]
Phrase = Annotated[str, msgspec.Meta(pattern=r"^[^\s;#][^\n\r;#]*(?!\n)$")]
Key = Annotated[str, msgspec.Meta(pattern=r"^[^\s0-9:;#][^\n\r:;#]*(?!\n)$", max_length=80)]
Value = Annotated[str, msgspec.Meta(pattern=r"^[^\n\r]*(?!\n)$")]


class Turn(msgspec.Struct, forbid_unknown_fields=True):
    """One line of events."""

    player: Word
    events: Annotated[list[Phrase], msgspec.Meta(min_length=1)]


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
        lines += ["", *[f"{turn.player} {'; '.join(turn.events)}" for turn in self.turns]]
        return "\n".join(lines) + "\n\n"

    def json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"


_decoder = msgspec.json.Decoder(Transcript)


def as_text_passage(passage: Passage) -> Passage:
    try:
        transcript = _decoder.decode(passage.text)
    except msgspec.ValidationError as error:
        cause = key_and_cause(error)
        if cause.startswith("version"):
            raise RuleError("G2", "this release reads transcripts of version 1") from None
        about_headers = cause.startswith(("game", "players", "headers", "missing key"))
        raise RuleError("G2" if about_headers else "G1", f"not a game in JSON: {cause[:300]}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise RuleError("G1", f"not a game in JSON: {error}") from None
    _check_roles(transcript)
    return passage._replace(text=transcript.text(), line=1, is_json=False)


def _check_roles(transcript: Transcript) -> None:
    """As text, a stranger's turn could pass for a header, and a header named after a player for a turn."""
    players = {fold(name) for name in transcript.players}
    for name in dict.fromkeys(turn.player for turn in transcript.turns):
        if fold(name) not in players:
            raise unknown("player", name, transcript.players)
    for key in transcript.headers:
        if fold(key).partition(" ")[0] in players and header_key(key) not in KNOWN_HEADERS:
            raise RuleError("G2", f"the header {quoted(key)} starts with a player's name")


def clean_text_as_json(text: str) -> bytes:
    """Only for text that `run` wrote."""
    heading, _, body = text.partition("\n\n")
    pairs = [line.partition(": ") for line in heading.split("\n")]
    headers: dict[str, str | list[str]] = {key: value for key, _, value in pairs}
    lines = [line.partition(" ") for line in body.split("\n") if line]
    game, players = str(headers.pop("game")), str(headers.pop("players")).split(", ")
    turns = [Turn(player, events.split("; ")) for player, _, events in lines]
    return Transcript(game=game, players=players, headers=headers, turns=turns).json()
