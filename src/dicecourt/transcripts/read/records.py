"""Transcripts as data: read from any form, in their clean spelling. Their legality is not looked into."""

from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import fold
from dicecourt.transcripts.gap_text import read_gap, spell_event
from dicecourt.transcripts.model import Transcript, Turn, line_of
from dicecourt.transcripts.read import typed
from dicecourt.transcripts.read.events import events_in
from dicecourt.transcripts.read.heading import Heading
from dicecourt.transcripts.read.jsonl import heading_of
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook


def transcript_of(source: Passage | str, rulebook: Rulebook) -> Transcript:
    if isinstance(source, str):
        raise DicecourtError(source)
    if source.cut or source.too_long:
        raise DicecourtError(f"{source.file}:{source.line}: this game could not be read whole")
    heading = heading_of(source, rulebook)
    try:
        heading.read()
        heading.line = heading.body_line
        turns = []
        for line in heading.body():
            turns += _turn_in(line, heading)
            heading.line += 1
    except RuleError as error:
        raise DicecourtError(f"{source.file}:{source.line if source.is_json else heading.line}: {error}") from None
    return Transcript(game=heading.game.name, players=list(heading.names), headers=_headers(heading), turns=turns)


def _headers(heading: Heading) -> dict[str, str | list[str]]:
    values: dict[str, list[str]] = {}
    for key, value, _ in heading.headers:
        if key not in ("game", "players"):
            values.setdefault(key, []).append(heading.result or value if key == "result" else value)
    return {key: given[0] if len(given) == 1 else given for key, given in values.items()}


def _turn_in(line: str | Turn, heading: Heading) -> list[Turn]:
    events = events_in(line, heading)
    if not events:
        return []
    as_typed = [part.strip() for part in line_of(line).partition("#")[0].split(";")]
    return [Turn(heading.names[events[0][0]], [_clean(event, as_typed, heading) for _, event in events])]


def _clean(event: str, as_typed: list[str], heading: Heading) -> str:
    """An event that cannot be read is kept, so that the referee finds the same fault in either form."""
    game = heading.game
    reason = typed.forfeit_reason(event, game)
    if reason is not None:  # free text, which keeps its letter case
        words = next((part for part in as_typed if event in fold(part)), event).split()
        return " ".join(["forfeit", *words[::-1][: len(reason.split())][::-1]])
    try:
        return spell_event(read_gap(event, game, heading.names) or game.read(event, heading.names), game, heading.names)
    except RuleError:
        return event
