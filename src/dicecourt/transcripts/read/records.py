"""Transcripts as data: read from any form, in their clean spelling. Their legality is not looked into."""

from collections.abc import Iterator, Mapping

from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.files import Paths, as_list
from dicecourt.transcripts.gap_text import read_gap, spell_event
from dicecourt.transcripts.model import Transcript, Turn
from dicecourt.transcripts.read import typed
from dicecourt.transcripts.read.heading import Heading, body_end
from dicecourt.transcripts.read.inputs import passages_in
from dicecourt.transcripts.read.jsonl import as_text_passage
from dicecourt.transcripts.read.passages import Passage
from dicecourt.transcripts.rulebook import Rulebook


def read_transcripts(
    paths: Paths, *, board: Paths = (), options: Mapping[str, int | str] | None = None, plugins: Paths = ()
) -> Iterator[Transcript]:
    """Each game in these files and folders, in its clean spelling. Raises `DicecourtError` at an unreadable one."""
    rulebook = Rulebook(as_list(board), options, as_list(plugins))
    for passage in passages_in(as_list(paths), rulebook):
        yield transcript_of(passage, rulebook)


def transcript_of(source: Passage | str, rulebook: Rulebook) -> Transcript:
    if isinstance(source, str):
        raise DicecourtError(source)
    if source.cut or source.too_long:
        raise DicecourtError(f"{source.file}:{source.line}: this game could not be read whole")
    heading = Heading(source, rulebook)
    try:
        if source.is_json:
            heading = Heading(as_text_passage(source), rulebook)
        heading.read()
        heading.line = heading.body_line
        turns = []
        for line in heading.passage.text[heading.body_start : body_end(heading)].split("\n"):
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


def _turn_in(line: str, heading: Heading) -> list[Turn]:
    typed.check_length(line)
    content = typed.content(line)
    if not content:
        return []
    seat, events = typed.split_events(content, heading.game, heading.names, heading.folded_names)
    as_typed = [event.strip() for event in line.partition("#")[0].split(";")]
    return [Turn(heading.names[seat], [_clean(*pair, heading) for pair in zip(events, as_typed, strict=False)])]


def _clean(event: str, as_typed: str, heading: Heading) -> str:
    """An event that cannot be read is kept, so that the referee finds the same fault in either form."""
    game = heading.game
    reason = typed.forfeit_reason(event, game)
    if reason is not None:  # free text, which keeps its letter case
        return " ".join(["forfeit", *as_typed.split()[::-1][: len(reason.split())][::-1]])
    try:
        return spell_event(read_gap(event, game, heading.names) or game.read(event, heading.names), game, heading.names)
    except RuleError:
        return event
