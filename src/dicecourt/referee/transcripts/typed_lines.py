"""Reads a line as people type it, including events with a gap such as `roll ?` and `towns Sligo ? ?`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from dicecourt.core.engine import constants
from dicecourt.core.game import Game
from dicecourt.referee.transcripts.model import MAX_LINE_BYTES
from dicecourt.support.errors import RuleError
from dicecourt.support.words import as_key, fold, quoted, read_dice, suggestion

KNOWN_HEADERS = frozenset(
    (
        "game",
        "players",
        "board",
        "seed",
        "options",
        "max-turns",
        "result",
        "board-hash",
        "transcript-version",
        "on-forfeit",
        "from-position",
    )
)
_BLANK = re.compile(r"[-=\u2010-\u2015\u2212 ]+|(?:```|~~~)[`~ ]*+[^ :]*+(?: \S+=\S+)*+|\x1a")
_HEADER = re.compile(r"\s*([^\W\d][^:;#]{0,80}?)\s*:\s*(.*)")
_TURN_NUMBER = re.compile(r"[0-9]+ ?[.):] ?|turn ?[0-9]+(?: ?[.):,-] ?| )(?=\w)")
_LOST_TURN = re.compile(r"(?:miss|los[et]|skip)\w* (?:\w+ ){0,2}(?:turn|go)")
_JOINT = re.compile(r"(?: ?, ?(?:and )?(?:then )?| and (?:then )?| then )(?=([^\W\d]+))")
_MAX_JOINTS = 20
_UNKNOWN_ROLL = re.compile(r"\?(?:(?: ?[,+] ?| and | )?\?)?")
_GAPS = {"move": constants.UNKNOWN_MOVE, "draw": constants.UNKNOWN_DRAW, "block": constants.UNKNOWN_BLOCK}
_STANDS = re.compile(r"(.*?)(?:, ?| - | | ?[(\[])stands[)\]]?")
_RESIGNS = ("resign", "resigns", "resigned")
_OBJECT = re.compile(
    r"(?!the (?:game|match)\b)(?:the|an?|any|all|his|her|their|my|its|\w+sel(?:f|ves)|[0-9]+|one|two|three)\b"
    r"|(?:remaining|rest|remainder|moves?|count|squares?|steps?|turns?|go|throw|roll|card|next)\b"
)
_MARK = re.compile(r"(.*[^!? ])(?: ?(?:!!?|!\?|\?!)|\?\??)")  # as in chess, for a good or a bad move
_WORD_END = re.compile("[ ;.]")
_FIRST_WORD = re.compile(r"([^ :]*) ?:? ?(.*)")


def check_length(line: str) -> None:
    if len(line) > MAX_LINE_BYTES // 4 and len(line[: MAX_LINE_BYTES + 1].encode(errors="replace")) > MAX_LINE_BYTES:
        raise RuleError("G1", "the line is over the limit of 64 KiB")


def content(line: str) -> str:
    """Return a line folded and without its comment. That is empty for a blank line, a rule or a code fence."""
    text = fold(line.partition("#")[0])
    return "" if _BLANK.fullmatch(text) else text


def header_key(typed: str) -> str:
    """Return the standard spelling of a known header's key. Any other key is returned as it was typed."""
    if typed in KNOWN_HEADERS:
        return typed
    key = as_key(typed)
    return key if key in KNOWN_HEADERS else typed


def split_header(line: str) -> tuple[str, str] | None:
    return _split_usual_header(line) if len(line) < 100 else _split_header(line)


def _split_header(line: str) -> tuple[str, str] | None:
    match = _HEADER.fullmatch(line)
    if match is None:
        return None
    key = header_key(match[1])
    value = match[2]
    if "#" in value:  # in free text such as `event: Cup #3`, only a `#` that stands alone starts a comment
        value = value.partition("#")[0] if key in KNOWN_HEADERS else re.split(r"(?:^|\s)#(?:\s|$)", value)[0]
    return key, value.strip()


_split_usual_header = lru_cache(256)(_split_header)  # the games of a log share most of theirs


def split_player(text: str, folded_names: Sequence[str]) -> tuple[str, str]:
    """Split a line's content into its first word, which should be a player, and the rest. A turn number is skipped."""
    name, rest = _FIRST_WORD.fullmatch(text).groups()  # type: ignore[union-attr]
    if name not in folded_names and (number := _TURN_NUMBER.match(text)):
        name, rest = _FIRST_WORD.fullmatch(text[number.end() :]).groups()  # type: ignore[union-attr]
    if name not in folded_names and "-" in text:  # `mary - ann` is read as `mary-ann`
        for known in folded_names:
            spaced = re.escape(known).replace(r"\-", " ?- ?")
            if "-" in known and (match := re.fullmatch(rf"(?:{_TURN_NUMBER.pattern})?{spaced}(?: ?: ?| )(.*)", text)):
                return known, match[1]
    return name, rest


def split_events(text: str, game: Game, names: Sequence[str], folded_names: Sequence[str]) -> tuple[int, list[str]]:
    """Return the seat and the events of a line's content."""
    name, rest = split_player(text, folded_names)
    header = split_header(text)
    if header and header[0] in KNOWN_HEADERS and not (name in folded_names and starts_with_verb(rest, game)):
        raise RuleError("G2", f"the {header[0]} header must come before the first event of its game", name)
    if name not in folded_names:
        if name in game.verb_forms or is_change(text.partition(";")[0], game, names):
            raise RuleError("G1", f"the line must start with a player's name, not with {quoted(name)}", name)
        if header and header[0] == name and not suggestion(name, names) and not starts_with_verb(rest, game):
            raise RuleError("G2", f"the header {quoted(name)} must come before the first event of its game", name)
        raise RuleError("G1", f"there is no player {quoted(name)} in this game{suggestion(name, names)}", name)
    rest = re.sub(r"; ?(stands)(?= ?[;.]|$)", r" \1", rest)  # as from a spreadsheet's next cell
    events = [event.strip() for event in rest.split(";")]
    if not events[-1]:
        events.pop()
    if events and not _ends_with_name(events[-1], folded_names):
        events[-1] = events[-1].removesuffix(".").rstrip()
    if not events or not all(events):
        raise RuleError("G1", f"an event is missing after {quoted(name)} or between semicolons", name)
    if "?" in events and len(events) > 1:
        raise RuleError("G1", "a ? alone is a whole turn; within one, write what it stands for, as in 'move ?'", "?")
    return folded_names.index(name), [part for event in events for part in _split_at_joints(event, game, names)]


def _split_at_joints(event: str, game: Game, names: Sequence[str]) -> list[str]:
    """Split the text at commas and at words such as `then`, where they join two events.

    `rolled 8, moved to longford` is two events, but `shift 2-3 to 0,1, turned 90` is one.
    """
    joints = [joint for joint in _JOINT.finditer(event) if is_verb(joint[1], game)][:_MAX_JOINTS]
    if not joints or _is_readable(event, game, names):
        return [event]
    starts, ends = [0, *[joint.end() for joint in joints]], [*[joint.start() for joint in joints], len(event)]
    parts: list[str] = []
    for start, end in zip(starts, ends, strict=True):
        part = event[start:end]
        if forfeit_reason(part, game) is not None:  # the reason is free text, so the rest belongs to it
            return [*parts, event[start:]]
        if parts and _is_readable(f"{parts[-1]} {part}", game, names):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    return parts


def _is_readable(event: str, game: Game, names: Sequence[str]) -> bool:
    try:
        codes, _ = read_event(game._context(None, names).spelt_out(event).partition("; ")[0], game, names)
    except RuleError:
        return False
    return codes[0] >= 0


def is_verb(word: str, game: Game) -> bool:
    """Say whether an event or a change can start with this word."""
    return word in game.verb_forms or word in game._changes.verb_forms


def is_change(text: str, game: Game, names: Sequence[str]) -> bool:
    return text.partition(" ")[0] in game._changes.verb_forms and _is_readable(text, game, names)


def with_continued_lines(lines: Iterable[str], game: Game, folded_names: Sequence[str]) -> Iterator[str]:
    """Put the player's name before each line that goes on with a turn: it follows a `;`, and starts with a verb."""
    player = ""
    for line in lines:
        may_go_on = player or line.partition("#")[0].rstrip().endswith(";")
        if may_go_on and len(line) < MAX_LINE_BYTES and content(line):
            name = split_player(content(line), folded_names)[0]
            word = re.split("[ ;.?]", content(line))[0]
            # A roll is more likely the next player's, whose name was left out.
            if player and name not in folded_names and is_verb(word, game) and game.verb_forms.get(word) != "roll":
                line, name = f"{player} {line}", player
            player = name if name in folded_names and content(line).endswith(";") else ""
        yield line


def check_not_lost_turn(event: str, game: Game, names: Sequence[str]) -> None:
    if _LOST_TURN.fullmatch(event) and not starts_with_verb(event, game) and not is_change(event, game, names):
        cure = "the referee counts lost turns itself, so leave it out or put a # before it"
        raise RuleError("G1", f"{quoted(event)} is no event: {cure}", event)


def _ends_with_name(event: str, folded_names: Sequence[str]) -> bool:
    return event.rpartition(" ")[2] in folded_names


def starts_with_verb(text: str, game: Game) -> bool:
    return _WORD_END.split(text, maxsplit=1)[0] in game.verb_forms


def forfeit_reason(event: str, game: Game) -> str | None:
    """Return the words after `forfeit`, or None for any other event.

    One may also forfeit the rest of a move, or resign oneself to a loss. So words that read as the verb's object are no
    reason.
    """
    word, _, reason = event.partition(" ")
    is_resigning = word in _RESIGNS and word not in game.verb_forms
    if not (is_resigning or game.verb_forms.get(word) == "forfeit") or _OBJECT.match(reason):
        return None
    return f"resign {reason}".rstrip() if is_resigning else reason


def is_event_line(text: str, game: Game, names: Sequence[str], folded_names: Sequence[str]) -> bool:
    """Say whether a line that is shaped like a header is an event, even of someone who is not a player."""
    name, rest = split_player(text, folded_names)
    if name in folded_names:
        return header_key(name) not in KNOWN_HEADERS or starts_with_verb(rest, game)
    if not starts_with_verb(rest, game) or header_key(name) in KNOWN_HEADERS:
        return False
    is_near_name = name not in ("date", "name", "note") and bool(suggestion(name, names))
    return is_near_name or _is_readable(rest.partition(";")[0].removesuffix("."), game, names)


def read_event(event: str, game: Game, names: Sequence[str]) -> tuple[Sequence[int], bool]:
    """Return the codes of a folded event or change, and whether it ends in `stands`. May raise `RuleError`.

    That word is looked for last, since a player, town or card may have it for a name.
    """
    try:
        return _read_codes(event, game, names), False
    except RuleError:
        marked = _MARK.fullmatch(event)
        if marked and not (game.verb_forms.get(event.partition(" ")[0]) == "roll" and "!" not in event):  # `roll 3?`
            return read_event(marked[1], game, names)
        if not (found := _STANDS.fullmatch(event)):
            raise
    marked = _MARK.fullmatch(found[1])
    return _read_codes(marked[1] if marked else found[1], game, names), True


def _read_codes(event: str, game: Game, names: Sequence[str]) -> Sequence[int]:
    changes = game._changes
    if event.partition(" ")[0] in changes.verb_forms:
        return (changes.read(re.sub(r" ?\?", " ?", event), names),)
    return read_gap(event, game, names) or game.read(event, names)


def read_gap(event: str, game: Game, names: Sequence[str]) -> Sequence[int] | None:
    """Return the codes of a folded event that has a gap, or None if it has no gap. May raise `RuleError`."""
    if event == "?" and constants.UNKNOWN_TURN in game.gap_codes:
        return (constants.UNKNOWN_TURN,)
    word, _, rest = event.replace("?", " ?", 1).partition(" ")
    verb = game.verb_forms.get(word)
    rest = rest.strip()
    if verb == "roll" and _UNKNOWN_ROLL.fullmatch(rest):
        return (constants.UNKNOWN_ROLL,)
    if verb == "roll" and game.total_is_a_gap and re.fullmatch("[0-9]+", rest):
        return (constants.ROLL_TOTAL - read_dice(rest, total_will_do=True)[0],)
    if verb in _GAPS and rest in ("?", "to ?") and _GAPS[verb] in game.gap_codes:
        return (_GAPS[verb],)
    if verb in game.dealing_verbs and "?" in rest:
        deal, *seen = game.parse(verb, " ".join(rest.replace("?", " ").split()), names)
        return (game.deal_of(deal, len(seen) + rest.count("?")), *seen, *[constants.UNKNOWN_CARD] * rest.count("?"))
    return None


def spell_event(codes: Sequence[int], game: Game, names: Sequence[str]) -> str:
    """Return the clean text of an event, with or without gaps."""
    if codes[0] >= constants.FIRST_CHANGE:
        return game._changes.spell(codes[0], names)
    if codes[0] == constants.UNKNOWN_TURN:
        return "?"
    if codes[0] <= constants.UNKNOWN_MOVE:
        return next(f"{verb} ?" for verb, code in _GAPS.items() if code == codes[0])
    if codes[0] <= constants.UNKNOWN_ROLL:
        return "roll ?" if codes[0] == constants.UNKNOWN_ROLL else f"roll {constants.ROLL_TOTAL - codes[0]}"
    return " ".join(["?" if code == constants.UNKNOWN_CARD else game.spell(code, names) for code in codes])
