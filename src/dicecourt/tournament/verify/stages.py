"""Confirms that each stage of `--settle`, and its stop, follow from the games before."""

import itertools

from dicecourt.support.words import counted
from dicecourt.tournament.results.verification import Mismatch
from dicecourt.tournament.schedule.stages import next_stage
from dicecourt.tournament.schedule.tables import Schedule, Stage
from dicecourt.tournament.schedule.tally import Tally


def stages_by_first_deal(schedule: Schedule) -> dict[int, Stage]:
    stages = schedule.settling.stages if schedule.settling else []
    return dict(zip(itertools.accumulate([stage.deals for stage in stages], initial=0), stages, strict=False))


def check_stage(stage: Stage, schedule: Schedule, tally: Tally) -> None:
    """Raise `Mismatch` unless this is the stage that comes after the games in the tally."""
    due = next_stage(schedule, tally)
    after = f"after {counted(tally.games, 'game')}"
    if due is None:
        raise Mismatch("extra", f"the places were settled {after}, but the run goes on", tally.games + 1)
    if stage != due:
        raise Mismatch("results", f"{after}, the stage in the results is not the one that --settle plays")
