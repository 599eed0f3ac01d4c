"""The steps before and after play, whether of all of a run's games or of one."""

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from dicecourt.core.engine.state import ENGINE
from dicecourt.results.standings import Results, RunInfo, RunSetup, Skipped, Totals, find_anchor
from dicecourt.schedule.seals import check_same_seal
from dicecourt.schedule.seeds import given_or_random
from dicecourt.schedule.tally import Batch
from dicecourt.support.errors import DicecourtError, ForfeitError
from dicecourt.support.files import writing
from dicecourt.tournament.setup import Tournament
from dicecourt.transcripts.write.files import form_of
from dicecourt.workers.jobs import Plan

if TYPE_CHECKING:
    from dicecourt.store.manifest import Manifest


def check_expected(tournament: Tournament, expect: str | None) -> None:
    if expect is not None and expect != tournament.code_hash:
        raise DicecourtError(
            "a bot, the board or the game has changed since the run that this command repeats; "
            "leave out --expect to play them as they are now"
        )


def plan_of(tournament: Tournament, stored: "Manifest | None", expect: str | None) -> Plan:
    settings = tournament.settings
    check_expected(tournament, expect)
    find_anchor(settings.anchor, tournament.labels)
    seed = given_or_random(stored.run_info.seed if stored and settings.seed is None else settings.seed)
    if stored:  # it keeps its seed and its seal; the manifest then refuses any entry that has changed
        if tournament.seal:
            check_same_seal(tournament.seal, stored.run_info.seal, settings.out)
        tournament.seal = stored.run_info.seal
    elif tournament.seal:
        seed = tournament.seal.seed([entry.digest for entry in tournament.entries])
    return tournament.plan(seed, form_of(settings.log) if settings.log else "")


def run_info_of(tournament: Tournament, plan: Plan, **extent: int) -> RunInfo:
    return RunInfo(
        game=tournament.game.name,
        seed=plan.schedule.seed,
        labels=list(plan.labels),
        sources=[entry.source for entry in tournament.entries],
        skipped=[Skipped(*broken) for _, broken in sorted(tournament.broken.items())],
        command=tournament.command(plan, **extent),
        entry_hashes=[entry.digest for entry in tournament.entries],
        seal=tournament.seal,
    )


def gather(tournament: Tournament, plan: Plan, run_info: RunInfo, batches: Iterable[Batch], games: int) -> Results:
    settings, totals = tournament.settings, Totals.for_schedule(plan.schedule, tournament.settings.anchor)
    forfeited = 0
    with writing(settings.log) if settings.log else contextlib.nullcontext(id) as write:
        for batch in batches:
            assert batch.tally is not None
            write(batch.log)
            tournament.show(batch.incidents[:1] if settings.strict else batch.incidents, plan)
            if settings.strict and batch.incidents:
                forfeited = batch.incidents[0].game
                break  # a verdict, not a failure: its log is kept
            totals.add(batch)
            tournament.listener.advance(batch.tally.games)
    if forfeited:
        raise ForfeitError(f"--strict ends the run at the forfeit in game {forfeited}")
    return totals.results(run_info, ENGINE, RunSetup.of(tournament, plan, games))
