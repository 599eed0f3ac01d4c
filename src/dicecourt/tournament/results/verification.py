"""What `verify` found. The fields are the keys of `--format json`."""

from dataclasses import dataclass, field
from typing import Literal

from dicecourt.support.summary import Summarised, Summary
from dicecourt.support.words import counted

DiscrepancyKind = Literal[
    "missing", "repeated", "extra", "reseated", "altered", "illegal", "results", "entry", "choice", "seal"
]


@dataclass(frozen=True)
class Discrepancy:
    kind: DiscrepancyKind
    message: str
    game: int | None = None  # its number in the run
    file: str = ""
    line: int | None = None


@dataclass
class Verification(Summarised):
    ok: bool = False
    games: int = 0  # that were found to be in order
    digest: str = ""  # of the log, if all of it was in order
    bot: str | None = None
    bot_games: int = 0
    bot_choices: int = 0
    discrepancy: Discrepancy | None = None  # the first
    notes: list[str] = field(default_factory=list)  # what could not be confirmed

    def __bool__(self) -> bool:
        return self.ok

    def _summary(self) -> Summary:
        notes = list(self.notes)
        if self.bot:
            notes.insert(0, f"{self.bot}: {counted(self.bot_choices, 'choice')} in {counted(self.bot_games, 'game')}")
        if found := self.discrepancy:
            place = ":".join(str(part) for part in (found.file, found.line) if part)
            game = "" if found.game is None else f"game {found.game}"
            notes.insert(0, ": ".join(filter(None, [place, game, found.kind, found.message])))
        verdict = "verified" if self.ok else "not verified"
        return Summary(f"{verdict}: {counted(self.games, 'game')} in order", (), notes)


class Mismatch(Exception):
    """Ends a verification."""

    def __init__(self, kind: DiscrepancyKind, message: str, game: int | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.game = game
        self.line = line
