"""What `verify` found. The fields are the keys of `--format json`."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["missing", "repeated", "extra", "reseated", "altered", "illegal", "results", "entry", "choice", "seal"]


@dataclass(frozen=True)
class Discrepancy:
    kind: Kind
    message: str
    game: int | None = None  # its number in the run
    file: str = ""
    line: int | None = None


@dataclass
class Verification:
    ok: bool = False
    games: int = 0  # that were found to be in order
    digest: str = ""  # of the log, if all of it was in order
    bot: str | None = None
    bot_games: int = 0
    bot_choices: int = 0
    discrepancy: Discrepancy | None = None  # the first
    notes: list[str] = field(default_factory=list)  # what could not be confirmed


class Mismatch(Exception):
    """Ends a verification."""

    def __init__(self, kind: Kind, message: str, game: int | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.kind, self.message, self.game, self.line = kind, message, game, line
