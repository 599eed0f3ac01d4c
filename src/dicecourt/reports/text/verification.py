"""What `verify` found, in each format."""

from dicecourt.reports.ci.cases import CI_FORMS, Case, format_cases
from dicecourt.reports.text.tables import as_json, as_table, as_text
from dicecourt.results.verification import Verification
from dicecourt.support.words import counted


def format_verification(found: Verification, form: str) -> str:
    if form == "json":
        return as_json(found)
    cases = _cases(found)
    if form in CI_FORMS:
        return format_cases("verify", cases, form)
    if form == "csv":
        rows = [(case.name, case.status, case.file, case.line or "", case.message) for case in cases]
        return as_table(("check", "status", "file", "line", "message"), rows, form)
    return ("\n\n" if form == "markdown" else "\n").join(as_text(_line(case), form) for case in cases)


def _cases(found: Verification) -> list[Case]:
    if wrong := found.discrepancy:
        cases = [Case(wrong.kind, "failure", wrong.message, file=wrong.file, line=wrong.line or 0)]
    else:
        games = counted(found.games, "game")
        cases = [Case("log", "passed", f"{games}, legal and as scheduled, give these standings and this digest")]
        if found.bot is not None:
            choices = f"{counted(found.bot_choices, 'choice')} in {counted(found.bot_games, 'game')}"
            cases.append(Case("bot", "passed", f"this entry makes all of {found.bot}'s {choices}"))
    return cases + [Case("note", "warning", note) for note in found.notes]


def _line(case: Case) -> str:
    if case.status == "failure":
        return f"not verified: {case.file}{f':{case.line}' if case.line else ''}: {case.message}"
    return f"{'verified' if case.status == 'passed' else 'note'}: {case.message}"
