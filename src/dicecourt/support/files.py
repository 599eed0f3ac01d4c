"""The files that a user names, and writing them safely. `outputs` says whether one may be written."""

import contextlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from dicecourt.support.errors import DicecourtError

Paths = str | Path | Iterable[str | Path]
Write = Callable[[bytes], object]


def as_list(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def is_stream(path: str | Path) -> bool:
    """A device, a pipe or an open descriptor, where writing replaces nothing."""
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or _descriptor_of(path) is not None


def _descriptor_of(path: str | Path) -> int | None:
    name = os.path.abspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


@contextlib.contextmanager
def writing(path: str | Path) -> Iterator[Write]:
    """For a long output. A new file grows as it is written; an earlier one stays unless this one is finished."""
    keeps_earlier = not is_stream(path) and os.path.isfile(path) and os.path.getsize(path) > 0
    with _encoding(path, _spooled(path) if keeps_earlier else _direct(path)) as write:
        yield write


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
def _drafted(path: str | Path) -> Iterator[IO[bytes]]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".dicecourt-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def _spooled(path: str | Path) -> Iterator[IO[bytes]]:
    """Through a file with no name, which a kill does not leave behind and a sandboxed bot cannot read."""
    import tempfile

    with tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))) as spool:
        yield spool
        spool.seek(0)
        with _drafted(path) as file:
            shutil.copyfileobj(spool, file, 1 << 20)
