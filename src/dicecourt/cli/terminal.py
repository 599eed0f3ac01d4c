"""Messages and the progress bar, on standard error."""

import io
import sys
import time
from typing import TYPE_CHECKING, NoReturn, Self

from dicecourt.support.words import printable

if TYPE_CHECKING:
    from tqdm import tqdm

SECONDS_BETWEEN_LINES = 30


def complain(message: str) -> None:
    if "tqdm" in sys.modules:
        sys.modules["tqdm"].tqdm.write(printable(message), file=sys.stderr)  # above any bar
    else:
        print(printable(message), file=sys.stderr, flush=True)


def prepare_output(form: str) -> None:
    """Make sure that JSON is printed as UTF-8, whatever the terminal's encoding."""
    if form == "json" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


class Progress:
    """A tournament's `Listener`, and a bar for anything else. With no terminal, it prints a line now and then."""

    def __init__(self, show_seed: bool = False) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._show_seed = show_seed
        self._total: int | None = None
        self._unit = ""
        self._done = 0
        self._started = self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def start(self, total: int | None, unit: str) -> None:
        self._total = total
        self._unit = " bytes" if unit == "B" else unit
        if sys.stderr.isatty():
            import threading

            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no thread, since workers are forked
            tqdm.set_lock(threading.RLock())
            self._bar = tqdm(total=total, unit=unit, unit_scale=unit == "B", leave=False, miniters=1)

    def begin(self, games: int | None, seed: int) -> None:
        if self._show_seed:
            complain(f"seed {seed}")
        self.start(games, " games")

    def advance(self, games: int) -> None:
        if self._bar is not None:
            self._bar.update(games)
            return
        self._done += games
        now = time.monotonic()
        # The lines thin out, so that a run of days does not fill a log.
        if now - self._last_line >= max(SECONDS_BETWEEN_LINES, (now - self._started) / 10):
            self._last_line = now
            total = f" of {self._total:,}" if self._total else ""
            complain(f"progress: {self._done:,}{total}{self._unit} in {now - self._started:,.0f} s")

    def notice(self, message: str) -> None:
        complain(message)

    def print(self, text: str) -> None:
        """Write to standard output, clear of the bar."""
        if self._bar is not None and sys.stdout.isatty():
            self._bar.clear()
        sys.stdout.write(text)
