"""What runs on a Dask worker. Each busy thread supervises a pool of one, so limits hold there too."""

import contextlib
import multiprocessing
import pickle
import shutil
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from distributed import get_worker
from distributed.utils import sync

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.support.errors import DicecourtError
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.workers.jobs import Job, Plan
from dicecourt.tournament.workers.pool import WorkerPool

_WATCH_SECONDS = 0.5
_NOT_SENT = (
    "Installed packages and runtimes must be on each worker, and a lone file is sent only the data that its code "
    "names: enter its folder instead"
)


class _Run:
    """One run's files and pools, which last as long as the scheduler knows the run's key."""

    def __init__(self, key: str, package: bytes, dask_worker: Any) -> None:
        self._key = key
        self._package = package
        self._dask_worker = dask_worker
        self._root = Path(tempfile.mkdtemp(prefix="dicecourt-", dir=dask_worker.local_directory)).resolve()
        self._lineup: Lineup | None = None
        self._idle: list[WorkerPool] = []
        self._busy, self._has_ended = 0, False
        self._change = threading.Condition()

    def watch(self) -> None:
        """End the run's pool once its client has gone.

        The scheduler forgets a client's keys when its connection closes, however its process ended.
        """
        worker = self._dask_worker
        key = self._key
        with contextlib.suppress(Exception):  # a lost scheduler ends the run too
            while sync(worker.loop, worker.scheduler.get_task_status, keys=[key], callback_timeout=60)[key]:
                time.sleep(_WATCH_SECONDS)
        with self._change:
            self._has_ended = True
            self._change.wait_for(lambda: not self._busy)
        del _runs[worker.address, key]
        for pool in self._idle:
            pool.__exit__(None)
        shutil.rmtree(self._root, ignore_errors=True)

    def play(self, plan: Plan, job: Job) -> Batch | None:
        with self._change:
            if self._has_ended:
                return None
            if self._lineup is None:
                with _unpacking:
                    self._lineup = pickle.loads(self._package).unpack(self._root)
                    self._package = b""
            pool = self._idle.pop() if self._idle else None
            self._busy += 1
        try:
            with contextlib.ExitStack() as stack:
                is_new = pool is None
                pool = pool or WorkerPool(self._lineup, 1, start_method="spawn")
                stack.push(pool)
                if is_new:
                    self._load(pool, plan)
                pool.submit(plan, job)
                while not (batches := pool.collect()):
                    if self._has_ended:
                        return None
                stack.pop_all()
            self._idle.append(pool)
        finally:
            with self._change:
                self._busy -= 1
                self._change.notify()
        batch = batches[0]
        batch.incidents = [
            each._replace(detail=self._as_at_home(each.detail), trace=self._as_at_home(each.trace))
            for each in batch.incidents
        ]
        return batch

    def _load(self, pool: WorkerPool, plan: Plan) -> None:
        """Load the plan's bots first, since what this machine lacks must not become a bot's forfeits."""
        for entry in plan.entrants:
            try:
                if not self._has_ended:
                    pool.load(entry)
            except Forfeit as problem:
                source = pool.lineup.entries[entry].source
                detail = self._as_at_home(problem.detail)
                raise DicecourtError(f"{source} cannot be loaded: {detail}\n{_NOT_SENT}") from None

    def _as_at_home(self, text: str) -> str:
        return text.replace(str(self._root), "")


_runs: dict[tuple[str, str], _Run] = {}  # by the worker's address and the run's key
_unpacking = threading.Lock()  # it imports a run's plugins


def receive(key: str, package: bytes, dask_worker: Any) -> None:
    multiprocessing.current_process().daemon = False  # or it could start no process; ours end with it anyway
    if (dask_worker.address, key) not in _runs:
        run = _runs[dask_worker.address, key] = _Run(key, package, dask_worker)
        threading.Thread(target=run.watch, daemon=True).start()


def play(order: bytes) -> bytes:
    """Play an order, and return its batch, or this worker's address if it needs the run's package."""
    key, plan, job = pickle.loads(order)
    address = get_worker().address
    run = _runs.get((address, key))
    return pickle.dumps((run.play(plan, job) if run else None) or address)
