"""Files as they were at a revision of a git repository."""

import io
import os
import posixpath
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from dicecourt.entries.copying import Member, checked, wanted, wrapping, write
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

_LFS_POINTER = b"version https://git-lfs."


class Revision:
    def __init__(self, revision: str, near: Path) -> None:
        start = next(folder for folder in [near, *near.parents] if folder.is_dir())
        self.name = revision
        self.top = start
        self.top = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\n")))
        try:
            self._tree = self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").decode().strip()
        except DicecourtError:
            raise DicecourtError(
                f"{self.top} has no revision {quoted(revision)}; a shallow clone may lack it"
            ) from None

    def _git(self, *words: str) -> bytes:
        try:
            done = subprocess.run(["git", *words], cwd=self.top, capture_output=True, stdin=subprocess.DEVNULL)
        except FileNotFoundError:
            raise DicecourtError("git is not installed") from None
        if done.returncode:
            raise DicecourtError(f"git, in {self.top}: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def _object(self, path: Path) -> str:
        return f"{self._tree}:{'' if path == self.top else path.relative_to(self.top).as_posix()}"

    def is_folder(self, path: Path) -> bool:
        try:
            return self._git("cat-file", "-t", self._object(path)).strip() == b"tree"
        except DicecourtError:
            raise DicecourtError(f"there is no {path} at {self.name}, or it is in a submodule") from None

    def read(self, path: Path) -> bytes:
        return self._git("cat-file", "blob", self._object(path))

    def copy(self, folder: Path, root: Path, unwrap: bool) -> dict[str, str]:
        """Returns what git does not hold itself, and so is left out: each name, and what it is."""
        listing = os.fsdecode(self._git("ls-tree", "-rlz", self._object(folder)))
        rows = {row.partition("\t")[2]: row.partition("\t")[0].split() for row in listing.split("\0") if row}
        missing: dict[str, str] = {}
        with subprocess.Popen(
            ["git", "cat-file", "--batch"], cwd=self.top, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as git:

            def blob(key: str) -> io.BytesIO:
                assert git.stdin and git.stdout
                git.stdin.write(f"{key}\n".encode())
                git.stdin.flush()
                if len(heading := git.stdout.readline().split()) != 3:
                    raise DicecourtError(f"git lacks the object {key}")
                return io.BytesIO(git.stdout.read(int(heading[2]) + 1)[:-1])

            def members() -> Iterator[Member]:
                for name in sorted(wanted(rows)):
                    mode, kind, key, size = rows[name]
                    if kind != "blob" or not size.isdigit():
                        missing[name] = "a submodule" if kind == "commit" else "missing from this clone"
                        continue
                    head = blob(key).read() if int(size) < 1024 else b""
                    link = os.fsdecode(head) if mode == "120000" else ""
                    if head.startswith(_LFS_POINTER):
                        missing[name] = "kept in Git LFS"
                    elif link and posixpath.normpath(posixpath.join(name, "..", link)).startswith(("/", "../")):
                        missing[name] = "a link that leads outside"
                    else:
                        yield Member(name, int(size), partial(blob, key), mode == "100755", link)

            found = checked(members())
            write(found, root, wrapping(found) if unwrap else "")
        return missing
