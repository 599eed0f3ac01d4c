"""The files that a user names, and writing them safely."""

import contextlib
import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from dicecourt.support.errors import DicecourtError

Paths = str | Path | Iterable[str | Path]


def as_list(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def check_writable(path: str | Path, inputs: Iterable[str | Path] = (), new_folder: str | Path | None = None) -> None:
    """Refuse before the work is done, not after. `new_folder` is one that will have been made by then."""
    folder = Path(path).absolute().parent
    if os.path.isdir(path):
        raise DicecourtError(f"{path}: cannot be written: it is a folder")
    if not folder.is_dir() and not (new_folder and Path(new_folder).absolute().is_relative_to(folder)):
        raise DicecourtError(f"{path}: cannot be written: there is no folder {folder}")
    if os.path.isfile(path) and any(os.path.exists(other) and os.path.samefile(path, other) for other in inputs):
        raise DicecourtError(f"{path}: is also an input, and would be overwritten")


@contextlib.contextmanager
def writing(path: str | Path) -> Iterator[Callable[[bytes], object]]:
    """A name that ends in `.gz` compresses, with no name or time in the header, so that the bytes repeat."""

    @contextlib.contextmanager
    def naming_the_file() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DicecourtError(f"{path}: cannot be written: {error.strerror}") from None

    def write(data: bytes) -> None:
        with naming_the_file():
            sink.write(data)

    stack = contextlib.ExitStack()
    try:
        with naming_the_file():
            file = stack.enter_context(open(path, "wb"))  # noqa: SIM115
            compress = str(path).lower().endswith(".gz")
            sink = stack.enter_context(gzip.GzipFile("", "wb", 3, file, mtime=0)) if compress else file
        yield write
    finally:
        with naming_the_file():
            stack.close()


@contextlib.contextmanager
def replacing(path: str | Path) -> Iterator[Callable[[bytes], object]]:
    """Like `writing`, but what is there stays until the new file is whole, and may be read meanwhile."""
    target = Path(os.path.realpath(path))
    check_writable(path)
    if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout
        with writing(path) as write:
            yield write
        return
    draft = target.with_name(f".{os.getpid()}-{target.name}")
    try:
        with writing(draft) as write:
            yield write
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
