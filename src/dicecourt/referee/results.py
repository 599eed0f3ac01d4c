"""The verdicts on many games, added up."""

from dataclasses import dataclass, field

from dicecourt.referee.verdicts import Fault
from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted


@dataclass
class CheckResult(Summarised):
    games: int = 0
    legal: int = 0
    illegal: int = 0
    unfinished: int = 0  # of the legal games
    seed_verified: int = 0  # likewise
    events: int = 0
    faults: list[Fault] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # files that could not be read whole, or hold no game
    incomplete: int = 0  # of the legal games, those with gaps
    warnings: list[tuple[str, str]] = field(default_factory=list)  # the first place of each kind, and its message

    @property
    def ok(self) -> bool:
        return self.games > 0 and not self.illegal and not self.errors

    def add(self, other: "CheckResult") -> None:
        for name, value in vars(other).items():
            vars(self)[name] += value

    def _summary(self) -> Summary:
        legal = f"{self.legal:,} legal ({self.unfinished:,} unfinished, {self.incomplete:,} with gaps)"
        notes = [*self.errors, *map(str, self.faults), *[f"{place}: {message}" for place, message in self.warnings]]
        return Summary(f"{counted(self.games, 'game')}: {legal}, {self.illegal:,} illegal", (), notes)
