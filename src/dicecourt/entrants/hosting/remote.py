"""A bot's own process, spoken to over its standard input and output."""

import contextlib
import os
import select
import signal
import subprocess
from collections.abc import Sequence
from functools import lru_cache

from dicecourt.core.engine.player import Forfeit, Player
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.hosting import limits, prints
from dicecourt.entrants.hosting.fork import Fork
from dicecourt.entrants.hosting.hints import hint_for_memory
from dicecourt.entrants.hosting.limits import SECOND, HostSettings
from dicecourt.entrants.hosting.sandbox import confined
from dicecourt.support import clock, hash_seed, native
from dicecourt.support.processes import (
    cpu_time,
    descendants,
    describe_exit,
    families,
    kill,
    peak_memory,
    share_of_memory,
    shortage_as_host_error,
)

MAX_ANSWER_BYTES = 64 * 1024
_WATCH_MILLISECONDS = 20
_SLOW_NANOSECONDS = 2_000_000
_MEASURE_NANOSECONDS = 20_000_000
_RECOUNT_NANOSECONDS = 250_000_000


@lru_cache(1)
def _families(pid: int, period: int) -> dict[int, list[int]]:
    """A search reads every process on the machine, so all the bots of a worker share one in each period."""
    return families(pid)


class Channel:
    """Never blocks past a deadline. After any `Forfeit` from it, the process and its children are gone."""

    def __init__(self, process: "subprocess.Popen[bytes] | Fork", memory: int, inherited: int = 0) -> None:
        """`inherited` is the memory that a fork was born with, which is not held against its bot."""
        self.process = process
        self._inherited = inherited
        assert self.process.stdin and self.process.stdout
        self._pipes = self.process.stdin, self.process.stdout
        self._to, self._from = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._to, False)
        self._news = select.poll()
        self._room = select.poll()
        self._room.register(self._to, select.POLLOUT)
        self._news.register(self._from, select.POLLIN)
        self._unsent = b""
        self._memory = memory  # 0 for no limit
        self._processes = [self.process.pid]
        self._weighed = 0  # the sum of their peaks, when their true memory was last found
        self._measured_at = self._weighed_at = self._listed_at = native.nanoseconds()
        self._cpu: dict[int, int] = {}  # by process
        self.peak_memory = 0
        self.is_open = True
        self.tells_stack = False
        self.lingering = 0.0  # seconds to wait after a garbled answer, in case it is the last words of a failed start

    def tell(self, message: bytes) -> None:
        """What the pipe has no room for is sent with the next question."""
        unsent = self._unsent + message if self._unsent else message
        sent = native.send(self._to, unsent)  # if the bot has gone, the next question finds out why
        self._unsent = b"" if sent == len(unsent) else unsent[sent:]

    def ask(self, message: bytes, deadline: int) -> bytes:
        """Return the line that answers, without its end. A timeout has no detail: the caller knows which limit."""
        try:
            return self._ask(message, deadline)
        except Forfeit as forfeit:
            if forfeit.reason == "illegal":
                self.require_alive()
            self.close()
            raise

    def require_alive(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            if self.lingering and self.process.wait(self.lingering) is not None:
                self.close()
                raise self._why_silent()

    def _ask(self, message: bytes, deadline: int) -> bytes:
        start = native.nanoseconds()
        heard = b""
        self.tell(message)
        while True:
            if self._unsent:
                self._room.poll(_WATCH_MILLISECONDS)
                self.tell(b"")
            elif (data := native.receive(self._from, _WATCH_MILLISECONDS)) is not None:
                if not data:
                    raise self._why_silent()
                heard = heard + data if heard else data
                end = native.find_after(heard, b"\n", 0, len(heard)) - 1
                if end >= 0:
                    break
                if len(heard) > MAX_ANSWER_BYTES:
                    raise Forfeit("illegal", "it wrote a line of over 64 KiB")
            self._watch(deadline)
        now = native.nanoseconds()
        if now - start > _SLOW_NANOSECONDS or now - self._measured_at > _MEASURE_NANOSECONDS:
            self.check_memory()
        if end + 1 < len(heard) and heard[end:].strip():
            lines = [line[:60].decode(errors="replace") for line in heard.splitlines()[:2]]
            raise Forfeit("illegal", f"it wrote more than one line, starting {lines}; print notes to standard error")
        return heard[:end]

    def _watch(self, deadline: int) -> None:
        self.check_memory()
        if self.process.poll() is not None and not self._news.poll(0):  # a child of its own may hold the pipe open
            raise self._why_silent()
        if clock.now() > deadline:
            stack = limits.ask_for_stack(self.list_processes(), self._from) if self.tells_stack else ""
            raise Forfeit("timeout", "", stack)

    def _why_silent(self) -> Forfeit:
        try:
            return Forfeit("crash", f"its process {describe_exit(self.process.wait(0.3))}")
        except subprocess.TimeoutExpired:
            return Forfeit("crash", "it closed its standard output")

    def list_processes(self) -> list[int]:
        self._processes = [self.process.pid, *descendants(self.process.pid)]
        self._listed_at = native.nanoseconds()
        return self._processes

    def cpu_used(self) -> int:
        """Return the nanoseconds that its processes have used since this was last asked."""
        before = self._cpu
        self._cpu = {pid: cpu_time(pid) for pid in self._processes}
        return sum([max(0, used - before.get(pid, 0)) for pid, used in self._cpu.items()])

    def check_memory(self) -> None:
        self._measured_at = native.nanoseconds()
        period = self._measured_at // _RECOUNT_NANOSECONDS
        if period > self._listed_at // _RECOUNT_NANOSECONDS:
            self._processes = _families(os.getpid(), period).get(self.process.pid, self._processes)
            self._listed_at = self._measured_at
        peaks = [peak_memory(pid) for pid in self._processes]
        self.peak_memory = max(self.peak_memory, *peaks)
        # Their sum counts a shared page many times. The true figure is slow to get, so it is got often only if needed.
        may_be_over = 0 < self._memory < sum(peaks) - self._inherited
        interval = _MEASURE_NANOSECONDS if may_be_over else _RECOUNT_NANOSECONDS
        may_have_grown = sum(peaks) > self.peak_memory and (may_be_over or sum(peaks) > 1.05 * self._weighed)
        if may_have_grown and self._measured_at - self._weighed_at > interval:
            self.peak_memory = max(self.peak_memory, sum(map(share_of_memory, self._processes)))
            self._weighed = sum(peaks)
            self._weighed_at = native.nanoseconds()
        if 0 < self._memory < self.peak_memory - self._inherited:
            hint = hint_for_memory(self._processes, self._memory)
            self.close()
            raise limits.out_of_memory(self._memory, hint)

    def close(self, patience: float = 0) -> None:
        """`patience` is the time that it gets to leave by itself once its input has ended."""
        if not self.is_open:
            return
        self.is_open = False
        children = self.list_processes()[1:] if self.process.poll() is None else []
        self._pipes[0].close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        kill(children)
        self.process.kill()
        self.process.wait()
        self._pipes[1].close()


class RemotePlayer(Player):
    def __init__(self, settings: HostSettings, entry: Entry) -> None:
        Player.__init__(self)
        self.remote = True
        self.settings = settings
        self.entry = entry
        self.trial_start = 0  # what `try_out` returned, in whichever worker; 0 if that is not known

    def load(self) -> str:
        """Start the process, and return what the bot calls itself. Raises `Forfeit`."""
        raise NotImplementedError

    def launch(self, command: Sequence[str]) -> None:
        if not self.entry.bot:
            self.entry.bundle.check_unchanged()
        folder = self.entry.folder if self.entry.command else None
        environment = os.environ | hash_seed.variables()
        if self.settings.sandbox:
            command, environment = confined(command, self.entry, self.settings)
        try:
            with shortage_as_host_error(), prints.own_pipe(self.settings.sandbox) as errors:
                process = subprocess.Popen(
                    command,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    cwd=folder,
                    env=self.entry.environment(environment),
                    process_group=0,
                )
        except (OSError, ValueError) as error:
            raise Forfeit("crash", f"cannot start {command[0]}: {getattr(error, 'strerror', error)}") from None
        self.channel = Channel(process, self.settings.limits.memory if self.settings.limits else 0)

    def load_deadline(self) -> int:
        seconds = min(self.settings.limits.load_time, 1e9) if self.settings.limits else 1e9
        return clock.now() + int(seconds * SECOND)

    def try_out(self) -> int:
        """Return the nanoseconds that it takes to start, if `load` cannot tell. Call this once a run, after `load`."""
        return 0

    def start_allowance(self) -> int:
        """Return the nanoseconds that its next answer may take on top of the limits, since it may still be starting."""
        return 0

    def protocol_cpu(self) -> int:
        """Return the nanoseconds of its process's CPU time that were ours and not the bot's, where that is known."""
        return 0

    def prepare(self) -> None:
        if self.channel.process.poll() is not None:
            self.channel.close()
            self.load()

    def peak_memory(self) -> int:
        return self.channel.peak_memory

    def close(self) -> None:
        self.channel.close(patience=0.3)
