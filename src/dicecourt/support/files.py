"""The files that a user names, and writing them safely."""

import contextlib
import fcntl
import os
import re
import shutil
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from dicecourt.support.errors import DicecourtError
from dicecourt.support.processes import shortage_as_host_error

Paths = str | Path | Iterable[str | Path]
Write = Callable[[bytes], object]


def as_list(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def is_stream(path: str | Path) -> bool:
    """Say whether this is a device, a pipe or an open descriptor, where writing replaces nothing."""
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or _descriptor_of(path) is not None


def _descriptor_of(path: str | Path) -> int | None:
    name = os.path.abspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


class Janitor:
    """Removes a file or a folder when it is told to, or when this process ends in any way, `kill -9` included.

    As a context, it removes the path after an error, and otherwise leaves it.
    """

    def __init__(self, path: str | Path) -> None:
        import subprocess

        script = 'read order; [ "$order" = keep ] || rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }'
        self._owner = os.getpid()
        with shortage_as_host_error():
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", script, "sh", os.path.abspath(path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.defpath},
                start_new_session=True,
            )

    def remove(self) -> None:
        if os.getpid() == self._owner:  # a forked worker must leave it alone
            self._process.communicate(b"remove\n")

    def __enter__(self) -> None:
        pass

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._process.communicate(b"remove\n" if error else b"keep\n")


@contextlib.contextmanager
def writing(path: str | Path) -> Iterator[Write]:
    """Write a long output, which is kept only if it is finished. A new file can be followed as it grows."""
    with _encoding(path, _direct(path) if is_stream(path) else _growing(path)) as write:
        yield write


def write_new(path: str | Path, data: bytes, mode: int = 0o666) -> None:
    """Write a small file whole, or not at all. Raises `FileExistsError` rather than replace one."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    with Janitor(path), open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)


def take_lock(descriptor: int, wait: bool = False) -> bool:
    """Lock a folder, or a file that is open for writing, until it is closed. Return False if another process has it.

    A file gets a record lock, which forked workers do not inherit, so it ends with this process however that ends.
    A folder cannot be opened for writing, which a record lock needs, so it gets `flock`. A fork does inherit that.
    """
    lock = fcntl.flock if stat.S_ISDIR(os.fstat(descriptor).st_mode) else fcntl.lockf
    try:
        lock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):  # POSIX allows either for a lock that is held
        return False
    return True


def remove_folder(folder: Path) -> None:
    """Remove a folder if it is there, with any read-only folders in it, such as Go's builds leave."""
    if not folder.exists():
        return
    folder.chmod(0o700)
    for parent, names, _ in os.walk(folder):
        for name in names:
            if not (inner := Path(parent, name)).is_symlink():
                inner.chmod(0o700)
    shutil.rmtree(folder)


@contextlib.contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other commands from writing to it meanwhile."""
    with contextlib.suppress(FileExistsError):  # if it is a file, opening it says so
        folder.mkdir(parents=True)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        if not take_lock(descriptor):
            raise DicecourtError(f"{folder}: another command is writing to this folder")
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def replacing(path: str | Path) -> Iterator[Write]:
    """The file appears only when it is whole. What is there stays until then, and may be read meanwhile."""
    with _encoding(path, _direct(path) if is_stream(path) else _drafted(path)) as write:
        yield write


@contextlib.contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DicecourtError(f"{path}: cannot be written: {error.strerror}") from None


@contextlib.contextmanager
def _encoding(path: str | Path, opening: contextlib.AbstractContextManager[IO[bytes]]) -> Iterator[Write]:
    """A name that ends in `.gz` compresses, with no name or time in the header, so that the bytes repeat."""

    def write(data: bytes) -> None:
        with _naming(path):
            sink.write(data)

    import gzip

    stack = contextlib.ExitStack()
    try:
        with _naming(path):
            file = stack.enter_context(opening)
            compress = str(path).lower().endswith(".gz")
            sink = stack.enter_context(gzip.GzipFile("", "wb", 3, file, mtime=0)) if compress else file
        yield write
    except BaseException as error:
        with contextlib.suppress(OSError):  # the first error is the one to tell
            stack.__exit__(type(error), error, error.__traceback__)
        raise
    with _naming(path):
        stack.close()


@contextlib.contextmanager
def _direct(path: str | Path) -> Iterator[IO[bytes]]:
    descriptor = _descriptor_of(path)  # opened again by name, a file that it is redirected to would be emptied
    with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
        yield file


@contextlib.contextmanager
def _growing(path: str | Path) -> Iterator[IO[bytes]]:
    with open(path, "ab") as file:
        if not take_lock(file.fileno()):
            raise DicecourtError(f"{path}: another run is writing this file")
        if os.fstat(file.fileno()).st_size:
            with _spooled(path) as spool:
                yield spool
        else:
            with Janitor(os.path.realpath(path)):
                yield file
                file.flush()


@contextlib.contextmanager
def _drafted(path: str | Path) -> Iterator[IO[bytes]]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".dicecourt-{os.urandom(8).hex()}")
    with Janitor(draft):
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)


@contextlib.contextmanager
def _spooled(path: str | Path) -> Iterator[IO[bytes]]:
    """Write through a file with no name, which a kill does not leave behind and a sandboxed bot cannot read."""
    import tempfile

    with tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))) as spool:
        yield spool
        spool.seek(0)
        with _drafted(path) as file:
            shutil.copyfileobj(spool, file, 1 << 20)


STORE_FILE = "run.sqlite"
STORE_LOCK = "lock"
_STORE_FILES = (STORE_FILE, f"{STORE_FILE}-journal", f"{STORE_FILE}-wal", f"{STORE_FILE}-shm", STORE_LOCK)
_SOURCE_SUFFIXES = (".py", ".pyi", ".toml", ".yml", ".yaml", ".ini", ".cfg", ".js", ".java", ".c", ".h", ".sh")
_HEAD_BYTES = 1 << 16


class OutputKind(NamedTuple):
    name: str
    start: bytes  # a pattern for how such a file begins


LOG = OutputKind("log", rb'game: .*\n(.+\n)*?transcript-version: |\{"version":\d+,"game":.*"transcript-version"')
TRANSCRIPTS = OutputKind(
    "file of transcripts", rb'(?i)(.*\n)*?(\xef\xbb\xbf)?[ \t"]*game[ \t]*:|\{.*"game" *:.*"players"'
)
PAGE = OutputKind("page", rb'<!doctype html>\n(.*\n){1,20}<meta name="generator" content="dicecourt ')
GRADEBOOK = OutputKind("gradebook", rb".*\Wstatus\Wrank\Wscore\Welo\Welo_low\Welo_high\Wforfeits\r?\n")
BASELINE = OutputKind("baseline", rb'(?s)(\xef\xbb\xbf)?\s*\{(?=.*"engine")(?=.*"scaled")')


def check_outputs(
    outputs: Iterable[tuple[str | Path | None, OutputKind]],
    inputs: Iterable[str | Path | None] = (),
    store: str | Path | None = None,
) -> None:
    """Call this before the work is done, with all that a command writes.

    An input is a file, or a folder all of which is read. `store` is a run's folder, which will be made if need be.
    """
    files = [(path, kind) for path, kind in outputs if path and not is_stream(path)]
    if not files and not store:
        return
    read = {_identity(path): path for path in inputs if path and os.path.exists(path)}
    if store:
        for name in _STORE_FILES:
            _check_not_input(Path(store, name), read)
    written: set[object] = set()
    for path, kind in files:
        _check_not_input(path, read)
        _check_not_store(path, store)
        if _identity(path) in written:
            raise DicecourtError(f"{path}: is named for two outputs, and one would replace the other")
        written.add(_identity(path))
        _check_place(path, store)
        if os.path.exists(path):
            _check_replaceable(path, kind)


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def _identity(path: str | Path) -> object:
    """Return a value that is equal for all names of one file, whether or not it exists yet."""
    real = _real(path)
    try:
        status = real.stat()
    except OSError:
        return _identity(real.parent), real.name
    return status.st_dev, status.st_ino


def _check_not_input(path: str | Path, read: dict[object, str | Path]) -> None:
    if _identity(path) in read:
        raise DicecourtError(f"{path}: is also an input, and would be overwritten")
    for folder in _real(path).parents:
        if holder := read.get(_identity(folder)):
            raise DicecourtError(f"{path}: would change {holder}, which is an input; write it outside that folder")


def _check_not_store(path: str | Path, store: str | Path | None) -> None:
    real = _real(path)
    is_in_store = os.path.exists(real.parent / STORE_FILE) or (store and _identity(store) == _identity(real.parent))
    if is_in_store and real.name.lower() in _STORE_FILES:
        raise DicecourtError(f"{path}: is part of a stored run, and would be overwritten")
    if os.path.isdir(real) or (store and _real(store).is_relative_to(real)):
        raise DicecourtError(f"{path}: cannot be written: it is a folder")


def _check_place(path: str | Path, store: str | Path | None) -> None:
    folder = _real(path).parent
    if not os.path.isdir(folder):
        if not (store and _real(store).is_relative_to(folder)):
            raise DicecourtError(f"{path}: cannot be written: there is no folder {folder}")
    elif not os.access(folder, os.W_OK):
        raise DicecourtError(f"{path}: cannot be written: the folder {folder} is read-only")


def _check_replaceable(path: str | Path, kind: OutputKind) -> None:
    with contextlib.suppress(OSError):
        if os.path.samestat(os.stat(path), os.fstat(1)):
            raise DicecourtError(f"{path}: is also standard output, and one would replace the other")
    is_source = _real(path).suffix.lower() in _SOURCE_SUFFIXES
    head = _head_of(path)
    # A gradebook has its roster's encoding, which may be a wide one.
    if head is None or not (re.match(kind.start, head.replace(b"\0", b"")) if head else not is_source):
        raise DicecourtError(f"{path}: exists and is no earlier {kind.name}; remove it, or choose another name")
    if not os.access(path, os.W_OK):
        raise DicecourtError(f"{path}: cannot be written: it is read-only")


def _head_of(path: str | Path) -> bytes | None:
    """Return a file's start, or None if it cannot be read. `gzip` would refuse what a killed run has left."""
    try:
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
        return zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES) if head[:2] == b"\x1f\x8b" else head
    except (OSError, zlib.error):
        return None
