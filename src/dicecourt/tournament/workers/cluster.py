"""Plays on a Dask cluster. A run's files are sent along, and each keeps its path there, below a new root."""

import contextlib
import hashlib
import logging
import os
import pickle
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from dicecourt.entrants.entries.entry import Bundle, Entry, EntryChanged, split_flag
from dicecourt.entrants.hosting.hints import missing_file
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.games.catalog import Catalog, plugin_files
from dicecourt.support.errors import DicecourtError, cause
from dicecourt.support.imports import with_imports
from dicecourt.support.version import __version__
from dicecourt.tournament.schedule.tally import Batch
from dicecourt.tournament.workers.jobs import Job, Plan


@dataclass(frozen=True)
class _LineupInFolder(Lineup):
    """A process that is started with it begins in `folder`. Dask's own process is shared, so it must stay put."""

    folder: Path = Path()

    def __reduce__(self) -> tuple[object, ...]:
        fields = {name: value for name, value in vars(self).items() if name != "folder"}
        return _enter, (self.folder, Lineup(**fields))


def _enter(folder: Path, lineup: Lineup) -> Lineup:
    os.chdir(folder)
    return lineup


@dataclass(frozen=True)
class Package:
    lineup: bytes  # pickled, since its classes may live in the plugins
    plugins: tuple[Path, ...]
    working_folder: Path
    folders: set[Path] = field(default_factory=set)
    files: dict[Path, tuple[bytes, int]] = field(default_factory=dict)  # with their modes
    links: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def of(cls, lineup: Lineup) -> "Package":
        package = cls(pickle.dumps(vars(lineup)), lineup.plugins, Path.cwd())
        try:
            for entry in lineup.entries:
                package._add_bundle(entry.bundle)
            for path in [path for folder in lineup.plugins for path in plugin_files(folder)]:
                for file in with_imports(path, path.parent):
                    package._add_file(file)
            for file in lineup.judge_files:
                package._add_file(file)
        except OSError as error:
            raise DicecourtError(f"cannot send a file to the cluster: {cause(error)}") from None
        return package

    def _add_bundle(self, bundle: Bundle) -> None:
        for name, digest in bundle.files.items():
            if not bundle.is_copy or os.path.isabs(name):
                path = bundle.root / name
                if not path.is_file() or hashlib.sha256(self._add_file(path)).hexdigest() != digest:
                    raise EntryChanged(f"{path} was changed during the run")
        for path in bundle.data:
            self._add_file(path)
        if not bundle.is_copy:
            return
        self.folders.add(bundle.root)
        for path in bundle.root.rglob("*"):
            if path.is_symlink():
                self.links[path] = os.readlink(path)
            elif path.is_dir():
                self.folders.add(path)
            elif path.is_file():
                self._add_file(path)

    def _add_file(self, path: Path) -> bytes:
        path = Path(os.path.abspath(path))
        if path not in self.files:
            self.files[path] = path.read_bytes(), path.stat().st_mode & 0o700
        return self.files[path][0]

    def unpack(self, root: Path) -> Lineup:
        def moved(path: Path) -> Path:
            return root / os.path.normpath(self.working_folder / path).lstrip("/")

        def moved_word(word: str) -> str:
            """Return a word of a command as the worker needs it. A relative path stays, since the folder moves too."""
            path = Path(os.path.normpath(word))
            was_sent = path in self.files or path in self.folders or path in self.links
            return str(moved(path)) if was_sent else word

        def moved_entry(entry: Entry) -> Entry:
            bundle = entry.bundle
            for folder in (entry.folder, bundle.root):
                moved(folder).mkdir(parents=True, exist_ok=True)
            files = {moved_word(name): digest for name, digest in bundle.files.items()}
            return replace(
                entry,
                path=entry.path and moved(entry.path),
                parameters={
                    key: moved_word(value) if isinstance(value, str) else value
                    for key, value in entry.parameters.items()
                },
                command=tuple(flag + moved_word(value) for flag, value in map(split_flag, entry.command)),
                folder=moved(entry.folder),
                packages={name: moved(folder) for name, folder in entry.packages.items()},
                bundle=replace(bundle, root=moved(bundle.root), files=files, origins=tuple(map(moved, bundle.origins))),
            )

        for folder in {self.working_folder, *self.plugins, *self.folders, *[path.parent for path in self.files]}:
            moved(folder).mkdir(parents=True, exist_ok=True)
        for path, (data, mode) in self.files.items():
            moved(path).write_bytes(data)
            moved(path).chmod(mode | 0o400)
        for path, target in self.links.items():
            moved(path).symlink_to(moved_word(target))
        plugins = Catalog(map(moved, self.plugins), quiet=True).folders
        fields = pickle.loads(self.lineup)
        fields.update(entries=tuple(map(moved_entry, fields["entries"])), plugins=plugins)
        fields.update(judge_files=tuple(map(moved, fields["judge_files"])))
        return _LineupInFolder(**fields, folder=moved(self.working_folder))


_CONNECT_SECONDS = 10
_SURVEY_SECONDS = 1
_MAX_LOSSES = 20
# Sent as text, which a scheduler or a worker can read whatever it has installed.
_VERSION = "__import__('importlib').import_module('dicecourt.support.version').__version__"
_PLAY = "__import__('importlib').import_module('dicecourt.tournament.workers.dask_worker').play(order)"


class _Sent(NamedTuple):
    plan: Plan
    job: Job
    at: float


class Cluster:
    """An `Executor`."""

    job_seconds = 1.0

    def __init__(self, lineup: Lineup, address: str, notice: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise DicecourtError("--scheduler needs Dask: install dicecourt with its extra, dicecourt[dask]") from None
        self._distributed = distributed
        self._lineup = lineup
        self._address = address
        self._notice = notice
        self._package = Package.of(lineup)
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs tracebacks of what we report
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise DicecourtError(f"cannot reach a Dask scheduler at {address}: {cause(error)}") from None
        self._key = f"dicecourt-{uuid.uuid4().hex}"
        self._lease = self._client.submit(int, key=self._key)  # the workers clean up once this is forgotten
        self._pending: dict[Any, _Sent] = {}
        self._checked: set[str] = set()
        self._supplied_at: dict[str, float] = {}
        self._losses = 0
        self._threads = -1
        self._surveyed_at = 0.0

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            stack.push(self)
            self._survey()
            stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(Exception):  # the cluster may be gone, and the results do not depend on it
            self._client.close()

    def _survey(self) -> None:
        try:
            threads = self._client.nthreads()
            new = [worker for worker in threads if worker not in self._checked]
            versions = self._client.run(eval, _VERSION, {}, workers=new, on_error="return") if new else {}
        except Exception as error:
            raise DicecourtError(f"the scheduler at {self._address} is lost: {cause(error)}") from None
        for worker, version in versions.items():
            if version == __version__:
                self._checked.add(worker)
            elif not isinstance(version, OSError):  # a worker that has just died
                has = f"has dicecourt {version}" if isinstance(version, str) else f"lacks dicecourt ({cause(version)})"
                raise DicecourtError(
                    f"the worker at {worker} {has}: install dicecourt[dask] {__version__} there, and restart it"
                )
        if self._threads and not threads:
            self._notice(
                f"the scheduler at {self._address} has no workers {'yet' if self._threads < 0 else 'left'}; waiting "
                f"for one. Start one with `dask worker {self._address}`, or stop with Ctrl-C"
            )
        self._threads = sum(threads.values())
        self._surveyed_at = time.monotonic()

    @property
    def size(self) -> int:
        return 2 * max(self._threads, 1)

    def submit(self, plan: Plan, job: Job) -> None:
        names = {"order": pickle.dumps((self._key, plan, job))}
        try:
            future = self._client.submit(eval, _PLAY, names, key=f"play-{uuid.uuid4().hex}")
        except Exception as error:
            raise DicecourtError(f"the scheduler at {self._address} is lost: {cause(error)}") from None
        self._pending[future] = _Sent(plan, job, time.monotonic())

    def collect(self) -> list[Batch]:
        if time.monotonic() - self._surveyed_at > _SURVEY_SECONDS:
            self._survey()
        done = [future for future in self._pending if future.done()]
        if not done:
            time.sleep(0.01)
        return [batch for future in done if (batch := self._result(future))]

    def _result(self, future: Any) -> Batch | None:
        sent = self._pending.pop(future)
        try:
            # With no limit, it would wait in silence for a result that was lost with the last worker.
            reply: Batch | str = pickle.loads(future.result(timeout=_CONNECT_SECONDS))
        except TimeoutError:
            self._pending[future] = sent
            return None
        except self._distributed.KilledWorker:  # Dask plays a lost job again, but gives up after a few losses
            self._count_loss("see their logs")
        except Exception as error:
            self._survey()  # a worker that has only just joined may lack dicecourt
            raise DicecourtError(f"a worker of {self._address} failed: {cause(error)}") from None
        else:
            if isinstance(reply, Batch):
                self._refuse_unsent_data(sent.plan, reply)
                return reply
            if self._supplied_at.get(reply, 0) < sent.at:
                self._supply(reply)
        self.submit(sent.plan, sent.job)
        return None

    def _count_loss(self, detail: str) -> None:
        self._losses += 1
        if self._losses > _MAX_LOSSES:
            raise DicecourtError(f"the cluster's workers keep dying: {detail}") from None

    def _supply(self, worker: str) -> None:
        from dicecourt.tournament.workers.dask_worker import receive  # it imports Dask

        self._survey()
        try:
            self._client.run(receive, self._key, pickle.dumps(self._package), workers=[worker])
        except Exception as error:
            self._count_loss(cause(error))
        self._supplied_at[worker] = time.monotonic()

    def _refuse_unsent_data(self, plan: Plan, batch: Batch) -> None:
        """Stop the run if a bot failed for want of a file that is here and was not sent.

        That is no fault of the bot's, unless a sandbox would hide the file here too.
        """
        for incident in () if self._lineup.sandbox else batch.incidents:
            entry = self._lineup.entries[plan.entrants[incident.entrant]]
            missing = missing_file(f"{incident.detail}\n{incident.trace}")
            if missing and os.path.exists(path := entry.folder / missing):
                raise DicecourtError(
                    f"{entry.source} opens {path}, which was not sent to the cluster: "
                    "put the bot and its data in a folder, and enter the folder"
                )
