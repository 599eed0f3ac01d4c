"""Events are integer codes inside the engine. This is their printable face."""

import warnings
from typing import Any

from dicecourt.support.errors import DicecourtWarning

_CALLER = 2 if __file__.endswith(".py") else 1  # compiled code has no frame of its own


class Action:
    """One event. `str(action)` is the event as a transcript writes it, and `verb` its first word."""

    def __init__(self, code: int, text: str) -> None:
        self._code = code
        self._text = str.__str__(text)

    @property
    def code(self) -> int:
        """The game's own number for this event."""
        return self._code

    @property
    def verb(self) -> str:
        return self._text.partition(" ")[0]

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{self._text}>"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Action):
            return self._code == other.code and self._text == str(other)
        if isinstance(other, str) and self._text == other:
            # Equal things must hash alike, and True would change what existing bots play.
            message = "an action never equals its text: compare str(action), or ask `text in view.legal`"
            warnings.warn(message, DicecourtWarning, stacklevel=_CALLER)
        return False

    # Ordered, so that `max` can settle a tie between (score, action) pairs.

    def __lt__(self, other: "Action") -> bool:
        return (self._code, self._text) < (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __le__(self, other: "Action") -> bool:
        return (self._code, self._text) <= (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __gt__(self, other: "Action") -> bool:
        return (self._code, self._text) > (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __ge__(self, other: "Action") -> bool:
        return (self._code, self._text) >= (other.code, str(other)) if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        return self._code  # not the text's, so that a set of actions has one order whatever PYTHONHASHSEED is

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._code, self._text)


def code_in(action: Action) -> int:
    """Whatever a subclass makes of `code`."""
    return action._code
