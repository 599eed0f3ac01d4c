"""Bot tournaments and a referee for Switchboard and Discovering Ireland. This is the whole public API."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

if TYPE_CHECKING:
    from dicecourt.catalog import load_game
    from dicecourt.core.action import Action
    from dicecourt.core.bot import Bot
    from dicecourt.core.errors import DicecourtError, DicecourtWarning, ForfeitError, RuleError
    from dicecourt.core.game import Game, Option
    from dicecourt.core.hooks import hookimpl
    from dicecourt.core.luck import Luck
    from dicecourt.core.state import State
    from dicecourt.core.view import View
    from dicecourt.games.ireland.actions import IrelandAction
    from dicecourt.games.ireland.view import IrelandView
    from dicecourt.games.switchboard.actions import SwitchboardAction
    from dicecourt.games.switchboard.view import SwitchboardView
    from dicecourt.tournament.comparing import Comparison, compare_bots
    from dicecourt.tournament.reporting import load_results
    from dicecourt.tournament.results import Results, Standing
    from dicecourt.tournament.running import run_tournament
    from dicecourt.transcripts.checking import CheckResult, check_transcripts
    from dicecourt.transcripts.records import Transcript, Turn, read_transcripts, write_transcripts
    from dicecourt.transcripts.verdicts import Fault

# Each name is imported when first used, so that the command starts quickly.
_HOMES = {
    "catalog": ("load_game",),
    "core.action": ("Action",),
    "core.bot": ("Bot",),
    "core.errors": ("DicecourtError", "DicecourtWarning", "ForfeitError", "RuleError"),
    "core.game": ("Game", "Option"),
    "core.hooks": ("hookimpl",),
    "core.luck": ("Luck",),
    "core.state": ("State",),
    "core.view": ("View",),
    "games.ireland.actions": ("IrelandAction",),
    "games.ireland.view": ("IrelandView",),
    "games.switchboard.actions": ("SwitchboardAction",),
    "games.switchboard.view": ("SwitchboardView",),
    "tournament.comparing": ("Comparison", "compare_bots"),
    "tournament.reporting": ("load_results",),
    "tournament.results": ("Results", "Standing"),
    "tournament.running": ("run_tournament",),
    "transcripts.checking": ("CheckResult", "check_transcripts"),
    "transcripts.records": ("Transcript", "Turn", "read_transcripts", "write_transcripts"),
    "transcripts.verdicts": ("Fault",),
}

__all__ = [
    "Action", "Bot", "CheckResult", "Comparison", "DicecourtError", "DicecourtWarning", "Fault", "ForfeitError",
    "Game", "IrelandAction", "IrelandView", "Luck", "Option", "Results", "RuleError", "Standing", "State",
    "SwitchboardAction", "SwitchboardView", "Transcript", "Turn", "View", "check_transcripts", "compare_bots",
    "hookimpl", "load_game", "load_results", "read_transcripts", "run_tournament", "write_transcripts",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = value = getattr(importlib.import_module(f"{__name__}.{module}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
