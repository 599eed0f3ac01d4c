"""The findings of `test-bot` in each format."""

from collections.abc import Sequence

from dicecourt.reports.ci.cases import CI_FORMS, Case, format_cases, passed_if
from dicecourt.reports.text.tables import as_json, as_table, as_text
from dicecourt.results.gates import Examination
from dicecourt.support.words import counted, listing


def format_examinations(entries: Sequence[Examination], form: str) -> str:
    if form in CI_FORMS:
        cases = [
            Case(each.check, passed_if(each.passed), each.detail, each.command, group=entry.bot)
            for entry in entries
            for each in entry.findings
        ]
        return format_cases("test-bot", cases, form)
    if form == "json":
        return as_json({"fit": all(entry.fit for entry in entries), "entries": entries})
    if form == "csv":
        rows = [
            [entry.bot, each.check, "ok" if each.passed else "FAILED", each.detail, each.command]
            for entry in entries
            for each in entry.findings
        ]
        return as_table(["bot", "check", "result", "detail", "repeat it with"], rows, form)
    unfit = [entry.bot for entry in entries if not entry.fit]
    total = f"{len(entries) - len(unfit)} of {len(entries)} are fit to enter"
    total += f"; NOT fit: {listing(unfit, 'and', len(unfit))}" if unfit else ""
    return "\n\n".join([*[format_examination(entry, form) for entry in entries], as_text(total, form)])


def format_examination(found: Examination, form: str) -> str:
    if form in CI_FORMS:
        return format_examinations([found], form)
    if form == "json":
        return as_json(found)
    rows = [[each.check, "ok" if each.passed else "FAILED", each.detail, each.command] for each in found.findings]
    headers = ["check", "result", "detail", "repeat it with"]
    if form == "csv":
        return as_table(headers, rows, form)
    if not found.games:
        return as_text(f"{found.bot} is NOT fit to enter: {found.findings[0].detail}", form)
    played = f"{counted(found.games, 'game')} of {found.game} at tables of {listing(found.table_sizes, 'and')}"
    headline = as_text(f"{found.bot} is {'fit' if found.fit else 'NOT fit'} to enter, after {played}", form)
    if form == "markdown":
        return f"{headline}\n\n{as_table(headers, rows, form)}"
    commands = [f"{check}:\n  {as_text(command, form)}" for check, _, _, command in rows if command]
    return "\n".join(
        [headline, "", as_table(headers[:3], [row[:3] for row in rows], form), "", "To repeat:", *commands]
    )
