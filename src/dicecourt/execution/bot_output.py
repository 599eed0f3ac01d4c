"""What bots print: kept for each entry up to a limit, and passed on to standard error under its label."""

import contextlib
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TextIO

from dicecourt.entrants.entry import Entry
from dicecourt.execution.jobs import Job, Plan
from dicecourt.scheduling.batch import MOST_PRINTED
from dicecourt.support.words import printable

MOST_BYTES = MOST_PRINTED
UNKNOWN = -1  # for an entry: written straight to the descriptors of a process that bots share


def labelled(label: str, text: str) -> str:
    """Every line starts with the label, so none can pass for ours, or for a command to a CI system."""
    prefix = printable(label).replace("\n", " ")
    return "\n".join(f"[{prefix}] {line}" for line in printable(text).split("\n"))


def with_later_lines_labelled(label: str, message: str) -> str:
    """For a message of ours that goes on in a bot's words."""
    first, _, rest = message.partition("\n")
    return f"{printable(first)}\n{labelled(label, rest)}" if rest else printable(first)


class UnclaimedPrints:
    """Prints that wait for a batch of their entry's to travel with."""

    def __init__(self) -> None:
        self._waiting: defaultdict[int, bytearray] = defaultdict(bytearray)  # by entry of the roster
        self._taken: Counter[int] = Counter()

    def take(self, entry: int, data: bytes) -> None:
        if entry != UNKNOWN and (data := data[: MOST_BYTES + 1 - self._taken[entry]]):
            self._taken[entry] += len(data)
            self._waiting[entry] += data

    def claim(self, plan: Plan, job: Job) -> dict[int, bytes]:
        """By entrant, of those who sit at the job's tables."""
        seated = set().union(*job.seatings(plan.schedule)) if self._waiting else ()
        return {at: bytes(self._waiting.pop(plan.entrants[at])) for at in seated if plan.entrants[at] in self._waiting}


class BotOutput:
    def __init__(self, entries: Sequence[Entry], stream: TextIO | None = None) -> None:
        self.printed: defaultdict[int, bytearray] = defaultdict(bytearray)  # by entry of the roster
        self._labels = {index: entry.label or entry.name or entry.source for index, entry in enumerate(entries)}
        self._stream = stream
        self._plan: Plan | None = None
        self._unfinished: dict[tuple[object, int], bytes] = {}  # the start of a line, by worker and entry
        self._cut: set[int] = set()
        self._mid_line = False

    def use_labels(self, plan: Plan) -> None:
        if plan is not self._plan:
            self._plan = plan
            self._labels.update(zip(plan.entrants, plan.labels, strict=True))

    def take(self, entry: int, data: bytes, worker: object = None) -> None:
        if entry in self._cut:
            return
        room = MOST_BYTES - len(self.printed[entry])
        self.printed[entry] += data[:room]
        lines, ended, rest = (self._unfinished.pop((worker, entry), b"") + data[:room]).rpartition(b"\n")
        if ended:
            self._show(entry, lines)
        if rest:
            self._unfinished[worker, entry] = rest
        if len(data) > room:
            self._cut.add(entry)
            self._show(entry, self._unfinished.pop((worker, entry), b""))
            self._show(entry, b"its output is cut after %d KiB" % (MOST_BYTES // 1024))

    def show_at_once(self, entry: int, data: bytes) -> None:
        """With no limit, and no wait for the end of a line, which may be a debugger's prompt."""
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
        if stream := self._stream or sys.stderr:
            with contextlib.suppress(OSError):  # a closed standard error must not cost a game
                stream.write(text)
                stream.flush()
