"""A game's options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, listing, quoted


@dataclass(frozen=True)
class Option:
    """One of a game's options. `values` are all that it takes."""

    default: int | str
    values: Sequence[int | str]

    def read(self, key: str, given: int | str) -> int | str:
        text = fold(str(given))
        value = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text
        if value not in self.values:
            values = self.values
            allowed = f"{values[0]} to {values[-1]}" if isinstance(values, range) else listing(values)
            raise DicecourtError(f"option {key} takes {allowed}, not {quoted(str(given))}")
        return value
