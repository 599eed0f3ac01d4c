"""What a league adds to the results of a run."""

from dataclasses import dataclass

from dicecourt.tournament.results.standings import Results, Standing


@dataclass(frozen=True)
class LeagueResults(Results):
    played: int = 0  # of its games, those that this call had to play


@dataclass(frozen=True)
class LeagueCall:
    """How a league stood when one call of it had finished."""

    time: str  # ISO 8601, in UTC
    rounds: int
    played: int
    digest: str
    standings: list[Standing]
