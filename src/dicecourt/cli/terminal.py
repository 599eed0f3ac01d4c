"""Messages and the progress bar, on standard error."""

import io
import sys
from typing import TYPE_CHECKING, NoReturn, Self

from dicecourt.support.words import printable

if TYPE_CHECKING:
    from tqdm import tqdm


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
    """A tournament's `Listener`, and a bar for anything else. It draws only on a terminal."""

    def __init__(self, show_seed: bool = False) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._show_seed = show_seed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def start(self, total: int | None, unit: str) -> None:
        if sys.stderr.isatty():
            import threading

            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no thread, since workers are forked
            tqdm.set_lock(threading.RLock())
            self._bar = tqdm(total=total, unit=unit, unit_scale=unit == "B", leave=False, miniters=1)

    def begin(self, games: int, seed: int) -> None:
        if self._show_seed:
            complain(f"seed {seed}")
        self.start(games, " games")

    def advance(self, games: int) -> None:
        if self._bar is not None:
            self._bar.update(games)

    def notice(self, message: str) -> None:
        complain(message)

    def print(self, text: str) -> None:
        """Write to standard output, clear of the bar."""
        if self._bar is not None and sys.stdout.isatty():
            self._bar.clear()
        sys.stdout.write(text)
