"""Confines a bot's process with bubblewrap. docs/hosting.md says what that does and does not prevent."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from dicecourt.core.modules import file_of
from dicecourt.entries.entry import Entry
from dicecourt.hosting.limits import HostSettings
from dicecourt.support import hash_seed
from dicecourt.support.errors import DicecourtError

SCRATCH = Path("/tmp")
LOWEST_VERSION = (0, 8)  # the first that can both cap a tmpfs and forbid further user namespaces
_SHARED_MEMORY = "/dev/shm"
# Of an installation such as /usr or a virtual environment, only these: the rest may hold anyone's work.
_RUNTIME_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "conf", "pyvenv.cfg")
_SYSTEM_SETTINGS = ("ld.so.cache", "alternatives", "localtime", "ssl/openssl.cnf", "java*", "python3*")
_CONFINED = (
    "--unshare-all",
    "--unshare-user",
    "--disable-userns",
    "--cap-drop",
    "ALL",
    "--die-with-parent",
    "--new-session",
)


@cache
def _bubblewrap() -> str:
    path = shutil.which("bwrap")
    if path is None:
        raise DicecourtError("--sandbox needs bubblewrap (Linux): install that package, or give --no-sandbox --isolate")
    version = subprocess.run([path, "--version"], capture_output=True, text=True).stdout.strip()
    if tuple(map(int, re.findall(r"\d+", version))) < LOWEST_VERSION:
        lowest = ".".join(map(str, LOWEST_VERSION))
        raise DicecourtError(
            f"--sandbox needs bubblewrap {lowest} or later, not {version or path}; or give --no-sandbox --isolate"
        )
    return path


def check_available(settings: HostSettings) -> None:
    command, environment = confined([sys.executable, "-S", "-c", ""], Entry(""), settings)
    trial = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if trial.returncode:
        raise DicecourtError(f"--sandbox cannot confine a bot on this system: {trial.stderr.strip() or 'bwrap failed'}")


def confined(command: Sequence[str], entry: Entry, settings: HostSettings) -> tuple[list[str], dict[str, str]]:
    """The command that runs this one in a sandbox, and the environment to start it in."""
    rivals = _rivals(settings)
    own = _own(entry, rivals)
    packages = [] if entry.command else list(_packages(entry, settings))
    shown = _outermost([*_runtime(entry), *packages, *own])
    cap = ["--size", str(settings.limits.memory)] if settings.limits else []
    words = [_bubblewrap(), *_CONFINED, "--proc", "/proc", "--dev", "/dev"]
    words += [*cap, "--tmpfs", str(SCRATCH), *cap, "--tmpfs", _SHARED_MEMORY]
    # The folders that lead to a file under /tmp are not part of the scratch space.
    sealed = sorted({str(path.parents[-3]) for path in shown if SCRATCH in path.parent.parents})
    words += [word for folder in sealed for word in ("--tmpfs", folder)]
    words += [word for path in shown for word in ("--ro-bind", str(path), str(path))]
    for secret in _within(shown, rivals.real_paths, own):
        words += ["--tmpfs", str(secret)] if secret.is_dir() else ["--ro-bind", os.devnull, str(secret)]
        sealed += [str(secret)] * secret.is_dir()
    words += [word for folder in [*sealed, "/dev", "/proc", "/"] for word in ("--remount-ro", folder)]
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(SCRATCH), "LANG": "C.UTF-8"}
    environment |= hash_seed.variables()
    if packages:
        environment["PYTHONPATH"] = os.pathsep.join(
            dict.fromkeys(str(package.parent) for package in _outermost(packages))
        )
    program = entry.command if entry.bundle.is_copy else entry.absolute_command()
    return [*words, "--chdir", str(_working_directory(entry, own)), "--", *(program or command)], environment


def explain_hidden(detail: str, entry: Entry) -> str:
    """What to add to a lone file's error, if the sandbox may be its cause."""
    missing = re.search(r"(?:No module named|cannot import name|No such file or directory:) '([^']+)'", detail)
    if entry.path is None or entry.bundle.is_copy or not missing:
        return ""
    folder = entry.path.parent
    module = missing[1].partition(".")[0]
    paths = folder / missing[1], Path(missing[1]), folder / f"{module}.py", folder / module
    hidden = next((path for path in paths if path != folder and os.path.exists(path)), None)
    if hidden is None:
        return ""
    return f"; --sandbox hid {hidden}: put the bot and all that it needs in a folder of its own, and enter the folder"


class _Rivals:
    """The files of a run, worked out once for all of its sandboxes."""

    def __init__(self, settings: HostSettings) -> None:
        self.entries = settings.entries
        self.private = settings.private
        self.entered = {path.resolve() for entry in self.entries for path in _entered_as(entry)}
        paths = [path for entry in self.entries for path in _files(entry)]
        self.real_paths = {str(path) for path in self.entered} | set(map(os.path.realpath, [*paths, *self.private]))


_latest: list[_Rivals] = []


def _rivals(settings: HostSettings) -> _Rivals:
    if not _latest or _latest[0].entries is not settings.entries or _latest[0].private != settings.private:
        _latest[:] = [_Rivals(settings)]
    return _latest[0]


def _files(entry: Entry) -> list[Path]:
    return [entry.bundle.root] if entry.bundle.is_copy else entry.bundle.paths()


def _entered_as(entry: Entry) -> Sequence[Path]:
    if entry.bundle.is_copy:
        return entry.bundle.origins
    return [entry.path] if entry.path else entry.bundle.paths()[:1] if entry.command else []


def _own(entry: Entry, rivals: _Rivals) -> list[Path]:
    """Its bundle. Importing or naming another entry does not make that one its own."""
    mine = {place for path in _entered_as(entry) for place in _places(path)}
    return [path for path in _files(entry) if entry.bundle.is_copy or rivals.entered.isdisjoint(_places(path) - mine)]


def _places(path: Path) -> set[Path]:
    real = path.resolve()
    return {real, *real.parents}


def _working_directory(entry: Entry, own: Sequence[Path]) -> Path:
    if entry.bundle.is_copy:
        return entry.bundle.root
    here = Path.cwd()  # from where a parameter may name a file
    names = [value for value in entry.parameters.values() if isinstance(value, str) and not os.path.isabs(value)]
    return here if any(here / name in own for name in names) else SCRATCH


def _packages(entry: Entry, settings: HostSettings) -> Iterator[Path]:
    """What the host imports, wherever it is installed."""
    classes = type(settings.game), *filter(None, [entry.bot])
    for name in dict.fromkeys(
        ["dicecourt", "msgspec", "pluggy", *[cls.__module__.partition(".")[0] for cls in classes]]
    ):
        if file := getattr(sys.modules.get(name), "__file__", None):
            yield Path(file).parent if Path(file).stem == "__init__" else Path(file)
    yield from filter(None, map(file_of, classes))


def _runtime(entry: Entry) -> Iterator[Path]:
    prefixes = [Path(prefix) for prefix in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)]
    for program in [Path(sys.executable), *_interpreters(entry)]:
        for path in (program, program.resolve()):
            yield path
            if path.parent.name == "bin":
                prefixes.append(path.parent.parent)
            elif path.parent.name == "shims":  # pyenv and its like
                yield path.parent.parent
    yield from (prefix / part for prefix in prefixes for part in _RUNTIME_PARTS)
    yield from (path for pattern in _SYSTEM_SETTINGS for path in Path("/etc").glob(pattern))
    yield from map(Path, site.getsitepackages())


def _interpreters(entry: Entry) -> Iterator[Path]:
    if not entry.command:
        return
    is_copy = entry.bundle.is_copy
    program = entry.command[0] if is_copy else entry.absolute_command()[0]
    if is_copy and os.sep in program:
        program = os.path.abspath(entry.bundle.root / program)
    if any(map(Path(program).is_relative_to, _files(entry))) and os.path.isfile(program):
        with open(program, "rb") as file:
            first_line = file.readline(200).decode(errors="replace")
        names = first_line[2:].split() if first_line.startswith("#!") else []
    else:
        names = [program]
    yield from (Path(os.path.abspath(found)) for name in names if (found := shutil.which(name)))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    existing = {path for path in paths if path.exists()}
    return sorted(path for path in existing if existing.isdisjoint(path.parents))


def _within(shown: Sequence[Path], secrets: Iterable[str], own: Sequence[Path]) -> list[Path]:
    """Where secrets would show, because someone keeps them inside a runtime."""
    folders = [(folder, folder.resolve()) for folder in shown if folder.is_dir() and folder not in own]
    starts = tuple(os.path.join(to, "") for _, to in folders)
    kept = set().union(*map(_places, own))
    real = {Path(secret) for secret in secrets if secret.startswith(starts)} - kept
    return _outermost(at / path.relative_to(to) for path in real for at, to in folders if path.is_relative_to(to))


def confined_build(command: Sequence[str], folder: Path) -> tuple[list[str], dict[str, str]]:
    """Like `confined`, for a build: it sees the compilers and their headers, and can write only to its folder."""
    headers = [Path(prefix, "include") for prefix in ("/usr", "/usr/local", sys.base_prefix)]
    compilers = [path for name in ("cc", "javac") for path in _runtime(Entry("", command=(name,)))]
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise DicecourtError("--sandbox needs bubblewrap (Linux) to build it")
    words = [bwrap, *_CONFINED, "--proc", "/proc", "--dev", "/dev", "--size", str(1 << 30), "--tmpfs", "/tmp"]
    words += [word for path in _outermost([*compilers, *headers]) for word in ("--ro-bind", str(path), str(path))]
    words += ["--bind", str(folder), "/entry", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/entry"]
    return [*words, "--", *command], {"PATH": os.environ.get("PATH", os.defpath), "HOME": "/tmp", "LANG": "C.UTF-8"}
