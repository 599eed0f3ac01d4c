"""A log as `run` writes it: clean text, or JSON Lines."""

import re

_GAME_START = re.compile(rb"(?<=\n\n)(?=game: )")


def games_in_log(log: bytes) -> list[bytes]:
    """Joined, they are the log."""
    return log.splitlines(keepends=True) if log.startswith(b"{") else _GAME_START.split(log) if log else []
