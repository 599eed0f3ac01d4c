"""`run` and `league`, from their settings to their results and pages."""

from pathlib import Path

from dicecourt.results.standings import LeagueCall, LeagueResults, Results
from dicecourt.settings import Settings
from dicecourt.store.reading import StoredLeague
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.playing import play_league, play_one, play_run
from dicecourt.tournament.prepare import prepare


def run(settings: Settings, listener: Listener) -> Results:
    with prepare(settings, listener) as prepared:
        results = play_one(prepared, settings.only) if settings.only else play_run(prepared)
    if settings.html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html)
    return results


def league(settings: Settings, listener: Listener) -> LeagueResults:
    with prepare(settings, listener) as prepared:
        results = play_league(prepared)
        history = league_history(prepared.store.folder) if settings.html and prepared.store else []
    if settings.html:
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html, history)
    return results


def league_history(folder: str | Path) -> list[LeagueCall]:
    """The standings after each finished call of the league in this folder, oldest first."""
    return StoredLeague(str(folder)).history
