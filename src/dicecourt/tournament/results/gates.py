"""The results of `compare`, `test-bot` and `bench`."""

from dataclasses import dataclass, field

from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted


@dataclass(frozen=True)
class Comparison(Summarised):
    """The fields are the keys of `--format json`."""

    verdict: str
    passed: bool | None  # None if undecided
    game: str
    new: str
    old: str
    seed: str
    games: int
    forfeits: int  # by the new bot; any fails the gate
    score: float
    elo: float
    elo_low: float
    elo_high: float
    elo0: float
    elo1: float
    llr: float
    llr_low: float
    llr_high: float
    old_forfeits: int = 0  # by all the copies of the old bot
    # Times differ from call to call, so they have no part in whether two comparisons are equal.
    new_mean_time: float = field(default=0.0, compare=False)  # seconds a decision, on the clock
    old_mean_time: float = field(default=0.0, compare=False)
    max_slowdown: float | None = None  # percent; without it, the rest are None too
    new_cpu_time: float | None = field(default=None, compare=False)  # CPU seconds a decision
    old_cpu_time: float | None = field(default=None, compare=False)
    slowdown: float | None = field(default=None, compare=False)  # percent
    fast_enough: bool | None = None
    # Under --adjust-luck, when the test ran on these.
    adjusted_score: float | None = None
    adjusted_low: float | None = None
    adjusted_high: float | None = None
    adjusted_elo: float | None = None
    adjusted_elo_low: float | None = None
    adjusted_elo_high: float | None = None
    judge: str | None = None
    always_tied: bool = False  # the two entries differ, and yet tied every deal

    def __bool__(self) -> bool:
        return self.passed is True

    def _summary(self) -> Summary:
        gate = {True: "passed", False: "failed", None: "undecided"}[self.passed]
        elo = f"{self.elo:+.0f}", f"{self.elo_low:+.0f} to {self.elo_high:+.0f}"
        row = [self.verdict, f"{self.score:.3f}", *elo, f"{self.forfeits:,}", f"{self.old_forfeits:,}"]
        notes = (
            [] if self.slowdown is None else [f"CPU time {self.slowdown:+.0f}%, with {self.max_slowdown:g}% allowed"]
        )
        notes += warnings_about(self).values()
        if self.judge:
            ends = f"{self.adjusted_elo_low:+.0f} to {self.adjusted_elo_high:+.0f}"
            notes.append(f"tested without luck: score {self.adjusted_score:.3f}, elo {self.adjusted_elo:+.0f} ({ends})")
        return Summary(
            f"{self.game}: {self.new} against {self.old}, {counted(self.games, 'game')}, seed {self.seed}: {gate}",
            [["verdict", "score", "elo", "95%", "forfeits", "old's forfeits"], row],
            notes,
        )


def warnings_about(found: Comparison) -> dict[str, str]:
    """Return the warnings that go with a verdict, each by a short name."""
    warnings = {}
    if found.old_forfeits:
        times = counted(found.old_forfeits, "time")
        warnings["old forfeits"] = f"warning: {found.old} forfeited {times}, and those deals are left out"
    if found.always_tied:
        warnings["always tied"] = (
            f"warning: {found.new} and {found.old} differ, and yet tied every deal; "
            "if the change should alter play, both may be using the same code or data"
        )
    return warnings


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    detail: str
    command: str  # repeats the game that shows it


@dataclass(frozen=True)
class Likeness:
    name: str
    agreement: float  # the share of equal choices, leaving out those that were obvious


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
    label: str = ""  # if the organiser gave one
    plays_like: list[Likeness] = field(default_factory=list)  # only in a field

    def __bool__(self) -> bool:
        return self.fit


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
