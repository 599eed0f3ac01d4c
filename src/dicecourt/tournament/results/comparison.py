"""The result of `compare`."""

from dataclasses import dataclass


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
