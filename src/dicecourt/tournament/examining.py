"""Is a bot fit to enter? It plays at every table size, isolated, and then the same games again."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from dicecourt.core.processes import MEGABYTE
from dicecourt.tournament.commands import repeat_command
from dicecourt.tournament.crew import Crew
from dicecourt.tournament.jobs import Job, Plan, play_job
from dicecourt.tournament.outcomes import Batch, Thinking
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.tournament import Listener, Tournament


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    detail: str
    command: str  # repeats the game that shows it


@dataclass(frozen=True)
class Examination:
    """The fields are the keys of `--format json`."""

    bot: str
    game: str
    seed: str
    fit: bool
    table_sizes: list[int]
    games: int
    crashes: int
    illegal: int
    timeouts: int
    slowest_move: float  # seconds
    memory: float  # MB
    repeatable: bool
    findings: list[Finding]


@dataclass(frozen=True)
class _Trial:
    batch: Batch
    command: str
    repeats: bool

    @property
    def thinking(self) -> Thinking:
        return self.batch.thinking.get(0, Thinking())

    @property
    def forfeit(self) -> str:
        return next((incident.reason for incident in self.batch.incidents if incident.entrant == 0), "")


def examine(game: str, bot: str, games: int, listener: Listener, **given: Any) -> Examination:
    seed = given.pop("seed", None)
    seed = secrets.randbits(128) if seed is None else seed
    first = Tournament(replace(Settings(game, [bot, "random"], games, **given), isolate=True), listener)
    has_greedy = any(
        offer.cls.name == "greedy" and first.game.name in (offer.cls.games or ()) for offer in first.catalog.bots
    )
    opponents = ["greedy" if has_greedy else "random", "random"] * first.game.seats[-1]
    first.game.check_players(first.game.seats[0])
    sizes = [size for size in first.game.seats if first.can_seat(size)]
    listener.begin(2 * games * len(sizes), seed)
    trials: list[_Trial] = []
    for size in sizes:
        tournament = Tournament(replace(first.settings, bots=[bot, *opponents[: size - 1]]), listener, first.catalog)
        trials += _try_table(tournament, seed, games)
    slowest = max(trials, key=lambda trial: trial.thinking.longest)
    largest = max(trials, key=lambda trial: trial.thinking.memory)
    wayward = [trial for trial in trials if not trial.repeats]
    failed = {
        reason: [trial for trial in trials if trial.forfeit == reason] for reason in ("crash", "illegal", "timeout")
    }
    seconds, megabytes = slowest.thinking.longest / 1e9, round(largest.thinking.memory / MEGABYTE, 1)
    findings = [
        *map(_forfeits, ("crashes", "illegal answers", "timeouts"), failed.values()),
        Finding("slowest move", True, f"{seconds:.3g} s of {first.settings.move_time:g}", slowest.command),
        Finding(
            "memory",
            megabytes <= first.settings.memory,
            f"{megabytes:g} MB of {first.settings.memory}",
            largest.command,
        ),
        Finding(
            "same seed, same play",
            not wayward,
            f"{len(wayward)} games differ; use self.rng, and keep nothing between games" if wayward else "yes",
            wayward[0].command if wayward else "",
        ),
    ]
    fit, counts = all(finding.passed for finding in findings), [len(found) for found in failed.values()]
    return Examination(
        bot,
        first.game.name,
        str(seed),
        fit,
        sizes,
        len(trials),
        counts[0],
        counts[1],
        counts[2],
        seconds,
        megabytes,
        not wayward,
        findings,
    )


def _forfeits(check: str, trials: list[_Trial]) -> Finding:
    if not trials:
        return Finding(check, True, "none", "")
    return Finding(check, False, f"{len(trials)}, the first: {trials[0].batch.incidents[0].detail}", trials[0].command)


def _try_table(tournament: Tournament, seed: int, games: int) -> list[_Trial]:
    played: list[Batch] = []
    with tournament.crew() as crew:
        plan = tournament.plan(seed, "text")
        while len(played) < games and not any(
            each.reason == "timeout" for batch in played[-1:] for each in batch.incidents
        ):
            played.append(_play(crew, plan, len(played), tournament.listener))
    # In a new process and backwards, so that whatever the bot keeps between games shows.
    with Crew(tournament.roster, 1) as crew:
        sound = [game for game in reversed(range(len(played))) if not played[game].incidents]
        again = {game: _play(crew, plan, game, tournament.listener).log for game in sound}
    return [
        _Trial(
            batch,
            repeat_command(tournament.settings, seed=seed, only=game + 1),
            again.get(game, batch.log) == batch.log,
        )
        for game, batch in enumerate(played)
    ]


def _play(crew: Crew, plan: Plan, game: int, listener: Listener) -> Batch:
    batch = play_job(crew, plan, Job.for_game(plan.schedule, game))
    listener.advance(1)
    return batch
