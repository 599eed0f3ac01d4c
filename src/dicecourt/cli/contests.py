"""`run`, `league` and `compare`, from their settings to their results and pages."""

from typing import TYPE_CHECKING

from dicecourt.tournament.formats import Format, League, Settle
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.playing import play
from dicecourt.tournament.prepare import prepare
from dicecourt.tournament.results.standings import LeagueResults, Results
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.stored import league_history

if TYPE_CHECKING:
    from dicecourt.tournament.results.gates import Comparison


def run(settings: Settings, listener: Listener) -> Results:
    with prepare(settings, Settle() if settings.settle else Format(), listener) as prepared:
        results = play(prepared)
    if settings.html:
        from dicecourt.reports.pages.standings import Masthead, write_page

        write_page(results, settings.html, Masthead.of(prepared.manifest))
    return results


def league(settings: Settings, listener: Listener) -> LeagueResults:
    with prepare(settings, League(), listener) as prepared:
        results = play(prepared)
        assert isinstance(results, LeagueResults)
        history = league_history(prepared.store.folder) if settings.html and prepared.store else []
    if settings.html:
        from dicecourt.reports.pages.standings import Masthead, write_page

        write_page(results, settings.html, Masthead.of(prepared.manifest), history)
    return results


def compare(settings: Settings, listener: Listener) -> "Comparison":
    from dicecourt.tournament.compare import play_comparison

    comparison, results = play_comparison(settings, listener)
    if settings.html:
        from dicecourt.reports.pages.standings import Masthead, write_page

        write_page(results, settings.html, Masthead(f"{comparison.new} against {comparison.old}"), (), comparison)
    return comparison
