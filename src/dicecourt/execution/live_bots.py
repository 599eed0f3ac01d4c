"""Keeps the number of one worker's bot processes within bounds."""

from collections.abc import Mapping

from dicecourt.core.engine.player import Player
from dicecourt.support.processes import shortage_as_host_error, spare_files

MOST_LIVE = 32
_FILES_EACH = 2
_FILES_IN_RESERVE = 16  # for starting a process, and for imports


class LiveBots:
    """Closes the players that have waited longest. Such a player starts again before its next game."""

    def __init__(self, players: Mapping[int, Player]) -> None:
        self._players = players  # by entry
        self._live: dict[int, None] = {}  # entries, least recently used first
        self._most = 0

    def make_room(self, entries: list[int]) -> None:
        """For these, which are about to run together."""
        if not self._most:
            with shortage_as_host_error():
                self._most = max(1, min(MOST_LIVE, (spare_files() - _FILES_IN_RESERVE) // _FILES_EACH))
        for entry in entries:
            self._live[entry] = self._live.pop(entry, None)
        while len(self._live) > max(self._most, len(entries)):
            del self._live[oldest := next(iter(self._live))]
            if oldest in self._players:
                self._players[oldest].close()
