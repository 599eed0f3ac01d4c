"""Many analysed games, added up by player. A name is one player in any letter case."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dicecourt.analysis.results import Analysis, GameAnalysis, PlayerAnalysis, Skipped, Step
from dicecourt.support.words import fold

_WORST_MOVES = 5
Found = GameAnalysis | Skipped | str | None  # text for what cannot be read, and None for a game that is not wanted


@dataclass
class _Account:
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
    analysis, accounts = Analysis(depth), dict[str, _Account]()
    for each in found:
        if isinstance(each, str):
            analysis.errors.append(each)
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
