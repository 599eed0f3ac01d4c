"""What `analyse` finds, and its totals by player. Costs, luck and chances are in points, and a game is worth one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dicecourt.support.errors import DicecourtError
from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted, fold


@dataclass(frozen=True)
class Step:
    """A decision, a roll, a card, a hand of cards or a change."""

    file: str
    game: int
    line: int
    turn: int  # 0 in the set-up
    event: int  # the written event that it belongs to, from 1, as the replay page counts them
    player: str
    action: str
    chances: list[float]  # each seat's chances after this step
    swing: float  # the change in its player's chances
    cost: float | None = None  # for an unforced decision
    best: str | None = None  # if another action was better
    luck: float | None = None  # for a roll or card, the luck of its player
    luck_by_seat: list[float] | None = None
    ruled: bool = False  # it broke a rule and stood, so it has neither a cost nor luck


@dataclass(frozen=True)
class GameAnalysis:
    file: str
    game: int
    names: list[str]
    result: str
    judge: str
    opening: list[float]  # each seat's chances before the first event
    luck: list[float]  # each seat's luck, from everyone's rolls and cards
    turning_points: list[Step]
    steps: list[Step]
    samples: int = 0  # if it has gaps, the number of ways to fill them that its figures are the mean of
    rulings: int = 0


@dataclass(frozen=True)
class PlayerAnalysis:
    name: str
    games: int
    decisions: int  # those with more than one legal action
    error_rate: float | None  # the mean cost of a decision, or None if there was none
    luck: float  # the mean for a game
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
    """The analysis of many games. `players` is sorted by error rate, lowest first."""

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
    if sampled := [game.samples for game in analysis.games if game.samples]:
        headline += f"; {len(sampled):,} with gaps, averaged over {sampled[0]} guesses that fit"
        headline += " (a player whose cards stay unknown gets no costs)"
    if rulings := sum(game.rulings for game in analysis.games):
        headline += f"; {counted(rulings, 'ruling')}, with no cost or luck"
    return Summary(headline, rows, problems_of(analysis))


def problems_of(analysis: Analysis) -> list[str]:
    skipped = [f"{each.file}:{each.line}: game {each.game} is left out: {each.reason}" for each in analysis.skipped]
    return [*skipped, *analysis.errors]


# Adding games up by player.

_WORST_MOVES = 5
Found = GameAnalysis | Skipped | DicecourtError | None  # an error is an unreadable file, and None an unwanted game


@dataclass
class _Account:
    """One player's running totals. A name is the same player in any letter case."""

    name: str  # as first written
    games: int = 0
    decisions: int = 0
    cost: float = 0.0
    luck: float = 0.0
    worst: list[Step] = field(default_factory=list)

    def add(self, game: GameAnalysis, seat: int) -> None:
        own = [step for step in game.steps if step.player == game.names[seat] and step.cost is not None]
        self.games += 1
        self.decisions += len(own)
        self.luck += game.luck[seat]
        for step in own:
            self.cost += step.cost or 0
        errors = [*self.worst, *(step for step in own if step.cost)]
        self.worst = sorted(errors, key=lambda step: -(step.cost or 0))[:_WORST_MOVES]

    def row(self) -> PlayerAnalysis:
        rate = self.cost / self.decisions if self.decisions else None
        return PlayerAnalysis(self.name, self.games, self.decisions, rate, self.luck / self.games, self.worst)


def analysis_of(found: Iterable[Found], depth: int, player: str | None = None, steps: bool = True) -> Analysis:
    analysis = Analysis(depth)
    accounts = dict[str, _Account]()
    for each in found:
        if isinstance(each, DicecourtError):
            analysis.errors.append(str(each))
        elif isinstance(each, Skipped):
            analysis.skipped.append(each)
        elif each is not None:
            analysis.games.append(each if steps else replace(each, steps=[]))
            for seat, name in enumerate(each.names):
                if player is None or fold(player) == fold(name):
                    accounts.setdefault(fold(name), _Account(name)).add(each, seat)
    rows = [account.row() for account in accounts.values()]
    analysis.players.extend(sorted(rows, key=lambda row: (row.error_rate is None, row.error_rate or 0, row.name)))
    return analysis
