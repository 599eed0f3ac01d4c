"""Is a bot fit to enter? It plays at every table size, isolated, and then the same games again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dicecourt.results.gates import Examination, Finding
from dicecourt.schedule.outcomes import Thinking
from dicecourt.schedule.seeds import given_or_random
from dicecourt.schedule.tally import Batch
from dicecourt.support.errors import DicecourtError, HostError
from dicecourt.support.processes import MEGABYTE
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.setup import Tournament
from dicecourt.workers.jobs import Job, Plan, play_job
from dicecourt.workers.pool import WorkerPool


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


def examine_all(game: str, bots: Sequence[str], games: int, listener: Listener, **given: Any) -> list[Examination]:
    """With one seed. An entry that cannot be loaded is unfit, and does not stop the others."""
    given["seed"] = seed = given_or_random(given.get("seed"))
    # What is wrong with the settings must not be blamed on each entry.
    control = Tournament(Settings(game, ["random", "random"], games, **given), listener)
    with control.worker_pool():
        pass
    found = []
    for bot in bots:
        try:
            found.append(examine(game, bot, games, listener, **given))
        except HostError:
            raise
        except DicecourtError as error:
            findings = [Finding("loading", False, str(error), "")]
            found.append(Examination(bot, control.game.name, str(seed), False, [], 0, 0, 0, 0, 0, 0, False, findings))
    return found


def examine(game: str, bot: str, games: int, listener: Listener, **given: Any) -> Examination:
    seed, players = given_or_random(given.pop("seed", None)), given.pop("players", None)
    first = Tournament(replace(Settings(game, [bot, "random"], games, **given), isolate=True), listener)
    offered = [offer.cls.name for offer in first.catalog.bots if first.game.name in (offer.cls.games or ())]
    opponents = ["greedy" if "greedy" in offered else "random", "random"] * first.game.seats[-1]
    first.game.check_players(first.game.seats[0] if players is None else players)
    sizes = [players] if players else [size for size in first.game.seats if first.can_seat(size)]
    listener.begin(2 * games * len(sizes), seed)
    trials: list[_Trial] = []
    for size in sizes:
        tournament = Tournament(replace(first.settings, bots=[bot, *opponents[: size - 1]]), listener, first.catalog)
        trials += _try_table(tournament, seed, games)
    return _conclude(first.settings, bot, first.game.name, seed, sizes, trials)


def _conclude(
    settings: Settings, bot: str, game: str, seed: int, sizes: list[int], trials: list[_Trial]
) -> Examination:
    slowest = max(trials, key=lambda trial: trial.thinking.longest)
    largest = max(trials, key=lambda trial: trial.thinking.memory)
    seconds, megabytes = slowest.thinking.longest / 1e9, round(largest.thinking.memory / MEGABYTE, 1)
    failed = [[trial for trial in trials if trial.forfeit == reason] for reason in ("crash", "illegal", "timeout")]
    findings = [
        *map(_forfeits, ("crashes", "illegal answers", "timeouts"), failed),
        Finding("slowest move", True, f"{seconds:.3g} s of {settings.move_time:g}", slowest.command),
        Finding("memory", megabytes <= settings.memory, f"{megabytes:g} MB of {settings.memory}", largest.command),
        _repeatability([trial for trial in trials if not trial.repeats]),
    ]
    return Examination(
        bot=bot,
        game=game,
        seed=str(seed),
        fit=all(finding.passed for finding in findings),
        table_sizes=sizes,
        games=len(trials),
        crashes=len(failed[0]),
        illegal=len(failed[1]),
        timeouts=len(failed[2]),
        slowest_move=seconds,
        memory=megabytes,
        repeatable=all(trial.repeats for trial in trials),
        findings=findings,
    )


def _repeatability(differing: list[_Trial]) -> Finding:
    if not differing:
        return Finding("same seed, same play", True, "yes", "")
    detail = f"{len(differing)} games differ; use self.rng, and keep nothing between games"
    return Finding("same seed, same play", False, detail, differing[0].command)


def _forfeits(check: str, trials: list[_Trial]) -> Finding:
    if not trials:
        return Finding(check, True, "none", "")
    return Finding(check, False, f"{len(trials)}, the first: {trials[0].batch.incidents[0].detail}", trials[0].command)


def _try_table(tournament: Tournament, seed: int, games: int) -> list[_Trial]:
    played: list[Batch] = []
    with tournament.worker_pool() as pool:
        plan = tournament.plan(seed, "text")
        for game in range(games):
            played.append(_play(pool, plan, game, tournament.listener))
            if any(incident.reason == "timeout" for incident in played[-1].incidents):
                break  # each further game could take as long
    # In a new process and backwards, so that whatever the bot keeps between games shows.
    with WorkerPool(tournament.lineup, 1) as pool:
        sound = [game for game in reversed(range(len(played))) if not played[game].incidents]
        again = {game: _play(pool, plan, game, tournament.listener).log for game in sound}
    commands = [tournament.command(plan, only=game + 1) for game in range(len(played))]
    return [_Trial(batch, commands[game], again.get(game, batch.log) == batch.log) for game, batch in enumerate(played)]


def _play(pool: WorkerPool, plan: Plan, game: int, listener: Listener) -> Batch:
    batch = play_job(pool, plan, Job.for_game(plan.schedule, game))
    listener.advance(1)
    return batch
