"""Is a bot fit to enter? It plays at every table size, isolated, and then the same games again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from dicecourt.core.engine.player import REASONS
from dicecourt.entrants.entries.classes import entry_of_class
from dicecourt.entrants.entries.resolving import Resolver
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError, HostError
from dicecourt.support.processes import MEGABYTE
from dicecourt.tournament.field import with_roster
from dicecourt.tournament.formats import Format
from dicecourt.tournament.likeness import Answers, Exam
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.prepare import Run, can_seat, prepare
from dicecourt.tournament.results.gates import Examination, Finding
from dicecourt.tournament.schedule.outcomes import Thinking
from dicecourt.tournament.schedule.seeds import given_or_random
from dicecourt.tournament.schedule.tables import Schedule
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.settings import Settings
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.workers.bot_output import labelled
from dicecourt.tournament.workers.jobs import Executor, Job, Plan, play_job
from dicecourt.tournament.workers.pool import WorkerPool

_LINES_SHOWN = 5  # of what each bot of a field prints


@dataclass(frozen=True)
class _TestGames(Format):
    """Just as many games as were asked for, since nobody is ranked."""

    is_quiet: bool = False
    needs_transcripts = True

    def hosting(self, lineup: Lineup) -> Lineup:
        """Give a class a fork for its own process. A new interpreter would lack whatever its test has set up."""
        if lineup.entries and lineup.entries[0].is_class and not lineup.sandbox:
            lineup = replace(lineup, isolate=False, moved_out=frozenset([0]))
        return replace(lineup, is_quiet=self.is_quiet)

    def games(self, settings: Settings, schedule: Schedule, stored: Manifest | None, listener: Listener) -> int:
        assert settings.games
        return settings.games


class _SaysOnce:
    """Passes on each notice once, although every bot has a run of its own."""

    def __init__(self, listener: Listener) -> None:
        self.begin = listener.begin
        self.advance = listener.advance
        self.notice = cache(listener.notice)


class _Game(NamedTuple):
    plan: Plan
    number: int  # from 0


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


def examine_all(settings: Settings, listener: Listener) -> list[Examination]:
    """Examine each bot, with one seed. An entry that cannot be loaded is unfit, and does not stop the others."""
    listener = _SaysOnce(listener)
    catalog = Catalog(settings.plugins)
    game = catalog.game(settings.game).name
    settings, missing = with_roster(settings, catalog, game)
    seed = given_or_random(settings.seed)
    settings = replace(settings, seed=seed, roster=None, reference=[])
    # What is wrong with the settings must not be blamed on each entry.
    with prepare(replace(settings, bots=["random"] * (settings.players or 2)), _TestGames(), listener) as control:
        exam = Exam(control, catalog)
    labels = Resolver(game, catalog, Path(settings.folder), listener.notice).label_and_source

    def unfit(bot: str, check: str, cause: str) -> Examination:
        findings = [Finding(check, False, cause, "")]
        return Examination(bot, game, str(seed), False, [], 0, 0, 0, 0, 0, 0, False, findings)

    found = []
    answers: dict[str, Answers] = {}
    for bot in map(str, settings.bots):
        label = labels(bot)[0]
        try:
            sit = partial(_sit, exam, answers, label or bot)
            examination, printed = _examine(replace(settings, bots=[bot]), _TestGames(is_quiet=True), listener, sit)
            found.append(replace(examination, label=label))
            _show_first_lines(label or bot, printed, listener)
        except HostError:
            raise
        except DicecourtError as error:
            found.append(replace(unfit(bot, "loading", str(error)), label=label))
    alike = exam.likenesses(answers)
    found = [replace(each, plays_like=alike.get(each.label or each.bot, [])) for each in found]
    return found + [replace(unfit(label, "hand-in", "nothing was handed in"), label=label) for label in missing]


def _sit(exam: Exam, answers: dict[str, Answers], name: str, run: Run) -> None:
    answers[name] = exam.answers_of(run.lineup)


def _show_first_lines(label: str, printed: bytes, listener: Listener) -> None:
    if lines := printed.decode(errors="backslashreplace").splitlines():
        listener.notice(labelled(label, "\n".join(line[:200] for line in lines[:_LINES_SHOWN])))
    if len(lines) > _LINES_SHOWN:
        listener.notice(f"{label} printed more; test it alone to see that")


def examine(settings: Settings, listener: Listener) -> Examination:
    """Examine the one bot of these settings."""
    return _examine(settings, _TestGames(), _SaysOnce(listener))[0]


def _examine(
    settings: Settings, format: _TestGames, listener: Listener, then: Callable[[Run], None] | None = None
) -> tuple[Examination, bytes]:
    """Also return what the bot printed. `then` is called while the bot's files are at hand."""
    (bot,) = settings.bots
    seed = given_or_random(settings.seed)
    catalog = Catalog(settings.plugins)
    game = catalog.load_game(settings.game, settings.board, settings.options)
    game.check_playable()
    offered = [offer.cls.name for offer in catalog.bots if game.name in (offer.cls.games or ())]
    opponents = ["greedy" if "greedy" in offered else "random", "random"] * game.seats[-1]
    game.check_players(settings.players or game.seats[0])
    sizes = [settings.players] if settings.players else [size for size in game.seats if can_seat(game, size)]
    listener.begin(2 * (settings.games or 0) * len(sizes), seed)
    pairing = settings.pairing and "pairing" in settings.chosen  # each rotation of a deal would need its own process
    bots = [bot, *opponents[: sizes[-1] - 1]]
    table = replace(settings, bots=bots, players=None, seed=seed, isolate=True, pairing=pairing)
    with prepare(table, format, listener, catalog) as run:
        trials = _try_tables(run, sizes)
        if then:
            then(run)
    name = bot if isinstance(bot, str) else entry_of_class(bot).source
    printed = b"".join(trial.batch.prints.get(0, b"") for trial in trials)
    return _conclude(settings, name, game.name, seed, sizes, trials), printed


def _conclude(
    settings: Settings, bot: str, game: str, seed: int, sizes: list[int], trials: list[_Trial]
) -> Examination:
    slowest = max(trials, key=lambda trial: trial.thinking.longest)
    largest = max(trials, key=lambda trial: trial.thinking.memory)
    seconds = slowest.thinking.longest / 1e9
    megabytes = round(largest.thinking.memory / MEGABYTE, 1)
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


def _try_tables(run: Run, sizes: list[int]) -> list[_Trial]:
    """Play each table's games. No two tables have the same dice, so one copy of the bot can play at them all.

    In a real run a copy meets only one size of table. So if anything goes wrong, each table gets copies of its own.
    """
    count = run.manifest.games
    tables = []
    for at, size in enumerate(sizes):
        plan = _plan_for(run.plan, size)
        tables.append([_Game(plan, at * count * size + game) for game in range(count)])
    if len(tables) == 1:
        return _play_twice(run, run.executor, tables[0], "timeout")
    trials = _play_twice(run, run.executor, [game for table in tables for game in table], *REASONS)
    if all(trial.repeats and not trial.batch.incidents for trial in trials):
        return trials
    trials = []
    for table in tables:
        with WorkerPool(run.lineup, 1) as pool:
            trials += _play_twice(run, pool, table, "timeout")  # each further game could take as long
    return trials


def _plan_for(plan: Plan, seats: int) -> Plan:
    schedule = msgspec.structs.replace(plan.schedule, entrants=seats, seats=seats)
    return msgspec.structs.replace(plan, schedule=schedule, labels=plan.labels[:seats], entrants=plan.entrants[:seats])


def _play_twice(run: Run, executor: Executor, games: list[_Game], *ending: str) -> list[_Trial]:
    """Play these games, until there is a forfeit for one of the `ending` reasons."""
    played: list[Batch] = []
    for game in games:
        played.append(_play(run, executor, game))
        if any(incident.reason in ending for incident in played[-1].incidents):
            break
    # The second time is in a new process and backwards, so that whatever the bot keeps between games shows.
    with WorkerPool(run.lineup, 1) as pool:
        sound = [at for at in reversed(range(len(played))) if not played[at].incidents]
        again = {at: _play(run, pool, games[at]).log for at in sound}
    return [
        _Trial(batch, run.repeat_game(number + 1, len(plan.labels)), again.get(at, batch.log) == batch.log)
        for at, (batch, (plan, number)) in enumerate(zip(played, games, strict=False))
    ]


def _play(run: Run, executor: Executor, game: _Game) -> Batch:
    batch = play_job(executor, game.plan, Job.for_game(game.plan.schedule, game.number))
    run.listener.advance(1)
    return batch
