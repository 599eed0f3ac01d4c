"""The verdict of `compare` in each format."""

from dataclasses import asdict

from dicecourt.reports.text.tables import as_json, as_table, as_text
from dicecourt.support.words import counted
from dicecourt.tournament.results.comparison import Comparison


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
        "tested": f"{found.elo0:g} against {found.elo1:g} elo",
        "llr": f"{found.llr:.2f}",
        "bounds": f"{found.llr_low:.2f} to {found.llr_high:.2f}",
    }
    return f"{as_text(headline, form)}\n\n{as_table(list(row), [list(row.values())], form)}"
