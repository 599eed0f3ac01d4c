"""Plays one game of a run again, for `--only`."""

from pathlib import Path
from typing import TYPE_CHECKING

from dicecourt.results.standings import Results, RunInfo
from dicecourt.schedule.tables import rotated
from dicecourt.schedule.tally import Tally
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import STORE_FILE
from dicecourt.tournament.setup import Tournament
from dicecourt.workers.jobs import Job, Plan, play_job
from dicecourt.workflows.playing.steps import gather, plan_of, run_info_of

if TYPE_CHECKING:
    from dicecourt.store.manifest import Manifest

_LIMITS = ("sandbox", "isolate", "move_time", "game_time", "load_time", "memory")  # `--only` may lift these


def play_one(tournament: Tournament, game: int, expect: str | None) -> Results:
    settings = tournament.settings
    if settings.seed is None and not settings.out and not settings.sealed:
        raise DicecourtError("--only repeats a game of a run, so it needs that run's --seed or --out")
    stored = None
    if settings.out and (settings.seed is None or Path(settings.out, STORE_FILE).exists()):
        from dicecourt.store.run_folder import Store

        with Store.for_reading(settings.out) as store:
            stored = store.manifest
        if stored is None and settings.seed is None:
            raise DicecourtError(f"{settings.out}: no run is stored here")
    can_be_debugged = any(map(tournament.lineup.shares_process, range(len(tournament.lineup.entries))))
    with tournament.in_process() if can_be_debugged else tournament.worker_pool() as executor:
        plan = plan_of(tournament, stored, expect)
        run_info = run_info_of(tournament, plan, only=game + 1)
        if stored:
            _check_is_stored_game(tournament, plan, run_info, stored, game)
        job = Job.for_game(plan.schedule, game)
        batch = play_job(executor, plan, job)
    batch.tally = Tally.of_one(game, rotated(job.seatings(plan.schedule)[0], job.games.start), batch.outcomes)
    return gather(tournament, plan, run_info, [batch], 1)


def _check_is_stored_game(tournament: Tournament, plan: Plan, run_info: RunInfo, stored: "Manifest", game: int) -> None:
    differences = stored.differences(stored.of(tournament, plan, run_info, stored.games, stored), (*_LIMITS, "judge"))
    if game >= stored.games:
        differences.append(f"it has only {stored.games:,} games")
    if differences:
        raise DicecourtError(
            f"game {game + 1} would not be that of {tournament.settings.out}: {'; '.join(differences)}"
        )
