"""A Discovering Ireland action, as a bot reads it."""

from dicecourt.core.action import Action
from dicecourt.games.ireland.rules import codes


class IrelandAction(Action):
    """An attribute that the verb has no use for is None."""

    __slots__ = ()

    @property
    def square(self) -> str | None:
        """The square of a `move`, `block`, `enter`, `lift` or `clear`."""
        has_square = codes.verb_of(self.code) in (codes.MOVE, codes.BLOCK, codes.ENTER, codes.LIFT, codes.CLEAR)
        return str(self).partition(" ")[2] if has_square else None

    @property
    def seat(self) -> int | None:
        """The seat that a `send` names."""
        return self.code - codes.SEND if codes.verb_of(self.code) == codes.SEND else None
