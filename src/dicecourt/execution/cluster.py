"""Plays jobs on a Dask cluster. Each of its worker threads supervises a pool of one, so limits hold there too."""

import contextlib
import multiprocessing
import pickle
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from dicecourt.catalog import Catalog, plugin_files
from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.entry import Entry, split_flag
from dicecourt.entrants.roster import Roster
from dicecourt.execution.jobs import Job, Plan, play_job
from dicecourt.execution.worker_pool import WorkerPool
from dicecourt.scheduling.batch import Batch
from dicecourt.support.errors import DicecourtError, cause
from dicecourt.support.version import __version__

_CONNECT_SECONDS = 10
_MOST_LOSSES = 20


@dataclass(frozen=True)
class RunPackage:
    """All that a worker needs: the roster with its game and board, and the bots' files."""

    run: str
    version: str
    plugins: tuple[Path, ...]
    roster: bytes  # pickled, since its classes may live in the plugins
    files: dict[Path, bytes]

    @classmethod
    def of(cls, roster: Roster) -> "RunPackage":
        paths = [path for entry in roster.entries for path in entry.sources()]
        paths += [path for folder in roster.plugins for path in plugin_files(folder)]
        files = {path: path.read_bytes() for path in paths}
        return cls(uuid.uuid4().hex, __version__, roster.plugins, pickle.dumps(vars(roster)), files)

    def unpack(self, root: Path) -> Roster:
        """Each file keeps its path, below `root`."""

        def moved(path: Path) -> Path:
            return root / path.relative_to(path.anchor)

        moves = {str(path): str(moved(path)) for path in self.files}

        def moved_entry(entry: Entry) -> Entry:
            moved(entry.folder.absolute()).mkdir(parents=True, exist_ok=True)
            command = [flag + moves.get(value, value) for flag, value in map(split_flag, entry.command)]
            path = entry.path and moved(entry.path)
            return replace(entry, path=path, command=tuple(command), folder=moved(entry.folder.absolute()))

        for folder in [*self.plugins, *[path.parent for path in self.files]]:
            moved(folder).mkdir(parents=True, exist_ok=True)
        for path, data in self.files.items():
            moved(path).write_bytes(data)
            moved(path).chmod(0o700)
        plugins = Catalog(map(moved, self.plugins), quiet=True).folders
        roster = Roster(**pickle.loads(self.roster))
        return replace(roster, entries=tuple(map(moved_entry, roster.entries)), plugins=plugins)


# On a Dask worker: each thread's run, pool, and what cleans up after it.
_pools_by_thread: dict[int, tuple[str, WorkerPool, contextlib.ExitStack]] = {}


def _play(package: RunPackage, plan: Plan, job: Job) -> Batch:
    thread = threading.get_ident()
    if thread not in _pools_by_thread or _pools_by_thread[thread][0] != package.run:
        if thread in _pools_by_thread:
            _pools_by_thread.pop(thread)[2].close()
        _pools_by_thread[thread] = package.run, *_set_up(package, plan)
    return play_job(_pools_by_thread[thread][1], plan, job)


def _set_up(package: RunPackage, plan: Plan) -> tuple[WorkerPool, contextlib.ExitStack]:
    if package.version != __version__:
        raise DicecourtError(f"it has dicecourt {__version__}, not {package.version}")
    multiprocessing.current_process().daemon = False  # or it could start no process; ours end with it anyway
    with contextlib.ExitStack() as stack:
        roster = package.unpack(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dicecourt-"))))
        pool = stack.enter_context(WorkerPool(roster, 1, start_method="spawn"))
        for entry in plan.entrants:  # what this machine lacks must not become a bot's forfeits
            if isinstance(problem := pool.load(entry), Forfeit):
                raise DicecourtError(f"{roster.entries[entry].source} cannot be loaded: {problem.detail}")
        return pool, stack.pop_all()


def _close_pools(run: str) -> None:
    for thread, (owner, _, stack) in list(_pools_by_thread.items()):
        if owner == run:
            del _pools_by_thread[thread]
            stack.close()


class Cluster:
    """An `Executor`."""

    job_seconds = 1.0

    def __init__(self, roster: Roster, address: str, notice: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise DicecourtError("--scheduler needs Dask: install dicecourt with its extra, dicecourt[dask]") from None
        self._distributed, self._address = distributed, address
        self._package = RunPackage.of(roster)
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise DicecourtError(f"cannot reach a Dask scheduler at {address}: {cause(error)}") from None
        self._pending: dict[Any, tuple[Plan, Job]] = {}
        self._losses = 0
        self._threads, self._counted_at = self._count_threads(), time.monotonic()
        if not self._threads:
            notice(f"the scheduler at {address} has no workers yet; waiting for one")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(Exception):  # the cluster may be gone, and the results do not depend on it
            self._client.cancel(list(self._pending))
            self._client.run(_close_pools, self._package.run, on_error="ignore")
        self._client.close()

    def _count_threads(self) -> int:
        try:
            return int(sum(self._client.nthreads().values()))
        except Exception as error:
            raise DicecourtError(f"the scheduler at {self._address} is lost: {cause(error)}") from None

    @property
    def size(self) -> int:
        return 2 * max(self._threads, 1)

    def submit(self, plan: Plan, job: Job) -> None:
        self._pending[self._client.submit(_play, self._package, plan, job, pure=False)] = plan, job

    def collect(self) -> list[Batch]:
        if time.monotonic() - self._counted_at > 2:
            self._threads, self._counted_at = self._count_threads(), time.monotonic()
        done = [future for future in self._pending if future.done()]
        if not done:
            time.sleep(0.01)
        return [batch for future in done if (batch := self._result(future))]

    def _result(self, future: Any) -> Batch | None:
        plan, job = self._pending.pop(future)
        try:
            batch: Batch = future.result()
        except self._distributed.KilledWorker:  # Dask plays a lost job again, but gives up after a few losses
            self._losses += 1
            if self._losses > _MOST_LOSSES:
                raise DicecourtError("the cluster's workers keep dying") from None
            self.submit(plan, job)
            return None
        except Exception as error:
            raise DicecourtError(f"a worker of {self._address} failed: {cause(error)}") from None
        return batch
