"""Files as they were at a revision of a git repository."""

import contextlib
import io
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dicecourt.entrants.entries import copying
from dicecourt.entrants.entries.copying import Member, link_target, wanted
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

_LFS_POINTER = b"version https://git-lfs."
_LINK, _FOLDER, _SUBMODULE = "120000", "040000", "160000"
_MAX_LINKS = 40


class _Repository:
    """The repository that git finds from a folder, with this environment."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._options = {"cwd": folder, "env": environment}
        self._reader: subprocess.Popen[bytes] | None = None
        prefix = self.text("rev-parse", "--show-prefix")
        self.top = folder.parents[prefix.count("/") - 1] if prefix else folder

    @classmethod
    def holding(cls, path: Path) -> "_Repository":
        """Return the repository of a path, ignoring the variables by which a hook is told of its own."""
        folder = next(folder for folder in [path, *path.parents] if folder.is_dir())
        own = _run(["rev-parse", "--local-env-vars"], {}).decode().split()
        return cls(folder, {key: value for key, value in os.environ.items() if key not in own or "CONFIG" in key})

    def text(self, *words: str) -> str:
        return os.fsdecode(_run(list(words), self._options)).removesuffix("\n")

    def tree_of(self, revision: str) -> str | None:
        with contextlib.suppress(DicecourtError):
            return self.text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
        return None

    def open(self, key: str) -> io.BytesIO:
        if self._reader is None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._reader = subprocess.Popen(["git", "cat-file", "--batch"], **pipes, **self._options)  # type: ignore[call-overload]
        assert self._reader and self._reader.stdin and self._reader.stdout
        self._reader.stdin.write(f"{key}\n".encode())
        self._reader.stdin.flush()
        if len(heading := self._reader.stdout.readline().split()) != 3:
            raise DicecourtError(f"git lacks the object {key}")
        return io.BytesIO(self._reader.stdout.read(int(heading[2]) + 1)[:-1])

    def close(self) -> None:
        if self._reader:
            self._reader.communicate()


def _run(words: list[str], options: Mapping[str, object]) -> bytes:
    try:
        done = subprocess.run(["git", *words], capture_output=True, stdin=subprocess.DEVNULL, **options)  # type: ignore[call-overload]
    except FileNotFoundError:
        raise DicecourtError("git is not installed") from None
    if done.returncode:
        raise DicecourtError(f"git, in {options.get('cwd')}: {done.stderr.decode(errors='replace').strip()}")
    return bytes(done.stdout)


class Item(NamedTuple):
    """A file or a folder at a revision."""

    repository: _Repository
    path: Path  # where it would be if the revision were checked out
    mode: str
    key: str
    size: str = ""

    @property
    def is_folder(self) -> bool:
        return self.mode == _FOLDER

    def member(self, name: str) -> Member:
        if not self.size.isdigit():
            raise DicecourtError("missing from this clone")
        head = self.repository.open(self.key).read() if int(self.size) < 1024 else b""
        if head.startswith(_LFS_POINTER):
            raise DicecourtError("kept in Git LFS")
        link = os.fsdecode(head) if self.mode == _LINK else ""
        member = Member(name, int(self.size), partial(self.repository.open, self.key), link)
        if link and not link_target(member):
            raise DicecourtError("a link that leads outside")
        return member


class Revision(contextlib.ExitStack):
    """A revision, as git means it at the user's prompt. In a submodule, that is the commit which the revision pins."""

    def __init__(self, name: str, prompt: Path) -> None:
        super().__init__()
        self.name = name
        self._prompt = Path.cwd() if "GIT_DIR" in os.environ else prompt.resolve()  # a hook's may be a relative path
        self._here: _Repository | None = None
        with contextlib.suppress(DicecourtError):
            self._here = self._kept(_Repository(self._prompt, os.environ))

    def _kept(self, repository: _Repository) -> _Repository:
        self.callback(repository.close)
        return repository

    def has(self, written: str, path: Path) -> bool:
        with contextlib.suppress(DicecourtError):
            return bool(self.find(written, path))
        return False

    def find(self, written: str, path: Path) -> Item:
        """Find what was written, which is `path` once it is made absolute. Git also reads it from the top."""
        here = self._here
        if not (here and path.is_relative_to(here.top)):
            path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        repository = self._repository_of(path)
        item = self._at(repository, path)
        if here and not re.match(r"/|~|\.\.?(/|$)", written):
            from_top = Path(os.path.normpath(here.top / written))
            if from_top != path and here.tree_of(self.name) and (other := self._at(here, from_top)):
                if item and item.key != other.key:
                    choices = f"./{written}, or {os.path.relpath(from_top, self._prompt)}"
                    raise DicecourtError(f"{self.name} has {written} both here and at the top; write {choices}")
                item = item or other
        if item is None:
            raise DicecourtError(f"there is no {path} at {self.name}")
        return item

    def _repository_of(self, path: Path) -> _Repository:
        """Return the prompt's repository, unless the path is outside it, or in a clone that merely lies inside it."""
        here = self._here
        if here and path.is_relative_to(here.top):
            between = [folder for folder in [path, *path.parents] if here.top in folder.parents]
            has_clone = any(os.path.exists(folder / ".git") for folder in between)
            if not has_clone or (here.tree_of(self.name) and self._at(here, path)):
                return here
        repository = _Repository.holding(path)
        while not (here and repository.top == here.top):
            if not (above := repository.text("rev-parse", "--show-superproject-working-tree")):
                return self._kept(repository)
            repository = _Repository.holding(Path(above))
        return here

    def _at(self, repository: _Repository, path: Path, links: int = 0) -> Item | None:
        if not (tree := repository.tree_of(self.name)):
            raise DicecourtError(f"{repository.top} has no revision {quoted(self.name)}; a shallow clone may lack it")
        if links > _MAX_LINKS or not path.is_relative_to(repository.top):
            raise DicecourtError(f"at {self.name}, a link leads in a circle or out of the repository, to {path}")
        item = Item(repository, repository.top, _FOLDER, tree)
        parts = path.relative_to(repository.top).parts
        for at, part in enumerate(parts):
            if not (item.is_folder and (child := _listing(item).get(part))):
                return None
            if child.mode == _LINK:
                target = item.path.joinpath(os.fsdecode(child.repository.open(child.key).read()), *parts[at + 1 :])
                return self._at(repository, Path(os.path.normpath(target)), links + 1)
            try:
                item = self._entered(child)
            except DicecourtError as error:
                raise DicecourtError(f"{child.path} is {error}") from None
        return item

    def _entered(self, item: Item) -> Item:
        if item.mode != _SUBMODULE:
            return item
        if os.path.exists(item.path / ".git"):
            repository = self._kept(_Repository.holding(item.path))
            if tree := repository.tree_of(item.key):
                return Item(repository, item.path, _FOLDER, tree)
        raise DicecourtError(
            f"a submodule, whose commit {item.key[:12]} is not here: run `git submodule update --init`, and fetch it"
        )

    def files(self, folder: Item, missing: dict[Path, str]) -> Iterator[Item]:
        """Yield all the files below a folder. A submodule that is not here is left out, and noted in `missing`."""
        items = _listing(folder, "-r")
        for name in sorted(wanted(items)):
            try:
                item = self._entered(items[name])
                yield from self.files(item, missing) if item.is_folder else [item]
            except DicecourtError as error:
                missing[items[name].path] = str(error)

    def top_of(self, item: Item) -> Item:
        """Return the top folder of the repository that holds this, or that holds its submodule."""
        return self.find("/", self._repository_of(item.path).top)


def members_of(files: Iterable[Item], root: Path, missing: dict[Path, str]) -> Iterator[Member]:
    """Yield the files as members, named from `root`. What git does not hold is left out, and noted in `missing`."""
    for item in files:
        try:
            yield item.member(item.path.relative_to(root).as_posix())
        except DicecourtError as error:
            missing[item.path] = str(error)


def _listing(folder: Item, *options: str) -> dict[str, Item]:
    items = {}
    for row in folder.repository.text("ls-tree", "--full-tree", "-lz", *options, folder.key).split("\0")[:-1]:
        details, _, name = row.partition("\t")
        mode, _, key, size = details.split()
        items[name] = Item(folder.repository, folder.path / name, mode, key, size)
    return items


def needed_by(file: Item, files: list[Item]) -> list[Item]:
    """Return all of a revision's files or, if they are over the limits, as many as a lone file is likely to need."""
    if _fits(files):
        return files
    packages = {item.path.parent for item in files if item.path.name == "__init__.py"}
    kept = {file.path: file}
    unread = [file]
    for reader in unread:
        code = reader.repository.open(reader.key).read().decode(errors="replace")
        words = set(re.findall(r"\w+", code))
        for item in files:
            if item.path not in kept and _is_named(item.path, code, words, packages):
                kept[item.path] = item
                if item.path.suffix == ".py":
                    unread.append(item)
    with_neighbours = [item for item in files if item.path in kept or item.path.is_relative_to(file.path.parent)]
    return with_neighbours if _fits(with_neighbours) else list(kept.values())


def _fits(files: list[Item]) -> bool:
    size = sum(int(item.size) for item in files if item.size.isdigit())
    return len(files) <= copying.MAX_FILES and size <= copying.MAX_BYTES


def _is_named(path: Path, code: str, words: set[str], packages: set[Path]) -> bool:
    if path.suffix not in (".py", ".so"):
        return path.name in code
    names = [folder.name for folder in path.parents if folder in packages] or [path.name.partition(".")[0]]
    return names[-1] in words
