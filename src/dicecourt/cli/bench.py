"""The product's own rates, scaled by a calibration loop so that they compare across moments and machines."""

import gc
import os
import platform
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from dicecourt.core.action import Action
from dicecourt.core.bot import Bot
from dicecourt.core.engine.state import ENGINE
from dicecourt.core.game import Game
from dicecourt.core.state import State
from dicecourt.core.view import View
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.games.catalog import BUILT_IN
from dicecourt.referee.stream import CleanGames, GameStream
from dicecourt.referee.transcripts.passages import Block, Passage, text_passages
from dicecourt.referee.transcripts.rulebook import Rulebook
from dicecourt.reports.formats import as_json
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import BASELINE, check_outputs, replacing
from dicecourt.tournament.results.gates import Benchmark, Rate
from dicecourt.tournament.schedule.tables import Schedule
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.workers.game_runner import GameRunner
from dicecourt.tournament.workers.jobs import Job, Plan

Work = Callable[[], int]  # does the same thing each time, and says how many units that was
_SECONDS = 4.0
_FEWEST_ROUNDS = 3
_MAX_TRIES = 3  # a busy neighbour slows some kinds of work more than the calibration, but seldom for long


class Baseline(msgspec.Struct):
    version: Literal[1]
    engine: str
    python: str
    scaled: Annotated[dict[str, Annotated[float, msgspec.Meta(gt=0)]], msgspec.Meta(min_length=1)]


def bench(save: str | None, against: str | None, tolerance: float, notice: Callable[[str], None]) -> Benchmark:
    """Measure the rates, hold them to the baseline in `against`, and keep them as a baseline in `save`."""
    check_outputs([(save, BASELINE)])
    baseline = read_baseline(against) if against else None
    found = measure(baseline, tolerance)
    for _ in range(_MAX_TRIES - 1):
        if not found.passed:
            found = _retried(found, measure(baseline, tolerance))
    if baseline and (baseline.engine, baseline.python.split(".")[:2]) != (found.engine, found.python.split(".")[:2]):
        notice(f"warning: the baseline is from Python {baseline.python} and the {baseline.engine} engine")
    is_own_baseline = save and against and os.path.exists(save) and os.path.samefile(save, against)
    if save and (found.passed or not is_own_baseline):  # a failed gate must not become its own baseline
        scaled = {rate.name: rate.scaled for rate in found.rates}
        with replacing(save) as write:
            write(as_json(Baseline(1, found.engine, found.python, scaled)).encode() + b"\n")
    return found


def _retried(first: Benchmark, second: Benchmark) -> Benchmark:
    """Return the first benchmark, with the second's figure for each rate that had regressed."""
    rates = [again if rate.regressed else rate for rate, again in zip(first.rates, second.rates, strict=True)]
    return _benchmark_of(rates)


def read_baseline(path: str | Path) -> Baseline:
    try:
        return msgspec.json.decode(Path(path).read_bytes().decode("utf-8-sig"), type=Baseline)
    except msgspec.ValidationError as error:
        raise DicecourtError(f"{path}: not a baseline of version 1: {error}") from None
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise DicecourtError(f"{path}: not a baseline that `bench --save` wrote") from None


def measure(baseline: Baseline | None, tolerance: float) -> Benchmark:
    """Time each kind of work briefly and in turn, between two timings of the calibration loop. Return the medians."""
    rulebook = Rulebook()
    games = [game() for game, origin in rulebook.catalog.games if origin == BUILT_IN]
    works = {(f"{game.name} {name}", unit): work for game in games for name, unit, work in _works(game, rulebook)}
    if baseline and not any(name in baseline.scaled for name, _ in works):
        raise DicecourtError("the baseline has none of the rates that this release measures")
    samples: dict[tuple[str, str], list[tuple[float, float]]] = {key: [] for key in works}
    end = time.process_time() + _SECONDS
    rounds = 0
    gc.collect()
    while rounds < _FEWEST_ROUNDS or time.process_time() < end:
        rounds += 1
        before = _rate_of(_calibrate)
        for key, work in works.items():
            rate = _rate_of(work)
            after = _rate_of(_calibrate)
            samples[key].append((rate, 2 * rate / (before + after)))
            before = after
    rates = []
    for (name, unit), taken in samples.items():
        per_second, scaled = map(statistics.median, zip(*taken, strict=True))
        old = baseline.scaled.get(name) if baseline else None
        change = None if old is None else round(100 * (scaled / old - 1), 1)
        rates.append(Rate(name, unit, round(per_second), round(scaled, 3), change, (change or 0) < -tolerance))
    return _benchmark_of(rates)


def _benchmark_of(rates: list[Rate]) -> Benchmark:
    return Benchmark(ENGINE, platform.python_version(), not any(rate.regressed for rate in rates), rates)


def _rate_of(work: Work) -> float:
    start = time.process_time()
    return work() / max(time.process_time() - start, 1e-9)


def _calibrate() -> int:
    """Exercise branches, allocation and lookups in the interpreter and in its C library. This must never change."""
    counts: dict[str, int] = {}
    number = 1
    numbers = []
    for _ in range(3000):
        number = number * 48271 % 2147483647
        numbers.append(number)
        word = str(number & 255)
        counts[word] = counts.get(word, 0) + 1
    numbers.sort()
    return 1


class _PythonRandom(Bot):
    def choose(self, view: View) -> Action:
        return self.rng.choice(view.legal)


class _Reader(Bot):
    def choose(self, view: Any) -> Action:
        self.seen = view.decision, view.dice, view.tokens
        action: Action = self.rng.choice(view.legal)
        return action


class _LookingAhead(Bot):
    def choose(self, view: View) -> Action:
        state = view.sample(self.rng)

        def worth(action: Action) -> float:
            after = state.clone()
            after.apply(action)
            return (after.estimate() or after.scores)[view.seat]

        return max(view.legal, key=worth)


def _works(game: Game, rulebook: Rulebook) -> Iterator[tuple[str, str, Work]]:
    def games(bot: type[Bot], deals: int, log_form: str = "") -> Callable[[], Batch]:
        runner = GameRunner(Lineup(game, (Entry("", bot=bot),) * 2))
        deals = deals if ENGINE == "compiled" else 1
        plan = Plan(Schedule(2, 2, seed=1), ("a", "b"), (0, 1), 1000, log_form)
        return partial(runner.play, plan, Job(range(deals), range(2 * deals)))

    random, greedy = (rulebook.catalog.bot(name, game.name) for name in ("random", "greedy"))
    yield "random", "decisions", partial(_decisions, games(random, 8))
    yield "random, logged", "decisions", partial(_decisions, games(random, 6, "text"))
    yield "greedy", "decisions", partial(_decisions, games(greedy, 25))
    yield "python bot", "decisions", partial(_decisions, games(_PythonRandom, 3))
    yield "python bot, reading", "decisions", partial(_decisions, games(_Reader, 3))
    yield "python bot, looking ahead", "decisions", partial(_decisions, games(_LookingAhead, 1))
    log = games(random, 3, "text")().log.decode()
    yield "check", "events", partial(_events, list(text_passages("", [log])), GameStream(rulebook))
    yield "clone", "clones", partial(_clones, game.start(("a", "b")))


def _decisions(play: Callable[[], Batch]) -> int:
    tally = play().tally
    return tally.decisions if tally else 0


def _events(passages: list[Passage | Block], stream: GameStream) -> int:
    return sum(games.events for each in passages for games in stream.in_part(each) if isinstance(games, CleanGames))


def _clones(state: State) -> int:
    count = 20_000 if ENGINE == "compiled" else 500
    for _ in range(count):
        state.clone()
    return count
