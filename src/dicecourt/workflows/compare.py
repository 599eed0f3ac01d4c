"""Is a new bot stronger than an old one? Plays only until a sequential test can tell."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from dicecourt.entries.resolving import Entrant
from dicecourt.hosting.limits import SECOND
from dicecourt.results.adjusted import ADJUSTED_KEYS
from dicecourt.results.gates import Comparison
from dicecourt.results.standings import Results
from dicecourt.schedule import outcomes
from dicecourt.schedule.outcomes import OUTCOME, Thinking, add_thinking
from dicecourt.schedule.tables import rotated
from dicecourt.schedule.tally import Batch, Tally, adjusted_deals, unit
from dicecourt.statistics.adjusted import adjusted_elo
from dicecourt.statistics.intervals import Estimate, elo_interval, score_interval
from dicecourt.statistics.sequential import SequentialTest
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Paths, is_stream
from dicecourt.tournament.listener import Listener, WarningListener
from dicecourt.tournament.settings import OnForfeit, Settings
from dicecourt.tournament.setup import Tournament
from dicecourt.tournament.slowdown import Timing, time_bots
from dicecourt.transcripts.write.run_log import games_in_log
from dicecourt.workers.jobs import Plan
from dicecourt.workflows.run import run


@dataclass(frozen=True)
class Gate:
    elo0: float | None = None  # default: 0, or -10 with `no_worse`
    elo1: float | None = None  # default: 10, or 0
    alpha: float = 0.05
    beta: float = 0.05
    max_games: int = 100_000
    no_worse: bool = False
    max_slowdown: float | None = None  # percent

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = (-10, 0) if self.no_worse else (0, 10)
        return low if self.elo0 is None else self.elo0, high if self.elo1 is None else self.elo1

    def __post_init__(self) -> None:
        if not -2000 <= self.bounds[0] < self.bounds[1] <= 2000:
            raise DicecourtError("--elo0 must be below --elo1, and both within -2000 to 2000")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise DicecourtError("--alpha and --beta lie between 0 and 0.5")
        if not 1 <= self.max_games <= 10**12:
            raise DicecourtError(f"--max-games takes a whole number from 1, not {self.max_games}")
        if self.max_slowdown is not None and not 0 <= self.max_slowdown < math.inf:
            raise DicecourtError(f"--max-slowdown takes a percentage from 0, not {self.max_slowdown:g}")


def compare_bots(
    game: str,
    new: Entrant,
    old: Entrant,
    *,
    elo0: float | None = None,
    elo1: float | None = None,
    no_worse: bool = Gate.no_worse,
    alpha: float = Gate.alpha,
    beta: float = Gate.beta,
    max_games: int = Gate.max_games,
    max_slowdown: float | None = None,
    log: str | Path | None = None,
    html: str | Path | None = None,
    out: str | Path | None = None,
    seed: int | None = None,
    players: int | None = None,
    jobs: int | None = None,
    board: str | Path | None = None,
    options: Mapping[str, int | str] | None = None,
    max_turns: int = Settings.max_turns,
    plugins: Paths = (),
    pairing: bool = Settings.pairing,
    on_forfeit: OnForfeit = Settings.on_forfeit,
    move_time: float = Settings.move_time,
    game_time: float = Settings.game_time,
    load_time: float = Settings.load_time,
    memory: int = Settings.memory,
    isolate: bool = Settings.isolate,
    sandbox: bool = Settings.sandbox,
    folder: str | Path = Settings.folder,
    adjust_luck: bool = Settings.adjust_luck,
) -> Comparison:
    """Play two bots until it is clear whether the new one is stronger, as `dicecourt compare` does.

    :param game: The game's name.
    :param new: The bot on trial, named as on the command line, a subclass of `Bot`, or `(class, {parameters})`.
    :param old: The bot to beat, likewise.
    :param elo0: `new` fails if it is no better than this. Default: 0, or -10 with `no_worse`.
    :param elo1: `new` passes if it is at least this much better. Default: 10, or 0 with `no_worse`.
    :param no_worse: Ask only that `new` is no worse, which an unchanged bot passes.
    :param alpha: The chance of passing at `elo0`.
    :param beta: The chance of failing at `elo1`.
    :param max_games: Give up, undecided, after this many.
    :param max_slowdown: Also fail if `new` takes over this many percent more CPU time for a decision.
    :param log: A file for every transcript; `.gz` compresses, and `.jsonl` picks that form.
    :param html: A file for the standings as a page.
    :param out: A folder to store the games in. The same call again resumes.
    :param seed: Makes the comparison repeatable. Default: as stored in `out`, else 128 random bits.
    :param players: Seats at the table, of which `old` takes all but one. Default: 2.
    :param jobs: Worker processes. Default: one for each core.
    :param board: A board's name or file.
    :param options: The game's options, as for `--set`.
    :param max_turns: Turns after which a game is drawn.
    :param plugins: A folder of plugins, or several.
    :param pairing: Play each seed once for every rotation of the seats.
    :param on_forfeit: `share` ends the game; with `play-on` a built-in bot finishes that seat.
    :param move_time: Seconds for one decision.
    :param game_time: Seconds for all of a bot's decisions in a game.
    :param load_time: Seconds for a bot to start.
    :param memory: Megabytes for each bot.
    :param isolate: Give each bot a process of its own.
    :param sandbox: Isolate each bot, and take away files and network.
    :param folder: What the bots' paths are relative to, and where programs run.
    :param adjust_luck: Run the test on scores with the luck of the rolls and cards taken out.
    """
    gate = Gate(
        elo0=elo0, elo1=elo1, no_worse=no_worse, alpha=alpha, beta=beta, max_games=max_games, max_slowdown=max_slowdown
    )
    settings = Settings.from_keywords(locals() | {"bots": [new, old], "players": players or None})
    return compare(settings, gate, WarningListener())


def compare(settings: Settings, gate: Gate, listener: Listener, config: str | None = None) -> Comparison:
    """The settings' two bots are the new and the old. It is a run that the sequential test ends."""
    (new, old), seats = settings.bots, settings.players or 2
    bots, games = [new, *[old] * max(seats - 1, 1)], max(1, gate.max_games // seats) * seats
    settings = replace(settings, bots=bots, players=seats, mirror=True, games=games)
    trial = _Trial(gate, seats)
    results = run(settings, listener, config, until=trial.until_verdict)
    test, timing = trial.test, trial.timing
    forfeits = trial.forfeits or int(bool(timing and timing.new_forfeited))
    passed = False if forfeits else trial.passed
    verdicts = {True: "no worse", False: "worse"} if gate.no_worse else {True: "stronger", False: "not stronger"}
    verdict = "undecided" if passed is None else verdicts[passed]
    if timing and passed is not False and not timing.passed:
        passed, verdict = timing.passed, "undecided" if timing.passed is None else "too slow"
    cpu = timing.times if timing else None
    comparison = Comparison(
        verdict,
        passed,
        results.game,
        trial.labels[0],
        trial.labels[1],
        results.seed,
        results.games,
        forfeits,
        score_interval(trial.deals).value,
        *elo_interval(trial.deals, seats),
        *gate.bounds,
        test.llr,
        test.lower,
        test.upper,
        old_forfeits=trial.old_forfeits,
        new_mean_time=_mean_time([each for entrant, each in trial.thinking.items() if entrant == 0]),
        old_mean_time=_mean_time([each for entrant, each in trial.thinking.items() if entrant != 0]),
        max_slowdown=gate.max_slowdown,
        new_cpu_time=cpu[0] if cpu else None,
        old_cpu_time=cpu[1] if cpu else None,
        slowdown=100 * (cpu[0] / cpu[1] - 1) if cpu else None,
        fast_enough=timing.passed if timing else None,
        **_adjusted(results, trial.labels[0], seats),
    )
    if settings.html and not is_stream(settings.html):  # the run's page, now with the verdict
        from dicecourt.reports.pages.standings import write_page

        write_page(results, settings.html, comparison=comparison)
    return comparison


def _adjusted(results: Results, new: str, seats: int) -> dict[str, Any]:
    if not (results.setup and results.setup.judge):
        return {}
    row = next(row for row in results.standings if row.name == new)
    score = Estimate(*[getattr(row, key) for key in ADJUSTED_KEYS[:3]])
    figures = *score, *adjusted_elo(score, results.games // seats, seats)
    return {**dict(zip(ADJUSTED_KEYS, figures, strict=True)), "judge": results.setup.judge}


def _mean_time(clocks: list[Thinking]) -> float:
    return sum(each.nanoseconds for each in clocks) / max(1, sum(each.decisions for each in clocks)) / SECOND


class _Trial:
    """Reads the deals in order, so the verdict does not depend on how they were batched or stored."""

    def __init__(self, gate: Gate, seats: int) -> None:
        self.gate, self.seats = gate, seats
        self.test = SequentialTest(*gate.bounds, gate.alpha, gate.beta, seats)
        self.deals: Counter[float] = Counter()  # by plain points a game
        self.passed: bool | None = None
        self.forfeits = self.old_forfeits = 0
        self.thinking: dict[int, Thinking] = {}
        self.timing: Timing | None = None
        self.labels: tuple[str, ...] = ()

    def until_verdict(self, tournament: Tournament, plan: Plan, batches: Iterable[Batch]) -> Iterator[Batch]:
        self.labels, most_deals = plan.labels, max(1, self.gate.max_games // self.seats)
        for batch in batches:
            add_thinking(self.thinking, batch.thinking)
            last = next((deal for deal in self._judge(plan, batch) if self._is_over or deal + 1 == most_deals), None)
            yield batch if last is None else _up_to(batch, last, plan)
            if last is not None:
                break
        if self.gate.max_slowdown is not None and not self.forfeits:
            self.timing = time_bots(tournament, plan, self.gate.max_slowdown, most_deals)

    @property
    def _is_over(self) -> bool:
        return self.forfeits > 0 or self.passed is not None

    def _judge(self, plan: Plan, batch: Batch) -> Iterator[int]:
        """Each deal, once it has been counted."""
        played, seats = OUTCOME.iter_unpack(batch.outcomes), self.seats
        adjusted = adjusted_deals(plan.schedule.seatings(batch.deals), batch.outcomes, batch.luck)
        for deal in batch.deals:
            seating, points = plan.schedule.seating(deal), 0
            for rotation in range(seats):
                ending, seat = next(played)[0], rotated(seating, rotation).index(0)
                points += outcomes.shares(ending, seats)[seat]
                forfeiters = outcomes.forfeits_in(ending)
                self.forfeits += seat in forfeiters
                self.old_forfeits += len(forfeiters) - (seat in forfeiters)
            score = points / (outcomes.point(seats) * seats)
            self.deals[score] += 1
            if plan.judge:
                self.passed = self.test.add_adjusted(next(adjusted)[0] / (unit(seats) * seats))
            else:
                self.passed = self.test.add(score)
            yield deal


def _up_to(batch: Batch, last: int, plan: Plan) -> Batch:
    """Without the deals after `last`."""
    deals, seats = range(batch.deals.start, last + 1), plan.schedule.seats
    packed = batch.outcomes[: len(deals) * seats * OUTCOME.size]
    luck = batch.luck[: len(deals) * seats**2]
    return msgspec.structs.replace(
        batch,
        deals=deals,
        outcomes=packed,
        log=b"".join(games_in_log(batch.log)[: len(deals) * seats]),
        incidents=[each for each in batch.incidents if each.game <= deals.stop * seats],
        tally=Tally.of(seats, deals, plan.schedule.seatings(deals), packed, luck),
        luck=luck,
    )
