"""One entrant's row of the standings. Its fields are keys of the JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Standing:
    """One entrant's results."""

    name: str
    source: str
    games: int
    wins: int
    draws: int
    forfeits: int
    score: float  # points a game
    score_low: float
    score_high: float
    elo: float
    elo_low: float
    elo_high: float
    mean_time: float  # seconds a decision
    longest_time: float
    forfeit_reasons: dict[str, int]
    entry_hash: str = ""  # empty in a run that release 1.0 stored
    rank: int | None = 0  # from 1; those who tie share one, and the next is skipped. None for a reference bot
    # With the luck taken out, under --adjust-luck.
    adjusted_score: float | None = None
    adjusted_low: float | None = None
    adjusted_high: float | None = None
    adjusted_elo: float | None = None
    adjusted_elo_low: float | None = None
    adjusted_elo_high: float | None = None
    rival_forfeits: int | None = None  # games whose point it shared because of one. Release 1.1 did not count them
    mean_cpu_time: float | None = None  # as `mean_time`, but hardly swayed by load. Release 1.1 did not store it
    # Its true place is within these, 95 times in 100. None for a reference bot, and up to release 1.2.
    rank_low: int | None = None
    rank_high: int | None = None

    @property
    def losses(self) -> int:
        """The games that a rival won by play. Its own forfeits are not among them."""
        return self.games - self.wins - self.draws - self.forfeits - (self.rival_forfeits or 0)
