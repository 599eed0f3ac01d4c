"""Is a new bot stronger than an old one? Plays only until a sequential test can tell."""

import sys
from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.limits import SECOND
from dicecourt.tournament.formats import Format
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.playing import play
from dicecourt.tournament.prepare import Run, prepare
from dicecourt.tournament.results.adjusted import ADJUSTED_KEYS
from dicecourt.tournament.results.gates import Comparison, warnings_about
from dicecourt.tournament.results.standings import Results
from dicecourt.tournament.schedule import outcomes
from dicecourt.tournament.schedule.outcomes import OUTCOME, Thinking, add_thinking
from dicecourt.tournament.schedule.tables import Schedule, rotated
from dicecourt.tournament.schedule.tally import Batch, adjusted_deals, unit
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.statistics.intervals import Estimate, elo_interval, finite_elo, score_interval
from dicecourt.tournament.statistics.sequential import AMPLE_DEALS, SequentialTest, SlowdownTest
from dicecourt.tournament.workers.jobs import Job, play_job
from dicecourt.tournament.workers.pool import WorkerPool

_MIN_SPOILED_DEALS = 10  # with this many, and nine in ten of all, OLD forfeits too often to be compared with


def play_comparison(settings: Settings, listener: Listener) -> tuple[Comparison, Results]:
    """Play the new bot against the old, in a run that the sequential test ends."""
    new, old = settings.bots
    seats = settings.players or 2
    max_deals = max(1, settings.max_games // seats)
    settings = replace(
        settings, bots=[new, *[old] * max(seats - 1, 1)], players=seats, mirror=True, games=max_deals * seats
    )
    trial = _Trial(settings, seats, max_deals)
    with prepare(settings, trial, listener) as run:
        results = play(run)
        timing = None
        if settings.max_slowdown is not None and trial.deals and not trial.forfeits:
            timing = _time_bots(run, settings.max_slowdown, max_deals)

    test = trial.test
    forfeits = trial.forfeits or int(bool(timing and timing.new_forfeited))
    passed = False if forfeits else trial.passed
    verdicts = {True: "no worse", False: "worse"} if settings.no_worse else {True: "stronger", False: "not stronger"}
    verdict = "undecided" if passed is None else verdicts[passed]
    if timing and passed is not False and not timing.passed:
        passed = timing.passed
        verdict = "undecided" if timing.passed is None else "too slow"
    cpu = timing.times if timing else None
    comparison = Comparison(
        verdict,
        passed,
        results.game,
        run.plan.labels[0],
        run.plan.labels[1],
        results.seed,
        results.games,
        forfeits,
        score_interval(trial.deals).value,
        *elo_interval(trial.deals, seats),
        *settings.elo_bounds,
        test.llr,
        test.lower,
        test.upper,
        old_forfeits=trial.old_forfeits,
        new_mean_time=_mean_time([each for entrant, each in trial.thinking.items() if entrant == 0]),
        old_mean_time=_mean_time([each for entrant, each in trial.thinking.items() if entrant != 0]),
        max_slowdown=settings.max_slowdown,
        new_cpu_time=cpu[0] if cpu else None,
        old_cpu_time=cpu[1] if cpu else None,
        slowdown=100 * (cpu[0] / cpu[1] - 1) if cpu else None,
        fast_enough=timing.passed if timing else None,
        always_tied=_are_different(*run.lineup.entries[:2]) and set(trial.deals) == {1 / seats},
        **_adjusted(results, run.plan.labels[0], seats),
    )
    if comparison.always_tied:  # the formats that programs read have only the key
        listener.notice(warnings_about(comparison)["always tied"])
    return comparison, results


def _are_different(new: Entry, old: Entry) -> bool:
    return new.digest != old.digest or new.data_hashes() != old.data_hashes()


def _adjusted(results: Results, new: str, seats: int) -> dict[str, Any]:
    if not (results.setup and results.setup.judge):
        return {}
    row = next(row for row in results.standings if row.name == new)
    score = Estimate(*[getattr(row, key) for key in ADJUSTED_KEYS[:3]])
    figures = *score, *finite_elo(score, results.games // seats, seats)
    return {**dict(zip(ADJUSTED_KEYS, figures, strict=True)), "judge": results.setup.judge}


def _mean_time(clocks: list[Thinking]) -> float:
    return sum(each.nanoseconds for each in clocks) / max(1, sum(each.decisions for each in clocks)) / SECOND


class _Trial(Format):
    """A run that the sequential test ends. It reads the deals in order, so their batches cannot sway the verdict.

    A deal in which the old bot forfeited says nothing of the new one's strength, and is left out.
    """

    def __init__(self, settings: Settings, seats: int, max_deals: int) -> None:
        self.table = Schedule(seats, seats, 0)  # who sits where does not depend on the seed
        self.max_deals = max_deals
        self.test = SequentialTest(*settings.elo_bounds, settings.alpha, settings.beta, seats)
        self.deals: Counter[float] = Counter()  # by plain points a game
        self.passed: bool | None = None
        self.forfeits = self.old_forfeits = self.spoiled_deals = 0
        self.thinking: dict[int, Thinking] = {}

    def last_deal(self, batch: Batch) -> int | None:
        """Count the batch's deals, as far as the one that settles the matter."""
        seats = self.table.seats
        add_thinking(self.thinking, batch.thinking)
        played = OUTCOME.iter_unpack(batch.outcomes)
        adjusted = adjusted_deals(self.table.seatings(batch.deals), batch.outcomes, batch.luck)
        for deal in batch.deals:
            seating = self.table.seating(deal)
            points = 0
            old_forfeits = self.old_forfeits
            for rotation in range(seats):
                ending = next(played)[0]
                seat = rotated(seating, rotation).index(0)
                points += outcomes.shares(ending, seats)[seat]
                for forfeiter in outcomes.forfeits_in(ending):
                    if forfeiter == seat:
                        self.forfeits += 1
                    else:
                        self.old_forfeits += 1
            score = points / (outcomes.point(seats) * seats)
            adjusted_score = next(adjusted)[0] / (unit(seats) * seats) if batch.luck else None
            if self.old_forfeits > old_forfeits:
                self.spoiled_deals += 1
            else:
                self.deals[score] += 1
                self.passed = self.test.add(score) if adjusted_score is None else self.test.add_adjusted(adjusted_score)
            is_hopeless = self.spoiled_deals >= max(_MIN_SPOILED_DEALS, 0.9 * (deal + 1))
            if self.forfeits or self.passed is not None or is_hopeless or deal + 1 == self.max_deals:
                return deal
        return None


class _Timing(NamedTuple):
    passed: bool | None
    times: tuple[float, float] | None  # the new and the old bot's CPU seconds a decision
    new_forfeited: bool = False


def _time_bots(run: Run, limit: float, max_deals: int) -> _Timing:
    """Time the two bots in turns, so that whatever else the machine does falls on both.

    Each has a process of its own, since only then is there no doubt whose a thread or a helper process is.
    """
    plan = msgspec.structs.replace(run.plan, log_form="", meters_cpu=True)
    if sys.platform != "linux":
        run.listener.notice(
            "warning: this system does not count the CPU time of a bot's processes once they have ended"
        )
    test = SlowdownTest(limit)
    passed = None
    with WorkerPool(replace(run.lineup, moved_out=frozenset(run.plan.entrants)), 1) as pool:
        is_warm = False  # the deal after a start or a forfeit pays for imports and caches
        for deal in range(min(max_deals + 1, 3 * AMPLE_DEALS)):
            deals = range(deal, deal + 1)
            batch = play_job(pool, plan, Job(deals, range(plan.schedule.seats), list(plan.schedule.seatings(deals))))
            run.show(batch.incidents)
            if any(incident.entrant == 0 for incident in batch.incidents):
                return _Timing(False, test.times, new_forfeited=True)
            if is_warm and not batch.incidents:
                new = [usage for usage in batch.cpu if usage[0] == 0]
                old = [usage for usage in batch.cpu if usage[0] != 0]
                if (passed := test.add(_usage(new), _usage(old))) is not None:
                    break
            is_warm = not batch.incidents
    return _Timing(passed, test.times)


def _usage(seats: list[tuple[int, int, int]]) -> tuple[float, int]:
    return sum(used for _, used, _ in seats) / SECOND, sum(decisions for _, _, decisions in seats)
