"""Tells the user of a run's forfeits, and how to repeat them."""

from collections.abc import Callable, Iterable

from dicecourt.schedule.outcomes import Incident
from dicecourt.tournament.listener import Listener
from dicecourt.workers.bot_output import with_later_lines_labelled
from dicecourt.workers.jobs import Plan


class ForfeitNotices:
    def __init__(self, listener: Listener, strict: bool) -> None:
        self._listener, self._strict = listener, strict
        self._kinds_shown: set[object] = set()
        self._held_commands: list[str] = []

    def show(
        self,
        incidents: Iterable[Incident],
        plan: Plan,
        command_for: Callable[[Incident, Plan], str],
        is_seed_secret: bool,
    ) -> None:
        """The first of each kind. The commands give the seed, so while that is secret they are held back."""
        for incident in incidents:
            if not self._kinds_shown and plan.schedule.seats > 2 and not plan.stand_in and not self._strict:
                self._listener.notice(
                    "warning: a forfeit shares the point out, which at three seats or more can rob a player who is "
                    "about to win; --on-forfeit play-on prevents that"
                )
            if incident.kind not in self._kinds_shown:
                self._kinds_shown.add(incident.kind)
                message, repeat = _described(incident, plan), command_for(incident, plan)
                if is_seed_secret:
                    self._held_commands.append(f"repeat game {incident.game} with: {repeat}")
                    self._listener.notice(message)
                else:
                    self._listener.notice(f"{message}\nrepeat it with: {repeat}")

    def show_held_commands(self) -> None:
        for command in self._held_commands:
            self._listener.notice(command)


def _described(incident: Incident, plan: Plan) -> str:
    label = plan.labels[incident.entrant]
    heading = f"game {incident.game}: {label} forfeits ({incident.reason}): {incident.detail}"
    return with_later_lines_labelled(label, f"{heading}\n{incident.trace}")
