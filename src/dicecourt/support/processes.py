"""What the package asks of the operating system about processes."""

import contextlib
import os
import signal
import sys
import threading
import time
from typing import Any

MEGABYTE = 1 << 20


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_context(method: str | None = None) -> Any:
    """The start method that the program has chosen; else `fork` on Linux, where it is safe and much quicker."""
    import multiprocessing

    chosen = method or multiprocessing.get_start_method(allow_none=True)
    forks = chosen == "fork" or (chosen is None and sys.platform == "linux")
    return multiprocessing.get_context("fork" if forks else "spawn")


def die_with_parent(parent: int) -> None:
    """For a worker that runs only our own code: leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def descendants(pid: int) -> list[int]:
    import psutil

    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def kill(pids: list[int]) -> None:
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def peak_memory(pid: int) -> int:
    """The most bytes that a process has had resident; where the system does not say, what it has now."""
    try:
        with open(f"/proc/{pid}/status", "rb") as status:
            return int(status.read().partition(b"VmHWM:")[2].split(maxsplit=1)[0]) * 1024
    except (OSError, IndexError):
        import psutil

        try:
            return psutil.Process(pid).memory_info().rss
        except psutil.Error:
            return 0


def describe_exit(status: int) -> str:
    """`status` is negative for a signal."""
    if status - 128 in (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGKILL):
        status = 128 - status  # as bubblewrap and shells pass it on
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
