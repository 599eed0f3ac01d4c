"""Reads a game's events, however they are typed. This slow reader defines what every transcript means."""

import re
from collections.abc import Sequence

from dicecourt.core.engine import constants
from dicecourt.core.engine.context import Context
from dicecourt.core.game import Game
from dicecourt.referee.transcripts import typed_lines
from dicecourt.referee.transcripts.heading import Heading, heading_of
from dicecourt.referee.transcripts.known_events import known_events
from dicecourt.referee.transcripts.model import MAX_EVENTS, Transcript, Turn, line_of
from dicecourt.referee.transcripts.passages import Passage
from dicecourt.referee.transcripts.record import GameRecord
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.referee.transcripts.typed_lines import read_event, read_gap, spell_event
from dicecourt.support.errors import DicecourtError, RuleError
from dicecourt.support.words import fold

_MAX_UNREADABLE = 100


def read_record(heading: Heading) -> GameRecord:
    """Read the events below a heading that has been read.

    An event that cannot be read stays in the record, so that the referee reports faults in the order of the game.
    """
    record = GameRecord(heading.game, heading.names, heading.known["game"].line)
    record.max_turns = heading.max_turns
    record.seed = heading.seed
    record.plays_on = heading.plays_on
    record.start = heading.opening
    if "result" in heading.known:
        record.result = heading.result
        record.result_line = heading.known["result"].line
    line = heading.body_line - 1
    events = 0
    unreadable = 0
    context = heading.game._context(heading.opening, heading.names)
    known = known_events(heading.game)
    for line, written in enumerate(heading.body(), heading.body_line):
        if events > MAX_EVENTS or unreadable >= _MAX_UNREADABLE:
            break
        if (found := known.in_line(written, heading.folded_names)) and events + len(found[1]) <= MAX_EVENTS:
            events += len(found[1])
            record.add_line(*found, line)
            context.note(*found)
            continue
        try:
            for seat, typed in _events_in(written, heading):
                for event in _spelt_out(typed, heading, context):
                    events += 1
                    if events > MAX_EVENTS:
                        raise RuleError("G1", f"the game is over the limit of {MAX_EVENTS:,} events")
                    codes, stands = _codes_of(event, heading, context)
                    context.note(seat, codes[:1])
                    record.add_event(seat, codes, line, event if codes[0] == constants.FORFEIT else None, stands)
        except RuleError as error:
            record.add_unreadable(line, error)
            unreadable += 1
    if heading.source.too_long:
        record.add_unreadable(line, RuleError("G1", "the game's text is over the limit of 48 MB or 3,000,000 lines"))
    return _in_order_of_play(record) if context.is_out_of_order else record


def _in_order_of_play(record: GameRecord) -> GameRecord:
    events = record.events()
    opening = record.game._new_state(record.names, record.max_turns) if record.start is None else None
    usual = opening and opening.dump()
    order = record.game._order_of_play(opening, [(event.seat, event.codes[0]) for event in events])
    record = record.with_events([events[at] for at in order])
    if opening and opening.dump() != usual:
        record.start = opening
    return record


def forfeit_reasons(record: GameRecord) -> dict[int, str]:
    """Return the reason for each forfeit by its seat, in the order written."""
    return {
        record.event_at(index).seat: typed_lines.forfeit_reason(str(note), record.game) or ""
        for index, note in record.notes.items()
        if record.code_at(index) == constants.FORFEIT
    }


def _events_in(written: str | Turn, heading: Heading) -> list[tuple[int, str]]:
    """Return the seat and the text of each event on a line."""
    if not written:
        return []
    line = line_of(written)
    typed_lines.check_length(line)
    if not (content := typed_lines.content(line)):
        return []
    seat, events = typed_lines.split_events(content, heading.game, heading.names, heading.folded_names)
    return [(seat, event) for event in events]


def _spelt_out(event: str, heading: Heading, context: Context) -> list[str]:
    """Return the one or two events that a typed one stands for, in words that need no context."""
    if event in known_events(heading.game).codes or typed_lines.forfeit_reason(event, heading.game) is not None:
        return [event]
    typed_lines.check_not_lost_turn(event, heading.game, heading.names)
    return context.spelt_out(event).split("; ")


def _codes_of(event: str, heading: Heading, context: Context) -> tuple[Sequence[int], bool]:
    game = heading.game
    known = known_events(game)
    if event in known.codes:
        return (known.codes[event],), False
    if typed_lines.forfeit_reason(event, game) is not None:
        return (constants.FORFEIT,), False
    codes, stands = read_event(event, game, heading.names)
    is_plain = len(codes) == 1 and 0 <= codes[0] < constants.FIRST_CHANGE and not stands
    if is_plain and not game.names_player(codes[0]) and _stands_alone(event, game, context):
        known.add(event, codes[0], game.spell(codes[0], heading.names))
    return codes, stands


def _stands_alone(event: str, game: Game, context: Context) -> bool:
    """Say whether the event reads the same on any line, and after any other."""
    return typed_lines.starts_with_verb(event, game) and not event.endswith(".") and context.is_plain(event)


def transcript_of(source: Passage, rulebook: Rulebook) -> Transcript:
    """Return the game as data, in its clean spelling, whether it is legal or not."""
    if source.cut or source.too_long:
        raise DicecourtError(f"{source.file}:{source.line}: this game could not be read whole")
    heading = heading_of(source, rulebook)
    try:
        heading.read()
        heading.line = heading.body_line
        turns = []
        context = heading.game._context(heading.opening, heading.names)
        for line in heading.body():
            turns += _turn_in(line, heading, context)
            heading.line += 1
    except RuleError as error:
        raise DicecourtError(f"{source.file}:{source.line if source.is_json else heading.line}: {error}") from None
    return Transcript(game=heading.game.name, players=list(heading.names), headers=_headers(heading), turns=turns)


def _headers(heading: Heading) -> dict[str, str | list[str]]:
    values: dict[str, list[str]] = {}
    for key, value, _ in heading.headers:
        if key not in ("game", "players"):
            values.setdefault(key, []).append(value)
    if heading.result:
        values["result"] = [heading.result]
    return {key: given[0] if len(given) == 1 else given for key, given in values.items()}


def _turn_in(line: str | Turn, heading: Heading, context: Context) -> list[Turn]:
    known = known_events(heading.game)
    if found := known.in_line(line, heading.folded_names):
        seat, codes = found
        context.note(seat, codes)
        return [Turn(heading.names[seat], [known.spellings[code] for code in codes])]
    events = _events_in(line, heading)
    if not events:
        return []
    as_typed = [part.strip() for part in line_of(line).partition("#")[0].split(";")]
    clean = [text for seat, event in events for text in _clean(seat, event, as_typed, heading, context)]
    return [Turn(heading.names[events[0][0]], clean)]


def _clean(seat: int, event: str, as_typed: list[str], heading: Heading, context: Context) -> list[str]:
    """Return an event's clean spelling. An unreadable one is kept, so that either form has the same fault."""
    game = heading.game
    reason = typed_lines.forfeit_reason(event, game)
    if reason is not None:  # the reason is free text, so it keeps its letter case
        words = next((part for part in as_typed if event in fold(part)), event).split()
        said = words[max(len(words) - len(event.split()) + 1, 0) :]  # the words after the verb
        return [" ".join(["forfeit", *reason.split()[: len(reason.split()) - len(said)], *said])]
    try:
        read = [_codes_of(each, heading, context) for each in _spelt_out(event, heading, context)]
    except RuleError:
        return [event]
    context.note(seat, [codes[0] for codes, _ in read])
    return [spell_event(codes, game, heading.names) + (" stands" if stands else "") for codes, stands in read]


# The rest of this file answers the scanner, which asks once about each heading, event or card that is new to it.

_KEY = "(?:players|transcript-version|board|board-hash|options|on-forfeit|number|seed|max-turns|result)"
_STRING = r'"[^"\\]*"'
_TEXT_HEADING = re.compile(rf"game: .*\n(?:{_KEY}: .*\n)*\n")
_JSON_HEADING = re.compile(
    rf'\{{"version":1,"game":{_STRING},"players":\[(?:{_STRING},?)*\],'
    rf'"headers":\{{(?:"{_KEY}":{_STRING},?)*\}},"turns":\['
)
_NAME = re.compile(r"\w(?:[\w.-]*\w)?")
_EVENT = re.compile(r'\w(?:[^#;?"\\]*\w)?')  # has no sign of a comment, a gap, a full stop or JSON
_MAX_CARDS = 32


def read_clean_heading(text: str, is_json: bool, rulebook: Rulebook) -> tuple[GameRecord, dict[str, str]] | None:
    """Return a record with no events that starts on line 1, and its headers, if they are clean and valid."""
    if not (_JSON_HEADING if is_json else _TEXT_HEADING).fullmatch(text):
        return None
    if is_json:
        text += "]}"  # the heading stops inside the list of turns
    try:
        heading = heading_of(Passage("", 1, 1, text, is_json), rulebook)
        heading.read()
    except RuleError:
        return None
    record = read_record(heading)
    headers = {header.key: header.value for header in heading.headers}
    is_all_headers = (
        len(headers) == heading.passage.text.rstrip("\n").count("\n") + 1 and not record.count and not heading.warnings
    )
    has_plain_names = all(
        _NAME.fullmatch(name) and not re.fullmatch(f"game|{_KEY}", fold(name)) for name in record.names
    )
    return (record, headers) if is_all_headers and has_plain_names and not record.game._untold_cards() else None


def read_clean_event(text: bytes, game: Game, names: tuple[str, ...]) -> list[int]:
    """Return the codes that are spelt exactly so, or an empty list if there are none."""
    event = text.decode()
    if not _EVENT.fullmatch(event):
        return []
    try:
        codes = [] if read_gap(fold(event), game, names) else list(game.read(fold(event), names))
    except RuleError:
        return []
    return codes if " ".join([game.spell(code, names) for code in codes]) == event else []


def read_clean_card(verb: bytes, word: bytes, game: Game, names: tuple[str, ...]) -> list[int]:
    """Return the codes of a deal of this one card, or an empty list if the word is not a card."""
    codes = read_clean_event(verb + word, game, names) if _NAME.fullmatch(word.decode()) else []
    return codes if len(codes) == 2 else []


def dealing_verbs(game: Game) -> list[bytes]:
    """Return the verbs whose cards can be read one word at a time, each with the space that follows it."""
    return [f"{verb} ".encode() for verb in game.dealing_verbs if game.cards_read_singly()]


def deal_codes(game: Game, deal: int) -> list[int]:
    """Return the code of this kind of deal for each number of cards."""
    return [game.deal_of(deal, cards) for cards in range(_MAX_CARDS + 1)]
