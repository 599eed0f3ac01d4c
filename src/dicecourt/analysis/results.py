"""What `analyse` finds. Costs, luck and chances are in points, of which a game has one."""

from dataclasses import dataclass, field

from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted


@dataclass(frozen=True)
class Step:
    """A decision, a roll, a card or a hand of cards."""

    file: str
    game: int
    line: int
    turn: int  # 0 in the set-up
    event: int  # the written event that it belongs to, from 1, as the replay page counts them
    player: str
    action: str
    chances: list[float]  # each seat's, after it
    swing: float  # the change in its player's chances
    cost: float | None = None  # for an unforced decision
    best: str | None = None  # if another action was better
    luck: float | None = None  # for a roll or card: its player's
    luck_by_seat: list[float] | None = None


@dataclass(frozen=True)
class GameAnalysis:
    file: str
    game: int
    names: list[str]
    result: str
    judge: str
    opening: list[float]  # each seat's chances before the first event
    luck: list[float]  # each seat's, from everyone's rolls and cards
    turning_points: list[Step]
    steps: list[Step]


@dataclass(frozen=True)
class PlayerAnalysis:
    name: str
    games: int
    decisions: int  # unforced
    error_rate: float | None  # None with no unforced decision
    luck: float  # a game
    worst_moves: list[Step]


@dataclass(frozen=True)
class Skipped:
    file: str
    game: int
    line: int
    illegal: bool
    reason: str


@dataclass(frozen=True)
class Analysis(Summarised):
    """`players` has the lowest error rate first."""

    depth: int
    players: list[PlayerAnalysis] = field(default_factory=list)
    games: list[GameAnalysis] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # what could not be read

    def _summary(self) -> Summary:
        return summary_of(self)


def summary_of(analysis: Analysis) -> Summary:
    rows = [["Player", "Games", "Decisions", "Error rate", "Luck a game"]]
    for each in analysis.players:
        rate = "" if each.error_rate is None else f"{each.error_rate:.4f}"
        rows.append([each.name, f"{each.games:,}", f"{each.decisions:,}", rate, f"{each.luck:+.3f}"])
    left_out = f"; {len(analysis.skipped):,} left out" if analysis.skipped else ""
    headline = f"{counted(len(analysis.games), 'game')} analysed at depth {analysis.depth}{left_out}"
    return Summary(headline, rows, problems_of(analysis))


def problems_of(analysis: Analysis) -> list[str]:
    skipped = [f"{each.file}:{each.line}: game {each.game} is left out: {each.reason}" for each in analysis.skipped]
    return [*skipped, *analysis.errors]
