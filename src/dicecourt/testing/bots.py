"""`test-bot` as an assertion."""

from typing import Any

from dicecourt.entrants.entries.resolving import Entrant
from dicecourt.reports.gates import format_examination
from dicecourt.support.words import quoted, suggestion
from dicecourt.tournament.continuing import from_keywords
from dicecourt.tournament.listener import WarningListener
from dicecourt.tournament.results.gates import Examination
from dicecourt.tournament.settings import SETTINGS, TEST_BOT
from dicecourt.tournament.test_bot import examine

_KEYWORDS = [name for name, each in SETTINGS.items() if TEST_BOT in each.commands and each.is_keyword]
_KEYWORDS.remove("roster")


def check_bot(game: str, bot: Entrant, **options: Any) -> Examination:
    """Do as `dicecourt test-bot` does, and raise `AssertionError` with its report if the bot is not fit to enter.

    The bot and the options are given as for `run_tournament`. The result's fields are the command's JSON keys.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    for name in options:
        if name not in _KEYWORDS:
            raise TypeError(f"check_bot has no option {quoted(name)}{suggestion(name, _KEYWORDS)}")
    found = examine(from_keywords(TEST_BOT, {"game": game, "bots": [bot], **options}), WarningListener())
    if not found.fit:
        raise AssertionError(format_examination(found, "table"))
    return found
