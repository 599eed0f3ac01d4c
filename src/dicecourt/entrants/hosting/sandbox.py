"""Confines a bot's process with bubblewrap. docs/hosting.md says what that does and does not prevent."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from dicecourt.entrants.entry import Entry
from dicecourt.entrants.hosting.settings import HostSettings
from dicecourt.support.errors import DicecourtError

SCRATCH = Path("/tmp")
# Of an installation such as /usr or a virtual environment, only these: the rest may hold anyone's work.
_RUNTIME_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "conf", "pyvenv.cfg")
_SYSTEM_SETTINGS = ("ld.so.cache", "alternatives", "localtime", "ssl/openssl.cnf", "java*", "python3*")
_CONFINED = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session")


@cache
def _bubblewrap() -> tuple[str, str]:
    """Its path, and its help, which tells what this version can do."""
    path = shutil.which("bwrap")
    if path is None:
        raise DicecourtError("--sandbox needs bubblewrap (Linux): install the package of that name, or use --isolate")
    return path, subprocess.run([path, "--help"], capture_output=True, text=True).stdout


def check_available(settings: HostSettings) -> None:
    command, environment = confined([sys.executable, "-S", "-c", ""], Entry(""), settings)
    trial = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if trial.returncode:
        raise DicecourtError(f"--sandbox cannot confine a bot on this system: {trial.stderr.strip() or 'bwrap failed'}")


def confined(command: Sequence[str], entry: Entry, settings: HostSettings) -> tuple[list[str], dict[str, str]]:
    """The command that runs this one in a sandbox, and the environment to start it in."""
    bwrap, abilities = _bubblewrap()
    own, packages = entry.files(), [] if entry.command else list(_packages(entry, settings))
    shown = _outermost([*_runtime(entry), *packages, *own])
    others = [file for other in settings.entries for file in other.files() if file not in own]
    words = [bwrap, *_CONFINED, *["--disable-userns"] * ("--disable-userns" in abilities)]
    words += ["--proc", "/proc", "--dev", "/dev"]
    if "--size" in abilities and settings.limits:
        words += ["--size", str(settings.limits.memory)]
    words += ["--tmpfs", str(SCRATCH)]
    # The folders that lead to a file under /tmp are not part of the scratch space.
    sealed = sorted({str(path.parents[-3]) for path in shown if SCRATCH in path.parent.parents})
    words += [word for folder in sealed for word in ("--tmpfs", folder)]
    words += [word for path in shown for word in ("--ro-bind", str(path), str(path))]
    for secret in _within(shown, [*others, *settings.private]):
        words += ["--tmpfs", str(secret)] if secret.is_dir() else ["--ro-bind", os.devnull, str(secret)]
        sealed += [str(secret)] * secret.is_dir()
    words += [word for folder in [*sealed, "/dev", "/proc", "/"] for word in ("--remount-ro", folder)]
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(SCRATCH), "LANG": "C.UTF-8"}
    if packages:
        environment["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(str(package.parent) for package in packages))
    return [*words, "--chdir", str(SCRATCH), "--", *(entry.absolute_command() or command)], environment


def _packages(entry: Entry, settings: HostSettings) -> Iterator[Path]:
    """What the host imports, wherever it is installed."""
    classes = type(settings.game), *filter(None, [entry.bot])
    for name in dict.fromkeys(
        ["dicecourt", "msgspec", "pluggy", *[cls.__module__.partition(".")[0] for cls in classes]]
    ):
        if file := getattr(sys.modules.get(name), "__file__", None):
            yield Path(file).parent if Path(file).stem == "__init__" else Path(file)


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
    program = entry.absolute_command()[0] if entry.command else ""
    if Path(program) in entry.files():
        with open(program, "rb") as file:
            first_line = file.readline(200).decode(errors="replace")
        names = first_line[2:].split() if first_line.startswith("#!") else []
    else:
        names = [program]
    yield from (Path(os.path.abspath(found)) for name in names if (found := shutil.which(name)))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    existing = {path for path in paths if path.exists()}
    return sorted(path for path in existing if existing.isdisjoint(path.parents))


def _within(shown: Sequence[Path], secrets: Iterable[Path]) -> list[Path]:
    """Where secrets would show, because someone keeps them inside a runtime."""
    folders = [(folder, folder.resolve()) for folder in shown if folder.is_dir()]
    real = {secret.resolve() for secret in secrets}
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
