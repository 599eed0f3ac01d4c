"""Who is told how a run is going."""

import warnings
from typing import Protocol

from dicecourt.support.errors import DicecourtWarning


class Listener(Protocol):
    """The command line has one that draws a progress bar."""

    def begin(self, games: int, seed: int) -> None: ...

    def advance(self, games: int) -> None: ...

    def notice(self, message: str) -> None: ...


class WarningListener:
    """The listener of a Python caller."""

    def begin(self, games: int, seed: int) -> None:
        pass

    def advance(self, games: int) -> None:
        pass

    def notice(self, message: str) -> None:
        warnings.warn(message, DicecourtWarning, stacklevel=2)
