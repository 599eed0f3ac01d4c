"""The result of `test-bot`."""

from dataclasses import dataclass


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
