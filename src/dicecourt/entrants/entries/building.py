"""Runs an entry's `build` command, and keeps what it made for later runs."""

import contextlib
import os
import platform
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from typing import Protocol

from dicecourt.entrants.entries.entry import digest_of
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import Janitor, remove_folder, take_lock
from dicecourt.support.processes import MEGABYTE, descendants, describe_exit, kill, share_of_memory
from dicecourt.support.words import printable

BUILD_SECONDS = 300.0
BUILD_DISK_BYTES = 2 << 30
BUILD_FILES = 200_000
_LOOK_SECONDS = 0.25
# The build's input is a pipe that only we can write to. If we are killed, it closes, and the build is killed too.
_WATCHDOG = 'exec 3<&0 </dev/null; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'


class Confinement(Protocol):
    """A sandbox for builds."""

    @property
    def memory(self) -> int: ...

    def wrap(self, command: str, folder: Path) -> tuple[list[str], dict[str, str]]:
        """Return the words and the environment that run this shell command in that folder."""

    def explain(self, output: str) -> str:
        """Return what to add to a failed build's message."""


def build(command: str, root: Path, digest: str, confinement: Confinement | None) -> Path:
    """Add what the command makes to `root`, a copy whose files have this digest. Returns where it was built.

    A build writes its own place into what it makes, as a virtual environment does. So it runs in the cache and stays
    there, and each run gets a copy that its bot is free to change.
    """
    folders = sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_dir())
    key = digest_of([digest, root.name, folders, sys.platform, platform.machine(), bool(confinement)])[:32]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "dicecourt", "builds-2").resolve()
    try:
        cache.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = (cache / f"{key}.lock").open("a")
    except OSError:  # there is nowhere to keep it
        _run(command, root, confinement)
        return root
    kept = cache / key / root.name
    done = cache / key / ".done"
    with lock:
        take_lock(lock.fileno(), wait=True)
        if not done.exists():
            remove_folder(kept.parent)  # an unfinished build may have left it
            with Janitor(kept.parent):
                shutil.copytree(root, kept, symlinks=True)
                _run(command, kept, confinement)
                done.touch()
    shutil.rmtree(root)
    shutil.copytree(kept, root, symlinks=True, copy_function=_copy_if_file)
    return kept


def _copy_if_file(source: str, target: str) -> None:
    if os.path.isfile(source):  # a build's daemon may leave a socket or a pipe
        shutil.copy2(source, target)


def _run(command: str, folder: Path, confinement: Confinement | None) -> None:
    words, environment = confinement.wrap(command, folder) if confinement else (["/bin/sh", "-c", command], os.environ)
    output = _Output()
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, "sh", *words],
        cwd=folder,
        # Its own programs come first. And whatever was handed in, make builds everything from its source.
        env={**environment, "PATH": f"{folder}{os.pathsep}{environment.get('PATH', os.defpath)}", "MAKEFLAGS": "B"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            failure = _follow(process, output, folder, confinement)
        finally:
            if process.poll() is None:
                kill(descendants(process.pid))
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
    if failure:
        text = output.text()
        hint = confinement.explain(text) if confinement else ""
        raise DicecourtError(f"its build {failure}{hint}\n{text}".strip())


def _follow(process: subprocess.Popen[bytes], output: "_Output", folder: Path, confinement: Confinement | None) -> str:
    """Wait for the build to end or to pass a limit. Returns how it failed, or nothing."""
    assert process.stdout
    started = looked_at = time.monotonic()
    while time.monotonic() < started + BUILD_SECONDS:
        status = process.poll()
        is_ready = select.select([process.stdout], [], [], 0.02 if status is None else 0)[0]
        output.add(piece := os.read(process.stdout.fileno(), 1 << 16) if is_ready else b"")
        if confinement and (status is not None or time.monotonic() > looked_at + _LOOK_SECONDS):
            if sum(map(share_of_memory, descendants(process.pid))) > confinement.memory:
                return f"outgrew the limit of {confinement.memory // MEGABYTE:,} MB of memory; --memory raises it"
            if _is_over_disk_limit(folder):
                return f"outgrew the limit of {BUILD_DISK_BYTES >> 20:,} MiB and {BUILD_FILES:,} files on disk"
            looked_at = time.monotonic()
        if status is not None:
            return describe_exit(status) if status else ""
        if is_ready and not piece:
            time.sleep(0.01)
    return f"took over the limit of {BUILD_SECONDS:g} s"


def _is_over_disk_limit(folder: Path) -> bool:
    size = count = 0
    for parent, folders, files in os.walk(folder):
        count += len(folders) + len(files)
        for name in files:
            with contextlib.suppress(OSError):  # the build has just removed it
                size += os.lstat(os.path.join(parent, name)).st_size
        if size >= BUILD_DISK_BYTES or count > BUILD_FILES:
            return True
    return False


class _Output:
    """Keeps a build's first errors and its last lines, since the cause can hide among any number of warnings."""

    _ERROR = re.compile(rb"(?i)\berror\b(?![=-])|undefined reference|not found|no such file")

    def __init__(self) -> None:
        self._errors: list[bytes] = []
        self._last: deque[bytes] = deque()
        self._unfinished = b""
        self._is_cut = False

    def add(self, piece: bytes) -> None:
        *lines, self._unfinished = [line[:300] for line in (self._unfinished + piece).split(b"\n")]
        self._last += lines
        while len(self._last) > 20:
            line = self._last.popleft()
            self._is_cut = True
            if len(self._errors) < 10 and self._ERROR.search(line):
                self._errors.append(line)

    def text(self) -> str:
        lines = list(self._errors)
        if self._is_cut:
            lines.append(b"...")
        lines += [*self._last, self._unfinished]
        return printable(b"\n".join(lines).decode(errors="replace").replace("\r", ""))
