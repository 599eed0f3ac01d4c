"""What a heading, an event or a card means. The Python readers are asked, once for each distinct text."""

import re

from dicecourt.core.engine.game_engine import engine_of
from dicecourt.core.game import Game
from dicecourt.support.errors import RuleError
from dicecourt.support.words import fold
from dicecourt.transcripts.gap_text import read_gap
from dicecourt.transcripts.read.events import read_record
from dicecourt.transcripts.read.jsonl import heading_of
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.record import GameRecord
from dicecourt.transcripts.rulebook import Rulebook

_KEY = "(?:players|transcript-version|board|board-hash|options|on-forfeit|number|seed|max-turns|result)"
_STRING = r'"[^"\\]*"'
_TEXT_HEADING = re.compile(rf"game: .*\n(?:{_KEY}: .*\n)*\n")
_JSON_HEADING = re.compile(
    rf'\{{"version":1,"game":{_STRING},"players":\[(?:{_STRING},?)*\],'
    rf'"headers":\{{(?:"{_KEY}":{_STRING},?)*\}},"turns":\['
)
_NAME = re.compile(r"\w(?:[\w.-]*\w)?")
_EVENT = re.compile(r'\w(?:[^#;?"\\]*\w)?')  # nothing that a comment, a gap, a full stop or JSON gives a meaning
_MOST_CARDS = 32


def read_heading(text: str, is_json: bool, rulebook: Rulebook) -> tuple[GameRecord, dict[str, str]] | None:
    """A record with no events, from line 1, and its headers. None unless they are clean and right."""
    if not (_JSON_HEADING if is_json else _TEXT_HEADING).fullmatch(text):
        return None
    try:
        heading = heading_of(Passage("", 1, 1, text + "]}" * is_json, is_json), rulebook)
        heading.read()
    except RuleError:
        return None
    record, headers = read_record(heading), {header.key: header.value for header in heading.headers}
    is_all_headers = (
        len(headers) == heading.passage.text.rstrip("\n").count("\n") + 1 and not record.count and not heading.warnings
    )
    has_plain_names = all(
        _NAME.fullmatch(name) and not re.fullmatch(f"game|{_KEY}", fold(name)) for name in record.names
    )
    return (record, headers) if is_all_headers and has_plain_names else None


def read_clean(text: bytes, game: Game, names: tuple[str, ...]) -> list[int]:
    """The codes of which this is the clean spelling. Empty if there are none."""
    event = text.decode()
    if not _EVENT.fullmatch(event):
        return []
    try:
        codes = [] if read_gap(fold(event), game, names) else list(game.read(fold(event), names))
    except RuleError:
        return []
    return codes if " ".join([game.spell(code, names) for code in codes]) == event else []


def read_card(verb: bytes, word: bytes, game: Game, names: tuple[str, ...]) -> list[int]:
    """The codes of a deal of this one card. Empty if it is no card."""
    codes = read_clean(verb + word, game, names) if _NAME.fullmatch(word.decode()) else []
    return codes if len(codes) == 2 else []


def dealing_verbs(game: Game) -> list[bytes]:
    """Each with its space, if their cards can be read a word at a time."""
    engine = engine_of(game)
    return [f"{verb} ".encode() for verb in engine.dealing_verbs if engine.cards_read_singly()]


def deal_codes(game: Game, deal: int) -> list[int]:
    """The code of this deal, by its number of cards."""
    return [engine_of(game).deal_of(deal, cards) for cards in range(_MOST_CARDS + 1)]
