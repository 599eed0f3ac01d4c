"""How the user hears of a run's progress, warnings and forfeits."""

import shlex
import warnings
from collections.abc import Callable, Iterable
from typing import Protocol

from dicecourt.entrants.hosting.hints import is_sandbox_hint
from dicecourt.support.errors import DicecourtWarning
from dicecourt.tournament.results.standings import RunInfo
from dicecourt.tournament.schedule.outcomes import Incident
from dicecourt.tournament.settings import LEAGUE, Settings
from dicecourt.tournament.workers.bot_output import with_later_lines_labelled
from dicecourt.tournament.workers.jobs import Plan


class Listener(Protocol):
    """The command line has one that draws a progress bar."""

    def begin(self, games: int | None, seed: int) -> None: ...

    def advance(self, games: int) -> None: ...

    def notice(self, message: str) -> None: ...


class WarningListener:
    """The listener of a Python caller."""

    def begin(self, games: int | None, seed: int) -> None:
        pass

    def advance(self, games: int) -> None:
        pass

    def notice(self, message: str) -> None:
        warnings.warn(message.removeprefix("warning: "), DicecourtWarning, stacklevel=2)


class ForfeitNotices:
    """Tells the user of the first forfeit of each kind, and how to repeat it."""

    def __init__(self, settings: Settings, listener: Listener) -> None:
        self._settings = settings
        self._listener = listener
        self._kinds_shown: set[object] = set()
        self._held_commands: list[str] = []

    def show(self, incidents: Iterable[Incident], plan: Plan, run_info: RunInfo, repeat: Callable[[int], str]) -> None:
        settings = self._settings
        for incident in incidents:
            if incident.kind in self._kinds_shown:
                continue
            self._kinds_shown.add(incident.kind)
            label = plan.labels[incident.entrant]
            heading = f"game {incident.game}: {label} forfeits ({incident.reason}): {incident.detail}"
            message = with_later_lines_labelled(label, f"{heading}\n{incident.trace}")
            if is_sandbox_hint(incident.detail):
                message += f"\nwarning: {label} may fail only because of --sandbox, so its score may mislead"
            if settings.command == LEAGUE:
                words = ["dicecourt", "replay", str(settings.out), "--game", str(incident.game), "--bot", label]
                self._listener.notice(message if settings.expect else f"{message}\nrepeat it with: {shlex.join(words)}")
            elif settings.sandbox or run_info.seal:  # the command gives the seed away, so it waits for the end
                self._held_commands.append(f"repeat game {incident.game} with: {repeat(incident.game)}")
                self._listener.notice(message)
            else:
                self._listener.notice(f"{message}\nrepeat it with: {repeat(incident.game)}")

    def show_held_commands(self) -> None:
        for command in self._held_commands:
            self._listener.notice(command)
