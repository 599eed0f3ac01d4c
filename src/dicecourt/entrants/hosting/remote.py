"""What isolated Python bots and programs share: a process that lives for many games, and is restarted after a fault."""

import os
from collections.abc import Sequence

from dicecourt.core.engine.player import Player
from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting.channel import Channel
from dicecourt.entrants.hosting.settings import SECOND, HostSettings
from dicecourt.support import clock, processes


class RemotePlayer(Player):
    def __init__(self, settings: HostSettings, entry: Entry) -> None:
        Player.__init__(self)
        self.remote = True
        self.settings, self.entry = settings, entry
        self.seen_to_need = 0  # what `try_out` returned, in whichever worker; 0 if that is not known

    def load(self) -> str:
        """Start the process, and return what the bot calls itself. Raises `Forfeit`."""
        raise NotImplementedError

    def launch(self, command: Sequence[str]) -> None:
        if not self.entry.bot:
            self.entry.bundle.check_unchanged()
        folder, environment = self.entry.folder if self.entry.command else None, os.environ | processes.variables()
        if self.settings.sandbox:
            from dicecourt.entrants.hosting.sandbox import confined

            command, environment = confined(command, self.entry, self.settings)
        memory = self.settings.limits.memory if self.settings.limits else 0
        self.channel = Channel(command, folder, environment, memory, self.settings.sandbox)

    def load_deadline(self) -> int:
        seconds = min(self.settings.limits.load_time, 1e9) if self.settings.limits else 1e9
        return clock.now() + int(seconds * SECOND)

    def try_out(self) -> int:
        """Once a run, after `load`. Returns the nanoseconds that it took to start, if `load` cannot tell."""
        return 0

    def start_allowance(self) -> int:
        """Nanoseconds that its next answer may take on top of the limits, since it may still be starting."""
        return 0

    def prepare(self) -> None:
        if self.channel.process.poll() is not None:
            self.channel.close()
            self.load()

    def peak_memory(self) -> int:
        return self.channel.peak_memory

    def close(self) -> None:
        self.channel.close(patience=0.3)
