"""Events are integer codes inside the engine. This is their printable face."""

from typing import Any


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
        return isinstance(other, Action) and self._code == other.code and self._text == str(other)

    def __hash__(self) -> int:
        return self._code  # not the text's, so that a set of actions has one order whatever PYTHONHASHSEED is

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._code, self._text)


def code_in(action: Action) -> int:
    """Whatever a subclass makes of `code`."""
    return action._code
