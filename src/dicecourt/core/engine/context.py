"""What a reader of a record must remember, in a game where one event may be written relative to others."""

import re
from collections.abc import Sequence

CANNOT_MOVE = re.compile(r"(?:can(?:'?t| ?not)|could(?:n'?t| not)) move|no move")


class Context:
    """Follows the events of a record as they are read. This one remembers nothing."""

    is_out_of_order = False  # the game may have to put its events in another order to play them

    def note(self, seat: int, events: Sequence[int]) -> None:
        """Take note of the codes of this seat's next events."""

    def is_plain(self, event: str) -> bool:
        """Say whether `spelt_out` leaves this folded event as it is, whatever came before."""
        return True

    def spelt_out(self, event: str) -> str:
        """Return a folded event in a form that needs no context, or two with `; ` between. May raise `RuleError`."""
        return event
