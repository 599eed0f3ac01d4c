"""The JSON Lines form: one game a line."""

import msgspec

from dicecourt.support.documents import key_and_cause
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold, quoted, unknown
from dicecourt.transcripts.model import Transcript
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.read.typed import KNOWN_HEADERS, header_key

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
