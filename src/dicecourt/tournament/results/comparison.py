"""The result of `compare`."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Comparison:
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
