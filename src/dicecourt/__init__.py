"""Bot tournaments and a referee for Switchboard and Discovering Ireland. This is the whole public API."""

import importlib

from dicecourt.support.version import __version__ as __version__

TYPE_CHECKING = False  # not typing's, which a program that is about to restart would import for nothing
if TYPE_CHECKING:
    from typing import Any

    from dicecourt.analysis.analyse import analyse_transcripts
    from dicecourt.analysis.judges import load_judge
    from dicecourt.analysis.results import Analysis
    from dicecourt.cli.python_api import compare_bots, run_league, run_tournament
    from dicecourt.core.action import Action
    from dicecourt.core.bot import Bot
    from dicecourt.core.engine.random_source import Luck, RandomSource
    from dicecourt.core.game import Game, Option
    from dicecourt.core.hooks import hookimpl
    from dicecourt.core.judge import Judge
    from dicecourt.core.state import State
    from dicecourt.core.view import View
    from dicecourt.entrants.load_bot import load_bot
    from dicecourt.games.ireland.view import IrelandAction
    from dicecourt.games.public_types import IrelandState, IrelandView, SwitchboardState, SwitchboardView, load_game
    from dicecourt.games.switchboard.actions import SwitchboardAction
    from dicecourt.referee.check import check_transcripts
    from dicecourt.referee.moments import Transcript, read_transcripts
    from dicecourt.referee.transcripts.model import Turn
    from dicecourt.referee.transcripts.writing import write_transcripts
    from dicecourt.referee.verdicts import CheckResult, Fault
    from dicecourt.reports.feedback import write_feedback
    from dicecourt.reports.site import write_site
    from dicecourt.support.errors import DicecourtError, DicecourtWarning, ForfeitError, RuleError
    from dicecourt.tournament.rate import rate_transcripts
    from dicecourt.tournament.read_games import read_games
    from dicecourt.tournament.results.gates import Comparison
    from dicecourt.tournament.results.standings import LeagueCall, LeagueResults, Results, Standing
    from dicecourt.tournament.results.verification import Verification
    from dicecourt.tournament.schedule.seals import make_seal
    from dicecourt.tournament.stored import league_history, load_results
    from dicecourt.tournament.verify.log import verify_log

# Each name is imported when first used, so that the command starts quickly.
_HOMES = {
    "analysis.judges": ("load_judge",),
    "core.judge": ("Judge",),
    "analysis.results": ("Analysis",),
    "analysis.analyse": ("analyse_transcripts",),
    "games.catalog": ("load_game",),
    "core.action": ("Action",),
    "core.bot": ("Bot",),
    "support.errors": ("DicecourtError", "DicecourtWarning", "ForfeitError", "RuleError"),
    "core.game": ("Game", "Option"),
    "core.hooks": ("hookimpl",),
    "core.engine.random_source": ("Luck", "RandomSource"),
    "core.state": ("State",),
    "core.view": ("View",),
    "games.ireland.view": ("IrelandAction", "IrelandView"),
    "games.switchboard.actions": ("SwitchboardAction",),
    "games.switchboard.view": ("SwitchboardView",),
    "games.public_types": ("IrelandState", "SwitchboardState"),
    "tournament.results.gates": ("Comparison",),
    "tournament.stored": ("league_history", "load_results"),
    "tournament.results.standings": ("LeagueCall", "LeagueResults", "Results", "Standing"),
    "tournament.schedule.seals": ("make_seal",),
    "cli.python_api": ("compare_bots", "run_league", "run_tournament"),
    "tournament.rate": ("rate_transcripts",),
    "tournament.read_games": ("read_games",),
    "reports.feedback": ("write_feedback",),
    "reports.site": ("write_site",),
    "referee.check": ("check_transcripts",),
    "tournament.verify.log": ("verify_log",),
    "tournament.results.verification": ("Verification",),
    "referee.verdicts": ("CheckResult", "Fault"),
    "referee.transcripts.model": ("Turn",),
    "referee.moments": ("Transcript", "read_transcripts"),
    "entrants.load_bot": ("load_bot",),
    "referee.transcripts.writing": ("write_transcripts",),
}

__all__ = [
    "Action",
    "Analysis",
    "Bot",
    "CheckResult",
    "Comparison",
    "DicecourtError",
    "DicecourtWarning",
    "Fault",
    "ForfeitError",
    "Game",
    "IrelandAction",
    "IrelandState",
    "IrelandView",
    "Judge",
    "LeagueCall",
    "LeagueResults",
    "Luck",
    "Option",
    "RandomSource",
    "Results",
    "RuleError",
    "Standing",
    "State",
    "SwitchboardAction",
    "SwitchboardState",
    "SwitchboardView",
    "Transcript",
    "Turn",
    "Verification",
    "View",
    "analyse_transcripts",
    "check_transcripts",
    "compare_bots",
    "hookimpl",
    "league_history",
    "load_bot",
    "load_game",
    "load_judge",
    "load_results",
    "make_seal",
    "rate_transcripts",
    "read_games",
    "read_transcripts",
    "run_league",
    "run_tournament",
    "verify_log",
    "write_feedback",
    "write_site",
    "write_transcripts",
]  # fmt: skip


def __getattr__(name: str) -> "Any":
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = value = getattr(importlib.import_module(f"{__name__}.{module}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
