"""The result of `bench`."""

from dataclasses import dataclass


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
