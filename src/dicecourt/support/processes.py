"""What the package asks of the operating system about processes."""

import contextlib
import errno
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dicecourt.support.errors import HostError

MEGABYTE = 1 << 20
STARTED = time.monotonic()  # every command imports this module as it starts
_SHORTAGES = errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.ENOBUFS, errno.ETOOMANYREFS


def cores() -> int:
    """Return how many cores this process can keep busy."""
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([present, *cpu_quotas(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))]))


def cpu_quotas(membership: Path, mount: Path) -> Iterator[int]:
    """Yield the quota in whole cores of each control group that holds this process, in version 2 or 1."""
    for line in os.fsdecode(membership.read_bytes()).splitlines() if os.access(membership, os.R_OK) else ():
        _, controllers, group = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        for level in (Path(group), *Path(group).parents):
            folder = mount / ("cpu" if controllers else "") / level.relative_to("/")
            with contextlib.suppress(OSError, ValueError):  # no such file, or a quota of "max"
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    yield quota // period


def spare_files() -> int:
    """Return how many more files this process may open."""
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit - len(os.listdir("/dev/fd"))


@contextlib.contextmanager
def shortage_as_host_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _SHORTAGES:
            raise HostError(error.strerror) from None
        raise


def start_context(method: str | None = None) -> Any:
    """Return the context of the start method that the program has chosen; else `fork` on Linux, which is quicker."""
    import multiprocessing

    chosen = method or multiprocessing.get_start_method(allow_none=True)
    if chosen == "fork" or (chosen is None and sys.platform == "linux"):
        from dicecourt.support.forking import FORK_CONTEXT

        return FORK_CONTEXT
    return multiprocessing.get_context("spawn")


def die_with_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it. This is for a worker that runs only our own code."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def descendants(pid: int, recursive: bool = True) -> list[int]:
    import psutil

    try:
        return [child.pid for child in psutil.Process(pid).children(recursive)]
    except psutil.Error:
        return []


def families(pid: int) -> dict[int, list[int]]:
    """Return, for each child of this process, that child and its descendants, from one search."""
    import psutil

    found: dict[int, list[int]] = {}
    heads: dict[int, int] = {}
    for process in psutil.Process(pid).children(recursive=True):  # a parent comes before its children
        with contextlib.suppress(psutil.Error):
            head = heads[process.pid] = heads.get(process.ppid(), process.pid)
            found.setdefault(head, []).append(process.pid)
    return found


def kill(pids: list[int]) -> None:
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def cpu_time(pid: int) -> int:
    """Return the nanoseconds that a process has used, or 0 if it has gone."""
    if sys.platform == "linux":  # psutil's are in steps of 10 ms; this is the clock of clock_getcpuclockid(3)
        with contextlib.suppress(OSError):
            return time.clock_gettime_ns(~pid << 3 | 2)
        return 0
    import psutil

    with contextlib.suppress(psutil.Error):
        return round(sum(psutil.Process(pid).cpu_times()[:2]) * 1e9)
    return 0


def peak_memory(pid: int) -> int:
    """Return the most bytes that a process has had resident or, where the system does not say, what it has now."""
    try:
        with open(f"/proc/{pid}/status", "rb") as status:
            return int(status.read().partition(b"VmHWM:")[2].split(maxsplit=1)[0]) * 1024
    except (OSError, IndexError):
        import psutil

        try:
            return psutil.Process(pid).memory_info().rss
        except psutil.Error:
            return 0


def share_of_memory(pid: int) -> int:
    """Return the bytes that a process has resident, with each page divided among those that share it."""
    if sys.platform != "linux":  # on macOS the question needs root, and can hang
        return peak_memory(pid)
    import psutil

    try:
        memory = psutil.Process(pid).memory_full_info()
    except psutil.Error:
        return peak_memory(pid)
    return int(memory.pss)


def describe_exit(status: int) -> str:
    """Say how a process ended. `status` is negative for a signal."""
    if status - 128 in (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGKILL):
        status = 128 - status  # as bubblewrap and shells pass it on
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
