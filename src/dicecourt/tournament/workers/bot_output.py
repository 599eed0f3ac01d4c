"""What bots print: kept for each entry up to a limit, and passed on to standard error under its label."""

import contextlib
import os
import queue
import selectors
import socket
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import TextIO

from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.prints import CAUGHT_UP, HEADER
from dicecourt.support.words import printable
from dicecourt.tournament.schedule.prints import MAX_PRINTED, PrintCap
from dicecourt.tournament.workers.jobs import Job, Plan

UNKNOWN = -1  # for an entry: written straight to the descriptors of a process that bots share


def labelled(label: str, text: str) -> str:
    """Start every line with the label, so that none can pass for ours, or for a command to a CI system."""
    prefix = printable(label).replace("\n", " ")
    return "\n".join(f"[{prefix}] {line}" for line in printable(text).split("\n"))


def with_later_lines_labelled(label: str, message: str) -> str:
    """Label all but the first line of a message of ours that goes on in a bot's words."""
    first, _, rest = message.partition("\n")
    return f"{printable(first)}\n{labelled(label, rest)}" if rest else printable(first)


class UnclaimedPrints:
    """Prints that wait for a batch of their entry's to travel with."""

    def __init__(self) -> None:
        self._waiting: defaultdict[int, bytearray] = defaultdict(bytearray)  # by entry of the lineup
        self._cap = PrintCap()

    def take(self, entry: int, data: bytes) -> None:
        if entry != UNKNOWN and (data := self._cap.take(entry, data)):
            self._waiting[entry] += data

    def claim(self, plan: Plan, job: Job) -> dict[int, bytes]:
        """Return and forget the prints of those who sit at the job's tables, by entrant."""
        seated = set().union(*job.seatings(plan.schedule)) if self._waiting else ()
        return {at: bytes(self._waiting.pop(plan.entrants[at])) for at in seated if plan.entrants[at] in self._waiting}


class BotOutput:
    def __init__(self, lineup: Lineup, stream: TextIO | None = None) -> None:
        self._cap = PrintCap()
        self._is_quiet = lineup.is_quiet
        self._labels = {index: each.label or each.name or each.source for index, each in enumerate(lineup.entries)}
        self._stream = stream
        self._plan: Plan | None = None
        self._unfinished: dict[tuple[object, int], bytes] = {}  # the start of a line, by worker and entry
        self._mid_line = False

    def use_labels(self, plan: Plan) -> None:
        if plan is not self._plan:
            self._plan = plan
            self._labels.update(zip(plan.entrants, plan.labels, strict=True))

    def take(self, entry: int, data: bytes, worker: object = None) -> None:
        data = self._cap.take(entry, data)
        if not data:
            return
        is_cut = self._cap.has_cut(entry)
        shown = data[:-1] if is_cut else data
        lines, ended, rest = (self._unfinished.pop((worker, entry), b"") + shown).rpartition(b"\n")
        if ended:
            self._show(entry, lines)
        if rest:
            self._unfinished[worker, entry] = rest
        if is_cut:
            self._show(entry, self._unfinished.pop((worker, entry), b""))
            self._show(entry, b"its output is cut after %d KiB" % (MAX_PRINTED // 1024))

    def show_at_once(self, entry: int, data: bytes) -> None:
        """Show a print with no limit, and with no wait for the end of its line, which may be a debugger's prompt."""
        *lines, rest = printable(data.decode(errors="backslashreplace")).split("\n")
        for piece in filter(None, [*[f"{line}\n" for line in lines], rest]):
            self._write(piece if self._mid_line else labelled(self._label(entry), "") + piece)
            self._mid_line = not piece.endswith("\n")

    def end_lines(self, worker: object = None) -> None:
        for key in [key for key in self._unfinished if key[0] is worker]:
            self._show(key[1], self._unfinished.pop(key))
        self.end_shown_line()

    def end_shown_line(self) -> None:
        if self._mid_line:
            self._mid_line = False
            self._write("\n")

    def _label(self, entry: int) -> str:
        return self._labels.get(entry, "a bot")

    def _show(self, entry: int, lines: bytes) -> None:
        self.end_shown_line()
        text = lines.decode(errors="backslashreplace").replace("\r\n", "\n").removesuffix("\r")
        self._write(labelled(self._label(entry), text) + "\n")

    def _write(self, text: str) -> None:
        if not self._is_quiet and (stream := self._stream or sys.stderr):
            with contextlib.suppress(OSError):  # a closed standard error must not cost a game
                stream.write(text)
                stream.flush()


_MAX_LAST_ROUNDS = 10_000  # a process that has escaped may print for ever


class Relay:
    """Calls `deliver` with an entry and its bytes, until just past each entry's cap. `deliver` may block."""

    def __init__(self, line: socket.socket, deliver: Callable[[int, bytes], None]) -> None:
        self._line = line
        self._deliver = deliver
        self._sources = selectors.PollSelector()
        self._sources.register(line, selectors.EVENT_READ)
        self._wake, self._waker = os.pipe()
        self._sources.register(self._wake, selectors.EVENT_READ)
        self._cap = PrintCap()
        self._waiting: queue.SimpleQueue[tuple[int, bytes] | None] = queue.SimpleQueue()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._listen, self._hand_on)]

    def add(self, pipe: int, entry: int = UNKNOWN) -> None:
        os.set_blocking(pipe, False)
        self._sources.register(pipe, selectors.EVENT_READ, entry)

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def finish(self) -> None:
        """Deliver what has been printed so far, and stop."""
        os.write(self._waker, b".")
        for thread in self._threads:
            thread.join()
        for key in self._sources.get_map().values():
            if key.data is not None:
                os.close(key.fd)
        os.close(self._wake)
        os.close(self._waker)
        self._line.close()

    def _listen(self) -> None:
        rounds = 0
        try:
            while rounds < _MAX_LAST_ROUNDS:
                ready = [key for key, _ in self._sources.select()]
                others = [key for key in ready if key.fd != self._wake]
                if not others:
                    break
                rounds += len(ready) - len(others)
                for key in others:
                    if key.data is None:
                        self._read_line()
                    elif key.fd in self._sources.get_map():  # catching up may have closed it
                        self._read_pipe(key.fd, key.data)
        finally:
            self._waiting.put(None)

    def _read_line(self) -> None:
        header, pipes, _, _ = socket.recv_fds(self._line, HEADER.size, 1)
        if len(header) < HEADER.size:
            self._sources.unregister(self._line)
            return
        entry, length = HEADER.unpack(header)
        for pipe in pipes:
            self.add(pipe, entry)
        if entry == CAUGHT_UP:
            for key, _ in self._sources.select(0):
                if key.data is not None:
                    self._read_pipe(key.fd, key.data)
            self._waiting.put((CAUGHT_UP, b""))
        elif length:
            self._take(entry, self._line.recv(length, socket.MSG_WAITALL))

    def _read_pipe(self, pipe: int, entry: int) -> None:
        try:
            data = os.read(pipe, MAX_PRINTED + 1)
        except BlockingIOError:
            return
        except ConnectionError:
            data = b""
        if data:
            self._take(entry, data)
        else:
            self._sources.unregister(pipe)
            os.close(pipe)

    def _take(self, entry: int, data: bytes) -> None:
        if data := self._cap.take(entry, data):
            self._waiting.put((entry, data))

    def _hand_on(self) -> None:
        while (printed := self._waiting.get()) is not None:
            self._deliver(*printed)
