"""What a league adds to the results of a run."""

from dataclasses import dataclass

from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted
from dicecourt.tournament.results.standings import Results, Standing, summary_rows


@dataclass(frozen=True)
class LeagueResults(Results):
    played: int = 0  # of its games, those that this call had to play


@dataclass(frozen=True)
class LeagueCall(Summarised):
    """How a league stood when one call of it had finished."""

    time: str  # ISO 8601, in UTC
    rounds: int
    played: int
    digest: str
    standings: list[Standing]

    def _summary(self) -> Summary:
        headline = f"{self.time}: {counted(self.rounds, 'round')}, {counted(self.played, 'game')} played by this call"
        return Summary(headline, summary_rows(self.standings))
