"""The product's own rates, scaled by a calibration loop so that they compare across moments and machines."""

import gc
import platform
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from dicecourt.catalog import BUILT_IN
from dicecourt.core.bot import Bot
from dicecourt.core.game import Game
from dicecourt.core.state import ENGINE, State
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.roster import Roster
from dicecourt.execution.game_runner import GameRunner
from dicecourt.execution.jobs import Job, Plan
from dicecourt.referee.verdicts import Hearing
from dicecourt.scheduling.outcomes import Batch
from dicecourt.scheduling.schedule import Schedule
from dicecourt.support.documents import key_and_cause
from dicecourt.support.errors import DicecourtError
from dicecourt.transcripts.read.passages import Passage, text_passages
from dicecourt.transcripts.rulebook import Rulebook

Work = Callable[[], int]  # does the same thing each time, and says how many units that was
_SECONDS = 4.0
_FEWEST_ROUNDS = 3


class Baseline(msgspec.Struct):
    version: Literal[1]
    engine: str
    python: str
    scaled: Annotated[dict[str, Annotated[float, msgspec.Meta(gt=0)]], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Rate:
    name: str
    unit: str
    per_second: float  # of CPU time
    scaled: float  # units in the time of one calibration loop
    change: float | None  # percent, against the baseline
    regressed: bool


@dataclass(frozen=True)
class Benchmark:
    """The fields are the keys of `--format json`."""

    engine: str
    python: str
    passed: bool
    rates: list[Rate]

    def baseline(self) -> Baseline:
        return Baseline(1, self.engine, self.python, {rate.name: rate.scaled for rate in self.rates})


def read_baseline(path: str | Path) -> Baseline:
    try:
        return msgspec.json.decode(Path(path).read_bytes().decode("utf-8-sig"), type=Baseline)
    except msgspec.ValidationError as error:
        raise DicecourtError(f"{path}: not a baseline of version 1: {key_and_cause(error)}") from None
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise DicecourtError(f"{path}: not a baseline that `bench --save` wrote") from None


def measure(baseline: Baseline | None, tolerance: float) -> Benchmark:
    """Short timings of each kind of work in turn, each between two of the calibration loop; then the medians."""
    rulebook = Rulebook()
    games = [game() for game, origin in rulebook.catalog.games if origin == BUILT_IN]
    works = {(f"{game.name} {name}", unit): work for game in games for name, unit, work in _works(game, rulebook)}
    if baseline and not any(name in baseline.scaled for name, _ in works):
        raise DicecourtError("the baseline has none of the rates that this release measures")
    samples: dict[tuple[str, str], list[tuple[float, float]]] = {key: [] for key in works}
    end, rounds = time.process_time() + _SECONDS, 0
    gc.collect()
    while rounds < _FEWEST_ROUNDS or time.process_time() < end:
        rounds, before = rounds + 1, _rate_of(_calibrate)
        for key, work in works.items():
            rate, after = _rate_of(work), _rate_of(_calibrate)
            samples[key].append((rate, 2 * rate / (before + after)))
            before = after
    rates = []
    for (name, unit), taken in samples.items():
        per_second, scaled = map(statistics.median, zip(*taken, strict=True))
        old = baseline.scaled.get(name) if baseline else None
        change = None if old is None else round(100 * (scaled / old - 1), 1)
        rates.append(Rate(name, unit, round(per_second), round(scaled, 3), change, (change or 0) < -tolerance))
    return Benchmark(ENGINE, platform.python_version(), not any(rate.regressed for rate in rates), rates)


def _rate_of(work: Work) -> float:
    start = time.process_time()
    return work() / max(time.process_time() - start, 1e-9)


def _calibrate() -> int:
    """Branches, allocation and lookups in the interpreter and in its C library. It must never change."""
    counts: dict[str, int] = {}
    number, numbers = 1, []
    for _ in range(3000):
        number = number * 48271 % 2147483647
        numbers.append(number)
        word = str(number & 255)
        counts[word] = counts.get(word, 0) + 1
    numbers.sort()
    return 1


class _PythonRandom(Bot):
    def choose(self, view: Any) -> Any:
        return self.rng.choice(view.legal)


def _works(game: Game, rulebook: Rulebook) -> Iterator[tuple[str, str, Work]]:
    def games(bot: type[Bot], deals: int, log_form: str = "") -> Callable[[], Batch]:
        venue = GameRunner(Roster(game, (Entry("", bot=bot),) * 2))
        deals = deals if ENGINE == "compiled" else 1
        plan = Plan(Schedule(2, 2, seed=1), ("a", "b"), (0, 1), 1000, log_form)
        return partial(venue.play, plan, Job(range(deals), range(2 * deals)))

    random, greedy = (rulebook.catalog.bot(name, game.name) for name in ("random", "greedy"))
    yield "random", "decisions", partial(_decisions, games(random, 8))
    yield "random, logged", "decisions", partial(_decisions, games(random, 6, "text"))
    yield "greedy", "decisions", partial(_decisions, games(greedy, 25))
    yield "python bot", "decisions", partial(_decisions, games(_PythonRandom, 3))
    log = games(random, 3, "text")().log.decode()
    yield "check", "events", partial(_events, list(text_passages("", [log])), rulebook)
    yield "clone", "clones", partial(_clones, game.start(("a", "b")))


def _decisions(play: Callable[[], Batch]) -> int:
    tally = play().tally
    return tally.decisions if tally else 0


def _events(passages: list[Passage], rulebook: Rulebook) -> int:
    return sum(referee.events for passage in passages if (referee := Hearing(passage, rulebook).referee))


def _clones(state: State) -> int:
    count = 20_000 if ENGINE == "compiled" else 500
    for _ in range(count):
        state.clone()
    return count
