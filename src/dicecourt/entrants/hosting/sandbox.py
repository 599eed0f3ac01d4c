"""Confines a bot's process with bubblewrap. docs/reference/hosting.md says what that does and does not prevent."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from dicecourt.core.engine.player import Forfeit
from dicecourt.core.game import Game
from dicecourt.core.modules import file_of
from dicecourt.entrants.entries import building
from dicecourt.entrants.entries.entry import Entry
from dicecourt.entrants.entries.lone_files import OWN_FOLDER
from dicecourt.entrants.hosting.hints import hint_for_build
from dicecourt.entrants.hosting.limits import HostSettings
from dicecourt.support import hash_seed
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import listing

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
    *("--proc", "/proc", "--dev", "/dev"),
)
_MAX_WRITABLE_FOLDERS = 4
_BUILD_MEMORY = 2 << 30
_COMPILERS = "cc", "c++", "javac", "rustc", "go", "node", "python3"  # which a Makefile may call


def _unavailable(cause: str, cure: str) -> DicecourtError:
    return DicecourtError(
        f"the bots are to run in the sandbox, but {cause}. Either {cure}, "
        "or if you trust every bot with your files, give --no-sandbox --isolate"
    )


@cache
def _bubblewrap() -> str:
    path = shutil.which("bwrap")
    if path is None:
        raise _unavailable("that needs bubblewrap, on Linux", "install it (apt install bubblewrap)")
    version = subprocess.run([path, "--version"], capture_output=True, text=True).stdout.strip()
    if tuple(map(int, re.findall(r"\d+", version))) < LOWEST_VERSION:
        lowest = ".".join(map(str, LOWEST_VERSION))
        raise _unavailable(f"that needs bubblewrap {lowest} or later, not {version or path}", "upgrade it")
    return path


def check_available(game: Game) -> None:
    """Call this before any entry is built, or each build would fail as if by its own fault."""
    command, environment = confined([sys.executable, "-S", "-c", ""], Entry(""), HostSettings(game))
    trial = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if trial.returncode:
        cause = f"bubblewrap cannot confine a bot on this system ({trial.stderr.strip() or 'bwrap failed'})"
        raise _unavailable(cause, "allow it user namespaces")


def check_data_is_shown(entry: Entry) -> None:
    """Raise `Forfeit` for a lone file with data beside it. That could be anyone's, and the bot may need it."""
    beside = [path for path in entry.bundle.data if path.is_relative_to(entry.bundle.root)]
    if hidden := sorted(str(path.relative_to(entry.bundle.root)) for path in {*beside} - {*entry.bundle.paths()}):
        raise Forfeit("crash", f"it names {listing(hidden, 'and', 5)}, which the sandbox hides; {OWN_FOLDER}")


def confined(command: Sequence[str], entry: Entry, settings: HostSettings) -> tuple[list[str], dict[str, str]]:
    """Return the command that runs this one in a sandbox, and the environment to start it in."""
    rivals = _rivals(settings)
    own = _own(entry, rivals)
    packages = [] if entry.command else list(_packages(entry, settings))
    mounts = _Mounts([*_runtime(tuple(_interpreters(entry))), *packages, *own])
    cap = ["--size", str(settings.limits.memory)] if settings.limits else []
    words = [_bubblewrap(), *_CONFINED, *cap, "--tmpfs", str(SCRATCH), *cap, "--tmpfs", _SHARED_MEMORY]
    # The folders that lead to a file under /tmp are not part of the scratch space.
    sealed = sorted({str(path.parents[-3]) for path in [*mounts.real, *mounts.links] if SCRATCH in path.parent.parents})
    words += [word for folder in sealed for word in ("--tmpfs", folder)]
    words += mounts.words()
    if entry.path and entry.has_own_folder:
        words += ["--dir", str(entry.folder)]
    for secret in _within(mounts.real, rivals.real_paths, own):
        if secret.is_dir():
            words += ["--tmpfs", str(secret)]
            sealed.append(str(secret))
        else:
            words += ["--ro-bind", os.devnull, str(secret)]
    if entry.bundle.is_copy:  # an empty folder is there to be written to
        empty = [path for path in sorted(entry.folder.iterdir()) if path.is_dir() and not path.is_symlink()]
        empty = [path for path in empty if not any(path.iterdir())][:_MAX_WRITABLE_FOLDERS]
        words += [word for folder in empty for word in (*cap, "--tmpfs", str(folder))]
    words += [word for folder in [*sealed, "/dev", "/proc", "/"] for word in ("--remount-ro", folder)]
    environment = _environment()
    if search_path := [*[package.parent for package in _outermost(packages)], *_extra_libraries()]:
        environment["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(map(str, search_path)))
    program = entry.command if entry.bundle.is_copy else entry.absolute_command()
    return [*words, "--chdir", str(_working_directory(entry, own)), "--", *(program or command)], environment


def _environment() -> dict[str, str]:
    """No user is on record in the sandbox, so libraries such as PyTorch take the name from here."""
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(SCRATCH), "LANG": "C.UTF-8"}
    environment |= {"USER": "bot", "LOGNAME": "bot", "PYTHONUSERBASE": site.getuserbase()}
    return environment | hash_seed.variables()


class _Mounts:
    """The mounts that show some paths in a sandbox: each one's real place, and every link on the way to it.

    A link must stay a link, since Python and Java find their libraries from where their programs really are.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self.links: dict[Path, str] = {}
        self.real = _outermost(self._follow(path) for path in paths if os.path.exists(path))
        shown = set(self.real)
        self.links = {link: target for link, target in self.links.items() if shown.isdisjoint(link.parents)}

    def _follow(self, path: Path) -> Path:
        real = "/"
        for part in path.parts[1:]:
            step = os.path.normpath(os.path.join(real, part))
            if os.path.islink(step):
                self.links[Path(step)] = target = os.readlink(step)
                step = str(self._follow(Path(real, target)))
            real = step
        return Path(real)

    def words(self) -> list[str]:
        words = [word for path in self.real for word in ("--ro-bind", str(path), str(path))]
        return words + [word for link, target in self.links.items() for word in ("--symlink", target, str(link))]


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
    bundle = entry.bundle
    if not bundle.is_copy:
        return bundle.paths()
    return [bundle.root, *filter(None, [bundle.built_in]), *map(Path, filter(os.path.isabs, bundle.files))]


def _entered_as(entry: Entry) -> Sequence[Path]:
    if entry.bundle.is_copy:
        return [path for path in entry.bundle.origins if str(path) not in entry.bundle.files]
    if entry.path:
        return [entry.path]
    return entry.bundle.paths()[:1] if entry.command else []


def _own(entry: Entry, rivals: _Rivals) -> list[Path]:
    """Return the entry's own files. Importing or naming another entry does not make that one its own."""
    mine = {place for path in _entered_as(entry) for place in _places(path)}
    return [path for path in _files(entry) if rivals.entered.isdisjoint(_places(path) - mine)]


def _places(path: Path) -> set[Path]:
    real = path.resolve()
    return {real, *real.parents}


def _working_directory(entry: Entry, own: Sequence[Path]) -> Path:
    if entry.bundle.is_copy:
        return entry.folder
    here = Path.cwd()  # from where a parameter may name a file
    names = [value for value in entry.parameters.values() if isinstance(value, str) and not os.path.isabs(value)]
    return here if any(here / name in own for name in names) else SCRATCH


def _packages(entry: Entry, settings: HostSettings) -> Iterator[Path]:
    """Yield what the host imports, wherever it is installed."""
    classes = type(settings.game), *filter(None, [entry.bot])
    for name in dict.fromkeys(
        ["dicecourt", "lazy_loader", "msgspec", "pluggy", *[cls.__module__.partition(".")[0] for cls in classes]]
    ):
        if file := getattr(sys.modules.get(name), "__file__", None):
            yield Path(file).parent if Path(file).stem == "__init__" else Path(file)
    yield from filter(None, map(file_of, classes))


@cache
def _runtime(programs: tuple[Path, ...], parts: tuple[str, ...] = _RUNTIME_PARTS) -> list[Path]:
    """Return the system, this Python with its libraries, and these programs with theirs."""
    found = [*map(Path, site.getsitepackages()), *_extra_libraries()]
    found += [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
    prefixes = [Path(prefix) for prefix in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)]
    for program in [Path(sys.executable), *programs]:
        for path in (program, program.resolve()):
            found.append(path)
            if path.parent.name == "shims":  # pyenv and its like
                found.append(path.parent.parent)
            elif path.parent.name == "bin" and path.parent.parent not in (Path.home(), Path.home() / ".local"):
                prefixes.append(path.parent.parent)
    found += [prefix / part for prefix in dict.fromkeys(prefixes) for part in parts]
    return found + [path for pattern in _SYSTEM_SETTINGS for path in Path("/etc").glob(pattern)]


def _extra_libraries() -> list[Path]:
    """Return the folders on `PYTHONPATH` that pip has installed into. Any other may hold someone's work."""
    folders = [Path(os.path.abspath(folder)) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder]
    return [folder for folder in folders if any(folder.glob("*.dist-info"))]


def _interpreters(entry: Entry) -> Iterator[Path]:
    if not entry.command:
        return
    is_copy = entry.bundle.is_copy
    program = entry.command[0] if is_copy else entry.absolute_command()[0]
    if is_copy and os.sep in program:
        program = os.path.abspath(entry.folder / program)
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
    """Return the secrets that would show, because someone keeps them inside a runtime."""
    kept = set().union(*map(_places, own))
    starts = tuple(os.path.join(folder, "") for folder in shown if folder not in kept)
    return _outermost({Path(secret) for secret in secrets if secret.startswith(starts)} - kept)


class BuildSandbox:
    """Confines a build. It sees the compilers and their headers, and can write only to its folder."""

    def __init__(self, bot_memory: int = 0) -> None:
        self.memory = max(_BUILD_MEMORY, bot_memory)
        self.explain = hint_for_build

    def wrap(self, command: str, folder: Path) -> tuple[list[str], dict[str, str]]:
        names = dict.fromkeys([*_COMPILERS, *re.findall(r"[\w.+-]+", command)])
        tools = tuple(Path(os.path.abspath(found)) for name in names if (found := shutil.which(name)))
        # The programs of rustup only choose one of the toolchains in this folder.
        rustup = Path(os.path.abspath(os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")))
        shown = [*_runtime(tools, (*_RUNTIME_PARTS, "include")), rustup]
        words = [_bubblewrap(), *_CONFINED, "--size", str(1 << 30), "--tmpfs", str(SCRATCH), *_Mounts(shown).words()]
        words += ["--bind", str(folder), str(folder), "--remount-ro", "/dev", "--remount-ro", "/"]
        limited = f"ulimit -f {building.BUILD_DISK_BYTES // 512}\n{command}"  # one file could fill a disk between looks
        words += ["--chdir", str(folder), "--", "/bin/sh", "-c", limited]
        return words, _environment() | {"RUSTUP_HOME": str(rustup)}
