"""The findings of `test-bot` in each format."""

from dicecourt.reports.text.tables import as_json, as_table, as_text
from dicecourt.support.words import counted, listing
from dicecourt.tournament.results.examination import Examination


def format_examination(found: Examination, form: str) -> str:
    if form == "json":
        return as_json(found)
    rows = [[each.check, "ok" if each.passed else "FAILED", each.detail, each.command] for each in found.findings]
    headers = ["check", "result", "detail", "repeat it with"]
    if form == "csv":
        return as_table(headers, rows, form)
    played = f"{counted(found.games, 'game')} of {found.game} at tables of {listing(found.table_sizes, 'and')}"
    headline = as_text(f"{found.bot} is {'fit' if found.fit else 'NOT fit'} to enter, after {played}", form)
    if form == "markdown":
        return f"{headline}\n\n{as_table(headers, rows, form)}"
    commands = [f"{check}:\n  {as_text(command, form)}" for check, _, _, command in rows if command]
    return "\n".join(
        [headline, "", as_table(headers[:3], [row[:3] for row in rows], form), "", "To repeat:", *commands]
    )
