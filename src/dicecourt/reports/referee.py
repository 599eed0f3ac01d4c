"""What the referee found, as text: the faults of `check` in each format, a position of `replay`, and `moves`."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from dicecourt.referee.verdicts import CheckResult, Explanation, Fault
from dicecourt.reports.formats import (
    Case,
    Status,
    as_json,
    csv_row,
    format_cases,
    github_property,
    github_text,
    markdown_text,
    one_line,
    passed_if,
)
from dicecourt.support.words import counted, listing, printable

if TYPE_CHECKING:
    from dicecourt.referee.moments import Replay
    from dicecourt.referee.moves import Moves

_COLUMNS = ("file", "game", "line", "rule", "message")
_STANDS = " (ruling: it stands)"
_MAX_FAULTS_KEPT = 1000
_OUTCOMES = {"draw": "Drawn", "forfeit": "Forfeited", "unfinished": "Unfinished"}


def format_check(parts: Iterable[CheckResult], form: str, total: CheckResult) -> Iterator[str]:
    """Yield the text a piece at a time, so that memory does not grow with the faults.

    The counts and the first faults are added to `total`.
    """
    if form == "junit":
        yield _junit(parts, total) + "\n"
        return
    if form == "json":
        yield '{\n  "faults": ['
    elif form == "csv":
        yield csv_row(_COLUMNS) + "\n"
    is_first = True
    for part in parts:
        rulings = [] if form == "json" else map(_as_ruling, part.rulings)  # JSON lists them at its end
        for fault in [*part.faults, *rulings]:
            yield _WRITERS[form](fault, is_first)
            is_first = False
        if form == "github":
            yield from (f"::error::{github_text(error)}\n" for error in part.errors)
        _add_to(total, part)
    if form == "json":
        counts = {key: value for key, value in asdict(total).items() if key not in ("faults", "warnings")}
        counts["rulings"] = list(map(_as_fields, total.rulings))
        yield ("]," if is_first else "\n  ],") + as_json(counts)[1:] + "\n"
    elif form != "csv":
        if form == "markdown" and not is_first:
            yield "\n"  # to end the table
        yield summary(total) + "\n"


def _add_to(total: CheckResult, part: CheckResult) -> None:
    total.add(part)
    del total.faults[_MAX_FAULTS_KEPT:]


def first_faults_as_markdown(total: CheckResult) -> str:
    """Return the report on what `format_check` has kept."""
    text = "".join(format_check([total], "markdown", CheckResult()))
    is_cut = len(total.faults) == _MAX_FAULTS_KEPT
    return f"{text}\nOnly the first {_MAX_FAULTS_KEPT:,} faults are listed." if is_cut else text


def _as_ruling(fault: Fault) -> Fault:
    return replace(fault, message=f"{fault.message}{_STANDS}")


def _as_fields(fault: Fault) -> dict[str, object]:
    return asdict(fault, dict_factory=lambda items: {key: value for key, value in items if value is not None})


def summary(total: CheckResult) -> str:
    counts = {
        "unfinished": total.unfinished,
        "incomplete": total.incomplete,
        "ruled": total.ruled,
        "with cards taken on trust": total.trusted,
        "verified by seed": total.seed_verified,
    }
    notes = [f"{count:,} {kind}" for kind, count in counts.items() if count]
    legal = f"{total.legal:,} legal" + (f" ({', '.join(notes)})" if notes else "")
    unread = f"; {counted(len(total.errors), 'input')} could not be read" if total.errors else ""
    return f"{counted(total.games, 'game')}: {legal}, {total.illegal:,} illegal{unread}"


def _plain(fault: Fault, is_first: bool) -> str:
    more = textwrap.indent(_explained(fault, fault.explanation), "    ") + "\n\n" if fault.explanation else ""
    return f"{one_line(fault)}\n{more}"


def _explained(fault: Fault, explanation: Explanation) -> str:
    line = one_line(explanation.text)
    margin = f"{fault.line} | "
    start, end = _span(line, one_line(explanation.word))
    parts = [f"{margin}{line}\n{' ' * (len(margin) - 2)}| {' ' * start}{'^' * max(end - start, 1)}"]
    parts.append(textwrap.fill(f"Rule {fault.rule}: {explanation.rule_text}", 100))
    if explanation.card:
        parts.append(textwrap.fill(f"Card {explanation.card}", 100))
    if explanation.legal:
        legal = listing([f"'{event}'" for event in explanation.legal], limit=12)
        parts.append(textwrap.fill(f"Legal for {explanation.to_act}: {legal}", 100, break_on_hyphens=False))
    parts += [textwrap.fill(f"Deduced: {line}", 100) for line in explanation.deduced[:8]]
    if explanation.position:
        parts.append(f"\n{explanation.position}")
    return printable("\n".join(parts))


def _span(line: str, word: str) -> tuple[int, int]:
    """Return where the word is in the line, however it was typed. If it is not found, return the whole line's span."""
    body = line.partition("#")[0].rstrip()
    letters = [r"\W" if letter == "-" else re.escape(letter) for letter in word[:200] if letter != " "]
    found = list(re.finditer(r"(?<!\w)" + r"\s*".join(letters) + r"(?!\w)", body, re.IGNORECASE)) if letters else []
    return found[-1].span() if found else (len(body) - len(body.lstrip()), len(body))


def _json(fault: Fault, is_first: bool) -> str:
    return ("\n" if is_first else ",\n") + textwrap.indent(as_json(_as_fields(fault)), "    ")


def _csv(fault: Fault, is_first: bool) -> str:
    return csv_row([getattr(fault, column) for column in _COLUMNS]) + "\n"


def _markdown(fault: Fault, is_first: bool) -> str:
    heading = f"| {' | '.join(_COLUMNS)} |\n|:--|--:|--:|:--|:--|\n" if is_first else ""
    return f"{heading}| {' | '.join(markdown_text(getattr(fault, column)) for column in _COLUMNS)} |\n"


def _junit(parts: Iterable[CheckResult], total: CheckResult) -> str:
    """Return the whole document, with only the first faults. Its counts come first, so it cannot be streamed."""
    for part in parts:
        _add_to(total, part)
    cases = [_case(fault, "failure") for fault in total.faults]
    cases += [_case(_as_ruling(ruling), "warning") for ruling in total.rulings[: _MAX_FAULTS_KEPT - len(cases)]]
    cases += [Case(f"unreadable input {number}", "error", error) for number, error in enumerate(total.errors, 1)]
    return format_cases("check", [*cases, Case("all games", passed_if(total.ok), summary(total))], "junit")


def _case(fault: Fault, status: Status) -> Case:
    detail = _explained(fault, fault.explanation) if fault.explanation else ""
    return Case(f"game {fault.game}, line {fault.line}", status, str(fault), detail, fault.file, fault.line, fault.file)


def _github(fault: Fault, is_first: bool) -> str:
    file = github_property(fault.file)
    more = f"\n{_explained(fault, fault.explanation)}" if fault.explanation else ""
    # GitHub shows only ten annotations. Its log has the rest without a place, so the message repeats it.
    message = github_text(f"{fault.rule} {fault.message} ({fault.file}:{fault.line}){more}")
    level = "warning" if fault.message.endswith(_STANDS) else "error"
    return f"::{level} file={file},line={fault.line},title={fault.rule}::{message}\n"


_WRITERS = {"table": _plain, "json": _json, "csv": _csv, "markdown": _markdown, "github": _github}


def verdict_on(replay: "Replay") -> str:
    if replay.fault:
        return one_line(replay.fault)
    last = replay.moments[-1]
    outcome = _OUTCOMES.get(replay.result, f"{replay.result} wins")
    by = f" by {listing(replay.forfeiters, 'and')}" if replay.result == "forfeit" else ""
    if replay.result == "forfeit" and replay.winner:
        outcome, by = f"{replay.winner} wins", f" by the resignation of {replay.forfeiters[-1]},"
    ruled = f", with {counted(len(replay.rulings), 'ruling')}" if replay.rulings else ""
    # As in a run's results, the turn that a forfeit cuts short is not counted.
    is_cut_short = replay.result == "forfeit" and not last.state.over and last.state.seat == last.seat
    turns = min(last.turn, last.state.turns) if is_cut_short else last.turn
    return f"{outcome}{by} after {counted(turns, 'turn')}{ruled}"


def replay_text(replay: "Replay", turn: int | None) -> str:
    heading = replay.heading
    moment = replay.moments[replay.index_of_turn(turn)]
    events = [each.shown_event for each in replay.moments if each.turn == moment.turn > 0 and each.seat == moment.seat]
    if events:
        when = f"after turn {moment.turn}: {heading.names[moment.seat]} {'; '.join(events)}"
    else:
        when = f"before turn {moment.turn + 1}"
    deduced = "".join(f"Deduced: {line}\n" for line in replay.deduced)
    cards = [heading.game.card_words(each.code) for each in replay.moments if each.turn == moment.turn]
    deduced += "".join(f"Card {words}\n" for words in cards if words)
    deduced += "".join(f"Ruling: {one_line(ruling)}\n" for ruling in replay.rulings)
    title = f"{heading.game.title or heading.game.name}, {' v '.join(heading.names)}, {when}"
    return printable(f"{title}\n\n{heading.game.draw_text(moment.state)}\n\n{deduced}{verdict_on(replay)}")


def format_moves(moves: "Moves", form: str) -> str:
    if form == "json":
        return as_json(moves)
    if moves.player is None:
        return "The game is over."
    if moves.decision == "roll":
        return printable(f'Turn {moves.turn}: {moves.player} is to roll. To suppose a throw, give --roll "2 3".')
    when = f"Turn {moves.turn}" if moves.turn else "Set-up"
    lines = [f"{when}: {moves.player} may play:"]
    for action in moves.legal:
        lines.append(f"  {action}  (depends on what was not seen)" if action in moves.depends else f"  {action}")
    return printable("\n".join(lines))
