"""The JSON Lines form: one game a line."""

from collections.abc import Iterator

import msgspec

from dicecourt.support.documents import key_and_cause
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted, unknown
from dicecourt.transcripts.model import TRANSCRIPT_VERSION, Transcript, Turn
from dicecourt.transcripts.read import typed
from dicecourt.transcripts.read.heading import Header, Heading, without_full_stop
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook

_OTHER_VERSION = f"this release reads transcripts of version {TRANSCRIPT_VERSION}"


class _Written(Transcript, kw_only=True):
    version: float = 1  # type: ignore[assignment]  # in JSON, 1.0 is 1


_decoder = msgspec.json.Decoder(_Written)


def heading_of(passage: Passage, rulebook: Rulebook) -> Heading:
    """The heading of a game in either form, still to be read."""
    return (JsonHeading if passage.is_json else Heading)(passage, rulebook)


class JsonHeading(Heading):
    """Its lines are numbered as in the text form, which is made only to be shown."""

    transcript: Transcript | None = None

    @property
    def passage(self) -> Passage:
        if self.transcript is not None and self.source.is_json:
            self.source = self.source._replace(text=self.transcript.text(), line=1, is_json=False)
        return self.source

    def gather(self) -> None:
        self.transcript = transcript = _decode(self.source.text)
        self.line = 1
        plain = self.start(Header("game", without_full_stop(transcript.game.strip()), 1))
        self.line = 2
        self.keep(Header("players", ", ".join(transcript.players), 2))
        for key, values in transcript.headers.items():
            for value in [values] if isinstance(values, str) else values:
                self.line += 1
                typed.check_length(line := f"{key}: {value}")
                header = typed.split_header(line)
                if header is None or (header[0] not in typed.KNOWN_HEADERS and self.is_event(header[0], line, plain)):
                    raise RuleError("G1", f"{quoted(line)} is no header; an event belongs in turns", key)
                self.keep(Header(*header, self.line))
        self.body_line = self.line + 2

    def body(self) -> Iterator[str | Turn]:
        return iter(self.transcript.turns if self.transcript else ())


def _decode(text: str) -> Transcript:
    try:
        transcript = _decoder.decode(text)
    except msgspec.ValidationError as error:
        cause = key_and_cause(error)
        if cause.startswith("version"):
            raise RuleError("G2", _OTHER_VERSION) from None
        about_headers = cause.startswith(("game", "players", "headers", "missing key"))
        raise RuleError("G2" if about_headers else "G1", f"not a game in JSON: {cause[:300]}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise RuleError("G1", f"not a game in JSON: {error}") from None
    if transcript.version != TRANSCRIPT_VERSION:
        raise RuleError("G2", _OTHER_VERSION)
    _check_roles(transcript)
    return transcript


def _check_roles(transcript: Transcript) -> None:
    """As text, a stranger's turn could pass for a header, and a header named after a player for a turn."""
    players = {fold(name) for name in transcript.players}
    for name in dict.fromkeys(turn.player for turn in transcript.turns):
        if fold(name) not in players:
            raise unknown("player", name, transcript.players)
    for key in transcript.headers:
        if fold(key).partition(" ")[0] in players and typed.header_key(key) not in typed.KNOWN_HEADERS:
            raise RuleError("G2", f"the header {quoted(key)} starts with a player's name")
