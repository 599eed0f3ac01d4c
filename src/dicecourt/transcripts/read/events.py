"""From a game's lines, however they are typed, to its record."""

from collections.abc import Sequence

from dicecourt.core.engine import constants
from dicecourt.core.engine.game_engine import engine_of
from dicecourt.support.errors import RuleError
from dicecourt.transcripts.gap_text import read_gap
from dicecourt.transcripts.limits import MAX_EVENTS
from dicecourt.transcripts.model import Turn, line_of
from dicecourt.transcripts.read import typed
from dicecourt.transcripts.read.heading import Heading
from dicecourt.transcripts.record import GameRecord

_MOST_UNREADABLE = 100


def read_record(heading: Heading) -> GameRecord:
    """`heading` has been read. What cannot be is left in the record, for the referee to report in its turn."""
    record = GameRecord(heading.game, heading.names, heading.known["game"].line)
    record.max_turns, record.seed, record.plays_on = heading.max_turns, heading.seed, heading.plays_on
    record.start = heading.opening
    if "result" in heading.known:
        record.result, record.result_line = heading.result, heading.known["result"].line
    line, events, unreadable = heading.body_line, 0, 0
    for written in heading.body():
        if events > MAX_EVENTS or unreadable >= _MOST_UNREADABLE:
            break
        try:
            for seat, event in events_in(written, heading):
                events += 1
                if events > MAX_EVENTS:
                    raise RuleError("G1", f"the game is over the limit of {MAX_EVENTS:,} events")
                codes = _codes_of(event, heading)
                record.add_event(seat, codes, line, event if codes[0] == constants.FORFEIT else None)
        except RuleError as error:
            record.add_unreadable(line, error)
            unreadable += 1
        line += 1
    if heading.source.too_long:
        record.add_unreadable(
            line - 1, RuleError("G1", "the game's text is over the limit of 48 MB or 3,000,000 lines")
        )
    return record


def forfeit_reasons(record: GameRecord) -> dict[int, str]:
    """By seat, in the order written."""
    return {
        record.event_at(index).seat: typed.forfeit_reason(str(note), record.game) or ""
        for index, note in record.notes.items()
        if record.code_at(index) == constants.FORFEIT
    }


def events_in(written: str | Turn, heading: Heading) -> list[tuple[int, str]]:
    """Each event of a line, with its seat."""
    if isinstance(written, Turn):
        name, events = written.player, written.events
    else:
        name, _, rest = written.partition(" ")
        events = rest.split("; ")
    known = engine_of(heading.game).lexicon.by_text
    if name in heading.names and len(events) < 100 and all(event in known for event in events):
        return [(heading.names.index(name), event) for event in events]
    line = line_of(written)
    typed.check_length(line)
    if not (content := typed.content(line)):
        return []
    seat, events = typed.split_events(content, heading.game, heading.names, heading.folded_names)
    return [(seat, event) for event in events]


def _codes_of(event: str, heading: Heading) -> Sequence[int]:
    game, lexicon = heading.game, engine_of(heading.game).lexicon
    if (code := lexicon.by_text.get(event)) is not None:
        return (code,)
    if typed.forfeit_reason(event, game) is not None:
        return (constants.FORFEIT,)
    typed.check_not_lost_turn(event, game)
    codes = read_gap(event, game, heading.names) or game.read(event, heading.names)
    if len(codes) == 1 and codes[0] >= 0:
        lexicon.remember(game.spell(codes[0], heading.names), codes, heading.names)
    return codes
