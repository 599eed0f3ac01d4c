"""What a reader of a record must remember, in a game where one event may be written relative to others."""


class Context:
    """Follows the events of a record as they are read. This one remembers nothing."""

    is_out_of_order = False  # the game may have to put its events in another order to play them

    def note(self, code: int) -> None:
        """Take note of the next event."""

    def spelt_out(self, event: str) -> str:
        """Return a folded event in a form that needs no context."""
        return event
