"""Runs an entry's `build` command, and keeps what it made for later runs."""

import contextlib
import os
import platform
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from dicecourt.entries.copying import checked, folder_members, write
from dicecourt.support.errors import DicecourtError
from dicecourt.support.processes import descendants, describe_exit, kill
from dicecourt.support.words import printable

BUILD_SECONDS = 300.0
_SHOWN_BYTES = 4000
Confine = Callable[[Sequence[str], Path], tuple[list[str], dict[str, str]]]


def build(command: str, source: Path, built: Path, digest: str, confine: Confine | None) -> None:
    """Fills `built`. The command runs in `source`, a copy whose files have this digest."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "dicecourt", "builds-1")
    kept = cache / f"{digest}-{sys.platform}-{platform.machine()}-{'confined' if confine else 'free'}"
    if os.path.isdir(kept):
        _copy(kept, built)
        return
    words = ["/bin/sh", "-c", command]
    words, environment = confine(words, source) if confine else (words, dict(os.environ))
    _run(words, environment, source)
    _copy(source, built)
    with contextlib.suppress(OSError):  # another run got there first, or there is nowhere to keep it
        cache.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=cache) as staging:
            _copy(built, Path(staging, "built"))
            Path(staging, "built").rename(kept)


def _copy(source: Path, target: Path) -> None:
    write(checked(folder_members(source, with_junk=True)), target)


def _run(words: list[str], environment: dict[str, str], folder: Path) -> None:
    output = b""
    deadline = time.monotonic() + BUILD_SECONDS
    with subprocess.Popen(
        words,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout
        try:
            while time.monotonic() < deadline:
                status = process.poll()
                is_ready = select.select([process.stdout], [], [], 0.05)[0]
                piece = os.read(process.stdout.fileno(), 1 << 16) if is_ready else b""
                output = (output + piece)[:_SHOWN_BYTES]
                if status is not None:
                    break
                if is_ready and not piece:
                    time.sleep(0.01)
        finally:
            if (status := process.poll()) is None:
                kill(descendants(process.pid))
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
    if status != 0:
        ending = f"took over the limit of {BUILD_SECONDS:g} s" if status is None else describe_exit(status)
        raise DicecourtError(f"its build {ending}\n{printable(output.decode(errors='replace'))}".strip())
