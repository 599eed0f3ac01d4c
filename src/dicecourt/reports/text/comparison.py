"""The verdict of `compare` in each format."""

from dataclasses import asdict

from dicecourt.reports.ci.cases import CI_FORMS, Case, format_cases, passed_if
from dicecourt.reports.text.tables import as_json, as_table, as_text, duration
from dicecourt.results.gates import Comparison
from dicecourt.results.standings import adjusted_cells
from dicecourt.support.words import counted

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
    notes = _notes(found)
    if form in CI_FORMS:
        figures = "; ".join(f"{key} {value}" for key, value in row.items())
        verdict = Case("verdict", passed_if(found.passed), headline, f"{figures}\n{times}")
        return format_cases("compare", [verdict, *notes], form)
    lines = [as_text(line, form) for line in (times, *[note.message for note in notes])]
    return "\n\n".join([as_text(headline, form), as_table(list(row), [list(row.values())], form), *lines])


def _notes(found: Comparison) -> list[Case]:
    notes = []
    if found.max_slowdown is not None and not found.forfeits:
        measured = "not known"
        if found.new_cpu_time is not None and found.old_cpu_time is not None:
            new, old = duration(found.new_cpu_time), duration(found.old_cpu_time)
            measured = f"{found.new} {new}, {found.old} {old}: {found.slowdown:+.1f}%"
        verdict = {True: "within", False: "OVER", None: "too few games to hold it to"}[found.fast_enough]
        message = f"CPU time a decision: {measured}, {verdict} the limit of {found.max_slowdown:g}%"
        notes.append(Case("slowdown", passed_if(found.fast_enough), message))
    if found.old_forfeits:
        message = f"{found.old} forfeited {counted(found.old_forfeits, 'time')}, which flatters {found.new}"
        notes.append(Case("old forfeits", "warning", f"warning: {message}"))
    return notes
