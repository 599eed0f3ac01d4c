"""What isolated Python bots and programs share: a process that lives for many games, and is restarted after a fault."""

import os
from collections.abc import Sequence

from dicecourt.core.engine.player import Player
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting.channel import Channel
from dicecourt.entrants.hosting.settings import SECOND, HostSettings
from dicecourt.support import hash_seed, native


class RemotePlayer(Player):
    def __init__(self, settings: HostSettings, entry: Entry) -> None:
        Player.__init__(self)
        self.remote = True
        self.settings, self.entry = settings, entry

    def load(self) -> str:
        """Start the process, and return what the bot calls itself. Raises `Forfeit`."""
        raise NotImplementedError

    def launch(self, command: Sequence[str]) -> None:
        if not self.entry.bot:
            self.entry.bundle.check_unchanged()
        folder, environment = self.entry.folder if self.entry.command else None, os.environ | hash_seed.variables()
        if self.settings.sandbox:
            from dicecourt.entrants.hosting.sandbox import confined

            command, environment = confined(command, self.entry, self.settings)
        self.channel = Channel(command, folder, environment, self.settings.limits.memory if self.settings.limits else 0)

    def load_deadline(self) -> int:
        seconds = min(self.settings.limits.load_time, 1e9) if self.settings.limits else 1e9
        return native.nanoseconds() + int(seconds * SECOND)

    def prepare(self) -> None:
        if self.channel.process.poll() is not None:
            self.channel.close()
            self.load()

    def peak_memory(self) -> int:
        return self.channel.peak_memory

    def close(self) -> None:
        self.channel.close(patience=0.3)
