"""The verdicts of `compare`, `test-bot`, `verify` and `bench` in each format."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, fields

from dicecourt.reports.formats import CI_FORMS, Case, as_json, as_table, as_text, duration, format_cases, passed_if
from dicecourt.support.words import counted, listing
from dicecourt.tournament.results.adjusted import adjusted_cells
from dicecourt.tournament.results.gates import Benchmark, Comparison, Examination, Rate, warnings_about
from dicecourt.tournament.results.verification import Verification

LIKENESS_CAVEAT = (
    "Playing like another bot is a lead, not proof: two authors may start from the same example or have the same idea. "
    "Read the code before you act on it."
)
_ADJUSTED = ("adjusted score", "its 95%", "adjusted elo", "elo's 95%")


def format_comparison(found: Comparison, form: str) -> str:
    if form == "json":
        return as_json(found)
    if form == "csv":
        return as_table(list(asdict(found)), [list(asdict(found).values())], form)
    because = f", since it forfeited {counted(found.forfeits, 'game')}" if found.forfeits else ""
    headline = f"{found.game}, {found.new} against {found.old}: {found.verdict}{because} (seed {found.seed})"
    row = {
        "games": f"{found.games:,}",
        "score": f"{found.score:.3f}",
        "elo": f"{found.elo:+.1f}",
        "95%": f"{found.elo_low:+.1f} to {found.elo_high:+.1f}",
        **dict(zip(_ADJUSTED, adjusted_cells(found), strict=False)),
        "tested": f"{found.elo0:g} against {found.elo1:g} elo",
        "llr": f"{found.llr:.2f}",
        "bounds": f"{found.llr_low:.2f} to {found.llr_high:.2f}",
    }
    times = f"time a decision: {found.new} {duration(found.new_mean_time)}, {found.old} {duration(found.old_mean_time)}"
    notes = _comparison_notes(found)
    if form in CI_FORMS:
        figures = "; ".join(f"{key} {value}" for key, value in row.items())
        verdict = Case("verdict", passed_if(found.passed), headline, f"{figures}\n{times}")
        return format_cases("compare", [verdict, *notes], form)
    lines = [as_text(line, form) for line in (times, *[note.message for note in notes])]
    return "\n\n".join([as_text(headline, form), as_table(list(row), [list(row.values())], form), *lines])


def _comparison_notes(found: Comparison) -> list[Case]:
    notes = []
    if found.max_slowdown is not None and not found.forfeits:
        measured = "not known"
        if found.new_cpu_time is not None and found.old_cpu_time is not None:
            new, old = duration(found.new_cpu_time), duration(found.old_cpu_time)
            measured = f"{found.new} {new}, {found.old} {old}: {found.slowdown:+.1f}%"
        verdict = {True: "within", False: "OVER", None: "too few games to hold it to"}[found.fast_enough]
        message = f"CPU time a decision: {measured}, {verdict} the limit of {found.max_slowdown:g}%"
        notes.append(Case("slowdown", passed_if(found.fast_enough), message))
    return notes + [Case(name, "warning", message) for name, message in warnings_about(found).items()]


def format_examinations(entries: Sequence[Examination], form: str) -> str:
    if form in CI_FORMS:
        return format_cases("test-bot", _examination_cases(entries), form)
    if form == "json":
        return as_json({"fit": all(entry.fit for entry in entries), "entries": entries, "note": LIKENESS_CAVEAT})
    if form == "csv":
        return _examinations_csv(entries)
    headers = ["bot", "result", "games", "forfeits", "slowest", "memory", "plays like"]
    table = as_table(headers, map(_examination_row, entries), form)
    failures = [paragraph for entry in entries for paragraph in _failures_of(entry, form)]
    sections = [table, *failures] if form == "markdown" else [*failures, table]  # a terminal shows what came last
    if any(entry.plays_like for entry in entries):
        sections.append(as_text(LIKENESS_CAVEAT, form))
    unfit = [entry.label or entry.bot for entry in entries if not entry.fit]
    total = f"{len(entries) - len(unfit)} of {len(entries)} are fit to enter"
    if unfit:
        total += f"; NOT fit: {listing(unfit, 'and', len(unfit))}"
    return "\n\n".join([*sections, as_text(total, form)])


def _examination_cases(entries: Sequence[Examination]) -> list[Case]:
    findings = [
        Case(each.check, passed_if(each.passed), each.detail, each.command, group=entry.bot)
        for entry in entries
        for each in entry.findings
    ]
    likenesses = [
        Case("plays like", "warning", _likeness_text(entry), LIKENESS_CAVEAT, group=entry.bot)
        for entry in entries
        if entry.plays_like
    ]
    return findings + likenesses


def _examinations_csv(entries: Sequence[Examination]) -> str:
    rows = [[entry.bot, *row] for entry in entries for row in _finding_rows(entry)]
    for entry in entries:
        if entry.plays_like:
            rows.append([entry.bot, "plays like", "a lead, not proof", _likeness_text(entry), ""])
    return as_table(["bot", "check", "result", "detail", "repeat it with"], rows, "csv")


def _finding_rows(entry: Examination) -> list[list[str]]:
    return [[each.check, "ok" if each.passed else "FAILED", each.detail, each.command] for each in entry.findings]


def _examination_row(entry: Examination) -> list[str]:
    return [
        entry.label or entry.bot,
        "fit" if entry.fit else "NOT fit",
        str(entry.games),
        str(entry.crashes + entry.illegal + entry.timeouts),
        duration(entry.slowest_move) if entry.games else "",
        f"{entry.memory:g} MB" if entry.games else "",
        _likeness_text(entry),
    ]


def _failures_of(entry: Examination, form: str) -> list[str]:
    """Return a paragraph for each check that the entry failed."""
    line_break = "  \n" if form == "markdown" else "\n  "
    paragraphs = []
    for finding in entry.findings:
        if not finding.passed:
            lines = f"{entry.label or entry.bot}: {finding.check}: {finding.detail}".splitlines()
            if finding.command:
                lines.append(f"repeat it with: {finding.command}")
            paragraphs.append(line_break.join(as_text(line, form) for line in lines))
    return paragraphs


def _likeness_text(entry: Examination) -> str:
    if not entry.plays_like:
        return ""
    return listing([f"{each.name} ({each.agreement:.0%})" for each in entry.plays_like], "and", 4)


def format_examination(found: Examination, form: str) -> str:
    if form in CI_FORMS:
        return format_examinations([found], form)
    if form == "json":
        return as_json(found)
    rows = _finding_rows(found)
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


def format_verification(found: Verification, form: str) -> str:
    if form == "json":
        return as_json(found)
    cases = _verification_cases(found)
    if form in CI_FORMS:
        return format_cases("verify", cases, form)
    if form == "csv":
        rows = [(case.name, case.status, case.file, case.line or "", case.message) for case in cases]
        return as_table(("check", "status", "file", "line", "message"), rows, form)
    return ("\n\n" if form == "markdown" else "\n").join(as_text(_verification_line(case), form) for case in cases)


def _verification_cases(found: Verification) -> list[Case]:
    if wrong := found.discrepancy:
        cases = [Case(wrong.kind, "failure", wrong.message, file=wrong.file, line=wrong.line or 0)]
    else:
        games = counted(found.games, "game")
        cases = [Case("log", "passed", f"{games}, legal and as scheduled, give these standings and this digest")]
        if found.bot is not None:
            choices = f"{counted(found.bot_choices, 'choice')} in {counted(found.bot_games, 'game')}"
            cases.append(Case("bot", "passed", f"this entry makes all of {found.bot}'s {choices}"))
    return cases + [Case("note", "warning", note) for note in found.notes]


def _verification_line(case: Case) -> str:
    if case.status == "failure":
        return f"not verified: {case.file}{f':{case.line}' if case.line else ''}: {case.message}"
    return f"{'verified' if case.status == 'passed' else 'note'}: {case.message}"


def format_benchmark(found: Benchmark, form: str) -> str:
    if form == "json":
        return as_json(found)
    if form in CI_FORMS:
        return format_cases("bench", [_rate_case(rate) for rate in found.rates], form)
    if form == "csv":
        return as_table([field.name for field in fields(Rate)], map(astuple, found.rates), form)
    rows = [[rate.name, f"{rate.per_second:,}", rate.unit, f"{rate.scaled:,.1f}"] for rate in found.rates]
    headers = ["work", "a second", "unit", "scaled"]
    verdict = f"Python {found.python}, {found.engine} engine"
    if any(rate.change is not None for rate in found.rates):
        headers.append("change")
        for row, rate in zip(rows, found.rates, strict=True):
            row.append("" if rate.change is None else f"{rate.change:+.1f}%")
        slower = listing([rate.name for rate in found.rates if rate.regressed], "and", limit=20)
        verdict += ": no regression" if found.passed else f": REGRESSION in {slower}"
    return f"{as_table(headers, rows, form)}\n\n{verdict}"


def _rate_case(rate: Rate) -> Case:
    change = "" if rate.change is None else f", {rate.change:+.1f}% against the baseline"
    return Case(rate.name, passed_if(not rate.regressed), f"{rate.per_second:,} {rate.unit} a second{change}")
